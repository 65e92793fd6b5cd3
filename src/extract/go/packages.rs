//! The package that a file belongs to, and those that it imports.

use ark_rules::cell::{Node, Text};
use rustc_hash::FxHashSet;

use super::scope::{Binding, Nature};
use super::{Walker, builds, is_exported, string_literal};
use crate::extract::builder::Builder;
use crate::extract::tree::Syntax;
use crate::modules::go::importable_scope;
use crate::modules::parent;

/// The scope of the predeclared names that the prelude describes.
pub const UNIVERSE: &str = "<go universe>";

pub struct Package<'t> {
    /// What the qualified names of its symbols start with.
    pub prefix: String,
    /// Holds all its names. A folder has one for its package, and one for its external tests.
    pub scope: Text,
    /// The same as a string, which keeps its unexported methods apart from those of other packages.
    pub identity: String,
    /// Holds its exported names, if it can be imported.
    importable: Option<Text>,
    /// The import path that a prelude stands for.
    standard_path: Option<&'t str>,
    /// Only some builds include the file.
    pub is_constrained: bool,
}

impl<'t> Package<'t> {
    pub fn declare(out: &mut Builder<'t>, clause: Option<Syntax<'t>>) -> Package<'t> {
        let name = clause.and_then(Syntax::first).map_or("", Syntax::text);
        let builds = builds::declare(out, clause.map_or(0, Syntax::start));
        let folder = importable_scope(parent(out.path));
        let is_test = out.path.ends_with("_test.go");
        let identity = format!("{folder} ({}package {name})", if builds.is_ignored { "ignored " } else { "" });
        let is_hidden = builds.is_ignored || out.is_prelude || (is_test && name.ends_with("_test"));
        let importable = (!is_hidden).then(|| out.text(&folder));
        if let Some(importable) = importable.filter(|_| !name.is_empty()) {
            let (name, blank) = (out.text(name), out.text("_"));
            out.facts.package_clause(importable, name);
            if !is_test {
                out.facts.package_file(importable, blank, out.file);
            }
        }
        let standard_path =
            out.path.split_once(">/").filter(|_| out.is_prelude).map(|(_, name)| name.trim_end_matches(".go"));
        let prefix = match standard_path {
            Some("builtin") => String::new(),
            Some(path) => format!("{path}:"),
            None if name.is_empty() => String::new(),
            None => format!("{name}."),
        };
        let scope = out.text(if standard_path == Some("builtin") { UNIVERSE } else { &identity });
        Package { prefix, scope, identity, importable, standard_path, is_constrained: builds.is_constrained }
    }
}

#[derive(Default)]
pub struct Imports<'t> {
    /// The last steps of the paths imported without a name.
    last_steps: FxHashSet<&'t str>,
    has_dot: bool,
    uses: FxHashSet<(&'t str, &'t str)>,
}

/// The names that a package with this path usually has.
fn likely_names(path: &str) -> Vec<String> {
    let is_version = |step: &str| step.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    let last = path.rsplit('/').next().unwrap_or(path);
    let named = path.rsplit('/').find(|step| !is_version(step)).unwrap_or(last);
    let words: Vec<&str> =
        named.split(['-', '.']).filter(|word| !matches!(*word, "go" | "golang") && !is_version(word)).collect();
    let mut names = vec![last.to_owned(), named.replace('-', ""), named.replace('-', "_"), words.concat()];
    names.extend(words.first().into_iter().chain(words.last()).map(|word| (*word).to_owned()));
    names.sort_unstable();
    names.dedup();
    names
}

impl<'t> Walker<'_, 't> {
    pub(super) fn import(&mut self, spec: Syntax<'t>) {
        let Some(path) = spec.field("path").and_then(string_literal) else { return };
        let module = self.out.import(spec.start(), path, "static");
        let (file, specifier) = (self.out.file, self.out.text(path));
        let Some(name) = spec.field("name").map(Syntax::text) else {
            self.imports.last_steps.extend(path.rsplit('/').next());
            for name in likely_names(path) {
                let name = self.out.text(&name);
                self.out.facts.unnamed_import(file, specifier, name);
            }
            return;
        };
        let text = self.out.text(name);
        self.out.facts.import_name(file, text, specifier);
        match name {
            "." => self.imports.has_dot = true,
            "_" => self.record_use("_", "_"),
            _ => self.names.bind(name, module, Nature::Package),
        }
    }

    /// Offers a top-level declaration to the package's other files, and to its importers.
    pub(super) fn offer(&mut self, name: &str, node: Node) {
        let key = self.out.text(name);
        self.out.facts.export(self.package.scope, key, node);
        if let Some(importable) = self.package.importable.filter(|_| is_exported(name)) {
            self.out.facts.export(importable, key, node);
            self.out.facts.package_file(importable, key, self.out.file);
        }
        if let Some(path) = self.package.standard_path {
            let path = self.out.text(path);
            self.out.facts.standard_member(node, path, key);
        }
    }

    /// Whether the name before a dot surely means a package.
    pub(super) fn is_package(&self, name: &str, binding: Binding) -> bool {
        binding.nature == Nature::Package || (binding.nature == Nature::Free && self.imports.last_steps.contains(name))
    }

    /// Notes `qualifier.key`, in case the qualifier means a package.
    pub(super) fn note_qualified(&mut self, qualifier: &'t str, binding: Binding, key: &'t str) {
        if matches!(binding.nature, Nature::Package | Nature::Free) && is_exported(key) {
            self.record_use(qualifier, key);
        }
    }

    /// Notes a bare name, in case `import . "path"` brought it in.
    pub(super) fn note_bare(&mut self, name: &'t str, binding: Binding) {
        if self.imports.has_dot {
            self.note_qualified(".", binding, name);
        }
    }

    fn record_use(&mut self, qualifier: &'t str, key: &'t str) {
        if self.imports.uses.insert((qualifier, key)) {
            let (qualifier, key) = (self.out.text(qualifier), self.out.text(key));
            self.out.facts.qualified_use(self.out.file, qualifier, key);
        }
    }
}
