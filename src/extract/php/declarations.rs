//! Top-level functions and constants, attributes, and what every declaration's symbol has.

use ark_rules::cell::Node;

use super::docblock::{Docblock, after_attributes};
use super::functions::Context;
use super::names::{Table, last_segment};
use super::{Walker, arguments_of, is_name, string_literal};
use crate::extract::builder::Role;
use crate::extract::symbols::Declaration;
use crate::extract::tree::Syntax;

/// A symbol with no owner or modifier. The name is a token, or a variable whose `$` is left out.
pub fn declaration<'t>(
    name: Syntax<'t>,
    whole: Syntax<'t>,
    kind: &'static str,
    docblock: &Docblock<'_>,
) -> Declaration<'t> {
    let bare = name.text().trim_start_matches('$');
    // A list of thousands of constants must not be searched once for each.
    let body = whole.tokens().take(32).find(|part| part.field_name() == "body" || part.kind() == "property_hook_list");
    Declaration {
        name: bare,
        name_start: name.end() - bare.len(),
        kind,
        range: whole.range(),
        signature: after_attributes(whole)..body.map_or(whole.end(), Syntax::start),
        owner: None,
        qualified_name: None,
        modifiers: Vec::new(),
        doc: docblock.range.clone(),
    }
}

/// The name and value of each constant in a `const` declaration.
pub fn constants_of(syntax: Syntax<'_>) -> impl Iterator<Item = (Syntax<'_>, Option<Syntax<'_>>)> {
    let elements = syntax.children().filter(|element| element.kind() == "const_element");
    elements.filter_map(|element| Some((element.first()?, element.children().nth(1))))
}

/// A full name written as a string.
fn name_in_string(syntax: Syntax<'_>) -> Option<String> {
    let name = string_literal(syntax)?.replace("\\\\", "\\");
    Some(name.trim_start_matches('\\').to_owned()).filter(|name| !name.is_empty())
}

impl<'t> Walker<'_, 't> {
    /// Declares a class, function or constant in the current namespace. Gives its qualified name if it is a symbol.
    pub(super) fn declare(&mut self, table: Table, node: Node, mut declaration: Declaration<'t>) -> Option<String> {
        let full = self.qualify(declaration.name);
        self.out.facts.declared(node);
        self.register(table, &full, node);
        if self.is_local {
            return None;
        }
        declaration.modifiers.push("exported");
        self.out.symbol(node, Declaration { qualified_name: Some(full.clone()), ..declaration });
        Some(full)
    }

    pub(super) fn function_definition(&mut self, syntax: Syntax<'t>) {
        let (node, docblock) = (self.out.new_shape(), self.docblock(syntax));
        for name in syntax.fields("name") {
            self.declare(Table::Function, node, declaration(name, syntax, "function", &docblock));
        }
        let class = self.class.take();
        self.within(node, |walker| walker.function(node, syntax, &docblock, Context::default()));
        self.class = class;
    }

    pub(super) fn top_level_constants(&mut self, syntax: Syntax<'t>) {
        let docblock = self.docblock(syntax);
        for (position, (name, value)) in constants_of(syntax).enumerate() {
            let node = self.out.node();
            self.declare(Table::Constant, node, declaration(name, syntax, "const", &docblock));
            self.within(node, |walker| {
                if position == 0 {
                    walker.attributes(syntax, node);
                }
                let value = walker.optional_expression(value);
                walker.out.takes(node, value);
            });
        }
    }

    /// `define('LIMIT', 10)` declares a constant wherever it stands.
    pub(super) fn defined_constant(&mut self, call: Syntax<'t>) -> Option<()> {
        let literal = arguments_of(call).next()?;
        let (full, name) = (name_in_string(literal)?, last_segment(string_literal(literal)?));
        let node = self.out.node_with(|facts, node| facts.declared(node));
        self.register(Table::Constant, &full, node);
        let declaration = Declaration {
            name,
            name_start: literal.end() - 1 - name.len(),
            qualified_name: Some(full),
            modifiers: vec!["exported"],
            ..declaration(literal, call, "const", &self.docblock(call))
        };
        self.out.symbol(node, declaration);
        Some(())
    }

    /// `class_alias(Order::class, 'Purchase')`
    pub(super) fn class_alias(&mut self, call: Syntax<'t>) -> Option<()> {
        let mut names = arguments_of(call).map(|argument| {
            let class = super::expressions::class_literal(argument);
            class.map(|class| self.spelled_out(class.text())).or_else(|| name_in_string(argument))
        });
        let (original, alias) = (names.next()??, names.next()??);
        let original = self.full_name(Table::Class, &original, true);
        let node = self.out.node_with(|facts, node| facts.alias(node, original));
        self.register(Table::Class, &alias, node);
        Some(())
    }

    /// An attribute constructs its class, and decorates the node if that is a symbol.
    pub(super) fn attributes(&mut self, syntax: Syntax<'t>, decorated: Node) {
        let groups =
            syntax.first().filter(|list| list.kind() == "attribute_list").into_iter().flat_map(Syntax::children);
        for attribute in groups.flat_map(Syntax::children) {
            let Some(name) = attribute.first().filter(|name| is_name(*name)) else { continue };
            let (_, site) = self.used_name(Table::Class, name, Role::New);
            self.pass_arguments(None, Some(site), attribute.field("parameters"));
            if self.out.is_symbol(decorated) {
                self.out.facts.decoration(site, decorated);
            }
        }
    }
}
