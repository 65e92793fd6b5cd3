//! Interned compound values: types, frames, outside names and stand-in nodes.

use std::borrow::Cow;

use crate::Database;
use crate::cell::{self, BODY_TERM, LINK_TERM};
use crate::table::{Index, hash};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Term {
    Type {
        head: u32,
        side: u32,
        frames: u32,
    },
    Frame {
        binder: u32,
        generic: u32,
        rest: u32,
    },
    Slot {
        purpose: u32,
        node: u32,
        key: u32,
    },
    Package {
        name: u32,
    },
    /// A name below a package, another outside name or a built-in.
    Outside {
        parent: u32,
        key: u32,
        depth: u32,
    },
}

impl Term {
    fn encode(self) -> [u32; 4] {
        match self {
            Term::Type { head, side, frames } => [0, head, side, frames],
            Term::Frame { binder, generic, rest } => [1, binder, generic, rest],
            Term::Slot { purpose, node, key } => [2, purpose, node, key],
            Term::Package { name } => [3, name, 0, 0],
            Term::Outside { parent, key, depth } => [4, parent, key, depth],
        }
    }

    #[inline]
    fn decode(row: [u32; 4]) -> Term {
        match row {
            [0, head, side, frames] => Term::Type { head, side, frames },
            [1, binder, generic, rest] => Term::Frame { binder, generic, rest },
            [2, purpose, node, key] => Term::Slot { purpose, node, key },
            [3, name, ..] => Term::Package { name },
            [_, parent, key, depth] => Term::Outside { parent, key, depth },
        }
    }
}

/// The terms of one layer, four cells each.
#[derive(Debug, Clone, Default)]
pub struct Terms<'a> {
    pub cells: Cow<'a, [u32]>,
    pub index: Index<'a>,
}

impl Terms<'_> {
    pub fn into_owned(self) -> Terms<'static> {
        Terms { cells: self.cells.into_owned().into(), index: self.index.into_owned() }
    }

    #[inline]
    fn row(&self, number: usize) -> [u32; 4] {
        self.cells.as_chunks().0[number]
    }

    fn find(&self, row: [u32; 4]) -> Option<u32> {
        self.index.candidates(hash(row)).find(|&number| self.row(number) == row).map(|number| number as u32)
    }
}

impl Database<'_> {
    #[inline]
    pub fn term(&self, cell: u32) -> Option<Term> {
        let row = match (cell::tag(cell), self.linked) {
            (LINK_TERM, Some(linked)) => linked.terms.row(cell::ordinal(cell)),
            (LINK_TERM | BODY_TERM, _) => self.terms.borrow().row(cell::ordinal(cell)),
            _ => return None,
        };
        Some(Term::decode(row))
    }

    pub(crate) fn intern(&self, term: Term) -> u32 {
        let row = term.encode();
        let linked = self.linked.filter(|_| !row.into_iter().any(cell::is_body));
        if let Some(number) = linked.and_then(|linked| linked.terms.find(row)) {
            return LINK_TERM | number;
        }
        let mut terms = self.terms.borrow_mut();
        let number = terms.find(row).unwrap_or_else(|| {
            let Terms { cells, index } = &mut *terms;
            cells.to_mut().extend(row);
            index.catch_up(cells, 4, &[0, 1, 2, 3]);
            cells.len() as u32 / 4 - 1
        });
        number | if self.is_linked() { BODY_TERM } else { LINK_TERM }
    }
}
