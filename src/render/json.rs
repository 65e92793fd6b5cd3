//! Rows as JSON objects.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::escape;
use crate::query::{Answer, Cell, Row, Shape, Tier};

/// The whole answer, as `--format json` gives it.
pub fn to_json(answer: &Answer) -> Value {
    let mut whole = summary(answer);
    whole["rows"] = answer.rows.iter().map(|row| row_to_json(answer, row)).collect();
    whole
}

/// The fields of the header, and the tier. In Datalog's rows, a symbol or site is an object with its place.
pub fn row_to_json(answer: &Answer, row: &Row) -> Value {
    let (header, fields) = (answer.header(), answer.fields(row));
    let is_unplaced = answer.shape != Shape::Table && answer.place(row).is_none();
    let field = |(index, (name, cell)): (usize, (&&str, &Cell))| {
        let value = match cell {
            _ if is_unplaced && index < 3 => Value::Null,
            Cell::Integer(number) => json!(number),
            Cell::File(text) | Cell::Package(text) | Cell::Text(text) => json!(**text),
            Cell::Symbol(entity) | Cell::Site(entity) => json!({
                "file": *entity.place.file,
                "line": entity.place.line,
                "column": entity.place.column,
                "kind": *entity.kind,
                "name": *entity.name,
            }),
        };
        ((*name).to_owned(), value)
    };
    let fields = header.iter().zip(fields.iter()).enumerate().map(field);
    Value::Object(fields.chain([("tier".to_owned(), json!(row.tier.name()))]).collect())
}

/// Writes one line of JSON that is also safe on a terminal.
pub fn write_json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", escape::json(&serde_json::to_string(value)?))
}

/// Writes [`to_json`] a row at a time, so that a large answer is never held twice.
pub(super) fn write_answer(answer: &Answer, out: &mut dyn Write) -> io::Result<()> {
    let summary = summary(answer).to_string();
    write!(out, "{},\"rows\":[", escape::json(&summary[..summary.len() - 1]))?;
    for (index, row) in answer.rows.iter().enumerate() {
        let row = row_to_json(answer, row).to_string();
        write!(out, "{}\n{}", if index == 0 { "" } else { "," }, escape::json(&row))?;
    }
    writeln!(out, "\n]}}")
}

fn summary(answer: &Answer) -> Value {
    let tiers = Tier::ALL.iter().zip(answer.totals).map(|(tier, count)| (tier.to_string(), json!(count)));
    json!({
        "columns": answer.header(),
        "total": answer.total(),
        "tiers": tiers.collect::<Map<_, _>>(),
        "notes": answer.notes,
    })
}
