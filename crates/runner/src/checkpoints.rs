//! Finished batches of cells, kept in the cache until their subject is finished too.

use std::fs;
use std::path::{Path, PathBuf};

use blake3::{Hash, Hasher, OUT_LEN};
use suitelab_model::Result;
use suitelab_model::details::Outcome;
use tracing::info;

use crate::cache::run_settings;
use crate::scratch::no_scratch;
use crate::server::Job;
use crate::{Options, Subject};

/// A cell is stored as its index here.
const OUTCOMES: [Outcome; 5] =
    [Outcome::Same, Outcome::Different, Outcome::Crash, Outcome::OverBudget, Outcome::TimedOut];

/// The batches of one program.
pub(crate) struct Checkpoints {
    folder: PathBuf,
    program: Hash,
}

impl Checkpoints {
    /// There are none without a cache, or where the inputs are not all known.
    pub(crate) fn new(subject: &Subject, options: &Options, program: &Path) -> Result<Option<Self>> {
        let Some(folder) = folder(subject, options).filter(|_| options.inputs.is_some()) else { return Ok(None) };
        let mut hasher = Hasher::new();
        hasher.update(run_settings(options).as_bytes()).update(&fs::read(program).map_err(no_scratch)?);
        Ok(Some(Self { folder, program: hasher.finalize() }))
    }

    /// The batch's stored outcomes; if they are missing or damaged, those of `run`, which also says whether
    /// they may be stored.
    pub(crate) fn resume(
        &self,
        batch: &[Job<'_>],
        run: impl FnOnce() -> Result<(Vec<Outcome>, bool)>,
    ) -> Result<Vec<Outcome>> {
        let mut hasher = Hasher::new_keyed(self.program.as_bytes());
        // The inputs' digest covers what each test is. The limit on time is left out, because it follows a measured time.
        for Job { test, limits, expected, selectors } in batch {
            hasher.update(
                format!("{:?}", (&test.name, test.oracle(), limits.steps, blake3::hash(expected), selectors))
                    .as_bytes(),
            );
        }
        let key = hasher.finalize();
        let path = self.folder.join(&key.to_hex()[..32]);
        let seal = |cells: &[u8]| *blake3::keyed_hash(key.as_bytes(), cells).as_bytes();
        if let Ok(stored) = fs::read(&path)
            && let Some((found, cells)) = stored.split_first_chunk::<OUT_LEN>()
            && *found == seal(cells)
            && let Some(outcomes) = cells.iter().map(|&cell| OUTCOMES.get(usize::from(cell)).copied()).collect()
        {
            info!(cells = cells.len(), "cache hit for a batch that an interrupted run had finished");
            return Ok(outcomes);
        }
        let (outcomes, may_store) = run()?;
        if !may_store {
            return Ok(outcomes);
        }
        let code = |outcome| OUTCOMES.iter().position(|known| known == outcome).map_or(u8::MAX, |index| index as u8);
        let cells: Vec<u8> = outcomes.iter().map(code).collect();
        // A cache that cannot be written must not cost this result.
        let _ = fs::create_dir_all(&self.folder).and_then(|()| fs::write(path, [&seal(&cells)[..], &cells].concat()));
        Ok(outcomes)
    }

    /// Removes the batches of all of a subject's programs.
    pub(crate) fn clear(subject: &Subject, options: &Options) {
        if let Some(folder) = folder(subject, options) {
            let _ = fs::remove_dir_all(folder);
        }
    }
}

fn folder(subject: &Subject, options: &Options) -> Option<PathBuf> {
    let name = blake3::hash(subject.name.as_bytes()).to_hex();
    Some(options.cache.as_ref()?.join(format!("{}.batches", &name[..32])))
}
