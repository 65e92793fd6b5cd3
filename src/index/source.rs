//! The index as the evaluator reads it: a base's rows, less those of edited files, and the overlay's.

use std::ops::{ControlFlow, Range};

use ark_grammar::ast::Tier;
use ark_rules::RELATIONS;
use ark_rules::cell::{self, INTEGER, MAX_INTEGER, TEXT};
use ark_rules::table::{Index as RowIndex, hash};

use super::Index;
use super::snapshot::{STORED_RELATIONS, Snapshot};
use super::tables::{Access, WIDEST};
use crate::eval::{RelationId, Shape, Source, Value};

#[inline]
pub fn value_of(cell: u32) -> Value {
    match cell::tag(cell) {
        INTEGER => Value::Integer(cell.into()),
        TEXT => Value::Text(cell::ordinal(cell) as u32),
        _ => Value::Opaque(cell),
    }
}

/// `None` for a value that no table can hold.
#[inline]
pub fn cell_of(value: Value) -> Option<u32> {
    match value {
        Value::Integer(number) => u32::try_from(number).ok().filter(|&number| number <= MAX_INTEGER),
        Value::Text(number) => (number <= MAX_INTEGER).then_some(TEXT | number),
        Value::Opaque(cell) => Some(cell),
    }
}

impl Snapshot {
    /// The bound column that leads to the fewest rows, and how many. Building an index counts against a column.
    fn best_column(&self, table: usize, bound: impl Iterator<Item = usize>) -> Option<(usize, f64)> {
        let rows = (self.cells(table).len() / RELATIONS[STORED_RELATIONS[table]].width()) as f64;
        let cost = |column: usize| {
            let description = self.column(table, column);
            let visited = rows / f64::from(description.distinct);
            (column, if description.access == Access::Unindexed { (visited * 8.0 + 64.0).min(rows) } else { visited })
        };
        bound.map(cost).min_by(|first, second| first.1.total_cmp(&second.1))
    }

    fn visit(
        &self,
        table: usize,
        key: &[Option<u32>],
        masked: &[Range<u32>],
        each: &mut dyn FnMut(&[Value], Tier) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (cells, width) = (self.cells(table), RELATIONS[STORED_RELATIONS[table]].width());
        let rows = cells.len() / width;
        let mut values = [Value::Integer(0); WIDEST];
        let offer = |number: usize| {
            let row = &cells[number * width..][..width];
            let mask = masked.get(masked.partition_point(|range| range.end <= number as u32));
            if mask.is_some_and(|range| range.start <= number as u32)
                || key.iter().zip(row).any(|(wanted, cell)| wanted.is_some_and(|wanted| wanted != *cell))
            {
                return ControlFlow::Continue(());
            }
            values.iter_mut().zip(row).for_each(|(value, &cell)| *value = value_of(cell));
            each(&values[..key.len()], row.get(key.len()).map_or(Tier::Exact, |&tier| Tier::ALL[tier as usize]))
        };

        let column = match key.first() {
            Some(Some(cell)) if cell::tag(*cell) != TEXT => Some(0),
            _ => self
                .best_column(table, (0..key.len()).filter(|&column| key[column].is_some()))
                .map(|(column, _)| column),
        };
        let Some((column, wanted)) = column.and_then(|column| Some((column, key[column]?))) else {
            return (0..rows).try_for_each(offer);
        };
        match self.column(table, column).access {
            Access::Sorted => {
                let at = |number: usize| cells[number * width + column];
                (first_at_least(rows, at, wanted)..rows).take_while(|&number| at(number) == wanted).try_for_each(offer)
            }
            Access::Indexed => self.column_index(table, column).candidates(hash([wanted])).try_for_each(offer),
            Access::Unindexed => {
                let index = self.late_indexes[table][column].get_or_init(|| RowIndex::over(cells, width, &[column]));
                index.candidates(hash([wanted])).try_for_each(offer)
            }
        }
    }
}

/// Searches a sorted column. Sites are numbered as their rows are, so that guess is tried first.
#[inline]
fn first_at_least(rows: usize, at: impl Fn(usize) -> u32, wanted: u32) -> usize {
    if rows == 0 || wanted <= at(0) {
        return 0;
    }
    let guess = (wanted - at(0)) as usize;
    if guess < rows && at(guess) == wanted && at(guess - 1) < wanted {
        return guess;
    }
    let (mut low, mut high) = (0, rows);
    while low < high {
        let middle = low.midpoint(high);
        if at(middle) < wanted { low = middle + 1 } else { high = middle }
    }
    low
}

impl Source for Index {
    fn relation(&self, name: &str) -> Option<Shape> {
        let table = STORED_RELATIONS.iter().position(|&relation| RELATIONS[relation].name == name)?;
        Some(Shape { id: RelationId(table as u32), arity: RELATIONS[STORED_RELATIONS[table]].arity })
    }

    fn cost(&self, relation: RelationId, bound: u32) -> Option<f64> {
        let table = relation.0 as usize;
        let best = self.base.best_column(table, (0..WIDEST).filter(|column| bound & 1 << column != 0));
        Some(best.map_or_else(
            || (self.base.cells(table).len() / RELATIONS[STORED_RELATIONS[table]].width()) as f64,
            |(_, cost)| cost,
        ))
    }

    fn lookup(
        &self,
        relation: RelationId,
        pattern: &[Option<Value>],
        each: &mut dyn FnMut(&[Value], Tier) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut key = [None; WIDEST];
        for (cell, value) in key.iter_mut().zip(pattern) {
            *cell = value.and_then(cell_of);
            if cell.is_none() && value.is_some() {
                return ControlFlow::Continue(());
            }
        }
        let (table, key) = (relation.0 as usize, &key[..pattern.len()]);
        self.base.visit(table, key, &self.masked[table], each)?;
        if self.overlay.cells(table).is_empty() {
            ControlFlow::Continue(())
        } else {
            self.overlay.visit(table, key, &[], each)
        }
    }

    fn text_count(&self) -> u32 {
        self.base.text_count() + self.overlay.text_count()
    }

    fn text(&self, id: u32) -> &str {
        match id.checked_sub(self.base.text_count()) {
            Some(above) => self.overlay.text(above as usize),
            None => self.base.text(id as usize),
        }
    }

    fn find_text(&self, text: &str) -> Option<u32> {
        self.base.texts().find(text).or_else(|| Some(self.base.text_count() + self.overlay.texts().find(text)?))
    }
}
