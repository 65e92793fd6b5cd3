//! Object literals.

use ark_rules::cell::Node;

use super::expressions::takes_context;
use super::functions::Receiver;
use super::members::is_accessor;
use super::statements::statements_of;
use super::{Walker, is_function, is_nothing, unwrapped};
use crate::extract::builder::{Role, Side, Value};
use crate::extract::tree::Syntax;

/// The key of an entry that is not a spread.
pub fn entry_name(entry: Syntax<'_>) -> Option<Syntax<'_>> {
    match entry.kind() {
        "shorthand_property_identifier" => Some(entry),
        "pair" | "method_definition" => entry.field("key").or(entry.field("name")),
        _ => None,
    }
}

impl<'t> Walker<'_, 't> {
    /// Makes the node the type of an object literal. Its members are symbols if `has_symbols`.
    pub(super) fn object(&mut self, node: Node, syntax: Syntax<'t>, expected: Value, has_symbols: bool) {
        self.out.shape(node);
        if self.is_javascript && !syntax.has("spread_element") {
            self.holds_members(node, Side::Instance);
        }
        let this = if expected.is_some() { self.out.inferred(expected) } else { Some(node) };
        self.entries((node, Side::Instance), syntax, expected, has_symbols, Receiver { this, ..Receiver::default() });
    }

    /// Makes the entries of an object literal members of that side of the owner.
    pub(super) fn entries(
        &mut self,
        (owner, side): (Node, Side),
        object: Syntax<'t>,
        expected: Value,
        has_symbols: bool,
        receiver: Receiver,
    ) {
        for entry in statements_of(object) {
            let Some(name) = entry_name(entry) else {
                let spread = self.expression(entry, None);
                let spread = self.out.inferred(spread);
                self.out.forwards(owner, side, spread);
                continue;
            };
            let (member, key, value) = (self.out.node(), self.key(name), entry.field("value"));
            let is_method = (entry.kind() == "method_definition" && !is_accessor(entry))
                || value.map(unwrapped).is_some_and(is_function);
            // `Circle.prototype = { constructor: Circle }` declares nothing, and neither does giving a member again.
            let is_known = self.is_javascript
                && !is_accessor(entry)
                && (key == "constructor" || self.assigned.member(owner, side, key).is_some());
            if !is_known {
                self.declares(owner, key, side, member);
                if has_symbols {
                    self.member_symbol(member, owner, name, entry, if is_method { "method" } else { "property" });
                }
            }
            if self.is_javascript && value.is_some_and(is_nothing) && self.docs.type_of(entry).is_none() {
                self.typed_by_assignments(member);
            }
            let wants_context = is_method || value.is_some_and(takes_context);
            let expected = if wants_context { self.out.member(expected, key) } else { None };
            self.entry_value(member, entry, expected, receiver);
        }
    }

    /// Gives the member the type of the entry's value.
    pub(super) fn entry_value(&mut self, member: Node, entry: Syntax<'t>, expected: Value, receiver: Receiver) {
        let annotation = self.docs.type_of(entry);
        self.inside(member, |walker| match entry.field("value") {
            Some(value) if annotation.is_some() => walker.assign(member, annotation, value, receiver),
            Some(function) if is_function(function) => walker.function_value(member, function, expected, receiver),
            Some(value) => {
                let value = walker.expression(value, expected);
                walker.out.takes(member, value);
            }
            None if is_accessor(entry) => walker.accessor(member, entry, receiver),
            None if entry.kind() == "method_definition" => walker.function_value(member, entry, expected, receiver),
            None => {
                let (value, _) = walker.reference(entry, Role::Read);
                walker.out.takes(member, value);
            }
        });
    }
}
