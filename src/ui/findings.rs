//! The check as the page and the map need it: its report, each concept's files, and the files that each violation joins.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::answers;
use crate::index::Index;
use crate::query::{Binding, Cell, Engine, Error, Request};
use crate::vocab::{Architecture, Report, Violation, Vocabulary};
use crate::workspace::Workspace;

#[derive(Default)]
pub(super) struct Findings {
    /// The `report`, or the `mistake` that stopped the check; neither, if there is no vocabulary.
    pub json: Value,
    pub concepts: BTreeMap<String, BTreeSet<String>>,
    /// Where each violation is, and the file that it leads to. The page numbers them in this order too.
    pub violations: Vec<(String, Option<String>)>,
}

impl Findings {
    pub fn check(workspace: &Workspace, index: &Index) -> Findings {
        let check = || {
            let Some(vocabulary) = Vocabulary::load(workspace)? else {
                return Ok(Findings { json: json!({}), ..Findings::default() });
            };
            let architecture = Architecture::new(workspace, vocabulary)?;
            Findings::of(&architecture, index, &architecture.check(index)?)
        };
        check().unwrap_or_else(|error| Findings {
            json: json!({ "mistake": answers::error(&error) }),
            ..Findings::default()
        })
    }

    pub fn of(architecture: &Architecture, index: &Index, report: &Report) -> Result<Findings, Error> {
        // The report says why a concept is broken.
        let concepts = report.concepts.iter().filter_map(|concept| architecture.concept(index, &concept.id).ok());
        let concepts = concepts.map(|it| (it.id, it.members.into_iter().filter_map(|member| member.file).collect()));
        let violations: Vec<&Violation> = report.rules.iter().flat_map(|rule| &rule.violations).collect();
        Ok(Findings {
            json: json!({ "report": report }),
            concepts: concepts.collect(),
            violations: ends(index, &violations)?,
        })
    }
}

/// A violation names a file, a symbol or a group as its target, so the file is found by what its place depends on.
fn ends(index: &Index, violations: &[&Violation]) -> Result<Vec<(String, Option<String>)>, Error> {
    let offenders: BTreeSet<&str> = violations.iter().filter(|it| it.to.is_some()).map(|it| &*it.file).collect();
    let mut request = Request::parse("map", "?- offender(File), dependencies_at(File, Target, _, Line, Column).")?;
    request.bind("offender", Binding::Rows(offenders.iter().map(|&file| Cell::File(file.into())).collect()));
    let rows = if offenders.is_empty() { Vec::new() } else { Engine::default().run(index, &request)?.rows };

    let (mut edges, mut by_place) = (BTreeSet::new(), BTreeMap::new());
    for row in &rows {
        let [file, target] = [0, 1].map(|column| row.cells[column].as_str().unwrap_or_default());
        let [line, column] = [2, 3].map(|column| row.cells[column].as_integer().unwrap_or_default());
        edges.insert((file, target));
        by_place.entry((file, line, column)).or_insert(target);
    }
    let target = |violation: &Violation| {
        let (file, named) = (violation.file.as_str(), violation.to.as_deref()?);
        let at_place = by_place.get(&(file, violation.line, violation.column)).copied();
        if edges.contains(&(file, named)) { Some(named.to_owned()) } else { at_place.map(str::to_owned) }
    };
    Ok(violations.iter().map(|violation| (violation.file.clone(), target(violation))).collect())
}
