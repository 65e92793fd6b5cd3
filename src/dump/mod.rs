//! A repository as text, for handing to a model. Files stream through in batches, so memory stays flat.

mod body;
mod budget;
mod content;
mod file_types;
mod filter;
mod format;
mod outline;
mod selection;
mod spans;
pub mod tree;

use std::sync::mpsc;
use std::{io, thread};

use rayon::prelude::*;

pub use self::body::Body;
pub use self::budget::BudgetTooSmall;
use self::content::Omission;
pub use self::filter::Filter;
pub use self::format::Format;
pub use self::selection::{Part, rank, select};
use crate::threads;
use crate::workspace::{Entry, Skipped, Workspace};

/// About how much source is in flight at once, in each of two batches.
const BATCH_BYTES: u64 = 512 << 10;

/// Tokens are estimated, at this many bytes each.
const BYTES_PER_TOKEN: usize = 4;

/// How files are written.
#[derive(Debug, Clone, Default)]
pub struct Options {
    pub format: Format,
    pub reveal_secrets: bool,
    pub delete_comments: bool,
    /// Only `txt` shows them.
    pub line_numbers: bool,
    pub skip_non_utf8: bool,
}

/// What a dump is of.
pub struct Heading {
    pub project: String,
    /// The folder as the user wrote it, which `txt` and `md` put before each path.
    pub folder: String,
    /// The same folder from the workspace's root: empty, or with a closing slash.
    pub prefix: String,
}

impl Heading {
    fn shown(&self, path: &str) -> String {
        match self.folder.trim_start_matches("./").trim_end_matches('/') {
            "" | "." => path.to_owned(),
            folder => format!("{folder}/{path}"),
        }
    }
}

/// One file's text as a dump has it, or why it has none.
pub fn read_file(workspace: &Workspace, path: &str, options: &Options) -> Result<Body, String> {
    match content::read(workspace, &Part::new(Entry::at(path), false), false, options) {
        Ok(content) => Ok(content.body),
        Err(Omission::Skipped(reason)) => Err(reason),
        Err(Omission::Binary | Omission::NoOutline) => Err("binary".to_owned()),
    }
}

/// A dump that is ready to be written.
pub struct Dump<'a> {
    workspace: &'a Workspace,
    heading: Heading,
    options: Options,
    parts: Vec<Part>,
    /// The paths that did not fit the budget, most relevant first.
    left_out: Vec<String>,
    /// How many files were cut down to their outline to fit it.
    shortened: usize,
}

/// What was written.
#[derive(Debug, Default)]
pub struct Summary {
    pub files: usize,
    pub tokens: usize,
    pub secrets: usize,
    /// Listed in the tree, without content.
    pub binary: usize,
    pub without_outline: usize,
    /// Files with bytes that are not UTF-8, which were replaced.
    pub lossy: Vec<String>,
    pub skipped: Vec<Skipped>,
    pub shortened: usize,
    pub left_out: Vec<String>,
}

/// One file in its container.
struct Rendered {
    text: String,
    secrets: usize,
    is_lossy: bool,
}

impl<'a> Dump<'a> {
    /// A dump of `parts`, which all lie under the heading's folder.
    pub fn new(workspace: &'a Workspace, heading: Heading, options: Options, parts: Vec<Part>) -> Self {
        Self { workspace, heading, options, parts, left_out: Vec::new(), shortened: 0 }
    }

    /// Hands the dump to `write` a piece at a time, with the files in path order.
    pub fn write(mut self, mut write: impl FnMut(&str) -> io::Result<()>) -> io::Result<Summary> {
        self.parts.sort_by(|a, b| a.entry.path.cmp(&b.entry.path));
        let (format, mut summary, mut bytes) = (self.options.format, Summary::default(), 0);
        let mut write = |text: &str| {
            bytes += text.len();
            write(text)
        };
        let paths: Vec<_> = self.parts.iter().map(|part| self.path(part)).collect();
        write(&format.opening(&self.heading, &description(self.shortened, self.left_out.len()), &paths))?;

        let mut previous = "";
        thread::scope(|scope| {
            // The next batch is rendered while this one is written.
            let (sender, receiver) = mpsc::sync_channel(0);
            let dump = &self;
            scope.spawn(move || batches(&dump.parts).try_for_each(|batch| sender.send(dump.render_all(batch)).ok()));
            for (part, rendered) in self.parts.iter().zip(receiver.into_iter().flatten()) {
                if let Some(text) = summary.count(part, rendered) {
                    write(&format.between(previous, self.path(part)))?;
                    write(&text)?;
                    previous = self.path(part);
                }
            }
            io::Result::Ok(())
        })?;
        write(&format.between(previous, ""))?;
        Ok(Summary {
            tokens: bytes.div_ceil(BYTES_PER_TOKEN),
            shortened: self.shortened,
            left_out: self.left_out,
            ..summary
        })
    }

    fn path<'p>(&self, part: &'p Part) -> &'p str {
        &part.entry.path[self.heading.prefix.len()..]
    }

    fn render_all(&self, parts: &[Part]) -> Vec<Result<Rendered, Omission>> {
        threads::run(|| parts.par_iter().map(|part| self.render(part, part.is_outline)).collect())
    }

    fn render(&self, part: &Part, as_outline: bool) -> Result<Rendered, Omission> {
        let content = content::read(self.workspace, part, as_outline, &self.options)?;
        let text = self.options.format.file(&self.heading, self.path(part), &content.body, self.options.line_numbers);
        Ok(Rendered { text, secrets: content.secrets, is_lossy: content.is_lossy })
    }
}

impl Summary {
    fn count(&mut self, part: &Part, rendered: Result<Rendered, Omission>) -> Option<String> {
        let path = || part.entry.path.clone();
        match rendered {
            Ok(Rendered { text, secrets, is_lossy }) => {
                self.files += 1;
                self.secrets += secrets;
                self.lossy.extend(is_lossy.then(path));
                return Some(text);
            }
            Err(Omission::Binary) => self.binary += 1,
            Err(Omission::NoOutline) => self.without_outline += 1,
            Err(Omission::Skipped(reason)) => self.skipped.push(Skipped { path: path(), reason }),
        }
        None
    }
}

fn description(shortened: usize, left_out: usize) -> String {
    let mut text = format!("A tree of the files, then their text. {} marks code that is not shown.", body::GAP);
    if shortened + left_out > 0 {
        text += &format!(" To fit a budget, files in outline: {shortened}; files left out: {left_out}.");
    }
    text
}

fn batches(mut parts: &[Part]) -> impl Iterator<Item = &[Part]> {
    std::iter::from_fn(move || {
        let mut bytes = 0;
        let is_full = |part: &Part| {
            bytes += part.entry.size;
            bytes >= BATCH_BYTES
        };
        let length = parts.iter().position(is_full).map_or(parts.len(), |last| last + 1);
        parts.split_off(..length).filter(|batch| !batch.is_empty())
    })
}
