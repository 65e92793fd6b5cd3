//! One root that the page shows, and what has been worked out about it since a file last changed.

use std::fs::DirEntry;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

use serde_json::{Value, json};

use super::findings::Findings;
use super::map::Atlas;
use crate::index::IndexOptions;
use crate::live::{CONFIGURATION, Live, Moment};
use crate::query::{Engine, Error};
use crate::summary::Summary;
use crate::workspace::Workspace;

pub(super) struct Project {
    workspace: Workspace,
    live: Arc<Live>,
    latest: Mutex<Option<Arc<View>>>,
}

type Stamp = (PathBuf, u64, SystemTime);

pub(super) struct View {
    pub moment: Arc<Moment>,
    /// Goes up when a file changes, which tells the page to ask again.
    pub revision: u64,
    configuration: Vec<Stamp>,
    atlas: OnceLock<Result<Atlas, Error>>,
    findings: OnceLock<Findings>,
}

impl Project {
    pub fn start(workspace: Workspace) -> Project {
        let live = Live::start(workspace.clone(), IndexOptions::default());
        Project { workspace, live, latest: Mutex::default() }
    }

    /// What can be said without waiting for the index.
    pub fn describe(&self) -> Value {
        let root = self.workspace.root().to_string_lossy();
        json!({ "name": name_of(&self.workspace), "root": root, "progress": self.live.progress() })
    }

    /// A new moment need not differ from the last: where files cannot be watched, every request has its own.
    pub fn view(&self) -> Arc<View> {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        let configuration = self.configuration();
        let moment = self.live.current();
        let revision = latest.as_ref().map_or(0, |view| view.revision + 1);
        latest.take_if(|view| !view.moment.index.is_same(&moment.index) || view.configuration != configuration);
        let fresh = || View { moment, revision, configuration, atlas: OnceLock::new(), findings: OnceLock::new() };
        Arc::clone(latest.get_or_insert_with(|| Arc::new(fresh())))
    }

    /// The index may not have these files.
    fn configuration(&self) -> Vec<Stamp> {
        let folders = CONFIGURATION.iter().filter_map(|folder| self.workspace.root().join(folder).read_dir().ok());
        let stamp = |entry: DirEntry| {
            let file = entry.path().metadata().ok()?;
            Some((entry.path(), file.len(), file.modified().ok()?))
        };
        folders.flatten().flatten().filter_map(stamp).collect()
    }
}

pub(super) fn name_of(workspace: &Workspace) -> String {
    workspace.root().file_name().unwrap_or(workspace.root().as_os_str()).to_string_lossy().into_owned()
}

impl View {
    pub fn atlas(&self) -> Result<&Atlas, Error> {
        self.atlas.get_or_init(|| Atlas::of(&self.moment.index)).as_ref().map_err(Clone::clone)
    }

    pub fn findings(&self) -> &Findings {
        self.findings.get_or_init(|| Findings::check(&self.moment.workspace, &self.moment.index))
    }

    pub fn summary(&self) -> Result<Value, Error> {
        let summary = Summary::of(&Engine::default(), &self.moment.index)?;
        let languages =
            summary.languages.iter().map(|it| json!({"name": it.name, "files": it.files, "lines": it.lines}));
        Ok(json!({
            "languages": languages.collect::<Value>(),
            "symbols": summary.symbols,
            "sites": summary.sites.into_iter().collect::<Value>(),
            "problems": summary.problems.len(),
        }))
    }
}
