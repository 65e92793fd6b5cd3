//! The paths and symbols that a word in the editor could become.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::index::Index;
use crate::query::{Binding, Cell, Engine, Error, Request};

const MOST_OF_A_KIND: usize = 12;

pub(super) fn names(index: &Index, word: &str) -> Result<Value, Error> {
    let ask = |query: &str, pattern: String| {
        let mut request = Request::parse("completion", query)?;
        request.bind("Pattern", Binding::Value(Cell::text(&pattern)));
        Ok::<_, Error>(Engine::default().run(index, &request)?.rows)
    };
    let escaped = regex::escape(word);

    // A path grows by one step at a time.
    let files = ask("?- file(File), regex(File, Pattern).", format!("^{escaped}"))?;
    let steps = files.iter().filter_map(|row| {
        let path = row.cells[0].as_str()?;
        Some(path[word.len()..].find('/').map_or(path, |slash| &path[..=word.len() + slash]))
    });
    let paths = steps.collect::<BTreeSet<_>>().into_iter().take(MOST_OF_A_KIND);
    let paths = paths.map(|path| json!({ "text": path, "kind": if path.ends_with('/') { "folder" } else { "file" } }));

    let query = "?- declaration(_, _, _, Kind, Name, _, _), regex(Name, Pattern).";
    let symbols = ask(query, format!(r"(?i)(^|[.\\:]){escaped}[^.\\:]*$"))?;
    let mut symbols: Vec<_> =
        symbols.iter().filter_map(|row| row.cells[1].as_str().zip(row.cells[0].as_str())).collect();
    symbols.sort_by_key(|&(name, _)| (!name.starts_with(word), name.len(), name));
    symbols.dedup_by_key(|(name, _)| *name);
    let symbols = symbols.iter().take(MOST_OF_A_KIND).map(|(name, kind)| json!({ "text": name, "kind": kind }));
    Ok(paths.chain(symbols).collect())
}
