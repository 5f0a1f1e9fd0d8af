//! The files that a measurement depends on.
//!
//! These are the files that its builds and tests read, and also the places where the preprocessor, the linker and the
//! loader looked in vain, since a new file there would hide the one that they found.

mod data;
mod headers;
mod libraries;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use blake3::{Hash, Hasher};
use suitelab_analysis::Unit;
use suitelab_model::Result;

pub(crate) use self::data::named_by_tests;
use crate::builder::Builder;

const SYSTEM_FOLDERS: [&str; 7] = ["/bin", "/etc", "/lib", "/lib64", "/sbin", "/usr", "/var"];

/// Paths, relative to the subject or absolute, each with its [`fingerprint`] when it was first met.
#[derive(Default)]
pub(crate) struct Inputs {
    pub(crate) files: BTreeMap<PathBuf, Option<String>>,
    /// Whether some could not be found out. Nothing may be reused then.
    pub(crate) has_gaps: bool,
}

impl Inputs {
    /// These files as they are now.
    pub(crate) fn read(dir: &Path, files: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut inputs = Self::default();
        inputs.add(dir, files);
        inputs
    }

    /// Builds the plain program, and notes each input before it can change unseen. `included` holds the sources and
    /// headers that the preprocessor has just read.
    pub(crate) fn with_plain_build(
        builder: &mut Builder<'_>,
        units: &[Unit],
        included: &BTreeSet<PathBuf>,
    ) -> Result<(PathBuf, Self)> {
        let subject = builder.subject;
        let mut inputs = Self::read(&subject.dir, included.iter().cloned());
        inputs.add(&subject.dir, headers::candidates(builder, included)?);
        inputs.add(&subject.dir, named_in_commands(builder));
        // Watching the original shows what it opens. A faulty version may open a file that the original leaves alone.
        inputs.add(&subject.dir, named_by_tests(subject).into_iter().filter(|path| path.is_file()).map(PathBuf::from));
        let program = builder.plain(units)?;
        let libraries = libraries::candidates(builder, &program)?;
        // Every program has the C library, so this linker's trace was not understood.
        inputs.has_gaps |= libraries.is_empty();
        inputs.add(&subject.dir, libraries);
        Ok((program, inputs))
    }

    pub(crate) fn add(&mut self, dir: &Path, files: impl IntoIterator<Item = PathBuf>) {
        for file in files {
            self.files.entry(file).or_insert_with_key(|file| fingerprint(&dir.join(file)));
        }
    }

    pub(crate) fn digest(&self) -> Hash {
        blake3::hash(format!("{:?}", self.files).as_bytes())
    }
}

/// What the compiler's command and arguments may name, such as a wrapper script or `-Wl,--version-script=FILE`.
fn named_in_commands(builder: &Builder<'_>) -> Vec<PathBuf> {
    let subject = builder.subject;
    let arguments = subject.source_flags.values().flatten().chain(&subject.flags).chain(&subject.libs);
    let words = arguments.chain(builder.compiler.identity().0).filter(|word| !word.starts_with("-D"));
    let pieces = words.flat_map(|word| word.split([',', '=', '@']).chain([word.as_str()]));
    pieces.filter(|piece| !piece.starts_with('-') && !subject.dir.join(piece).is_dir()).map(PathBuf::from).collect()
}

/// A digest of a file's content, or of the names in a folder. There is none for anything else.
pub fn fingerprint(path: &Path) -> Option<String> {
    let (metadata, mut hasher) = (path.metadata().ok()?, Hasher::new());
    if metadata.is_dir() {
        let names: BTreeSet<_> = fs::read_dir(path).ok()?.flatten().map(|entry| entry.file_name()).collect();
        hasher.update(format!("{names:?}").as_bytes());
    } else {
        hasher.update_reader(metadata.is_file().then(|| File::open(path))?.ok()?).ok()?;
    }
    Some(hasher.finalize().to_string())
}

/// Whether the operating system provides this file, so that two sound machines may differ in it.
pub fn is_of_the_system(file: &Path) -> bool {
    SYSTEM_FOLDERS.iter().any(|folder| file.starts_with(folder))
        && !["/usr/local", "/usr/src", "/var/tmp"].iter().any(|folder| file.starts_with(folder))
}
