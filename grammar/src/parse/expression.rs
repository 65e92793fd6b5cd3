//! Builds the expression half of the syntax tree.

use super::{Builder, Pair, Pairs, Syntax, comparison, content, mistakes, next};
use crate::Error;
use crate::ast::{Closure, Expression, ExpressionKind, FilterValue, Name, NamePattern, Selector, Span};

pub const KINDS: &[&str] = &[
    "function",
    "method",
    "constructor",
    "class",
    "interface",
    "trait",
    "struct",
    "enum",
    "type",
    "const",
    "variable",
    "property",
    "namespace",
];

pub const MODIFIERS: &[&str] = &["exported", "static", "abstract", "async", "private", "protected", "public"];

impl Builder {
    pub(super) fn expression(&self, pair: Pair, depth: usize) -> Result<Expression, Error> {
        let mut alternatives = Vec::new();
        for part in pair.into_inner().filter(|part| part.as_rule() == Syntax::intersection) {
            alternatives.push(self.intersection(part, depth + 1)?);
        }
        if alternatives.len() == 1 {
            return Ok(alternatives.remove(0));
        }
        let span = alternatives[0].span.to(&alternatives[alternatives.len() - 1].span);
        Ok(Expression { kind: ExpressionKind::Union(alternatives), span })
    }

    fn intersection(&self, pair: Pair, depth: usize) -> Result<Expression, Error> {
        let depth = self.descend(&pair, depth, pair.clone().into_inner().len() / 2)?;
        let mut parts = pair.into_inner();
        let mut left = self.filtered(next(&mut parts), depth)?;
        while let Some(operator) = parts.next() {
            let right = self.filtered(next(&mut parts), depth)?;
            let is_and = operator.as_rule() == Syntax::and;
            left = binary(if is_and { ExpressionKind::Intersection } else { ExpressionKind::Difference }, left, right);
        }
        Ok(left)
    }

    fn filtered(&self, pair: Pair, depth: usize) -> Result<Expression, Error> {
        let depth = self.descend(&pair, depth, pair.clone().into_inner().len() - 1)?;
        let mut parts = pair.into_inner();
        let mut set = self.complement(&mut parts, depth)?;
        for suffix in parts {
            let is_within = suffix.as_rule() == Syntax::within;
            let depth = self.descend(&suffix, depth, suffix.clone().into_inner().len() - 2)?;
            let mut parts = suffix.into_inner();
            parts.next();
            set = if is_within {
                binary(ExpressionKind::Within, set, self.complement(&mut parts, depth)?)
            } else {
                self.filter(set, parts)
            };
        }
        Ok(set)
    }

    fn filter(&self, set: Expression, mut parts: Pairs) -> Expression {
        let (relation, operator, written) = (next(&mut parts), next(&mut parts), next(&mut parts));
        let value =
            written.as_str().parse().map_or_else(|_| FilterValue::Text(content(&written)), FilterValue::Integer);
        let span = set.span.to(&self.span(&written));
        let kind = ExpressionKind::Where {
            set: Box::new(set),
            relation: relation.as_str().to_owned(),
            relation_span: self.span(&relation),
            operator: comparison(&operator),
            value,
        };
        Expression { kind, span }
    }

    fn complement(&self, parts: &mut Pairs, depth: usize) -> Result<Expression, Error> {
        let first = next(parts);
        if first.as_rule() != Syntax::not {
            return self.primary(first, depth);
        }
        let set = self.complement(parts, depth)?;
        Ok(Expression { span: self.span(&first).to(&set.span), kind: ExpressionKind::Not(Box::new(set)) })
    }

    fn primary(&self, pair: Pair, depth: usize) -> Result<Expression, Error> {
        let span = self.span(&pair);
        let mut parts = pair.clone().into_inner();
        let kind = match pair.as_rule() {
            Syntax::group => self.expression(next(&mut parts), depth)?.kind,
            Syntax::call => self.call(parts, depth)?,
            Syntax::package => ExpressionKind::Package(content(&next(&mut parts.rev()))),
            Syntax::external => ExpressionKind::External(self.name(next(&mut parts.rev()))),
            Syntax::concept => ExpressionKind::Concept(pair.as_str()[1..].to_owned()),
            Syntax::path => self.path(pair.as_str(), &pair)?,
            Syntax::quoted => {
                let text = next(&mut parts);
                self.path(&(content(&text) + &pair.as_str()[text.as_str().len()..]), &pair)?
            }
            _ => return self.selector(parts),
        };
        Ok(Expression { kind, span })
    }

    fn call(&self, mut parts: Pairs, depth: usize) -> Result<ExpressionKind, Error> {
        let function = next(&mut parts);
        let (mut closure, mut arguments) = (None, Vec::new());
        for part in parts {
            match part.as_rule() {
                Syntax::closure if part.as_str() == "+" => closure = Some(Closure::Transitive),
                Syntax::closure => closure = Some(Closure::Reflexive),
                Syntax::union => arguments.push(self.expression(part, depth)?),
                _ => {}
            }
        }
        let function_span = self.span(&function);
        Ok(ExpressionKind::Call { function: function.as_str().to_owned(), function_span, closure, arguments })
    }

    /// A column after the line is dropped, so that a position can be pasted from an answer.
    fn path(&self, written: &str, pair: &Pair) -> Result<ExpressionKind, Error> {
        let (path, line) = match split_number(written) {
            Some((rest, last)) => {
                let (path, line) = split_number(rest).unwrap_or((rest, last));
                (path, Some(self.integer(line, pair)?))
            }
            None => (written, None),
        };
        Ok(ExpressionKind::Path { path: path.to_owned(), quoted: pair.as_rule() == Syntax::quoted, line })
    }

    fn selector(&self, mut parts: Pairs) -> Result<Expression, Error> {
        let mut words: Vec<Pair> = parts.by_ref().take_while(|part| part.as_rule() != Syntax::contains).collect();
        let signature = parts.next();
        let span = self.span(&words[0]).to(&self.span(signature.as_ref().unwrap_or(&words[words.len() - 1])));
        if span.text().bytes().all(|byte| byte.is_ascii_digit()) {
            return Ok(Expression { kind: ExpressionKind::Integer(self.integer(span.text(), &words[0])?), span });
        }
        let name = self.name(words.remove(words.len() - 1));
        let mut selector =
            Selector { modifiers: Vec::new(), kind: None, name, signature: signature.as_ref().map(content) };
        for (index, word) in words.iter().enumerate() {
            if !qualify(&mut selector, &self.span(word))? {
                return Err(mistakes::unknown_qualifier(&self.span(word), words[index..].iter().map(|w| self.span(w))));
            }
        }
        Ok(Expression { kind: ExpressionKind::Symbols(selector), span })
    }

    fn name(&self, pair: Pair) -> Name {
        let span = self.span(&pair);
        let pattern = match pair.as_rule() {
            Syntax::regex => NamePattern::Regex(content(&pair)),
            Syntax::text => NamePattern::Segments(content(&pair).split(['.', '\\']).map(str::to_owned).collect()),
            _ => NamePattern::Segments(pair.into_inner().map(|part| part.as_str().replace('`', "")).collect()),
        };
        Name { pattern, span }
    }
}

/// Adds the word to the selector, if it is a kind or a modifier.
fn qualify(selector: &mut Selector, word: &Span) -> Result<bool, Error> {
    let kind = match word.text() {
        modifier if MODIFIERS.contains(&modifier) => {
            selector.modifiers.push(modifier.to_owned());
            return Ok(true);
        }
        "constant" => "const",
        "field" => "property",
        "module" => "namespace",
        kind if KINDS.contains(&kind) => kind,
        _ => return Ok(false),
    };
    match selector.kind.replace(kind.to_owned()) {
        Some(first) => {
            Err(Error::new("a symbol has one kind", word)
                .with_help(format!("for either, write `{first} * | {kind} *`")))
        }
        None => Ok(true),
    }
}

fn split_number(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once(':').filter(|(_, digits)| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

fn binary(
    kind: fn(Box<Expression>, Box<Expression>) -> ExpressionKind,
    left: Expression,
    right: Expression,
) -> Expression {
    Expression { span: left.span.to(&right.span), kind: kind(Box::new(left), Box::new(right)) }
}
