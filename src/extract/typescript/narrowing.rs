//! Conditions. Where one proves more of a value's type, the value gets a fresh node for as long as the proof holds.

use ark_rules::cell::Node;

use super::scope::Space;
use super::statements::leaves;
use super::tags::tag_of;
use super::{GLOBALS, Walker, string_literal, unwrapped};
use crate::extract::builder::{Role, Value};
use crate::extract::narrowings::Narrowing;
use crate::extract::tree::Syntax;

/// A union such as `Options | string`.
#[derive(Clone, Copy)]
pub struct MixedUnion {
    object: Node,
    /// The primitives' type, if they have just one.
    primitive: Value,
}

/// A condition's value, and what each outcome proves.
#[derive(Default)]
struct Outcomes {
    value: Value,
    when_true: Vec<Narrowing>,
    when_false: Vec<Narrowing>,
}

impl<'t> Walker<'_, 't> {
    pub(super) fn assuming<T>(&mut self, narrowings: &[Narrowing], read: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.narrowings.mark();
        self.narrowings.assume(narrowings);
        let result = read(self);
        self.narrowings.undo(mark);
        result
    }

    pub(super) fn note_union(&mut self, union: Value, arms: impl Iterator<Item = (Syntax<'t>, Value)>) -> Option<()> {
        let is_primitive = |(arm, _): &(Syntax<'t>, Value)| {
            arm.kind() == "literal_type" || matches!(arm.text(), "string" | "number" | "boolean")
        };
        let (primitives, others): (Vec<_>, Vec<_>) = arms.partition(is_primitive);
        let (&[(_, Some(object))], &(_, first)) = (&others[..], primitives.first()?) else { return None };
        let primitive = first.filter(|_| primitives.iter().all(|(_, other)| *other == first));
        self.mixed_unions.insert(union?, MixedUnion { object, primitive });
        Some(())
    }

    /// Gives a variable the annotation's type, with all that a condition can make of it.
    pub(super) fn declare_type(&mut self, variable: Node, annotation: Value) {
        self.out.typed_as(variable, annotation);
        self.pass_guard(annotation, variable);
        if let Some(&union) = annotation.and_then(|annotation| self.mixed_unions.get(&annotation)) {
            self.mixed_unions.insert(variable, union);
        }
    }

    /// `if` and `while`.
    pub(super) fn branch(&mut self, syntax: Syntax<'t>) {
        let outcomes = syntax.field("condition").map(|condition| self.condition(condition, None)).unwrap_or_default();
        let (consequence, alternative) = (syntax.field("consequence"), syntax.field("alternative"));
        self.assuming(&outcomes.when_true, |walker| {
            consequence.or(syntax.field("body")).map(|body| walker.statement(body))
        });
        self.assuming(&outcomes.when_false, |walker| alternative.map(|body| walker.statement(body)));
        if consequence.is_some_and(leaves) {
            self.narrowings.assume(&outcomes.when_false);
        } else if alternative.is_some_and(leaves) {
            self.narrowings.assume(&outcomes.when_true);
        }
    }

    pub(super) fn ternary(&mut self, syntax: Syntax<'t>, expected: Value) -> Value {
        let outcomes = self.condition(syntax.field("condition")?, None);
        let arms =
            [("consequence", outcomes.when_true), ("alternative", outcomes.when_false)].map(|(arm, narrowings)| {
                self.assuming(&narrowings, |walker| walker.optional_expression(syntax.field(arm), expected))
            });
        self.out.either(arms)
    }

    pub(super) fn binary(&mut self, syntax: Syntax<'t>, expected: Value) -> Value {
        self.binary_outcomes(syntax, expected).and_then(|outcomes| outcomes.value)
    }

    fn condition(&mut self, syntax: Syntax<'t>, expected: Value) -> Outcomes {
        let outcomes = match syntax.kind() {
            "parenthesized_expression" if self.docs.cast(syntax).is_none() => {
                syntax.first().map(|inner| self.condition(inner, expected))
            }
            "unary_expression" if syntax.has("!") => syntax.first().map(|inner| {
                let Outcomes { when_true, when_false, .. } = self.condition(inner, None);
                Outcomes { value: None, when_true: when_false, when_false: when_true }
            }),
            "binary_expression" => self.binary_outcomes(syntax, expected),
            "call_expression" => Some(self.guard_call(syntax)),
            _ => Some(Outcomes { value: self.expression(syntax, expected), ..Outcomes::default() }),
        };
        outcomes.unwrap_or_default()
    }

    fn binary_outcomes(&mut self, syntax: Syntax<'t>, expected: Value) -> Option<Outcomes> {
        let (left, right, operator) = (syntax.field("left")?, syntax.field("right")?, syntax.field("operator")?.kind());
        if operator == ">"
            && let Some(value) = self.generic_tagged_template(syntax)
        {
            return Some(Outcomes { value, ..Outcomes::default() });
        }
        let mut outcomes = Outcomes::default();
        match operator {
            "&&" => {
                outcomes.when_true = self.condition(left, None).when_true;
                let second = self.assuming(&outcomes.when_true, |walker| walker.condition(right, expected));
                outcomes.when_true.extend(second.when_true);
                outcomes.value = second.value;
            }
            "||" | "??" => {
                let first = self.condition(left, expected);
                let second = self.assuming(&first.when_false, |walker| walker.condition(right, expected));
                // An empty literal adds nothing to the type before it.
                let is_empty = matches!(right.kind(), "array" | "object") && right.first().is_none();
                outcomes.value = self.out.either([first.value, second.value.filter(|_| !is_empty)]);
                outcomes.when_false = [first.when_false, second.when_false].concat();
            }
            "===" | "==" => outcomes = self.equality(left, right).unwrap_or_default(),
            "!==" | "!=" => {
                let Outcomes { when_true, when_false, .. } = self.equality(left, right).unwrap_or_default();
                (outcomes.when_true, outcomes.when_false) = (when_false, when_true);
            }
            _ => {
                let (tested, _) = (self.expression(left, None), self.expression(right, None));
                if operator == "instanceof"
                    && let (Some(original), Some(class)) = (tested, self.name_path(unwrapped(right), Space::Value))
                {
                    let annotation = self.out.annotation(class, &[]);
                    outcomes.when_true.push((original, self.out.narrowed(original, annotation)));
                    outcomes.when_false.push(self.other_than(original, class));
                }
            }
        }
        Some(outcomes)
    }

    /// `shape.kind === "circle"`, `typeof name === "string"`
    fn equality(&mut self, left: Syntax<'t>, right: Syntax<'t>) -> Option<Outcomes> {
        let operand = left.field("argument").filter(|_| left.has("typeof"));
        let value = self.expression(operand.unwrap_or(left), None);
        let tagged = tag_of(right).and_then(|tag| Some((self.tested(left)?, tag)));
        self.expression(right, None);
        let (equal, unequal) = match tagged {
            Some((tested, tag)) => (self.having_tag(tested, &[tag]), Some(self.lacking_tag(tested, tag))),
            None => self.type_test(value?, operand.and(string_literal(right))?)?,
        };
        Some(Outcomes { value: None, when_true: vec![equal], when_false: Vec::from_iter(unequal) })
    }

    /// The original where `typeof` gives this answer, and where it does not.
    fn type_test(&mut self, original: Node, answer: &str) -> Option<(Narrowing, Option<Narrowing>)> {
        let union = self.mixed_unions.get(&original).copied();
        let class = match answer {
            "string" => self.out.global(GLOBALS, "String"),
            "number" => self.out.global(GLOBALS, "Number"),
            "object" | "function" => return Some((self.known_as(original, union?.object), None)),
            _ => return None,
        };
        let primitive = self.out.annotation(class, &[]);
        let rest = match union.filter(|union| union.primitive == Some(primitive)) {
            Some(union) => self.known_as(original, union.object),
            None => self.other_than(original, class),
        };
        Some((self.known_as(original, primitive), Some(rest)))
    }

    fn known_as(&mut self, original: Node, annotation: Node) -> Narrowing {
        (original, self.out.node_with(|facts, node| facts.typed_as(node, annotation)))
    }

    fn other_than(&mut self, original: Node, class: Node) -> Narrowing {
        (original, self.out.node_with(|facts, node| facts.narrowed_from(node, original, class)))
    }

    /// Reads the call if it is `assert(condition)` or `assertCircle(shape)`, whose proof holds for the rest of the block.
    pub(super) fn assertion(&mut self, call: Syntax<'t>) -> Option<()> {
        let callee = call.field("function").filter(|_| call.parent().kind() == "expression_statement")?;
        let proved = if matches!(callee.text(), "assert" | "assert.ok" | "invariant") {
            let mut arguments = call.field("arguments").filter(|list| list.kind() == "arguments")?.children();
            let test = arguments.next().filter(|test| string_literal(*test).is_none())?;
            let (_, site) = self.reference(callee, Role::Call);
            let proved = self.condition(test, None).when_true;
            for message in arguments {
                self.expression(message, None);
                site.zip(string_literal(message))
                    .into_iter()
                    .for_each(|(site, text)| self.out.literal_argument(site, text));
            }
            proved
        } else {
            callee.field("property").unwrap_or(callee).text().strip_prefix("assert")?;
            self.guard_call(call).when_true
        };
        self.narrowings.assume(&proved);
        Some(())
    }

    /// Whether the function is a type guard is for the rules to say.
    fn guard_call(&mut self, syntax: Syntax<'t>) -> Outcomes {
        self.last_arguments = [None; 2];
        let mut outcomes = Outcomes { value: self.call(syntax).0, ..Outcomes::default() };
        let tested = self.last_arguments;
        let Some(function) = syntax.field("function").and_then(|callee| self.name_path(callee, Space::Value)) else {
            return outcomes;
        };
        for ((position, argument), original) in
            (0..).zip(syntax.fields("arguments").flat_map(Syntax::children)).zip(tested)
        {
            if let Some(original) = original.filter(|_| matches!(argument.kind(), "identifier" | "member_expression")) {
                let narrowed = self.out.node_with(|facts, node| facts.tested_by(node, original, function, position));
                outcomes.when_true.push((original, narrowed));
            }
        }
        outcomes
    }
}
