//! A lowered expression: a relation whose columns are a member, the details of how it was found, and captures.

use ark_grammar::ast::{Literal, Span, Term};

use super::build::{IntoTerm, holds};
use crate::query::sorts::Sorts;

#[derive(Debug, Clone)]
pub(in crate::query) struct Set {
    pub relation: String,
    pub sorts: Sorts,
    pub detail: Detail,
    pub captures: Vec<String>,
    /// The function that gave the members, if one did.
    pub origin: Option<Origin>,
    pub span: Span,
}

/// The columns after the member. They show in an answer, and an enclosing function ignores them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::query) enum Detail {
    None,
    Distance,
    /// The member is where the edge starts. An edge with no place of its own has line 0.
    Edge,
    /// The group tells chains apart.
    Chain,
    /// The group tells cycles apart.
    Cycle,
}

#[derive(Debug, Clone)]
pub(in crate::query) struct Origin {
    pub edges: String,
    /// A one-column relation.
    pub starts: String,
    pub transitive: bool,
    /// Whether an edge runs from what is used to its user, as those of `callers` do.
    pub backward: bool,
}

impl Detail {
    pub(super) fn variables(self) -> &'static [&'static str] {
        match self {
            Detail::None => &[],
            Detail::Distance => &["Distance"],
            Detail::Edge => &["File", "Line", "Column", "From", "To"],
            Detail::Cycle => &["File", "Line", "Column", "From", "To", "Group"],
            Detail::Chain => &["File", "Line", "Column", "From", "To", "Group", "Step"],
        }
    }
}

impl Set {
    /// Every column as a variable, with the member as given.
    pub(super) fn columns(&self, member: impl IntoTerm) -> Vec<Term> {
        self.terms(member, self.detail.variables().iter().map(|name| name.into_term()), captured)
    }

    /// An atom that binds every column.
    pub(super) fn row(&self, member: impl IntoTerm) -> Literal {
        holds(&self.relation, self.columns(member))
    }

    /// An atom that binds the member and the captures.
    pub(super) fn member(&self, member: impl IntoTerm) -> Literal {
        self.member_with(member, captured)
    }

    /// An atom that binds the member, and gives each capture to the term that `capture` picks.
    pub(super) fn member_with(&self, member: impl IntoTerm, capture: impl Fn(&str) -> Term) -> Literal {
        let details = self.detail.variables().iter().map(|_| "_".into_term());
        holds(&self.relation, self.terms(member, details, capture))
    }

    /// An atom that binds the member alone.
    pub(super) fn any(&self, member: impl IntoTerm) -> Literal {
        self.member_with(member, |_| "_".into_term())
    }

    /// Adds the captures that it does not have yet.
    pub(super) fn capturing<'a>(mut self, captures: impl IntoIterator<Item = &'a String>) -> Set {
        for capture in captures {
            if !self.captures.contains(capture) {
                self.captures.push(capture.clone());
            }
        }
        self
    }

    fn terms(
        &self,
        member: impl IntoTerm,
        details: impl Iterator<Item = Term>,
        capture: impl Fn(&str) -> Term,
    ) -> Vec<Term> {
        [member.into_term()].into_iter().chain(details).chain(self.captures.iter().map(|name| capture(name))).collect()
    }
}

/// The variable for a capture in a generated rule, apart from the rule's own variables.
pub(super) fn captured(name: &str) -> Term {
    format!("Captured{name}").as_str().into_term()
}
