//! Any text gives an answer or an error. The first line is a file name, which says how to read the rest.

#![no_main]

use std::fs;
use std::sync::LazyLock;
use std::time::Duration;

use ark::extract::LANGUAGES;
use ark::index::{Index, IndexOptions};
use ark::modules::Manifests;
use ark::query::{Engine, Request};
use ark::vocab::{Architecture, BASELINE, VOCABULARY};
use ark::workspace::{self, Workspace};
use tempfile::TempDir;

const RULES: &str = ".ark/rules/a.dl";
const MANIFESTS: [&str; 11] = [
    "package.json",
    "tsconfig.json",
    "pnpm-workspace.yaml",
    "composer.json",
    "composer.lock",
    "pyproject.toml",
    "setup.cfg",
    "setup.py",
    "go.mod",
    "go.work",
    ".gitignore",
];
const SOURCES: [(&str, &str); 5] = [
    ("src/a.ts", "import { b } from './b'; export class Order { total() { b(); } }"),
    ("src/b.ts", "export function b() {}"),
    ("src/A.php", "<?php namespace App; class A {}"),
    ("src/a.py", "def a(): pass"),
    ("src/a.go", "package a"),
];
const SPECIFIERS: [&str; 8] = ["./b", "a", "a/src", "@/b", "#b", "App\\", "src.a", ".a"];
const PLAIN_VOCABULARY: &str = "concepts:\n  orders:\n    locators: [src/]\n";

/// One small project serves every input.
struct Project {
    folder: TempDir,
    workspace: Workspace,
    index: Index,
}

static PROJECT: LazyLock<Project> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    ["src", ".ark/rules"].iter().for_each(|path| fs::create_dir_all(folder.path().join(path)).unwrap());
    SOURCES.iter().for_each(|(path, text)| fs::write(folder.path().join(path), text).unwrap());
    let workspace = Workspace::at(folder.path()).unwrap();
    let index = Index::open(&workspace, &IndexOptions { cache: None, progress: None });
    Project { folder, workspace, index }
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let input = workspace::decode(input);
    let Some((name, text)) = input.split_once('\n') else { return };
    match name {
        "query" => query(text),
        RULES => with_file(name, text, || _ = Engine::for_workspace(&PROJECT.workspace)),
        VOCABULARY => with_file(name, text, || _ = check()),
        BASELINE => with_file(VOCABULARY, PLAIN_VOCABULARY, || with_file(name, text, || assert!(check()))),
        _ if MANIFESTS.contains(&name) => with_file(name, text, resolve_modules),
        _ => mask(name, text),
    }
});

fn with_file(name: &str, text: &str, read: impl FnOnce()) {
    let path = PROJECT.folder.path().join(name);
    fs::write(&path, text).unwrap();
    read();
    fs::remove_file(path).unwrap();
}

fn query(text: &str) {
    let Ok(request) = Request::parse("query", text) else { return };
    let request = Request { timeout: Some(Duration::from_millis(20)), memory_limit: 64 << 20, ..request };
    _ = Engine::default().run(&PROJECT.index, &request);
}

/// Whether the vocabulary was good enough to check with.
fn check() -> bool {
    Architecture::open(&PROJECT.workspace).map(|architecture| architecture.check(&PROJECT.index)).is_ok()
}

fn resolve_modules() {
    let manifests = Manifests::new(&PROJECT.workspace, &PROJECT.workspace.scan().files);
    for (path, _) in SOURCES {
        let Some(language) = LANGUAGES.iter().find(|language| path.ends_with(language.extensions[0])) else { continue };
        let resolver = (language.family.resolver)(&manifests);
        SPECIFIERS.iter().for_each(|specifier| _ = resolver.resolve(path, specifier));
        resolver.layout(&mut |_, _| {});
    }
}

fn mask(path: &str, text: &str) {
    let masked = workspace::mask_secrets(path, text);
    assert_eq!(masked.text.matches('\n').count(), text.matches('\n').count(), "masking moved a line");
}
