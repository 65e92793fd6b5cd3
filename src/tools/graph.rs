//! The tools that show what is next to a symbol or a file.

use std::cmp::Reverse;

use serde_json::json;

use super::call::{Call, cells, file, integer, number, scope, tally};
use super::reply::Item;
use super::target::Target;
use super::{Failure, Reply};
use crate::query::Row;

const RELATIONS: [&str; 8] =
    ["Supertypes", "Subtypes", "Overrides", "Overridden by", "Calls", "Called by", "Uses", "Used by"];

pub(super) fn get_relations(call: &Call) -> Result<Reply, Failure> {
    let arguments = &call.arguments;
    if let (None, None, Some(path)) = (arguments.text("symbol"), arguments.text("symbolId"), arguments.text("path")) {
        return neighbours(call, &call.path(path)?, 1);
    }
    let target = Target::find(call, "symbol")?;
    let rows = call.ask("get_relations", vec![target.input()])?;
    let section = |how: &str| {
        let mut rows = labelled(&rows, how);
        rows.sort_by_cached_key(|row| (row.tier, call.now.is_test(file(&row.cells[1]))));
        call.list(format!("{how}{}", tally(&rows)), &rows, |row| Item::of(&row.cells[1]).with_tier(row.tier))
    };
    let mut reply = Reply::of(RELATIONS.map(section));
    let first = &mut reply.sections[0];
    first.title =
        if first.total == 0 { format!("Relations of {target}") } else { format!("{target}. {}", first.title) };
    Ok(reply)
}

/// The rows whose first cell is the label.
pub(super) fn labelled(rows: &[Row], label: &str) -> Vec<Row> {
    rows.iter().filter(|row| row.cells[0].as_str() == Some(label)).cloned().collect()
}

pub(super) fn dep_graph(call: &Call) -> Result<Reply, Failure> {
    let focus = call.path(call.arguments.word("focus"))?;
    match focus.as_str() {
        _ if call.arguments.is_on("cycles") => cycles(call, &focus),
        "." => hubs(call),
        _ => neighbours(call, &focus, call.arguments.limit("depth")),
    }
}

fn hubs(call: &Call) -> Result<Reply, Failure> {
    let rows = call.ask("dep_graph_hubs", Vec::new())?;
    let ranked = |title: &str, column: usize| {
        let mut rows: Vec<&Row> = rows.iter().filter(|row| integer(&row.cells[column]) > 0).collect();
        rows.sort_by_key(|row| Reverse(integer(&row.cells[column])));
        call.list(title, &rows, |row| {
            let [file, importers, imports] = cells(row);
            Item {
                detail: format!("imported by {importers}, imports {imports}"),
                values: Some(json!({"importers": integer(importers), "imports": integer(imports)})),
                ..Item::of(file)
            }
        })
    };
    Ok(Reply::of([ranked("Most imported files", 1), ranked("Files that import most", 2)]))
}

fn neighbours(call: &Call, focus: &str, depth: usize) -> Result<Reply, Failure> {
    let rows = call.ask("dep_graph_neighbours", vec![scope(focus), ("depth", number(depth))])?;
    let section = |how: &str| {
        let rows = nearest(labelled(&rows, how));
        let item = |row: &Row| Item { distance: integer(&row.cells[2]), ..Item::of(&row.cells[1]).with_tier(row.tier) };
        call.list(format!("{focus}. {how}"), &rows, item)
    };
    Ok(Reply { sections: vec![section("Imports"), section("Imported by")], ..Reply::default() })
}

/// Of rows of a label, a member and a distance, one a member, the nearest first.
pub(super) fn nearest(mut rows: Vec<Row>) -> Vec<Row> {
    rows.dedup_by(|later, first| later.cells[1] == first.cells[1]);
    rows.sort_by_key(|row| (integer(&row.cells[2]), row.tier));
    rows
}

fn cycles(call: &Call, focus: &str) -> Result<Reply, Failure> {
    let rows = call.ask("dep_graph_cycles", vec![scope(focus)])?;
    let mut cycles: Vec<&[Row]> = rows.chunk_by(|left, right| left.cells[0] == right.cells[0]).collect();
    cycles.sort_by_key(|edges| (edges.len(), edges[0].cells[1].clone()));
    let numbered = cycles.iter().zip(1..).flat_map(|(edges, cycle)| edges.iter().map(move |edge| (edge, cycle)));
    let item = |(edge, cycle): &(&Row, i64)| {
        let [_, file, target, line, column] = cells(edge);
        let (line, column, detail) = (integer(line), integer(column), format!("-> {target} cycle={cycle}"));
        let values = Some(json!({"target": target.as_str(), "cycle": cycle}));
        Item { line, column, detail, values, ..Item::of(file).with_tier(edge.tier) }
    };
    let title = match cycles.len() {
        0 => "Runtime import cycles".to_owned(),
        count => format!("Runtime import cycles: {count}, the smallest first. Their imports"),
    };
    Ok(Reply::of([call.list(title, &numbered.collect::<Vec<_>>(), item)]))
}
