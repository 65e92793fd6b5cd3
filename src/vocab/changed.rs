//! `changed()`: the symbols and top-level code that differ from a commit, and the former users of what is gone.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rayon::prelude::*;

use super::ask::{program, request, texts};
use crate::eval::Source;
use crate::extract::{Language, Symbol, outline};
use crate::query::{Binding, Cell, Engine, Error, Provider, Request, Tier};
use crate::threads;
use crate::workspace::Workspace;
use crate::workspace::git::Difference;

pub(super) fn provider(workspace: Workspace) -> Provider {
    Box::new(move |index, arguments| match arguments {
        [] | [_] => changed(&workspace, index, arguments.first().copied()),
        _ => Err(Error::unplaced("`changed` takes one revision").with_help("write `changed()` or `changed(\"main\")`")),
    })
}

/// What an edit did to one file.
#[derive(Default)]
struct Edit {
    /// The qualified names of the symbols that are new or different.
    symbols: BTreeSet<String>,
    has_top_level: bool,
    /// The names of the symbols that are gone.
    lost: Vec<String>,
}

fn changed(workspace: &Workspace, index: &dyn Source, revision: Option<&str>) -> Result<Vec<(Cell, Tier)>, Error> {
    let engine = Engine::default();
    let listed = engine.run(index, &Request::parse("files", "?- file(File).")?)?;
    let files: Vec<&str> = listed.rows.iter().filter_map(|row| row.cells[0].as_str()).collect();
    let differences = workspace.differences(revision, &files);
    let differences = differences.map_err(|error| Error::unplaced(error.message).with_help(error.help))?;
    let edits: BTreeMap<&str, Edit> =
        threads::run(|| differences.par_iter().map(|it| (it.path.as_str(), edit(workspace, it))).collect());

    let (deleted, present): (Vec<&Difference>, Vec<_>) = differences.iter().partition(|it| it.is_deleted);
    let file = |difference: &&Difference| Cell::File(difference.path.as_str().into());
    let top_level = present.iter().filter(|difference| edits[difference.path.as_str()].has_top_level).map(file);
    let mut declared = Request::parse("declared", "?- edited(_File), defines(_File, Symbol).")?;
    declared.bind("edited", Binding::Rows(present.iter().map(file).collect()));
    let is_changed = |cell: &Cell| cell.entity().is_some_and(|it| edits[&*it.place.file].symbols.contains(&*it.name));
    let symbols = engine.run(index, &declared)?.rows.into_iter().flat_map(|row| row.cells).filter(is_changed);
    let mut rows: Vec<(Cell, Tier)> = top_level.chain(symbols).map(|cell| (cell, Tier::Exact)).collect();

    if !deleted.is_empty() || edits.values().any(|edit| !edit.lost.is_empty()) {
        let modules: Vec<(&str, bool)> = deleted.iter().map(|difference| module(&difference.path)).collect();
        let mut former = request(&[program!("former_users")]);
        former.bind("lost_name", texts(edits.values().flat_map(|edit| &edit.lost).map(String::as_str)));
        former.bind("lost_file", texts(deleted.iter().map(|difference| difference.path.as_str())));
        former.bind("lost_path", texts(modules.iter().map(|(path, _)| *path)));
        former.bind("lost_entry", texts(modules.iter().filter(|(_, is_index)| *is_index).map(|(path, _)| *path)));
        // A specifier may end with any part of `user.service.json`, or with the folder of a Go package.
        let words = deleted.iter().flat_map(|difference| {
            let (folder, name) = difference.path.rsplit_once('/').unwrap_or(("", &difference.path));
            let is_named_by_folder = module(&difference.path).1 || name.ends_with(".go");
            name.split('.').chain(folder.rsplit(['/', '.']).take(usize::from(is_named_by_folder)))
        });
        former.bind("lost_module", texts(words));
        rows.extend(engine.run(index, &former)?.rows.into_iter().map(|row| (row.cells[0].clone(), row.tier)));
    }
    Ok(rows)
}

/// A file's path as an import would name it, and whether that is its folder's.
fn module(path: &str) -> (&str, bool) {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let folder = ["/index", "/__init__"].into_iter().find_map(|name| stem.strip_suffix(name));
    (folder.unwrap_or(stem), folder.is_some())
}

fn edit(workspace: &Workspace, difference: &Difference) -> Edit {
    let path = &difference.path;
    let Some(language) = Language::of(path) else { return Edit { has_top_level: true, ..Edit::default() } };
    let texts = [difference.before.clone(), workspace.read_text(path).ok()].map(Option::unwrap_or_default);
    let [old_symbols, symbols] = [0, 1].map(|side| outline(language, path, &texts[side]).unwrap_or_default());
    let (before, now) = (own_lines(&texts[0], &old_symbols), own_lines(&texts[1], &symbols));

    let mut names: BTreeSet<&str> = now.keys().copied().filter(|name| before.get(name) != now.get(name)).collect();
    let mut lost = Vec::new();
    for symbol in old_symbols.iter().filter(|symbol| !now.contains_key(symbol.qualified_name.as_str())) {
        lost.push(symbol.name.clone());
        let owner = symbol.owner.map(|owner| old_symbols[owner].qualified_name.as_str());
        names.insert(owner.filter(|owner| now.contains_key(owner)).unwrap_or(TOP_LEVEL));
    }
    // What is no longer exported is lost to other files.
    let is_exported = |symbol: &&Symbol| symbol.modifiers.contains(&"exported");
    let exported: BTreeSet<&String> = symbols.iter().filter(is_exported).map(|it| &it.qualified_name).collect();
    let hidden = old_symbols.iter().filter(is_exported).filter(|old| !exported.contains(&old.qualified_name));
    lost.extend(hidden.map(|symbol| symbol.name.clone()));
    // The file differs even if no part of it does, as when two parts change places.
    let has_top_level = names.remove(TOP_LEVEL) || names.is_empty() || difference.before.is_none();
    Edit { symbols: names.into_iter().map(str::to_owned).collect(), has_top_level, lost }
}

/// Stands for a file's top-level code among the qualified names of its symbols.
const TOP_LEVEL: &str = "";

/// The text of each symbol without that of its members, as lines that are not blank.
fn own_lines<'a>(text: &'a str, symbols: &'a [Symbol]) -> BTreeMap<&'a str, Vec<&'a str>> {
    let extent = |symbol: &Symbol| {
        symbol.doc_range.as_ref().map_or(symbol.range.start, |doc| doc.start.min(symbol.range.start))..symbol.range.end
    };
    let mut extents: Vec<(Range<usize>, &str)> = symbols.iter().map(|it| (extent(it), &*it.qualified_name)).collect();
    extents.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));

    let mut lines: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    let (mut open, mut at) = (vec![(text.len(), TOP_LEVEL)], 0);
    let mut give = |name: &'a str, end: usize| {
        let part = text.get(at..end).unwrap_or_default().lines().map(str::trim_end);
        lines.entry(name).or_default().extend(part.filter(|line| !line.is_empty()));
        at = at.max(end);
    };
    for (range, name) in extents {
        while let Some((end, name)) = open.pop_if(|(end, _)| *end <= range.start) {
            give(name, end);
        }
        give(open.last().map_or(TOP_LEVEL, |(_, name)| *name), range.start);
        open.push((range.end, name));
    }
    open.into_iter().rev().for_each(|(end, name)| give(name, end));
    // Several symbols may be declared by the same text, as in `const { a, b } = load()`.
    for pair in symbols.windows(2).filter(|pair| pair[0].range == pair[1].range) {
        let shared: Vec<&str> = text.get(pair[0].range.clone()).unwrap_or_default().lines().collect();
        pair.iter().for_each(|symbol| lines.entry(&symbol.qualified_name).or_default().extend(&shared));
    }
    lines
}
