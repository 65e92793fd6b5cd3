//! Where a dump goes, and keeping it out of itself.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use miette::miette;

use crate::cli::output;
use crate::dump::{Dump, Format, Summary};
use crate::render::escape;
use crate::workspace::{Entry, Workspace};

const UNFINISHED_PREFIX: &str = ".ark-output-";

pub enum Destination {
    /// With the inode that it is redirected to, where the platform tells.
    StandardOutput(Option<u64>),
    File {
        path: PathBuf,
        /// The same, absolute and with no symlink in its folder.
        location: PathBuf,
        /// Whether it is a device or a pipe that the user named.
        is_stream: bool,
    },
}

impl Destination {
    pub fn new(named: Option<&Path>, format: Format) -> miette::Result<Self> {
        if named == Some(Path::new("-")) {
            return Ok(Self::StandardOutput(standard_output_inode()));
        }
        let path = named.unwrap_or(Path::new(format.default_file()));
        let name =
            path.file_name().filter(|_| !path.is_dir()).ok_or_else(|| miette!("{path:?} is a folder, not a file"))?;
        let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let location = folder.canonicalize().map_err(|error| miette!("cannot write to {path:?}: {error}"))?.join(name);
        let is_stream =
            named.is_some() && (path.starts_with("/dev") || path.metadata().is_ok_and(|metadata| !metadata.is_file()));
        Ok(Self::File { path: path.to_owned(), location, is_stream })
    }

    pub fn name(&self) -> String {
        match self {
            Self::StandardOutput(_) => "standard output".to_owned(),
            Self::File { path, .. } => path.display().to_string(),
        }
    }

    /// Whether a file is this dump, or an earlier one at a default name.
    pub fn is_a_dump(&self, workspace: &Workspace, entry: &Entry) -> bool {
        let name = entry.path.rsplit('/').next().unwrap_or_default();
        let is_this = match self {
            Self::StandardOutput(inode) => *inode == Some(entry.inode),
            Self::File { location, .. } => location.ends_with(name) && *location == workspace.root().join(&entry.path),
        };
        is_this
            || name.starts_with(UNFINISHED_PREFIX)
            || Format::value_variants().iter().any(|format| format.default_file() == name)
    }

    /// Writes the dump. There is no summary if the reader stopped early.
    pub fn write(&self, dump: Dump) -> miette::Result<Option<Summary>> {
        let Self::File { path, location, is_stream } = self else {
            let (mut summary, is_terminal) = (None, io::stdout().is_terminal());
            output::print(|out| {
                let shown =
                    |text: &str| out.write_all(if is_terminal { escape::lines(text) } else { text.into() }.as_bytes());
                dump.write(shown).map(|written| summary = Some(written))
            })?;
            return Ok(summary);
        };
        let written =
            if *is_stream { File::create(path).and_then(|file| fill(&file, dump)) } else { replace(location, dump) };
        written.map(Some).map_err(|error| miette!("cannot write to {path:?}: {error}"))
    }
}

/// Renames a new file into place, so that a failure keeps the old one and a symlink there is never followed.
fn replace(location: &Path, dump: Dump) -> io::Result<Summary> {
    let create = |path: &Path| File::create_new(path);
    let unfinished =
        tempfile::Builder::new().prefix(UNFINISHED_PREFIX).make_in(location.parent().unwrap_or(location), create)?;
    if let Some(old) = location.symlink_metadata().ok().filter(|old| old.is_file()) {
        unfinished.as_file().set_permissions(old.permissions())?;
    }
    let summary = fill(unfinished.as_file(), dump)?;
    unfinished.persist(location)?;
    Ok(summary)
}

fn fill(file: &File, dump: Dump) -> io::Result<Summary> {
    let mut out = BufWriter::with_capacity(1 << 18, file);
    let summary = dump.write(|text| out.write_all(text.as_bytes()))?;
    out.flush().map(|()| summary)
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
