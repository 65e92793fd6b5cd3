//! `ark check --format html`: the findings and the maps as one file, which loads nothing.

use std::collections::VecDeque;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};

use super::assets::DRAWING;
use super::findings::Findings;
use super::map::{Atlas, Map, Scope};
use super::project::name_of;
use crate::index::Index;
use crate::query::Error;
use crate::render::escape;
use crate::vocab::{Architecture, Report};
use crate::workspace::Workspace;

/// How many folders get a map, from the top down.
const MOST_MAPS: usize = 40;

const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; \
                      base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

const IN_DATA_URL: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'?');

pub fn html(
    workspace: &Workspace,
    architecture: &Architecture,
    index: &Index,
    report: &Report,
) -> Result<String, Error> {
    let (atlas, findings) = (Atlas::of(index)?, Findings::of(architecture, index, report)?);
    let (mut folders, mut waiting) = (Vec::new(), VecDeque::from([String::new()]));
    while let Some(folder) = waiting.pop_front().filter(|_| folders.len() < MOST_MAPS) {
        let map = Map::new(&atlas, &findings, &Scope { folder, ..Scope::default() })?;
        waiting.extend(map.folders().map(str::to_owned));
        folders.push(map.to_json());
    }
    let concepts = Map::new(&atlas, &findings, &Scope { by_concept: true, ..Scope::default() })?.to_json();
    let data =
        script(&json!({ "name": name_of(workspace), "report": report, "folders": folders, "concepts": concepts }));

    let styles: String = DRAWING.iter().filter(|(name, _)| name.ends_with(".css")).map(|(_, text)| *text).collect();
    let modules = DRAWING.iter().chain(&[("report.js", include_str!("page/report.js"))]);
    let modules = modules.filter(|(name, _)| name.ends_with(".js")).map(|(name, text)| {
        // A module with a `data:` address has no folder, so it imports by names that the import map knows.
        let text = text.replace("from \"./", "from \"ark/");
        let address = format!("data:text/javascript;charset=utf-8,{}", utf8_percent_encode(&text, IN_DATA_URL));
        (format!("ark/{name}"), Value::from(address))
    });
    let imports = script(&json!({ "imports": modules.collect::<serde_json::Map<_, _>>() }));
    Ok(format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>ark check</title>
<style>{styles}</style>
<script type="importmap">{imports}</script>
<script type="application/json" id="data">{data}</script>
<script type="module">import "ark/report.js";</script>
<noscript>This report is drawn by a script. Allow scripts, or save the file and open it.</noscript>
"#
    ))
}

/// JSON for the inside of a script element, which only `<` can end.
fn script(value: &Value) -> String {
    escape::json(&value.to_string()).replace('<', "\\u003c")
}
