//! Measurements kept by the content that they came from.
//!
//! An entry is a dataset folder, named after everything that is known before preprocessing. Its
//! seal lists the [`Inputs`] that the measurement then met, and holds a digest of them and the dataset.

use std::path::{Path, PathBuf};
use std::sync::Once;
use std::{env, fmt, fs, io};

use suitelab_formats::{FolderLock, dataset_files, read_dataset};
use suitelab_model::{Dataset, Error, Result};

use crate::compiler::Compiler;
use crate::equivalence::ObjectCode;
use crate::inputs::Inputs;
use crate::{Options, Subject};

const ENGINE: [&str; 3] = [env!("CARGO_PKG_VERSION"), env!("ENGINE_SOURCES"), env::consts::ARCH];
const COMPILER_VARIABLES: [&str; 10] = [
    "CCC_OVERRIDE_OPTIONS",
    "COMPILER_PATH",
    "CPATH",
    "CPLUS_INCLUDE_PATH",
    "C_INCLUDE_PATH",
    "GCC_EXEC_PREFIX",
    "LD_LIBRARY_PATH",
    "LD_RUN_PATH",
    "LIBRARY_PATH",
    "SOURCE_DATE_EPOCH",
];
const SEAL: &str = "seal";
const OBJECT_CODES: &str = "object_codes.json";

/// What an entry holds.
pub(crate) struct Measured {
    pub(crate) dataset: Dataset,
    pub(crate) object_codes: Vec<ObjectCode>,
    pub(crate) inputs: Inputs,
}

/// The cache's usual folder: `$SUITELAB_CACHE`, else `suitelab` in the user's cache folder.
pub fn default_cache() -> Option<PathBuf> {
    let folder = |variable| env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from);
    let users = || folder("XDG_CACHE_HOME").or_else(|| Some(folder("HOME")?.join(".cache")));
    folder("SUITELAB_CACHE").or_else(|| Some(users()?.join("suitelab")))
}

/// Stands in the seal for the fingerprint of a file that does not exist.
const ABSENT: &str = "-";

/// A digest of the dataset and its inputs, and then a line for each input: its fingerprint and its path.
fn seal(Measured { dataset, object_codes, inputs }: &Measured) -> String {
    let digest = blake3::keyed_hash(inputs.digest().as_bytes(), format!("{dataset:?} {object_codes:?}").as_bytes());
    let line = |(file, fingerprint): (&PathBuf, &Option<String>)| {
        format!("{} {}\n", fingerprint.as_deref().unwrap_or(ABSENT), file.display())
    };
    format!("{digest}\n{}", inputs.files.iter().map(line).collect::<String>())
}

/// Why the cache has no measurement to give.
pub(crate) enum Miss {
    NoEntry,
    Changed(PathBuf),
    Damaged,
}

impl fmt::Display for Miss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoEntry => {
                f.write_str("no entry has these sources, tests and settings, this compiler and this suitelab")
            }
            Self::Changed(file) => write!(f, "{} has changed", file.display()),
            Self::Damaged => f.write_str("the entry is damaged"),
        }
    }
}

/// The place of one subject's measurement in a cache.
pub(crate) struct Entry {
    folder: PathBuf,
}

impl Entry {
    pub(crate) fn new(cache: &Path, subject: &Subject, compiler: &Compiler, options: &Options) -> Self {
        // Every field counts but the places, so that a new setting cannot be forgotten here.
        let settings = Subject { dir: PathBuf::new(), manifest: PathBuf::new(), ..subject.clone() };
        let limits = options.without_places();
        // Two compilers of one name and version may still search other folders.
        let program = find_program(&compiler.identity().0[0]);
        let machine = (compiler.identity(), &program, COMPILER_VARIABLES.map(env::var_os));
        let named = Inputs::read(&subject.dir, subject.sources.iter().map(PathBuf::from).chain(program.clone()));
        let key = format!("{ENGINE:?} {settings:?} {limits:?} {machine:?} {}", named.digest());
        Self { folder: cache.join(&blake3::hash(key.as_bytes()).to_hex()[..32]) }
    }

    /// The stored dataset with its inputs, unless it is missing, damaged, or from other inputs.
    pub(crate) fn load(&self, subject: &Subject) -> Result<Measured, Miss> {
        let stored = fs::read_to_string(self.folder.join(SEAL)).map_err(|error| match error.kind() {
            io::ErrorKind::InvalidData => Miss::Damaged,
            _ => Miss::NoEntry,
        })?;
        let listed: Vec<(&str, &str)> = stored.lines().skip(1).filter_map(|line| line.split_once(' ')).collect();
        let inputs = Inputs::read(&subject.dir, listed.iter().map(|(_, file)| PathBuf::from(file)));
        let fingerprint_now = |file: &str| inputs.files[Path::new(file)].as_deref().unwrap_or(ABSENT);
        if let Some((_, file)) = listed.iter().find(|(fingerprint, file)| fingerprint_now(file) != *fingerprint) {
            return Err(Miss::Changed(file.into()));
        }
        let read = || {
            let object_codes = serde_json::from_slice(&fs::read(self.folder.join(OBJECT_CODES)).ok()?).ok()?;
            Some(Measured { dataset: read_dataset(&self.folder).ok()?, object_codes, inputs })
        };
        read().filter(|measured| seal(measured) == stored).ok_or(Miss::Damaged)
    }

    /// Stores a dataset. The first failure is also a warning, as the measurement goes on without the cache.
    pub(crate) fn store(&self, measured: &Measured) -> Result<()> {
        static WARNED: Once = Once::new();
        self.replace(measured).inspect_err(|error| {
            WARNED.call_once(|| tracing::warn!("the measurement is not cached: {error}"));
        })
    }

    /// Writers take turns, and the old entry stays until the new one is whole. A reader between the two finds none.
    fn replace(&self, measured: &Measured) -> Result<()> {
        let mut files = dataset_files(&measured.dataset)?;
        files.add(OBJECT_CODES, serde_json::to_string(&measured.object_codes).map_err(Error::system)?);
        files.add(SEAL, seal(measured));
        let _lock = FolderLock::new(self.folder.parent().unwrap_or(&self.folder))?;
        let aside = self.folder.with_extension("new");
        remove(&aside);
        files.write_to(&aside).inspect_err(|_| remove(&aside))?;
        remove(&self.folder);
        fs::rename(&aside, &self.folder).map_err(|error| Error::system(error).in_file(&self.folder).help("remove it"))
    }
}

/// Whatever cannot be removed makes the next step fail, with its name.
fn remove(path: &Path) {
    let _ = fs::remove_dir_all(path).or_else(|_| fs::remove_file(path));
}

/// What decides a cell's outcome, beside its program.
pub(crate) fn run_settings(options: &Options) -> String {
    format!("{ENGINE:?} {:?}", options.without_places())
}

/// The file in `$PATH` that a command's name stands for. A path is not looked up.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH").filter(|_| !name.contains('/'))?;
    env::split_paths(&folders).map(|folder| folder.join(name)).find(|program| program.is_file())
}
