//! Where snapshots are kept. The cache is disposable: whatever goes wrong with it, the index is simply built again.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::snapshot::Snapshot;
use crate::workspace::Workspace;

const BASE: &str = "base.ark";
const OVERLAY: &str = "overlay.ark";

/// `ARK_CACHE_DIR`, or else `ark` in the user's cache directory.
pub fn default_directory() -> Option<PathBuf> {
    let chosen = std::env::var_os("ARK_CACHE_DIR").filter(|directory| !directory.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("ark")))
}

/// The folder of one workspace's snapshots, as this build makes them.
pub struct Shelf(PathBuf);

impl Shelf {
    pub fn new(cache: &Path, workspace: &Workspace) -> Shelf {
        let root = xxh3_64(workspace.root().as_os_str().as_encoded_bytes()) ^ u64::from(workspace.dependencies());
        Shelf(cache.join(format!("{}-{root:016x}", env!("ARK_BUILD"))))
    }

    /// The base, and the overlay if it is that base's.
    pub fn load(&self) -> Option<(Snapshot, Option<Snapshot>)> {
        let base = Snapshot::open(&self.0.join(BASE))?;
        let overlay =
            Snapshot::open(&self.0.join(OVERLAY)).filter(|overlay| overlay.header().base == base.header().base);
        Some((base, overlay))
    }

    pub fn save_base(&self, base: &Snapshot) -> io::Result<()> {
        self.replace(BASE, base)?;
        fs::remove_file(self.0.join(OVERLAY)).ok();
        Ok(())
    }

    pub fn save_overlay(&self, overlay: &Snapshot) -> io::Result<()> {
        self.replace(OVERLAY, overlay)
    }

    /// A reader sees the old file or the new one. A torn write fails its checksums, so nothing is synced.
    fn replace(&self, name: &str, snapshot: &Snapshot) -> io::Result<()> {
        fs::create_dir_all(&self.0)?;
        let file = tempfile::NamedTempFile::new_in(&self.0)?;
        let mut out = BufWriter::with_capacity(1 << 16, file.as_file());
        snapshot.write(&mut out)?;
        out.flush()?;
        drop(out);
        file.persist(self.0.join(name))?;
        Ok(())
    }
}
