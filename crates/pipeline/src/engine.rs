//! How programs are measured.

use std::path::{Path, PathBuf};

use suitelab_experiment::Shard;
use suitelab_model::{Error, Progress, Result};
use suitelab_runner::{Explanation, Measurement, Options, confines_files, default_cache, explain, measure_in_full};
use tempfile::TempDir;

/// The settings of the measuring engine.
#[derive(Clone, Debug)]
pub struct Engine {
    /// What the runner is given.
    pub options: Options,
    /// Whether the build folders stay, in a new temporary folder that a warning names.
    pub keeps_builds: bool,
}

impl Default for Engine {
    /// As the command has it: with the user's cache.
    fn default() -> Self {
        let mut options = Options::default();
        options.cache = default_cache();
        Self { options, keeps_builds: false }
    }
}

impl Engine {
    /// Has a failed measurement leave its log beside the folder `out`. Shards may run at once, so each has its own.
    #[must_use]
    pub fn logging_beside(mut self, out: &Path, shard: Option<Shard>) -> Self {
        let stem = if out.file_name().is_some() { out.to_owned() } else { out.join("suitelab") };
        self.options.log = Some(stem.with_added_extension(match shard {
            Some(shard) => format!("shard-{}-of-{}.log", shard.index() + 1, shard.count()),
            None => "log".to_owned(),
        }));
        self
    }

    /// Measures programs side by side.
    pub(crate) fn measure(&self, programs: &[PathBuf], progress: &dyn Progress) -> Result<Vec<Measurement>> {
        if programs.is_empty() {
            self.options.remove_stale_log();
            return Ok(Vec::new());
        }
        measure_in_full(programs, &self.prepare()?, progress)
    }

    /// Runs one test of a program on the original, and on a mutant or a seeded fault if one is named.
    pub fn explain(&self, program: &Path, test: &str, mutant: Option<&str>) -> Result<Explanation> {
        explain(program, test, mutant, &self.prepare()?)
    }

    /// The options for programs that are about to be built and run, and the warnings that go with that.
    fn prepare(&self) -> Result<Options> {
        if !confines_files() {
            tracing::warn!(
                "this kernel has no Landlock, so a faulty version can change or delete any file that you can"
            );
        }
        let mut options = self.options.clone();
        if self.keeps_builds {
            let folder = TempDir::with_prefix("suitelab-builds-").map_err(|error| {
                Error::system(format!("cannot make a folder for the builds: {error}")).help("point $TMPDIR elsewhere")
            })?;
            tracing::warn!("the build folders stay until you remove them, in {}", folder.path().display());
            options.keep = Some(folder.keep());
        }
        Ok(options)
    }

    /// These settings as arguments, to append to a command.
    pub(crate) fn arguments(&self) -> String {
        let flags = [(self.options.cache.is_none(), " --no-cache"), (self.keeps_builds, " --keep")];
        flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| flag).collect()
    }
}
