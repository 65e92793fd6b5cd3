//! What the evaluator needs from a fact base.

use std::ops::ControlFlow;

use ark_grammar::ast::Tier;

/// One cell of a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    Integer(i64),
    /// Interned text. Ids below [`Source::text_count`] are the source's; the evaluator adds its own above.
    Text(u32),
    /// An identity that only the source can describe.
    Opaque(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct RelationId(pub u32);

/// What the planner may know of a source's relation.
#[derive(Debug, Clone, Copy)]
pub struct Shape {
    pub id: RelationId,
    pub arity: usize,
}

/// A set of relations with no rules: stored tables, and built-ins computed on request.
pub trait Source: Sync {
    fn relation(&self, name: &str) -> Option<Shape>;

    /// The expected number of rows that one lookup visits, given which columns are bound (bit `i` is column `i`).
    /// `None` where a built-in cannot run with so little bound.
    fn cost(&self, relation: RelationId, bound: u32) -> Option<f64>;

    /// Visits every row that agrees with the pattern's bound cells. `each` may start further lookups.
    fn lookup(
        &self,
        relation: RelationId,
        pattern: &[Option<Value>],
        each: &mut dyn FnMut(&[Value], Tier) -> ControlFlow<()>,
    ) -> ControlFlow<()>;

    fn text_count(&self) -> u32;

    fn text(&self, id: u32) -> &str;

    fn find_text(&self, text: &str) -> Option<u32>;
}
