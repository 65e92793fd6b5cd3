//! An updated index equals a fresh one, and costs only what changed.

use std::collections::BTreeMap;
use std::fs::{self, File};

use ark::index::{Index, IndexOptions, Work};
use ark::query::{Engine, Request};
use ark::workspace::Workspace;
use ark_rules::{Origin, RELATIONS};
use proptest::prelude::{Rng, RngExt};
use proptest::test_runner::{RngAlgorithm, TestRng};
use rayon::prelude::*;

use crate::cases::cases;
use crate::support::{Project, copy_folder};

const APP: &str = "\
-- src/store.ts --
export class Store { save(): void {} }
export class Archive { save(): void {} }
export function open(): Store { return new Store(); }
-- src/app.ts --
import { open } from '@/store';
export function run(): void { open().save(); }
-- src/apart.ts --
export function apart(): number { return 1; }
-- tsconfig.json --
{ \"compilerOptions\": { \"paths\": { \"@/*\": [\"./src/*\"] } } }
";

pub fn open(project: &Project) -> Index {
    let options = IndexOptions { cache: Some(project.cache()), progress: None };
    Index::open(&Workspace::at(&project.root()).unwrap(), &options)
}

pub fn fresh(project: &Project) -> Index {
    Index::open(&Workspace::at(&project.root()).unwrap(), &IndexOptions { cache: None, progress: None })
}

/// Every stored relation, from which all public ones are derived, with symbols and sites spelled out.
pub fn contents(index: &Index) -> BTreeMap<&'static str, Vec<String>> {
    let rows = |name: &str, arity: usize| {
        let columns: Vec<String> = (0..arity).map(|column| format!("C{column}")).collect();
        let request = Request::parse("test", &format!("?- {name}({}).", columns.join(", "))).unwrap();
        let answer = Engine::default().run(index, &request).unwrap();
        let spelled = |cell: &ark::query::Cell| format!("{cell} {:?}", cell.place());
        let mut rows: Vec<String> = answer
            .rows
            .iter()
            .map(|row| format!("{:?} {:?}", row.cells.iter().map(spelled).collect::<Vec<_>>(), row.tier))
            .collect();
        rows.sort();
        rows
    };
    let stored = RELATIONS.iter().filter(|relation| relation.origin == Origin::Stored);
    stored.map(|relation| (relation.name, rows(relation.name, relation.arity))).collect()
}

fn replace(project: &Project, path: &str, from: &str, to: &str) {
    let text = fs::read_to_string(project.root().join(path)).unwrap();
    assert!(text.contains(from));
    project.write(path, text.replace(from, to));
}

#[track_caller]
fn assert_update(project: &Project, parsed: usize, linked: bool, resolved: usize) {
    let index = open(project);
    assert_eq!(index.work(), Work { parsed, linked, resolved });
    assert_eq!(contents(&index), contents(&fresh(project)));
}

fn indexed_app() -> Project {
    let project = Project::from_archive(APP);
    assert_update(&project, 3, true, 4);
    project
}

#[test]
fn an_edited_body_costs_one_file() {
    let project = indexed_app();
    assert_update(&project, 0, false, 0);
    replace(&project, "src/store.ts", "return new Store();", "\n\nnew Archive().save(); return new Store();");
    assert_update(&project, 1, false, 1);
    replace(&project, "src/apart.ts", "return 1", "return apart()");
    assert_update(&project, 1, false, 1);
}

#[test]
fn a_changed_signature_resolves_the_files_that_looked_it_up() {
    let project = indexed_app();
    replace(&project, "src/store.ts", "open(): Store", "open(): Archive");
    assert_update(&project, 1, true, 2);
    assert_eq!(project.names("callers(Archive.save)"), ["run"]);
}

#[test]
fn a_lookup_that_missed_is_made_again() {
    let project = indexed_app();
    replace(&project, "src/app.ts", ".save()", ".close()");
    assert_update(&project, 1, false, 1);
    replace(&project, "src/store.ts", "class Store { save", "class Store { close");
    assert_update(&project, 1, true, 2);
    assert_eq!(project.names("callers(Store.close)"), ["run"]);
}

#[test]
fn a_new_file_and_a_changed_manifest_cost_what_they_touch() {
    let project = indexed_app();
    project.write("lib/store.ts", "export function open() {}\n");
    assert_update(&project, 1, true, 1);
    replace(&project, "tsconfig.json", "./src/*", "./lib/*");
    assert_update(&project, 0, true, 2);
    assert_eq!(project.names("callers(open in lib/)"), ["run"]);
    fs::remove_file(project.root().join("lib/store.ts")).unwrap();
    assert_update(&project, 0, true, 1);
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_seen() {
    let project = indexed_app();
    let path = project.root().join("src/apart.ts");
    let time = path.metadata().unwrap().modified().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(50));
    open(&project);
    replace(&project, "src/apart.ts", "apart", "aside");
    File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
    assert_eq!(project.names("function * in src/apart.ts"), ["aside"]);
}

#[test]
fn edits_within_one_tick_of_the_clock_are_seen() {
    let project = Project::new(&[("a.txt", "")]);
    let (workspace, options) = (Workspace::at(&project.root()).unwrap(), IndexOptions { cache: None, progress: None });
    let mut index = Index::open(&workspace, &options);
    for number in 10..30 {
        project.write("a.ts", format!("const value{number} = 1;"));
        index = index.refreshed(&workspace, &options);
        assert!(contents(&index)["declaration"][0].contains(&format!("value{number}")));
    }
}

#[test]
fn another_checkout_parses_nothing() {
    let project = indexed_app();
    let elsewhere = project.root().with_file_name("elsewhere");
    copy_folder(&project.root(), &elsewhere);
    let options = IndexOptions { cache: Some(project.cache()), progress: None };
    for _ in 0..2 {
        let index = Index::open(&Workspace::at(&elsewhere).unwrap(), &options);
        assert_eq!(index.work(), Work::default());
        assert_eq!(contents(&index), contents(&fresh(&project)));
    }
}

#[test]
fn a_change_to_most_files_makes_a_new_base() {
    let project = indexed_app();
    for number in 0..300 {
        project.write(&format!("src/user{number}.ts"), "import { open } from './store'; open().save();");
    }
    assert_update(&project, 300, true, 304);
    replace(&project, "src/apart.ts", "return 1", "return apart()");
    assert_update(&project, 1, false, 1);
    replace(&project, "src/store.ts", "open(): Store", "open(): Archive");
    assert_update(&project, 1, true, 302);
    replace(&project, "src/user7.ts", "open().save();", "");
    assert_update(&project, 1, false, 1);
}

/// Each case, of whatever language, has its sources and manifests edited, renamed, deleted and put back at random.
#[test]
fn random_changes_leave_the_index_equal_to_a_fresh_one() {
    cases().par_iter().for_each(|(name, project, _)| {
        let listing = Workspace::at(&project.root()).unwrap().scan();
        let read = |path: &str| fs::read_to_string(project.root().join(path));
        let originals: Vec<(&str, String)> =
            listing.files.iter().map(|entry| (entry.path.as_str(), read(&entry.path).unwrap())).collect();
        let mut random = TestRng::from_seed(RngAlgorithm::XorShift, &[name.len() as u8; 16]);
        open(project);
        for step in 0..6 {
            let (path, original) = &originals[random.random_range(0..originals.len())];
            match (read(path), random.random_range(0..8)) {
                (Ok(_), 0) => fs::remove_file(project.root().join(path)).unwrap(),
                (Ok(_), 1) => fs::rename(project.root().join(path), project.root().join(path.replacen('.', "2.", 1)))
                    .unwrap_or(()),
                (Ok(text), 2..7) => project.write(path, edited(&text, &mut random)),
                _ => project.write(path, original),
            }
            assert_eq!(contents(&open(project)), contents(&fresh(project)), "{name}, step {step}: {path}");
        }
    });
}

/// Drops a line, repeats one, moves the rest down, or puts one of the text's words in another's place.
fn edited(text: &str, random: &mut impl Rng) -> String {
    let mut lines: Vec<&str> = text.split('\n').collect();
    let words: Vec<&str> = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| word.len() > 2).collect();
    let line = random.random_range(0..lines.len());
    match random.random_range(0..5) {
        0 => _ = lines.remove(line),
        1 => lines.insert(line, lines[line]),
        2 => lines.insert(line, ""),
        _ if words.is_empty() => {}
        _ => {
            let [from, to] = [(); 2].map(|()| words[random.random_range(0..words.len())]);
            return text.replacen(from, to, 1);
        }
    }
    lines.join("\n")
}
