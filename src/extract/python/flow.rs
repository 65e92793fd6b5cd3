//! What each variable holds at the point being read. Every assignment and every narrowing is a node of its own,
//! and where branches meet, a variable has any of their values.

use ark_rules::cell::Node;
use rustc_hash::FxHashMap;

use super::Walker;
use crate::extract::builder::Value;

#[derive(Clone, Copy, PartialEq)]
pub struct Held {
    pub value: Value,
    /// The value before any test narrowed it.
    pub assigned: Value,
    /// How many tests have narrowed it since.
    pub tests: usize,
}

impl Held {
    pub fn of(value: Value) -> Held {
        Held { value, assigned: value, tests: 0 }
    }
}

/// Places, which are variables and member accesses, with what they hold.
pub type Changes = Vec<(Node, Held)>;

#[derive(Default)]
pub struct Flow {
    current: FxHashMap<Node, Held>,
    trail: Vec<(Node, Option<Held>)>,
    /// Every assignment to a variable so far, with its value.
    pub assignments: Vec<(Node, Node)>,
    /// Control cannot get here.
    pub has_left: bool,
}

impl Flow {
    /// A place that the function has not touched stands for all that it may ever hold.
    pub fn get(&self, place: Node) -> Held {
        self.current.get(&place).copied().unwrap_or(Held::of(Some(place)))
    }

    pub fn set(&mut self, place: Node, held: Held) {
        self.trail.push((place, self.current.insert(place, held)));
    }

    pub fn set_all(&mut self, changes: &[(Node, Held)]) {
        changes.iter().for_each(|&(place, held)| self.set(place, held));
    }

    /// Starts a local variable, which holds nothing on any path so far.
    pub fn start(&mut self, variable: Node) {
        self.current.insert(variable, Held::of(None));
    }

    /// A point that [`Flow::rewind`] can return to.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn changes(&self, mark: usize) -> Changes {
        let mut changes: Changes = self.trail[mark..].iter().map(|&(place, _)| (place, self.get(place))).collect();
        changes.sort_unstable_by_key(|(place, _)| place.0);
        changes.dedup();
        changes
    }

    pub fn rewind(&mut self, mark: usize) {
        for (place, before) in self.trail.drain(mark..).rev() {
            match before {
                Some(held) => self.current.insert(place, held),
                None => self.current.remove(&place),
            };
        }
        self.has_left = false;
    }

    /// What a branch changed, unless control never passes its end.
    pub fn outcome(&self, mark: usize) -> Option<Changes> {
        (!self.has_left).then(|| self.changes(mark))
    }
}

impl Walker<'_, '_> {
    /// Reads an expression with some places narrowed. What it assigns stays assigned.
    pub(super) fn assuming<T>(&mut self, narrowings: &[(Node, Held)], read: impl FnOnce(&mut Self) -> T) -> T {
        let before: Changes = narrowings.iter().map(|&(place, _)| (place, self.flow.get(place))).collect();
        self.flow.current.extend(narrowings.iter().copied());
        let result = read(self);
        self.flow.current.extend(before);
        result
    }

    /// Goes on from the ends of several branches.
    pub(super) fn join(&mut self, outcomes: Vec<Option<Changes>>) {
        let branches = outcomes.iter().flatten().count();
        self.flow.has_left = branches == 0;
        let mut changes: Changes = outcomes.into_iter().flatten().flatten().collect();
        changes.sort_by_key(|(place, _)| place.0);
        for group in changes.chunk_by(|first, second| first.0 == second.0) {
            let place = group[0].0;
            let untouched = (group.len() < branches).then(|| self.flow.get(place));
            let arms: Vec<Held> = untouched.into_iter().chain(group.iter().map(|(_, held)| *held)).collect();
            let held = self.any_of(&arms);
            self.flow.set(place, held);
        }
    }

    fn any_of(&mut self, arms: &[Held]) -> Held {
        let first = arms[0];
        if arms.iter().all(|arm| *arm == first) {
            return first;
        }
        let is_only_narrowed = arms.iter().all(|arm| arm.assigned == first.assigned);
        // The tests on a parameter with no annotation are all that is known of it, so they are kept.
        if is_only_narrowed && !first.assigned.is_some_and(|value| self.unannotated_parameters.contains(&value)) {
            return Held::of(first.assigned);
        }
        let value = self.out.either(arms.iter().map(|arm| arm.value));
        match is_only_narrowed {
            true => {
                Held { value, assigned: first.assigned, tests: arms.iter().map(|arm| arm.tests).max().unwrap_or(0) }
            }
            false => Held::of(value),
        }
    }
}
