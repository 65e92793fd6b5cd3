//! Text to syntax tree, through the pest grammar.

mod datalog;
mod expression;
mod mistakes;

use pest::Parser;

use crate::Error;
use crate::ast::{Comparison, Expression, Program, Query, Span};
pub use expression::{KINDS, MODIFIERS};
use generated::{Grammar, Rule as Syntax};

mod generated {
    #[derive(pest_derive::Parser)]
    #[grammar = "ark.pest"]
    pub struct Grammar;
}

type Pair<'a> = pest::iterators::Pair<'a, Syntax>;
type Pairs<'a> = pest::iterators::Pairs<'a, Syntax>;

/// The deepest tree, and the longest rule body. Everything downstream recurses over both.
const MAX_DEPTH: usize = 200;

/// Parses what a user types: Datalog if it has a `?-` goal, and an expression otherwise.
pub fn parse_query(name: &str, text: &str) -> Result<Query, Error> {
    parse_query_in(&Span::whole(name, text))
}

/// Parses a query that is a part of some larger text, so that its errors point into that.
pub fn parse_query_in(whole: &Span) -> Result<Query, Error> {
    let text = whole.text();
    let program = match program_in(whole) {
        Ok(program) if program.goal.is_some() => return Ok(Query::Datalog(program)),
        other => other,
    };
    // A `?-` may also be part of a glob, a string or a comment.
    expression_in(whole).map(Query::Expression).map_err(|error| match program {
        Err(datalog_error) if text.contains("?-") || text.contains(":-") => datalog_error,
        Ok(Program { rules, .. }) if !rules.is_empty() => mistakes::missing_goal(&rules[rules.len() - 1]),
        _ => error,
    })
}

/// Parses declarations, rules and at most one goal.
pub fn parse_program(name: &str, text: &str) -> Result<Program, Error> {
    program_in(&Span::whole(name, text))
}

pub fn parse_expression(name: &str, text: &str) -> Result<Expression, Error> {
    expression_in(&Span::whole(name, text))
}

fn program_in(whole: &Span) -> Result<Program, Error> {
    let builder = Builder { whole: whole.clone() };
    builder.program(builder.parse(Syntax::program)?)
}

fn expression_in(whole: &Span) -> Result<Expression, Error> {
    let builder = Builder { whole: whole.clone() };
    let parsed = builder.parse(Syntax::expression).and_then(|mut pairs| builder.expression(next(&mut pairs), 0));
    parsed.map_err(|error| mistakes::sql(&builder.whole).unwrap_or(error))
}

/// Turns pest's pairs into the syntax tree.
struct Builder {
    whole: Span,
}

impl Builder {
    fn parse(&self, start: Syntax) -> Result<Pairs<'_>, Error> {
        Grammar::parse(start, self.whole.text()).map_err(|error| mistakes::explain(&self.whole, start, &error))
    }

    fn span(&self, pair: &Pair) -> Span {
        let (range, offset) = (pair.as_span(), self.whole.start);
        Span { source: self.whole.source.clone(), start: offset + range.start(), end: offset + range.end() }
    }

    /// The depth of the parts of a chain, which becomes a tree with a level for each link.
    fn descend(&self, chain: &Pair, depth: usize, links: usize) -> Result<usize, Error> {
        if depth + links <= MAX_DEPTH {
            return Ok(depth + links);
        }
        let start = self.span(chain);
        Err(Error::new(format!("more than {MAX_DEPTH} operators or conditions in a row"), &first_character(&start))
            .with_help("split it into named rules"))
    }

    fn integer<T: std::str::FromStr>(&self, digits: &str, pair: &Pair) -> Result<T, Error> {
        digits.parse().map_err(|_| Error::new("this number is too large", &self.span(pair)))
    }
}

fn first_character(span: &Span) -> Span {
    Span { end: span.start + span.text().chars().next().map_or(0, char::len_utf8), ..span.clone() }
}

fn next<'a>(pairs: &mut impl Iterator<Item = Pair<'a>>) -> Pair<'a> {
    pairs.next().expect("the grammar requires this part")
}

fn comparison(pair: &Pair) -> Comparison {
    match pair.as_str() {
        "=" => Comparison::Equal,
        "!=" => Comparison::NotEqual,
        "<" => Comparison::Less,
        "<=" => Comparison::LessOrEqual,
        ">" => Comparison::Greater,
        ">=" => Comparison::GreaterOrEqual,
        _ => Comparison::Matches,
    }
}

/// The content of a string, a regular expression or a bare token.
fn content(pair: &Pair) -> String {
    let written = pair.as_str();
    match pair.as_rule() {
        Syntax::text => unescape(&written[1..written.len() - 1]),
        Syntax::regex if written.ends_with('i') => format!("(?i){}", &written[1..written.len() - 2]),
        Syntax::regex => written[1..written.len() - 1].to_owned(),
        _ => written.to_owned(),
    }
}

/// An unknown escape keeps its backslash, so `"\d+"` and `"App\Models"` mean what they seem to.
fn unescape(written: &str) -> String {
    let mut text = String::with_capacity(written.len());
    let mut characters = written.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            text.push(character);
            continue;
        }
        match characters.next() {
            Some('n') => text.push('\n'),
            Some('r') => text.push('\r'),
            Some('t') => text.push('\t'),
            Some(escaped @ ('"' | '\\')) => text.push(escaped),
            other => text.extend(['\\'].into_iter().chain(other)),
        }
    }
    text
}
