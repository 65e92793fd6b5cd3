//! Rows for people: a place that an editor can open, then what is there.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::{TextOptions, escape};
use crate::query::{Answer, Cell, Row, Shape, Tier, label};

const PLACE: Style = AnsiColor::Cyan.on_default();
const NAME: Style = Style::new().bold();
const ASIDE: Style = Style::new().dimmed();
const DOUBT: Style = AnsiColor::Yellow.on_default();

/// A minified file's line is no use past this many characters.
const LONGEST_SOURCE_LINE: usize = 200;

pub(super) fn write(answer: &Answer, options: TextOptions, out: &mut dyn Write) -> io::Result<()> {
    let paint = |style: Style, text: &str| {
        let style = if options.colour { style } else { Style::new() };
        format!("{style}{}{style:#}", escape::line(text))
    };
    for row in &answer.rows {
        let place = answer.place(row);
        let mut parts: Vec<String> = place.iter().map(|place| paint(PLACE, &place.to_string())).collect();
        let described = describe(answer, row, &paint, &mut parts);
        for (column, cell) in answer.columns.iter().zip(&row.cells).skip(described) {
            parts.push(paint(ASIDE, &format!("{column}={cell}")));
        }
        if row.tier != Tier::Exact {
            parts.push(paint(DOUBT, &format!("[{}]", row.tier)));
        }
        writeln!(out, "{}", parts.join("  "))?;
        if let Some(line) = options.source.zip(place).and_then(|(source, place)| source(&place)) {
            let line: String = line.trim().replace('\t', " ").chars().take(LONGEST_SOURCE_LINE).collect();
            writeln!(out, "    {}", escape::line(&line))?;
        }
    }
    Ok(())
}

/// Adds the main parts of a row, and says how many of its cells they cover.
fn describe(answer: &Answer, row: &Row, paint: &dyn Fn(Style, &str) -> String, parts: &mut Vec<String>) -> usize {
    let name = |cell: &Cell| paint(NAME, &label(cell).to_string());
    match (answer.shape, &row.cells[..]) {
        (Shape::Set, [member, ..]) => {
            parts.push(match member {
                Cell::File(_) => member.kind().to_owned(),
                Cell::Integer(_) | Cell::Text(_) => name(member),
                _ => format!("{} {}", paint(Style::new(), member.kind()), name(member)),
            });
            let within = member.entity().and_then(|entity| entity.within.as_ref());
            parts.extend(within.map(|within| paint(ASIDE, &format!("in {within}"))));
            1
        }
        (Shape::Edges, [_, _, _, from, to, ..]) => {
            parts.push(format!("{} {} {}", name(from), if answer.backward { "<-" } else { "->" }, name(to)));
            5
        }
        (_, []) => {
            parts.push("true".to_owned());
            0
        }
        (_, cells) => {
            // The first site's place starts the row; a later one needs its own.
            let first = cells.iter().position(|cell| cell.entity().is_some());
            let shown = |(index, cell): (usize, &Cell)| if Some(index) == first { label(cell) } else { cell.clone() };
            parts.extend(cells.iter().enumerate().map(shown).map(|cell| paint(Style::new(), &cell.to_string())));
            cells.len()
        }
    }
}
