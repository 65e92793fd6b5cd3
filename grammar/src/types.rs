//! Checks terms against declared column types, and infers the columns of undeclared relations.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crate::ast::{Aggregation, Atom, Comparison, Declaration, Literal, Program, Rule, Term, TermKind};
use crate::builtin::Parameter;
use crate::{Builtin, Error, outer_variables};

/// Inference can take a pass over a cycle of relations for each one in it.
const MAX_CYCLE: usize = 500;

/// The type names that each column may hold. An empty list says that nothing is known.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Types {
    /// The undeclared relations.
    pub relations: BTreeMap<String, Vec<Vec<String>>>,
    pub goal: Vec<(String, Vec<String>)>,
}

/// The types that a value may have, or `None` for any.
type Possible<'a> = Option<BTreeSet<&'a str>>;
type Variables<'a> = HashMap<&'a str, Possible<'a>>;

pub(crate) fn infer<'a>(
    program: &'a Program,
    rules: &[&'a Rule],
    strata: &[Vec<&'a str>],
    declarations: &'a HashMap<&'a str, &'a Declaration>,
    unions: &'a [(&'a str, &'a [&'a str])],
) -> Result<Types, Error> {
    let mut rules_of: HashMap<&str, Vec<&Rule>> = HashMap::new();
    for rule in rules.iter().filter(|rule| !declarations.contains_key(rule.head.relation.as_str())) {
        rules_of.entry(&rule.head.relation).or_default().push(rule);
    }
    let mut inference = Inference { declarations, unions, inferred: HashMap::new(), in_progress: HashSet::new() };
    for stratum in strata {
        let rules: Vec<&Rule> = stratum.iter().filter_map(|name| rules_of.get(name)).flatten().copied().collect();
        if let Some(rule) = rules.first().filter(|_| stratum.len() > MAX_CYCLE) {
            return Err(Error::new(format!("more than {MAX_CYCLE} relations depend on one another"), &rule.head.span)
                .with_help("write a long chain of relations as one recursive relation"));
        }
        inference.infer_stratum(&rules);
    }

    let names = |possible: &Possible| possible.iter().flatten().map(|name| (*name).to_owned()).collect::<Vec<_>>();
    let mut types = Types::default();
    for rule in &program.rules {
        let mut variables = Variables::new();
        inference.body(&rule.body, &mut variables)?;
        inference.atom(&rule.head, &mut variables)?;
        if let Some(columns) = inference.inferred.get(rule.head.relation.as_str()) {
            types.relations.insert(rule.head.relation.clone(), columns.iter().map(names).collect());
        }
    }
    if let Some(goal) = &program.goal {
        let mut variables = Variables::new();
        inference.body(&goal.body, &mut variables)?;
        let type_of = |name| variables.get(name).map(names).unwrap_or_default();
        types.goal = outer_variables(&goal.body).into_iter().map(|name| (name.to_owned(), type_of(name))).collect();
    }
    Ok(types)
}

struct Inference<'a> {
    declarations: &'a HashMap<&'a str, &'a Declaration>,
    unions: &'a [(&'a str, &'a [&'a str])],
    inferred: HashMap<&'a str, Vec<Possible<'a>>>,
    in_progress: HashSet<&'a str>,
}

impl<'a> Inference<'a> {
    /// Widens each column until it holds what every rule gives it. A rule counts once all that it reads has a type.
    fn infer_stratum(&mut self, rules: &[&'a Rule]) {
        self.in_progress = rules.iter().map(|rule| rule.head.relation.as_str()).collect();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for rule in rules {
                let mut variables = Variables::new();
                let waits = |literal: &Literal| matches!(literal, Literal::Atom(atom) if self.in_progress.contains(atom.relation.as_str()));
                if rule.body.iter().any(waits) || self.body(&rule.body, &mut variables).is_err() {
                    continue;
                }
                let name = rule.head.relation.as_str();
                let mut columns: Vec<_> = rule.head.arguments.iter().map(|term| self.of(term, &variables)).collect();
                for (column, known) in columns.iter_mut().zip(self.inferred.get(name).into_iter().flatten()) {
                    *column = column.as_ref().zip(known.as_ref()).map(|(new, known)| new | known);
                }
                self.in_progress.remove(name);
                changed |= self.inferred.insert(name, columns.clone()) != Some(columns);
            }
        }
    }

    fn named(&self, name: &'a str) -> Possible<'a> {
        let members = self.unions.iter().find(|(union, _)| *union == name).map(|(_, members)| *members);
        (name != "Any").then(|| members.unwrap_or(&[name]).iter().copied().collect())
    }

    fn of(&self, term: &Term, variables: &Variables<'a>) -> Possible<'a> {
        match &term.kind {
            TermKind::Variable(name) => variables.get(name.as_str()).cloned().flatten(),
            TermKind::Integer(_) | TermKind::Arithmetic(..) => self.named("Integer"),
            TermKind::Text(_) => self.named("Text"),
            TermKind::Wildcard | TermKind::Set(_) => None,
        }
    }

    /// Relations first, so that a mismatch is reported at the test that has it wrong.
    fn body(&self, body: &'a [Literal], variables: &mut Variables<'a>) -> Result<(), Error> {
        let is_relation =
            |literal: &&Literal| matches!(literal, Literal::Atom(atom) if Builtin::named(&atom.relation).is_none());
        let ordered = body.iter().filter(is_relation).chain(body.iter().filter(|literal| !is_relation(literal)));
        for literal in ordered {
            match literal {
                Literal::Atom(atom) => self.atom(atom, variables)?,
                Literal::Not(atom) => self.atom(atom, &mut variables.clone())?,
                Literal::Compare { left, operator: Comparison::Matches, right, .. } => {
                    self.narrow(left, self.named("Text"), variables)?;
                    self.narrow(right, self.named("Text"), variables)?;
                }
                Literal::Compare { left, operator, right, .. } => {
                    let mut unaffected = (*operator != Comparison::Equal).then(|| variables.clone());
                    let variables = unaffected.as_mut().unwrap_or(variables);
                    self.narrow(right, self.of(left, variables), variables)?;
                    self.narrow(left, self.of(right, variables), variables)?;
                }
                Literal::Aggregate { result, function, over, body, .. } => {
                    let mut inner = variables.clone();
                    self.body(body, &mut inner)?;
                    let folded = match (function, over.first()) {
                        (Aggregation::Min | Aggregation::Max, Some(first)) => self.of(first, &inner),
                        (Aggregation::Sum, Some(first)) => {
                            self.narrow(first, self.named("Integer"), &mut inner)?;
                            self.named("Integer")
                        }
                        _ => self.named("Integer"),
                    };
                    self.narrow(result, folded, variables)?;
                }
                Literal::In { .. } => {}
            }
        }
        Ok(())
    }

    fn atom(&self, atom: &'a Atom, variables: &mut Variables<'a>) -> Result<(), Error> {
        let name = atom.relation.as_str();
        let declaration = self.declarations.get(name);
        let columns: Vec<Possible> = match (Builtin::named(name), declaration) {
            (Some(builtin), _) => (builtin.parameters().iter())
                .map(|parameter| match parameter {
                    Parameter::Relation(_) => None,
                    Parameter::Input(name) | Parameter::Output(name) => self.named(name),
                })
                .collect(),
            (None, Some(declaration)) => {
                declaration.columns.iter().map(|column| self.named(&column.type_name)).collect()
            }
            (None, None) => self.inferred.get(name).cloned().unwrap_or_default(),
        };
        for (term, column) in atom.arguments.iter().zip(columns) {
            let narrowed = self.narrow(term, column, variables);
            match declaration {
                Some(declaration) => narrowed.map_err(|error| explain_column(error, term, declaration))?,
                // Inferred columns only inform: a union of sets may well leave one of them with no rows here.
                None if self.inferred.contains_key(name) => {}
                None => narrowed?,
            }
        }
        Ok(())
    }

    fn narrow(&self, term: &'a Term, wanted: Possible<'a>, variables: &mut Variables<'a>) -> Result<(), Error> {
        if let TermKind::Arithmetic(left, _, right) = &term.kind {
            self.narrow(left, self.named("Integer"), variables)?;
            self.narrow(right, self.named("Integer"), variables)?;
        }
        let both = match (self.of(term, variables), wanted) {
            (Some(actual), Some(wanted)) if actual.is_disjoint(&wanted) => {
                let (actual, wanted) = (self.describe(&actual), self.describe(&wanted));
                return Err(Error::new(format!("`{term}` has type {actual}, but {wanted} is needed here"), &term.span));
            }
            (Some(actual), Some(wanted)) => Some(&actual & &wanted),
            (actual, wanted) => actual.or(wanted),
        };
        if let TermKind::Variable(name) = &term.kind {
            variables.insert(name, both);
        }
        Ok(())
    }

    fn describe(&self, types: &BTreeSet<&str>) -> String {
        match self.unions.iter().find(|(union, _)| self.named(union).as_ref() == Some(types)) {
            Some((union, _)) => (*union).to_owned(),
            None => types.iter().copied().collect::<Vec<_>>().join(" or "),
        }
    }
}

fn explain_column(error: Error, term: &Term, declaration: &Declaration) -> Error {
    match &term.kind {
        TermKind::Text(text) => {
            let text = text.escape_debug();
            error.with_help(format!("it is `{declaration}` To select by name, write `{{{text}}}` without quotes"))
        }
        _ => error.with_help(format!("it is `{declaration}`")),
    }
}
