//! Go's declarations as symbols, with their doc comments.

use std::ops::Range;

use ark_rules::cell::Node;

use super::{Walker, is_exported};
use crate::extract::symbols::Declaration;
use crate::extract::tree::{Syntax, Tree};

/// What a symbol belongs to.
#[derive(Clone, Copy)]
pub enum Home<'t> {
    Package,
    /// The type that a method names, which any file of the package may declare.
    Receiver(&'t str),
    /// The symbol that is written around it.
    Owner(Node),
}

impl<'t> Walker<'_, 't> {
    /// Makes the node a symbol, unless it is blank or its owner is local. Its signature stops at the body.
    pub(super) fn symbol(
        &mut self,
        node: Node,
        (name, kind): (Syntax<'t>, &'static str),
        whole: Syntax<'t>,
        body: Option<usize>,
        home: Home<'t>,
    ) {
        let (prefix, text) = (&self.package.prefix, name.text());
        let (owner, qualified_name) = match home {
            _ if text == "_" || text.is_empty() => return,
            Home::Package => (None, Some(format!("{prefix}{text}"))),
            Home::Receiver(receiver) => (None, Some(format!("{prefix}{receiver}.{text}"))),
            Home::Owner(owner) if self.out.is_symbol(owner) => (Some(owner), None),
            Home::Owner(_) => return,
        };
        let declaration = Declaration {
            name: text,
            name_start: name.start(),
            kind,
            range: whole.range(),
            signature: whole.start()..body.unwrap_or(whole.end()),
            owner,
            qualified_name,
            modifiers: Vec::from_iter(is_exported(text).then_some("exported")),
            doc: doc_before(self.out.tree, whole.start()),
        };
        self.out.symbol(node, declaration);
        if self.package.is_constrained {
            self.out.facts.constrained_symbol(node, self.out.file);
        }
    }
}

/// The run of comments on the lines just above a byte, without the directives at its end.
fn doc_before(tree: &Tree<'_>, mut byte: usize) -> Option<Range<usize>> {
    let mut doc: Option<Range<usize>> = None;
    while let Some(comment) = tree.comment_before(byte) {
        let before = tree.slice(0..comment.start).trim_end_matches([' ', '\t']);
        let starts_line = before.is_empty() || before.ends_with('\n');
        if !starts_line || tree.line(byte) > tree.line(comment.end) + 1 {
            break;
        }
        byte = comment.start;
        let text = tree.slice(comment.clone());
        if text.starts_with("/*") {
            return doc.or(Some(comment));
        }
        if doc.is_some() || !(is_directive(text) || text.trim_end() == "//") {
            doc = Some(comment.start..doc.map_or(comment.end, |doc| doc.end));
        }
    }
    doc
}

/// `//go:noinline`, `//export Name`
fn is_directive(comment: &str) -> bool {
    let word = comment.trim_start_matches('/').split(' ').next().unwrap_or_default();
    matches!(word, "export" | "extern" | "line")
        || word
            .split_once(':')
            .is_some_and(|(tool, rest)| tool.starts_with(char::is_lowercase) && rest.starts_with(char::is_alphanumeric))
}
