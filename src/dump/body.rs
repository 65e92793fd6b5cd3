//! A file's text as a dump shows it: whole, or some of its lines with their numbers.

use std::ops::{Range, RangeInclusive};

use super::spans::Spans;

/// Stands for lines that are not shown.
pub(super) const GAP: &str = "⋮";

#[derive(Default)]
pub struct Body {
    pub text: String,
    /// Each line's number in the file, if it has one. Empty when the text is the whole file.
    numbers: Vec<Option<usize>>,
}

/// What to drop from a text.
pub(super) struct Cuts<'a> {
    /// The lines to keep, or none to keep all.
    pub(super) lines: &'a [RangeInclusive<usize>],
    pub(super) comments: bool,
    pub(super) blank_space: bool,
    pub(super) indentation: bool,
}

impl Body {
    pub(super) fn whole(text: String) -> Self {
        Self { text, numbers: Vec::new() }
    }

    /// The text less the cuts, none of which touches a string.
    pub(super) fn cut(text: &str, spans: &Spans, cuts: &Cuts) -> Self {
        let mut body = Self::default();
        let mut wanted = cuts.lines.to_vec();
        wanted.sort_by_key(|lines| *lines.start());
        let mut wanted = wanted.into_iter().peekable();
        let (mut start, mut in_gap) = (0, false);
        for (line, number) in text.split_inclusive('\n').zip(1..) {
            let range = start..start + line.trim_end_matches('\n').len();
            start += line.len();
            while wanted.next_if(|lines| *lines.end() < number).is_some() {}
            if !cuts.lines.is_empty() && !wanted.peek().is_some_and(|lines| lines.contains(&number)) {
                if !in_gap && !line.trim().is_empty() {
                    body.push(None, GAP);
                    in_gap = true;
                }
                continue;
            }
            in_gap = false;
            let comments = if cuts.comments { overlapping(&spans.comments, &range) } else { &[] };
            let line = without(text, &range, comments);
            let (starts_in_string, ends_in_string) =
                (is_inside(&spans.strings, range.start), is_inside(&spans.strings, range.end));
            let tidies = cuts.blank_space || !comments.is_empty();
            let line = if tidies && !ends_in_string { line.trim_end() } else { &line };
            let line = if cuts.indentation && !starts_in_string { line.trim_start() } else { line };
            if !(tidies && line.is_empty()) || starts_in_string {
                body.push(Some(number), line);
            }
        }
        body
    }

    pub(super) fn push(&mut self, number: Option<usize>, line: &str) {
        self.text.extend([line, "\n"]);
        self.numbers.push(number);
    }

    pub fn lines(&self) -> impl Iterator<Item = (Option<usize>, &str)> {
        self.text
            .lines()
            .enumerate()
            .map(|(index, line)| (self.numbers.get(index).copied().unwrap_or(Some(index + 1)), line))
    }
}

fn overlapping<'a>(spans: &'a [Range<usize>], line: &Range<usize>) -> &'a [Range<usize>] {
    &spans[spans.partition_point(|span| span.end <= line.start)..spans.partition_point(|span| span.start <= line.end)]
}

fn is_inside(spans: &[Range<usize>], offset: usize) -> bool {
    spans.get(spans.partition_point(|span| span.end <= offset)).is_some_and(|span| span.start < offset)
}

/// A line without its comments. A blank takes the place of one that stood between two tokens.
fn without(text: &str, line: &Range<usize>, comments: &[Range<usize>]) -> String {
    let (mut kept, mut from) = (String::new(), line.start);
    for comment in comments {
        kept.push_str(&text[from..comment.start.max(from)]);
        from = comment.end.min(line.end);
        let rest = &text[from..line.end];
        if kept.is_empty() || kept.ends_with([' ', '\t']) {
            from += rest.len() - rest.trim_start().len();
        } else if !rest.starts_with([' ', '\t', ')', '}', ',', ';']) {
            kept.push(' ');
        }
    }
    kept + &text[from..line.end]
}
