//! Reads `go.mod` and `go.work`, which share a syntax.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::modules::{Manifests, join, parent};

#[derive(Default)]
pub struct Directives {
    /// The module's path, which is empty for the standard library.
    pub path: String,
    pub requires: FxHashSet<String>,
    /// The folder of each replaced module, unless it is replaced by one outside the workspace.
    pub replacements: FxHashMap<String, Option<String>>,
    /// The folders of a workspace's modules.
    pub uses: BTreeSet<String>,
}

impl Directives {
    pub fn read(manifests: &Manifests, path: &str) -> Option<Directives> {
        let text = manifests.read(path)?;
        let folder = |written: &str| join(parent(path), &written.replace('\\', "/"));
        let (mut directives, mut module, mut block) = (Directives::default(), None, None);
        for line in text.lines() {
            let mut words = words(line);
            match words[..] {
                [verb, "("] => block = Some(verb),
                [")"] => block = None,
                _ => words.splice(0..0, block).for_each(drop),
            }
            match words[..] {
                [_, "("] => {}
                ["module", name] => module = Some(name),
                ["require", name, ..] => _ = directives.requires.insert(name.to_owned()),
                ["use", written] => directives.uses.extend(folder(written)),
                // A folder has no version after it.
                ["replace", name, .., "=>", written] => {
                    directives.replacements.insert(name.to_owned(), folder(written));
                }
                ["replace", name, .., "=>", other, _] if other != name => {
                    directives.replacements.insert(name.to_owned(), None);
                }
                _ => {}
            }
        }
        match module {
            Some("std") => {}
            Some(name) => directives.path = name.to_owned(),
            None if path.ends_with(".mod") => {
                // An empty go.mod is the usual way to keep a folder out of a module.
                if text.lines().any(|line| !words(line).is_empty()) {
                    manifests.report(path, "it has no `module` line, so nothing can import its packages");
                }
                return None;
            }
            None => {}
        }
        Some(directives)
    }
}

/// The words of a line, without their quotes or the comment after them.
fn words(line: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), line.trim_start());
    while let Some(first) = rest.chars().next().filter(|_| !rest.starts_with("//")) {
        let (word, after) = match first {
            '"' | '`' => rest[1..].split_once(first).unwrap_or((&rest[1..], "")),
            '(' | ')' => rest.split_at(1),
            _ => {
                let mut ends = rest.char_indices().map(|(at, _)| at);
                let ends_word = |after: &str| {
                    after.starts_with("//")
                        || after.starts_with(|next: char| next.is_whitespace() || "()".contains(next))
                };
                rest.split_at(ends.find(|&at| ends_word(&rest[at..])).unwrap_or(rest.len()))
            }
        };
        words.push(word);
        rest = after.trim_start();
    }
    words
}
