//! Expressions: the sites in them, and the node of each one's value.

use ark_rules::cell::Site;

use super::assignments::Assigned;
use super::scope::{Nature, ScopeKind};
use super::standard::Origin;
use super::{Walker, is_class_name, last_name, string_literal};
use crate::extract::builder::{Role, Side, Value};
use crate::extract::tree::Syntax;

/// An expression, with what is known of it if it is a name or a member access.
#[derive(Clone, Copy, Default)]
pub struct Reference<'t> {
    pub value: Value,
    /// What the flow knows it by.
    pub place: Value,
    pub site: Option<Site>,
    pub origin: Option<Origin<'t>>,
}

/// The method behind an operator.
fn operator_method(operator: &str) -> Option<&'static str> {
    Some(match operator.trim_end_matches('=') {
        "+" => "__add__",
        "-" => "__sub__",
        "*" => "__mul__",
        "/" => "__truediv__",
        "//" => "__floordiv__",
        "%" => "__mod__",
        "@" => "__matmul__",
        "**" => "__pow__",
        "|" => "__or__",
        "&" => "__and__",
        "^" => "__xor__",
        "<<" => "__lshift__",
        ">>" => "__rshift__",
        _ => return None,
    })
}

impl<'t> Walker<'_, 't> {
    pub(super) fn expression(&mut self, syntax: Syntax<'t>) -> Value {
        match syntax.kind() {
            "identifier" | "attribute" | "named_expression" => self.reference(syntax, Role::Read).value,
            "call" => self.call(syntax).0.value,
            "string" | "concatenated_string" => self.string(syntax),
            "integer" => self.builtin("int", &[]),
            "none" | "true" | "false" | "float" | "pass_statement" => None,
            "assignment" => self.assignment(syntax),
            "augmented_assignment" => self.augmented_assignment(syntax),
            "subscript" => self.subscript(syntax).1,
            // The grammar may read `*a.b` as a member of `*a`.
            "parenthesized_expression" | "list_splat" | "dictionary_splat" | "type" => self.expression(syntax.first()?),
            "boolean_operator" | "not_operator" => self.condition(syntax).value,
            "conditional_expression" => self.conditional_expression(syntax),
            "binary_operator" => {
                let left = self.expression(syntax.field("left")?);
                self.operation(left, syntax)
            }
            "unary_operator" => {
                let operand = self.expression(syntax.first()?);
                self.call_method(operand, if syntax.has("~") { "__invert__" } else { "__neg__" }, 0)
            }
            "await" => {
                let operand = self.expression(syntax.first()?);
                self.out.awaited(operand)
            }
            "yield" => self.yielded(syntax),
            "lambda" => self.lambda(syntax, None),
            "list" | "set" | "tuple" | "expression_list" | "pattern_list" => self.sequence(syntax),
            "dictionary" => self.dictionary(syntax),
            "list_comprehension" | "set_comprehension" | "dictionary_comprehension" | "generator_expression" => {
                self.comprehension(syntax)
            }
            "keyword_argument" => self.expression(syntax.field("value")?),
            _ => {
                self.statements(syntax);
                None
            }
        }
    }

    fn string(&mut self, syntax: Syntax<'t>) -> Value {
        for part in syntax.children().filter(|part| matches!(part.kind(), "interpolation" | "string")) {
            self.expression(part);
        }
        self.builtin(if syntax.text().starts_with(['b', 'B']) { "bytes" } else { "str" }, &[])
    }

    /// Reads the right side of `a + b` or `a += b`, and gives the result.
    pub(super) fn operation(&mut self, left: Value, syntax: Syntax<'t>) -> Value {
        let right = self.expression(syntax.field("right")?);
        let result = self.call_method(left, operator_method(syntax.field("operator")?.kind())?, 1);
        self.out.argument(result, 0, right);
        // The right operand may have answered instead.
        self.out.inferred(result)
    }

    pub(super) fn call_method(&mut self, receiver: Value, name: &str, argument_count: u32) -> Value {
        let method = self.out.member(receiver, name);
        self.out.call(method, argument_count)
    }

    /// Gives what is indexed, and the result.
    pub(super) fn subscript(&mut self, syntax: Syntax<'t>) -> (Reference<'t>, Value) {
        let Some((object, index)) = syntax.field("value").zip(syntax.field("subscript")) else {
            return (Reference::default(), None);
        };
        let indexed = self.reference(object, Role::Read);
        syntax.fields("subscript").for_each(|index| _ = self.expression(index));
        let result = match (index.kind(), string_literal(index)) {
            ("slice", _) => self.out.inferred(indexed.value),
            ("integer", _) => self.out.element(indexed.value, index.text()),
            (_, Some(key)) => self.out.element(indexed.value, &format!("[{key}]")),
            // `Box[int]` is still the class.
            _ if is_class_name(last_name(syntax)) => self.out.inferred(indexed.value),
            _ => self.out.element(indexed.value, "[]"),
        };
        (indexed, result)
    }

    /// Reads an expression that may be a name or a member access, whose site then has this role.
    pub(super) fn reference(&mut self, syntax: Syntax<'t>, role: Role) -> Reference<'t> {
        let reference = match syntax.kind() {
            "identifier" => {
                let (name, start) = (syntax.text(), syntax.start());
                let binding = self.lookup(name, start, false);
                let site = binding.has_sites.then(|| self.site(start, name, role, Some(binding.node)));
                let mut reference = self.held_by(Some(binding.node), site, binding.origin());
                if reference.origin.is_some() {
                    reference.value = Some(self.typed_name(binding));
                }
                Some(reference)
            }
            "attribute" => self.attribute(syntax, role),
            "parenthesized_expression" => syntax.first().map(|inner| self.reference(inner, role)),
            "named_expression" => self.walrus(syntax),
            _ => Some(Reference { value: self.expression(syntax), ..Reference::default() }),
        };
        reference.unwrap_or_default()
    }

    fn held_by(&self, place: Value, site: Option<Site>, origin: Option<Origin<'t>>) -> Reference<'t> {
        Reference { value: place.and_then(|place| self.flow.get(place).value), place, site, origin }
    }

    fn attribute(&mut self, syntax: Syntax<'t>, role: Role) -> Option<Reference<'t>> {
        let (object, name) = (syntax.field("object")?, syntax.field("attribute")?);
        if object.kind() == "call" && object.first().is_some_and(|callee| callee.text() == "super") {
            return Some(self.inherited(object, name, role));
        }
        let receiver = self.reference(object, Role::Read);
        let member = self.out.member(receiver.value, name.text());
        let site = self.site(name.start(), name.text(), role, member);
        self.out.receiver(site, object);
        let mut reference = self.held_by(member, Some(site), receiver.origin.and_then(|it| it.member(name.text())));
        if name.text() == "__class__" {
            reference.value = self.class_of(receiver.value);
        } else if let Some(path) = reference.origin.and_then(|_| self.name_path(syntax)) {
            reference.value = Some(self.typed_name(path));
        }
        self.last_receiver = receiver.place;
        Some(reference)
    }

    /// `super().name`
    fn inherited(&mut self, call: Syntax<'t>, name: Syntax<'t>, role: Role) -> Reference<'t> {
        let (_, class) = self.call(call);
        let receiver = match self.function.receiver {
            Some((_, Side::Static)) if class.value.is_some() => class.value,
            _ if class.value.is_some() => self.out.instance_of(class.value),
            Some((class, side)) => Some(class.on(side)),
            None => None,
        };
        let key = self.out.text(name.text());
        let value =
            receiver.map(|receiver| self.out.node_with(|facts, node| facts.inherited_access(node, receiver, key)));
        let (site, written) = (self.site(name.start(), name.text(), role, value), self.out.text("super()"));
        self.out.facts.site_receiver(site, written);
        self.last_receiver = None;
        Reference { value, site: Some(site), ..Reference::default() }
    }

    /// `type(value)`
    pub(super) fn class_of(&mut self, value: Value) -> Value {
        match self.function.receiver {
            Some((class, Side::Instance)) if value == Some(class.instance) => Some(class.object),
            _ => self.out.class_of(value),
        }
    }

    /// `name := value`, which binds outside any comprehension.
    fn walrus(&mut self, syntax: Syntax<'t>) -> Option<Reference<'t>> {
        let (name, source) = (syntax.field("name")?, syntax.field("value")?);
        let (value, inner) = (self.expression(source), self.scope);
        self.scope =
            self.scopes.outwards(inner).find(|&scope| !matches!(self.scopes[scope].kind, ScopeKind::Comprehension))?;
        self.assign(name, &Assigned { source: Some(source), ..Assigned::of(value, syntax.range()) });
        let binding = self.lookup(name.text(), name.start(), false);
        self.scope = inner;
        Some(self.held_by(Some(binding.node).filter(|_| binding.nature == Nature::Variable), None, None))
    }
}
