//! The run-time evaluator: plans, joins and explains Datalog. It knows nothing of source code.
//!
//! The rules that a goal reaches become flat clauses (`catalog`, `clause`). For each set of bound columns that it is
//! called with, a clause is ordered by cost (`order`, `cost`) into a `plan`, which `join` runs. `engine` memoises
//! calls in `table`s, and takes recursive ones to a fixed point from a queue.

mod aggregate;
mod budget;
mod catalog;
mod clause;
mod compute;
mod cost;
mod engine;
mod explain;
mod graph;
mod join;
mod order;
mod plan;
mod proof;
mod rows;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod texts;

use std::cmp::Ordering;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub use ark_grammar::Error;
use ark_grammar::ast::{Goal, Program, Tier};

use budget::Halt;
use engine::Engine;
pub use proof::{Proof, ProofStep};
use rows::RowSet;
pub use source::{RelationId, Shape, Source, Value};

#[derive(Clone)]
pub struct Options<'a> {
    /// The weakest tier to show. Only `Candidate` changes what is derived: it lets candidate rules fire.
    pub tier: Tier,
    /// Without demand, each relation that is reached is derived whole, and bodies are joined as written.
    pub demand: bool,
    /// Counted from [`Evaluator::new`].
    pub time_limit: Option<Duration>,
    /// In bytes of derived rows and their indexes.
    pub memory_limit: usize,
    pub cancelled: Option<&'a AtomicBool>,
    /// Orders the ids of [`Value::Opaque`], to break ties between chains and for `min` and `max`.
    pub order: Option<&'a dyn Fn(u32, u32) -> Ordering>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        let memory_limit = 2 << 30;
        Options { tier: Tier::Inferred, demand: true, time_limit: None, memory_limit, cancelled: None, order: None }
    }
}

/// Answers goals over one source and one set of rules. What one goal derives, later ones reuse.
pub struct Evaluator<'a> {
    engine: Engine<'a>,
    /// Reads derived relations from the source where it can.
    prover: Option<Engine<'a>>,
    /// A failure leaves tables half filled, so every later call repeats it.
    failure: Option<Error>,
}

impl<'a> Evaluator<'a> {
    /// A relation is the union of its rules, its table in the source and its added rows. A declared one may be empty.
    pub fn new(source: &'a dyn Source, programs: &[&'a Program], options: Options<'a>) -> Evaluator<'a> {
        Evaluator { engine: Engine::new(source, programs, options), prover: None, failure: None }
    }

    /// Where the source has a table for a relation with rules, reads the table and never runs the rules.
    pub fn trusting_tables(self) -> Evaluator<'a> {
        Evaluator { engine: self.engine.prover(), ..self }
    }

    pub fn intern(&self, text: &str) -> Value {
        self.engine.texts.intern(text)
    }

    pub fn text(&self, id: u32) -> &str {
        self.engine.texts.get(id)
    }

    /// Adds input rows to a relation that no goal has reached yet.
    pub fn add_rows(&mut self, relation: &str, arity: usize, rows: impl IntoIterator<Item = (Vec<Value>, Tier)>) {
        if let Err(error) = self.engine.catalog.add_rows(relation, arity, rows) {
            self.failure.get_or_insert(error);
        }
    }

    /// The columns are the goal's variables, bar `parameters` and those that start with `_`.
    pub fn solve(&mut self, goal: &Goal, parameters: &[(&str, Value)]) -> Result<Answer, Error> {
        self.attempt(|evaluator| {
            let engine = &mut evaluator.engine;
            let clause = engine.catalog.load_goal(goal, parameters)?;
            let columns = clause.head.iter().map(|&slot| clause.slot_name(slot, &engine.texts)).collect();
            let plan = engine.plan(&clause, 0)?;
            let rows = engine.collect(&[plan], &[], clause.head.len())?;
            Ok(Answer::new(columns, rows, engine.options.tier))
        })
    }

    /// Derives the relation whole, so that later plans know its size, and leave out the rules that it makes idle.
    pub fn measure(&mut self, relation: &str) -> Result<(), Error> {
        self.attempt(|Evaluator { engine, .. }| {
            let relation = engine.catalog.load(relation)?;
            engine.measure(relation)
        })
    }

    /// The first plan of the goal and of every rule that it can call. A run may revise them as it learns real sizes.
    pub fn explain(&mut self, goal: &Goal, parameters: &[(&str, Value)]) -> Result<String, Error> {
        self.attempt(|evaluator| {
            let clause = evaluator.engine.catalog.load_goal(goal, parameters)?;
            evaluator.engine.is_explaining = true;
            let plans = evaluator.engine.explain(&clause);
            evaluator.engine.is_explaining = false;
            plans
        })
    }

    /// All the rows of a relation. The columns are named by number, from 1.
    pub fn rows(&mut self, relation: &str) -> Result<Answer, Error> {
        self.attempt(|evaluator| {
            let engine = &mut evaluator.engine;
            let relation = engine.catalog.load(relation)?;
            let rows = engine.all_rows(relation)?;
            let columns = (1..=rows.arity()).map(|column| column.to_string()).collect();
            Ok(Answer::new(columns, rows, engine.options.tier))
        })
    }

    /// Why the row holds at its tier, or `None` if it does not hold.
    ///
    /// Where the source has a table for a relation with rules, the table is taken to be what the rules derive.
    pub fn prove(&mut self, relation: &str, row: &[Value]) -> Result<Option<Proof<'a>>, Error> {
        self.attempt(|Evaluator { engine, prover, .. }| {
            let prover = prover.get_or_insert_with(|| engine.prover());
            prover.budget.start();
            prover.prove(relation, row)
        })
    }

    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Halt>) -> Result<T, Error> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        self.engine.budget.start();
        work(self).map_err(|halt| self.failure.insert(halt.into_error()).clone())
    }
}

/// Distinct rows, each with the tier of its best proof, in no useful order.
#[derive(Debug, Clone)]
pub struct Answer {
    pub columns: Vec<String>,
    values: Vec<Value>,
    tiers: Vec<Tier>,
}

impl Answer {
    fn new(columns: Vec<String>, rows: RowSet, weakest: Tier) -> Answer {
        let (values, tiers) = rows.into_columns(weakest);
        Answer { columns, values, tiers }
    }

    pub fn len(&self) -> usize {
        self.tiers.len()
    }

    pub fn is_empty(&self) -> bool {
        self.tiers.is_empty()
    }

    pub fn row(&self, index: usize) -> (&[Value], Tier) {
        let width = self.values.len() / self.len();
        (&self.values[index * width..][..width], self.tiers[index])
    }

    pub fn iter(&self) -> impl Iterator<Item = (&[Value], Tier)> {
        (0..self.len()).map(|index| self.row(index))
    }
}
