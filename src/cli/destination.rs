//! Where a dump or an export goes: standard output, or a file that is replaced whole.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use miette::miette;

use super::output;
use crate::workspace::{Entry, Workspace};

const UNFINISHED_PREFIX: &str = ".ark-output-";

pub enum Destination {
    /// With the inode that it is redirected to, where the platform tells.
    StandardOutput(Option<u64>),
    /// A device or a pipe that the user named.
    Stream(PathBuf),
    File {
        path: PathBuf,
        /// The same, absolute and with no symlink in its folder.
        location: PathBuf,
    },
}

impl Destination {
    /// What the user named, where `-` is standard output.
    pub fn named(path: &Path) -> miette::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::StandardOutput(standard_output_inode()));
        }
        let is_special = path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir());
        // `/dev/stdout` is a symlink, to a regular file if that is where it is redirected.
        let is_stream = is_special || (path.starts_with("/dev") && path.is_symlink());
        if is_stream { Ok(Self::Stream(path.to_owned())) } else { Self::file(path) }
    }

    /// A regular file, whatever is at the path now.
    pub fn file(path: &Path) -> miette::Result<Self> {
        let name =
            path.file_name().filter(|_| !path.is_dir()).ok_or_else(|| miette!("{path:?} is a folder, not a file"))?;
        let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let location = folder.canonicalize().map_err(|error| miette!("cannot write to {path:?}: {error}"))?.join(name);
        Ok(Self::File { path: path.to_owned(), location })
    }

    pub fn name(&self) -> String {
        match self {
            Self::StandardOutput(_) => "standard output".to_owned(),
            Self::Stream(path) | Self::File { path, .. } => path.display().to_string(),
        }
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Self::StandardOutput(_)) && io::stdout().is_terminal()
    }

    /// Whether a listed file is this destination, or one that was never finished.
    pub fn is(&self, workspace: &Workspace, entry: &Entry) -> bool {
        let name = entry.path.rsplit('/').next().unwrap_or_default();
        let is_this = match self {
            Self::StandardOutput(inode) => *inode == Some(entry.inode),
            Self::Stream(_) => false,
            Self::File { location, .. } => location.ends_with(name) && *location == workspace.root().join(&entry.path),
        };
        is_this || name.starts_with(UNFINISHED_PREFIX)
    }

    /// Gives what `write` does, or nothing if the reader of a pipe stopped early.
    pub fn write<T>(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> miette::Result<Option<T>> {
        let (path, outcome) = match self {
            Self::StandardOutput(_) => {
                let mut outcome = None;
                let is_read = output::print(|out| write(out).map(|written| outcome = Some(written)))?;
                return Ok(outcome.filter(|_| is_read));
            }
            Self::Stream(path) => match File::create(path).and_then(|file| fill(&file, write)) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(None),
                outcome => (path, outcome),
            },
            Self::File { path, location } => (path, replace(location, write)),
        };
        outcome.map(Some).map_err(|error| miette!("cannot write to {path:?}: {error}"))
    }
}

/// Renames a new file into place, so that a failure keeps the old one and a symlink there is never followed.
fn replace<T>(location: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
    let create = |path: &Path| File::create_new(path);
    let unfinished =
        tempfile::Builder::new().prefix(UNFINISHED_PREFIX).make_in(location.parent().unwrap_or(location), create)?;
    if let Some(old) = location.symlink_metadata().ok().filter(|old| old.is_file()) {
        unfinished.as_file().set_permissions(old.permissions())?;
    }
    let outcome = fill(unfinished.as_file(), write)?;
    unfinished.persist(location)?;
    Ok(outcome)
}

fn fill<T>(file: &File, write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
    let mut out = BufWriter::with_capacity(1 << 18, file);
    let outcome = write(&mut out)?;
    out.flush().map(|()| outcome)
}

#[cfg(unix)]
fn standard_output_inode() -> Option<u64> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;
    let metadata = File::from(io::stdout().as_fd().try_clone_to_owned().ok()?).metadata().ok()?;
    metadata.is_file().then(|| metadata.ino())
}

#[cfg(not(unix))]
fn standard_output_inode() -> Option<u64> {
    None
}
