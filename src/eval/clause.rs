//! Rules in flat form: every variable, constant and intermediate value has a numbered slot.

use std::rc::Rc;

use ark_grammar::ast::{Aggregation, Atom, Comparison, Goal, Literal, Operator, Rule, Span, Term, TermKind, Tier};
use ark_grammar::{Builtin, outer_variables};
use smallvec::SmallVec;

use super::catalog::{Catalog, Definition, Number, expect_arity, tier_of};
use super::texts::Texts;
use super::{Error, Value};

pub type Slot = usize;

pub struct Clause {
    /// What messages call it, such as "the rule `by_name`".
    pub name: String,
    pub span: Span,
    pub tier: Tier,
    pub head: Vec<Slot>,
    pub conditions: Vec<Condition>,
    pub slots: Vec<Holds>,
}

pub enum Holds {
    Variable(String),
    Constant(Value),
    Unnamed,
}

pub enum Condition {
    Call(Call),
    Compare { left: Slot, operator: Comparison, right: Slot },
    Compute(Compute),
}

pub struct Call {
    pub relation: Number,
    /// `None` is a wildcard.
    pub arguments: Vec<Option<Slot>>,
    /// For a negated call, the best tier that absence can have.
    pub absence: Option<Tier>,
}

pub struct Compute {
    pub function: Function,
    pub inputs: SmallVec<[Slot; 3]>,
    pub output: Option<Slot>,
    pub negated: bool,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum Function {
    Arithmetic(Operator),
    Text(Builtin),
}

impl Clause {
    fn new(name: String, span: &Span, tier: Tier) -> Clause {
        Clause { name, span: span.clone(), tier, head: Vec::new(), conditions: Vec::new(), slots: Vec::new() }
    }

    /// Derives the rows of another relation unchanged.
    pub fn copying(name: &str, relation: Number, arity: usize) -> Clause {
        Clause {
            head: (0..arity).collect(),
            conditions: vec![Condition::Call(Call {
                relation,
                arguments: (0..arity).map(Some).collect(),
                absence: None,
            })],
            slots: (0..arity).map(|_| Holds::Unnamed).collect(),
            ..Clause::new(format!("the table of `{name}`"), &Span::whole(name, name), Tier::Exact)
        }
    }

    pub fn calls(&self) -> impl Iterator<Item = Number> {
        self.conditions.iter().filter_map(|condition| match condition {
            Condition::Call(call) => Some(call.relation),
            _ => None,
        })
    }

    pub fn slot_name(&self, slot: Slot, texts: &Texts) -> String {
        match &self.slots[slot] {
            Holds::Variable(name) => name.clone(),
            Holds::Constant(Value::Integer(i64::MAX)) => "unlimited".to_owned(),
            Holds::Constant(Value::Integer(value)) => value.to_string(),
            Holds::Constant(Value::Text(id)) => format!("{:?}", texts.get(*id)),
            Holds::Constant(Value::Opaque(_)) | Holds::Unnamed => format!("_{slot}"),
        }
    }
}

impl Condition {
    pub fn slots(&self) -> SmallVec<[Slot; 8]> {
        match self {
            Condition::Call(call) => call.arguments.iter().flatten().copied().collect(),
            Condition::Compare { left, right, .. } => SmallVec::from_slice(&[*left, *right]),
            Condition::Compute(compute) => compute.inputs.iter().copied().chain(compute.output).collect(),
        }
    }
}

pub struct Compiler<'c, 'a, 'r> {
    catalog: &'c mut Catalog<'a>,
    clause: Clause,
    /// Every variable that the clause mentions outside its aggregates.
    variables: Vec<(&'r str, Slot)>,
    keeps_wildcards: bool,
}

impl<'c, 'a, 'r> Compiler<'c, 'a, 'r> {
    pub fn rule(catalog: &'c mut Catalog<'a>, rule: &'r Rule) -> Result<Clause, Error> {
        Compiler::for_rule(catalog, rule).finish(&rule.head.arguments, &rule.body)
    }

    pub fn instances(catalog: &'c mut Catalog<'a>, rule: &'r Rule) -> Result<Clause, Error> {
        let compiler = Compiler { keeps_wildcards: true, ..Compiler::for_rule(catalog, rule) };
        let mut clause = compiler.finish(&rule.head.arguments, &rule.body)?;
        clause.head.extend(0..clause.slots.len());
        Ok(clause)
    }

    pub fn goal(
        catalog: &'c mut Catalog<'a>,
        goal: &'r Goal,
        parameters: &[(&'r str, Value)],
    ) -> Result<Clause, Error> {
        let mut compiler = Compiler::new(catalog, Clause::new("the goal".to_owned(), &goal.span, Tier::Exact));
        for &(name, value) in parameters {
            let slot = compiler.slot(Holds::Constant(value));
            compiler.variables.push((name, slot));
        }
        for name in outer_variables(&goal.body) {
            if !name.starts_with('_') && compiler.find(name).is_none() {
                let slot = compiler.variable(name);
                compiler.clause.head.push(slot);
            }
        }
        compiler.finish(&[], &goal.body)
    }

    fn new(catalog: &'c mut Catalog<'a>, clause: Clause) -> Self {
        Compiler { catalog, clause, variables: Vec::new(), keeps_wildcards: false }
    }

    fn for_rule(catalog: &'c mut Catalog<'a>, rule: &Rule) -> Self {
        let name = match &rule.label {
            Some(label) => format!("the rule `{}`", label.name),
            None => format!("a rule for `{}`", rule.head.relation),
        };
        Compiler::new(catalog, Clause::new(name, &rule.span, tier_of(rule)))
    }

    fn finish(mut self, head: &'r [Term], body: &'r [Literal]) -> Result<Clause, Error> {
        for term in head {
            let slot = self.term(term)?;
            self.clause.head.push(slot);
        }
        outer_variables(body).into_iter().for_each(|name| _ = self.variable(name));
        body.iter().try_for_each(|literal| self.literal(literal))?;
        Ok(self.clause)
    }

    fn literal(&mut self, literal: &'r Literal) -> Result<(), Error> {
        let condition = match literal {
            Literal::Atom(atom) => self.atom(atom, false)?,
            Literal::Not(atom) => self.atom(atom, true)?,
            Literal::Compare { left, operator: Comparison::Matches, right, span } => {
                let inputs = [self.term(left)?, self.term(right)?].into_iter().collect();
                let function = Function::Text(Builtin::Regex);
                Condition::Compute(Compute { function, inputs, output: None, negated: false, span: span.clone() })
            }
            Literal::Compare { left, operator, right, .. } => {
                Condition::Compare { left: self.term(left)?, operator: *operator, right: self.term(right)? }
            }
            Literal::Aggregate { result, function, over, body, span } => {
                self.aggregate(result, *function, over, body, span)?
            }
            Literal::In { span, .. } => return Err(unlowered(span)),
        };
        self.clause.conditions.push(condition);
        Ok(())
    }

    fn atom(&mut self, atom: &'r Atom, negated: bool) -> Result<Condition, Error> {
        let Some(builtin) = Builtin::named(&atom.relation) else {
            let relation = self.reach(&atom.relation, atom.arguments.len(), &atom.span)?;
            let absence = negated.then(|| self.catalog.cap(vec![&atom.relation]));
            return Ok(Condition::Call(Call {
                relation,
                arguments: self.arguments(&atom.arguments, negated)?,
                absence,
            }));
        };
        let misused = || Error::new(format!("expected `{}`", builtin.usage()), &atom.span);
        if !builtin.arity().contains(&atom.arguments.len()) {
            return Err(misused());
        }
        if builtin.relation_arguments() == 0 {
            let input_count = (0..atom.arguments.len()).take_while(|&index| builtin.is_input(index)).count();
            let (inputs, output) = atom.arguments.split_at(input_count);
            let inputs = inputs.iter().map(|term| self.term(term)).collect::<Result<_, _>>()?;
            let output = self.arguments(output, negated)?.pop().flatten();
            let (function, span) = (Function::Text(builtin), atom.span.clone());
            return Ok(Condition::Compute(Compute { function, inputs, output, negated, span }));
        }

        let (quoted, rest) = atom.arguments.split_at(builtin.relation_arguments());
        let (mut names, mut reads) = (Vec::new(), Vec::new());
        for term in quoted {
            let TermKind::Text(name) = &term.kind else { return Err(misused()) };
            reads.push(self.reach(name, if reads.is_empty() { 2 } else { 1 }, &term.span)?);
            names.push(name.as_str());
        }
        let mut arguments = self.arguments(rest, negated)?;
        if atom.arguments.len() < *builtin.arity().end() {
            arguments.push(Some(self.slot(Holds::Constant(Value::Integer(i64::MAX)))));
        }
        let relation = self.catalog.reach_graph(builtin, reads, &atom.span)?;
        Ok(Condition::Call(Call { relation, arguments, absence: negated.then(|| self.catalog.cap(names)) }))
    }

    /// An aggregate becomes a relation of its own, called with the variables that it shares with the clause.
    fn aggregate(
        &mut self,
        result: &'r Term,
        function: Aggregation,
        over: &'r [Term],
        body: &'r [Literal],
        span: &Span,
    ) -> Result<Condition, Error> {
        let (mut shared, mut reads) = (Vec::new(), Vec::new());
        let mut note = |name, _| shared.extend(self.find(name).map(|slot| (slot, name)));
        over.iter().for_each(|term| term.visit_variables(&mut note));
        for literal in body {
            literal.visit_variables(&mut note);
            literal.visit_dependencies(&mut |name, _, _| reads.push(name));
        }
        shared.sort_unstable();
        shared.dedup();

        let name = format!("the `{function}` of {}", self.clause.name);
        let mut inner = Compiler::new(self.catalog, Clause::new(name, span, Tier::Exact));
        inner.clause.head = shared.iter().map(|&(_, name)| inner.variable(name)).collect();
        let clause = Rc::new(inner.finish(over, body)?);
        let definition = Definition::Aggregate { function, clause, cap: self.catalog.cap(reads) };
        let name = format!("{function}[{}]", self.catalog.relations.len());
        let relation = self.catalog.define(name, shared.len() + 1, definition, Some(span))?;
        let arguments = shared.iter().map(|&(slot, _)| slot).chain([self.term(result)?]).map(Some).collect();
        Ok(Condition::Call(Call { relation, arguments, absence: None }))
    }

    fn reach(&mut self, name: &str, given: usize, span: &Span) -> Result<Number, Error> {
        let relation = self.catalog.reach(name, Some(span))?;
        expect_arity(name, self.catalog.relations[relation].arity, given, Some(span))?;
        Ok(relation)
    }

    fn arguments(&mut self, terms: &'r [Term], negated: bool) -> Result<Vec<Option<Slot>>, Error> {
        let drops_wildcards = negated || !self.keeps_wildcards;
        let argument = |term: &'r Term| match term.kind {
            TermKind::Wildcard if drops_wildcards => Ok(None),
            _ => self.term(term).map(Some),
        };
        terms.iter().map(argument).collect()
    }

    fn term(&mut self, term: &'r Term) -> Result<Slot, Error> {
        Ok(match &term.kind {
            TermKind::Variable(name) => self.variable(name),
            TermKind::Wildcard => self.slot(Holds::Unnamed),
            TermKind::Integer(value) => self.slot(Holds::Constant(Value::Integer(*value))),
            TermKind::Text(text) => self.slot(Holds::Constant(self.catalog.texts.intern(text))),
            TermKind::Arithmetic(left, operator, right) => {
                let inputs = [self.term(left)?, self.term(right)?].into_iter().collect();
                let (function, output) = (Function::Arithmetic(*operator), self.slot(Holds::Unnamed));
                let compute =
                    Compute { function, inputs, output: Some(output), negated: false, span: term.span.clone() };
                self.clause.conditions.push(Condition::Compute(compute));
                output
            }
            TermKind::Set(_) => return Err(unlowered(&term.span)),
        })
    }

    fn find(&self, name: &str) -> Option<Slot> {
        self.variables.iter().find(|(known, _)| *known == name).map(|&(_, slot)| slot)
    }

    fn variable(&mut self, name: &'r str) -> Slot {
        self.find(name).unwrap_or_else(|| {
            let slot = self.slot(Holds::Variable(name.to_owned()));
            self.variables.push((name, slot));
            slot
        })
    }

    fn slot(&mut self, holds: Holds) -> Slot {
        self.clause.slots.push(holds);
        self.clause.slots.len() - 1
    }
}

fn unlowered(span: &Span) -> Error {
    Error::new("a `{set}` cannot be used here", span)
}
