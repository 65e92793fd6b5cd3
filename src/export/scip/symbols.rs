//! Symbols in SCIP's grammar: a scheme, a package, then a descriptor for each step down to the symbol.

use rustc_hash::FxHashMap;

use crate::export::Repeats;
use crate::query::Entity;

/// Each of ark's kinds, with its `SymbolInformation.Kind` and the end of its descriptor.
const KINDS: [(&str, u64, &str); 13] = [
    ("class", 7, "#"),
    ("const", 8, "."),
    ("constructor", 9, "()."),
    ("enum", 11, "#"),
    ("function", 17, "()."),
    ("interface", 21, "#"),
    ("method", 26, "()."),
    ("namespace", 30, "/"),
    ("property", 41, "."),
    ("struct", 49, "#"),
    ("trait", 53, "#"),
    ("type", 54, "#"),
    ("variable", 61, "."),
];

pub(super) fn kind(symbol: &Entity) -> (u64, &'static str) {
    let known = KINDS.iter().find(|(name, ..)| *name == &*symbol.kind);
    known.map_or((0, "."), |(_, number, ending)| (*number, ending))
}

/// A symbol, with its own name and its owner.
pub(super) struct Declared<'a> {
    pub(super) symbol: &'a Entity,
    pub(super) name: &'a str,
    pub(super) owner: Option<u32>,
}

/// A distinct SCIP symbol for each declaration, by id. Repeats are numbered in the order given.
pub(super) fn name_all(repository: &str, declared: &[Declared]) -> FxHashMap<u32, String> {
    let by_id: FxHashMap<_, _> = declared.iter().map(|declared| (declared.symbol.id, declared)).collect();
    let (mut names, mut repeats) = (FxHashMap::<u32, String>::default(), Repeats::default());
    for declared in declared {
        // An owner may come later, or in another file.
        let chain = std::iter::successors(Some(declared), |inner| by_id.get(&inner.owner?).copied());
        let unnamed: Vec<_> = chain.take_while(|link| !names.contains_key(&link.symbol.id)).collect();
        for Declared { symbol, name, owner } in unnamed.into_iter().rev() {
            let (start, name) = match owner.and_then(|owner| names.get(&owner)) {
                Some(owner) => (owner.clone(), *name),
                None => (package(repository) + &path(symbol.place.file.split('/'), "/"), &*symbol.name),
            };
            let ending = kind(symbol).1;
            let suffix = repeats.suffix([&start, &identifier(name), ending].concat());
            names.insert(symbol.id, start + &identifier(&format!("{name}{suffix}")) + ending);
        }
    }
    names
}

/// A dotted name outside the workspace. Its kind is not known, so each step is a term.
pub(super) fn outside(package_name: &str, name: &str) -> String {
    package(package_name) + &path(name.split('.'), ".")
}

/// The scheme, then the package's manager, name and version, of which only the name is known.
fn package(name: &str) -> String {
    let name = name.trim_matches(' ');
    format!("ark . {} . ", if name.is_empty() { ".".to_owned() } else { name.replace(' ', "  ") })
}

fn path<'a>(steps: impl Iterator<Item = &'a str>, ending: &str) -> String {
    steps.map(|step| identifier(step) + ending).collect()
}

fn identifier(name: &str) -> String {
    match name {
        // The grammar has no empty name.
        "" => "_".to_owned(),
        _ if name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_+-$".contains(&byte)) => name.to_owned(),
        _ => format!("`{}`", name.replace('`', "``")),
    }
}
