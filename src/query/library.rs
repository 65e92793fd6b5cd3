//! The built-in relations: `rules/library` and the stored tables, each parsed when a query first reaches it.

use std::sync::{LazyLock, OnceLock};

use ark_grammar::ast::{Declaration, Program};
use rustc_hash::FxHashMap;

/// One relation: its comment, its declaration, and the rules between that and the next relation's comment.
pub(super) struct Entry {
    pub name: &'static str,
    pub path: &'static str,
    pub text: &'static str,
    program: OnceLock<Program>,
}

impl Entry {
    pub fn program(&self) -> &Program {
        self.program.get_or_init(|| {
            let name = format!("`{}` of rules/{}", self.name, self.path);
            ark_grammar::parse_program(&name, self.text).expect("a test parses the whole library")
        })
    }

    pub fn declaration(&self) -> &Declaration {
        &self.program().declarations[0]
    }

    /// Whether the relation is a part of the language, rather than of how it is made.
    pub fn is_public(&self) -> bool {
        self.path != STORED && !self.text.starts_with("/// Internal:")
    }
}

const STORED: &str = "stored.dl";

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let texts = ark_rules::TEXTS.iter().filter(|(path, _)| *path == STORED || path.starts_with("library/"));
    texts.flat_map(|(path, text)| split(path, text)).collect()
});

static BY_NAME: LazyLock<FxHashMap<&str, &Entry>> =
    LazyLock::new(|| ENTRIES.iter().map(|entry| (entry.name, entry)).collect());

pub(super) fn get(name: &str) -> Option<&'static Entry> {
    BY_NAME.get(name).copied()
}

pub(super) fn all() -> &'static [Entry] {
    &ENTRIES
}

pub(super) fn public_names() -> impl Iterator<Item = &'static str> {
    all().iter().filter(|entry| entry.is_public()).map(|entry| entry.name)
}

/// Cuts a file before the doc comment of each `rel`, without parsing it.
fn split(path: &'static str, text: &'static str) -> Vec<Entry> {
    let (mut starts, mut comment, mut offset) = (Vec::new(), None, 0);
    for line in text.split_inclusive('\n') {
        if let Some((name, _)) = line.strip_prefix("rel ").and_then(|rest| rest.split_once('(')) {
            starts.push((name, comment.unwrap_or(offset)));
        }
        comment = line.starts_with("///").then(|| comment.unwrap_or(offset));
        offset += line.len();
    }
    let ends = starts.iter().skip(1).map(|(_, start)| *start).chain([text.len()]);
    let entry = |(&(name, start), end)| Entry { name, path, text: &text[start..end], program: OnceLock::new() };
    starts.iter().zip(ends).map(entry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::query::sorts::{Sorts, TYPE_UNIONS};

    #[test]
    fn each_relation_has_a_sentence_and_keeps_its_rules_with_it() {
        assert!(get("callers").is_some_and(Entry::is_public) && !get("site").unwrap().is_public());
        for entry in all() {
            let declaration = entry.declaration();
            assert!(declaration.doc.contains('.'), "{} needs a sentence", entry.name);
            assert!(entry.program().rules.iter().all(|rule| rule.head.relation == entry.name), "{}", entry.text);
            for column in declaration.columns.iter().filter(|column| column.type_name != "Any") {
                assert_ne!(Sorts::of_type(&column.type_name), Sorts::ANY, "{declaration}");
            }
        }
    }

    #[test]
    fn the_whole_library_checks() {
        let whole: String = all().iter().map(|entry| format!("{}\n", entry.text)).collect();
        let program = ark_grammar::parse_program("library", &whole).unwrap();
        if let Err(error) = ark_grammar::check(&program, &[], TYPE_UNIONS, &[]) {
            panic!("{error}: {}", whole.lines().nth(error.span.as_ref().unwrap().line() - 1).unwrap());
        }
    }
}
