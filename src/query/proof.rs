//! Why one row of an answer holds: its rules, down to stored facts. `ark why` goes on from there.

use std::collections::VecDeque;

use ark_grammar::Builtin;
use ark_grammar::ast::{Atom, Goal, Literal, Query, Rule, Span, Term, TermKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{Cells, Facts};
use super::{Answer, Cell, Engine, Error, Request, Row, Shape, Tier};
use crate::eval::{Evaluator, ProofStep, Source, Value};

/// A proof is for reading.
const MOST_STEPS: usize = 300;

/// A Datalog goal is proved as the one rule of this relation.
const GOAL: &str = "row_of_the_answer";

/// One row that a proof rests on. Its premises follow it, one level deeper.
#[derive(Debug, Clone)]
pub struct Reason {
    pub depth: usize,
    pub relation: String,
    pub cells: Vec<Cell>,
    pub tier: Tier,
    /// The rule that gave it, or the part of the expression that became one. `None` for a stored fact.
    pub rule: Option<String>,
}

impl Engine {
    /// Proves a row of the answer that this request gave.
    pub fn prove(
        &self,
        source: &dyn Source,
        request: &Request,
        answer: &Answer,
        row: &Row,
    ) -> Result<Vec<Reason>, Error> {
        let facts = Facts::new(source);
        self.evaluate(&facts, &with_goal_as_rule(request, &answer.columns), |lowered, evaluator, _| {
            let mut cells = Cells::new(&facts);
            let found = evaluator.solve(&lowered.goal, &[])?;
            let values = found.iter().filter(|(_, tier)| *tier == row.tier).map(|(values, _)| values).find(|values| {
                let found: Vec<Cell> = values.iter().map(|&value| cells.get(value, evaluator)).collect();
                is_shown_as(&found, answer.shape, &row.cells)
            });
            let (Some(values), [Literal::Atom(goal)]) = (values, &lowered.goal.body[..]) else {
                return Err(Error::unplaced("the answer has no such row"));
            };
            let mut prover = Prover { evaluator, cells, reasons: Vec::new(), shown: FxHashSet::default() };
            prover.prove(&goal.relation, values, 0)?;
            Ok(prover.reasons)
        })
    }
}

fn with_goal_as_rule(request: &Request, columns: &[String]) -> Request {
    let mut request = request.clone();
    if let Query::Datalog(program) = &mut request.query
        && let Some(goal) = &mut program.goal
    {
        let head = atom(GOAL, columns, &goal.span);
        let body = std::mem::replace(&mut goal.body, vec![Literal::Atom(head.clone())]);
        program.rules.push(Rule { label: None, head, body, doc: String::new(), span: goal.span.clone() });
    }
    request
}

fn atom(relation: &str, variables: &[impl ToString], span: &Span) -> Atom {
    let terms = variables.iter().map(|name| Term { kind: TermKind::Variable(name.to_string()), span: span.clone() });
    Atom { relation: relation.to_owned(), arguments: terms.collect(), span: span.clone() }
}

/// An edge is shown without its member, with its group renumbered, and at one of its ends if it has no line.
fn is_shown_as(found: &[Cell], shape: Shape, shown: &[Cell]) -> bool {
    match shape {
        Shape::Set | Shape::Table => found == shown,
        Shape::Edges => found[4..6] == shown[3..5] && (found[2] == Cell::Integer(0) || found[1..4] == shown[..3]),
    }
}

struct Prover<'p, 'e, 'f> {
    evaluator: &'p mut Evaluator<'e>,
    cells: Cells<'f>,
    reasons: Vec<Reason>,
    shown: FxHashSet<(String, Vec<Value>)>,
}

impl Prover<'_, '_, '_> {
    fn prove(&mut self, relation: &str, row: &[Value], depth: usize) -> Result<(), Error> {
        self.evaluator.prove(relation, row)?.map_or(Ok(()), |proof| self.add(&proof.steps, 0, depth))
    }

    fn add(&mut self, steps: &[ProofStep], number: usize, depth: usize) -> Result<(), Error> {
        let step = &steps[number];
        if self.reasons.len() >= MOST_STEPS || !self.shown.insert((step.relation.clone(), step.row.clone())) {
            return Ok(());
        }
        self.reasons.push(Reason {
            depth,
            relation: step.relation.clone(),
            cells: step.row.iter().map(|&value| self.cells.get(value, self.evaluator)).collect(),
            tier: step.tier,
            rule: step.rule.map(|rule| rule.span.text().to_owned()),
        });
        for literal in step.rule.iter().flat_map(|rule| &rule.body) {
            if let Literal::Atom(search) = literal {
                self.add_chain(step, search, depth + 1)?;
            }
        }
        step.premises.iter().try_for_each(|&premise| self.add(steps, premise, depth + 1))
    }

    /// A graph search keeps no premises, so one shortest chain is found again and each edge of it proved.
    fn add_chain(&mut self, step: &ProofStep, search: &Atom, depth: usize) -> Result<(), Error> {
        let bound = |term: &Term| match &term.kind {
            TermKind::Variable(name) => step.bindings.iter().find(|(it, _)| it == name).map(|(_, value)| *value),
            _ => None,
        };
        let [Term { kind: TermKind::Text(edges), .. }, from, to, ..] = &search.arguments[..] else { return Ok(()) };
        let goal = |relation: &str, variables: &[&str]| Goal {
            body: vec![Literal::Atom(atom(relation, variables, &search.span))],
            span: search.span.clone(),
        };
        let mut pending: VecDeque<Value> = match (Builtin::named(&search.relation), &from.kind) {
            (Some(Builtin::Reach), TermKind::Text(starts)) => {
                self.solve(&goal(starts, &["Start"]), &[], step.tier)?.into()
            }
            (Some(Builtin::Closure), _) => bound(from).into_iter().collect(),
            _ => return Ok(()),
        };
        let Some(end) = bound(to) else { return Ok(()) };

        let (starts, next): (FxHashSet<Value>, _) = (pending.iter().copied().collect(), goal(edges, &["From", "To"]));
        let mut reached_from: FxHashMap<Value, Value> = FxHashMap::default();
        while let Some(node) = pending.pop_front().filter(|_| !reached_from.contains_key(&end)) {
            for successor in self.solve(&next, &[("From", node)], step.tier)? {
                reached_from.entry(successor).or_insert_with(|| {
                    pending.push_back(successor);
                    node
                });
            }
        }
        let mut node = end;
        while let Some(&before) = reached_from.get(&node).filter(|_| self.reasons.len() < MOST_STEPS) {
            self.prove(edges, &[before, node], depth)?;
            if starts.contains(&before) {
                break;
            }
            node = before;
        }
        Ok(())
    }

    /// The first column of the rows that are at least this strong.
    fn solve(&mut self, goal: &Goal, parameters: &[(&str, Value)], weakest: Tier) -> Result<Vec<Value>, Error> {
        let found = self.evaluator.solve(goal, parameters)?;
        Ok(found.iter().filter(|(_, tier)| *tier <= weakest).map(|(row, _)| row[0]).collect())
    }
}
