//! Array literals, and arrays that start empty and take the types of what is put in them.

use ark_rules::cell::Node;

use super::Walker;
use super::expressions::takes_context;
use crate::extract::builder::Value;
use crate::extract::tree::Syntax;

/// An array literal's type comes from this many of its items.
const SAMPLED_ITEMS: usize = 8;

impl<'t> Walker<'_, 't> {
    pub(super) fn array(&mut self, syntax: Syntax<'t>, expected: Value) -> Value {
        let mut items = Vec::new();
        for item in syntax.children() {
            let expected = if takes_context(item) { self.out.element(expected, "[]") } else { None };
            let value = self.expression(item, expected);
            if items.len() < SAMPLED_ITEMS {
                items.push(if item.kind() == "spread_element" { self.out.member(value, "...") } else { value });
            }
        }
        let any = self.out.either(items.iter().copied());
        let array = self.builtin("Array", &[any]);
        let is_tuple =
            syntax.parent().kind() == "as_expression" && syntax.parent().has("const") && !syntax.has("spread_element");
        if is_tuple { Some(self.out.tuple(&items, array)) } else { array }
    }

    /// The type of `[]`, if the syntax is that, as the value of this variable or member.
    pub(super) fn empty_array(&mut self, holder: Value, syntax: Syntax<'t>) -> Option<Node> {
        let holder = holder.filter(|_| syntax.kind() == "array" && syntax.first().is_none())?;
        let item = *self.items.entry(holder).or_insert_with(|| self.out.node());
        self.builtin("Array", &[Some(item)])
    }

    pub(super) fn add_item(&mut self, array: Value, value: Value) {
        if let Some(&item) = array.and_then(|array| self.items.get(&array)) {
            self.out.takes(item, value);
        }
    }
}
