//! The masked text of the files that answers quote, kept so that a repeated question reads nothing.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::workspace::{ReadError, Workspace, mask_secrets, secrets};

/// Past this many bytes, all is forgotten.
const CAPACITY: usize = 32 << 20;

/// A file's lines.
pub struct SourceText {
    text: String,
    /// Where each line starts.
    starts: Vec<u32>,
    /// The lines of the secrets that were masked in it.
    secrets: Vec<String>,
}

impl SourceText {
    pub fn new(text: String) -> SourceText {
        let after_breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        let starts = [0].into_iter().chain(after_breaks).filter(|&start| start < text.len());
        SourceText { starts: starts.map(|start| start as u32).collect(), text, secrets: Vec::new() }
    }

    fn masked(path: &str, text: String) -> SourceText {
        let lines = secrets::find(path, &text).into_iter().flat_map(|secret| text[secret].lines()).map(str::trim);
        let secrets: Vec<String> = lines.filter(|line| !line.is_empty()).map(str::to_owned).collect();
        let text = if secrets.is_empty() { text } else { mask_secrets(path, &text).text.into_owned() };
        SourceText { secrets, ..SourceText::new(text) }
    }

    /// Whether a piece that was taken from the file before masking, and perhaps cut short, holds one of its secrets.
    pub fn has_secret_in(&self, path: &str, piece: &str) -> bool {
        const TELLING_BYTES: usize = 12;
        self.secrets.iter().any(|secret| match secret.len() < TELLING_BYTES {
            // A password such as "test" is also a word.
            true => piece == secret || (piece.contains(secret) && mask_secrets(path, piece).count > 0),
            false => piece.contains(&secret[..secret.floor_char_boundary(TELLING_BYTES)]),
        })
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
        let source = Arc::new(SourceText::masked(path, workspace.read_text(path)?));
        let mut kept = kept();
        if kept.bytes > CAPACITY {
            *kept = Kept::default();
        }
        kept.bytes += source.text.len();
        kept.files.insert(path.to_owned(), Arc::clone(&source));
        Ok(source)
    }
}
