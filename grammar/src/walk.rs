//! Walks over the syntax tree: which variables a piece mentions, and which relations it reads.

use crate::Builtin;
use crate::ast::{Atom, Expression, ExpressionKind, Literal, Name, NamePattern, Selector, Span, Term, TermKind};

/// How a body reads a relation. All but `Positive` need the relation complete.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dependence {
    Positive,
    Negation,
    Aggregation,
    GraphOperator,
}

/// The variables that a body mentions outside its aggregates, in order of first appearance.
pub fn outer_variables(body: &[Literal]) -> Vec<&str> {
    let mut names = Vec::new();
    for literal in body {
        literal.visit_outer_variables(&mut |name, _| {
            if !names.contains(&name) {
                names.push(name);
            }
        });
    }
    names
}

impl Literal {
    pub fn span(&self) -> &Span {
        match self {
            Literal::Atom(atom) | Literal::Not(atom) => &atom.span,
            Literal::Compare { span, .. } | Literal::Aggregate { span, .. } | Literal::In { span, .. } => span,
        }
    }

    /// Visits every variable, those inside an aggregate included.
    pub fn visit_variables<'a>(&'a self, visit: &mut dyn FnMut(&'a str, &'a Span)) {
        self.visit_outer_variables(visit);
        if let Literal::Aggregate { over, body, .. } = self {
            over.iter().for_each(|term| term.visit_variables(visit));
            body.iter().for_each(|literal| literal.visit_variables(visit));
        }
    }

    pub(crate) fn visit_outer_variables<'a>(&'a self, visit: &mut dyn FnMut(&'a str, &'a Span)) {
        match self {
            Literal::Atom(atom) | Literal::Not(atom) => {
                atom.arguments.iter().for_each(|term| term.visit_variables(visit))
            }
            Literal::Compare { left, right, .. } => {
                left.visit_variables(visit);
                right.visit_variables(visit);
            }
            Literal::Aggregate { result, .. } => result.visit_variables(visit),
            Literal::In { element, set, .. } => {
                element.visit_variables(visit);
                set.visit_captures(visit);
            }
        }
    }

    /// Visits the name of each relation that the literal reads. It does not look inside `{sets}`.
    pub fn visit_dependencies<'a>(&'a self, visit: &mut dyn FnMut(&'a str, Dependence, &'a Span)) {
        match self {
            Literal::Atom(atom) => atom.visit_dependencies(Dependence::Positive, visit),
            Literal::Not(atom) => atom.visit_dependencies(Dependence::Negation, visit),
            Literal::Aggregate { body, .. } => {
                for literal in body {
                    literal.visit_dependencies(&mut |name, _, span| visit(name, Dependence::Aggregation, span));
                }
            }
            Literal::Compare { .. } | Literal::In { .. } => {}
        }
    }
}

impl Atom {
    fn visit_dependencies<'a>(&'a self, how: Dependence, visit: &mut dyn FnMut(&'a str, Dependence, &'a Span)) {
        let Some(builtin) = Builtin::named(&self.relation) else { return visit(&self.relation, how, &self.span) };
        for argument in self.arguments.iter().take(builtin.relation_arguments()) {
            if let TermKind::Text(name) = &argument.kind {
                visit(name, Dependence::GraphOperator, &self.span);
            }
        }
    }
}

impl Term {
    /// Visits each variable, the captures of a `{set}` included.
    pub fn visit_variables<'a>(&'a self, visit: &mut dyn FnMut(&'a str, &'a Span)) {
        match &self.kind {
            TermKind::Variable(name) => visit(name, &self.span),
            TermKind::Arithmetic(left, _, right) => {
                left.visit_variables(visit);
                right.visit_variables(visit);
            }
            TermKind::Set(set) => set.visit_captures(visit),
            TermKind::Wildcard | TermKind::Integer(_) | TermKind::Text(_) => {}
        }
    }
}

impl Expression {
    /// Visits the variable of each `<A>` in a path or name pattern.
    pub fn visit_captures<'a>(&'a self, visit: &mut dyn FnMut(&'a str, &'a Span)) {
        match &self.kind {
            ExpressionKind::Path { path, .. } => captures(path).for_each(|name| visit(name, &self.span)),
            ExpressionKind::Symbols(Selector { name, .. }) | ExpressionKind::External(name) => {
                if let Name { pattern: NamePattern::Segments(segments), span } = name {
                    segments.iter().flat_map(|segment| captures(segment)).for_each(|name| visit(name, span));
                }
            }
            ExpressionKind::Within(left, right)
            | ExpressionKind::Intersection(left, right)
            | ExpressionKind::Difference(left, right) => {
                left.visit_captures(visit);
                right.visit_captures(visit);
            }
            ExpressionKind::Where { set, .. } | ExpressionKind::Not(set) => set.visit_captures(visit),
            ExpressionKind::Union(parts) | ExpressionKind::Call { arguments: parts, .. } => {
                parts.iter().for_each(|part| part.visit_captures(visit));
            }
            ExpressionKind::Integer(_) | ExpressionKind::Package(_) | ExpressionKind::Concept(_) => {}
        }
    }
}

fn captures(pattern: &str) -> impl Iterator<Item = &str> {
    let bracketed = pattern.split('<').skip(1).filter_map(|rest| Some(rest.split_once('>')?.0));
    bracketed
        .filter(|name| name.starts_with(char::is_uppercase) && name.chars().all(|c| c.is_alphanumeric() || c == '_'))
}
