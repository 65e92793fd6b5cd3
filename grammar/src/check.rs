//! Finds what is wrong with a program that parses: unknown relations, arities, unbound variables and cycles.

use std::collections::{HashMap, HashSet};

use crate::ast::{Atom, Comparison, Declaration, Literal, Program, Rule, Span, Term, TermKind};
use crate::builtin::Parameter;
use crate::{Builtin, Error, Types, nearest, outer_variables, strata, types};

/// The evaluator keeps a relation's bound columns as the bits of a `u32`.
const MAX_COLUMNS: usize = 32;

/// Checks `program`, and infers the types that it does not declare.
///
/// `context` supplies further declarations and rules, which are trusted. `unions` lists the type names that stand for
/// several others. `parameters` are the goal's variables that are bound from outside.
pub fn check(
    program: &Program,
    context: &[&Program],
    unions: &[(&str, &[&str])],
    parameters: &[&str],
) -> Result<Types, Error> {
    let programs = || context.iter().copied().chain([program]);
    let rules: Vec<&Rule> = programs().flat_map(|program| &program.rules).collect();
    let mut relations = Relations::default();
    programs().flat_map(|program| &program.declarations).try_for_each(|declaration| relations.declare(declaration))?;
    for rule in &rules {
        relations.arities.entry(&rule.head.relation).or_insert(rule.head.arguments.len());
    }

    for rule in &program.rules {
        refuse_reserved(&rule.head.relation, &rule.head.span)?;
        relations.check_atom(&rule.head)?;
        relations.check_body(&rule.body)?;
        check_bindings(&rule.head.arguments, &rule.body, HashSet::new())?;
    }
    if let Some(goal) = &program.goal {
        relations.check_body(&goal.body)?;
        check_bindings(&[], &goal.body, parameters.iter().copied().collect())?;
    }
    let order = strata(&rules)?;
    types::infer(program, &rules, &order, &relations.declarations, unions)
}

#[derive(Default)]
struct Relations<'a> {
    declarations: HashMap<&'a str, &'a Declaration>,
    arities: HashMap<&'a str, usize>,
}

impl<'a> Relations<'a> {
    fn declare(&mut self, declaration: &'a Declaration) -> Result<(), Error> {
        refuse_reserved(&declaration.name, &declaration.span)?;
        self.arities.insert(&declaration.name, declaration.columns.len());
        match self.declarations.insert(&declaration.name, declaration) {
            Some(first) if !std::ptr::eq(first, declaration) => {
                let help = format!("it is first declared in {}, line {}", first.span.source.name, first.span.line());
                Err(Error::new(format!("`{}` is declared twice", first.name), &declaration.span).with_help(help))
            }
            _ => Ok(()),
        }
    }

    fn check_body(&self, body: &[Literal]) -> Result<(), Error> {
        body.iter().try_for_each(|literal| match literal {
            Literal::Atom(atom) | Literal::Not(atom) => self.check_atom(atom),
            Literal::Aggregate { body, .. } => self.check_body(body),
            Literal::Compare { .. } | Literal::In { .. } => Ok(()),
        })
    }

    fn check_atom(&self, atom: &Atom) -> Result<(), Error> {
        let given = atom.arguments.len();
        if given > MAX_COLUMNS {
            return Err(Error::new(format!("a relation has at most {MAX_COLUMNS} columns"), &atom.span));
        }
        let Some(builtin) = Builtin::named(&atom.relation) else {
            return self.check_use(&atom.relation, given, &atom.span);
        };
        let misused =
            |message: String, span| Error::new(message, span).with_help(format!("write `{}`", builtin.usage()));
        if !builtin.arity().contains(&given) {
            return Err(misused(
                format!("`{}` does not take {}", atom.relation, counted(given, "argument")),
                &atom.span,
            ));
        }
        for (parameter, argument) in builtin.parameters().iter().zip(&atom.arguments) {
            match (parameter, &argument.kind) {
                (Parameter::Relation(arity), TermKind::Text(name)) => self.check_use(name, *arity, &argument.span)?,
                (Parameter::Relation(_), _) => {
                    return Err(misused("expected the name of a relation, in quotes".to_owned(), &argument.span));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn check_use(&self, name: &str, given: usize, span: &Span) -> Result<(), Error> {
        let Some(&arity) = self.arities.get(name) else {
            let known = self.arities.keys().copied().chain(Builtin::ALL.map(Builtin::name));
            return Err(Error::new(format!("unknown relation `{}`", name.escape_debug()), span)
                .with_help("`ark rules` lists the relations")
                .suggesting(name, known));
        };
        if arity == given {
            return Ok(());
        }
        let help = match self.declarations.get(name) {
            Some(declaration) => format!("it is `{declaration}` Write `_` for a column that you do not need"),
            None => "its first rule sets the number of columns".to_owned(),
        };
        Err(Error::new(format!("`{name}` has {}, not {given}", counted(arity, "column")), span).with_help(help))
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn refuse_reserved(name: &str, span: &Span) -> Result<(), Error> {
    match Builtin::named(name) {
        Some(_) => Err(Error::new(format!("`{name}` is built in"), span).with_help("choose another name")),
        None => Ok(()),
    }
}

/// Checks that some order of the body binds each variable before it is needed, and all those of `results`.
fn check_bindings<'a>(results: &'a [Term], body: &'a [Literal], mut bound: HashSet<&'a str>) -> Result<(), Error> {
    let mut scope = outer_variables(body);
    results.iter().for_each(|term| term.visit_variables(&mut |name, _| scope.push(name)));
    let mut waiting: Vec<&Literal> = body.iter().collect();
    while let Some(ready) = waiting.iter().position(|literal| first_unbound(literal, &scope, &bound).is_none()) {
        let literal = waiting.remove(ready);
        if let Literal::Aggregate { over, body, .. } = literal {
            check_bindings(over, body, bound.clone())?;
        }
        if !matches!(literal, Literal::Not(_) | Literal::In { negated: true, .. }) {
            literal.visit_outer_variables(&mut |name, _| _ = bound.insert(name));
        }
    }
    let in_body = waiting.first().and_then(|literal| first_unbound(literal, &scope, &bound));
    let Some((name, span)) = in_body.or_else(|| results.iter().find_map(|term| unbound_in(term, &bound))) else {
        return Ok(());
    };
    let help = match nearest(name, bound.iter().copied().filter(|other| other.len() > 2)).first() {
        _ if name == "_" => "`_` stands for any value, so it only fits a column of a relation in the body".to_owned(),
        Some(near) => format!("did you mean `{near}`?"),
        None if matches!(waiting.first(), Some(Literal::Not(_))) => {
            format!("`not` binds nothing: write `_` for any value, or also use `{name}` in a positive condition")
        }
        None => format!("use `{name}` in a relation of the body, outside `not` and aggregates"),
    };
    Err(Error::new(format!("`{name}` is not bound"), span).with_help(help))
}

type Mention<'a> = (&'a str, &'a Span);

/// A variable that the literal needs and does not have.
fn first_unbound<'a>(literal: &'a Literal, scope: &[&str], bound: &HashSet<&str>) -> Option<Mention<'a>> {
    let computed = |term: &'a Term| matches!(term.kind, TermKind::Arithmetic(..)).then(|| unbound_in(term, bound))?;
    match literal {
        Literal::Atom(atom) | Literal::Not(atom) => {
            let builtin = Builtin::named(&atom.relation);
            let negated = matches!(literal, Literal::Not(_));
            let mut bound = std::borrow::Cow::Borrowed(bound);
            if !negated && builtin.is_none() && atom.arguments.iter().any(|term| computed(term).is_some()) {
                // `p(X, X + 1)` binds its own operand.
                let plain = atom.arguments.iter().filter(|term| matches!(term.kind, TermKind::Variable(_)));
                plain.for_each(|term| term.visit_variables(&mut |name, _| _ = bound.to_mut().insert(name)));
            }
            atom.arguments.iter().enumerate().find_map(|(index, term)| {
                let needed = match term.kind {
                    TermKind::Arithmetic(..) => true,
                    TermKind::Variable(_) if negated => true,
                    _ => builtin.is_some_and(|builtin| builtin.is_input(index)),
                };
                needed.then(|| unbound_in(term, &bound))?
            })
        }
        Literal::Compare { left, operator: Comparison::Equal, right, .. } => {
            computed(left).or_else(|| computed(right)).or_else(|| unbound_in(left, bound).and(unbound_in(right, bound)))
        }
        Literal::Compare { left, right, .. } => unbound_in(left, bound).or_else(|| unbound_in(right, bound)),
        Literal::In { negated: true, element, .. } => unbound_in(element, bound),
        Literal::In { element, .. } => computed(element),
        Literal::Aggregate { result, over, body, .. } => {
            let mut missing = computed(result);
            let mut visit = |name, span| {
                if missing.is_none() && scope.contains(&name) && !bound.contains(name) {
                    missing = Some((name, span));
                }
            };
            over.iter().for_each(|term| term.visit_variables(&mut visit));
            body.iter().for_each(|literal| literal.visit_variables(&mut visit));
            missing
        }
    }
}

fn unbound_in<'a>(term: &'a Term, bound: &HashSet<&str>) -> Option<Mention<'a>> {
    match &term.kind {
        TermKind::Variable(name) if !bound.contains(name.as_str()) => Some((name, &term.span)),
        TermKind::Wildcard => Some(("_", &term.span)),
        TermKind::Arithmetic(left, _, right) => unbound_in(left, bound).or_else(|| unbound_in(right, bound)),
        _ => None,
    }
}
