//! A clause made ready to run for one set of bound head columns.

use std::cell::Cell;
use std::rc::Rc;

use ark_grammar::Builtin;
use ark_grammar::ast::{Comparison, Tier};
use smallvec::SmallVec;

use super::budget::Halt;
use super::catalog::{Definition, Number};
use super::clause::{Call, Clause, Condition, Holds, Slot};
use super::engine::Engine;
use super::graph::{FROM, TO};
use super::order::{Binding, Bindings, Unbound};
use super::rows::{Mask, columns, first_columns, has};
use super::table::IndexId;
use super::{Error, RelationId, Value};

pub struct Plan {
    pub clause: Rc<Clause>,
    /// The slots before anything is bound: constants, and filler.
    pub template: Vec<Value>,
    /// Where each value of the call's key goes.
    pub entry: Vec<Target>,
    pub steps: Vec<Step>,
    /// The slots of the head's other columns.
    pub results: Vec<Slot>,
    pub work: Cell<u64>,
}

#[derive(Clone, Copy)]
pub enum Target {
    Bind(Slot),
    Check(Slot),
}

pub struct Step {
    pub condition: usize,
    pub action: Action,
    pub expected_rows: f64,
}

pub enum Action {
    Read(Box<Read>),
    Copy { from: Slot, to: Slot },
    Compare { left: Slot, operator: Comparison, right: Slot },
    Compute(Option<Target>),
}

pub struct Read {
    pub reader: Reader,
    pub key: SmallVec<[Slot; 4]>,
    /// The columns that matter later. With none, only whether there is a row does.
    pub outputs: SmallVec<[(usize, Target); 4]>,
    pub absence: Option<Tier>,
    /// Whether the relation is still being derived, together with the clause's own.
    pub is_recursive: bool,
    /// Whether each answer to this recursive call is, unchanged, an answer to the clause.
    pub is_tail: bool,
    pub tally: Tally,
}

/// The rows that a step was planned to get from each call, and what it has got.
pub struct Tally {
    /// The relation and its bound columns.
    pub call: (Number, Mask),
    pub expected: f64,
    pub calls: Cell<u64>,
    pub rows: Cell<u64>,
}

/// A way to get the rows of a relation that have a key in some columns.
#[derive(Clone, Copy)]
pub enum Reader {
    Source {
        id: RelationId,
        arity: usize,
        mask: Mask,
    },
    /// Runs the relation's rules on each call, and keeps nothing.
    View(IndexId),
    /// Derives what `demand` asks for once, and reads it through `lookup`, which may have more columns.
    Table {
        lookup: IndexId,
        demand: IndexId,
    },
}

/// The most that one call to a view may be expected to cost. Dearer calls are worth remembering.
const VIEW_COST: f64 = 64.0;

impl Engine<'_> {
    /// Plans a clause that nothing calls: a goal, or the body of an aggregate.
    pub fn plan(&mut self, clause: &Rc<Clause>, mask: Mask) -> Result<Rc<Plan>, Halt> {
        self.plan_for(clause, None, mask)
    }

    /// The plans that derive the rows for one key of an index. They are made again if the data proves them wrong.
    pub fn plans(&mut self, index: IndexId) -> Result<Rc<[Rc<Plan>]>, Halt> {
        self.indexes[index].runs += 1;
        if let Some(plans) = self.indexes[index].plans.clone()
            && !(self.indexes[index].runs.is_power_of_two() && self.options.demand && self.correct_estimates(&plans))
        {
            return Ok(plans);
        }
        let (relation, mask) = (self.indexes[index].relation, self.indexes[index].mask);
        let plans: Rc<[Rc<Plan>]> = match self.catalog.relations[relation].definition.clone() {
            Definition::Rules(clauses) => {
                let live: Vec<_> = clauses.iter().filter(|clause| !self.is_dead(clause)).collect();
                live.into_iter().map(|clause| self.plan_for(clause, Some(relation), mask)).collect::<Result<_, _>>()?
            }
            Definition::Aggregate { clause, .. } => Rc::new([self.plan(&clause, mask)?]),
            _ => Rc::new([]),
        };
        Ok(self.indexes[index].plans.insert(plans).clone())
    }

    fn plan_for(&mut self, clause: &Rc<Clause>, relation: Option<Number>, mask: Mask) -> Result<Rc<Plan>, Halt> {
        if mask == 0 && self.options.demand && !self.is_explaining {
            while self.measure_a_set(clause, relation)? {}
        }
        let order = self.order(clause, relation, mask)?.map_err(|unbound| self.cannot_run(clause, unbound))?;
        let mut mentions = vec![0; clause.slots.len()];
        let mentioned = clause.conditions.iter().flat_map(Condition::slots).chain(clause.head.iter().copied());
        mentioned.for_each(|slot| mentions[slot] += 1);

        let mut bindings = Bindings::of_constants(clause);
        let entry = columns(mask).map(|column| target(&mut bindings, clause.head[column])).collect();
        let results: Vec<Slot> = unmasked(&clause.head, mask).collect();
        let mut steps: Vec<Step> = Vec::new();
        for &(number, expected_rows) in &order.sequence {
            let condition = &clause.conditions[number];
            let action = match *condition {
                Condition::Call(ref call) => {
                    let repeats = mask != 0 || steps.iter().any(|step| matches!(step.action, Action::Read(_)));
                    let mut read = self.plan_read(call, relation, &bindings, &mentions, repeats)?;
                    read.is_tail =
                        mask != 0 && steps.len() + 1 == order.sequence.len() && passes_on(&read, call, &results);
                    Action::Read(Box::new(read))
                }
                Condition::Compare { left, right, .. } if bindings.is_free(left) => {
                    Action::Copy { from: right, to: left }
                }
                Condition::Compare { left, right, .. } if bindings.is_free(right) => {
                    Action::Copy { from: left, to: right }
                }
                Condition::Compare { left, operator, right } => Action::Compare { left, operator, right },
                Condition::Compute(ref compute) => {
                    Action::Compute(compute.output.map(|slot| target(&mut bindings.clone(), slot)))
                }
            };
            bindings.apply(condition);
            steps.push(Step { condition: number, action, expected_rows });
        }
        let filled = |holds: &Holds| if let Holds::Constant(value) = holds { *value } else { Value::Integer(0) };
        let template = clause.slots.iter().map(filled).collect();
        Ok(Rc::new(Plan { clause: clause.clone(), template, entry, steps, results, work: Cell::new(0) }))
    }

    fn plan_read(
        &mut self,
        call: &Call,
        caller: Option<Number>,
        bindings: &Bindings,
        mentions: &[usize],
        repeats: bool,
    ) -> Result<Read, Halt> {
        let mask = bindings.mask(call);
        let is_recursive = self.is_recursive_call(caller, call.relation);
        let reader = if is_recursive {
            self.table_reader(
                call.relation,
                mask,
                bindings.columns_that_are(call, &[Binding::Constant, Binding::Bound]),
            )?
        } else {
            self.reader(call.relation, mask, repeats)?
        };
        let mut after = bindings.clone();
        let outputs = unmasked(&Vec::from_iter(0..call.arguments.len()), mask)
            .filter_map(|column| Some((column, call.arguments[column].filter(|&slot| mentions[slot] > 1)?)))
            .map(|(column, slot)| (column, target(&mut after, slot)))
            .collect();
        let expected = self.estimates.get(&(call.relation, mask)).copied().flatten().unwrap_or_default().rows;
        let tally = Tally { call: (call.relation, mask), expected, calls: Cell::new(0), rows: Cell::new(0) };
        let key = columns(mask).filter_map(|column| call.arguments[column]).collect();
        Ok(Read { reader, key, outputs, absence: call.absence, is_recursive, is_tail: false, tally })
    }

    /// How to read a relation that is complete for each key. `repeats` says whether there may be many calls.
    pub fn reader(&mut self, relation: Number, mask: Mask, repeats: bool) -> Result<Reader, Halt> {
        let arity = self.catalog.relations[relation].arity;
        if let Definition::Stored(id) = self.catalog.relations[relation].definition {
            let Some(cost) = self.source.cost(id, mask) else {
                let name = &self.catalog.relations[relation].name;
                return Err(Error::unplaced(format!("`{name}` needs more of its arguments bound")).into());
            };
            if !(repeats && self.binding_saves_little(relation, cost)?) {
                return Ok(Reader::Source { id, arity, mask });
            }
        } else if self.options.demand
            && mask != 0
            && !self.tables.get(relation).is_some_and(|table| table.is_whole)
            && matches!(self.catalog.relations[relation].definition, Definition::Rules(_))
            && self.estimate(relation, mask)?.is_some_and(|estimate| estimate.total() <= VIEW_COST || !repeats)
            && self.is_view(relation, 4)
        {
            return Ok(Reader::View(self.index(relation, mask)));
        }
        self.table_reader(relation, mask, mask)
    }

    /// Reads by the columns of `mask`, and derives by as many of those in `usable` as the definition can use.
    fn table_reader(&mut self, relation: Number, mask: Mask, usable: Mask) -> Result<Reader, Halt> {
        let arity = self.catalog.relations[relation].arity;
        let demanded = match self.catalog.relations[relation].definition {
            Definition::Stored(_) => usable,
            Definition::Rules(_) if self.options.demand => usable,
            Definition::Aggregate { .. } => first_columns(arity - 1),
            Definition::Graph { operator: Builtin::Closure, .. } => usable & (FROM | TO) | 1 << (arity - 1),
            Definition::Graph { operator: Builtin::Reach | Builtin::ReachBack, .. } => 1 << (arity - 1),
            _ => 0,
        };
        let (lookup, demand) = (self.index(relation, mask), self.index(relation, demanded));
        self.attach(lookup)?;
        Ok(Reader::Table { lookup, demand })
    }

    /// Whether each rule only reshapes or filters one table, or one such view, to this depth.
    fn is_view(&self, relation: Number, depth: usize) -> bool {
        let relation = &self.catalog.relations[relation];
        let Definition::Rules(clauses) = &relation.definition else {
            return matches!(relation.definition, Definition::Stored(_) | Definition::Added(_));
        };
        let is_thin = |clause: &Rc<Clause>| {
            clause.calls().count() <= 1 && clause.calls().all(|read| self.is_view(read, depth - 1))
        };
        let is_plain = relation.group.is_none() && clauses.len() <= 16;
        depth > 0 && is_plain && clauses.iter().all(is_thin)
    }

    fn cannot_run(&self, clause: &Clause, Unbound(slot): Unbound) -> Error {
        let message = match slot.map(|slot| &clause.slots[slot]) {
            Some(Holds::Variable(name)) => format!("`{name}` is not bound in {}", clause.name),
            _ => format!("an argument is not bound in {}", clause.name),
        };
        Error::new(message, &clause.span)
            .with_help("a built-in relation or a test needs its inputs from another condition")
    }
}

fn target(bindings: &mut Bindings, slot: Slot) -> Target {
    if bindings.bind(slot, Binding::Bound) { Target::Bind(slot) } else { Target::Check(slot) }
}

fn unmasked<T: Copy>(items: &[T], mask: Mask) -> impl Iterator<Item = T> {
    items.iter().enumerate().filter(move |&(column, _)| !has(mask, column)).map(|(_, &item)| item)
}

/// Whether a recursive call's free columns are exactly the clause's results, in order.
fn passes_on(read: &Read, call: &Call, results: &[Slot]) -> bool {
    let is_result =
        |(&(_, target), &result): (&(usize, Target), &Slot)| matches!(target, Target::Bind(slot) if slot == result);
    read.is_recursive
        && matches!(read.reader, Reader::Table { lookup, demand } if lookup == demand)
        && !read.key.is_empty()
        && read.key.len() + results.len() == call.arguments.len()
        && read.outputs.len() == results.len()
        && read.outputs.iter().zip(results).all(is_result)
}
