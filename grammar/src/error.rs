//! The one error type of the language: a message, where it applies, and a likely fix.

use std::fmt::Display;
use std::sync::Arc;

use miette::{Diagnostic, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use crate::ast::{SourceText, Span};

#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub message: String,
    pub span: Option<Span>,
    pub help: Option<String>,
}

impl Error {
    pub fn new(message: impl Into<String>, span: &Span) -> Error {
        Error { span: Some(span.clone()), ..Error::unplaced(message) }
    }

    pub fn unplaced(message: impl Into<String>) -> Error {
        Error { message: message.into(), span: None, help: None }
    }

    pub fn with_help(self, help: impl Into<String>) -> Error {
        Error { help: Some(help.into()), ..self }
    }

    /// Replaces the help with the candidates nearest to `name`, if any is near.
    pub fn suggesting<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Error {
        let quoted: Vec<String> = nearest(name, candidates).iter().map(|near| format!("`{near}`")).collect();
        if quoted.is_empty() { self } else { self.with_help(format!("did you mean {}?", quoted.join(" or "))) }
    }
}

/// Up to three candidates that `name` could be a misspelling of, the nearest first.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let wanted = name.to_lowercase();
    let allowed = (wanted.chars().count() / 3).clamp(1, 4);
    let mut near: Vec<(usize, &str)> = candidates
        .into_iter()
        .filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&wanted, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .collect();
    near.sort_unstable();
    near.dedup();
    near.into_iter().take(3).map(|(_, candidate)| candidate).collect()
}

impl Span {
    /// All of a text that did not come through the parser.
    pub fn whole(name: &str, text: &str) -> Span {
        let source = Arc::new(SourceText { name: name.to_owned(), text: text.to_owned() });
        Span { source, start: 0, end: text.len() }
    }

    /// The line that the span starts on, from 1.
    pub fn line(&self) -> usize {
        self.source.text[..self.start].matches('\n').count() + 1
    }

    pub(crate) fn to(&self, last: &Span) -> Span {
        Span { end: last.end, ..self.clone() }
    }
}

impl Diagnostic for Error {
    fn help<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        self.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.span.as_ref().map(|span| &*span.source as _)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let span = self.span.as_ref()?;
        Some(Box::new(std::iter::once(LabeledSpan::underline(span.start..span.end))))
    }
}

impl SourceCode for SourceText {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let found = self.text.read_span(span, lines_before, lines_after)?;
        let (data, span) = (found.data(), *found.span());
        let name = self.name.clone();
        Ok(Box::new(MietteSpanContents::new_named(name, data, span, found.line(), found.column(), found.line_count())))
    }
}
