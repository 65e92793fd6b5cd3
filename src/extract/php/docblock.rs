//! A docblock's tags.

use std::ops::Range;

use super::Walker;
use super::type_syntax::Reader;
use crate::extract::tree::Syntax;

#[derive(Default)]
pub struct Docblock<'t> {
    pub range: Option<Range<usize>>,
    /// In the order of the text, but with `@psalm-` and then `@phpstan-` tags last: of two that disagree, the later wins.
    tags: Vec<Tag<'t>>,
}

pub struct Tag<'t> {
    /// Without its `@` or a tool's prefix.
    pub name: &'t str,
    pub start: usize,
    pub body: Reader<'t>,
    precedence: u8,
}

impl<'t> Docblock<'t> {
    pub fn read(source: &'t str, comment: Range<usize>) -> Docblock<'t> {
        let text = source.get(comment.clone()).unwrap_or_default();
        let text = text.strip_suffix("*/").unwrap_or(text);
        let starts_line = |at: &usize| {
            let before = text.as_bytes()[..*at].iter().rev().find(|byte| !b" \t*/".contains(byte));
            before.is_none_or(|&byte| byte == b'\n')
        };
        let starts = memchr::memchr_iter(b'@', text.as_bytes()).filter(starts_line).map(|at| comment.start + at);
        let mut starts = starts.peekable();
        let mut tags = Vec::new();
        while let Some(start) = starts.next() {
            let end = starts.peek().copied().unwrap_or(comment.start + text.len());
            let mut body = Reader::new(source.get(..end).unwrap_or_default(), start + 1);
            let word = body.word();
            let (name, precedence) = match word.split_once('-') {
                Some(("psalm", name)) => (name, 1),
                Some(("phpstan", name)) => (name, 2),
                _ => (word, 0),
            };
            tags.push(Tag { name, start, body, precedence });
        }
        tags.sort_by_key(|tag| tag.precedence);
        Docblock { range: Some(comment), tags }
    }

    pub fn tags(&self, names: &[&str]) -> impl Iterator<Item = &Tag<'t>> {
        self.tags.iter().filter(move |tag| names.contains(&tag.name))
    }

    /// A reader for the text of each tag with one of these names.
    pub fn bodies(&self, names: &[&str]) -> impl Iterator<Item = Reader<'t>> {
        self.tags(names).map(|tag| tag.body.clone())
    }
}

/// Where a declaration starts, after its attributes.
pub fn after_attributes(declaration: Syntax<'_>) -> usize {
    declaration.tokens().find(|token| token.kind() != "attribute_list").unwrap_or(declaration).start()
}

impl<'t> Walker<'_, 't> {
    /// The comments that lead up to a byte, nearest first.
    pub(super) fn comments_before(&self, byte: usize) -> impl Iterator<Item = Range<usize>> + use<'t> {
        let tree = self.out.tree;
        std::iter::successors(tree.comment_before(byte), move |next| tree.comment_before(next.start))
    }

    /// A declaration's docblock, which may stand before its attributes or after them, and before other comments.
    pub(super) fn docblock(&self, declaration: Syntax<'t>) -> Docblock<'t> {
        let tree = self.out.tree;
        let inner = Some(after_attributes(declaration)).filter(|&start| start != declaration.start());
        let mut comments = inner.into_iter().chain([declaration.start()]).flat_map(|byte| self.comments_before(byte));
        let comment = comments.find(|comment| tree.slice(comment.clone()).starts_with("/**"));
        comment.map(|comment| Docblock::read(tree.source, comment)).unwrap_or_default()
    }
}
