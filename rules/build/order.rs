//! The join order of a rule that starts from one of its later atoms.

use std::collections::BTreeSet;

use ark_grammar::ast::{Atom, Literal, Rule, Term, TermKind};

use crate::catalog::{Catalog, Origin};
use crate::refuse;

pub type Variables = BTreeSet<String>;

/// Positions in the body, in the order to join them. From the first atom that is the written order.
/// From another, each step takes the earliest literal that the variables so far can look up.
pub fn join_order(catalog: &Catalog, rule: &Rule, start: usize) -> Vec<usize> {
    if start == 0 {
        return (0..rule.body.len()).collect();
    }
    let mut order = vec![start];
    let mut bound = variables(&rule.body[start]);
    let mut waiting: Vec<usize> = (0..rule.body.len()).filter(|&position| position != start).collect();
    while !waiting.is_empty() {
        let Some(next) = waiting.iter().position(|&position| is_ready(catalog, rule, position, &bound)) else {
            refuse(&rule.span, &format!("no node leads back from literal {}: split the rule in two", start + 1));
        };
        let position = waiting.remove(next);
        bound.extend(binds(&rule.body[position]));
        order.push(position);
    }
    order
}

fn is_ready(catalog: &Catalog, rule: &Rule, position: usize, bound: &Variables) -> bool {
    let literal = &rule.body[position];
    match literal {
        Literal::Atom(atom) if catalog.of(atom).origin == Origin::Builtin => atom.arguments
            [..catalog.of(atom).inputs()]
            .iter()
            .flat_map(term_variables)
            .all(|name| bound.contains(&name)),
        Literal::Atom(atom) => is_keyed_by_node(catalog, atom, bound),
        _ => {
            let earlier: Variables = rule.body[..position].iter().flat_map(binds).collect();
            variables(literal).intersection(&earlier).all(|name| bound.contains(name))
        }
    }
}

/// A number or a name alone would match rows from all over the repository.
fn is_keyed_by_node(catalog: &Catalog, atom: &Atom, bound: &Variables) -> bool {
    atom.arguments.iter().zip(&catalog.of(atom).declaration.columns).any(|(term, column)| {
        !matches!(column.type_name.as_str(), "Integer" | "Text" | "Frames")
            && matches!(&term.kind, TermKind::Variable(name) if bound.contains(name))
    })
}

fn binds(literal: &Literal) -> Variables {
    match literal {
        Literal::Atom(_) => variables(literal),
        Literal::Aggregate { result, .. } => term_variables(result),
        _ => Variables::new(),
    }
}

fn variables(literal: &Literal) -> Variables {
    match literal {
        Literal::Atom(atom) | Literal::Not(atom) => atom.arguments.iter().flat_map(term_variables).collect(),
        Literal::Compare { left, right, .. } => [left, right].into_iter().flat_map(term_variables).collect(),
        Literal::Aggregate { body, .. } => body.iter().flat_map(variables).collect(),
        Literal::In { span, .. } => refuse(span, "compiled rules have no sets"),
    }
}

fn term_variables(term: &Term) -> Variables {
    match &term.kind {
        TermKind::Variable(name) => [name.clone()].into(),
        TermKind::Arithmetic(left, _, right) => &term_variables(left) | &term_variables(right),
        _ => Variables::new(),
    }
}
