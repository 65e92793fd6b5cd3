//! A rough tokeniser, for text whose syntax tree cannot be trusted.
//!
//! It knows nothing of JSX. A quote or slash that it misreads there costs no more than the rest of the line.

use std::ops::Range;

#[derive(Clone, Copy, Default)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) start: usize,
    pub(super) starts_line: bool,
    /// The innermost bracket that is open here: `(`, `[`, `{`, a backtick for `${`, or zero.
    pub(super) within: u8,
    /// For a `(`, `[`, `{` or `<`, the index of the token that closes it.
    pub(super) closer: Option<usize>,
}

impl Token<'_> {
    pub(super) fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub(super) fn is_word(&self) -> bool {
        self.text.bytes().next().is_some_and(is_word_byte)
    }

    pub(super) fn is_string(&self) -> bool {
        self.text.starts_with(['"', '\''])
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'#') || !byte.is_ascii()
}

/// Words, literals, `=>`, `...` and single punctuation marks, without comments.
pub(super) fn tokenise(text: &str) -> Vec<Token<'_>> {
    let bytes = text.as_bytes();
    let mut tokens: Vec<Token> = Vec::new();
    // Each open bracket, with its token and the number of `<` that were open before it.
    let mut open: Vec<(u8, usize, usize)> = Vec::new();
    let mut angles = Vec::new();
    let (mut start, mut starts_line) = (0, true);
    while let Some(&first) = bytes.get(start) {
        let rest = &bytes[start..];
        if let Some(length) = trivia(rest) {
            starts_line |= rest[..length].contains(&b'\n');
            start += length;
            continue;
        }
        let (within, _, outer_angles) = open.last().copied().unwrap_or_default();
        let length = match rest {
            [b'"' | b'\'', ..] => quoted(rest),
            [b'`', ..] => template(rest),
            [b'}', ..] if within == b'`' => template(rest),
            [b'/', ..] if tokens.last().is_none_or(precedes_operand) => quoted(rest),
            [b'=', b'>', ..] => 2,
            [b'.', b'.', b'.', ..] => 3,
            _ => rest.iter().take_while(|byte| is_word_byte(**byte)).count().max(1),
        };
        let (index, token) = (tokens.len(), &text[start..start + length]);
        tokens.push(Token { text: token, start, starts_line, within, closer: None });
        match first {
            b'(' | b'[' | b'{' => open.push((first, index, angles.len())),
            b')' | b']' | b'}' => {
                if let Some((_, opener, outer_angles)) = open.pop() {
                    tokens[opener].closer = Some(index);
                    angles.truncate(outer_angles);
                }
            }
            b'<' => angles.push(index),
            b'>' if angles.len() > outer_angles => {
                angles.pop().into_iter().for_each(|at| tokens[at].closer = Some(index))
            }
            _ => {}
        }
        if matches!(first, b'`' | b'}') && token.ends_with("${") {
            open.push((b'`', index, angles.len()));
        }
        (start, starts_line) = (start + length, false);
    }
    tokens
}

/// The length of the white space or comment that `rest` starts with.
fn trivia(rest: &[u8]) -> Option<usize> {
    match rest {
        [b'/', b'/', ..] => Some(memchr::memchr(b'\n', rest).unwrap_or(rest.len())),
        [b'/', b'*', body @ ..] => Some(memchr::memmem::find(body, b"*/").map_or(rest.len(), |end| end + 4)),
        _ => Some(rest.len() - rest.trim_ascii_start().len()).filter(|length| *length > 0),
    }
}

/// Whether a slash after this token starts a regular expression.
fn precedes_operand(token: &Token) -> bool {
    let ends_operand = token.is_word() || token.is_string() || token.text.ends_with([')', ']', '}', '<', '`']);
    !ends_operand || matches!(token.text, "return" | "case" | "typeof" | "yield" | "await")
}

/// The length of a string or a regular expression.
fn quoted(rest: &[u8]) -> usize {
    let (mut at, mut in_class) = (1, false);
    while let Some(&byte) = rest.get(at) {
        match byte {
            b'\\' => at += 1,
            b'\n' => return at,
            b'[' | b']' if rest[0] == b'/' => in_class = byte == b'[',
            _ if byte == rest[0] && !in_class => return at + 1,
            _ => {}
        }
        at += 1;
    }
    rest.len()
}

/// The length of a template's text, up to its end or its next substitution.
fn template(rest: &[u8]) -> usize {
    let mut at = 1;
    while at < rest.len() {
        match rest[at..] {
            [b'\\', ..] => at += 2,
            [b'`', ..] => return at + 1,
            [b'$', b'{', ..] => return at + 2,
            _ => at += 1,
        }
    }
    rest.len()
}
