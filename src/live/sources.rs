//! The masked text of the files that answers quote, kept so that a repeated question reads nothing.

use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::eval::Source;
use crate::index::Index;
use crate::workspace::{ReadError, Workspace, mask_secrets, secrets};

/// Past this many bytes, all texts are forgotten.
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

pub(super) struct Sources {
    kept: Mutex<Kept>,
    /// For each text of the index: 0 until it is looked at, then 1, or 2 if it holds a secret.
    verdicts: Vec<AtomicU8>,
}

#[derive(Default)]
struct Kept {
    texts: FxHashMap<String, Arc<SourceText>>,
    bytes: usize,
    /// The lines of each file's secrets. They are few, so they outlast the texts.
    secrets: FxHashMap<String, Arc<[String]>>,
}

impl Sources {
    pub(super) fn new(index: &Index) -> Sources {
        Sources { kept: Mutex::default(), verdicts: (0..index.text_count()).map(|_| AtomicU8::new(0)).collect() }
    }

    pub(super) fn get(&self, workspace: &Workspace, path: &str) -> Result<Arc<SourceText>, ReadError> {
        if let Some(source) = self.kept().texts.get(path) {
            return Ok(Arc::clone(source));
        }
        let text = workspace.read_text(path)?;
        let lines = secrets::find(path, &text).into_iter().flat_map(|secret| text[secret].lines()).map(str::trim);
        let secrets: Arc<[String]> = lines.filter(|line| !line.is_empty()).map(str::to_owned).collect();
        let text = if secrets.is_empty() { text } else { mask_secrets(path, &text).text.into_owned() };
        let source = Arc::new(SourceText::new(text));
        let mut kept = self.kept();
        if kept.bytes > CAPACITY {
            (kept.texts, kept.bytes) = Default::default();
        }
        kept.bytes += source.text.len();
        kept.texts.insert(path.to_owned(), Arc::clone(&source));
        kept.secrets.insert(path.to_owned(), secrets);
        Ok(source)
    }

    pub(super) fn has_secret_in(&self, workspace: &Workspace, path: &str, piece: &str) -> bool {
        const TELLING_BYTES: usize = 12;
        let known = || self.kept().secrets.get(path).cloned();
        let Some(secrets) = known().or_else(|| self.get(workspace, path).ok().and_then(|_| known())) else {
            return true;
        };
        secrets.iter().any(|secret| match secret.len() < TELLING_BYTES {
            // A password such as "test" is also a word.
            true => piece == secret || (piece.contains(secret) && mask_secrets(path, piece).count > 0),
            false => piece.contains(&secret[..secret.floor_char_boundary(TELLING_BYTES)]),
        })
    }

    pub(super) fn is_evident_secret(&self, id: u32, text: &str) -> bool {
        let verdict = &self.verdicts[id as usize];
        if verdict.load(Ordering::Relaxed) == 0 {
            verdict.store(1 + u8::from(secrets::mask_evident(text).count > 0), Ordering::Relaxed);
        }
        verdict.load(Ordering::Relaxed) > 1
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
