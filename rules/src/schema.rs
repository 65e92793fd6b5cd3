//! The relations of the compiled stages, as the build script found them in the `.dl` files.

use crate::Database;
use crate::cell::{Node, Scope, Site, Text};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A base fact that belongs to the node or scope in its first column. It may be a link fact.
    Owned,
    /// A base fact about a place in the file. Never a link fact, so moving code does not re-link.
    Positional,
    /// A table of the store. Never a link fact.
    Stored,
    Builtin {
        inputs: usize,
    },
    Derived,
}

#[derive(Debug)]
pub struct Relation {
    pub name: &'static str,
    pub arity: usize,
    /// Each row ends with one more cell, its tier.
    pub tiered: bool,
    pub has_rules: bool,
    pub origin: Origin,
    /// Positions in [`INDEXES`].
    pub indexes: &'static [usize],
}

impl Relation {
    pub fn width(&self) -> usize {
        self.arity + usize::from(self.tiered)
    }
}

/// A way in which some rule looks a relation up.
#[derive(Debug)]
pub struct IndexKey {
    pub relation: usize,
    pub columns: &'static [usize],
    /// Resolving a file reads it in the linked layer too.
    pub shared: bool,
}

/// Rows of base facts: for each of [`RELATIONS`], its cells, row after row.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Facts {
    pub tables: Vec<Vec<u32>>,
}

impl Default for Facts {
    fn default() -> Facts {
        Facts { tables: vec![Vec::new(); RELATIONS.len()] }
    }
}

include!(concat!(env!("OUT_DIR"), "/schema.rs"));
