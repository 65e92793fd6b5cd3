//! How a client should name the ark program.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use miette::{Result, miette};

pub(super) const NAME: &str = "ark";

/// The chosen program, or else `ark` if PATH leads to this version of it, or else this program's own path.
pub(super) fn command(chosen: Option<&Path>, root: &Path) -> Result<String> {
    match chosen {
        Some(chosen) => {
            let found = find(chosen).ok_or_else(|| {
                miette!(help = "give --ark-path the full path of ark", "{} is not a program", chosen.display())
            })?;
            path_text(if is_bare(chosen) { chosen } else { &found })
        }
        None if is_on_path(root) => Ok(NAME.to_owned()),
        None => path_text(&own_path()?),
    }
}

pub(super) fn own_path() -> Result<PathBuf> {
    env::current_exe().map_err(|error| miette!("cannot find the ark program: {error}"))
}

/// The absolute path of the program that a command names. Links are kept: they outlive an upgrade.
pub(super) fn find(command: &Path) -> Option<PathBuf> {
    let places = if is_bare(command) {
        let folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH")?).collect();
        folders.iter().filter(|folder| folder.is_absolute()).map(|folder| folder.join(command)).collect()
    } else {
        vec![std::path::absolute(command).ok()?]
    };
    let spellings = places.into_iter().flat_map(|path| [path.with_added_extension(env::consts::EXE_EXTENSION), path]);
    spellings.into_iter().find(|path| is_program(path))
}

/// Other programs are called `ark` too, and package managers put launchers on PATH, so only asking tells.
/// A program inside the project is the repository's, and is never asked.
pub(super) fn is_on_path(root: &Path) -> bool {
    let found = find(NAME.as_ref()).filter(|path| path.canonicalize().is_ok_and(|path| !path.starts_with(root)));
    let answer = found.and_then(|path| Command::new(path).arg("--version").output().ok());
    answer.is_some_and(|answer| answer.stdout.trim_ascii() == concat!("ark ", env!("CARGO_PKG_VERSION")).as_bytes())
}

pub(super) fn path_text(path: &Path) -> Result<String> {
    let text = path.to_str().map(str::to_owned);
    text.ok_or_else(|| miette!("{} is not valid Unicode, so no configuration file can hold it", path.display()))
}

fn is_bare(command: &Path) -> bool {
    command.parent() == Some(Path::new(""))
}

fn is_program(path: &Path) -> bool {
    let Ok(metadata) = path.metadata() else { return false };
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 == 0 {
        return false;
    }
    metadata.is_file()
}
