//! Short ways to write Datalog as a syntax tree. Values go in as terms, so none is ever read as syntax.

use std::sync::LazyLock;

use ark_grammar::ast::{Atom, Comparison, Literal, Span, Term, TermKind};

/// `atom!("kind", "X", text("class"))`: a string is a variable, and `"_"` is the wildcard.
macro_rules! atom {
    ($relation:expr $(, $argument:expr)*) => {
        $crate::query::lower::build::holds(&$relation, $crate::query::lower::build::terms![$($argument),*])
    };
}

macro_rules! terms {
    ($($argument:expr),*) => { vec![$($crate::query::lower::build::IntoTerm::into_term($argument)),*] };
}

pub(super) use {atom, terms};

/// Stands in until [`place`] gives a literal the span of the expression that it came from.
static NOWHERE: LazyLock<Span> = LazyLock::new(|| Span::whole("", ""));

pub(super) trait IntoTerm {
    fn into_term(self) -> Term;
}

impl IntoTerm for Term {
    fn into_term(self) -> Term {
        self
    }
}

impl IntoTerm for &str {
    fn into_term(self) -> Term {
        term(if self == "_" { TermKind::Wildcard } else { TermKind::Variable(self.to_owned()) })
    }
}

impl IntoTerm for i64 {
    fn into_term(self) -> Term {
        term(TermKind::Integer(self))
    }
}

fn term(kind: TermKind) -> Term {
    Term { kind, span: NOWHERE.clone() }
}

pub(super) fn text(text: &str) -> Term {
    term(TermKind::Text(text.to_owned()))
}

pub(super) fn holds(relation: &str, arguments: Vec<Term>) -> Literal {
    Literal::Atom(Atom { relation: relation.to_owned(), arguments, span: NOWHERE.clone() })
}

/// The negation of an atom.
pub(super) fn not(literal: Literal) -> Literal {
    match literal {
        Literal::Atom(atom) => Literal::Not(atom),
        _ => unreachable!("only atoms are negated"),
    }
}

pub(super) fn compare(left: impl IntoTerm, operator: Comparison, right: impl IntoTerm) -> Literal {
    Literal::Compare { left: left.into_term(), operator, right: right.into_term(), span: NOWHERE.clone() }
}

pub(super) fn matches(variable: &str, regex: &str) -> Literal {
    compare(variable, Comparison::Matches, text(regex))
}

/// Points a built literal at the query, for the errors that evaluating it may raise.
pub(super) fn place(mut literal: Literal, at: &Span) -> Literal {
    let spans = match &mut literal {
        Literal::Atom(atom) | Literal::Not(atom) => {
            atom.arguments.iter_mut().map(|term| &mut term.span).chain([&mut atom.span]).collect()
        }
        Literal::Compare { left, right, span, .. } => vec![&mut left.span, &mut right.span, span],
        Literal::Aggregate { .. } | Literal::In { .. } => Vec::new(),
    };
    spans.into_iter().filter(|span| span.source.name.is_empty()).for_each(|span| *span = at.clone());
    literal
}
