//! How programs are measured.

use std::path::PathBuf;

use suitelab_model::{Dataset, Progress, Result};
use suitelab_runner::{Ingredients, Options, confines_files, default_cache, measure_with_ingredients};

/// The settings of the measuring engine.
#[derive(Clone, Debug)]
pub struct Engine {
    /// What the runner is given.
    pub options: Options,
}

impl Default for Engine {
    /// As the command has it: with the user's cache.
    fn default() -> Self {
        let mut options = Options::default();
        options.cache = default_cache();
        Self { options }
    }
}

impl Engine {
    /// Measures programs side by side. Each dataset comes with what it was made from.
    pub(crate) fn measure(&self, programs: &[PathBuf], progress: &dyn Progress) -> Result<Vec<(Dataset, Ingredients)>> {
        if programs.is_empty() {
            return Ok(Vec::new());
        }
        if !confines_files() {
            tracing::warn!(
                "this kernel has no Landlock, so a faulty version can change or delete any file that you can"
            );
        }
        measure_with_ingredients(programs, &self.options, progress)
    }

    /// These settings as arguments, to append to a command.
    pub(crate) fn arguments(&self) -> &'static str {
        if self.options.cache.is_none() { " --no-cache" } else { "" }
    }
}
