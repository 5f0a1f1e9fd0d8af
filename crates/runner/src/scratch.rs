//! Temporary folders, and clearing up however this process ends.
//!
//! A signal handler cannot meet SIGKILL, and is not a library's to install. So a shell waits on a pipe that
//! closes when this process ends. Compilers and fork servers join the shell's process group.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, io};

use suitelab_model::{Error, Result};
use tempfile::TempDir;

use crate::build_log::BuildLog;

const PREFIX: &str = "suitelab-scratch-";
/// A younger folder may belong to a run that is about to lock it.
const STALE_AFTER: Duration = Duration::from_secs(60);
/// The pause lets compilers remove their own files, and servers end their cells.
const CLEAR_UP: &str = r#"trap '' HUP INT TERM; PATH=$PATH:/usr/bin:/bin; read -r _; kill -TERM 0
rmdir "$1" || { sleep 1; chmod -R u+rwx "$1"; rm -rf "$1"; }; kill -KILL 0"#;

static JANITOR: LazyLock<Result<Janitor>> = LazyLock::new(Janitor::start);

struct Janitor {
    /// It holds every scratch folder of this process.
    root: PathBuf,
    shell: Child,
    _lock: File,
}

impl Janitor {
    fn start() -> Result<Self> {
        sweep(&env::temp_dir());
        let root = TempDir::with_prefix(PREFIX).map_err(no_scratch)?;
        let lock = File::open(root.path()).map_err(no_scratch)?;
        // Where folders cannot be locked, none is swept either.
        let _ = lock.lock();
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", CLEAR_UP, "sh"]).arg(root.path()).current_dir("/").process_group(0);
        let shell = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let shell = shell.map_err(|error| Error::system(format!("cannot run /bin/sh: {error}")))?;
        Ok(Self { root: root.keep(), shell, _lock: lock })
    }
}

/// Removes the folders of runs that died together with their shell.
fn sweep(folder: &Path) {
    let remove_if_stale = |entry: fs::DirEntry| -> io::Result<()> {
        let metadata = entry.metadata()?;
        if metadata.is_dir() && metadata.modified()?.elapsed().is_ok_and(|age| age > STALE_AFTER) {
            File::open(entry.path())?.try_lock()?;
            fs::remove_dir_all(entry.path())?;
        }
        Ok(())
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
        // It is in use, or another user's.
        let _ = remove_if_stale(entry);
    }
}

/// A new folder that is removed when it is dropped, or when this process ends.
pub(crate) fn scratch_folder() -> Result<TempDir> {
    TempDir::new_in(&JANITOR.as_ref().map_err(Error::clone)?.root).map_err(no_scratch)
}

/// A new folder for the builds of `name`. It is a scratch folder, unless there is a place to `keep` it with its log.
pub(crate) fn build_folder(keep: Option<&Path>, name: &str, log: &BuildLog) -> Result<TempDir> {
    const LONGEST_NAME: usize = 40;
    let Some(keep) = keep else { return scratch_folder() };
    let harmless = |letter: char| if letter.is_ascii_alphanumeric() || letter == '-' { letter } else { '_' };
    let prefix: String = name.chars().take(LONGEST_NAME).map(harmless).chain(['-']).collect();
    let create = || -> io::Result<TempDir> {
        fs::create_dir_all(keep)?;
        let folder = tempfile::Builder::new().prefix(&prefix).disable_cleanup(true).tempdir_in(keep)?;
        log.copy_into(folder.path())?;
        Ok(folder)
    };
    create().map_err(|error| Error::system(format!("cannot keep a build folder here: {error}")).in_file(keep))
}

/// Makes sure that neither the command nor its children outlive this process.
pub(crate) fn end_with_this_process(command: &mut Command) {
    // Without a janitor there is no scratch folder either, and that error ends the measurement.
    if let Ok(janitor) = &*JANITOR {
        command.process_group(janitor.shell.id() as i32);
    }
}

pub(crate) fn no_scratch(error: io::Error) -> Error {
    Error::system(format!("cannot use the temporary folder: {error}"))
        .in_file(env::temp_dir())
        .help("set TMPDIR to a folder that has free space and may hold programs")
}
