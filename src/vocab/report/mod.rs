//! A check's report, written for people and for CI systems.

mod ci;
mod findings;
pub mod text;

use std::io::{self, Write};

use serde::Serialize;

use super::Report;
use crate::render::escape;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    /// For GitHub code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// A GitLab Code Quality report
    Gitlab,
    /// A test report, with a case for each concept and rule
    Junit,
}

/// The text format leaves the report's [`Report::problems`] to its caller; the others hold them.
pub fn write(report: &Report, format: Format, out: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::Text => out.write_all(text::check(report).as_bytes()),
        Format::Json => write_json(report, out),
        Format::Sarif => write_json(&ci::sarif(report), out),
        Format::Github => ci::github(report, out),
        Format::Gitlab => write_json(&ci::gitlab(report), out),
        Format::Junit => ci::junit(report, out),
    }
}

/// Indented JSON that is also safe on a terminal.
pub fn write_json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_string_pretty(value)?.lines().try_for_each(|line| writeln!(out, "{}", escape::json(line)))
}
