//! Classes written without `class`: constructor functions, their prototypes, and the calls that build them.

use ark_rules::cell::Node;
use rustc_hash::FxHashSet;

use super::assigned::{Target, access_parts};
use super::functions::{Plan, Receiver};
use super::jsdoc::is_in_word;
use super::objects::entry_name;
use super::{Exports, GLOBALS, Walker, is_function, string_literal, unquoted, unwrapped};
use crate::extract::builder::{Role, Side, Value};
use crate::extract::tree::Syntax;

/// The names that `.prototype` follows somewhere in the text.
pub fn names_with_prototypes(source: &str) -> FxHashSet<&str> {
    let name_before = |at: usize| &source[source[..at].trim_end_matches(is_in_word).len()..at];
    memchr::memmem::find_iter(source.as_bytes(), ".prototype").map(name_before).collect()
}

/// A function's own name, and the name of what it is assigned to.
fn names_of(function: Syntax<'_>) -> impl Iterator<Item = &str> {
    let parent = function.parent();
    let given = match parent.kind() {
        "variable_declarator" => parent.field("name"),
        "assignment_expression" => parent.field("left").map(|left| left.field("property").unwrap_or(left)),
        _ => None,
    };
    given.filter(|name| name.kind().ends_with("identifier")).into_iter().chain(function.field("name")).map(Syntax::text)
}

fn uses_this(function: Syntax<'_>) -> bool {
    let shares_this = |inner: Syntax<'_>| {
        !matches!(inner.kind(), "function_expression" | "function_declaration" | "method_definition" | "class_body")
    };
    function.below(shares_this).any(|inner| inner.kind() == "this")
}

fn arguments_of(call: Syntax<'_>) -> impl Iterator<Item = Syntax<'_>> {
    call.fields("arguments").flat_map(Syntax::children)
}

impl<'t> Walker<'_, 't> {
    /// The kind of symbol that a value makes, if it is a function or a class.
    pub(super) fn kind_of(&self, value: Syntax<'t>) -> Option<&'static str> {
        match value.kind() {
            "class" => Some("class"),
            _ if self.is_constructor(value) => Some("class"),
            "method_definition" if value.has("get") || value.has("set") => None,
            "method_definition" | "function_declaration" => Some("function"),
            _ => is_function(value).then_some("function"),
        }
    }

    pub(super) fn is_constructor(&self, function: Syntax<'t>) -> bool {
        if !self.is_javascript || !matches!(function.kind(), "function_declaration" | "function_expression") {
            return false;
        }
        let is_method = function.siblings("left").any(|left| left.text().contains(".prototype."));
        let is_capitalised = names_of(function).next().is_some_and(|name| name.starts_with(char::is_uppercase));
        names_of(function).any(|name| self.with_prototypes.contains(name))
            || self.docs.of(function).is_some_and(|doc| doc.has("constructor") || doc.has("class"))
            || (is_capitalised && !is_method && uses_this(function))
    }

    /// Makes the node a function, or a class if the function constructs one. Gives the plan of its signature.
    pub(super) fn callable(&mut self, node: Node, function: Syntax<'t>, receiver: Receiver) -> Plan {
        if !self.is_constructor(function) {
            self.out.shape(node);
            if self.is_javascript || self.function.depth == 0 {
                self.holds_members(node, Side::Instance);
            }
            return Plan::of(node, receiver);
        }
        self.out.nominal(node);
        self.out.facts.has_statics(node);
        self.script_class(node, names_of(function).next());
        Plan { owner: Some((node, Side::Static)), ..Plan::of(node, self.receiver_of(node, Side::Instance)) }
    }

    /// Notes a class of a JavaScript file, which assignments can add to and comments anywhere may name.
    pub(super) fn script_class(&mut self, class: Node, name: Option<&str>) {
        self.holds_members(class, Side::Static);
        if let Some(name) = name.filter(|_| self.out.is_symbol(class)) {
            self.module_type(name);
        }
    }

    pub(super) fn module_type(&mut self, name: &str) {
        if self.container.exports != Exports::Script {
            let (globals, name) = (self.out.text(GLOBALS), self.out.text(name));
            self.out.facts.module_type(globals, name);
        }
    }

    /// `Circle.prototype = value`
    pub(super) fn prototype_assignment(&mut self, prototype: Syntax<'t>, value: Syntax<'t>) -> Option<Value> {
        let Target::Own { owner, side: Side::Instance, .. } = self.target_of(prototype)? else { return None };
        let instance = self.expression(prototype, None);
        self.mix_in(owner, Side::Instance, value);
        Some(instance)
    }

    /// Gives that side of the owner the members of the value.
    fn mix_in(&mut self, owner: Node, side: Side, value: Syntax<'t>) {
        let value = unwrapped(value);
        let callee = value.field("function");
        let base = match access_parts(value) {
            Some((class, name)) if name.text() == "prototype" => Some(class),
            _ => value.field("constructor").filter(|_| value.kind() == "new_expression"),
        };
        let receiver = self.receiver_of(owner, side);
        if let Some(base) = base.filter(|_| side == Side::Instance && receiver.class.is_some()) {
            self.inside(owner, |walker| walker.superclass(owner, base, None));
            arguments_of(value).for_each(|argument| _ = self.expression(argument, None));
        } else if value.kind() == "object" {
            self.entries((owner, side), value, None, true, receiver);
        } else if let Some(callee) = callee.filter(|callee| matches!(callee.text(), "Object.create" | "Object.assign"))
        {
            self.reference(callee, Role::Call);
            for (position, argument) in arguments_of(value).enumerate() {
                if position > 0 && callee.text() == "Object.create" {
                    self.described_members(Target::Own { owner, side, depth: self.function.depth }, argument);
                } else {
                    self.mix_in(owner, side, argument);
                }
            }
        } else {
            let source = self.expression(value, None);
            let source = self.out.inferred(source);
            self.out.forwards(owner, side, source);
        }
    }

    /// Reads the call if it gives members or a parent to its first argument, and gives its value.
    pub(super) fn declaring_call(&mut self, call: Syntax<'t>, callee: Syntax<'t>) -> Option<Value> {
        let name = callee.field("property").unwrap_or(callee).text();
        let is_known = match name {
            "assign" | "defineProperty" | "defineProperties" | "setPrototypeOf" => {
                callee.field("object").is_some_and(|object| object.text() == "Object")
            }
            _ => matches!(name, "inherits" | "__exportStar"),
        };
        if !is_known {
            return None;
        }
        let arguments: Vec<Syntax<'t>> = arguments_of(call).collect();
        let (&first, rest) = arguments.split_first()?;
        if let ("__exportStar", &[exports]) = (name, rest) {
            self.is_exports(exports).then(|| self.export_spread(first))?;
            self.reference(callee, Role::Call);
            return Some(None);
        }
        let target = self.target_of(first)?;
        match (name, target, rest) {
            (_, Target::Own { depth, .. }, _) if depth != self.function.depth => return None,
            ("inherits" | "setPrototypeOf", Target::Own { owner, side: Side::Static, .. }, &[base]) => {
                self.inside(owner, |walker| walker.superclass(owner, base, None));
            }
            ("assign" | "setPrototypeOf", Target::Own { owner, side, .. }, _) => {
                rest.iter().for_each(|&source| self.mix_in(owner, side, source));
            }
            ("assign", Target::Exports, _) => rest.iter().for_each(|&source| match source.kind() {
                "object" => self.export_entries(source, None),
                _ => self.export_spread(source),
            }),
            ("defineProperty", Target::Own { .. } | Target::Exports, &[key, descriptor]) => {
                string_literal(key)?;
                self.described_member(target, key, descriptor, call);
            }
            ("defineProperties", Target::Own { .. } | Target::Exports, &[descriptors]) => {
                self.described_members(target, descriptors);
            }
            _ => return None,
        }
        self.reference(callee, Role::Call);
        Some(self.expression(first, None))
    }

    fn described_members(&mut self, target: Target, descriptors: Syntax<'t>) {
        if descriptors.kind() != "object" {
            self.expression(descriptors, None);
            return;
        }
        for entry in descriptors.children() {
            match entry_name(entry).zip(entry.field("value")).filter(|(key, _)| key.kind() != "computed_property_name")
            {
                Some((key, descriptor)) => self.described_member(target, key, descriptor, entry),
                None => _ = self.expression(entry, None),
            }
        }
    }

    /// A member whose descriptor gives its `value` or its getter.
    fn described_member(&mut self, target: Target, name: Syntax<'t>, descriptor: Syntax<'t>, whole: Syntax<'t>) {
        let key = unquoted(name);
        let (member, receiver) = match target {
            _ if matches!(key, "__esModule" | "constructor") => (self.out.node(), Receiver::default()),
            Target::Own { owner, side, .. } => {
                let known = self.assigned.member(owner, side, key);
                let member = known.unwrap_or_else(|| self.assigned_member(owner, side, name, whole, descriptor));
                (member, self.receiver_of(owner, side))
            }
            _ => {
                let member = self.export_symbol((key, name.start()), descriptor, whole, "const");
                self.export_as(Some(key), member);
                (member, Receiver::default())
            }
        };
        let described = self.out.new_shape();
        self.inside(member, |walker| match descriptor.kind() {
            "object" => walker.entries((described, Side::Instance), descriptor, None, false, receiver),
            _ => _ = walker.expression(descriptor, None),
        });
        let [getter, value] = ["get", "value"].map(|part| self.assigned.member(described, Side::Instance, part));
        let got = self.out.call(getter, 0);
        self.out.takes(member, got.or(value));
    }
}
