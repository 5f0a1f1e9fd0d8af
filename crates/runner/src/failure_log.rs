//! The file in which a failed measurement leaves its [log](crate::build_log).

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use suitelab_model::{Error, ErrorKind};

use crate::printable::printable;

/// Only a file that starts with this line is ever removed.
const FIRST_LINE: &str =
    "# The builds of a failed suitelab measurement. The next one for this folder removes this file.\n";
const WITHOUT_KEEP: &str = "# The temporary files that the commands name are gone. With --keep they stay.\n";
/// So many other names are tried where the user has a file of the log's name.
const OTHER_NAMES: usize = 9;

/// Removes what an earlier failure has left, which would otherwise pass for this run's log.
pub(crate) fn remove_stale(path: &Path) {
    for stale in names(path).filter(|name| is_ours(name)) {
        // A log that cannot be removed is no reason not to measure.
        let _ = fs::remove_file(stale);
    }
}

/// Writes the log of the `commands` that led to an error, and returns the error with a line that names the log.
pub(crate) fn write(path: &Path, error: &Error, commands: &str, is_kept: bool) -> Error {
    let comment = |line: &str| format!("# {}\n", printable(line.as_bytes()));
    let failure: String = format!("error: {error}").lines().map(comment).collect();
    let text = [FIRST_LINE, if is_kept { "" } else { WITHOUT_KEEP }, "#\n", &failure, commands].concat();
    let message = match create(path, &text) {
        Ok(written) => format!("{error}\n  log: {} has each compile and link", written.display()),
        Err(cause) => format!("{error}\n  log: cannot write {}: {cause}", path.display()),
    };
    match error.kind() {
        ErrorKind::Input => Error::input(message),
        ErrorKind::System => Error::system(message),
    }
}

/// Writes a new file under the first of the log's names that is free.
fn create(path: &Path, text: &str) -> io::Result<PathBuf> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    for name in names(path) {
        match File::create_new(&name) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) => return Err(error),
            // On a full disk, half a log would lack the command that failed.
            Ok(mut file) => {
                file.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(&name)))?;
                return Ok(name);
            }
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

/// `out.log`, `out.log.1`, and so on.
fn names(path: &Path) -> impl Iterator<Item = PathBuf> {
    let others = (1..=OTHER_NAMES).map(|number| path.with_added_extension(number.to_string()));
    [path.to_owned()].into_iter().chain(others)
}

/// Whether a file is such a log.
pub(crate) fn is_ours(path: &Path) -> bool {
    let mut start = [0; FIRST_LINE.len()];
    // A link is the user's, and opening a pipe would block.
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == FIRST_LINE.as_bytes()
}
