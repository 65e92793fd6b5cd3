//! Destructuring: the variables of a pattern, each typed by its path into the value.

use super::declarations::Statement;
use super::scope::{Nature, Space};
use super::{Walker, unquoted};
use crate::extract::builder::{Role, Value};
use crate::extract::tree::Syntax;

/// The names that a pattern binds.
fn names_in(pattern: Syntax<'_>) -> impl Iterator<Item = Syntax<'_>> {
    let is_target = |syntax: Syntax<'_>| !matches!(syntax.field_name(), "key" | "right");
    let nested = pattern
        .below(move |syntax| is_target(syntax) && syntax.kind().ends_with("pattern"))
        .filter(move |syntax| is_target(*syntax));
    std::iter::once(pattern)
        .chain(nested)
        .filter(|syntax| matches!(syntax.kind(), "identifier" | "shorthand_property_identifier_pattern"))
}

impl<'t> Walker<'_, 't> {
    pub(super) fn hoist_pattern(&mut self, pattern: Syntax<'t>, spaces: u8, nature: Nature) {
        for name in names_in(pattern) {
            // `var` may declare a variable again.
            let again =
                self.names.in_this_scope(name.text()).find(|(_, known)| *known == spaces).map(|(binding, _)| binding);
            let binding = again.unwrap_or_else(|| self.declare(name, spaces, nature));
            self.names.by_start.insert(name.start(), binding);
            if again.is_none() && nature != Nature::Import {
                self.out.facts.declared(binding.node);
            }
        }
    }

    /// Binds a parameter's variables in the current scope, typed as the value is.
    pub(super) fn parameter_pattern(&mut self, pattern: Syntax<'t>, value: Value) {
        self.destructure(pattern, value, &mut |walker, name, value| {
            let binding = walker.declare(name, Space::Value as u8, Nature::Local);
            walker.declare_type(binding.node, value);
        });
    }

    /// Assigns to variables that were hoisted.
    pub(super) fn variable_pattern(&mut self, pattern: Syntax<'t>, value: Value, statement: Option<Statement<'t>>) {
        self.destructure(pattern, value, &mut |walker, name, value| walker.set_variable(name, value, statement));
    }

    pub(super) fn set_variable(&mut self, name: Syntax<'t>, value: Value, statement: Option<Statement<'t>>) {
        let binding = self.declared(name, Space::Value as u8);
        self.out.takes(binding.node, value);
        if let Some(statement) = statement {
            self.publish(binding, name, name, statement);
        }
    }

    pub(super) fn destructure(
        &mut self,
        pattern: Syntax<'t>,
        value: Value,
        bind: &mut dyn FnMut(&mut Self, Syntax<'t>, Value),
    ) {
        match pattern.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => bind(self, pattern, value),
            "object_pattern" => {
                pattern.children().for_each(|part| self.destructure_member(part, value, bind));
            }
            "array_pattern" => {
                let (mut position, mut end) = (0, pattern.start());
                for part in pattern.children() {
                    // A hole has no syntax but its comma.
                    position += self.out.tree.slice(end..part.start()).matches(',').count();
                    end = part.end();
                    let item = if part.kind() == "rest_pattern" {
                        value
                    } else {
                        self.out.element(value, &position.to_string())
                    };
                    self.destructure(part, item, bind);
                }
            }
            "assignment_pattern" | "object_assignment_pattern" => {
                let default = self.optional_expression(pattern.field("right"), value);
                let value = value.or_else(|| self.out.inferred(default));
                pattern.fields("left").for_each(|left| self.destructure(left, value, bind));
            }
            "rest_pattern" => pattern.children().for_each(|inner| self.destructure(inner, value, bind)),
            _ => _ = self.reference(pattern, Role::Write),
        }
    }

    /// One part of an object pattern.
    pub(super) fn destructure_member(
        &mut self,
        part: Syntax<'t>,
        value: Value,
        bind: &mut dyn FnMut(&mut Self, Syntax<'t>, Value),
    ) {
        let key = part.field("key").or(part.field("left")).unwrap_or(part);
        let member = match key.kind() {
            "rest_pattern" => value,
            "computed_property_name" => self.expression(key, None),
            _ => {
                let member = self.out.member(value, unquoted(key));
                self.out.site(key.start(), unquoted(key), Role::Read, member, Space::Value.name());
                member
            }
        };
        self.destructure(part.field("value").unwrap_or(part), member, bind);
    }
}
