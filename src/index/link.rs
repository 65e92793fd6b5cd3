//! Gathers every file's link facts, and what the manifests say of their imports.

use ark_rules::cell::{self, TEXT, Text};
use ark_rules::{CONSTANTS, Facts, id};
use rayon::prelude::*;

use super::record::{self, Placement, Record};
use super::survey::{File, content_hash};
use crate::extract::{self, Family, Language};
use crate::modules::{Manifests, Resolution};
use crate::texts::Texts;

/// The whole workspace in one numbering, ready for the link rules.
pub struct Gathered {
    pub texts: Texts<'static>,
    pub facts: Facts,
    /// One for each file.
    pub placements: Vec<Placement>,
    pub sites: u32,
    /// Rows of `file_problem` about manifests, with each one's position among the files.
    pub problems: Vec<(usize, [u32; 4])>,
}

/// Also notes in each file's state where it was placed, and whether it is a manifest.
pub fn gather(files: &mut [File<'_>], manifests: &Manifests) -> Gathered {
    let mut texts = Texts::default();
    CONSTANTS.iter().for_each(|constant| _ = texts.intern(constant));
    // Paths come first, so that tables in the order of files are also in the order of their cells.
    files.iter_mut().for_each(|file| file.state.path = texts.intern(file.path));

    let mut families: Vec<&Family> =
        files.iter().filter_map(|file| Language::of(file.path)).map(|language| language.family).collect();
    families.sort_unstable_by_key(|family| family.name);
    families.dedup_by_key(|family| family.name);
    let preludes: Vec<Vec<u8>> = families.iter().flat_map(|family| family.preludes).map(prelude).collect();

    let mut facts = Facts::default();
    let mut next = Placement::default();
    let mut place = |bytes: &[u8]| {
        let record = Record::read(bytes);
        let placement = Placement { texts: record.texts().map(|text| TEXT | texts.intern(text)).collect(), ..next };
        next.link_nodes += record.link_nodes;
        next.body_nodes += record.body_nodes;
        next.sites += record.sites;
        (record.link.append_to(&mut facts, &placement), placement)
    };
    let mut placements = Vec::with_capacity(files.len());
    for file in files.iter_mut() {
        let (fact_count, placement) = place(&file.record);
        (file.state.link_nodes, file.state.fact_count) = (placement.link_nodes, fact_count as u32);
        placements.push(placement);
    }
    preludes.iter().for_each(|prelude| _ = place(prelude));

    for family in families {
        resolve_modules(family, manifests, &mut facts, &mut texts);
    }
    let problems = note_manifests(files, manifests, &mut texts);
    Gathered { texts, facts, placements, sites: next.sites, problems }
}

fn prelude(&(name, text): &(&str, &str)) -> Vec<u8> {
    let facts = Language::of(name)
        .and_then(|language| extract::extract(language, &format!("<{name}>/{name}"), text, true).ok());
    record::encode(&facts.expect("a prelude is valid source"))
}

fn resolve_modules(family: &Family, manifests: &Manifests, facts: &mut Facts, texts: &mut Texts<'static>) {
    let resolver = (family.resolver)(manifests);
    let requests: &[[u32; 2]] = facts.tables[id::MODULE_REQUEST].as_chunks().0;
    let answers: Vec<(Text, Text, Resolution)> = requests
        .par_iter()
        .filter_map(|&[file, specifier]| {
            let [importer, written] = [file, specifier].map(|text| texts.get(cell::ordinal(text)));
            let is_ours = Language::of(importer)?.family.name == family.name;
            is_ours.then(|| (Text(file), Text(specifier), resolver.resolve(importer, written)))
        })
        .collect();

    let mut text = |text: &str| Text(TEXT | texts.intern(text));
    let mut targets = Vec::new();
    for (file, specifier, resolution) in answers {
        match resolution {
            Resolution::File(path) => {
                let target = text(&path);
                facts.module_scope(file, specifier, target);
                targets.push(target.0);
            }
            Resolution::Scope(scope) => facts.module_scope(file, specifier, text(&scope)),
            Resolution::Package(package) => facts.module_package(file, specifier, text(&package)),
            Resolution::Missing => {}
        }
    }
    targets.sort_unstable();
    targets.dedup();
    facts.tables[id::MODULE_FILE].extend(targets);
    resolver.layout(&mut |relation, row| facts.tables[relation].extend(row.iter().map(|cell| text(cell).0)));
}

fn note_manifests(files: &mut [File<'_>], manifests: &Manifests, texts: &mut Texts<'static>) -> Vec<(usize, [u32; 4])> {
    let position = |files: &[File<'_>], path: &str| files.binary_search_by_key(&path, |file| file.path).ok();
    files.iter_mut().for_each(|file| file.state.is_manifest = false);
    for path in manifests.paths_read() {
        let Some(position) = position(files, &path) else { continue };
        let state = &mut files[position].state;
        state.is_manifest = true;
        if let Some(text) = manifests.read(&path).filter(|_| Language::of(&path).is_none()) {
            state.content = content_hash(&text);
        }
    }
    let problems = manifests.problems().into_iter().filter_map(|(path, message)| {
        let [file, kind, message] = [path.as_str(), "manifest", &message].map(|text| TEXT | texts.intern(text));
        Some((position(files, &path)?, [file, kind, 0, message]))
    });
    problems.collect()
}
