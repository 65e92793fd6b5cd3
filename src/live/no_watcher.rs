//! Other systems report changes some time after they happen, so there every request scans the tree.

use std::path::Path;

pub(super) struct Watcher;

impl Watcher {
    pub(super) fn new(_root: &Path) -> Watcher {
        Watcher
    }

    pub(super) fn watch(&self, _folder: &Path) {}

    pub(super) fn watch_above(&self, _folder: &Path) {}

    pub(super) fn take_changes(&self) -> bool {
        true
    }
}
