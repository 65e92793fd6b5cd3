//! Tests of the evaluator, over a source held in memory.

mod examples;
mod random;
mod reference;

use std::collections::{BTreeMap, HashMap};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use ark_grammar::ast::Tier;

use super::{RelationId, Shape, Source, Value};

type Rows = BTreeMap<Vec<Value>, Tier>;

#[derive(Default)]
struct Memory {
    tables: Vec<Stored>,
    /// The rows that lookups have gone through, which measures work without a clock.
    visited: AtomicUsize,
    /// Added to every cost, so that small tables get the plans of large ones.
    surcharge: f64,
}

struct Stored {
    name: String,
    arity: usize,
    rows: Vec<(Vec<Value>, Tier)>,
    indexed: u32,
    by_cell: HashMap<(usize, Value), Vec<usize>>,
    /// The columns that must be bound, as for a built-in.
    required: u32,
}

impl Memory {
    fn add(&mut self, name: &str, arity: usize, rows: Rows) -> &mut Stored {
        let rows: Vec<_> = rows.into_iter().collect();
        let mut by_cell: HashMap<_, Vec<usize>> = HashMap::new();
        for (number, (row, _)) in rows.iter().enumerate() {
            row.iter().copied().enumerate().for_each(|cell| by_cell.entry(cell).or_default().push(number));
        }
        self.tables.push(Stored { name: name.to_owned(), arity, rows, indexed: u32::MAX, by_cell, required: 0 });
        self.tables.last_mut().unwrap()
    }
}

fn integers(row: &[i64]) -> Vec<Value> {
    row.iter().copied().map(Value::Integer).collect()
}

impl Source for Memory {
    fn relation(&self, name: &str) -> Option<Shape> {
        let number = self.tables.iter().position(|table| table.name == name)?;
        Some(Shape { id: RelationId(number as u32), arity: self.tables[number].arity })
    }

    fn cost(&self, relation: RelationId, bound: u32) -> Option<f64> {
        let table = &self.tables[relation.0 as usize];
        let visited = if bound & table.indexed == 0 { table.rows.len() as f64 } else { 2.0 };
        (bound & table.required == table.required).then_some(visited + self.surcharge)
    }

    fn lookup(
        &self,
        relation: RelationId,
        pattern: &[Option<Value>],
        each: &mut dyn FnMut(&[Value], Tier) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let table = &self.tables[relation.0 as usize];
        let bound = || pattern.iter().enumerate().filter_map(|(column, value)| Some((column, (*value)?)));
        assert_eq!(bound().map(|(column, _)| 1 << column).sum::<u32>() & table.required, table.required);
        let numbers = match bound().find(|(column, _)| table.indexed >> column & 1 == 1) {
            Some(cell) => table.by_cell.get(&cell).cloned().unwrap_or_default(),
            None => (0..table.rows.len()).collect(),
        };
        self.visited.fetch_add(numbers.len() + 1, Ordering::Relaxed);
        let rows = numbers.into_iter().map(|number| &table.rows[number]);
        rows.filter(|(row, _)| bound().all(|(column, value)| row[column] == value))
            .try_for_each(|(row, tier)| each(row, *tier))
    }

    fn text_count(&self) -> u32 {
        1
    }

    fn text(&self, id: u32) -> &str {
        ["zebra"][id as usize]
    }

    fn find_text(&self, text: &str) -> Option<u32> {
        (text == "zebra").then_some(0)
    }
}
