//! Names from the built-ins and the standard library: those that are syntax in all but name, and those that the prelude types.

use std::sync::LazyLock;

use ark_rules::cell::Node;
use rustc_hash::FxHashSet;

use super::Walker;
use super::scope::{Binding, Nature};
use crate::extract::builder::Value;

/// The scope of the prelude's names. Those of a module have its package in front: `copy.deepcopy`.
pub const PRELUDE: &str = "<python globals>";
/// The scope of the members that every object has. The rules know it by this name.
pub const OBJECT: &str = "<python object>";

static BUILTINS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("builtins.txt").split_ascii_whitespace().collect());

/// Where a name was imported from, as far as that bears on reading the file.
#[derive(Clone, Copy, PartialEq)]
pub struct Origin<'t> {
    pub package: &'static str,
    /// The last part of the name; "" for the module itself.
    pub name: &'t str,
}

impl<'t> Origin<'t> {
    /// The origin of a module, if any of its names need knowing.
    pub fn of_module(specifier: &str) -> Option<Origin<'t>> {
        const PACKAGES: [&str; 10] = [
            "asyncio",
            "concurrent",
            "contextlib",
            "contextvars",
            "copy",
            "dataclasses",
            "importlib",
            "itertools",
            "queue",
            "weakref",
        ];
        let (first, last) = (specifier.split('.').next()?, specifier.rsplit('.').next()?.trim_start_matches('_'));
        let package = match (first, last) {
            // These offer the same types under the same names, and a project's own shim passes them on.
            ("typing" | "typing_extensions" | "collections" | "abc", _) | (_, "typing" | "compat") => "typing",
            _ => PACKAGES.into_iter().find(|package| *package == first)?,
        };
        Some(Origin { package, name: "" })
    }

    pub fn member(self, name: &'t str) -> Option<Origin<'t>> {
        (self.package != "builtins").then_some(Origin { name, ..self })
    }

    pub fn parts(origin: Option<Origin<'t>>) -> (&'static str, &'t str) {
        origin.map_or(("", ""), |origin| (origin.package, origin.name))
    }

    /// Its name in the prelude's scope.
    pub fn key(self) -> String {
        format!("{}.{}", self.package, self.name)
    }
}

impl<'t> Walker<'_, 't> {
    /// A built-in type, such as `list[T]`.
    pub(super) fn builtin(&mut self, name: &str, arguments: &[Value]) -> Value {
        let name = self.out.global(PRELUDE, name);
        Some(self.out.annotation(name, arguments))
    }

    /// A name that nothing so far binds: a built-in, or one that a star or later code gives the module.
    pub(super) fn unbound(&mut self, name: &'t str) -> Binding<'t> {
        if !BUILTINS.contains(name) {
            return Binding { node: self.own_export(name), nature: Nature::Import(None), has_sites: true };
        }
        let mut node = self.out.global(PRELUDE, name);
        if self.module.stars > 0 {
            let (builtin, file, key) = (node, self.out.file, self.out.text(name));
            node = *self.module.wrapped.entry(builtin).or_insert_with(|| {
                self.out.node_with(|facts, node| facts.builtin_after_star(node, file, key, builtin))
            });
        }
        Binding { node, nature: Nature::Import(Some(Origin { package: "builtins", name })), has_sites: true }
    }

    /// The name to take types from: the prelude's declaration, where it has one for what was imported.
    pub(super) fn typed_name(&mut self, binding: Binding<'t>) -> Node {
        let Some(origin) = binding.origin().filter(|origin| origin.package != "builtins" && !origin.name.is_empty())
        else {
            return binding.node;
        };
        *self.module.wrapped.entry(binding.node).or_insert_with(|| {
            let (scope, key) = (self.out.text(PRELUDE), self.out.text(&origin.key()));
            self.out.node_with(|facts, node| facts.standard_name(node, binding.node, scope, key))
        })
    }

    /// In the prelude, the outside name of a declaration that follows `__module__ = "collections.abc"`.
    pub(super) fn prelude_name(&self, name: &str) -> Option<String> {
        let module = self.module.prelude_section.filter(|module| !module.is_empty())?;
        Some(match module.split_once('.') {
            Some((package, rest)) => format!("{package}:{rest}.{name}"),
            None => format!("{module}:{name}"),
        })
    }

    /// Offers a top-level name of the prelude to every file.
    pub(super) fn export_from_prelude(&mut self, name: &'t str, node: Node) {
        let origin = self.module.prelude_section.and_then(Origin::of_module).and_then(|module| module.member(name));
        let scope = self.out.text(PRELUDE);
        self.out.export(scope, &origin.map_or(name.to_owned(), Origin::key), node);
    }
}
