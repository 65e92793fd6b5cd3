//! What resolvers know of a workspace: which paths exist, and the text of the manifests they ask for.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;

use crate::workspace::{Entry, Workspace};

/// A listing that logs what is read from it. Paths are root-relative, and the root folder is `""`.
///
/// Clones share one log.
#[derive(Clone)]
pub struct Manifests(Arc<Shared>);

struct Shared {
    workspace: Workspace,
    files: Vec<Entry>,
    positions: FxHashMap<Box<str>, usize>,
    folders: FxHashSet<Box<str>>,
    log: Mutex<Log>,
}

#[derive(Default)]
struct Log {
    texts: FxHashMap<String, Option<Arc<str>>>,
    problems: BTreeSet<(String, String)>,
}

impl Manifests {
    pub fn new(workspace: &Workspace, files: &[Entry]) -> Self {
        let mut folders = FxHashSet::<Box<str>>::default();
        for entry in files {
            for folder in ancestors(&entry.path) {
                if folders.contains(folder) {
                    break;
                }
                folders.insert(folder.into());
            }
        }
        let positions = files.iter().enumerate().map(|(index, entry)| (entry.path.as_str().into(), index)).collect();
        let (workspace, files) = (workspace.clone(), files.to_vec());
        Self(Arc::new(Shared { workspace, files, positions, folders, log: Mutex::default() }))
    }

    pub fn is_file(&self, path: &str) -> bool {
        self.0.positions.contains_key(path)
    }

    /// Whether any listed file lies below the path.
    pub fn is_folder(&self, path: &str) -> bool {
        self.0.folders.contains(path)
    }

    /// Every listed path, sorted.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.0.files.iter().map(|entry| entry.path.as_str())
    }

    /// The listed paths with this file name, sorted.
    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.files()
            .filter(move |path| path.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('/')))
    }

    /// The text of a listed file. One that cannot be read is reported as a problem.
    pub fn read(&self, path: &str) -> Option<Arc<str>> {
        let entry = &self.0.files[*self.0.positions.get(path)?];
        if let Some(text) = self.log().texts.get(path) {
            return text.clone();
        }
        let text = self.0.workspace.read_entry(entry).map_err(|error| self.report(path, error)).ok().map(Arc::from);
        self.log().texts.entry(path.to_owned()).or_insert(text).clone()
    }

    /// A listed JSON file. One that does not parse is reported as a problem.
    pub fn read_json<T: DeserializeOwned>(&self, path: &str) -> Option<T> {
        serde_json::from_str(&self.read(path)?)
            .map_err(|error| self.report(path, format!("invalid JSON: {error}")))
            .ok()
    }

    /// Records that a manifest is at fault.
    pub fn report(&self, path: &str, message: impl ToString) {
        self.log().problems.insert((path.to_owned(), message.to_string()));
    }

    /// The files read so far, sorted. Resolutions hold until one of these, or the list of paths, changes.
    pub fn paths_read(&self) -> Vec<String> {
        let mut paths: Vec<_> = self.log().texts.keys().cloned().collect();
        paths.sort_unstable();
        paths
    }

    /// The faults found so far, as sorted pairs of a path and a message.
    pub fn problems(&self) -> Vec<(String, String)> {
        self.log().problems.iter().cloned().collect()
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.0.log.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// In any case.
pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, found)| extensions.iter().any(|known| known.eq_ignore_ascii_case(found)))
}

/// The folder that holds a path.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The folders above a path, from the nearest to the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

/// A path taken from a folder, with `.` and `..` worked out. `None` if it leaves the root.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') {
        return None;
    }
    let mut steps = Vec::new();
    for step in folder.split('/').chain(relative.split('/')) {
        match step {
            "" | "." => {}
            ".." => steps.truncate(steps.len().checked_sub(1)?),
            _ => steps.push(step),
        }
    }
    Some(steps.join("/"))
}
