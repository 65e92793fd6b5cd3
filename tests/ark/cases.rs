//! Runs each small project in `tests/cases/` against its `expect` section. Only exact and inferred answers count.
//!
//! ```text
//! ref FILE:LINE NAME -> FILE:LINE [TIER]      the name resolves there, and nowhere else; several places may be listed
//! ref FILE:LINE NAME -> none                  it resolves to no symbol
//! ref FILE:LINE NAME -> external [PACKAGE] NAME
//! ref FILE:LINE NAME -> unresolved
//! import FILE -> FILE                         the import edge exists
//! noimport FILE -> FILE                       it does not
//! ```
//!
//! `ARK_CASE=ts-` runs only the cases whose names start so.

use std::collections::BTreeSet;
use std::fs;

use ark::index::{Index, IndexOptions};
use ark::query::{Engine, Request};
use ark::workspace::Workspace;
use rayon::prelude::*;

use crate::agreement::disagreements;
use crate::support::{Project, repository, split_archive};

/// Each case's name, project and expectations.
pub fn cases() -> Vec<(String, Project, String)> {
    let prefix = std::env::var("ARK_CASE").unwrap_or_default();
    let mut cases = Vec::new();
    for entry in fs::read_dir(repository().join("tests/cases")).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if name.starts_with(&prefix) {
            let (project, mut expect) = (Project::new(&[]), String::new());
            for (path, text) in split_archive(&fs::read_to_string(entry.path()).unwrap()) {
                if path == "expect" { expect = text } else { project.write(&path, text) }
            }
            assert!(!expect.trim().is_empty(), "{name} expects nothing");
            cases.push((name, project, expect));
        }
    }
    assert!(!cases.is_empty());
    cases
}

#[test]
fn names_resolve_as_expected() {
    let failures: Vec<String> = cases()
        .par_iter()
        .flat_map_iter(|(name, project, expect)| {
            unmet(project, expect).into_iter().map(move |line| format!("{name}: {line}"))
        })
        .collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn crepe_and_the_evaluator_agree() {
    let differences = |(name, project, _): &(String, Project, String)| {
        disagreements(&Workspace::at(&project.root()).unwrap())
            .into_iter()
            .map(|line| format!("{name}: {line}"))
            .collect::<Vec<_>>()
    };
    let failures: Vec<String> = cases().iter().flat_map(differences).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn an_unmet_expectation_is_reported() {
    let project = Project::new(&[("a.ts", "function f() {}\nf();\n")]);
    assert_eq!(unmet(&project, "ref a.ts:2 f -> a.ts:1 exact").len(), 0);
    assert_eq!(unmet(&project, "ref a.ts:2 f -> a.ts:1 inferred\nref a.ts:2 f -> none\nimport a.ts -> a.ts").len(), 3);
}

fn unmet(project: &Project, expect: &str) -> Vec<String> {
    let index =
        Index::open(&Workspace::at(&project.root()).unwrap(), &IndexOptions { cache: None, ..IndexOptions::default() });
    let ask = |query: &str| -> Vec<Vec<String>> {
        let answer = Engine::default().run(&index, &Request::parse("case", query).unwrap()).unwrap();
        answer
            .rows
            .iter()
            .map(|row| row.cells.iter().map(ToString::to_string).chain([row.tier.name().into()]).collect())
            .collect()
    };
    let site = "location(_Site, File, Line, _), name(_Site, Name)";
    let resolved = ask(&format!("?- {site}, resolves(_Site, _Symbol), location(_Symbol, Home, HomeLine, _)."));
    let external = ask(&format!("?- {site}, external(_Site, Package, Outside)."));
    let unresolved = ask(&format!("?- {site}, unresolved(_Site)."));
    let imports = ask("?- imports(From, To).");

    let mut failures = Vec::new();
    for line in expect.lines().filter(|line| !line.trim().is_empty()) {
        let (claim, wanted) = line.split_once(" -> ").expect(line);
        let wanted: Vec<&str> = wanted.split_whitespace().collect();
        let (is_met, got) = match claim.split_whitespace().collect::<Vec<_>>()[..] {
            ["ref", place, name] => {
                let (file, number) = place.rsplit_once(':').expect(line);
                let text = fs::read_to_string(project.root().join(file)).expect(line);
                assert!(
                    text.lines().nth(number.parse::<usize>().unwrap() - 1).is_some_and(|code| code.contains(name)),
                    "no such name: {line}"
                );
                let here = |rows: &[Vec<String>]| -> Vec<Vec<String>> {
                    rows.iter().filter(|row| row[..3] == [file, number, name]).map(|row| row[3..].to_vec()).collect()
                };
                let (resolved, external, unresolved) = (here(&resolved), here(&external), here(&unresolved));
                let is_met = match wanted[..] {
                    ["none"] => resolved.is_empty(),
                    ["unresolved"] => !unresolved.is_empty(),
                    ["external", ref name @ ..] => {
                        resolved.is_empty() && external.iter().any(|row| row[..2].join(" ").trim() == name.join(" "))
                    }
                    _ => {
                        let (places, tiers): (BTreeSet<&str>, BTreeSet<&str>) =
                            wanted.iter().partition(|word| word.contains(':'));
                        let found: BTreeSet<String> = resolved.iter().map(|row| row[..2].join(":")).collect();
                        found.iter().eq(&places) && tiers.iter().all(|tier| resolved.iter().all(|row| row[2] == *tier))
                    }
                };
                (is_met, format!("{resolved:?}, external {external:?}, unresolved {}", !unresolved.is_empty()))
            }
            [verb @ ("import" | "noimport"), from] => {
                (imports.iter().any(|row| row[..2] == [from, wanted[0]]) == (verb == "import"), "the opposite".into())
            }
            _ => panic!("not an expectation: {line}"),
        };
        if !is_met {
            failures.push(format!("{line}, got {got}"));
        }
    }
    failures
}
