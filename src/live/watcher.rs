//! Whether anything has changed, by inotify. The kernel queues an event before the write returns, so an empty
//! queue proves that a scan would find nothing new. In any doubt, the answer is yes.

use std::ffi::{CStr, OsStr};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
use rustix::io::Errno;

/// File systems that only this kernel writes to, from `linux/magic.h`: ext, Btrfs, XFS, tmpfs, overlayfs, F2FS and
/// bcachefs, then ZFS. A network or shared folder changes without an event.
const LOCAL: [u32; 8] =
    [0xEF53, 0x9123_683E, 0x5846_5342, 0x0102_1994, 0x794C_7630, 0xF2F5_2010, 0xCA45_1A4E, 0x2FC1_2FC1];

pub(super) struct Watcher {
    queue: Option<OwnedFd>,
    /// Some folder could not be watched.
    is_blind: AtomicBool,
    above: Mutex<Vec<i32>>,
    /// Of all that the folders above the root hold, only what has one of these names bears on the workspace.
    names_above: Vec<Vec<u8>>,
}

impl Watcher {
    pub(super) fn new(root: &Path) -> Watcher {
        let queue = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).ok();
        let names = root.iter().chain([".gitignore", ".git"].map(OsStr::new));
        let names_above = names.map(|name| name.as_encoded_bytes().to_vec()).collect();
        Watcher { queue, is_blind: AtomicBool::new(false), above: Mutex::default(), names_above }
    }

    /// Watches what a folder directly holds.
    pub(super) fn watch(&self, folder: &Path) {
        let is_local = || rustix::fs::statfs(folder).is_ok_and(|system| LOCAL.contains(&(system.f_type as u32)));
        if self.add(folder).is_some() && !is_local() {
            self.is_blind.store(true, Ordering::Relaxed);
        }
    }

    /// Watches a folder above the root, for its ignore files and for being moved.
    pub(super) fn watch_above(&self, folder: &Path) {
        let mut above = self.above.lock().unwrap_or_else(PoisonError::into_inner);
        let new = self.add(folder).filter(|watch| !above.contains(watch));
        above.extend(new);
        self.add(&folder.join(".git/info"));
    }

    fn add(&self, folder: &Path) -> Option<i32> {
        let content = WatchFlags::MODIFY | WatchFlags::ATTRIB | WatchFlags::CLOSE_WRITE;
        let names = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
        let itself = WatchFlags::DELETE_SELF | WatchFlags::MOVE_SELF | WatchFlags::ONLYDIR;
        match inotify::add_watch(self.queue.as_ref()?, folder, content | names | itself) {
            Ok(watch) => Some(watch),
            // The scan cannot read it either, and its parent's watch tells when that changes.
            Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS) => None,
            Err(_) => {
                self.is_blind.store(true, Ordering::Relaxed);
                None
            }
        }
    }

    /// Empties the queue, and says whether the tree needs a scan.
    pub(super) fn take_changes(&self) -> bool {
        /// A busy writer could otherwise keep the queue from ever emptying.
        const MOST_EVENTS: usize = 1 << 16;
        let Some(queue) = &self.queue else { return true };
        let above = self.above.lock().unwrap_or_else(PoisonError::into_inner);
        let mut buffer = [MaybeUninit::uninit(); 16 << 10];
        let mut events = inotify::Reader::new(queue, &mut buffer);
        let mut has_changed = self.is_blind.load(Ordering::Relaxed);
        for _ in 0..MOST_EVENTS {
            match events.next() {
                // An overflow has no name, and counts.
                Ok(event) => {
                    let name = event.file_name().map(CStr::to_bytes);
                    let is_unread = name.is_some_and(|name| self.names_above.iter().all(|read| read != name));
                    has_changed |= !(is_unread && above.contains(&event.wd()));
                }
                Err(error) => return has_changed || error != Errno::AGAIN,
            }
        }
        true
    }
}
