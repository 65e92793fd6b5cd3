//! JSDoc: the types that JavaScript writes in comments. They are parsed to a tree like TypeScript's, and read as that is.

mod reader;
mod tags;
mod types;

use ark_rules::cell::Node;
pub use reader::is_in_word;
use rustc_hash::FxHashMap;

use super::members::is_accessor;
use super::scope::{Binding, Nature, Space};
use super::{Exports, GLOBALS, Walker, is_function};
use crate::extract::builder::{Role, Side, Value};
use crate::extract::symbols::Declaration;
use crate::extract::tree::{Draft, Syntax, Tree};

/// Tags for parameters past this many are not read.
const MAX_PARAMETERS: usize = 64;

/// The file's types and imports, and a "doc" node that starts where each documented piece of code does.
pub fn parse(tree: &Tree<'_>) -> Draft {
    let (mut drafts, mut all_overloads, mut last_description) = (Vec::new(), Vec::new(), Vec::new());
    let comments = tree.comments(0..tree.source.len());
    for (position, comment) in comments.iter().enumerate() {
        let text = tree.slice(comment.clone());
        if text.len() > "/***/".len() && text.starts_with("/**") && text.ends_with("*/") {
            let tags::Comment { declarations, overloads, description } = tags::parse(tree.source, comment.clone());
            drafts.extend(declarations);
            all_overloads.extend(overloads);
            all_overloads.truncate(tags::MAX_PARTS);
            last_description = description;
        }
        let after = tree.slice(comment.end..tree.source.len());
        let code = tree.source.len() - after.trim_start().len();
        let is_last = comments.get(position + 1).is_none_or(|next| next.start != code);
        if is_last && all_overloads.len() + last_description.len() > 0 {
            drafts.push(Draft::new("doc", code..code, last_description.drain(..).chain(all_overloads.drain(..))));
        }
    }
    Draft::new("program", 0..0, drafts)
}

#[derive(Default)]
pub struct Docs<'t> {
    by_start: FxHashMap<usize, Syntax<'t>>,
    /// The names in comments that nothing in the file binds.
    unbound: FxHashMap<&'t str, Node>,
}

impl<'t> Docs<'t> {
    pub fn new(root: Syntax<'t>) -> Docs<'t> {
        let docs = root.children().filter(|doc| doc.kind() == "doc");
        Docs { by_start: docs.map(|doc| (doc.start(), doc)).collect(), ..Docs::default() }
    }

    /// The doc written just before the syntax, unless it casts the parentheses that the syntax starts with.
    pub fn before(&self, syntax: Syntax<'_>) -> Option<Syntax<'t>> {
        let doc = *self.by_start.get(&syntax.start())?;
        (syntax.kind() == "arrow_function" || !syntax.text().starts_with('(')).then_some(doc)
    }

    /// The doc of a declaration or a value, which may stand before whatever gives that a name.
    pub fn of(&self, mut syntax: Syntax<'_>) -> Option<Syntax<'t>> {
        while !self.by_start.is_empty() {
            let (doc, parent) = (self.before(syntax), syntax.parent());
            let is_named_by_parent = match parent.kind() {
                "variable_declarator" | "pair" | "field_definition" => syntax.field_name() == "value",
                "assignment_expression" => syntax.field_name() == "right",
                "lexical_declaration" | "variable_declaration" => parent.first() == Some(syntax),
                kind => matches!(kind, "export_statement" | "return_statement"),
            };
            if doc.is_some() || !is_named_by_parent {
                return doc;
            }
            syntax = parent;
        }
        None
    }

    /// The annotation that `@type` gives a declaration.
    pub fn type_of(&self, syntax: Syntax<'_>) -> Option<Syntax<'t>> {
        self.of(syntax)?.field("type").filter(|annotation| !is_vague(*annotation))
    }

    /// A parameter's annotation, beside it or in its function's doc. One with no name is known by its position.
    pub fn parameter(
        &self,
        doc: Option<Syntax<'t>>,
        parameter: Syntax<'_>,
        pattern: Syntax<'_>,
        position: u32,
    ) -> Option<Syntax<'t>> {
        if let Some(beside) = self.before(parameter).filter(|_| parameter.field_name() != "parameter") {
            return beside.field("type");
        }
        let mut tags = doc?.field("parameters")?.children().take(MAX_PARAMETERS);
        let tag = match pattern.kind() {
            "object_pattern" | "array_pattern" => tags.nth(position as usize),
            _ => tags.find(|tag| tag.field("pattern").is_some_and(|named| name_in(named) == name_in(pattern))),
        };
        tag?.field("type")
    }

    /// The annotation of `/** @type {Circle} */ (shape)`.
    pub fn cast(&self, syntax: Syntax<'_>) -> Option<Syntax<'t>> {
        let doc = self.by_start.get(&syntax.start()).filter(|_| syntax.kind() == "parenthesized_expression")?;
        doc.field("type").filter(|annotation| annotation.text() != "const")
    }
}

/// The annotation of what a function returns.
pub fn result<'t>(doc: Syntax<'t>, function: Syntax<'_>) -> Option<Syntax<'t>> {
    let of_getter = || doc.field("type").filter(|_| function.has("get") || function.has("static get"));
    doc.field("return_type").or_else(of_getter).filter(|annotation| !is_vague(*annotation))
}

/// The annotation says less than the code does.
fn is_vague(annotation: Syntax<'_>) -> bool {
    ["object", "function", "array"].iter().any(|word| annotation.text().eq_ignore_ascii_case(word))
}

/// The name of `shape` or `...shapes`.
fn name_in(pattern: Syntax<'_>) -> &str {
    pattern.first().filter(|_| pattern.kind() == "rest_pattern").unwrap_or(pattern).text()
}

/// The typedef only gives a name to another module's type: `@typedef {import("./shapes").Circle} Circle`.
fn imported_type(alias: Syntax<'_>) -> Option<Syntax<'_>> {
    let is_name = |value: &Syntax<'_>| matches!(value.kind(), "type_identifier" | "nested_type_identifier");
    alias.field("value").filter(is_name).filter(|value| value.text().starts_with("import("))
}

impl<'t> Walker<'_, 't> {
    /// Binds the types and imports of all the file's comments, at its top level.
    pub(super) fn hoist_documented(&mut self, root: Syntax<'t>) {
        for declaration in root.children() {
            if declaration.kind() == "import_statement" {
                self.hoist_import(declaration);
            } else if let Some(name) = declaration.field("name")
                && !self.names.binds(name.text(), Space::Type)
            {
                let nature = if imported_type(declaration).is_some() { Nature::Import } else { Nature::Symbol };
                self.declare(name, Space::Type as u8 | Space::Namespace as u8, nature);
            }
        }
    }

    pub(super) fn documented_declarations(&mut self, root: Syntax<'t>) {
        for declaration in root.children() {
            if declaration.kind() == "import_statement" {
                self.import_sites(declaration);
            } else if let Some(name) = declaration.field("name")
                && let Some(&Binding { node, .. }) = self.names.by_start.get(&name.start())
            {
                self.typedef(node, name, declaration);
            }
        }
    }

    fn typedef(&mut self, node: Node, name: Syntax<'t>, syntax: Syntax<'t>) {
        if self.container.exports == Exports::Script {
            self.script_global(name.text(), node);
        }
        if let Some(path) = imported_type(syntax) {
            // A second name for a class would pass for a value of the module.
            let module = self.assigned.own_module;
            let is_taken = module.and_then(|module| self.assigned.member(module, Side::Static, name.text())).is_some();
            if !is_taken && !self.names.binds(name.text(), Space::Value) {
                self.out.export(self.container.scope, name.text(), node);
            }
            let target = self.qualified_name(path, Space::Type, Role::Type);
            return target.into_iter().for_each(|target| self.out.facts.alias(node, target.node));
        }
        self.out.export(self.container.scope, name.text(), node);
        self.module_type(name.text());
        let values = self.out.text(Space::Value.name());
        self.out.facts.excluded_from(node, values);
        self.out.facts.declared(node);
        let declaration = Declaration {
            name: name.text(),
            name_start: name.start(),
            kind: "type",
            range: syntax.range(),
            signature: syntax.start()..name.end(),
            owner: None,
            qualified_name: None,
            modifiers: vec!["exported"],
            doc: None,
        };
        self.out.symbol(node, declaration);
        self.inside(node, |walker| walker.type_alias(node, syntax));
    }

    /// What a name in a comment means. It may be a value's: a constructor function, or a variable that holds a class.
    pub(super) fn documented_name(&mut self, name: &'t str, space: Space) -> Binding {
        if let Some(space) = [space, Space::Value].into_iter().find(|&space| self.names.binds(name, space)) {
            return self.lookup(name, space);
        }
        let node = *self.docs.unbound.entry(name).or_insert_with(|| {
            let global = self.out.global(GLOBALS, name);
            self.out.node_with(|facts, node| facts.documented_name(node, global))
        });
        Binding { node, nature: Nature::Import }
    }

    /// Applies `@this`, and gives the type of a function that `@type` is written on. A value's type is its holder's.
    pub(super) fn documented_function(&mut self, function: Syntax<'t>, doc: Syntax<'t>) -> Value {
        if let Some(this) = doc.field("this").filter(|_| !self.function.in_constructor) {
            self.function.receiver.this = self.annotation(this);
        }
        let is_own = !is_function(function) && !is_accessor(function);
        self.optional_annotation(doc.field("type").filter(|_| is_own))
    }
}

#[cfg(test)]
mod tests;
