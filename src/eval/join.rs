//! Runs a plan: nested loops over its steps, carrying the weakest tier so far.

use std::rc::Rc;

use ark_grammar::ast::Tier;
use smallvec::SmallVec;

use super::Value;
use super::budget::{Flow, Halt, finished};
use super::clause::Condition;
use super::engine::Engine;
use super::plan::{Action, Plan, Read, Reader, Target};
use super::rows::{Change, Key, Row, merge};
use super::table::Demand;

/// One run of a plan.
pub struct Frame<'p> {
    pub plan: &'p Rc<Plan>,
    pub slots: SmallVec<[Value; 12]>,
    pub sink: Sink,
}

/// Where a plan's results go.
#[derive(Clone, Copy)]
pub enum Sink {
    /// Into the table of this call, beside its key.
    Answer(Demand),
    /// Into the innermost of [`Engine::collecting`].
    Collect,
}

impl Frame<'_> {
    /// Says whether the value agrees with what is already bound.
    fn unify(&mut self, target: Target, value: Value) -> bool {
        match target {
            Target::Bind(slot) => {
                self.slots[slot] = value;
                true
            }
            Target::Check(slot) => self.slots[slot] == value,
        }
    }
}

impl Engine<'_> {
    pub fn run(&mut self, plan: &Rc<Plan>, key: &[Value], tier: Tier, sink: Sink) -> Flow {
        let mut frame = Frame { plan, slots: SmallVec::from_slice(&plan.template), sink };
        if !plan.entry.iter().zip(key).all(|(&target, &value)| frame.unify(target, value)) {
            return Ok(());
        }
        self.join(&mut frame, 0, tier.max(plan.clause.tier))
    }

    /// Goes on from a step that reads, with one of its rows.
    pub fn resume(&mut self, frame: &mut Frame, step: usize, row: &[Value], tier: Tier) -> Flow {
        if let Action::Read(read) = &frame.plan.steps[step].action
            && read.outputs.iter().all(|&(column, target)| frame.unify(target, row[column]))
        {
            return self.join(frame, step + 1, tier);
        }
        self.budget.tick()
    }

    fn join(&mut self, frame: &mut Frame, first: usize, mut tier: Tier) -> Flow {
        let plan = frame.plan;
        plan.work.set(plan.work.get() + 1);
        self.budget.tick()?;
        for (number, step) in plan.steps.iter().enumerate().skip(first) {
            let holds = match step.action {
                Action::Read(ref read) if read.is_recursive || !read.outputs.is_empty() => {
                    return self.loop_over(frame, number, read, tier);
                }
                Action::Read(ref read) => self.test(frame, read)?.map(|found| tier = tier.max(found)).is_some(),
                Action::Copy { from, to } => frame.unify(Target::Bind(to), frame.slots[from]),
                Action::Compare { left, operator, right } => {
                    self.compare(frame.slots[left], operator, frame.slots[right])
                }
                Action::Compute(target) => {
                    let Condition::Compute(compute) = &plan.clause.conditions[step.condition] else {
                        unreachable!("a step does what its condition says")
                    };
                    let value = self.compute(compute, &frame.slots)?;
                    value.is_some_and(|value| target.is_none_or(|target| frame.unify(target, value))) != compute.negated
                }
            };
            if !holds {
                return Ok(());
            }
        }
        self.emit(frame, tier)
    }

    fn loop_over(&mut self, frame: &mut Frame, step: usize, read: &Read, tier: Tier) -> Flow {
        let key: Key = read.key.iter().map(|&slot| frame.slots[slot]).collect();
        if read.is_recursive {
            return self.call_recursively(frame, step, read, &key, tier);
        }
        read.tally.calls.update(|calls| calls + 1);
        self.read(read.reader, &key, &mut |engine, row, row_tier| {
            read.tally.rows.update(|rows| rows + 1);
            engine.resume(frame, step, row, tier.max(row_tier))
        })
    }

    /// The tier at which a call that binds nothing holds.
    fn test(&mut self, frame: &Frame, read: &Read) -> Result<Option<Tier>, Halt> {
        let key: Key = read.key.iter().map(|&slot| frame.slots[slot]).collect();
        let enough = if read.absence.is_some() { Tier::Inferred } else { Tier::Exact };
        Ok(match (self.best_tier(read.reader, &key, enough)?, read.absence) {
            (best, None) => best,
            (None, cap) => cap,
            (Some(best), Some(_)) => (best == Tier::Candidate).then_some(best),
        })
    }

    /// The best tier among the rows that have the key. It stops looking at one that is good `enough`.
    pub fn best_tier(&mut self, reader: Reader, key: &[Value], enough: Tier) -> Result<Option<Tier>, Halt> {
        let mut best: Option<Tier> = None;
        finished(self.read(reader, key, &mut |engine, _, tier| {
            best = Some(best.map_or(tier, |best| best.min(tier)));
            if tier <= enough { Err(Halt::Satisfied) } else { engine.budget.tick() }
        }))?;
        Ok(best)
    }

    fn emit(&mut self, frame: &Frame, tier: Tier) -> Flow {
        let results = frame.plan.results.iter().map(|&slot| frame.slots[slot]);
        match frame.sink {
            Sink::Answer(demand) => {
                let index = &self.indexes[demand.index()];
                self.add(index.relation, &merge(index.mask, self.key(demand), results), tier)?;
            }
            Sink::Collect => {
                if let Some(rows) = self.collecting.last_mut()
                    && rows.insert(&results.collect::<Row>(), tier).1 == Change::Added
                {
                    self.budget.charge(rows.bytes_per_row())?;
                }
            }
        }
        // With every column bound there is one row to find, and no better tier than this.
        if frame.plan.results.is_empty() && tier == Tier::Exact { Err(Halt::Satisfied) } else { Ok(()) }
    }
}
