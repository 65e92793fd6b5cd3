//! Keeps work in progress from spoiling the code around it, in any language.
//!
//! A conflict's markers, or a block with a bracket left open, can make the parser misread the rest of the file. They
//! are blanked, which keeps every offset, and the result is used only if it has no error left.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::Language;

/// A tree without errors, of all but the unfinished part.
pub struct Salvage {
    pub tree: Tree,
    pub byte: usize,
    pub message: &'static str,
}

/// `tree` is the text's own.
pub fn salvage(language: &Language, text: &str, tree: &Tree) -> Option<Salvage> {
    if !tree.root_node().has_error() {
        return None;
    }
    let without = |parts: &[Range<usize>], message| {
        let byte = parts.first()?.start;
        let tree = language.parse(&blanked(text, parts)).filter(|tree| !tree.root_node().has_error())?;
        Some(Salvage { tree, byte, message })
    };
    let Conflicts { markers, all_but_ours } = conflicts(text);
    without(&markers, "merge conflict; both sides are indexed")
        .or_else(|| without(&all_but_ours, "merge conflict; only the first side is indexed"))
        .or_else(|| without(&[unfinished_block(text, tree)?], "a bracket is left open; this block is not indexed"))
}

/// The parts are whole lines, in order.
fn blanked(text: &str, parts: &[Range<usize>]) -> String {
    let mut rest = String::with_capacity(text.len());
    for part in parts {
        rest.push_str(&text[rest.len()..part.start]);
        rest.extend(text[part.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    }
    let end = &text[rest.len()..];
    rest + end
}

/// Each line from the one that starts at this byte.
fn lines(text: &str, mut start: usize) -> impl Iterator<Item = (Range<usize>, &str)> {
    text[start..].split_inclusive('\n').map(move |line| {
        start += line.len();
        (start - line.len()..start, line)
    })
}

#[derive(Default)]
struct Conflicts {
    /// With the common ancestor's lines, where git shows them.
    markers: Vec<Range<usize>>,
    all_but_ours: Vec<Range<usize>>,
}

fn conflicts(text: &str) -> Conflicts {
    let (mut found, mut last_marker) = (Conflicts::default(), ">>>>>>>");
    for (range, line) in lines(text, 0) {
        let marker = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].into_iter().find(|marker| line.starts_with(marker));
        let marker = marker.filter(|marker| *marker == "<<<<<<<" || last_marker != ">>>>>>>");
        last_marker = marker.unwrap_or(last_marker);
        if marker.is_some() || last_marker == "|||||||" {
            found.markers.push(range.clone());
        }
        if marker.is_some() || matches!(last_marker, "|||||||" | "=======") {
            found.all_but_ours.push(range);
        }
    }
    found
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// The outermost block that breaks off where the innermost does, unless more would be lost than saved.
fn unfinished_block(text: &str, tree: &Tree) -> Option<Range<usize>> {
    const MOST_LEVELS: usize = 8;
    let mut blocks =
        open_statements(text, tree)?.into_iter().rev().take(MOST_LEVELS).map_while(|it| block_at(text, it));
    let innermost = blocks.next()?;
    let block = blocks.take_while(|outer| outer.end == innermost.end).last().unwrap_or(innermost);
    Some(block).filter(|block| block.len() <= text.len() / 2)
}

/// Where the statements start whose brackets are open at the end, or when one meets a closer that is not its own.
fn open_statements(text: &str, tree: &Tree) -> Option<Vec<usize>> {
    let mut lines = lines(text, 0).map(|(range, line)| (range, indentation(line))).peekable();
    // The closer that each open bracket wants, and its statement: a line's start and indentation.
    let (mut open, mut statement) = (Vec::new(), (0, 0));
    for token in tokens(tree).filter(|token| !token.byte_range().is_empty()) {
        while lines.next_if(|(line, _)| line.end <= token.start_byte()).is_some() {}
        let (line, depth) = lines.peek()?;
        let starts_line = line.start + depth == token.start_byte();
        if starts_line && token.kind() != "{" {
            statement = (line.start, *depth);
        }
        match token.kind().as_bytes() {
            [.., b'('] => open.push((b')', statement)),
            [.., b'['] => open.push((b']', statement)),
            [.., b'{'] => open.push((b'}', statement)),
            [closer @ (b')' | b']' | b'}')] => {
                let (wanted, opener) = *open.last()?;
                if wanted != *closer || (starts_line && *depth < opener.1) {
                    break;
                }
                open.pop();
                statement = opener;
            }
            _ => {}
        }
    }
    Some(open.into_iter().map(|(_, (start, _))| start).collect())
}

fn tokens(tree: &Tree) -> impl Iterator<Item = Node<'_>> {
    let (mut cursor, mut is_done) = (tree.walk(), false);
    std::iter::from_fn(move || {
        while !is_done && cursor.goto_first_child() {}
        let token = (!is_done).then(|| cursor.node());
        while !is_done && !cursor.goto_next_sibling() {
            is_done = !cursor.goto_parent();
        }
        token
    })
}

/// The line that starts at this byte and those that belong to it, if any code follows them.
fn block_at(text: &str, start: usize) -> Option<Range<usize>> {
    let depth = indentation(&text[start..]);
    let is_outside = |line: &str| {
        let continues = indentation(line) == depth && line.trim_start().starts_with([')', ']', '}', '{']);
        indentation(line) <= depth && !continues && !line.trim().is_empty()
    };
    let (next, _) = lines(text, start).skip(1).find(|(_, line)| is_outside(line))?;
    Some(start..next.start)
}
