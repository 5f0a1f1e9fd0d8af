//! The studies and subjects inside the binary.

use std::path::PathBuf;

use include_dir::{Dir, include_dir};
use suitelab_model::{Error, Result};
use tempfile::TempDir;

static EXPERIMENTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/experiments");
pub(crate) static SUBJECTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/subjects");

/// A copy of them on disk, for as long as this value lives.
pub(crate) struct Unpacked(TempDir);

impl Unpacked {
    pub(crate) fn new() -> Result<Self> {
        let extract = || -> std::io::Result<_> {
            let folder = tempfile::tempdir()?;
            for (name, files) in [("experiments", &EXPERIMENTS), ("subjects", &SUBJECTS)] {
                std::fs::create_dir(folder.path().join(name))?;
                files.extract(folder.path().join(name))?;
            }
            Ok(Self(folder))
        };
        extract().map_err(|error| {
            Error::system(format!("cannot unpack the studies: {error}"))
                .help("free some space, or point $TMPDIR elsewhere")
        })
    }

    /// Leaves the copy on disk.
    pub(crate) fn keep(&mut self) {
        self.0.disable_cleanup(true);
        tracing::warn!("the bundled subjects stay until you remove them, in {}", self.0.path().display());
    }

    pub(crate) fn experiments(&self) -> PathBuf {
        self.0.path().join("experiments")
    }
}
