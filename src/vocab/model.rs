//! A vocabulary as written: its concepts and rules, with every set parsed.

use ark_grammar::ast::{Expression, ExpressionKind, Query, Span};
use serde::Serialize;

use crate::query::Error;

#[derive(Debug, Clone)]
pub struct Vocabulary {
    /// The file that it was read from.
    pub path: String,
    /// In the order written, as the rules are.
    pub concepts: Vec<Concept>,
    /// A concept's `must` is among them, as `ID.must`.
    pub rules: Vec<Rule>,
}

#[derive(Debug, Clone)]
pub struct Concept {
    pub id: String,
    pub title: String,
    pub description: Option<String>,
    pub note: Option<String>,
    pub drift: Drift,
    pub(super) span: Span,
    /// A mistake in a locator costs only its own concept.
    pub(super) locators: Result<Vec<Locator>, Error>,
}

#[derive(Debug, Clone)]
pub(super) struct Locator {
    pub stage: Option<String>,
    pub set: Expression,
}

/// What counts as a change to a concept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Drift {
    Members,
    Signatures,
    Content,
    Off,
}

#[derive(Debug, Clone)]
pub struct Rule {
    pub id: String,
    /// The key that it is written with, such as `forbid`.
    pub kind: &'static str,
    pub because: Option<String>,
    pub severity: Severity,
    pub(super) demand: Demand,
    pub(super) allows_types: bool,
    pub(super) allows_reexports: bool,
    pub(super) span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
}

/// What a rule asks of the code.
#[derive(Debug, Clone)]
pub(super) enum Demand {
    Forbid {
        from: Expression,
        to: Expression,
        is_indirect: bool,
    },
    Only {
        from: Expression,
        to: Expression,
    },
    Require {
        from: Expression,
        to: Expression,
    },
    Covered {
        from: Expression,
        to: Expression,
    },
    Must {
        from: Expression,
        to: Expression,
    },
    Layers(Vec<Expression>),
    /// Several sets, or one with a capture.
    Independent(Vec<Expression>),
    /// Several sets, one with a capture, or one whose files each stand alone.
    Acyclic(Vec<Expression>),
    Empty(Query),
}

impl Drift {
    pub(super) const ALL: [(&str, Drift); 4] = [
        ("members", Drift::Members),
        ("signatures", Drift::Signatures),
        ("content", Drift::Content),
        ("off", Drift::Off),
    ];

    pub fn name(self) -> &'static str {
        Drift::ALL[self as usize].0
    }
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
        }
    }
}

impl Concept {
    pub(super) fn members(&self) -> Result<Expression, Error> {
        self.locators.clone().map(|locators| union(locators.into_iter().map(|locator| locator.set).collect()))
    }
}

impl Rule {
    /// The rule in a sentence.
    pub fn summary(&self) -> String {
        let list = |sets: &[Expression], joint: &str| sets.iter().map(shown).collect::<Vec<_>>().join(joint);
        match &self.demand {
            Demand::Forbid { from, to, is_indirect } => {
                format!("{} must not {} {}", shown(from), if *is_indirect { "lead to" } else { "use" }, shown(to))
            }
            Demand::Only { from, to } => format!("only {} may use {}", shown(from), shown(to)),
            Demand::Require { from, to } => format!("{} must reach {} by calls", shown(from), shown(to)),
            Demand::Covered { from, to } => format!("{} must be covered by {}", shown(from), shown(to)),
            Demand::Must { from, to } => format!("the files of {} must match {}", shown(from), shown(to)),
            Demand::Layers(layers) => format!("no layer may use one above it: {}", list(layers, " > ")),
            Demand::Independent(groups) => format!("these must not use each other: {}", list(groups, ", ")),
            Demand::Acyclic(groups) => format!("{} must have no cycle of imports", list(groups, ", ")),
            Demand::Empty(Query::Expression(set)) => format!("{} must be empty", shown(set)),
            Demand::Empty(Query::Datalog(_)) => "its query must have no rows".to_owned(),
        }
    }

    /// Each set that the rule names, with the part that it plays.
    pub(super) fn sides(&self) -> Vec<(&'static str, &Expression)> {
        match &self.demand {
            Demand::Forbid { from, to, .. }
            | Demand::Only { from, to }
            | Demand::Require { from, to }
            | Demand::Must { from, to } => vec![("from", from), ("to", to)],
            Demand::Covered { from, to } => vec![("from", from), ("by", to)],
            Demand::Layers(sets) => sets.iter().map(|set| ("layer", set)).collect(),
            Demand::Independent(sets) | Demand::Acyclic(sets) => sets.iter().map(|set| ("group", set)).collect(),
            Demand::Empty(_) => Vec::new(),
        }
    }
}

/// A set as it was written, on one line.
pub(super) fn written(set: &Expression) -> String {
    match &set.kind {
        // A list has no text of its own.
        ExpressionKind::Union(parts) => parts.iter().map(written).collect::<Vec<_>>().join(" | "),
        _ => set.span.text().split_whitespace().collect::<Vec<_>>().join(" "),
    }
}

fn shown(set: &Expression) -> String {
    format!("`{}`", written(set))
}

/// All of one or more sets.
pub(super) fn union(mut sets: Vec<Expression>) -> Expression {
    match sets.len() {
        1 => sets.remove(0),
        _ => Expression { span: sets[0].span.clone(), kind: ExpressionKind::Union(sets) },
    }
}

/// The names of the `<A>` captures in a set, each once.
pub(super) fn captures(set: &Expression) -> Vec<&str> {
    let mut names = Vec::new();
    set.visit_captures(&mut |name, _| names.push(name));
    names.sort_unstable();
    names.dedup();
    names
}
