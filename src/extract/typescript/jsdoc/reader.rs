//! The words and signs of a doc comment, which may run over lines that start with `*`.

use std::ops::Range;

use crate::extract::tree::Draft;

/// Types nested deeper than this are not read.
const MAX_NESTING: u32 = 48;

#[derive(Clone, Copy)]
pub struct Reader<'t> {
    /// The file's text, cut off where the reader must stop.
    text: &'t str,
    /// Just past what was last read.
    pub at: usize,
    nesting: u32,
}

impl<'t> Reader<'t> {
    pub fn new(source: &'t str, range: Range<usize>) -> Reader<'t> {
        Reader { text: source.get(..range.end).unwrap_or_default(), at: range.start, nesting: 0 }
    }

    /// Where the next word or sign starts.
    pub fn start(&self) -> usize {
        let (mut at, mut in_margin) = (self.at, false);
        while let Some(&byte) = self.text.as_bytes().get(at) {
            match byte {
                b'\n' => in_margin = true,
                b'*' if in_margin => in_margin = false,
                b' ' | b'\t' | b'\r' => {}
                _ => break,
            }
            at += 1;
        }
        at
    }

    pub fn rest(&self) -> &'t str {
        self.text.get(self.start()..).unwrap_or_default()
    }

    pub fn text(&self, draft: &Draft) -> &'t str {
        &self.text[draft.range.clone()]
    }

    pub fn eat(&mut self, sign: &str) -> bool {
        let is_next = self.rest().starts_with(sign);
        if is_next {
            self.at = self.start() + sign.len();
        }
        is_next
    }

    pub fn expect(&mut self, sign: &str) -> Option<()> {
        self.eat(sign).then_some(())
    }

    pub fn next_word(&self) -> &'t str {
        let rest = self.rest();
        &rest[..rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len())]
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.next_word() == word && self.eat(word)
    }

    pub fn word(&mut self, kind: &'static str) -> Option<Draft> {
        let (start, word) = (self.start(), self.next_word());
        (!word.is_empty() && self.eat(word)).then(|| self.since(start, kind, []))
    }

    pub fn string(&mut self) -> Option<Draft> {
        let (start, rest) = (self.start(), self.rest());
        let quote = rest.chars().next().filter(|quote| matches!(quote, '"' | '\'' | '`'))?;
        self.at = start + rest[1..].find(quote)? + 2;
        Some(self.since(start, "string", []))
    }

    /// A node from that byte to what was last read.
    pub fn since(&self, start: usize, kind: &'static str, children: impl IntoIterator<Item = Draft>) -> Draft {
        Draft::new(kind, start..self.at.max(start), children)
    }

    /// Items with commas or semicolons between them, and the closing sign.
    pub fn list(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Option<Draft>) -> Option<Vec<Draft>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            _ = self.eat(",") || self.eat(";");
        }
        Some(items)
    }

    /// Counts a level of nesting, until the enclosing [`Reader::nested`] ends.
    pub fn deepen(&mut self) -> Option<()> {
        self.nesting += 1;
        (self.nesting <= MAX_NESTING).then_some(())
    }

    pub fn nested(&mut self, read: impl FnOnce(&mut Self) -> Option<Draft>) -> Option<Draft> {
        let outer = self.nesting;
        let draft = self.deepen().and_then(|()| read(self));
        self.nesting = outer;
        draft
    }

    /// Moves past the sign that closes one just read.
    pub fn skip_group(&mut self, open: u8, close: u8) {
        let mut depth = 1;
        while let Some(&byte) = self.text.as_bytes().get(self.at).filter(|_| depth > 0) {
            depth += i32::from(byte == open) - i32::from(byte == close);
            self.at += 1;
        }
    }
}

pub fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}
