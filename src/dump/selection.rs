//! Which files, or parts of them, a dump holds, and which matter most.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::eval::Source;
use crate::query::{Answer, Cell, Engine, Error, Request, Shape};
use crate::workspace::Entry;

/// How many files depend on each file, and whether it is a test.
const STANDING: &str = "?- file(F), Dependents = count(D : dependents(F, D)), Test = count(F : test_files(F)).";

/// A file in a dump.
pub struct Part {
    pub(super) entry: Entry,
    pub(super) is_outline: bool,
    /// What to show of it. Empty for all.
    pub(super) picks: Vec<Pick>,
    /// How many steps a closure took to reach it.
    distance: i64,
}

/// A symbol by its name's line and its qualified name, or else a line.
pub(super) struct Pick {
    pub(super) line: usize,
    pub(super) symbol: Option<Arc<str>>,
}

impl Part {
    pub fn new(entry: Entry, is_outline: bool) -> Self {
        Self { entry, is_outline, picks: Vec::new(), distance: 0 }
    }
}

/// Keeps the files that an answer names, whole, and of other files the symbols and sites that it names.
pub fn select(parts: &mut Vec<Part>, answer: &Answer) {
    let distance = answer.columns.iter().position(|column| answer.shape == Shape::Set && column == "distance");
    let mut found = FxHashMap::<Arc<str>, Vec<(&Cell, i64)>>::default();
    for row in &answer.rows {
        let distance = distance.and_then(|column| row.cells[column].as_integer()).unwrap_or(0);
        // An edge's first cell is only the file that it is written in.
        for cell in row.cells.iter().skip(usize::from(answer.shape == Shape::Edges)) {
            if let Some(place) = cell.place() {
                found.entry(place.file).or_default().push((cell, distance));
            }
        }
    }
    parts.retain_mut(|part| {
        let Some(cells) = found.get(part.entry.path.as_str()) else { return false };
        let pick = |(cell, _): &(&Cell, i64)| {
            let entity = cell.entity()?;
            Some(Pick {
                line: entity.place.line as usize,
                symbol: matches!(cell, Cell::Symbol(_)).then(|| entity.name.clone()),
            })
        };
        part.picks = cells.iter().map(pick).collect::<Option<_>>().unwrap_or_default();
        part.distance = cells.iter().map(|(_, distance)| *distance).min().unwrap_or(0);
        true
    });
}

/// Puts the most relevant first: the nearest to a query's subject, then code before tests, then the most depended on.
pub fn rank(parts: &mut [Part], source: &dyn Source) -> Result<(), Error> {
    let answer = Engine::default().run(source, &Request::parse("ranking", STANDING)?)?;
    let standing: FxHashMap<_, _> = answer
        .rows
        .iter()
        .filter_map(|row| Some((row.cells[0].as_str()?, (row.cells[1].as_integer()?, row.cells[2].as_integer()?))))
        .collect();
    parts.sort_by_cached_key(|part| {
        let path = part.entry.path.as_str();
        let (dependents, is_test) = standing.get(path).copied().unwrap_or_default();
        (
            part.distance,
            is_test,
            Reverse(dependents),
            crate::extract::Language::of(path).is_none(),
            path.matches('/').count(),
        )
    });
    Ok(())
}
