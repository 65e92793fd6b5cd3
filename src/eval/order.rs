//! Chooses the order of a clause's conditions: a beam search over its calls, with each test as early as it can run.

use ark_grammar::ast::Comparison;
use smallvec::SmallVec;

use super::budget::Halt;
use super::catalog::Number;
use super::clause::{Call, Clause, Compute, Condition, Holds, Slot};
use super::cost::{EQUALITY, Estimate};
use super::engine::Engine;
use super::rows::{Mask, columns, first_columns};

/// What is known of a slot at some point of a clause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Free,
    Constant,
    Bound,
    /// Made by arithmetic or from text. Demand for such values could go on for ever, so recursion is not given them.
    Computed,
}

#[derive(Clone)]
pub struct Bindings(SmallVec<[Binding; 24]>);

impl Bindings {
    pub fn of_constants(clause: &Clause) -> Bindings {
        let binding =
            |holds: &Holds| if matches!(holds, Holds::Constant(_)) { Binding::Constant } else { Binding::Free };
        Bindings(clause.slots.iter().map(binding).collect())
    }

    pub fn is_free(&self, slot: Slot) -> bool {
        self.0[slot] == Binding::Free
    }

    /// Says whether the slot was free.
    pub fn bind(&mut self, slot: Slot, binding: Binding) -> bool {
        let was_free = self.is_free(slot);
        if was_free {
            self.0[slot] = binding;
        }
        was_free
    }

    pub fn columns_that_are(&self, call: &Call, wanted: &[Binding]) -> Mask {
        let is_wanted = |slot: &Option<Slot>| slot.is_some_and(|slot| wanted.contains(&self.0[slot]));
        call.arguments.iter().enumerate().map(|(column, slot)| Mask::from(is_wanted(slot)) << column).sum()
    }

    pub fn mask(&self, call: &Call) -> Mask {
        self.columns_that_are(call, &[Binding::Constant, Binding::Bound, Binding::Computed])
    }

    pub fn apply(&mut self, condition: &Condition) {
        match condition {
            Condition::Call(call) => {
                call.arguments.iter().flatten().for_each(|&slot| _ = self.bind(slot, Binding::Bound))
            }
            Condition::Compare { left, right, .. } => {
                self.bind(*left, self.0[*right]);
                self.bind(*right, self.0[*left]);
            }
            Condition::Compute(compute) => {
                compute.output.iter().for_each(|&slot| _ = self.bind(slot, Binding::Computed))
            }
        }
    }
}

#[derive(Clone)]
pub struct Order {
    /// Each condition's number, with the rows expected after it.
    pub sequence: SmallVec<[(usize, f64); 6]>,
    pub estimate: Estimate,
    placed: SmallVec<[bool; 16]>,
    bindings: Bindings,
}

/// No order can run the clause, because it leaves this slot unbound.
pub struct Unbound(pub Option<Slot>);

const BEAM_WIDTH: usize = 10;
/// Estimates are averages, and a cross product with a set far above the average is quadratic.
const CROSS_PRODUCT_MARGIN: f64 = 50.0;

/// The call that a clause is being ordered for.
struct Caller<'c> {
    clause: &'c Clause,
    relation: Option<Number>,
    mask: Mask,
}

impl Order {
    fn place(&mut self, clause: &Clause, condition: usize, step: Estimate) {
        let Estimate { setup, cost, rows } = self.estimate;
        let rows_after = (rows * step.rows).clamp(0.01, 1e30);
        self.estimate = Estimate { setup: setup + step.setup, cost: cost + rows * step.cost, rows: rows_after };
        self.sequence.push((condition, rows_after));
        self.placed[condition] = true;
        self.bindings.apply(&clause.conditions[condition]);
    }

    /// Places each comparison and computation that has what it needs.
    fn place_tests(&mut self, clause: &Clause) {
        loop {
            let before = self.sequence.len();
            for (number, condition) in clause.conditions.iter().enumerate() {
                if !self.placed[number]
                    && let Some(passing) = self.share_passing(condition)
                {
                    self.place(clause, number, Estimate::each(0.5, passing));
                }
            }
            if self.sequence.len() == before {
                return;
            }
        }
    }

    fn share_passing(&self, condition: &Condition) -> Option<f64> {
        let is_free = |slot: &Slot| self.bindings.is_free(*slot);
        match condition {
            Condition::Call(_) => None,
            Condition::Compare { left, operator, right } => match (operator, is_free(left), is_free(right)) {
                (Comparison::Equal, false, false) => Some(EQUALITY),
                (Comparison::Equal, true, false) | (Comparison::Equal, false, true) => Some(1.0),
                (Comparison::NotEqual, false, false) => Some(0.9),
                (_, false, false) => Some(0.5),
                _ => None,
            },
            Condition::Compute(Compute { inputs, .. }) if inputs.iter().any(is_free) => None,
            Condition::Compute(Compute { output: Some(output), negated, .. }) if is_free(output) => {
                (!negated).then_some(1.0)
            }
            // A pattern is taken to be selective: working from its matches is the choice that can be put right later.
            Condition::Compute(Compute { negated, .. }) => Some(if *negated { 0.9 } else { 0.02 }),
        }
    }

    /// A bound call is likely one of many, which share their setup. Rows are work for whatever comes next.
    fn score(&self, mask: Mask) -> f64 {
        self.estimate.setup * if mask == 0 { 1.0 } else { 0.1 } + self.estimate.cost + self.estimate.rows
    }
}

impl Engine<'_> {
    /// Orders a clause of `relation` for a call with the mask's head columns bound.
    pub fn order(
        &mut self,
        clause: &Clause,
        relation: Option<Number>,
        mask: Mask,
    ) -> Result<Result<Order, Unbound>, Halt> {
        let caller = Caller { clause, relation, mask };
        let mut beam = vec![start(&caller)];
        for _ in clause.calls() {
            let mut longer = Vec::new();
            for order in &beam {
                self.extend(&caller, order, &mut longer)?;
            }
            if longer.is_empty() {
                break;
            }
            longer.sort_by(|a, b| a.score(mask).total_cmp(&b.score(mask)));
            beam.clear();
            for order in longer {
                if beam.len() < BEAM_WIDTH && beam.iter().all(|better: &Order| better.placed != order.placed) {
                    beam.push(order);
                }
            }
        }
        let best = beam.swap_remove(0);
        let mut waiting = clause.conditions.iter().zip(&best.placed).filter(|(_, placed)| !**placed).peekable();
        let is_stuck = waiting.peek().is_some();
        let mut needed = waiting.flat_map(|(condition, _)| condition.slots()).chain(clause.head.iter().copied());
        let unbound = needed.find(|&slot| best.bindings.is_free(slot));
        Ok(if is_stuck || unbound.is_some() { Err(Unbound(unbound)) } else { Ok(best) })
    }

    /// Adds each way of continuing the order with one more call.
    fn extend(&mut self, caller: &Caller, order: &Order, longer: &mut Vec<Order>) -> Result<(), Halt> {
        for (number, condition) in caller.clause.conditions.iter().enumerate() {
            if let Condition::Call(call) = condition
                && !order.placed[number]
                && let Some(step) = self.estimate_call(caller, call, &order.bindings)?
            {
                self.budget.tick()?;
                longer.push(order.clone());
                let last = longer.len() - 1;
                longer[last].place(caller.clause, number, step);
                longer[last].place_tests(caller.clause);
                if !self.options.demand {
                    break;
                }
            }
        }
        Ok(())
    }

    fn estimate_call(&mut self, caller: &Caller, call: &Call, bindings: &Bindings) -> Result<Option<Estimate>, Halt> {
        let binds = call.arguments.iter().flatten().any(|&slot| bindings.is_free(slot));
        if binds && call.absence.is_some() {
            return Ok(None);
        }
        if self.is_recursive_call(caller.relation, call.relation) {
            return Ok(Some(estimate_recursive_call(caller, call, bindings)));
        }
        let mask = bindings.mask(call);
        let Some(mut estimate) = self.estimate(call.relation, mask)? else { return Ok(None) };
        if mask == bindings.columns_that_are(call, &[Binding::Constant]) {
            estimate = estimate.memoised();
            if binds && bindings.0.contains(&Binding::Bound) {
                estimate.rows *= CROSS_PRODUCT_MARGIN;
            }
        } else if self.binding_saves_little(call.relation, estimate.cost)? {
            estimate = estimate.memoised();
        }
        if !binds {
            estimate.rows = if call.absence.is_some() { 0.7 } else { estimate.rows.min(0.7) };
        }
        Ok(Some(estimate))
    }

    pub fn is_recursive_call(&self, caller: Option<Number>, callee: Number) -> bool {
        let group = self.catalog.relations[callee].group;
        group.is_some() && caller.is_some_and(|caller| self.catalog.relations[caller].group == group)
    }
}

fn start(caller: &Caller) -> Order {
    let clause = caller.clause;
    let mut bindings = Bindings::of_constants(clause);
    let mut rows = 1.0;
    for column in columns(caller.mask) {
        if !bindings.bind(clause.head[column], Binding::Bound) {
            rows *= EQUALITY;
        }
    }
    let placed = SmallVec::from_elem(false, clause.conditions.len());
    let mut order = Order { sequence: SmallVec::new(), estimate: Estimate::each(0.0, rows), placed, bindings };
    order.place_tests(clause);
    order
}

/// The callee's own estimate is still being made, so this goes by how much new work the call asks for.
fn estimate_recursive_call(caller: &Caller, call: &Call, bindings: &Bindings) -> Estimate {
    let demanded = bindings.columns_that_are(call, &[Binding::Constant, Binding::Bound]);
    let rows = if bindings.mask(call) == first_columns(call.arguments.len()) { 0.5 } else { 2.0 };
    let repeats_caller = caller.relation == Some(call.relation)
        && demanded & caller.mask == caller.mask
        && columns(caller.mask).all(|column| call.arguments[column] == Some(caller.clause.head[column]));
    match (repeats_caller, demanded, caller.mask) {
        (true, 0, 0) => Estimate::each(100.0, 100.0),
        (true, ..) => Estimate::each(rows, rows),
        (false, 0, 0) => Estimate::each(1e4, 1e4),
        (false, 0, _) => Estimate::each(1e7, 1e7),
        (false, ..) if demanded.count_ones() < caller.mask.count_ones() => Estimate::each(1e4, 1e3),
        (false, ..) => Estimate::each(30.0, rows),
    }
}
