//! Classes and interfaces: their heritage and decorators.

use ark_rules::cell::Node;

use super::Walker;
use super::functions::Receiver;
use super::scope::{Binding, Nature, Space};
use crate::extract::builder::{Role, Side, Value};
use crate::extract::tree::Syntax;

impl<'t> Walker<'_, 't> {
    pub(super) fn class(&mut self, node: Node, syntax: Syntax<'t>) {
        let before_export = syntax.siblings("decorator").filter(|_| syntax.parent().kind() == "export_statement");
        self.decorators(before_export.chain(syntax.fields("decorator")), Some(node));
        let name = syntax.field("name").map(Syntax::text);
        let is_expression = syntax.kind() == "class";
        // An interface of the same name adds to the class.
        let merged = name.filter(|_| !is_expression).map(|name| self.bindings(name, Space::Type)).unwrap_or_default();

        if self.is_javascript {
            self.script_class(node, name);
        }

        self.scoped(|walker| {
            if let Some(name) = name.filter(|_| is_expression) {
                let nature = if walker.out.is_symbol(node) { Nature::Symbol } else { Nature::Local };
                walker.out.facts.declared(node);
                walker.bind(name, Space::Value as u8 | Space::Type as u8, Binding { node, nature });
            }
            walker.with_type_parameters(node, syntax, |walker| {
                walker.out.nominal(node);
                walker.out.facts.has_statics(node);
                for interface in merged.iter().filter(|binding| binding.node != node) {
                    let annotation = walker.out.annotation(interface.node, &[]);
                    walker.out.forwards(node, Side::Instance, Some(annotation));
                }
                let (parent, parent_class) = walker.class_heritage(node, syntax);
                let receiver =
                    Receiver { this: walker.out.instance_of(Some(node)), parent, class: Some(node), parent_class };
                syntax.fields("body").for_each(|body| walker.members(node, node, body, receiver));
            });
        });
    }

    /// Gives the parent's instance type, and the parent as a value.
    fn class_heritage(&mut self, class: Node, syntax: Syntax<'t>) -> (Value, Value) {
        let mut parent = (None, None);
        let doc = self.docs.of(syntax);
        for interface in doc.into_iter().flat_map(|doc| doc.fields("implements")).filter_map(Syntax::first) {
            self.supertype(class, interface, "implements");
        }
        for clause in syntax.child("class_heritage").into_iter().flat_map(Syntax::children) {
            match clause.kind() {
                "implements_clause" => {
                    clause.children().for_each(|interface| _ = self.supertype(class, interface, "implements"))
                }
                "extends_clause" => {
                    parent = clause
                        .field("value")
                        .map_or(parent, |value| self.superclass(class, value, clause.field("type_arguments")))
                }
                _ => {
                    let arguments = doc.and_then(|doc| doc.field("extends")?.first()?.field("type_arguments"));
                    parent = self.superclass(class, clause, arguments);
                }
            }
        }
        parent
    }

    pub(super) fn superclass(
        &mut self,
        class: Node,
        syntax: Syntax<'t>,
        arguments: Option<Syntax<'t>>,
    ) -> (Value, Value) {
        if self.is_javascript {
            self.assigned.derived.insert(class);
        }
        let (value, site) = self.reference(syntax, Role::Extends);
        let arguments = self.type_arguments(arguments);
        let name = self.name_path(syntax, Space::Value);
        let mut instance = name.map(|name| self.out.annotation(name, &arguments));
        if let Some(annotation) = instance {
            let how = self.out.text("extends");
            self.out.facts.heritage(class, annotation, how);
            self.out.facts.base(class, 0, annotation);
        }
        // Only its type can say what a mixin's result, a parameter or a property constructs.
        if site.is_none() || syntax.kind() != "identifier" {
            let constructed = self.out.call(value, 0);
            let constructed = self.out.inferred(constructed);
            self.out.forwards(class, Side::Instance, constructed);
            self.out.forwards(class, Side::Static, value);
            instance = instance.filter(|_| site.is_some()).or(constructed);
        }
        (instance, value)
    }

    /// A type in an `implements` clause or in an interface's `extends`. Both are gone at run time.
    fn supertype(&mut self, node: Node, syntax: Syntax<'t>, how: &str) -> Value {
        let annotation = self.named_type(syntax, Role::Extends)?;
        let how = self.out.text(how);
        self.out.facts.heritage(node, annotation, how);
        Some(annotation)
    }

    pub(super) fn interface(&mut self, node: Node, syntax: Syntax<'t>) {
        self.scoped(|walker| {
            walker.with_type_parameters(node, syntax, |walker| {
                walker.out.nominal(node);
                for (position, parent) in
                    (0..).zip(syntax.child("extends_type_clause").into_iter().flat_map(Syntax::children))
                {
                    if let Some(annotation) = walker.supertype(node, parent, "extends") {
                        walker.out.facts.base(node, position, annotation);
                    }
                }
                let this = Some(walker.out.annotation(node, &[]));
                syntax
                    .fields("body")
                    .for_each(|body| walker.members(node, node, body, Receiver { this, ..Receiver::default() }));
            });
        });
    }

    pub(super) fn decorators(&mut self, decorators: impl Iterator<Item = Syntax<'t>>, decorated: Option<Node>) {
        for expression in decorators.filter_map(Syntax::first) {
            let site = match expression.kind() {
                "call_expression" => self.call(expression).1,
                _ => self.reference(expression, Role::Call).1,
            };
            if let (Some(site), Some(symbol)) = (site, decorated.filter(|&node| self.out.is_symbol(node))) {
                self.out.facts.decoration(site, symbol);
            }
        }
    }
}
