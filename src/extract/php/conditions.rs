//! Conditions. Where one proves a value's class, the value gets a fresh node for as long as the proof holds.

use ark_rules::cell::Node;

use super::expressions::class_literal;
use super::flow::{Change, MAX_TESTS, Place};
use super::names::{Table, Written, last_segment};
use super::{Walker, arguments_of, is_any_of, is_name, without_parentheses};
use crate::extract::builder::{Role, Value};
use crate::extract::tree::Syntax;

/// A condition's value, and what each outcome proves.
#[derive(Default)]
pub struct Outcomes<'t> {
    pub value: Value,
    pub when_true: Vec<Change<'t>>,
    pub when_false: Vec<Change<'t>>,
}

impl<'t> Outcomes<'t> {
    fn negated(self) -> Outcomes<'t> {
        Outcomes { value: None, when_true: self.when_false, when_false: self.when_true }
    }

    fn proving(narrowing: Option<Change<'t>>) -> Outcomes<'t> {
        Outcomes { when_true: narrowing.into_iter().collect(), ..Outcomes::default() }
    }
}

/// What holds once both lists do.
pub fn both<'t>(mut first: Vec<Change<'t>>, second: Vec<Change<'t>>) -> Vec<Change<'t>> {
    first.retain(|(place, _)| second.iter().all(|(other, _)| other != place));
    first.extend(second);
    first.truncate(MAX_TESTS);
    first
}

impl<'t> Walker<'_, 't> {
    pub(super) fn condition(&mut self, syntax: Option<Syntax<'t>>) -> Outcomes<'t> {
        let Some(syntax) = syntax.map(without_parentheses) else { return Outcomes::default() };
        match syntax.kind() {
            "unary_op_expression" if syntax.has("!") => self.condition(syntax.field("argument")).negated(),
            "binary_expression" => self.binary(syntax),
            _ => {
                let value = self.expression(syntax);
                let function = syntax.field("function").map_or("", |function| last_segment(function.text()));
                let mut arguments = arguments_of(syntax).filter(|_| is_any_of(function, &["is_a"]));
                let narrowing = self.narrow_variable(arguments.next(), arguments.next());
                Outcomes { value, ..Outcomes::proving(narrowing) }
            }
        }
    }

    pub(super) fn binary(&mut self, syntax: Syntax<'t>) -> Outcomes<'t> {
        let (left, right) = (syntax.field("left"), syntax.field("right"));
        match syntax.field("operator").map_or(".", Syntax::kind) {
            "&&" | "and" => {
                let first = self.condition(left);
                let second = self.assuming(&first.when_true, |walker| walker.condition(right));
                let when_false = self.either_of(&first.when_false, &second.when_false);
                Outcomes { value: None, when_true: both(first.when_true, second.when_true), when_false }
            }
            "||" | "or" => {
                let first = self.condition(left);
                let second = self.assuming(&first.when_false, |walker| walker.condition(right));
                let when_true = self.either_of(&first.when_true, &second.when_true);
                Outcomes { value: None, when_true, when_false: both(first.when_false, second.when_false) }
            }
            "??" => {
                let arms = [self.optional_expression(left), self.optional_expression(right)];
                Outcomes { value: self.out.either(arms), ..Outcomes::default() }
            }
            "instanceof" => {
                Outcomes::proving(left.zip(right).and_then(|(left, right)| self.instance_test(left, right)))
            }
            "|>" => {
                let (argument, function) = (self.optional_expression(left), self.optional_expression(right));
                let value = self.out.call(function, 1);
                self.out.argument(value, 0, argument);
                Outcomes { value, ..Outcomes::default() }
            }
            operator @ ("===" | "==" | "!==" | "!=") => {
                let (first, second) = (self.condition(left), self.condition(right));
                let (outcomes, literal) = match (left, right) {
                    (_, Some(literal)) if literal.kind() == "boolean" => (first, literal),
                    (Some(literal), _) if literal.kind() == "boolean" => (second, literal),
                    _ => return Outcomes::default(),
                };
                let is_negation = operator.starts_with('!') == literal.text().eq_ignore_ascii_case("true");
                if is_negation { outcomes.negated() } else { Outcomes { value: None, ..outcomes } }
            }
            _ => {
                self.optional_expression(left);
                self.optional_expression(right);
                Outcomes::default()
            }
        }
    }

    /// What holds once one of the lists does.
    pub(super) fn either_of(&mut self, first: &[Change<'t>], second: &[Change<'t>]) -> Vec<Change<'t>> {
        let merged = first.iter().filter_map(|&(place, node)| {
            let (_, other) = second.iter().find(|(other, _)| *other == place)?;
            Some((place, self.any_of(vec![node, *other])?))
        });
        merged.collect()
    }

    fn instance_test(&mut self, subject: Syntax<'t>, class: Syntax<'t>) -> Option<Change<'t>> {
        let value = self.expression(subject);
        if !is_name(class) {
            self.expression(class);
            return None;
        }
        if !is_any_of(class.text(), &["self", "static", "parent"]) {
            self.used_name(Table::Class, class, Role::Type);
        }
        self.narrow(subject, value?, class)
    }

    /// What `is_a($variable, Foo::class)` and the like prove.
    pub(super) fn narrow_variable(
        &mut self,
        subject: Option<Syntax<'t>>,
        class: Option<Syntax<'t>>,
    ) -> Option<Change<'t>> {
        let subject = subject.filter(|subject| subject.kind() == "variable_name")?;
        let (value, class) = (self.expression(subject)?, class_literal(class?)?);
        self.narrow(subject, value, class)
    }

    fn narrow(&mut self, subject: Syntax<'t>, original: Node, class: Syntax<'t>) -> Option<Change<'t>> {
        if self.wider(original).count() == MAX_TESTS {
            return None;
        }
        let own = self.class.as_ref().map(|class| class.node);
        let name = match class.text() {
            name if is_any_of(name, &["self", "static", "parent"]) => own?,
            name => self.name(Table::Class, name, Written::InCode),
        };
        let annotation = self.out.annotation(name, &[]);
        let subject = without_parentheses(subject);
        let subject = subject.field("left").filter(|_| subject.kind() == "assignment_expression").unwrap_or(subject);
        let (place, narrowed) = match subject.text() {
            // The members of the class itself still come first.
            "$this" => {
                let own = self.out.annotation(own?, &[]);
                let gained = self.out.either([Some(annotation), Some(original)])?;
                (Place::Value(original), self.out.narrowed(gained, own))
            }
            name if subject.kind() == "variable_name" => {
                (Place::Variable(name), self.out.narrowed(original, annotation))
            }
            _ => (Place::Value(original), self.out.narrowed(original, annotation)),
        };
        self.originals.insert(narrowed, original);
        Some((place, narrowed))
    }

    pub(super) fn ternary(&mut self, syntax: Syntax<'t>) -> Value {
        let outcomes = self.condition(syntax.field("condition"));
        let first = match syntax.field("body") {
            Some(body) => self.assuming(&outcomes.when_true, |walker| walker.expression(body)),
            None => outcomes.value,
        };
        let second =
            self.assuming(&outcomes.when_false, |walker| walker.optional_expression(syntax.field("alternative")));
        self.out.either([first, second])
    }

    /// The arms of `match (true)` are conditions. Those of any other `match` prove nothing, having no tests.
    pub(super) fn match_expression(&mut self, syntax: Syntax<'t>) -> Value {
        self.optional_expression(syntax.field("condition"));
        let mut results = Vec::new();
        for arm in syntax.fields("body").flat_map(Syntax::children) {
            let mut proved = None;
            for test in arm.fields("conditional_expressions").flat_map(Syntax::children) {
                proved = Some(self.alternative_test(proved, test));
            }
            let result = arm.field("return_expression");
            results.push(self.assuming(&proved.unwrap_or_default(), |walker| walker.optional_expression(result)));
        }
        self.out.either(results)
    }

    /// What is proved where control arrives by this test, or by the earlier ones if there are any.
    pub(super) fn alternative_test(&mut self, earlier: Option<Vec<Change<'t>>>, test: Syntax<'t>) -> Vec<Change<'t>> {
        let proved = self.condition(Some(test)).when_true;
        match earlier {
            Some(earlier) => self.either_of(&earlier, &proved),
            None => proved,
        }
    }
}
