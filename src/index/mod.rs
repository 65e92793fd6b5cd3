//! The pipeline and the store: from a workspace to the tables of `rules/stored.dl`, never stale.
//!
//! [`Index::open`] surveys the tree, and does only what its changes call for: nothing; an overlay for
//! edited bodies; or a new base, for which unchanged files are linked and resolved again but not parsed.

mod cache;
mod derivation;
mod link;
mod record;
mod resolve;
mod sections;
mod snapshot;
mod source;
mod survey;
mod tables;
mod update;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use ark_rules::cell;
use cache::Shelf;
pub use derivation::{Compound, Derivation, Tables, compiled_rules};
use snapshot::{STORED_RELATIONS, Snapshot};
use survey::{FileState, Survey};

use crate::eval::{Source, Value};
use crate::threads;
use crate::workspace::Workspace;

/// Told, from any thread, how many of how many files are done.
pub type Progress = dyn Fn(usize, usize) + Send + Sync;

#[derive(Clone)]
pub struct IndexOptions {
    /// Where snapshots are kept; `None` keeps none.
    pub cache: Option<PathBuf>,
    pub progress: Option<Arc<Progress>>,
}

impl Default for IndexOptions {
    fn default() -> IndexOptions {
        IndexOptions { cache: cache::default_directory(), progress: None }
    }
}

/// What it took to bring an index up to date.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Work {
    pub parsed: usize,
    pub linked: bool,
    pub resolved: usize,
}

/// The facts of a workspace as it was at one moment. Cheap to clone.
#[derive(Clone)]
pub struct Index {
    base: Arc<Snapshot>,
    overlay: Option<Arc<Snapshot>>,
    /// For each stored table, the base's rows that the overlay replaces.
    masked: Arc<[Vec<Range<u32>>]>,
    work: Work,
}

impl Index {
    /// The index of the workspace as it is now.
    pub fn open(workspace: &Workspace, options: &IndexOptions) -> Index {
        let shelf = options.cache.as_ref().map(|cache| Shelf::new(cache, workspace));
        let (survey, loaded) = std::thread::scope(|scope| {
            let loading = scope.spawn(|| shelf.as_ref()?.load());
            (Survey::take(workspace), loading.join().ok().flatten())
        });
        let before = loaded.map(|(base, overlay)| Index::new(Arc::new(base), overlay.map(Arc::new), Work::default()));
        Index::update(workspace, options, &survey, before.as_ref())
    }

    /// As [`Index::open`], starting from this index rather than from the cache.
    pub fn refreshed(&self, workspace: &Workspace, options: &IndexOptions) -> Index {
        Index::update(workspace, options, &Survey::take(workspace), Some(self))
    }

    fn update(workspace: &Workspace, options: &IndexOptions, survey: &Survey, before: Option<&Index>) -> Index {
        let items = survey.items();
        if let Some(before) = before
            && before.states().len() == items.len()
            && before
                .states()
                .zip(&items)
                .all(|(state, item)| item.is_unchanged(&state) && before.text(state.path) == item.path)
        {
            return Index { work: Work::default(), ..before.clone() };
        }

        let before = before.filter(|before| before.can_be_updated());
        let index = threads::run(|| {
            let files = update::examine(workspace, &items, before, options.progress.as_deref());
            match before.filter(|before| update::is_local_change(&files, before)) {
                Some(before) => update::overlay(files, &before.base),
                None => update::rebuild(workspace, survey, files),
            }
        });
        if let Some(shelf) = options.cache.as_ref().map(|cache| Shelf::new(cache, workspace)) {
            // Without a cache that can be written, the answer is the same and the next one slower.
            index
                .overlay
                .as_ref()
                .map_or_else(|| shelf.save_base(&index.base), |overlay| shelf.save_overlay(overlay))
                .ok();
        }
        index
    }

    fn new(base: Arc<Snapshot>, overlay: Option<Arc<Snapshot>>, work: Work) -> Index {
        let files = overlay.iter().flat_map(|overlay| overlay.files().enumerate());
        let overlaid: Vec<usize> = files.filter(|(_, state)| state.is_overlaid).map(|(file, _)| file).collect();
        let masked = (0..STORED_RELATIONS.len())
            .map(|table| overlaid.iter().map(|&file| base.rows_of_file(table, file)).collect())
            .collect();
        Index { base, overlay, masked, work }
    }

    pub fn work(&self) -> Work {
        self.work
    }

    /// How many base facts the extractors gave.
    pub fn fact_count(&self) -> u64 {
        self.states().map(|state| u64::from(state.fact_count)).sum()
    }

    pub fn is_site(&self, value: Value) -> bool {
        matches!(value, Value::Opaque(cell) if cell::tag(cell) == cell::SITE)
    }

    fn can_be_updated(&self) -> bool {
        self.base.can_be_updated() && self.overlay.as_deref().is_none_or(Snapshot::can_be_updated)
    }

    fn states(&self) -> impl ExactSizeIterator<Item = FileState> {
        self.overlay.as_ref().unwrap_or(&self.base).files()
    }

    /// Each file's path, state and record.
    fn files(&self) -> impl Iterator<Item = (&str, (FileState, &[u8]))> {
        self.states().enumerate().map(|(file, state)| {
            let snapshot = self.overlay.as_ref().filter(|_| state.is_overlaid).unwrap_or(&self.base);
            (self.text(state.path), (state, snapshot.record(file)))
        })
    }
}
