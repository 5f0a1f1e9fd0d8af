//! What a watched run of the original shows: which files it reads, and how the engine has changed it.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::problem::Problem;
use crate::server::{Limits, Run};
use crate::set_aside::{Cause, Refused};

/// These hold no files, or none that a result can depend on and stay the same.
const SYSTEM_FOLDERS: [&str; 3] = ["/proc", "/sys", "/dev"];

#[derive(Default)]
pub(crate) struct Observation {
    /// The first thing that the engine refused it and a plain run would get.
    pub(crate) refusal: Option<Problem>,
    /// The files that it reads or looks for, beside the copies in its working folder.
    pub(crate) inputs: Vec<PathBuf>,
    /// What it looks for in vain, because its private /tmp hides it.
    pub(crate) hidden: Vec<String>,
    /// The subject's files and folders that it looks for, and has no copy of.
    pub(crate) forgotten: Vec<String>,
    /// Whether the system does not allow watching.
    pub(crate) is_blind: bool,
}

impl Observation {
    /// Reads the log of runtime/watch.c. `dir` is the subject's folder.
    pub(crate) fn read(log: &[u8], dir: &Path, limits: Limits) -> Self {
        let mut seen = Self::default();
        for (kind, path) in log.split(|byte| *byte == 0).filter_map(<[u8]>::split_first) {
            let path = Path::new(OsStr::from_bytes(path));
            let is_system =
                SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder)) && !path.starts_with("/dev/shm");
            let mut refusal = None;
            match kind {
                b'R' | b'M' if is_system => {}
                b'R' => seen.inputs.push(path.to_owned()),
                b'M' if path.is_relative() => {
                    seen.inputs.push(path.to_owned());
                    seen.forgotten.extend(dir.join(path).exists().then(|| path.to_string_lossy().into_owned()));
                }
                b'M' => {
                    seen.inputs.push(path.to_owned());
                    seen.hidden.extend(path.exists().then(|| path.to_string_lossy().into_owned()));
                    refusal = path.exists().then(|| {
                        let what = format!("the original looks for {}, which its private /tmp hides", path.display());
                        (Refused::HiddenFile, what, "move it into the subject's `fixtures`")
                    });
                }
                b'C' => {
                    refusal = is_writable(path).then(|| {
                        let what = format!("suitelab keeps the original from changing {}", path.display());
                        (Refused::Write, what, "have the program write in its working folder, or directly in $TMPDIR")
                    });
                }
                b'A' => {
                    let what = format!("suitelab refuses the original more than {} MiB", limits.memory_bytes >> 20);
                    refusal = Some((Refused::Memory, what, "raise `memory` in subject.toml"));
                }
                b'S' => {
                    let what = "suitelab refuses the original more than 256 MiB in a file, or 2 GiB in all".to_owned();
                    refusal = Some((Refused::Space, what, "give this test a smaller input"));
                }
                _ => seen.is_blind = true,
            }
            let problem = refusal.map(|(refused, what, help)| Problem::new(Cause::Refusal(refused), what, help));
            seen.refusal = seen.refusal.or(problem);
        }
        seen
    }
}

/// Whether this process, which nothing confines, could change the file or make it.
fn is_writable(path: &Path) -> bool {
    let target = if path.exists() { Some(path) } else { path.parent() };
    let Some(Ok(target)) = target.map(|target| CString::new(target.as_os_str().as_bytes())) else { return false };
    // SAFETY: the string ends in a zero byte, and outlives the call.
    unsafe { libc::access(target.as_ptr(), libc::W_OK) == 0 }
}

/// The files that two unwatched runs have both left, with other contents. Each name goes by the digest of its path.
pub(crate) fn differing_files(first: &Run, second: &Run) -> BTreeMap<u64, String> {
    let listed = |run: &Run| -> BTreeMap<u64, (String, String)> {
        let entry = |line: &str| {
            let (path, rest) = line.split_once(' ')?;
            let (content, name) = rest.split_once(' ')?;
            Some((path.parse().ok()?, (content.to_owned(), name.to_owned())))
        };
        String::from_utf8_lossy(&run.log).split('\0').filter_map(entry).collect()
    };
    let other = listed(second);
    let differing = listed(first).into_iter().filter(|(path, file)| other.get(path).is_some_and(|other| other != file));
    differing.map(|(path, (_, name))| (path, name)).collect()
}
