//! Expressions: the sites in them, and the node of each one's value.

use ark_rules::cell::Site;

use super::annotations::{ITEM, KEY, is_type_literal};
use super::scope::Binding;
use super::{Walker, brackets, is_name, selection, unwrapped};
use crate::extract::builder::{Role, Value};
use crate::extract::tree::Syntax;

impl<'t> Walker<'_, 't> {
    pub(super) fn optional_expression(&mut self, syntax: Option<Syntax<'t>>) -> Value {
        self.expression(syntax?)
    }

    pub(super) fn expression(&mut self, syntax: Syntax<'t>) -> Value {
        let syntax = unwrapped(syntax);
        match syntax.kind() {
            "identifier" | "type_identifier" | "selector_expression" | "qualified_type" => {
                self.reference(syntax, Role::Read).0
            }
            "interpreted_string_literal" | "raw_string_literal" | "int_literal" | "nil" | "true" | "false" => None,
            "call_expression" | "type_conversion_expression" => self.call(syntax),
            "composite_literal" => self.composite_literal(syntax),
            "binary_expression" => self.binary(syntax),
            "unary_expression" => {
                let operand = self.optional_expression(syntax.field("operand"));
                if syntax.has("<-") { self.part(operand, KEY) } else { operand }
            }
            "index_expression" | "generic_type" | "type_instantiation_expression" => {
                let (container, indexes) = brackets(syntax)?;
                let container = self.expression(container);
                indexes.for_each(|index| _ = self.expression(index));
                self.part(container, ITEM)
            }
            "slice_expression" => {
                let mut parts = syntax.children();
                let whole = self.optional_expression(parts.next());
                parts.for_each(|bound| _ = self.expression(bound));
                whole
            }
            "type_assertion_expression" => {
                self.optional_expression(syntax.field("operand"));
                self.optional_annotation(syntax.field("type"))
            }
            "variadic_argument" => {
                let slice = self.optional_expression(syntax.first());
                self.part(slice, ITEM)
            }
            // Only broken code has a declaration among expressions.
            "func_literal" | "function_declaration" | "method_declaration" => {
                let node = self.out.node();
                self.function(node, syntax, None);
                Some(node)
            }
            _ if is_type_literal(syntax) => self.annotation(syntax),
            _ => {
                self.statements(syntax);
                None
            }
        }
    }

    /// Reads an expression that may be a name or a selection, whose site then has this role.
    pub(super) fn reference(&mut self, syntax: Syntax<'t>, role: Role) -> (Value, Option<Site>) {
        let syntax = unwrapped(syntax);
        if is_name(syntax) {
            let Some(binding) = self.lookup(syntax.text()) else { return (None, None) };
            return (Some(binding.node), self.name_site(syntax, binding, role));
        }
        match selection(syntax) {
            Some((operand, name)) => {
                let member = self.select(operand, name.text());
                let site = self.site(name, role, member);
                self.out.receiver(site, operand);
                (member, Some(site))
            }
            None if matches!(syntax.kind(), "selector_expression" | "qualified_type") => (None, None),
            None => (self.expression(syntax), None),
        }
    }

    pub(super) fn name_site(&mut self, name: Syntax<'t>, binding: Binding, role: Role) -> Option<Site> {
        self.note_bare(name.text(), binding);
        binding.has_sites().then(|| self.site(name, role, Some(binding.node)))
    }

    fn select(&mut self, operand: Syntax<'t>, key: &'t str) -> Value {
        if !is_name(operand) {
            let receiver = self.expression(operand);
            return self.out.member(receiver, key);
        }
        let binding = self.lookup(operand.text())?;
        self.note_qualified(operand.text(), binding, key);
        if self.is_package(operand.text(), binding) {
            return Some(self.out.selects(binding.node, key));
        }
        self.name_site(operand, binding, Role::Read);
        self.out.member(Some(binding.node), key)
    }

    /// Arithmetic keeps the type of its operands, of which either may be an untyped constant.
    fn binary(&mut self, syntax: Syntax<'t>) -> Value {
        let [left, right] = ["left", "right"].map(|side| self.optional_expression(syntax.field(side)));
        match syntax.field("operator")?.kind() {
            "==" | "!=" | "<" | "<=" | ">" | ">=" => None,
            "<<" | ">>" => left,
            _ => self.common_type([left, right]),
        }
    }

    /// The one type that all of these have, where any is known.
    pub(super) fn common_type(&mut self, values: impl IntoIterator<Item = Value>) -> Value {
        values.into_iter().flatten().reduce(|first, second| {
            self.out.node_with(|facts, node| [first, second].into_iter().for_each(|each| facts.typed_as(node, each)))
        })
    }
}
