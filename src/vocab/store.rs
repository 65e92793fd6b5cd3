//! Writes a file of `.ark/` whole or not at all.

use std::fs;
use std::io::{self, Write};

use crate::query::Error;
use crate::workspace::Workspace;

pub(super) fn write(workspace: &Workspace, path: &str, text: &str, may_replace: bool) -> Result<(), Error> {
    let attempt = || -> io::Result<()> {
        let location = workspace.root().join(path);
        let folder = location.parent().unwrap_or(workspace.root());
        fs::create_dir_all(folder)?;
        if !folder.canonicalize()?.starts_with(workspace.root()) {
            return Err(io::Error::other("its folder is outside the workspace"));
        }
        // Made as any file is, so that it has the usual permissions.
        let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        if may_replace { file.persist(&location) } else { file.persist_noclobber(&location) }?;
        Ok(())
    };
    attempt().map_err(|error| Error::unplaced(format!("cannot write {path}: {error}")))
}
