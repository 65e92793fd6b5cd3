//! The masked text of the files that answers quote, kept so that a repeated question reads nothing.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::workspace::{ReadError, Workspace, mask_secrets};

/// Past this many bytes, all is forgotten.
const CAPACITY: usize = 32 << 20;

/// A file's lines.
pub struct SourceText {
    text: String,
    /// Where each line starts.
    starts: Vec<u32>,
}

impl SourceText {
    pub fn new(text: String) -> SourceText {
        let after_breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        let starts = [0].into_iter().chain(after_breaks).filter(|&start| start < text.len());
        SourceText { starts: starts.map(|start| start as u32).collect(), text }
    }

    /// A line by its number from 1, without its ending.
    pub fn line(&self, number: i64) -> Option<&str> {
        let start = self.starts.get(usize::try_from(number - 1).ok()?)?;
        self.text[*start as usize..].lines().next()
    }
}

#[derive(Default)]
pub(super) struct Sources(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    files: FxHashMap<String, Arc<SourceText>>,
    bytes: usize,
}

impl Sources {
    pub(super) fn get(&self, workspace: &Workspace, path: &str) -> Result<Arc<SourceText>, ReadError> {
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(source) = kept().files.get(path) {
            return Ok(Arc::clone(source));
        }
        let source = Arc::new(SourceText::new(mask_secrets(path, &workspace.read_text(path)?).text.into_owned()));
        let mut kept = kept();
        if kept.bytes > CAPACITY {
            *kept = Kept::default();
        }
        kept.bytes += source.text.len();
        kept.files.insert(path.to_owned(), Arc::clone(&source));
        Ok(source)
    }
}
