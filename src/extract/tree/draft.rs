//! Syntax that no tree-sitter grammar gave, such as the types in doc comments, made into a [`Tree`] of its own.

use std::ops::Range;

use super::{Entry, Grammar, Kind, Treatment, Tree};

/// A named node, as a hand-written parser builds it.
#[derive(Clone)]
pub struct Draft {
    pub kind: &'static str,
    pub field: &'static str,
    pub range: Range<usize>,
    pub children: Vec<Draft>,
}

impl Draft {
    pub fn new(kind: &'static str, range: Range<usize>, children: impl IntoIterator<Item = Draft>) -> Draft {
        Draft { kind, field: "", range, children: children.into_iter().collect() }
    }

    /// The node, as it fills this field of its parent.
    pub fn named(self, field: &'static str) -> Draft {
        Draft { field, ..self }
    }

    /// A node of this kind with this one as its only child.
    pub fn inside(self, kind: &'static str) -> Draft {
        Draft::new(kind, self.range.clone(), [self.named("")])
    }
}

/// What a tree of drafts borrows.
pub struct Drafted {
    grammar: Grammar,
    entries: Vec<Entry>,
}

impl Drafted {
    /// The root's ranges are bytes of the host's text.
    pub fn new(root: &Draft, host: &Tree<'_>) -> Drafted {
        let grammar = Grammar { language: host.grammar.language.clone(), kinds: Vec::new(), fields: Vec::new() };
        let mut drafted = Drafted { grammar, entries: Vec::new() };
        drafted.add(root, 0);
        drafted
    }

    fn add(&mut self, draft: &Draft, parent: u32) {
        let Grammar { kinds, fields, .. } = &mut self.grammar;
        let kind = kinds.iter().position(|kind| kind.name == draft.kind).unwrap_or_else(|| {
            kinds.push(Kind { name: draft.kind.to_owned(), named: true, treatment: Treatment::Keep });
            kinds.len() - 1
        });
        let field = fields.iter().position(|field| field == draft.field).unwrap_or_else(|| {
            fields.push(draft.field.to_owned());
            fields.len() - 1
        });
        let (index, start, end) = (self.entries.len(), draft.range.start as u32, draft.range.end as u32);
        self.entries.push(Entry { start, end, parent, after: 0, kind: kind as u16, field: field as u16 });
        for child in &draft.children {
            self.add(child, index as u32);
        }
        self.entries[index].after = self.entries.len() as u32;
    }

    /// Ask the host, not this tree, for lines and comments.
    pub fn tree<'t>(&'t mut self, host: &Tree<'t>) -> Tree<'t> {
        let entries = std::mem::take(&mut self.entries);
        Tree {
            grammar: &self.grammar,
            entries,
            comments: Vec::new(),
            line_starts: vec![0],
            continuations: Vec::new(),
            ..*host
        }
    }
}
