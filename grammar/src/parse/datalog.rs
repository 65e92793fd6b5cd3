//! Builds the Datalog half of the syntax tree.

use super::{Builder, Pair, Pairs, Syntax, comparison, content, next};
use crate::Error;
use crate::ast::{
    Aggregation, Atom, Column, Comparison, Declaration, Expression, Goal, Label, Literal, Operator, Program, Rule,
    Span, Term, TermKind, Tier,
};

pub(super) const AGGREGATE_FORM: &str = "give the result a name first: `N = count(C : calls(C, F)), N > 20`";

impl Builder {
    pub(super) fn program(&self, items: Pairs) -> Result<Program, Error> {
        let mut program = Program::default();
        let mut previous_end = self.whole.start;
        for item in items {
            let span = self.span(&item);
            let doc = doc_comment(&self.whole.source.text[previous_end..span.start]);
            previous_end = span.end;
            match item.as_rule() {
                Syntax::declaration => program.declarations.push(declaration(item, doc, span)),
                Syntax::rule => program.rules.push(self.rule(item, doc, span)?),
                Syntax::goal if program.goal.is_some() => {
                    return Err(Error::new("a query has only one goal", &span).with_help("join conditions with `,`"));
                }
                Syntax::goal => program.goal = Some(Goal { body: self.body(next(&mut item.into_inner()), 0)?, span }),
                _ => {}
            }
        }
        Ok(program)
    }

    fn rule(&self, pair: Pair, doc: String, span: Span) -> Result<Rule, Error> {
        let mut parts = pair.into_inner().peekable();
        let label = parts.next_if(|part| part.as_rule() == Syntax::label).map(|part| self.label(part)).transpose()?;
        let head = self.atom(next(&mut parts), 0)?;
        let body = parts.find(|part| part.as_rule() == Syntax::body).map(|body| self.body(body, 0)).transpose()?;
        Ok(Rule { label, head, body: body.unwrap_or_default(), doc, span })
    }

    fn label(&self, pair: Pair) -> Result<Label, Error> {
        let span = self.span(&pair);
        let mut parts = pair.into_inner();
        let (tier, name) = (next(&mut parts), next(&mut parts));
        match Tier::ALL.into_iter().find(|known| known.name() == tier.as_str()) {
            Some(tier) if name.as_rule() == Syntax::identifier => Ok(Label { tier, name: name.as_str().to_owned() }),
            _ => Err(Error::new("a label is a tier and a name", &span)
                .with_help("write `inferred my_rule: head :- body.`; the tiers are exact, inferred and candidate")),
        }
    }

    fn body(&self, pair: Pair, depth: usize) -> Result<Vec<Literal>, Error> {
        self.descend(&pair, 0, pair.clone().into_inner().len())?;
        pair.into_inner().map(|literal| self.literal(literal, depth + 1)).collect()
    }

    fn literal(&self, pair: Pair, depth: usize) -> Result<Literal, Error> {
        match pair.as_rule() {
            Syntax::atom => Ok(Literal::Atom(self.atom(pair, depth)?)),
            Syntax::constraint => self.constraint(pair, depth),
            _ => match self.literal(next(&mut pair.into_inner().skip(1)), depth)? {
                Literal::Atom(atom) => Ok(Literal::Not(atom)),
                Literal::In { negated, element, set, span } => {
                    Ok(Literal::In { negated: !negated, element, set, span })
                }
                Literal::Compare { left, operator: Comparison::Matches, right, span } => {
                    Ok(Literal::Not(Atom { relation: "regex".to_owned(), arguments: vec![left, right], span }))
                }
                other => Err(Error::new("`not` does not apply to a comparison", other.span())
                    .with_help("use the opposite operator, such as `!=` for `=` or `>=` for `<`")),
            },
        }
    }

    fn atom(&self, pair: Pair, depth: usize) -> Result<Atom, Error> {
        let span = self.span(&pair);
        let mut parts = pair.into_inner();
        let relation = next(&mut parts).as_str().to_owned();
        Ok(Atom { relation, arguments: self.terms(&mut parts, depth)?, span })
    }

    /// Takes terms up to and including the punctuation that ends them.
    fn terms(&self, parts: &mut Pairs, depth: usize) -> Result<Vec<Term>, Error> {
        parts.take_while(|part| part.as_rule() == Syntax::term).map(|term| self.term(term, depth)).collect()
    }

    fn constraint(&self, pair: Pair, depth: usize) -> Result<Literal, Error> {
        let mut parts = pair.into_inner();
        let left = self.term(next(&mut parts), depth)?;
        let (middle, last) = (next(&mut parts), next(&mut parts.rev()));
        let span = left.span.to(&self.span(&last));
        match last.as_rule() {
            Syntax::set => {
                let negated = middle.as_rule() == Syntax::not;
                Ok(Literal::In { negated, element: left, set: self.set(last, depth)?, span })
            }
            Syntax::aggregate if comparison(&middle) == Comparison::Equal => self.aggregate(left, last, span, depth),
            Syntax::aggregate => Err(Error::new("an aggregate follows `=`", &span).with_help(AGGREGATE_FORM)),
            _ => {
                let right = self.term(last, depth)?;
                Ok(Literal::Compare { span: left.span.to(&right.span), left, operator: comparison(&middle), right })
            }
        }
    }

    fn aggregate(&self, result: Term, pair: Pair, span: Span, depth: usize) -> Result<Literal, Error> {
        let mut parts = pair.into_inner();
        let name = next(&mut parts);
        let function = match name.as_str() {
            "count" => Aggregation::Count,
            "sum" => Aggregation::Sum,
            "min" => Aggregation::Min,
            "max" => Aggregation::Max,
            other => {
                return Err(Error::new(format!("unknown aggregate `{other}`"), &self.span(&name))
                    .with_help("the aggregates are count, sum, min and max"));
            }
        };
        let over = self.terms(&mut parts, depth)?;
        if over.is_empty() {
            return Err(Error::new(format!("`{function}` needs a variable before the `:`"), &span)
                .with_help("for example `N = count(C : calls(C, F))`"));
        }
        Ok(Literal::Aggregate { result, function, over, body: self.body(next(&mut parts), depth)?, span })
    }

    fn set(&self, pair: Pair, depth: usize) -> Result<Expression, Error> {
        self.expression(next(&mut pair.into_inner()), depth + 1)
    }

    fn term(&self, pair: Pair, depth: usize) -> Result<Term, Error> {
        let depth = self.descend(&pair, depth, pair.clone().into_inner().len() / 2)?;
        let mut parts = pair.into_inner().filter(|part| part.as_rule() != Syntax::close);
        let mut sum = None;
        let mut product = self.operand(next(&mut parts), depth)?;
        while let Some(sign) = parts.next() {
            let operand = self.operand(next(&mut parts), depth)?;
            match sign.as_str() {
                "*" => product = combine(Some((product, Operator::Multiply)), operand),
                "/" => product = combine(Some((product, Operator::Divide)), operand),
                sign => {
                    sum = Some((combine(sum, product), if sign == "+" { Operator::Add } else { Operator::Subtract }));
                    product = operand;
                }
            }
        }
        Ok(combine(sum, product))
    }

    fn operand(&self, pair: Pair, depth: usize) -> Result<Term, Error> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Syntax::variable if pair.as_str() == "_" => TermKind::Wildcard,
            Syntax::variable => TermKind::Variable(pair.as_str().to_owned()),
            Syntax::integer => TermKind::Integer(self.integer(pair.as_str(), &pair)?),
            Syntax::set => TermKind::Set(Box::new(self.set(pair, depth)?)),
            Syntax::term => return self.term(pair, depth),
            _ => TermKind::Text(content(&pair)),
        };
        Ok(Term { kind, span })
    }
}

fn combine(pending: Option<(Term, Operator)>, right: Term) -> Term {
    let Some((left, operator)) = pending else { return right };
    Term { span: left.span.to(&right.span), kind: TermKind::Arithmetic(Box::new(left), operator, Box::new(right)) }
}

fn declaration(pair: Pair, doc: String, span: Span) -> Declaration {
    let mut parts = pair.into_inner().skip(1);
    let name = next(&mut parts).as_str().to_owned();
    let columns = parts.filter(|part| part.as_rule() == Syntax::column).map(|column| {
        let mut words = column.into_inner();
        Column { name: next(&mut words).as_str().to_owned(), type_name: next(&mut words).as_str().to_owned() }
    });
    Declaration { name, columns: columns.collect(), doc, span }
}

/// The `///` lines that end the gap before an item.
fn doc_comment(gap: &str) -> String {
    let lines = gap.trim_start_matches('\u{feff}').trim_end().lines().rev();
    let mut lines: Vec<&str> = lines.map_while(|line| line.trim().strip_prefix("///")).collect();
    lines.reverse();
    lines.iter().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect::<Vec<_>>().join("\n")
}
