//! Rows for programs and spreadsheets.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::io::{self, Write};

use super::escape;
use crate::query::{Answer, Cell, Shape};

pub(super) fn write_tsv(answer: &Answer, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", header(answer).join("\t"))?;
    let (mut line, mut field) = (String::new(), String::new());
    for row in &answer.rows {
        line.clear();
        for cell in answer.fields(row).iter() {
            field.clear();
            write!(field, "{cell}").map_err(io::Error::other)?;
            line.extend([&*escape::tsv(&field), "\t"]);
        }
        line.extend([row.tier.name(), "\n"]);
        out.write_all(line.as_bytes())?;
    }
    Ok(())
}

pub(super) fn write_csv(answer: &Answer, out: &mut dyn Write) -> io::Result<()> {
    // The writer's own error type would hide a closed pipe.
    let failed = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    };
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(header(answer)).map_err(failed)?;
    for row in &answer.rows {
        let field = |cell: &Cell| match cell {
            Cell::Integer(number) => number.to_string(),
            _ => escape::csv(&cell.to_string()).into_owned(),
        };
        writer.write_record(answer.fields(row).iter().map(field).chain([row.tier.to_string()])).map_err(failed)?;
    }
    writer.flush()
}

/// The file of each row; for Datalog, every file that a row names.
pub(super) fn write_files(answer: &Answer, out: &mut dyn Write) -> io::Result<()> {
    let mut files = BTreeSet::new();
    for row in &answer.rows {
        match answer.shape {
            Shape::Table => files.extend(row.cells.iter().filter_map(Cell::place).map(|place| place.file)),
            Shape::Set | Shape::Edges => files.extend(answer.place(row).map(|place| place.file)),
        }
    }
    // A command would take a leading `-` for a flag.
    files
        .iter()
        .try_for_each(|file| writeln!(out, "{}{}", if file.starts_with('-') { "./" } else { "" }, escape::line(file)))
}

fn header(answer: &Answer) -> Vec<&str> {
    answer.header().into_iter().chain(["tier"]).collect()
}
