//! Lexical scopes: which declaration in the file a name means.

use ark_rules::cell::Node;
use rustc_hash::FxHashMap;

use super::Walker;
use crate::extract::builder::Value;
use crate::extract::scopes::Scopes;
use crate::extract::tree::Syntax;

#[derive(Clone, Copy, PartialEq)]
pub enum Nature {
    /// A parameter, or a variable or constant declared in a function.
    Local,
    LocalType,
    TypeParameter,
    /// A function, variable or constant at the top of this file.
    Value,
    /// A type at the top of this file, or an alias there.
    Type,
    Alias,
    /// An imported package.
    Package,
    /// Declared in another file, or predeclared.
    Free,
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub node: Node,
    pub nature: Nature,
}

impl Binding {
    pub fn has_sites(self) -> bool {
        matches!(self.nature, Nature::Value | Nature::Type | Nature::Alias | Nature::Free)
    }
}

#[derive(Default)]
pub struct Names<'t> {
    scopes: Scopes<'t, Binding>,
    free: FxHashMap<&'t str, Node>,
}

impl<'t> Names<'t> {
    pub fn get(&self, name: &str) -> Option<Binding> {
        self.scopes.named(name).next().map(|entry| entry.meaning)
    }

    pub fn nature(&self, name: &str) -> Nature {
        self.get(name).map_or(Nature::Free, |binding| binding.nature)
    }

    pub fn is_in_this_scope(&self, name: &str) -> bool {
        self.scopes.in_this_scope(name).next().is_some()
    }

    pub fn bind(&mut self, name: &'t str, node: Node, nature: Nature) {
        if name != "_" {
            self.scopes.bind(name, Binding { node, nature });
        }
    }
}

/// Predeclared names that have no members and that no package would declare again. Their uses are not sites.
fn is_basic(name: &str) -> bool {
    let unsized_name = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    match &name[unsized_name.len()..] {
        "" => matches!(name, "_" | "nil" | "iota" | "bool" | "byte" | "int" | "rune" | "string" | "uint" | "uintptr"),
        "8" | "16" => matches!(unsized_name, "int" | "uint"),
        "32" => matches!(unsized_name, "int" | "uint" | "float"),
        "64" => matches!(unsized_name, "int" | "uint" | "float" | "complex"),
        _ => name == "complex128",
    }
}

const PREDECLARED: [&str; 21] = [
    "any",
    "append",
    "cap",
    "clear",
    "close",
    "comparable",
    "complex",
    "copy",
    "delete",
    "error",
    "imag",
    "len",
    "make",
    "max",
    "min",
    "new",
    "panic",
    "print",
    "println",
    "real",
    "recover",
];

impl<'t> Walker<'_, 't> {
    /// Reads code in a scope of its own.
    pub(super) fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.names.scopes.open();
        let result = read(self);
        self.names.scopes.close(outer);
        result
    }

    /// Declares a parameter or local variable. It keeps the value's type for good, so that type is exact.
    pub(super) fn declare_local(&mut self, name: Syntax<'t>, value: Value) {
        let node = self.out.node();
        self.out.typed_as(node, value);
        self.out.name_local(node, name.text(), name.start());
        self.names.bind(name.text(), node, Nature::Local);
    }

    /// What a name means here; nothing for `_`, `nil` and the basic types.
    pub(super) fn lookup(&mut self, name: &'t str) -> Option<Binding> {
        if let Some(binding) = self.names.get(name) {
            return Some(binding);
        }
        if is_basic(name) {
            return None;
        }
        let node = *self.names.free.entry(name).or_insert_with(|| {
            let (package, key, file) = (self.package.scope, self.out.text(name), self.out.file);
            self.out.node_with(|facts, node| match PREDECLARED.contains(&name) {
                true => facts.global_name(node, package, key),
                false => facts.free_name(node, package, key, file),
            })
        });
        Some(Binding { node, nature: Nature::Free })
    }
}
