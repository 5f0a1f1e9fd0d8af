//! The kernel's notices of what happens to files.

use std::collections::{BTreeSet, HashMap};
use std::ffi::{CString, OsStr};
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::tree;

/// All that changes a folder's entries.
pub(super) const CHANGES: u32 =
    libc::IN_MODIFY | libc::IN_ATTRIB | libc::IN_CLOSE_WRITE | libc::IN_CREATE | libc::IN_DELETE | libc::IN_MOVE;
/// The first time that a file is read, loaded or run.
pub(super) const FIRST_USE: u32 = libc::IN_OPEN | libc::IN_ONESHOT;

pub(super) struct Notices {
    queue: File,
    watched: HashMap<i32, PathBuf>,
}

impl Notices {
    pub(super) fn new() -> io::Result<Self> {
        // SAFETY: the call takes no pointer, and nothing else owns the descriptor that it returns.
        match unsafe { libc::inotify_init1(libc::IN_NONBLOCK | libc::IN_CLOEXEC) } {
            -1 => Err(refused()),
            fd => Ok(Self { queue: unsafe { File::from_raw_fd(fd) }, watched: HashMap::new() }),
        }
    }

    pub(super) fn watch(&mut self, path: &Path, events: u32) -> io::Result<()> {
        let name = CString::new(path.as_os_str().as_bytes())?;
        // SAFETY: the string ends in a zero byte.
        match unsafe { libc::inotify_add_watch(self.queue.as_raw_fd(), name.as_ptr(), events) } {
            -1 => Err(refused()),
            watch => {
                self.watched.insert(watch, path.to_owned());
                Ok(())
            }
        }
    }

    /// Watches a folder and all folders in it for [`CHANGES`].
    pub(super) fn watch_below(&mut self, folder: &Path) -> io::Result<()> {
        if !folder.is_dir() || folder.is_symlink() || !tree::is_content(folder) {
            return Ok(());
        }
        self.watch(folder, CHANGES)?;
        fs::read_dir(folder)?.try_for_each(|entry| self.watch_below(&entry?.path()))
    }

    /// The paths that something has happened to since the last call. If the kernel has lost count, all watched ones.
    pub(super) fn take(&mut self) -> io::Result<BTreeSet<PathBuf>> {
        const HEAD_BYTES: usize = size_of::<libc::inotify_event>();
        let (mut paths, mut buffer) = (BTreeSet::new(), [0; 4096]);
        loop {
            let mut rest = match self.queue.read(&mut buffer) {
                Ok(bytes) => &buffer[..bytes],
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(paths),
                Err(error) => return Err(error),
            };
            while let Some(head) = rest.split_off(..HEAD_BYTES) {
                let [watch, events, _, name_bytes] =
                    std::array::from_fn(|at| u32::from_ne_bytes(head.as_chunks().0[at]));
                let name = rest.split_off(..name_bytes as usize).unwrap_or_default();
                let name = OsStr::from_bytes(name.split(|byte| *byte == 0).next().unwrap_or_default());
                if events & libc::IN_Q_OVERFLOW != 0 {
                    paths.extend(self.watched.values().cloned());
                } else if events & libc::IN_IGNORED != 0 {
                    self.watched.remove(&watch.cast_signed());
                } else if let Some(path) = self.watched.get(&watch.cast_signed()) {
                    paths.insert(if name.is_empty() { path.clone() } else { path.join(name) });
                }
            }
        }
    }
}

fn refused() -> io::Error {
    let cause = io::Error::last_os_error();
    io::Error::other(format!("cannot watch the project's files ({cause}); see the limits of `sysctl fs.inotify`"))
}
