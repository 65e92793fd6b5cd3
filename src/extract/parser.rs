//! Tree-sitter's parser, with a bound on its work: some texts cost it the square of their length.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use tree_sitter::{Language, ParseOptions, ParseState, Tree};

/// The processor time that a parse may take at once, and for each byte that it gets past. Real code needs a twentieth.
const ALLOWANCE: (Duration, Duration) = (Duration::from_secs(3), Duration::from_micros(3));

pub struct Parser {
    inner: tree_sitter::Parser,
    allowance: (Duration, Duration),
}

impl Parser {
    pub fn new(language: &Language) -> Parser {
        let mut inner = tree_sitter::Parser::new();
        inner.set_language(language).expect("the grammar was built for this tree-sitter");
        Parser { inner, allowance: ALLOWANCE }
    }

    /// `None` if the text takes too long. An earlier tree must have been told of each edit.
    pub fn parse(&mut self, text: impl AsRef<[u8]>, earlier: Option<&Tree>) -> Option<Tree> {
        let (text, (at_once, per_byte)) = (text.as_ref(), self.allowance);
        let (wall, processor) = (Instant::now(), ThreadTime::now());
        // Processor time decides, so that a busy machine skips no file. The wall clock is only cheaper to read.
        let mut check = |state: &ParseState| {
            let allowed = at_once + per_byte * state.current_byte_offset() as u32;
            let is_late = wall.elapsed() > allowed && processor.elapsed() > allowed;
            if is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut check);
        let tree =
            self.inner.parse_with_options(&mut |at, _| text.get(at..).unwrap_or_default(), earlier, Some(options));
        // Otherwise the next parse would resume one that was stopped.
        self.inner.reset();
        tree
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parse_past_its_allowance_is_stopped_and_the_next_starts_afresh() {
        let mut parser = Parser::new(&tree_sitter_javascript::LANGUAGE.into());
        parser.allowance = Default::default();
        assert!(parser.parse("/* a\n".repeat(100_000), None).is_none());
        parser.allowance = ALLOWANCE;
        let tree = parser.parse("a", None).unwrap();
        assert_eq!(tree.root_node().to_sexp(), "(program (expression_statement (identifier)))");
    }
}
