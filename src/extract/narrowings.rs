//! The values whose types a condition has narrowed at the point being read.

use ark_rules::cell::Node;
use rustc_hash::FxHashMap;

use super::builder::Value;

/// A value's node, and the node that stands for it once narrowed.
pub type Narrowing = (Node, Node);

/// Tests on one value past this many add nothing, which keeps a long run of them linear.
const MAX_CHAIN: usize = 16;

#[derive(Default)]
pub struct Narrowings {
    current: FxHashMap<Node, Node>,
    assumed: Vec<Node>,
}

impl Narrowings {
    pub fn assume(&mut self, narrowings: &[Narrowing]) {
        for &(original, narrowed) in narrowings {
            self.current.insert(original, narrowed);
            self.assumed.push(original);
        }
    }

    /// A point that [`Narrowings::undo`] can return to.
    pub fn mark(&self) -> usize {
        self.assumed.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for original in self.assumed.drain(mark..) {
            self.current.remove(&original);
        }
    }

    /// Drops what was proved of a value that has been assigned to.
    pub fn forget(&mut self, value: Value) {
        if let Some(node) = value {
            self.current.remove(&node);
        }
    }

    /// The node that stands for the value here.
    pub fn apply(&self, value: Value) -> Value {
        std::iter::successors(value, |node| self.current.get(node).copied()).take(MAX_CHAIN).last()
    }
}
