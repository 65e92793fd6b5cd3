//! What to say about a mistake in a query: what is wrong, and the likely fix.

use std::collections::BTreeMap;

use ark_grammar::ast::{Expression, ExpressionKind, NamePattern, Selector, Span};
use ark_grammar::{Builtin, KINDS, nearest};

use super::facts::Facts;
use super::layer::{Definition, Layer};
use super::pattern::Pattern;
use super::sorts::Sorts;
use super::{Error, library};

/// What other tools call ark's functions.
const SYNONYMS: &[(&str, &str)] = &[
    ("references", "refs"),
    ("usages", "refs"),
    ("called_by", "callers"),
    ("imported_by", "importers"),
    ("deps", "dependencies"),
    ("rdeps", "dependents"),
    ("subclasses", "subtypes"),
    ("implementations", "subtypes"),
    ("implementers", "subtypes"),
    ("superclasses", "supertypes"),
    ("methods", "members"),
    ("parent", "owner"),
    ("dead_code", "unused"),
];

pub(super) fn unknown_relation<'a>(
    what: &str,
    name: &str,
    span: &Span,
    own: impl IntoIterator<Item = &'a str>,
    layers: &[&'a Layer],
) -> Error {
    let error = Error::new(format!("unknown {what} `{name}`"), span);
    if let Some((_, ours)) = SYNONYMS.iter().find(|(theirs, _)| *theirs == name) {
        return error.with_help(format!("did you mean `{ours}`?"));
    }
    if KINDS.contains(&name) {
        return error.with_help(format!("`{name} *` selects by kind; in Datalog, write `X in {{{name} *}}`"));
    }
    if Builtin::named(name).is_some() {
        return error.with_help(format!("`{name}` is a condition for Datalog; an expression filters with `where`"));
    }
    let mut known: Vec<&str> = library::public_names().chain(Builtin::ALL.map(Builtin::name)).collect();
    known.extend(own);
    known.extend(layers.iter().flat_map(|layer| layer.relations.keys().map(String::as_str)));
    error.with_help(format!("`ark rules` lists the {what}s")).suggesting(name, known)
}

pub(super) fn unknown_concept(name: &str, span: &Span, concepts: &BTreeMap<String, Expression>) -> Error {
    let help = format!(
        "`@` names a concept. For a doc tag, write `* where doc ~ /@{name}/`; for a decorator, `decorated({name})`"
    );
    let error = Error::new(format!("the vocabulary has no concept `{name}`"), span).with_help(help);
    error.suggesting(name, concepts.keys().map(String::as_str))
}

pub(super) fn wrong_arguments(definition: Definition, span: &Span) -> Error {
    let declaration = definition.declaration();
    let name = &declaration.name;
    let help = match declaration.columns.len() {
        1 if definition.is_library("cycles") => "write `cycles()`, `cycles(src/)` or `cycles(packages/<P>)`".to_owned(),
        1 => format!("write `{name}()`; to narrow it, `{name}() & src/`"),
        2 if definition.is_library("path") => "write `path(a, b)`".to_owned(),
        2 => {
            format!("write `{name}(a)`, `{name}(a, b)`, `{name}+(a)`, `{name}*(a)`, `{name}+(a, 3)` or `{name}+(a, b)`")
        }
        _ => format!("only a relation with one or two columns is a function; use `{declaration}` in Datalog"),
    };
    Error::new(format!("`{name}` cannot be called like this"), span).with_help(help)
}

pub(super) fn misfit(span: &Span, have: Sorts, wanted: Sorts, taker: &str) -> Error {
    let text = span.text();
    let error = Error::new(format!("`{text}` gives {have}, and `{taker}` takes {wanted} here"), span);
    match () {
        () if have == Sorts::PACKAGE => error.with_help("`imports` and `importers` take packages"),
        () if have.has(Sorts::SYMBOL) && wanted == Sorts::SITE => {
            error.with_help(format!("`refs({text})` gives sites"))
        }
        () if have == Sorts::SITE => error
            .with_help(format!("`resolves({text})` gives what they mean, and `within({text})` what is around them")),
        () => error.with_help(format!("`ark rules {taker}` shows its columns")),
    }
}

pub(super) fn disjoint(span: &Span, left: Sorts, right: Sorts) -> Error {
    let error = Error::new(format!("{left} are never {right}, so these have nothing in common"), span);
    match (left | right).as_sites() {
        both if both.has(Sorts::SITE) && both.has(Sorts::SYMBOL) => error
            .with_help("`a in b` gives the sites of a inside the symbols of b, and `users(a)` the symbols that use a"),
        both if both.has(Sorts::PACKAGE) => {
            error.with_help("`importers(package \"name\")` gives the files that use one")
        }
        _ => error,
    }
}

pub(super) fn incomparable(span: &Span, relation: &str, gives: Sorts) -> Error {
    let error = Error::new(format!("`{relation}` gives {gives}, which cannot be compared with this value"), span);
    match gives {
        Sorts::INTEGER => error.with_help(format!("write a number, as in `where {relation} > 80`")),
        _ => error.with_help(format!("`{relation}(a, b)` gives the members of a that it leads from to b")),
    }
}

/// For the relations that read as the opposite of what they give as functions.
pub(super) fn direction(function: &str, argument: &str) -> Option<String> {
    let opposite = match function {
        "calls" => "callers",
        "extends" | "implements" => "subtypes",
        _ => return None,
    };
    Some(format!(
        "`{function}({argument})` gives what it {function}; for what {function} it, write `{opposite}({argument})`"
    ))
}

pub(super) fn shallow_glob(glob: &str) -> Option<String> {
    let is_shallow = glob.starts_with("*.") && !glob.contains('/');
    is_shallow.then(|| format!("`\"{glob}\"` looks only in the root folder; `**/{glob}` looks in all"))
}

pub(super) fn unknown_path(path: &str, span: &Span, facts: &Facts) -> Error {
    let error = Error::new(format!("no file or folder is at `{path}`"), span);
    let package = path.strip_prefix("node:").unwrap_or(path);
    if let Some(package) = prefixes(package).find(|prefix| facts.has_package(prefix)) {
        let help = format!(
            "for the package, write `package \"{package}\"`; `importers(package \"{package}\")` gives its users"
        );
        return error.with_help(help);
    }
    if !facts.symbols_named(path.rsplit(['.', ':', '\\']).next().unwrap_or(path)).is_empty() && !path.contains('/') {
        return error.with_help(format!("quotes make a path; for the symbol, write `{path}` without them"));
    }
    let mut paths: Vec<&str> = facts.files().into_iter().flat_map(prefixes).collect();
    paths.sort_unstable();
    paths.dedup();
    let forward = path.replace('\\', "/");
    let lower = format!("/{}", forward.to_lowercase());
    let is_meant = |known: &&str| {
        let known = format!("/{}", known.to_lowercase());
        let stem = known.rsplit_once('.').map_or(&*known, |(stem, _)| stem);
        known.ends_with(&lower) || stem.ends_with(&lower) || (lower.ends_with(&known) && known[1..].contains('/'))
    };
    let mut meant: Vec<&str> = paths.iter().copied().filter(is_meant).take(3).collect();
    if meant.is_empty() {
        meant = nearest(&forward, paths.iter().copied());
    }
    match meant[..] {
        [] => error.with_help("a path starts at the project's root, and ignored files are left out"),
        _ => error.with_help(did_you_mean(meant.into_iter().map(as_path))),
    }
}

/// For a name or a line that selects no symbol.
pub(super) fn unmatched(expression: &Expression, facts: &Facts) -> Error {
    let (span, text) = (&expression.span, expression.span.text());
    let ExpressionKind::Symbols(selector) = &expression.kind else {
        return Error::new(format!("no symbol is around `{text}`"), span)
            .with_help("leave out the line for the whole file");
    };
    let error = Error::new(format!("no symbol matches `{text}`"), span);
    let help = symbol_help(selector, facts);
    error.with_help(help.unwrap_or_else(|| "a glob such as `*part*` finds a name by a part of it".to_owned()))
}

/// For a pattern that matches nothing.
pub(super) fn empty_pattern(expression: &Expression, facts: &Facts) -> String {
    let text = expression.span.text();
    let hint = match &expression.kind {
        ExpressionKind::Package(name) => {
            let near = nearest(name, facts.column("package_import", 1));
            (!near.is_empty()).then(|| did_you_mean(near))
        }
        ExpressionKind::Symbols(_) if text.starts_with("*.") => {
            let is_extension = facts.files().iter().any(|file| file.ends_with(&text[1..]));
            is_extension.then(|| format!("for files, write `**/{text}`"))
        }
        _ => None,
    };
    format!("`{text}` matches nothing{}", hint.map(|hint| format!("; {hint}")).unwrap_or_default())
}

fn symbol_help(selector: &Selector, facts: &Facts) -> Option<String> {
    let NamePattern::Segments(segments) = &selector.name.pattern else { return None };
    let (written, last) = (selector.name.span.text(), segments.last()?);
    let qualified = regex::Regex::new(&Pattern::qualified(segments).regex).ok()?;
    let namesakes = facts.symbols_named(last);
    if let Some((kind, name)) = namesakes.iter().find(|(_, name)| qualified.is_match(name)) {
        return Some(format!("there is `{kind} {name}`, which does not fit the rest"));
    }
    if facts.has_file(written) || facts.has_folder(written) {
        return Some(format!("for the path, write `{}`", as_path(written)));
    }
    if facts.has_package(written) {
        return Some(format!("for the package, write `package \"{written}\"`"));
    }
    if KINDS.contains(&written) || ark_grammar::MODIFIERS.contains(&written) {
        return Some(format!("to select by it, write `{written} *`"));
    }
    if let Some(entry) = library::get(written).filter(|entry| entry.is_public()) {
        let arguments = if entry.declaration().columns.len() == 1 { "" } else { "a" };
        return Some(format!("for the function, write `{written}({arguments})`"));
    }
    if facts.column("outside_reference", 2).into_iter().any(|name| qualified.is_match(name)) {
        return Some(format!("it is declared outside the workspace: write `external {written}`"));
    }
    if let Some(file) = facts.files().into_iter().find(|file| file.rsplit('/').next() == Some(written)) {
        return Some(format!("for the file, write `{}`", as_path(file)));
    }

    let trailing = |name: &'_ str| {
        let parts: Vec<&str> = name.split(['.', ':', '\\']).filter(|part| !part.is_empty()).collect();
        parts[parts.len().saturating_sub(segments.len())..].join(".")
    };
    let names: Vec<String> = facts.column("declaration", 4).into_iter().map(trailing).collect();
    let mut near = nearest(&segments.join("."), names.iter().map(String::as_str));
    if near.is_empty() {
        near = namesakes.iter().map(|(_, name)| *name).take(3).collect();
    }
    (!near.is_empty()).then(|| did_you_mean(near))
}

/// A path and each folder above it.
fn prefixes(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at]).chain([path])
}

/// A path as a query must write it.
fn as_path(path: &str) -> String {
    let is_bare = path.contains('/') && !path.contains([' ', '(', ')', ',', '|', '&']);
    if is_bare { path.to_owned() } else { format!("\"{path}\"") }
}

fn did_you_mean(choices: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quoted: Vec<String> = choices.into_iter().map(|choice| format!("`{}`", choice.as_ref())).collect();
    format!("did you mean {}?", quoted.join(" or "))
}
