//! Parses valid source that the grammar rejects, by rewriting what it does not know with text of the same length.
//!
//! Names and lines are read from the original text, so only the tree's shape changes.

use std::sync::LazyLock;

use regex::bytes::Regex;
use tree_sitter::Tree;

use crate::extract::parser::Parser;

/// A string, a comment, the start of a list of type parameters, or a character that matters to a rewrite.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let strings = r#""{3}(?:\\.|[^\\])*?"{3}|'{3}(?:\\.|[^\\])*?'{3}|"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'"#;
    let others = r"#[^\n]*|\\\r?\n|\b(?:class|def|type)[ \t]+\w+[ \t]*\[|[\[\](){}=\n]";
    Regex::new(&format!("(?s-u){strings}|{others}")).expect("the pattern is valid")
});

pub fn parse(parser: &mut Parser, text: &str) -> Option<Tree> {
    let tree = parser.parse(text, None)?;
    if !tree.root_node().has_error() {
        return Some(tree);
    }
    rewrite(text.as_bytes()).and_then(|rewritten| parser.parse(rewritten, None)).or(Some(tree))
}

/// None if the brackets do not match, since one left open would join all the lines after it.
fn rewrite(text: &[u8]) -> Option<Vec<u8>> {
    let (mut rewritten, mut depth, mut is_in_header) = (text.to_vec(), 0u32, false);
    for token in TOKEN.find_iter(text) {
        match token.as_bytes() {
            [b'(' | b'[' | b'{'] => depth += 1,
            [b')' | b']' | b'}'] => depth = depth.checked_sub(1)?,
            [b'c' | b'd' | b't', ..] => (depth, is_in_header) = (depth + 1, true),
            // `class Box[T = int]`: the default reads as a bound.
            [b'='] if is_in_header && depth == 1 => rewritten[token.start()] = b':',
            // Inside brackets, the grammar may take a line that is indented less for the end of the block.
            [b'\n' | b'#', ..] if depth > 0 => rewritten[token.range()].fill(b' '),
            _ => {}
        }
        is_in_header &= depth > 0;
    }
    (depth == 0).then_some(rewritten)
}
