//! Where the copy of a project is built, and how a command gets there.
//!
//! Where the system allows mounts of one's own, every command sees the copy at the path of the user's folder. Paths
//! that lead out of the project then hold, and nothing can write to the user's files.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, fs};

use suitelab_analysis::normal_path;
use suitelab_model::{Error, Result};
use tempfile::TempDir;

use super::support::Support;
use super::tree;
use crate::build_log::BuildLog;
use crate::compiler::Compiler;
use crate::scratch::{build_folder, end_with_this_process, no_scratch};
use crate::{Options, Subject};

/// suitelab's own folder in the copy.
pub(super) const OWN: &str = ".suitelab";

pub(super) struct Site {
    /// The user's folder.
    pub(super) original: PathBuf,
    /// The copy in which the project is built.
    pub(super) built: PathBuf,
    /// The path at which commands see the copy.
    pub(super) place: PathBuf,
    pub(super) support: Support,
    /// Whether the user wants to see its files afterwards.
    pub(super) is_kept: bool,
    /// Whether its programs can run under a limit on memory.
    pub(super) limits_memory: bool,
    /// Held by whatever changes the built copy for a while.
    turn: Mutex<()>,
    folder: TempDir,
    names: AtomicUsize,
}

impl Site {
    /// Copies the project.
    pub(super) fn new(subject: &Subject, compiler: &Compiler, options: &Options, log: &BuildLog) -> Result<Self> {
        let scratch = options.keep.clone().unwrap_or_else(env::temp_dir);
        if scratch.canonicalize().is_ok_and(|scratch| scratch.starts_with(&subject.dir)) {
            let error = Error::input("the temporary folder lies inside the project").in_file(scratch);
            return Err(error.help("set TMPDIR to a folder outside it"));
        }
        let folder = build_folder(options.keep.as_deref(), &subject.name, log)?;
        let top = folder.path().canonicalize().map_err(no_scratch)?;
        let built = top.join("built").join(subject.dir.file_name().unwrap_or("project".as_ref()));
        tree::copy_sources(&subject.dir, &built)?;
        fs::create_dir(built.join(OWN)).map_err(no_scratch)?;

        let keeper = Support::keeper(compiler, &top, log)?;
        let mut trial = Command::new(&keeper);
        trial.arg("enter").args([&built, &subject.dir]).args(["/", "/bin/sh", "-c", ":"]);
        let is_mounted = options.private_tmp && log.run(&mut trial).is_ok_and(|output| output.status.success());
        let place = if is_mounted { subject.dir.clone() } else { built.clone() };
        let support = Support::new(compiler, keeper, &place, log)?;
        let (is_kept, (turn, names)) = (options.keep.is_some(), Default::default());
        Ok(Self {
            original: subject.dir.clone(),
            built,
            place,
            support,
            is_kept,
            limits_memory: true,
            turn,
            folder,
            names,
        })
    }

    pub(super) fn is_mounted(&self) -> bool {
        self.place != self.built
    }

    /// What the keeper is told of the place.
    pub(super) fn mount_point(&self) -> &Path {
        if self.is_mounted() { &self.place } else { Path::new("") }
    }

    /// A command that runs in a folder of the built copy, which is given as commands see it.
    pub(super) fn command(&self, folder: &Path, program: impl AsRef<OsStr>) -> Command {
        let folder = if self.real(folder).is_dir() { folder } else { &self.place };
        let mut command = Command::new(&self.support.keeper);
        command.arg("enter").args([&self.built, self.mount_point(), folder]).arg(program).stdin(Stdio::null());
        // A unit that is preprocessed again must not differ by its `__TIME__`.
        command.env("SOURCE_DATE_EPOCH", env::var_os("SOURCE_DATE_EPOCH").unwrap_or("0".into()));
        end_with_this_process(&mut command);
        command
    }

    /// The way from the project's top to a path that commands see, if it lies inside.
    pub(super) fn inside(&self, seen: &Path) -> Option<String> {
        Some(normal_path(seen).strip_prefix(&self.place).ok()?.to_string_lossy().into_owned())
    }

    /// Where this process finds a path that commands see.
    pub(super) fn real(&self, seen: &Path) -> PathBuf {
        self.inside(seen).map_or_else(|| normal_path(seen), |inside| self.built.join(inside))
    }

    /// A text without the place, which may be another in each run.
    pub(super) fn placeless(&self, text: &str) -> String {
        text.replace(&*self.place.to_string_lossy(), ".")
    }

    pub(super) fn take_turn(&self) -> MutexGuard<'_, ()> {
        self.turn.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A path for a file of suitelab's, outside the copy.
    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Such a path that nothing has used.
    pub(super) fn fresh_path(&self, kind: &str) -> PathBuf {
        self.path(&format!("{kind}-{}", self.names.fetch_add(1, Ordering::Relaxed)))
    }
}
