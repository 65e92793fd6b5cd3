//! The one walker. It runs before every query, so it costs one listing a folder and one `stat` a file.
//!
//! It drives `ignore`'s matchers itself: that crate's walker lets a `!` in `.arkignore` undo `.gitignore`,
//! and looks each file up by its whole path.

use std::fs::{self, DirEntry, Metadata};
use std::sync::{Mutex, PoisonError};

use rayon::Scope;
use rayon::slice::ParallelSliceMut;

use super::ignores::{Ignores, is_installed};
use super::read::read_control_file;
use super::{ReadError, Workspace};

/// The files of a workspace at one moment. Both lists are sorted by path.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Listing {
    pub files: Vec<Entry>,
    pub skipped: Vec<Skipped>,
}

/// A file, with what tells whether it has changed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// Relative to the root, with `/`.
    pub path: String,
    pub size: u64,
    /// When the content was last written, in nanoseconds since the Unix epoch.
    pub modified: i64,
    /// When the inode last changed, which no program can set back. Zero where the platform has none.
    pub changed: i64,
    /// Zero where the platform has none.
    pub inode: u64,
}

/// Something that no rule excludes and that still could not be listed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skipped {
    pub path: String,
    pub reason: String,
}

impl Listing {
    /// The listed file at a root-relative path.
    pub fn get(&self, path: &str) -> Option<&Entry> {
        self.files.binary_search_by(|entry| entry.path.as_str().cmp(path)).ok().map(|index| &self.files[index])
    }
}

impl Workspace {
    /// Lists the workspace's files.
    pub fn scan(&self) -> Listing {
        self.scan_folder("")
    }

    /// Lists the files below one root-relative folder. The folder itself is entered even if it is ignored.
    pub fn scan_folder(&self, folder: &str) -> Listing {
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let walk = Walk { workspace: self, start, found: Mutex::default() };
        let git = if self.gitignore { Ignores::above(&self.root) } else { Ignores::default() };
        let top = Folder { path: String::new(), git, ark: Ignores::default() };
        rayon::scope(|scope| walk.visit(top, scope));

        let Found { mut listing, links } = walk.found.into_inner().unwrap_or_else(PoisonError::into_inner);
        listing.files.par_sort_unstable_by(|a, b| a.path.cmp(&b.path));
        let mut linked = Vec::new();
        for path in links {
            match self.link_target(&path, &listing) {
                Ok(target) => linked.push(Entry { path, ..target.clone() }),
                Err(reason) => listing.skipped.push(Skipped { path, reason: reason.to_owned() }),
            }
        }
        if !linked.is_empty() {
            listing.files.append(&mut linked);
            listing.files.sort_by(|a, b| a.path.cmp(&b.path));
        }
        listing.skipped.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        listing
    }

    /// A symlink counts only as another name for a listed file, so that none exposes what is ignored.
    fn link_target<'a>(&self, path: &str, listing: &'a Listing) -> Result<&'a Entry, &'static str> {
        let location = self.root.join(path).canonicalize().map_err(|_| "a broken symlink")?;
        let inside = self.relative(&location).ok_or("a symlink that leaves the workspace")?;
        if location.is_dir() {
            return Err("a symlink to a folder");
        }
        listing.get(&inside).ok_or("a symlink to a file that is left out")
    }
}

struct Walk<'a> {
    workspace: &'a Workspace,
    /// The folder to list. On the way down to it, only ignore files are read.
    start: String,
    found: Mutex<Found>,
}

#[derive(Default)]
struct Found {
    listing: Listing,
    links: Vec<String>,
}

impl Found {
    fn skip(&mut self, path: &str, reason: impl ToString) {
        let path = if path.is_empty() { "." } else { path.trim_end_matches('/') };
        self.listing.skipped.push(Skipped { path: path.to_owned(), reason: reason.to_string() });
    }
}

struct Folder {
    /// Empty for the root; any other ends with a slash.
    path: String,
    /// The two kinds of ignore file are kept apart, so that neither's `!` undoes the other.
    git: Ignores,
    ark: Ignores,
}

impl Walk<'_> {
    fn visit<'s>(&'s self, folder: Folder, scope: &Scope<'s>) {
        let mut found = Found::default();
        let path = folder.path.clone();
        if let Err(reason) = self.list(folder, scope, &mut found) {
            found.skip(&path, reason);
        }
        let mut all = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        all.listing.files.append(&mut found.listing.files);
        all.listing.skipped.append(&mut found.listing.skipped);
        all.links.append(&mut found.links);
    }

    fn list<'s>(&'s self, mut folder: Folder, scope: &Scope<'s>, found: &mut Found) -> Result<(), String> {
        let children = self.children(&folder.path, found).map_err(|error| error.to_string())?;
        let holds = |name: &str| children.iter().any(|(child, _)| child == name);
        let name = folder.path.rsplit('/').nth(1).filter(|_| folder.path.len() > self.start.len());
        if !self.workspace.dependencies && name.is_some_and(|name| is_installed(name, holds)) {
            return Ok(());
        }
        self.enter(&mut folder, holds)?;
        if let Some(step) = self.start.get(folder.path.len()..).and_then(|rest| rest.split_inclusive('/').next()) {
            folder.path.push_str(step);
            return self.list(folder, scope, found);
        }

        for (name, child) in children.iter().filter(|(name, _)| name != ".git") {
            let mut path = String::with_capacity(folder.path.len() + name.len() + 1);
            path.extend([folder.path.as_str(), name]);
            let Ok(kind) = child.file_type() else { continue };
            if folder.ark.excludes(&path, kind.is_dir()) {
                continue;
            }
            // With dependencies left out, a folder's contents are judged once it is listed, at no extra call.
            let dependencies = self.workspace.dependencies;
            let installed =
                !kind.is_file() && is_installed(name, |mark| dependencies && child.path().join(mark).exists());
            let left_out = if installed { !dependencies } else { folder.git.excludes(&path, kind.is_dir()) };
            if left_out || (!kind.is_dir() && self.workspace.filter.as_ref().is_some_and(|allows| !allows(&path))) {
                continue;
            }
            if kind.is_dir() {
                let git = if installed { Ignores::default() } else { folder.git.clone() };
                let inner = Folder { path: path + "/", git, ark: folder.ark.clone() };
                scope.spawn(move |scope| self.visit(inner, scope));
            } else if kind.is_symlink() {
                found.links.push(path);
            } else if !kind.is_file() {
                found.skip(&path, ReadError::NotAFile);
            } else {
                match child.metadata() {
                    Ok(metadata) => found.listing.files.push(Entry::new(path, &metadata)),
                    Err(error) => found.skip(&path, ReadError::from(error)),
                }
            }
        }
        Ok(())
    }

    fn children(&self, folder: &str, found: &mut Found) -> Result<Vec<(String, DirEntry)>, ReadError> {
        let mut children = Vec::new();
        let location = self.workspace.root.join(folder);
        self.workspace.observer.iter().for_each(|observer| observer(&location));
        for child in fs::read_dir(location)? {
            let child = child?;
            match child.file_name().into_string() {
                Ok(name) => children.push((name, child)),
                Err(name) => found.skip(&format!("{folder}{}", name.to_string_lossy()), "its name is not Unicode"),
            }
        }
        Ok(children)
    }

    /// Takes on the folder's own ignore files. Without them there is no telling what is private, so one
    /// that cannot be used costs the folder.
    fn enter(&self, folder: &mut Folder, holds: impl Fn(&str) -> bool) -> Result<(), String> {
        let Folder { path, git, ark } = folder;
        let add = |ignores: &Ignores, name: &str| match self.workspace.read_text(&format!("{path}{name}")) {
            Ok(text) => ignores.with(&text, path).map_err(|error| format!("its {name} is too complex: {error}")),
            Err(ReadError::NotFound | ReadError::NotAFile | ReadError::Outside) => Ok(ignores.clone()),
            Err(error) => Err(format!("its {name}: {error}")),
        };
        if holds(".git") {
            let pointer = read_control_file(&self.workspace.root.join(&*path).join(".git")).unwrap_or_default();
            if path.len() > self.start.len() && pointer.trim_end().rsplit('/').nth(1) == Some("worktrees") {
                return Err("another git worktree".to_owned());
            }
            if self.workspace.gitignore {
                let info = self.workspace.root.join(&*path).join(".git/info");
                self.workspace.observer.iter().for_each(|observer| observer(&info));
                *git = add(&Ignores::default(), ".git/info/exclude")?;
            }
        }
        // A virtual environment ignores all of itself, and is only entered when it was asked for.
        if self.workspace.gitignore && holds(".gitignore") && (path.is_empty() || !holds("pyvenv.cfg")) {
            *git = add(git, ".gitignore")?;
        }
        if holds(".arkignore") {
            *ark = add(ark, ".arkignore")?;
        }
        Ok(())
    }
}

impl Entry {
    /// A file known only by its path, which the reader will check.
    pub fn at(path: &str) -> Self {
        Self { path: path.to_owned(), size: 0, modified: 0, changed: 0, inode: 0 }
    }

    #[cfg(unix)]
    pub(super) fn new(path: String, metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let nanoseconds = |seconds: i64, rest: i64| seconds.wrapping_mul(1_000_000_000).wrapping_add(rest);
        Self {
            path,
            size: metadata.len(),
            modified: nanoseconds(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanoseconds(metadata.ctime(), metadata.ctime_nsec()),
            inode: metadata.ino(),
        }
    }

    #[cfg(not(unix))]
    pub(super) fn new(path: String, metadata: &Metadata) -> Self {
        let age = metadata.modified().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        Self { path, size: metadata.len(), modified: age.map_or(0, |age| age.as_nanos() as i64), changed: 0, inode: 0 }
    }
}
