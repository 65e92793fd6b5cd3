//! What a project's file list and manifests say about working in it.
//!
//! It holds no counts, so a committed skill does not change with every commit.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use serde_json::Value;

use crate::extract::Language;
use crate::workspace::{Listing, Workspace};

/// The names under which projects usually keep their everyday commands.
const TASKS: [&str; 9] = ["build", "test", "lint", "typecheck", "check", "format", "fmt", "dev", "start"];

const MOST_FOLDERS: usize = 12;

pub struct Profile {
    languages: Vec<String>,
    folders: Vec<String>,
    commands: Vec<String>,
}

impl Profile {
    pub fn of(workspace: &Workspace) -> Profile {
        let listing = workspace.scan();
        let sources = listing.files.iter().filter_map(|file| Some((file.path.as_str(), Language::of(&file.path)?)));
        let folders = sources.clone().filter_map(|(path, _)| folder_of(path));
        Profile {
            languages: commonest(sources.map(|(_, language)| language.name), usize::MAX),
            folders: commonest(folders, MOST_FOLDERS),
            commands: commands(workspace, &listing),
        }
    }
}

/// The first two folders of a path. An agent takes a skill as instructions, so only plain names go into one.
fn folder_of(path: &str) -> Option<&str> {
    let (end, _) = path.match_indices('/').take(2).last()?;
    Some(&path[..=end]).filter(|folder| folder.chars().all(|it| it.is_alphanumeric() || "/._-@".contains(it)))
}

/// The names that come most often, in alphabetical order.
fn commonest<'a>(names: impl Iterator<Item = &'a str>, limit: usize) -> Vec<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    let mut ranked: Vec<(&str, usize)> = counts.into_iter().collect();
    ranked.sort_by_key(|&(_, count)| Reverse(count));
    let mut names: Vec<String> = ranked.iter().take(limit).map(|(name, _)| name.to_string()).collect();
    names.sort();
    names
}

fn commands(workspace: &Workspace, listing: &Listing) -> Vec<String> {
    let has = |path: &str| listing.get(path).is_some();
    let read = |path: &str| listing.get(path).and_then(|file| workspace.read_entry(file).ok()).unwrap_or_default();
    let mut commands = Vec::new();

    let runners = [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun")];
    let node = runners.into_iter().find(|(lock, _)| has(lock)).map_or("npm", |(_, runner)| runner);
    for (manifest, runner) in [("package.json", node), ("composer.json", "composer")] {
        let manifest: Value = serde_json::from_str(&read(manifest)).unwrap_or_default();
        let tasks = TASKS.into_iter().filter(|&task| manifest["scripts"].get(task).is_some());
        commands.extend(tasks.map(|task| format!("{runner} run {task}")));
    }

    let makefile = read("Makefile");
    let is_target = |task: &&str| makefile.lines().any(|line| line.split_once(':').is_some_and(|it| it.0 == *task));
    commands.extend(TASKS.into_iter().filter(is_target).map(|task| format!("make {task}")));

    let conventional = [
        (has("go.mod"), "go build ./..."),
        (has("go.mod"), "go test ./..."),
        (has("Cargo.toml"), "cargo test"),
        (has("manage.py"), "python manage.py test"),
        (has("pytest.ini") || read("pyproject.toml").contains("[tool.pytest"), "pytest"),
        (has("tox.ini"), "tox"),
        (has("phpunit.xml") || has("phpunit.xml.dist"), "vendor/bin/phpunit"),
    ];
    commands.extend(conventional.into_iter().filter(|(applies, _)| *applies).map(|(_, command)| command.to_owned()));
    commands
}

/// A Markdown list.
impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lists = [("Languages", &self.languages), ("Main folders", &self.folders), ("Commands", &self.commands)];
        lists.iter().try_for_each(|(title, items)| match items.is_empty() {
            true => writeln!(f, "- {title}: none found"),
            false => writeln!(f, "- {title}: `{}`", items.join("`, `")),
        })
    }
}
