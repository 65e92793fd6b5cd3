//! Declarations of types, variables and constants, at the top level and in functions.

use ark_rules::cell::Node;

use super::annotations::ITEM;
use super::scope::Nature;
use super::symbols::Home;
use super::{Walker, is_name, listed, unwrapped};
use crate::extract::builder::{MANY, Side, Value};
use crate::extract::tree::Syntax;

/// What a declaration declares, whether or not it has parentheses.
fn specs(declaration: Syntax<'_>) -> impl Iterator<Item = Syntax<'_>> {
    let is_list = |node: Syntax<'_>| matches!(node.kind(), "var_spec_list" | "import_spec_list" | "ERROR");
    declaration.below(is_list).filter(|node| node.kind().ends_with("_spec") || node.kind() == "type_alias")
}

/// The text of a symbol: its whole declaration, or its own part of a group.
fn extent<'t>(spec: Syntax<'t>, declaration: Syntax<'t>) -> Syntax<'t> {
    if spec.end() == declaration.end() { declaration } else { spec }
}

impl<'t> Walker<'_, 't> {
    /// Binds the names of a top-level declaration, which the code above it can use too.
    pub(super) fn hoist(&mut self, syntax: Syntax<'t>) {
        match syntax.kind() {
            "import_declaration" => specs(syntax).for_each(|spec| self.import(spec)),
            "type_declaration" => specs(syntax).for_each(|spec| {
                self.hoist_names(spec, if spec.kind() == "type_alias" { Nature::Alias } else { Nature::Type })
            }),
            "var_declaration" | "const_declaration" => {
                specs(syntax).for_each(|spec| self.hoist_names(spec, Nature::Value))
            }
            "function_declaration" => self.hoist_names(syntax, Nature::Value),
            _ => {}
        }
    }

    fn hoist_names(&mut self, syntax: Syntax<'t>, nature: Nature) {
        // Nothing can refer to `init`, and a package may have many.
        for name in syntax.fields("name").filter(|name| !matches!(name.text(), "_" | "init")) {
            let node = self.out.node_with(|facts, node| facts.declared(node));
            self.names.bind(name.text(), node, nature);
            self.hoisted.insert(name.id(), node);
            self.offer(name.text(), node);
        }
    }

    /// The node of a declaration, which it already has if it is at the top level.
    pub(super) fn node_of(&mut self, name: Syntax<'t>) -> Node {
        self.hoisted.get(&name.id()).copied().unwrap_or_else(|| self.out.node_with(|facts, node| facts.declared(node)))
    }

    pub(super) fn top_level(&mut self, syntax: Syntax<'t>) {
        match syntax.kind() {
            "package_clause" | "import_declaration" => {}
            "function_declaration" => self.function_declaration(syntax),
            "method_declaration" => self.method_declaration(syntax),
            "type_declaration" => self.types(syntax, true),
            "var_declaration" | "const_declaration" => self.values(syntax, true),
            _ => self.scoped(|walker| walker.statement(syntax)),
        }
    }

    pub(super) fn values(&mut self, declaration: Syntax<'t>, is_top_level: bool) {
        let kind = if declaration.kind() == "const_declaration" { "const" } else { "variable" };
        // A constant with no value repeats the line above.
        let mut above: Vec<Value> = Vec::new();
        for spec in specs(declaration) {
            let names: Vec<Syntax<'t>> = spec.fields("name").collect();
            let symbols = names.iter().filter(|_| is_top_level).map(|&name| {
                let node = self.node_of(name);
                self.symbol(node, (name, kind), extent(spec, declaration), None, Home::Package);
                node
            });
            let nodes: Vec<Node> = symbols.collect();
            if spec.field("type").or(spec.field("value")).is_some() {
                above = self.initial_types(spec, &nodes, names.len());
            }
            for (position, name) in names.into_iter().enumerate() {
                let value = above.get(position).copied().flatten();
                match nodes.get(position) {
                    Some(&node) => self.out.typed_as(node, value),
                    None => self.declare_local(name, value),
                }
            }
        }
    }

    /// The type of each of a line's names. Sites lie in the symbol that they initialise.
    fn initial_types(&mut self, spec: Syntax<'t>, symbols: &[Node], count: usize) -> Vec<Value> {
        let nothing = self.nothing;
        let symbol = |position: usize| symbols.get(position).copied().unwrap_or(nothing);
        let declared = spec.field("type").map(|syntax| self.inside(symbol(0), |walker| walker.annotation(syntax)));
        let sources = listed(spec, "value");
        let values = if sources.clone().count() == count {
            let read = |(position, source)| self.inside(symbol(position), |walker| walker.expression(source));
            sources.enumerate().map(read).collect()
        } else {
            self.inside(symbol(0), |walker| walker.unpack(sources, count).into_vec())
        };
        declared.map_or(values, |declared| vec![declared; count])
    }

    pub(super) fn types(&mut self, declaration: Syntax<'t>, is_top_level: bool) {
        for spec in specs(declaration) {
            let (Some(name), Some(definition)) = (spec.field("name"), spec.field("type")) else { continue };
            let node = self.node_of(name);
            if is_top_level {
                let (kind, body) = match definition.kind() {
                    "struct_type" => ("struct", Some(definition.start() + "struct".len())),
                    "interface_type" => ("interface", Some(definition.start() + "interface".len())),
                    _ => ("type", None),
                };
                self.symbol(node, (name, kind), extent(spec, declaration), body, Home::Package);
            } else {
                self.out.name_local(node, name.text(), name.start());
                self.names.bind(name.text(), node, Nature::LocalType);
            }
            self.conversion(node, spec.field("type_parameters").is_some());
            self.inside(node, |walker| {
                walker.with_type_parameters(node, spec.field("type_parameters"), |walker| {
                    walker.define_type(node, definition, spec.kind() == "type_alias");
                });
            });
        }
    }

    fn define_type(&mut self, node: Node, definition: Syntax<'t>, is_alias: bool) {
        let is_pointer = definition.kind() == "pointer_type";
        let inner = if is_pointer { definition } else { unwrapped(definition) };
        match inner.kind() {
            "interface_type" => {
                self.out.nominal(node);
                return self.interface_members(node, inner);
            }
            "struct_type" => {
                self.out.nominal(node);
                self.struct_members(node, node, inner);
            }
            _ if is_alias => {
                let target = unwrapped(inner);
                if is_name(target) && self.out.is_symbol(node) {
                    let target = self.out.text(target.text());
                    self.out.facts.alias_in_package(node, target);
                }
                let aliased = self.annotation(inner).unwrap_or(self.nothing);
                return self.out.facts.type_alias(node, aliased);
            }
            _ => {
                self.out.nominal(node);
                let underlying = self.annotation(inner);
                self.out.forwards(node, Side::Instance, underlying);
            }
        }
        if self.out.is_symbol(node) {
            self.out.facts.concrete_type(self.out.file, node);
        }
    }

    /// In an expression, a type's name is a function that converts to it, and has its methods: `T(x)`, `T.Method`.
    fn conversion(&mut self, node: Node, is_generic: bool) {
        let (function, signature, instance) = (self.out.new_shape(), self.out.node(), self.out.annotation(node, &[]));
        self.out.typed_as(node, Some(function));
        self.out.declares(function, "()", Side::Instance, signature);
        self.out.facts.accepts(signature, 0, MANY);
        self.out.facts.returns(signature, instance);
        self.out.forwards(function, Side::Instance, Some(instance));
        if is_generic {
            self.out.declares(function, ITEM, Side::Instance, function);
        }
    }
}
