//! Comparisons, arithmetic and the built-ins on text. A value of the wrong type makes the condition fail.

use std::borrow::Cow;
use std::cmp::Ordering;

use ark_grammar::Builtin;
use ark_grammar::ast::{Comparison, Operator, Span};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use regex::Regex;
use rustc_hash::FxBuildHasher;

use super::budget::{Budget, Halt};
use super::clause::{Compute, Function};
use super::engine::Engine;
use super::{Error, Value};

/// Compiled patterns, by their text.
#[derive(Default)]
pub struct Patterns {
    regexes: HashMap<Value, Regex, FxBuildHasher>,
    globs: HashMap<Value, GlobSet, FxBuildHasher>,
}

/// What a compiled pattern is charged to the memory limit, since patterns can come from rows.
const PATTERN_BYTES: usize = 16 << 10;

impl Engine<'_> {
    pub fn compare(&self, left: Value, operator: Comparison, right: Value) -> bool {
        let is_ordered =
            matches!((left, right), (Value::Integer(_), Value::Integer(_)) | (Value::Text(_), Value::Text(_)));
        let accepts = match operator {
            Comparison::Equal => return left == right,
            Comparison::NotEqual => return left != right,
            Comparison::Less => Ordering::is_lt,
            Comparison::LessOrEqual => Ordering::is_le,
            Comparison::Greater => Ordering::is_gt,
            Comparison::GreaterOrEqual => Ordering::is_ge,
            Comparison::Matches => unreachable!("`~` is compiled as `regex`"),
        };
        is_ordered && accepts(self.ordering(left, right))
    }

    /// A total order that does not depend on how values happen to be numbered.
    pub fn ordering(&self, left: Value, right: Value) -> Ordering {
        match (left, right, self.options.order) {
            (Value::Text(left), Value::Text(right), _) => self.texts.get(left).cmp(self.texts.get(right)),
            (Value::Opaque(left), Value::Opaque(right), Some(order)) => order(left, right).then(left.cmp(&right)),
            _ => left.cmp(&right),
        }
    }

    /// The function's value, if it has one. A test that passes gives its first input.
    pub fn compute(&mut self, compute: &Compute, slots: &[Value]) -> Result<Option<Value>, Halt> {
        let input = |position: usize| slots[compute.inputs[position]];
        let builtin = match compute.function {
            Function::Arithmetic(operator) => return Ok(arithmetic(input(0), operator, input(1), &compute.span)?),
            Function::Text(Builtin::Concat) => return self.concatenate(input(0), input(1)),
            Function::Text(builtin) => builtin,
        };
        let Engine { texts, patterns, budget, .. } = self;
        let (Some(text), Some(pattern)) = (texts.of(input(0)), texts.of(input(1))) else { return Ok(None) };
        let regex = || regex(pattern, &compute.span);
        let passes = match builtin {
            Builtin::Contains => text.contains(pattern),
            Builtin::StartsWith => text.starts_with(pattern),
            Builtin::EndsWith => text.ends_with(pattern),
            Builtin::Glob => {
                cached(&mut patterns.globs, input(1), budget, || glob(pattern, &compute.span))?.is_match(text)
            }
            Builtin::Regex => cached(&mut patterns.regexes, input(1), budget, regex)?.is_match(text),
            _ => {
                let Value::Integer(group) = input(2) else { return Ok(None) };
                let found = cached(&mut patterns.regexes, input(1), budget, regex)?.captures(text);
                let captured = found.and_then(|groups| groups.get(usize::try_from(group).ok()?));
                let before = texts.bytes();
                let value = captured.map(|captured| texts.intern(captured.as_str()));
                budget.charge(texts.bytes() - before)?;
                return Ok(value);
            }
        };
        Ok(passes.then_some(input(0)))
    }

    fn concatenate(&mut self, first: Value, second: Value) -> Result<Option<Value>, Halt> {
        let written = |value| match value {
            Value::Integer(number) => Some(Cow::Owned(number.to_string())),
            _ => self.texts.of(value).map(Cow::Borrowed),
        };
        let (Some(first), Some(second)) = (written(first), written(second)) else { return Ok(None) };
        // Text can double at each step, so the room for building it is checked first.
        let room = 2 * (first.len() + second.len());
        self.budget.charge(room)?;
        let before = self.texts.bytes();
        let joined = self.texts.intern(&[first, second].concat());
        self.budget.release(room);
        self.budget.charge(self.texts.bytes() - before)?;
        Ok(Some(joined))
    }
}

/// Division rounds toward zero, and has no value for a divisor of zero.
fn arithmetic(left: Value, operator: Operator, right: Value, span: &Span) -> Result<Option<Value>, Error> {
    let (Value::Integer(left), Value::Integer(right)) = (left, right) else { return Ok(None) };
    let result = match operator {
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Divide if right == 0 => return Ok(None),
        Operator::Divide => left.checked_div(right),
    };
    match result {
        Some(result) => Ok(Some(Value::Integer(result))),
        None => Err(Error::new(format!("{left} {operator} {right} does not fit in 64 bits"), span)
            .with_help("in a recursive rule, bound the value with a test such as `N < 100`")),
    }
}

fn cached<'c, T>(
    cache: &'c mut HashMap<Value, T, FxBuildHasher>,
    pattern: Value,
    budget: &mut Budget,
    compile: impl FnOnce() -> Result<T, Error>,
) -> Result<&'c T, Halt> {
    match cache.entry(pattern) {
        Entry::Occupied(known) => Ok(known.into_mut()),
        Entry::Vacant(missing) => {
            budget.charge(PATTERN_BYTES)?;
            Ok(missing.insert(compile()?))
        }
    }
}

fn regex(pattern: &str, span: &Span) -> Result<Regex, Error> {
    Regex::new(pattern)
        .map_err(|error| Error::new("this regular expression is not valid", span).with_help(error.to_string()))
}

fn glob(pattern: &str, span: &Span) -> Result<GlobSet, Error> {
    let glob = GlobBuilder::new(pattern).literal_separator(true).backslash_escape(true).build();
    glob.and_then(|glob| GlobSetBuilder::new().add(glob).build())
        .map_err(|error| Error::new("this glob is not valid", span).with_help(error.to_string()))
}
