//! `suitelab explain`.

mod conclusion;
mod json;
mod text;

use std::path::PathBuf;

use clap::Args;
use suitelab_formats::read_dataset;
use suitelab_model::{Error, Result};
use suitelab_pipeline::{Engine, Source};
use suitelab_runner::SampleSize;

use self::json::to_json;
use self::text::to_text;
use crate::output::Output;

#[derive(Args)]
pub(crate) struct Explain {
    /// A folder with a subject.toml, or a C program in SIR's layout
    subject: PathBuf,
    /// The test's name
    #[arg(long, value_name = "NAME")]
    test: String,
    /// A mutant's name, as in the dataset, or a seeded fault's [default: only the original runs]
    #[arg(long, value_name = "NAME")]
    mutant: Option<String>,
    /// The --sample that the measurement had
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Keep the build folder, with the log of its commands
    #[arg(long)]
    keep: bool,
}

impl Explain {
    pub(crate) fn execute(&self) -> Result<Output> {
        self.check_is_program()?;
        let mut engine = Engine { keeps_builds: self.keep, ..Engine::default() };
        engine.options.sample = self.sample.map(SampleSize::Count);
        let explanation = engine.explain(&self.subject, &self.test, self.mutant.as_deref())?;
        Ok(Output::new(to_text(&explanation), to_json(&explanation)))
    }

    fn check_is_program(&self) -> Result<()> {
        let (what, help) = match Source::to_measure(&self.subject) {
            Ok(Source::Program(_)) => return Ok(()),
            Ok(Source::Model(_) | Source::Dataset(_) | Source::Trace(..)) => {
                ("a model", "`suitelab measure` writes which of its tests detect which faults")
            }
            Err(_) if read_dataset(&self.subject).is_ok() => {
                ("a dataset", "name the subject's folder that it was measured from")
            }
            Err(error) => return Err(error),
        };
        Err(Error::input(format!("this is {what}, and `explain` runs C and C++ programs"))
            .in_file(&self.subject)
            .help(help))
    }
}
