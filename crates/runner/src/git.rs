//! Asking git about a subject's history.

use std::path::Path;
use std::process::{Command, Stdio};

use suitelab_model::{Error, Result};

/// What git prints in a folder.
pub(crate) fn git(dir: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    let mut command = Command::new("git");
    // Without this setting, git may write to the repository even when it is only asked.
    command.current_dir(dir).env("GIT_OPTIONAL_LOCKS", "0").args(["-c", "diff.autoRefreshIndex=false"]);
    let output = command.args(arguments).stdin(Stdio::null()).output();
    let output = output.map_err(|error| Error::input(format!("cannot run git: {error}")))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    Err(Error::input(format!("git says: {}", said.lines().next().unwrap_or_default())))
}
