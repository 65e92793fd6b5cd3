//! Parses valid source that the grammar rejects, by rewriting what it does not know with text of the same length.
//!
//! Byte offsets are kept, so names are read from the original text. No rewrite touches a quote or a comment's
//! marker, so one that lands in a string or a comment changes nothing.

use std::sync::LazyLock;

use regex::bytes::Regex;
use tree_sitter::Tree;

use crate::extract::parser::Parser;

/// Each gap, and what fills its first group.
const GAPS: [(&str, u8); 9] = [
    (r"(\(\s*void\s*\))", b' '),
    // A function or constant named `enum`.
    (r"\b(enum)\s*[(;:]", b'_'),
    // A function named like a type or a modifier.
    (r"\b(readonly|iterable|object|mixed|string|int|float|bool|void|never)\(", b'_'),
    (r"\bdefault\s*(,)\s*=>", b' '),
    (r"\{\s*(;)\s*(?:case|default)\b", b' '),
    // `<?= $first, $second ?>`
    (r"<\?=(?:[^,()\[\]?]|\([^()]*\))*(,)", b';'),
    (r"\bas\s+(final\s*)\w*\s*;", b'_'),
    // Several traits, or a qualified one.
    (r"\binsteadof\s+([\w\\][\w\\,\s]*\w)\s*;", b'_'),
    (r"\bdeclare\s*\(\s*\w+\s*=\s*\w+(\s*,[\w\s=,]*)\)", b' '),
];

static PATTERNS: LazyLock<[(Regex, u8); GAPS.len()]> = LazyLock::new(|| {
    GAPS.map(|(pattern, fill)| (Regex::new(&format!("(?i-u){pattern}")).expect("the pattern is valid"), fill))
});

/// Each look-up in the tree may cost its width.
const MAX_HALTS: usize = 16;

/// Everything after it is data.
static HALT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i-u)__halt_compiler\s*\(\s*\)\s*(?:;|\?>)").expect("the pattern is valid"));

pub fn parse(parser: &mut Parser, mut text: &str) -> Option<Tree> {
    let mut tree = parser.parse(text, None)?;
    let is_code = |start: usize| {
        tree.root_node().descendant_for_byte_range(start, start + 1).is_some_and(|node| node.kind() == "name")
    };
    if let Some(halt) = HALT.find_iter(text.as_bytes()).take(MAX_HALTS).find(|halt| is_code(halt.start())) {
        text = &text[..halt.end()];
        tree = parser.parse(text, None)?;
    }
    if !tree.root_node().has_error() {
        return Some(tree);
    }
    let mut rewritten = text.as_bytes().to_vec();
    for (pattern, fill) in PATTERNS.iter() {
        for gap in pattern.captures_iter(text.as_bytes()).filter_map(|groups| groups.get(1)) {
            rewritten[gap.range()].fill(*fill);
        }
    }
    if rewritten == text.as_bytes() { Some(tree) } else { parser.parse(&rewritten, None) }
}
