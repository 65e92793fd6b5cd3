//! A long-running process sees every change, and does no work without one.

use std::fs;

use ark::index::IndexOptions;
use ark::live::Live;
use ark::query::Request;
use ark::workspace::Workspace;

use crate::support::Project;

fn open(project: &Project) -> Live {
    Live::new(Workspace::at(&project.root()).unwrap(), IndexOptions { cache: None, progress: None })
}

fn ask(live: &Live, query: &str) -> Vec<String> {
    let now = live.current();
    let answer = now.engine().unwrap().run(&now.index, &Request::parse("query", query).unwrap()).unwrap();
    answer.rows.iter().map(|row| row.cells[0].to_string()).collect()
}

#[test]
fn every_kind_of_change_shows_in_the_next_answer() {
    let project = Project::new(&[("a.ts", "function a() {}"), ("logs/x.log", ""), (".gitignore", "*.log\n")]);
    fs::create_dir_all(project.root().join(".git/info")).unwrap();
    fs::create_dir(project.root().join("empty")).unwrap();
    let (live, root) = (open(&project), project.root());
    let functions = || ask(&live, "function *").join(" ");
    assert_eq!(functions(), "a");
    project.write("a.ts", "function b() {}");
    assert_eq!(functions(), "b");
    project.write("empty/c.ts", "function c() {}");
    assert_eq!(functions(), "b c");
    project.write("logs/new/deep/d.ts", "function d() {}");
    assert_eq!(functions(), "b c d");
    fs::rename(root.join("logs/new"), root.join("moved")).unwrap();
    assert_eq!(functions(), "b c d");
    project.write("moved/deep/d.ts", "function e() {}");
    assert_eq!(functions(), "b c e");
    project.write(".git/info/exclude", "empty/\n");
    assert_eq!(functions(), "b e");
    fs::remove_dir_all(&root).unwrap();
    assert_eq!(functions(), "");
    project.write("f.ts", "function f() {}");
    assert_eq!(functions(), "f");
    fs::write(root.with_file_name(".gitignore"), "f.ts\n").unwrap();
    assert_eq!(functions(), "");
}

#[test]
fn rules_are_followed_even_where_they_are_ignored() {
    let project = Project::new(&[(".gitignore", ".ark\n"), (".ark/rules/a.dl", "picked(\"one\").")]);
    let live = open(&project);
    assert_eq!(ask(&live, "picked()"), ["one"]);
    project.write(".ark/rules/a.dl", "picked(\"two\").");
    assert_eq!(ask(&live, "picked()"), ["two"]);
}

#[test]
#[cfg(target_os = "linux")]
fn an_unchanged_tree_is_not_scanned_again() {
    let project = Project::new(&[("a.ts", "function a() {}")]);
    let live = open(&project);
    let first = live.current();
    fs::write(project.root().with_file_name("neighbour"), "").unwrap();
    assert_eq!(first.source("a.ts").unwrap().line(1), Some("function a() {}"));
    assert!(std::sync::Arc::ptr_eq(&first, &live.current()));
}
