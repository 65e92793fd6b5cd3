//! Answers as text, tables, JSON and graphs. Nothing here reads the index.

pub mod escape;
mod graph;
mod json;
mod table;
mod text;

use std::io::{self, Write};

pub(crate) use graph::Graph;
pub use json::{row_to_json, to_json, write_json};

use crate::query::{Answer, Place, Tier};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A row a line, starting with path:line:column
    #[default]
    Text,
    /// A header, then tab-separated rows
    Tsv,
    /// A header, then comma-separated rows
    Csv,
    /// One object, with the rows, totals and notes
    Json,
    /// An object a line
    Jsonl,
    /// Distinct paths, one a line
    Files,
    /// A Graphviz graph
    Dot,
    /// A Mermaid flowchart
    Mermaid,
}

impl Format {
    /// Whether it draws [`Answer::links`].
    pub fn is_graph(self) -> bool {
        matches!(self, Format::Dot | Format::Mermaid)
    }
}

/// Gives the line of source at a place.
pub type SourceLines<'a> = &'a dyn Fn(&Place) -> Option<String>;

/// The choices that only the text format has.
#[derive(Clone, Copy, Default)]
pub struct TextOptions<'a> {
    pub colour: bool,
    /// Shows each row's line of source under it.
    pub source: Option<SourceLines<'a>>,
}

/// Writes the rows. Only JSON includes the totals and notes.
pub fn write(answer: &Answer, format: Format, options: TextOptions, out: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::Text => text::write(answer, options, out),
        Format::Tsv => table::write_tsv(answer, out),
        Format::Csv => table::write_csv(answer, out),
        Format::Json => json::write_answer(answer, out),
        Format::Jsonl => answer.rows.iter().try_for_each(|row| write_json(&row_to_json(answer, row), out)),
        Format::Files => table::write_files(answer, out),
        Format::Dot => graph::write_dot(answer, out),
        Format::Mermaid => graph::write_mermaid(answer, out),
    }
}

/// Such as `20 of 193 rows (180 exact, 13 inferred)`.
pub fn totals(answer: &Answer) -> String {
    let total = answer.total();
    let shown = if answer.rows.len() < total { format!("{} of ", answer.rows.len()) } else { String::new() };
    let tiers = Tier::ALL.iter().zip(answer.totals).filter(|(_, count)| *count > 0);
    let tiers: Vec<String> = tiers.map(|(tier, count)| format!("{count} {tier}")).collect();
    let tiers = if total == 0 { String::new() } else { format!(" ({})", tiers.join(", ")) };
    format!("{shown}{total} {}{tiers}", if total == 1 { "row" } else { "rows" })
}
