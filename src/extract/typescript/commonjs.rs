//! CommonJS exports: `module.exports = value` and `exports.name = value`.

use ark_rules::cell::Node;
use rustc_hash::FxHashSet;

use super::assigned::{Target, final_value};
use super::declarations::Statement;
use super::functions::Receiver;
use super::modules::loaded_specifier;
use super::objects::entry_name;
use super::scope::{Nature, Space};
use super::statements::statements_of;
use super::{Container, Exports, Walker, is_function, unquoted, unwrapped};
use crate::extract::builder::{Role, Side, Value};
use crate::extract::tree::Syntax;

impl<'t> Walker<'_, 't> {
    /// The syntax is `exports` or `module.exports`.
    pub(super) fn is_exports(&self, syntax: Syntax<'t>) -> bool {
        self.is_javascript
            && match syntax.text() {
                "exports" => !self.names.binds("exports", Space::Value),
                "module.exports" => !self.names.binds("module", Space::Value),
                _ => false,
            }
    }

    /// The name of this file's own module.
    pub(super) fn own_module(&mut self) -> Node {
        *self.assigned.own_module.get_or_insert_with(|| {
            let (file, specifier) = (self.out.file, self.out.text("<this module>"));
            self.out.facts.module_scope(file, specifier, file);
            self.out.node_with(|facts, node| facts.module_name(node, file, specifier))
        })
    }

    /// Exports the node under a key, or with none as the whole module.
    pub(super) fn export_as(&mut self, key: Option<&'t str>, node: Node) {
        let (file, module) = (self.out.file, self.own_module());
        if !std::mem::replace(&mut self.assigned.is_commonjs, true) {
            self.out.facts.commonjs(file);
        }
        self.exported_later.push(node);
        self.assigned.note_member(module, Side::Static, key.unwrap_or_default(), node);
        match key {
            Some(key) => self.assigned.exports.push((key, node)),
            None => self.out.facts.whole_export(file, node),
        }
    }

    /// Of the values exported under one key, the last stands.
    pub(super) fn settle_exports(&mut self) {
        let mut seen = FxHashSet::default();
        for (key, node) in std::mem::take(&mut self.assigned.exports).into_iter().rev() {
            if seen.insert(key) {
                self.out.export(self.out.file, key, node);
            }
        }
    }

    /// Splits `exports.area = module.exports = value` into the keys that it exports under, and the value.
    pub(super) fn exported_keys(&self, mut value: Syntax<'t>) -> (Vec<Option<&'t str>>, Syntax<'t>) {
        let mut keys = Vec::new();
        while let ("assignment_expression", Some(left), Some(right)) =
            (value.kind(), value.field("left"), value.field("right"))
        {
            match left.field("object").zip(left.field("property")) {
                Some(_) if self.is_exports(left) => keys.push(None),
                Some((object, key)) if self.is_exports(object) => keys.push(Some(key.text())),
                None if self.is_exports(left) => {}
                _ => break,
            }
            value = right;
        }
        (keys, value)
    }

    /// `module.exports = value`
    pub(super) fn whole_module(&mut self, assignment: Syntax<'t>) -> Value {
        let (keys, value) = self.exported_keys(assignment);
        let inner = unwrapped(value);
        if keys.is_empty() {
            return self.expression(value, None);
        }
        let frozen = frozen_object(inner);
        if (inner.kind() == "object" || frozen.is_some()) && keys.iter().all(Option::is_none) {
            inner.fields("function").for_each(|callee| _ = self.reference(callee, Role::Call));
            let expected = self.optional_annotation(self.docs.type_of(assignment));
            self.export_entries(frozen.unwrap_or(inner), expected);
            return Some(self.own_module());
        }
        let own_name = inner.field("name");
        let name = own_name.map_or(("default", assignment.start()), |name| (name.text(), name.start()));
        let node = self.exported(name, value, assignment, Receiver::default());
        for key in keys {
            self.export_as(key, node);
        }
        Some(node)
    }

    /// `exports.name = value`
    pub(super) fn named_export(&mut self, name: Syntax<'t>, value: Syntax<'t>, whole: Syntax<'t>) -> Node {
        let receiver = Receiver { this: Some(self.own_module()), ..Receiver::default() };
        let node = self.exported((unquoted(name), name.start()), value, whole, receiver);
        self.export_as(Some(unquoted(name)), node);
        node
    }

    /// A value that is a name is passed on. Any other becomes a symbol.
    fn exported(&mut self, name: (&str, usize), value: Syntax<'t>, whole: Syntax<'t>, receiver: Receiver) -> Node {
        let last = final_value(value);
        if let Some(node) = self.passed_on(last).filter(|_| whole.kind() != "pair" || !is_property_read(last)) {
            if value.kind().ends_with("identifier") {
                self.exported_name(value);
                self.out.site(value.start(), value.text(), Role::Import, Some(node), Space::Value.name());
            } else {
                self.expression(value, None);
            }
            return node;
        }
        let node = self.export_symbol(name, last, whole, self.kind_of(last).unwrap_or("const"));
        let annotation = self.docs.type_of(whole);
        self.inside(node, |walker| walker.assign(node, annotation, value, receiver));
        node
    }

    pub(super) fn export_symbol(
        &mut self,
        (name, name_start): (&str, usize),
        value: Syntax<'t>,
        whole: Syntax<'t>,
        kind: &'static str,
    ) -> Node {
        let node = self.out.node_with(|facts, node| facts.declared(node));
        let outer = self.container;
        self.container = Container { owner: None, exports: Exports::All, ..outer };
        self.symbol(node, name, name_start, value, Statement { syntax: whole, kind });
        self.container = outer;
        node
    }

    /// The name that the value is, if it is one that other files can follow: a declaration's, or a path from one.
    fn passed_on(&mut self, value: Syntax<'t>) -> Value {
        let mut root = value;
        while let Some(object) =
            root.field("object").filter(|_| root.kind() == "member_expression" && !self.is_exports(root))
        {
            root = object;
        }
        let is_followed = match &self.bindings(root.text(), Space::Value)[..] {
            _ if root != value && value.text().contains(".prototype") => false,
            [binding] if root == value => binding.has_sites() || self.assigned.is_holder(binding.node),
            [binding] => {
                binding.nature == Nature::Import || (binding.has_sites() && self.assigned.is_holder(binding.node))
            }
            _ => root.kind() == "call_expression" || (root != value && self.is_exports(root)),
        };
        is_followed.then(|| self.name_path(value, Space::Value))?
    }

    /// Exports each entry of an object literal.
    pub(super) fn export_entries(&mut self, object: Syntax<'t>, expected: Value) {
        let module = self.own_module();
        let receiver = Receiver { this: Some(module), ..Receiver::default() };
        for entry in statements_of(object) {
            let Some(name) = entry_name(entry).filter(|name| name.kind() != "computed_property_name") else {
                self.export_spread(entry);
                continue;
            };
            let (key, value) = (unquoted(name), entry.field("value").unwrap_or(entry));
            let node = if entry.kind() == "method_definition" || (expected.is_some() && value != entry) {
                let kind = self.kind_of(value).unwrap_or("const");
                let node = self.export_symbol((key, name.start()), value, entry, kind);
                let expected = self.out.member(expected, key);
                self.entry_value(node, entry, expected, receiver);
                node
            } else {
                self.exported((key, name.start()), value, entry, receiver)
            };
            if !entry.has("set") {
                self.export_as(Some(key), node);
            }
        }
    }

    /// The module offers all that the value has: `...require("./shapes")`.
    pub(super) fn export_spread(&mut self, entry: Syntax<'t>) {
        let value = entry.first().filter(|_| entry.kind() == "spread_element").unwrap_or(entry);
        if matches!(value.kind(), "pair" | "method_definition") {
            let (node, receiver) = (self.out.node(), Receiver::default());
            self.optional_expression(entry_name(value), None);
            return self.entry_value(node, value, None, receiver);
        }
        let (spread, _) = self.reference(value, Role::Read);
        if let Some(specifier) = loaded_specifier(value) {
            let (file, specifier) = (self.out.file, self.out.text(unquoted(specifier)));
            return self.out.facts.export_all(file, file, specifier);
        }
        let (rest, spread) = (self.out.new_shape(), self.out.inferred(spread));
        self.out.facts.declared(rest);
        self.out.forwards(rest, Side::Instance, spread);
        self.out.facts.whole_export(self.out.file, rest);
    }

    /// What `module.exports` was set to, where that can take members.
    pub(super) fn whole_target(&mut self) -> Option<Target> {
        let module = self.own_module();
        self.assigned.member_target(module, Side::Static, "")
    }
}

/// A statement at the top level runs the function at once, or hands it to a wrapper or to `define`, as UMD and AMD do.
pub fn wraps_module(function: Syntax<'_>) -> bool {
    let is_around = |syntax: &Syntax<'_>| {
        matches!(
            syntax.kind(),
            "parenthesized_expression" | "unary_expression" | "member_expression" | "arguments" | "call_expression"
        )
    };
    let mut around = std::iter::successors(Some(function.parent()), |inner| Some(inner.parent()));
    let is_wrapper = |callee: Syntax<'_>| {
        callee.text() == "define" || is_function(unwrapped(callee.field("object").unwrap_or(callee)))
    };
    !function.has("async")
        && around.clone().take_while(is_around).find_map(|call| call.field("function")).is_some_and(is_wrapper)
        && around.find(|outer| !is_around(outer)).is_some_and(|statement| {
            statement.kind() == "expression_statement" && statement.parent().kind() == "program"
        })
}

/// The literal in `Object.freeze({})`.
fn frozen_object(call: Syntax<'_>) -> Option<Syntax<'_>> {
    call.field("function").filter(|callee| callee.text() == "Object.freeze")?;
    call.field("arguments")?.first().filter(|argument| argument.kind() == "object")
}

/// `{ size: shapes.size }` declares a property, where `{ size }` and `{ size: require("./size") }` pass a name on.
fn is_property_read(value: Syntax<'_>) -> bool {
    value.kind() == "member_expression"
}
