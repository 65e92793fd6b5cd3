//! Files that belong to the user: read whole, and replaced whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::{fmt, str};

use miette::{Result, miette};

/// Claude Code's user file holds its history too, and has been seen at tens of megabytes.
const LARGEST: u64 = 256 << 20;

/// Whose file it is, which decides how far its symlinks are trusted.
#[derive(Debug, Clone)]
pub enum Area {
    /// In the project with this root. A repository chose the symlinks, so they may not lead out of it.
    Project(PathBuf),
    /// Somewhere that the user chose. Symlinks are followed, as a dotfiles manager needs.
    User,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Created,
    Updated,
    Unchanged,
    /// Left as it is, since the user has edited it.
    Kept,
}

/// A file as it was when it was read. It need not exist.
pub(super) struct UserFile {
    /// The path as messages show it.
    pub name: String,
    /// Absolute, with no symlink in it.
    target: PathBuf,
    bytes: Option<Vec<u8>>,
    is_private: bool,
}

impl Area {
    /// Where a path really leads, whether or not it exists yet.
    pub(super) fn resolve(&self, path: &Path) -> Result<PathBuf> {
        let name = path.display();
        let whole = match self {
            Area::Project(root) => root.join(path),
            Area::User => std::path::absolute(path).map_err(|error| miette!("cannot find {name}: {error}"))?,
        };
        let present = whole.ancestors().find(|part| part.symlink_metadata().is_ok()).unwrap_or(&whole);
        let mut target = present.canonicalize().map_err(|error| {
            miette!(help = "repair the link, or remove it", "cannot follow the link on the way to {name}: {error}")
        })?;
        target.extend(whole.components().skip(present.components().count()));

        let is_ordinary = |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
        match self {
            Area::Project(root) if !target.strip_prefix(root).is_ok_and(|rest| rest.components().all(is_ordinary)) => {
                let help = "ark follows no link out of a project: replace the link with a real file or folder";
                Err(miette!(help = help, "{name} leads outside the project's files"))
            }
            _ => Ok(target),
        }
    }
}

impl UserFile {
    pub fn read(area: &Area, path: &Path) -> Result<UserFile> {
        let (name, target) = (path.display().to_string(), area.resolve(path)?);
        let bytes = contents(&target).map_err(|error| miette!("cannot read {name}: {error}"))?;
        Ok(UserFile { name, target, bytes, is_private: matches!(area, Area::User) })
    }

    pub fn is_same(&self, other: &UserFile) -> bool {
        self.target == other.target
    }

    pub fn bytes(&self) -> Option<&[u8]> {
        self.bytes.as_deref()
    }

    /// The text, or nothing for a missing file. Any other encoding would not survive being written back.
    pub fn text(&self) -> Result<&str> {
        let bytes = self.bytes().unwrap_or_default();
        str::from_utf8(bytes).map_err(|error| {
            let line = 1 + memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count();
            miette!(help = "clients read only UTF-8: save it as that", "{} is not UTF-8, at line {line}", self.name)
        })
    }

    /// What [`UserFile::replace`] would do.
    pub fn change_for(&self, bytes: &[u8]) -> Change {
        match self.bytes() {
            None => Change::Created,
            Some(before) if before == bytes => Change::Unchanged,
            Some(_) => Change::Updated,
        }
    }

    /// Gives the file new contents, unless something else has written to it since it was read.
    pub fn replace(&self, bytes: &[u8]) -> Result<Change> {
        let change = self.change_for(bytes);
        if change != Change::Unchanged {
            self.write(bytes).map_err(|error| miette!("cannot write {}: {error}", self.name))?;
        }
        Ok(change)
    }

    fn write(&self, bytes: &[u8]) -> io::Result<()> {
        let before = self.target.metadata().ok();
        if before.as_ref().is_some_and(|before| before.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let folder = self.target.parent().unwrap_or(&self.target);
        fs::create_dir_all(folder)?;
        let mut draft = draft_in(folder, before.as_ref(), self.is_private)?;
        draft.as_file_mut().write_all(bytes)?;
        draft.as_file().sync_all()?;

        // Clients take no lock, so the comparison is the guard. The lock closes its gap between two runs of ark.
        let _lock = File::open(folder).and_then(|folder| folder.lock().map(|()| folder));
        if contents(&self.target)? != self.bytes {
            return Err(io::Error::other("another program changed it meanwhile; run the command again"));
        }
        draft.persist(&self.target)?;
        if contents(&self.target)?.as_deref() != Some(bytes) {
            return Err(io::Error::other("another program wrote over it at once; run the command again"));
        }
        Ok(())
    }
}

fn contents(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match path.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
        Ok(metadata) if metadata.len() > LARGEST => {
            Err(io::Error::other(format!("it is larger than the limit of {} MiB", LARGEST >> 20)))
        }
        Ok(_) => fs::read(path).map(Some),
    }
}

/// An empty file beside the target, with the mode and owner that the target has or should get.
fn draft_in(folder: &Path, before: Option<&Metadata>, is_private: bool) -> io::Result<tempfile::NamedTempFile> {
    let mut options = File::options();
    options.write(true).create_new(true);
    if is_private || before.is_some() {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let draft = tempfile::Builder::new().prefix(".ark-").suffix(".tmp").make_in(folder, |path| options.open(path))?;
    if let Some(before) = before {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and only under root would the owner change.
            _ = fchown(draft.as_file(), Some(before.uid()), Some(before.gid()));
        }
        draft.as_file().set_permissions(before.permissions())?;
    }
    Ok(draft)
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Change::Created => "created",
            Change::Updated => "updated",
            Change::Unchanged => "unchanged",
            Change::Kept => "kept",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_made_since_the_reading_is_not_lost() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("mcp.json");
        for theirs in ["created by the client", "edited by the client"] {
            let file = UserFile::read(&Area::User, &path).unwrap();
            fs::write(&path, theirs).unwrap();
            assert!(file.replace(b"ours").unwrap_err().to_string().contains("changed it meanwhile"));
            assert_eq!(fs::read_to_string(&path).unwrap(), theirs);
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }
}
