//! The outcomes of each test's cells, kept in the cache. A measurement that was interrupted, or whose tests have
//! changed, runs only the others.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use blake3::{Hash, Hasher, OUT_LEN};
use suitelab_model::Result;
use suitelab_model::details::Outcome;

use crate::cache::run_settings;
use crate::scratch::no_scratch;
use crate::server::{Job, Limits, Run};
use crate::{Options, Subject, Test};

/// A cell is stored as its index here.
const OUTCOMES: [Outcome; 5] =
    [Outcome::Same, Outcome::Different, Outcome::Crash, Outcome::OverBudget, Outcome::TimedOut];

/// Those of one program. Each batch is a file, named after its digest, with each job's key, count and outcomes.
pub(crate) struct StoredCells {
    folder: PathBuf,
    found: HashMap<Hash, Vec<Outcome>>,
}

impl StoredCells {
    /// There are none without a cache, or where the inputs are not all known.
    pub(crate) fn open(subject: &Subject, options: &Options, program: &Path) -> Result<Option<Self>> {
        let Some(top) = folder(subject, options).filter(|_| options.inputs.is_some()) else { return Ok(None) };
        let mut hasher = Hasher::new();
        hasher.update(run_settings(options).as_bytes()).update(&fs::read(program).map_err(no_scratch)?);
        let (folder, mut found) = (top.join(name(hasher.finalize())), HashMap::new());
        for file in fs::read_dir(&folder).into_iter().flatten().flatten().filter(|_| options.keep.is_none()) {
            let bytes = fs::read(file.path()).unwrap_or_default();
            let mut rest = if file.file_name() == *name(blake3::hash(&bytes)) { &bytes[..] } else { &[] };
            found.extend(std::iter::from_fn(|| next_job(&mut rest)));
        }
        Ok(Some(Self { folder, found }))
    }

    /// A digest of all that decides a job's outcomes in one program.
    pub(crate) fn key(job: &Job<'_>, original: &Run) -> Hash {
        // Another test's line in the universe moves the names and lines of those after it.
        let name = if job.test.launch.is_some() { job.test.name.clone() } else { String::new() };
        let mut test = Test { name, universe: String::new(), line: 0, launch: None, ..job.test.clone() };
        for content in test.files.iter_mut().map(|(_, content)| content).chain([&mut test.stdin]) {
            *content = blake3::hash(content).as_bytes().to_vec();
        }
        // The limit on time follows a measured time.
        let limits = Limits { millis: 0, ..job.limits };
        let result = (original.ending, original.stderr_digest, original.files_digest, original.temporary_digest);
        let selectors: Vec<u8> = job.selectors.iter().flat_map(|selector| selector.to_le_bytes()).collect();
        let contents = [job.expected, &selectors].map(blake3::hash);
        blake3::hash(format!("{:?}", (test, limits, result, contents)).as_bytes())
    }

    pub(crate) fn get(&self, key: &Hash) -> Option<Vec<Outcome>> {
        self.found.get(key).cloned()
    }

    /// Keeps the outcomes of some jobs.
    pub(crate) fn add<'a>(&self, jobs: impl Iterator<Item = (Hash, &'a Vec<Outcome>)>) {
        let code = |outcome| OUTCOMES.iter().position(|known| known == outcome).map_or(u8::MAX, |index| index as u8);
        let mut bytes = Vec::new();
        for (key, outcomes) in jobs {
            bytes.extend(key.as_bytes().iter().chain(&(outcomes.len() as u32).to_le_bytes()));
            bytes.extend(outcomes.iter().map(code));
        }
        // A cache that cannot be written must not cost this result.
        let _ = fs::create_dir_all(&self.folder)
            .and_then(|()| fs::write(self.folder.join(name(blake3::hash(&bytes))), bytes));
    }

    /// Removes those of all of a subject's programs.
    pub(crate) fn clear(subject: &Subject, options: &Options) {
        if let Some(folder) = folder(subject, options) {
            let _ = fs::remove_dir_all(folder);
        }
    }
}

fn next_job(bytes: &mut &[u8]) -> Option<(Hash, Vec<Outcome>)> {
    let key = Hash::from_slice(bytes.split_off(..OUT_LEN)?).ok()?;
    let count = u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?);
    let outcomes = bytes.split_off(..count as usize)?.iter().map(|&code| OUTCOMES.get(usize::from(code)).copied());
    Some((key, outcomes.collect::<Option<_>>()?))
}

fn name(digest: Hash) -> String {
    digest.to_hex()[..32].to_owned()
}

fn folder(subject: &Subject, options: &Options) -> Option<PathBuf> {
    Some(options.cache.as_ref()?.join("cells").join(name(blake3::hash(subject.name.as_bytes()))))
}
