//! The syntax tree of both layers: Datalog, and the expressions that are lowered to it.

use std::sync::Arc;

pub use crate::expression::{Closure, Expression, ExpressionKind, FilterValue, Name, NamePattern, Selector};

/// A named piece of query or rule text.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceText {
    pub name: String,
    pub text: String,
}

/// A byte range of a text. It holds the text, so an error can be shown wherever it is found.
#[derive(Debug, Clone)]
pub struct Span {
    pub source: Arc<SourceText>,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn text(&self) -> &str {
        &self.source.text[self.start..self.end]
    }
}

/// How far a row can be trusted. The stronger tier is the smaller.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    Exact,
    Inferred,
    Candidate,
}

impl Tier {
    pub const ALL: [Tier; 3] = [Tier::Exact, Tier::Inferred, Tier::Candidate];

    pub fn name(self) -> &'static str {
        match self {
            Tier::Exact => "exact",
            Tier::Inferred => "inferred",
            Tier::Candidate => "candidate",
        }
    }
}

/// What a user types: Datalog if and only if it has a `?-` goal.
#[derive(Debug, Clone)]
pub enum Query {
    Expression(Expression),
    Datalog(Program),
}

#[derive(Debug, Clone, Default)]
pub struct Program {
    pub declarations: Vec<Declaration>,
    pub rules: Vec<Rule>,
    pub goal: Option<Goal>,
}

/// `rel name(column: Type, ...).`
#[derive(Debug, Clone)]
pub struct Declaration {
    pub name: String,
    pub columns: Vec<Column>,
    /// The `///` lines above it, joined by newlines.
    pub doc: String,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct Column {
    pub name: String,
    pub type_name: String,
}

/// `tier name: head :- body.` A fact has an empty body.
#[derive(Debug, Clone)]
pub struct Rule {
    pub label: Option<Label>,
    pub head: Atom,
    pub body: Vec<Literal>,
    pub doc: String,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct Label {
    pub tier: Tier,
    pub name: String,
}

/// `?- body.`
#[derive(Debug, Clone)]
pub struct Goal {
    pub body: Vec<Literal>,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub struct Atom {
    pub relation: String,
    pub arguments: Vec<Term>,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub enum Literal {
    Atom(Atom),
    Not(Atom),
    Compare {
        left: Term,
        operator: Comparison,
        right: Term,
        span: Span,
    },
    /// `Result = count(A, B : body)`. `sum`, `min` and `max` fold the first of `over`.
    /// Variables of the body that also appear outside every aggregate are bound by the outside.
    Aggregate {
        result: Term,
        function: Aggregation,
        over: Vec<Term>,
        body: Vec<Literal>,
        span: Span,
    },
    /// `X in {expression}` and `not X in {expression}`. Lowered away before evaluation.
    In {
        negated: bool,
        element: Term,
        set: Expression,
        span: Span,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    /// `~`, a regular expression search.
    Matches,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aggregation {
    Count,
    Sum,
    Min,
    Max,
}

#[derive(Debug, Clone)]
pub struct Term {
    pub kind: TermKind,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub enum TermKind {
    Variable(String),
    Wildcard,
    Integer(i64),
    Text(String),
    Arithmetic(Box<Term>, Operator, Box<Term>),
    /// `{expression}`: any member of the set. Lowered away before evaluation.
    Set(Box<Expression>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}
