//! Composite literals, whose keys are fields in a struct and expressions anywhere else.

use super::annotations::{ITEM, KEY, is_type_literal};
use super::{Walker, is_exported, is_name, unwrapped};
use crate::extract::builder::{Role, Value};
use crate::extract::tree::Syntax;

impl<'t> Walker<'_, 't> {
    pub(super) fn composite_literal(&mut self, syntax: Syntax<'t>) -> Value {
        let written = syntax.field("type")?;
        let value =
            if is_type_literal(written) { self.annotation(written) } else { self.named_type(written, Role::New) };
        self.elements(syntax.field("body")?, value);
        value
    }

    fn elements(&mut self, body: Syntax<'t>, literal: Value) {
        let mut keys = body.children().filter_map(|element| element.field("key")?.first());
        let has_fields = literal.is_some_and(|literal| !self.containers.has(literal)) && keys.all(is_name);
        // Another package's unexported fields are out of reach.
        let is_imported = literal.is_some_and(|literal| self.containers.imported.contains(&literal));
        for element in body.children() {
            match element.field("key").map(unwrapped) {
                Some(key) if has_fields && (!is_imported || is_exported(key.text())) => self.field_key(key, literal),
                Some(key) => self.element(key, literal, KEY),
                None => {}
            }
            self.element(unwrapped(element.field("value").unwrap_or(element)), literal, ITEM);
        }
    }

    /// A key or an item, which may be a literal that leaves its type out.
    fn element(&mut self, syntax: Syntax<'t>, container: Value, part: &str) {
        if syntax.kind() == "literal_value" {
            let literal = self.part(container, part);
            self.elements(syntax, literal);
        } else {
            self.expression(syntax);
        }
    }

    /// A bare name as a key. It is a field unless the rules find that the literal's type has items.
    fn field_key(&mut self, key: Syntax<'t>, literal: Value) {
        let (item, field) = (self.part(literal, ITEM), self.out.member(literal, key.text()));
        let (Some(item), Some(field)) = (item, field) else { return };
        let name = match self.lookup(key.text()) {
            Some(binding) if binding.has_sites() => binding.node,
            _ => self.out.node_with(|facts, node| facts.declared(node)),
        };
        let (site, receiver) = (self.site(key, Role::Write, None), self.out.text(""));
        self.out.facts.site_receiver(site, receiver);
        self.out.facts.literal_key(site, item, field, name);
    }
}
