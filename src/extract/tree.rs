//! A syntax tree copied into one flat array. Each of tree-sitter's nodes is touched once;
//! after that an extractor can look ahead, back and up for next to nothing.

mod draft;

use std::ops::Range;

pub use draft::{Draft, Drafted};

/// Code nested deeper than this is not indexed, which bounds every extractor's recursion.
pub const MAX_DEPTH: usize = 4_000;

/// A column is counted from the nearest multiple of this many bytes, so that a long line costs no more.
const BLOCK: usize = 64;

/// A tree-sitter language, with its names looked up once.
pub struct Grammar {
    pub language: tree_sitter::Language,
    kinds: Vec<Kind>,
    fields: Vec<String>,
}

struct Kind {
    name: String,
    named: bool,
    treatment: Treatment,
}

#[derive(PartialEq, Clone, Copy)]
enum Treatment {
    Keep,
    Punctuation,
    Comment,
}

impl Grammar {
    pub fn new(language: impl Into<tree_sitter::Language>) -> Grammar {
        let language = language.into();
        let kind = |id: u16| {
            let (name, named) = (language.node_kind_for_id(id).unwrap_or_default(), language.node_kind_is_named(id));
            let treatment = match name {
                "comment" | "html_comment" => Treatment::Comment,
                "line_continuation" => Treatment::Punctuation,
                "(" | ")" | "{" | "}" | "," | ";" | "." | "'" | "\"" if !named => Treatment::Punctuation,
                _ => Treatment::Keep,
            };
            Kind { name: name.to_owned(), named, treatment }
        };
        let mut kinds: Vec<Kind> = (0..language.node_kind_count() as u16).map(kind).collect();
        kinds.push(Kind { name: "ERROR".into(), named: true, treatment: Treatment::Keep });
        let field = |id: u16| language.field_name_for_id(id).unwrap_or_default().to_owned();
        Grammar { fields: (0..=language.field_count() as u16).map(field).collect(), kinds, language }
    }
}

struct Entry {
    start: u32,
    end: u32,
    parent: u32,
    /// The index just past this node's descendants.
    after: u32,
    kind: u16,
    field: u16,
}

pub struct Tree<'t> {
    pub source: &'t str,
    grammar: &'t Grammar,
    entries: Vec<Entry>,
    comments: Vec<Range<usize>>,
    line_starts: Vec<u32>,
    /// How many bytes continue a character before each block of the text. Empty if it is ASCII.
    continuations: Vec<u32>,
    /// The byte of the first syntax error.
    pub first_error: Option<usize>,
    /// The byte of the first code nested past [`MAX_DEPTH`].
    pub first_too_deep: Option<usize>,
}

impl<'t> Tree<'t> {
    pub fn new(parsed: &tree_sitter::Tree, grammar: &'t Grammar, source: &'t str) -> Tree<'t> {
        let breaks = memchr::memchr_iter(b'\n', source.as_bytes()).map(|at| at as u32 + 1);
        let mut tree = Tree {
            source,
            grammar,
            entries: Vec::with_capacity(source.len() / 6),
            comments: Vec::new(),
            line_starts: std::iter::once(0).chain(breaks).collect(),
            continuations: if source.is_ascii() { Vec::new() } else { count_by_block(source.as_bytes()) },
            first_error: None,
            first_too_deep: None,
        };
        let has_error = parsed.root_node().has_error();
        // JavaScript's lists of statements stay unbalanced, where asking for a field costs their length. They have none.
        let lists = ["program", "statement_block"].map(|kind| grammar.language.id_for_node_kind(kind, true));
        let mut cursor = parsed.walk();
        let mut open: Vec<u32> = Vec::new();
        loop {
            let node = cursor.node();
            let kind = usize::from(node.kind_id()).min(grammar.kinds.len() - 1);
            if has_error && tree.first_error.is_none() && (node.is_error() || node.is_missing()) {
                tree.first_error = Some(node.start_byte());
            }
            match grammar.kinds[kind].treatment {
                Treatment::Punctuation => {}
                Treatment::Comment => tree.comments.push(node.byte_range()),
                Treatment::Keep => {
                    let index = tree.entries.len() as u32;
                    let is_listed =
                        open.last().is_some_and(|&parent| lists.contains(&tree.entries[parent as usize].kind));
                    tree.entries.push(Entry {
                        start: node.start_byte() as u32,
                        end: node.end_byte() as u32,
                        parent: open.last().copied().unwrap_or(0),
                        after: index + 1,
                        kind: kind as u16,
                        field: if is_listed { 0 } else { cursor.field_id().map_or(0, u16::from) },
                    });
                    if open.len() >= MAX_DEPTH {
                        tree.first_too_deep.get_or_insert(node.start_byte());
                    } else if cursor.goto_first_child() {
                        open.push(index);
                        continue;
                    }
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(finished) = open.pop() else {
                    tree.first_error = tree.first_error.or(has_error.then_some(0));
                    return tree;
                };
                cursor.goto_parent();
                tree.entries[finished as usize].after = tree.entries.len() as u32;
            }
        }
    }

    pub fn root(&'t self) -> Syntax<'t> {
        Syntax { tree: self, index: 0 }
    }

    pub fn line_count(&self) -> u32 {
        self.line_starts.len() as u32 - u32::from(self.source.is_empty() || self.source.ends_with('\n'))
    }

    /// The line of a byte, from 1.
    pub fn line(&self, byte: usize) -> u32 {
        self.line_starts.partition_point(|&start| start as usize <= byte) as u32
    }

    /// The line and the column in characters of a byte, both from 1.
    pub fn position(&self, byte: usize) -> (u32, u32) {
        let line = self.line(byte);
        let start = self.line_starts[line as usize - 1] as usize;
        (line, self.characters_before(byte) - self.characters_before(start) + 1)
    }

    fn characters_before(&self, byte: usize) -> u32 {
        let in_block = || continuations(self.source.as_bytes().get(byte - byte % BLOCK..byte).unwrap_or_default());
        byte as u32 - self.continuations.get(byte / BLOCK).map_or(0, |before| before + in_block())
    }

    /// The text of a range; empty if a broken parse made the range split a character.
    pub fn slice(&self, range: Range<usize>) -> &'t str {
        self.source.get(range).unwrap_or_default()
    }

    /// The comments that start within a range.
    pub fn comments(&self, range: Range<usize>) -> &[Range<usize>] {
        let first = self.comments.partition_point(|comment| comment.start < range.start);
        let count = self.comments[first..].partition_point(|comment| comment.start < range.end);
        &self.comments[first..first + count]
    }

    /// The comment that only white space separates from a byte.
    pub fn comment_before(&self, byte: usize) -> Option<Range<usize>> {
        let comment = self.comments(0..byte).last()?;
        self.source.as_bytes().get(comment.end..byte)?.iter().all(u8::is_ascii_whitespace).then(|| comment.clone())
    }
}

fn continuations(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|&&byte| byte & 0xc0 == 0x80).count() as u32
}

fn count_by_block(bytes: &[u8]) -> Vec<u32> {
    let totals = bytes.chunks(BLOCK).scan(0, |total, block| {
        *total += continuations(block);
        Some(*total)
    });
    std::iter::once(0).chain(totals).collect()
}

/// A node of a [`Tree`]. Comments, quotes and `( ) { } , ; .` are not nodes.
#[derive(Clone, Copy)]
pub struct Syntax<'t> {
    tree: &'t Tree<'t>,
    index: u32,
}

impl PartialEq for Syntax<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && self.is_in(other.tree)
    }
}

impl<'t> Syntax<'t> {
    fn entry(self) -> &'t Entry {
        &self.tree.entries[self.index as usize]
    }

    /// Unique in the tree, and rising in the order of the text.
    pub fn id(self) -> u32 {
        self.index
    }

    pub fn is_in(self, tree: &Tree<'_>) -> bool {
        std::ptr::eq(self.tree, tree)
    }

    pub fn kind(self) -> &'t str {
        &self.tree.grammar.kinds[usize::from(self.entry().kind)].name
    }

    pub fn is_named(self) -> bool {
        self.tree.grammar.kinds[usize::from(self.entry().kind)].named
    }

    /// The field that this node fills in its parent, or "".
    pub fn field_name(self) -> &'t str {
        &self.tree.grammar.fields[usize::from(self.entry().field)]
    }

    pub fn start(self) -> usize {
        self.entry().start as usize
    }

    pub fn end(self) -> usize {
        self.entry().end as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    pub fn text(self) -> &'t str {
        self.tree.slice(self.range())
    }

    /// The root is its own parent.
    pub fn parent(self) -> Syntax<'t> {
        Syntax { index: self.entry().parent, ..self }
    }

    /// The children, keywords and operators included.
    pub fn tokens(self) -> impl Iterator<Item = Syntax<'t>> + Clone {
        self.below(|_| false)
    }

    /// The named children.
    pub fn children(self) -> impl Iterator<Item = Syntax<'t>> + Clone {
        self.tokens().filter(|child| child.is_named())
    }

    /// The nodes below this one in the order of the text, going inside only those that pass the test.
    pub fn below(self, enters: impl Fn(Syntax<'t>) -> bool + Clone) -> impl Iterator<Item = Syntax<'t>> + Clone {
        let (mut index, end) = (self.index + 1, self.entry().after);
        std::iter::from_fn(move || {
            let node = (index < end).then_some(Syntax { index, ..self })?;
            index = if enters(node) { index + 1 } else { node.entry().after };
            Some(node)
        })
    }

    pub fn first(self) -> Option<Syntax<'t>> {
        self.children().next()
    }

    pub fn field(self, name: &str) -> Option<Syntax<'t>> {
        self.tokens().find(|child| child.field_name() == name)
    }

    pub fn fields(self, name: &'t str) -> impl Iterator<Item = Syntax<'t>> {
        self.tokens().filter(move |child| child.field_name() == name)
    }

    /// The nodes in another field of the parent. A node that fills no field has none, so a long list is never searched.
    pub fn siblings(self, field: &'t str) -> impl Iterator<Item = Syntax<'t>> {
        (!self.field_name().is_empty()).then(|| self.parent().fields(field)).into_iter().flatten()
    }

    /// The first child of a kind, which may be a keyword.
    pub fn child(self, kind: &str) -> Option<Syntax<'t>> {
        self.tokens().find(|child| child.kind() == kind)
    }

    pub fn has(self, kind: &str) -> bool {
        self.child(kind).is_some()
    }
}
