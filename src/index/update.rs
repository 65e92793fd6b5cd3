//! Makes the snapshots for a tree, from as much of the ones before as still holds.

use std::borrow::Cow;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ark_rules::cell::TEXT;
use ark_rules::{Database, Layer, id};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::link::{Gathered, gather};
use super::record::{Placement, Record};
use super::resolve::{Resolved, resolve};
use super::snapshot::{Contents, Header, STORED_RELATIONS, Snapshot};
use super::survey::{File, Item, Survey};
use super::tables::StoredTable;
use super::{Index, Progress, Work};
use crate::modules::Manifests;
use crate::texts::{Stacked, Texts};
use crate::workspace::Workspace;

/// An overlay is made anew for each edit, so past this many files a new base is cheaper in the long run.
const MAX_OVERLAID: usize = 256;

/// Every item's current facts, parsing only the files whose content is new.
pub fn examine<'a>(
    workspace: &Workspace,
    items: &[Item<'a>],
    before: Option<&'a Index>,
    progress: Option<&Progress>,
) -> Vec<File<'a>> {
    let known: FxHashMap<&str, _> = before.into_iter().flat_map(Index::files).collect();
    let done = AtomicUsize::new(0);
    let examine = |item: &Item<'a>| {
        let file = item.examine(workspace, known.get(item.path).copied());
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        if let Some(progress) = progress.filter(|_| file.was_parsed) {
            progress(done, items.len());
        }
        file
    };
    items.par_iter().with_max_len(8).map(examine).collect()
}

/// Other files see nothing of the change: the same files, manifests and link facts.
pub fn is_local_change(files: &[File<'_>], before: &Index) -> bool {
    before.states().len() == files.len()
        && files.iter().filter(|file| is_overlaid(file)).count() <= MAX_OVERLAID
        && files.iter().zip(before.files()).all(|(file, (path, (state, _)))| {
            file.path == path
                && file.state.link == state.link
                && !(state.is_manifest && file.state.content != state.content)
        })
}

fn is_overlaid(file: &File<'_>) -> bool {
    file.state.is_overlaid || matches!(file.record, Cow::Owned(_))
}

/// Links and resolves everything.
pub fn rebuild(workspace: &Workspace, survey: &Survey, mut files: Vec<File<'_>>) -> Index {
    let manifests = Manifests::new(workspace, &survey.listing.files);
    let Gathered { texts, facts, placements, sites, problems } = gather(&mut files, &manifests);
    let linked = Database::link(facts);

    let mut texts = Stacked { below: Texts::default(), above: texts };
    let mut resolved: Vec<Resolved> = files
        .par_iter()
        .zip(placements)
        .with_max_len(8)
        .map(|(file, placement)| resolve(&linked, &file.record, &placement, &texts))
        .collect();
    for (file, resolved) in files.iter_mut().zip(&mut resolved) {
        resolved.adopt_names(&mut texts);
        file.state.fact_count += resolved.fact_count;
        file.state.is_overlaid = false;
    }
    for (file, row) in problems {
        resolved[file].tables[id::FILE_PROBLEM].extend(row);
    }

    let header = Header { base: RandomState::new().hash_one(sites), sites };
    let records = files.iter().map(|file| &*file.record).collect();
    let base = snapshot(header, &files, texts.above, resolved, records, linked);
    Index::new(Arc::new(base), None, work(&files, true, files.len()))
}

/// Resolves the edited files against the base's linked layer.
pub fn overlay(mut files: Vec<File<'_>>, base: &Arc<Snapshot>) -> Index {
    let (header, linked) = (base.header(), base.linked());
    let mut texts = Stacked { below: base.texts(), above: Texts::default() };
    let mut sites = header.sites;
    let mut resolved = Vec::with_capacity(files.len());
    for file in &mut files {
        file.state.is_overlaid = is_overlaid(file);
        if !file.state.is_overlaid {
            resolved.push(Resolved::default());
            continue;
        }
        let record = Record::read(&file.record);
        let cells = record.texts().map(|text| TEXT | texts.intern(text)).collect();
        let placement = Placement { texts: cells, link_nodes: file.state.link_nodes, body_nodes: 0, sites };
        sites += record.sites;
        let mut rows = resolve(&linked, &file.record, &placement, &texts);
        rows.adopt_names(&mut texts);
        file.state.fact_count = rows.fact_count + record.link.append_to(&mut Default::default(), &placement) as u32;
        resolved.push(rows);
    }

    let records = files.iter().map(|file| if file.state.is_overlaid { &*file.record } else { &[] }).collect();
    let overlay = snapshot(header, &files, texts.above, resolved, records, Layer::default());
    let overlaid = files.iter().filter(|file| file.state.is_overlaid).count();
    Index::new(Arc::clone(base), Some(Arc::new(overlay)), work(&files, false, overlaid))
}

fn snapshot(
    header: Header,
    files: &[File<'_>],
    texts: Texts<'static>,
    resolved: Vec<Resolved>,
    records: Vec<&[u8]>,
    linked: Layer<'static>,
) -> Snapshot {
    let table = |&relation: &usize| {
        StoredTable::new(
            relation,
            resolved.iter().map(move |file| file.tables.get(relation).map_or(&[][..], Vec::as_slice)),
        )
    };
    let tables = STORED_RELATIONS.par_iter().with_max_len(1).map(table).collect();
    drop(resolved);
    Snapshot::build(Contents {
        header,
        files: files.iter().map(|file| file.state).collect(),
        texts,
        tables,
        records,
        linked,
    })
}

fn work(files: &[File<'_>], linked: bool, resolved: usize) -> Work {
    Work { parsed: files.iter().filter(|file| file.was_parsed).count(), linked, resolved }
}
