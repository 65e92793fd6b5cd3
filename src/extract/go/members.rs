//! The fields of structs, the methods of interfaces, and the types that both embed.

use ark_rules::cell::Node;

use super::annotations::ITEM;
use super::packages::UNIVERSE;
use super::symbols::Home;
use super::{Walker, head, is_name, selection, unwrapped};
use crate::extract::builder::{Role, Side};
use crate::extract::tree::Syntax;

impl<'t> Walker<'_, 't> {
    /// Gives the type its fields, which are symbols if the owner is one.
    pub(super) fn struct_members(&mut self, node: Node, owner: Node, syntax: Syntax<'t>) {
        let mut embedded = 0;
        for field in syntax.children().flat_map(Syntax::children) {
            let Some(written) = field.field("type") else { continue };
            let is_embedded = field.field("name").is_none();
            let type_name =
                is_embedded.then(|| head(written)).map(|name| selection(name).map_or(name, |(_, last)| last));
            let nested = Some(unwrapped(written)).filter(|inner| inner.kind() == "struct_type");
            let body = nested.map(|nested| nested.start() + "struct".len());
            let declare = |name: Syntax<'t>| {
                let member = self.out.node();
                self.symbol(member, (name, "property"), field, body, Home::Owner(owner));
                self.out.declares(node, name.text(), Side::Instance, member);
                member
            };
            let members: Vec<Node> = field.fields("name").chain(type_name).map(declare).collect();
            let first = members.first().copied().unwrap_or(self.nothing);
            let value = match nested {
                Some(nested) => {
                    let shape = self.out.new_shape();
                    self.inside(first, |walker| walker.struct_members(shape, first, nested));
                    Some(shape)
                }
                None if is_embedded => {
                    embedded += 1;
                    self.embed(node, embedded, written)
                }
                None => self.inside(first, |walker| walker.annotation(written)),
            };
            members.into_iter().for_each(|member| self.out.typed_as(member, value));
        }
        if embedded > 0 {
            let order = self.out.text("depth");
            self.out.facts.member_order(node, order);
            let none = self.out.node_with(|facts, node| facts.no_item(node));
            self.out.declares(node, ITEM, Side::Instance, none);
        }
    }

    pub(super) fn interface_members(&mut self, node: Node, syntax: Syntax<'t>) {
        let (mut longest, mut is_constraint) = (None, false);
        for (position, element) in (0..).zip(syntax.children()) {
            if element.kind() == "method_elem" {
                longest = longest.max(self.interface_method(node, element).map(|key| (key.len(), key)));
            } else if element.first().is_some_and(is_embeddable) && !element.has("|") {
                is_constraint |= self.embed(node, position, element).is_none();
            } else {
                is_constraint = true;
                let core = self.annotation(element);
                self.out.forwards(node, Side::Instance, core);
            }
        }
        if self.out.is_prelude {
            self.out.facts.lists_every_member(node);
        }
        if self.out.is_symbol(node) && !is_constraint {
            let key = self.out.text(&longest.unwrap_or_default().1);
            self.out.facts.interface_key(node, key);
        }
    }

    /// Gives the method's key in method sets.
    fn interface_method(&mut self, interface: Node, syntax: Syntax<'t>) -> Option<String> {
        let (name, method) = (syntax.field("name")?, self.out.node());
        self.symbol(method, (name, "method"), syntax, None, Home::Owner(interface));
        self.out.add_modifier(method, "abstract");
        self.out.declares(interface, name.text(), Side::Instance, method);
        self.inside(method, |walker| walker.function(method, syntax, None));
        if !self.out.is_symbol(method) {
            // A call through an interface with no name may reach any method so named, which is what unresolved means.
            let space = self.out.text("value");
            self.out.facts.excluded_from(method, space);
            return None;
        }
        let key = self.method_key(method, name.text(), syntax);
        let (name, text) = (self.out.text(name.text()), self.out.text(&key));
        self.out.facts.own_method(interface, name, text, method);
        Some(key)
    }

    fn embed(&mut self, node: Node, position: u32, syntax: Syntax<'t>) -> Option<Node> {
        let role = if self.out.is_symbol(node) { Role::Extends } else { Role::Type };
        let mut annotation = self.named_type(unwrapped(syntax), role)?;
        if syntax.text() == "error" && self.names.get("error").is_none() {
            let described = self.out.global(UNIVERSE, "error");
            annotation = self.out.annotation(described, &[]);
        }
        let how = self.out.text("embeds");
        self.out.facts.base(node, position, annotation);
        self.out.facts.heritage(node, annotation, how);
        Some(annotation)
    }
}

fn is_embeddable(syntax: Syntax<'_>) -> bool {
    is_name(syntax) || matches!(syntax.kind(), "qualified_type" | "generic_type")
}
