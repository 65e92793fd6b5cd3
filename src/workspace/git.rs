//! What differs between the work tree and a commit.
//!
//! A repository's own configuration can make `git status` and `git diff` run commands. So git is asked only for
//! commits, trees, blobs and unfiltered hashes, and the comparison is made here.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use super::root::is_repository;
use super::{MAX_FILE_SIZE, Workspace, decode};

/// A file that was added, edited or deleted.
#[derive(Debug)]
pub struct Difference {
    pub path: String,
    /// Its former text, unless it is new or too large to read.
    pub before: Option<String>,
    pub is_deleted: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct GitError {
    pub message: String,
    pub help: String,
}

fn failure(message: impl Into<String>, help: impl Into<String>) -> GitError {
    GitError { message: message.into(), help: help.into() }
}

/// An entry of a commit's tree.
struct Recorded {
    mode: String,
    id: String,
    size: u64,
}

const SYMLINK: &str = "120000";
const SUBMODULE: &str = "160000";

impl Workspace {
    /// How the listed `files` differ from `HEAD`, or from its merge base with a revision. Line endings may differ.
    pub fn differences(&self, revision: Option<&str>, files: &[&str]) -> Result<Vec<Difference>, GitError> {
        match base_commit(&self.root, revision)? {
            Some(commit) => compare(&self.root, &commit, files),
            None => Ok(files.iter().map(|path| added(path)).collect()),
        }
    }

    /// The path from the top of the repository to the root, with a closing `/`; empty if they are the same.
    pub fn path_in_repository(&self) -> String {
        let top = self.root.ancestors().find(|folder| is_repository(folder)).unwrap_or(&self.root);
        self.root.iter().skip(top.iter().count()).map(|step| format!("{}/", step.to_string_lossy())).collect()
    }
}

fn added(path: &str) -> Difference {
    Difference { path: path.to_owned(), before: None, is_deleted: false }
}

/// `None` in a repository with no commit yet.
fn base_commit(folder: &Path, revision: Option<&str>) -> Result<Option<String>, GitError> {
    let line = |arguments: &[&str]| git(folder, arguments, "").map(|output| decode(&output).trim().to_owned());
    let commit = |name: &str| line(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")]).ok();
    let is_shallow = line(&["rev-parse", "--is-shallow-repository"])? == "true";
    let Some(revision) = revision else { return Ok(commit("HEAD")) };
    if revision.is_empty() || revision.starts_with('-') {
        return Err(failure(format!("`{revision}` is not a revision"), "name a branch, a tag or a commit"));
    }

    let deepen = "run `git fetch --unshallow origin`, or check out with `fetch-depth: 0`";
    let Some(other) = commit(revision) else {
        let branch = revision.strip_prefix("origin/").unwrap_or(revision);
        let fetch = format!("origin {branch}:refs/remotes/origin/{branch}`, and write `changed(\"origin/{branch}\")`");
        let help = match () {
            () if commit(&format!("origin/{revision}")).is_some() => format!("did you mean `origin/{revision}`?"),
            () if is_shallow
                && (revision.contains(['~', '^']) || revision.bytes().all(|it| it.is_ascii_hexdigit())) =>
            {
                format!("this clone is shallow: {deepen}")
            }
            () if is_shallow => format!("this clone is shallow: run `git fetch --unshallow {fetch}"),
            () => format!("check its spelling, or run `git fetch {fetch}"),
        };
        return Err(failure(format!("git has no revision `{revision}`"), help));
    };
    line(&["merge-base", "HEAD", &other]).map(Some).map_err(|_| {
        let help = if is_shallow { format!("this clone is shallow: {deepen}") } else { "name another".to_owned() };
        failure(format!("`HEAD` and `{revision}` have no commit in common"), help)
    })
}

fn compare(folder: &Path, commit: &str, files: &[&str]) -> Result<Vec<Difference>, GitError> {
    let tree = read_tree(folder, commit)?;
    let (mut differences, mut untracked) = (Vec::new(), Vec::new());
    let (mut same_size, mut edited) = (Vec::new(), Vec::new());
    for &path in files {
        let size = || File::open(folder.join(path)).and_then(|file| file.metadata()).map(|it| it.len()).ok();
        match tree.get(path) {
            None => untracked.push(path),
            // What a link points to is listed under its own name.
            Some(recorded) if recorded.mode == SYMLINK => {}
            Some(recorded) if size() == Some(recorded.size) => same_size.push(path),
            Some(_) => edited.push(path),
        }
    }
    let locations: String = same_size.iter().map(|path| quoted(&folder.join(path).to_string_lossy())).collect();
    let hashes = decode(&git(folder, &["hash-object", "--no-filters", "--stdin-paths"], &locations)?);
    edited.extend(same_size.iter().zip(hashes.lines()).filter(|(path, id)| tree[**path].id != *id).map(|it| *it.0));

    for (path, recorded) in tree.iter().filter(|(_, recorded)| recorded.mode == SUBMODULE) {
        let (inner, prefix) = (folder.join(path), format!("{path}/"));
        let inside: Vec<&str> = untracked.iter().filter_map(|file| file.strip_prefix(&prefix)).collect();
        // Without the recorded commit, all that is in the submodule counts as new.
        if !inside.is_empty()
            && is_repository(&inner)
            && let Ok(found) = compare(&inner, &recorded.id, &inside)
        {
            differences.extend(found.into_iter().map(|it| Difference { path: format!("{prefix}{}", it.path), ..it }));
            untracked.retain(|file| !file.starts_with(&prefix));
        }
    }
    differences.extend(untracked.into_iter().map(added));

    let is_gone = |path: &str| !folder.join(path).symlink_metadata().is_ok_and(|it| !it.is_dir());
    let deleted = tree.iter().filter(|(path, recorded)| recorded.mode != SUBMODULE && is_gone(path));
    let suspects: Vec<(&str, bool)> =
        edited.into_iter().map(|path| (path, false)).chain(deleted.map(|(path, _)| (path.as_str(), true))).collect();
    let texts = read_blobs(folder, &suspects.iter().map(|(path, _)| &tree[*path]).collect::<Vec<_>>())?;
    for ((path, is_deleted), before) in suspects.into_iter().zip(texts) {
        if is_deleted || !before.as_deref().is_some_and(|before| is_checkout_of(&folder.join(path), before)) {
            differences.push(Difference { path: path.to_owned(), before: before.as_deref().map(decode), is_deleted });
        }
    }
    differences.sort_by(|left, right| left.path.cmp(&right.path));
    Ok(differences)
}

/// Whether the file is the blob but for carriage returns, which git may add on checkout.
fn is_checkout_of(location: &Path, blob: &[u8]) -> bool {
    let is_small = location.metadata().is_ok_and(|it| it.is_file() && it.len() <= 2 * blob.len() as u64);
    let is_kept = |byte: &&u8| **byte != b'\r';
    is_small && std::fs::read(location).is_ok_and(|now| now.iter().filter(is_kept).eq(blob.iter().filter(is_kept)))
}

/// The part of the commit's tree that lies below the folder.
fn read_tree(folder: &Path, commit: &str) -> Result<BTreeMap<String, Recorded>, GitError> {
    let listing = git(folder, &["ls-tree", "-r", "-z", "--long", commit], "")?;
    let entry = |record: &str| {
        let (description, path) = record.split_once('\t')?;
        let [mode, _, id, size] = description.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        let recorded = Recorded { mode: mode.to_owned(), id: id.to_owned(), size: size.parse().unwrap_or(u64::MAX) };
        // A tree can be made to hold any name.
        (!path.split(['/', '\\']).any(|step| step == ".." || step.is_empty())).then(|| (path.to_owned(), recorded))
    };
    Ok(String::from_utf8_lossy(&listing).split('\0').filter_map(entry).collect())
}

/// The bytes of each blob that is small enough, and present: a partial clone may lack some.
fn read_blobs(folder: &Path, blobs: &[&Recorded]) -> Result<Vec<Option<Vec<u8>>>, GitError> {
    let is_wanted = |blob: &Recorded| blob.size <= MAX_FILE_SIZE;
    let ids: String = blobs.iter().filter(|blob| is_wanted(blob)).map(|blob| format!("{}\n", blob.id)).collect();
    let output = if ids.is_empty() { Vec::new() } else { git(folder, &["cat-file", "--batch"], &ids)? };
    let mut rest = &output[..];
    let mut next = || {
        let (header, after) = rest.split_at(memchr::memchr(b'\n', rest)? + 1);
        rest = after;
        let size: usize = str::from_utf8(header).ok()?.split_whitespace().nth(2)?.parse().ok()?;
        rest = after.get(size + 1..)?;
        Some(after[..size].to_vec())
    };
    Ok(blobs.iter().map(|blob| if is_wanted(blob) { next() } else { None }).collect())
}

/// A line of `--stdin-paths`.
fn quoted(path: &str) -> String {
    format!("\"{}\"\n", path.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r"))
}

fn git(folder: &Path, arguments: &[&str], input: &str) -> Result<Vec<u8>, GitError> {
    let mut command = Command::new("git");
    command.current_dir(folder).args(["--no-pager", "--no-optional-locks", "-c", "core.fsmonitor=false"]);
    // A partial clone would fetch what it lacks, through whatever transport its configuration names.
    command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none");
    // A hook that runs ark passes these on, and they may not describe this folder.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());

    let cannot_run =
        |error: io::Error| failure(format!("cannot run git: {error}"), "`changed()` needs git on the PATH");
    let mut child = command.spawn().map_err(cannot_run)?;
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        // If git stops reading, its exit status says why.
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        child.wait_with_output()
    });
    let output = output.map_err(cannot_run)?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = decode(&output.stderr);
    let reason = said.lines().next().unwrap_or("no reason given").trim_start_matches("fatal: ");
    Err(failure(format!("git {} failed: {reason}", arguments[0]), "`changed()` compares the project with a git commit"))
}
