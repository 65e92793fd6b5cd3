//! The language's meaning, written as plainly as possible: try every value for every variable until nothing changes.

use std::collections::{BTreeMap, BTreeSet};

use ark_grammar::ast::{Aggregation, Atom, Comparison, Literal, Operator, Rule, Term, TermKind, Tier};
use ark_grammar::{outer_variables, stratify};

use super::{Rows, Value};

/// Every value of a random program lies below this.
pub const DOMAIN: i64 = 4;

pub type Assignment<'a> = BTreeMap<&'a str, i64>;

pub struct Reference {
    pub relations: BTreeMap<String, Rows>,
    fed_by_candidates: BTreeSet<String>,
}

impl Reference {
    pub fn new(rules: &[Rule], stored: &BTreeMap<String, Rows>, fires_candidates: bool) -> Reference {
        let admits = |tier: Tier| fires_candidates || tier != Tier::Candidate;
        let mut reference = Reference { relations: stored.clone(), fed_by_candidates: BTreeSet::new() };
        reference.relations.values_mut().for_each(|rows| rows.retain(|_, tier| admits(*tier)));
        for stratum in stratify(rules).unwrap() {
            let rules: Vec<&Rule> = rules.iter().filter(|rule| stratum.contains(&rule.head.relation)).collect();
            if rules.iter().any(|rule| tier_of(rule) == Tier::Candidate || reference.cap(&rule.body) != Tier::Exact) {
                reference.fed_by_candidates.extend(stratum.iter().cloned());
            }
            loop {
                let before = reference.relations.clone();
                for rule in rules.iter().filter(|rule| admits(tier_of(rule))) {
                    for (row, tier) in reference.solve(&rule.head.arguments, &rule.body, &Assignment::new()) {
                        let rows = reference.relations.entry(rule.head.relation.clone()).or_default();
                        keep_best(rows, row, tier.max(tier_of(rule)));
                    }
                }
                if reference.relations == before {
                    break;
                }
            }
        }
        reference
    }

    pub fn solve<'a>(&self, head: &[Term], body: &'a [Literal], given: &Assignment<'a>) -> Rows {
        let mut assignments = vec![given.clone()];
        for name in outer_variables(body).into_iter().filter(|name| !given.contains_key(name)) {
            let extend = |known: &Assignment<'a>, value| known.clone().into_iter().chain([(name, value)]).collect();
            assignments =
                assignments.iter().flat_map(|known| (0..DOMAIN).map(move |value| extend(known, value))).collect();
        }
        let mut rows = Rows::new();
        for assignment in assignments {
            if let Some(tier) = self.body_tier(body, &assignment) {
                keep_best(&mut rows, head.iter().map(|term| Value::Integer(value(term, &assignment))).collect(), tier);
            }
        }
        rows
    }

    pub fn body_tier<'a>(&self, body: &'a [Literal], assignment: &Assignment<'a>) -> Option<Tier> {
        body.iter().try_fold(Tier::Exact, |tier, literal| Some(tier.max(self.literal_tier(literal, assignment)?)))
    }

    fn literal_tier<'a>(&self, literal: &'a Literal, assignment: &Assignment<'a>) -> Option<Tier> {
        match literal {
            Literal::Atom(atom) => self.atom_tier(atom, assignment),
            Literal::Not(atom) => match self.atom_tier(atom, assignment) {
                None => Some(self.cap(std::slice::from_ref(literal))),
                Some(tier) => (tier == Tier::Candidate).then_some(tier),
            },
            Literal::Compare { left, operator, right, .. } => {
                let (left, right) = (value(left, assignment), value(right, assignment));
                let holds = match operator {
                    Comparison::Equal => left == right,
                    Comparison::NotEqual => left != right,
                    Comparison::Less => left < right,
                    other => panic!("random programs have no `{other}`"),
                };
                holds.then_some(Tier::Exact)
            }
            Literal::Aggregate { result, function, over, body, .. } => {
                let rows = self.solve(over, body, assignment);
                let weakest = rows.values().copied().max().unwrap_or(Tier::Exact);
                let firsts =
                    || rows.keys().map(|row| if let Value::Integer(first) = row[0] { first } else { panic!() });
                let tier_with =
                    |first| rows.iter().filter(|(row, _)| row[0] == Value::Integer(first)).map(|(_, t)| *t).min();
                let (folded, tier) = match function {
                    Aggregation::Count => (rows.len() as i64, weakest),
                    Aggregation::Sum => (firsts().sum(), weakest),
                    Aggregation::Min => (firsts().min()?, tier_with(firsts().min()?)?),
                    Aggregation::Max => (firsts().max()?, tier_with(firsts().max()?)?),
                };
                let tier = if weakest == Tier::Candidate { weakest } else { tier.max(self.cap(body)) };
                (value(result, assignment) == folded).then_some(tier)
            }
            Literal::In { .. } => panic!("random programs have no sets"),
        }
    }

    fn atom_tier(&self, atom: &Atom, assignment: &Assignment) -> Option<Tier> {
        let fits = |(term, cell): (&Term, &Value)| {
            matches!(term.kind, TermKind::Wildcard) || Value::Integer(value(term, assignment)) == *cell
        };
        let rows = self.relations.get(&atom.relation)?.iter();
        rows.filter(|(row, _)| atom.arguments.iter().zip(*row).all(fits)).map(|(_, tier)| *tier).min()
    }

    fn cap(&self, body: &[Literal]) -> Tier {
        let mut is_fed = false;
        for literal in body {
            literal.visit_dependencies(&mut |name, _, _| is_fed |= self.fed_by_candidates.contains(name));
        }
        if is_fed { Tier::Inferred } else { Tier::Exact }
    }
}

pub fn tier_of(rule: &Rule) -> Tier {
    rule.label.as_ref().map_or(Tier::Exact, |label| label.tier)
}

pub fn keep_best(rows: &mut Rows, row: Vec<Value>, tier: Tier) {
    rows.entry(row).and_modify(|best| *best = tier.min(*best)).or_insert(tier);
}

pub fn value(term: &Term, assignment: &Assignment) -> i64 {
    match &term.kind {
        TermKind::Variable(name) => assignment[name.as_str()],
        TermKind::Integer(value) => *value,
        TermKind::Arithmetic(left, Operator::Add, right) => value(left, assignment) + value(right, assignment),
        _ => panic!("`{term}` has no value"),
    }
}
