//! The index with no secret in it. Masking a query's output would not do, since a query can take a text apart.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::Moment;
use crate::eval::{RelationId, Shape, Source, Value};
use crate::query::Tier;
use crate::workspace::secrets::MASK;

/// The tables that quote source, their columns that do, and the table that has each row's file.
const QUOTING: [(&str, &[usize], &str); 2] =
    [("declaration_text", &[3, 4], "declaration"), ("site_argument", &[1], "site")];

/// Gives the mask in place of each text that holds a secret.
pub struct Masking<'a> {
    now: &'a Moment,
    tables: Vec<(RelationId, &'static [usize], Shape)>,
}

impl<'a> Masking<'a> {
    pub fn new(now: &'a Moment) -> Masking<'a> {
        let shape = |name| now.index.relation(name).expect("the store has the table");
        let tables = QUOTING.iter().map(|&(table, columns, home)| (shape(table).id, columns, shape(home))).collect();
        Masking { now, tables }
    }

    fn file_of(&self, home: Shape, entity: Value) -> Option<u32> {
        let mut pattern: SmallVec<[_; 8]> = smallvec::smallvec![None; home.arity];
        pattern[0] = Some(entity);
        let mut file = None;
        _ = self.now.index.lookup(home.id, &pattern, &mut |row, _| {
            if let Value::Text(id) = row[1] {
                file = Some(id);
            }
            ControlFlow::Break(())
        });
        file
    }

    /// A secret is known by what surrounds it, so it is looked for in the whole file.
    fn holds_secret(&self, file: u32, text: &str) -> bool {
        self.now.has_secret_in(self.now.index.text(file), text)
    }
}

impl Source for Masking<'_> {
    fn relation(&self, name: &str) -> Option<Shape> {
        self.now.index.relation(name)
    }

    fn cost(&self, relation: RelationId, bound: u32) -> Option<f64> {
        self.now.index.cost(relation, bound)
    }

    fn lookup(
        &self,
        relation: RelationId,
        pattern: &[Option<Value>],
        each: &mut dyn FnMut(&[Value], Tier) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let index = &self.now.index;
        let Some(&(_, columns, home)) = self.tables.iter().find(|(table, ..)| *table == relation) else {
            return index.lookup(relation, pattern, each);
        };
        index.lookup(relation, pattern, &mut |row, tier| {
            let mut row = SmallVec::<[Value; 8]>::from_slice(row);
            for &column in columns {
                let Value::Text(text) = row[column] else { continue };
                let text = index.text(text);
                if !text.is_empty() && self.file_of(home, row[0]).is_some_and(|file| self.holds_secret(file, text)) {
                    if pattern[column].is_some() {
                        return ControlFlow::Continue(());
                    }
                    row[column] = Value::Text(index.text_count());
                }
            }
            each(&row, tier)
        })
    }

    fn text_count(&self) -> u32 {
        self.now.index.text_count() + 1
    }

    fn text(&self, id: u32) -> &str {
        if id == self.now.index.text_count() { MASK } else { self.now.harmless_text(id).unwrap_or(MASK) }
    }

    fn find_text(&self, text: &str) -> Option<u32> {
        self.now.index.find_text(text).or_else(|| (text == MASK).then(|| self.now.index.text_count()))
    }
}
