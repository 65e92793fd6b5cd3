//! Where a text's comments and strings are: from its syntax tree, or by a cautious scan where there is no grammar.

use std::ops::Range;

use tree_sitter::Tree;

use super::file_types::{Comments, FileType};

/// Byte ranges, each list in order.
#[derive(Default)]
pub(super) struct Spans {
    pub(super) comments: Vec<Range<usize>>,
    /// Text in which white space is data.
    pub(super) strings: Vec<Range<usize>>,
}

/// Comments that a compiler or the system acts on.
const DIRECTIVES: [&str; 6] = ["#!", "//go:", "// +build", "//export ", "/// <reference", "# syntax="];

impl Spans {
    pub(super) fn from_tree(tree: &Tree, text: &str) -> Self {
        let (mut spans, mut cursor) = (Self::default(), tree.walk());
        loop {
            let node = cursor.node();
            let is_string = node.is_named()
                && matches!(
                    node.kind(),
                    "string"
                        | "template_string"
                        | "template_literal_type"
                        | "raw_string_literal"
                        | "encapsed_string"
                        | "heredoc"
                        | "nowdoc"
                        | "shell_command_expression"
                        | "text"
                );
            if node.kind() == "comment" {
                spans.add_comment(node.byte_range(), text);
            } else if is_string {
                spans.strings.push(node.byte_range());
            }
            if is_string || !cursor.goto_first_child() {
                while !cursor.goto_next_sibling() {
                    if !cursor.goto_parent() {
                        return spans;
                    }
                }
            }
        }
    }

    /// When in doubt, takes text for a string, so that at worst a comment stays.
    pub(super) fn scan(file_type: FileType, text: &str) -> Self {
        let (mut spans, mut at) = (Self::default(), 0);
        while file_type.comments != Comments::Unknown && at < text.len() {
            let (before, rest) = text.split_at(at);
            if let Some(length) = string(file_type, before, rest) {
                spans.strings.push(at..at + length);
                at += length;
            } else if let Some(length) = comment(file_type.comments, before, rest) {
                // An odd quote after code suggests a string that was misread, as a nested one can be.
                if starts_line(before) || rest[..length].matches('"').count() % 2 == 0 {
                    spans.add_comment(at..at + length, text);
                }
                at += length;
            } else {
                at = text.ceil_char_boundary(at + if rest.starts_with('\\') { 2 } else { 1 });
            }
        }
        spans
    }

    fn add_comment(&mut self, range: Range<usize>, text: &str) {
        if !DIRECTIVES.iter().any(|directive| text[range.clone()].starts_with(directive)) {
            self.comments.push(range);
        }
    }
}

fn starts_line(before: &str) -> bool {
    before.trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|last| last == '\n')
}

/// The length of `rest` through the first `closer` after `from`, or all of it.
fn through(rest: &str, from: usize, closer: &str) -> usize {
    rest[from..].find(closer).map_or(rest.len(), |at| from + at + closer.len())
}

fn comment(style: Comments, before: &str, rest: &str) -> Option<usize> {
    let follows =
        |marks: &str| before.chars().next_back().is_none_or(|last| last.is_whitespace() || marks.contains(last));
    let is_line_comment = match style {
        Comments::Slashes => rest.starts_with("//") && follows(";,{})"),
        Comments::Dashes => rest.starts_with("--"),
        Comments::Hash => rest.starts_with('#') && !rest.starts_with("#{") && follows(""),
        Comments::HashLine => rest.starts_with('#') && starts_line(before),
        _ => false,
    };
    match style {
        _ if is_line_comment => Some(rest.find('\n').unwrap_or(rest.len())),
        Comments::Markup if rest.starts_with("<!--") => Some(through(rest, 4, "-->")),
        Comments::Slashes | Comments::Block | Comments::Dashes if rest.starts_with("/*") => {
            Some(through(rest, 2, "*/"))
        }
        _ => None,
    }
}

fn string(file_type: FileType, before: &str, rest: &str) -> Option<usize> {
    let follows_word = before.ends_with(char::is_alphanumeric);
    match (file_type.comments, rest.as_bytes()) {
        (Comments::Markup, [b'=', quote @ (b'"' | b'\''), ..]) => {
            Some(through(rest, 2, if *quote == b'"' { "\"" } else { "'" }))
        }
        (Comments::Markup, _) => {
            let verbatim = [("<![CDATA[", "]]>"), ("<script", "</script>"), ("<pre", "</pre>")];
            verbatim.iter().find(|(opener, _)| rest.starts_with(opener)).map(|(_, closer)| through(rest, 1, closer))
        }
        (Comments::Hash | Comments::HashLine, [b'<', b'<', ..]) => here_document(rest),
        (Comments::HashLine, _) => None,
        (_, [b'|' | b'>', ..]) if file_type.tag == "yaml" => block_scalar(before, rest),
        (_, [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..]) if file_type.tag != "sql" => {
            Some(through(rest, 3, &rest[..3]))
        }
        (_, [b'r', b'"' | b'#', ..]) if file_type.tag == "rust" => {
            let hashes = rest.len() - 1 - rest[1..].trim_start_matches('#').len();
            rest[1 + hashes..].starts_with('"').then(|| through(rest, hashes + 2, &format!("\"{}", &rest[1..=hashes])))
        }
        (_, [b'R', b'"', ..]) if file_type.tag == "cpp" => {
            rest.find('(').map(|open| through(rest, open, &format!("){}\"", &rest[2..open])))
        }
        (_, [b'@', b'"', ..]) if file_type.tag == "csharp" => Some(through(rest, 2, "\"")),
        // A quote that does not close at once starts a lifetime.
        (_, [b'\'', ..])
            if file_type.tag == "rust" && !rest.starts_with("'\\") && rest.chars().nth(2) != Some('\'') =>
        {
            None
        }
        (_, [b'\'', ..]) if follows_word && matches!(file_type.tag, "yaml" | "cpp") => None,
        (Comments::Dashes, [b'\'', ..]) => Some(through(rest, 1, "'")),
        (_, [b'\'', ..]) if matches!(file_type.tag, "bash" | "toml" | "yaml") => Some(through(rest, 1, "'")),
        (_, [quote @ (b'"' | b'\''), ..]) => {
            let mut is_escaped = false;
            let end = rest.bytes().skip(1).position(|byte| {
                let closes = byte == *quote && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                closes
            });
            Some(end.map_or(rest.len(), |end| end + 2))
        }
        _ => None,
    }
}

/// `<<WORD`, through the line that holds only that word.
fn here_document(rest: &str) -> Option<usize> {
    let tail = rest[2..].trim_start_matches(['-', '~', ' ', '\'', '"']);
    let word = tail.split(|character: char| !character.is_alphanumeric() && character != '_').next()?;
    if !word.starts_with(|first: char| first.is_uppercase() || (first.is_alphabetic() && !rest.starts_with("<< "))) {
        return None;
    }
    let body: usize = rest.split_inclusive('\n').take_while(|line| line.trim() != word).map(str::len).sum();
    Some(through(rest, body, word))
}

/// YAML's `|` or `>`, through the lines that are indented further than its own.
fn block_scalar(before: &str, rest: &str) -> Option<usize> {
    let tail = rest[1..].trim_start_matches(|mark: char| mark.is_ascii_digit() || "+- ".contains(mark));
    if !tail.starts_with(['\n', '#']) {
        return None;
    }
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let depth = indent(before.rsplit('\n').next()?);
    let mut lines = rest.split_inclusive('\n');
    let header = lines.next()?.len();
    let body: usize = lines.take_while(|line| line.trim().is_empty() || indent(line) > depth).map(str::len).sum();
    Some(rest[..header + body].trim_end().len())
}
