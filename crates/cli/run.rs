//! `suitelab run`.

use clap::{Args, ValueEnum};
use serde_json::json;
use suitelab_experiment::Shard;
use suitelab_model::words::counted;
use suitelab_model::{Progress, Result};
use suitelab_pipeline::folder::Tally;
use suitelab_pipeline::shard::{Round, Written};

use crate::engine::EngineArguments;
use crate::output::Output;
use crate::slurm;
use crate::tally::closing_lines;
use crate::target::{Target, in_shards};

#[derive(Args)]
pub(crate) struct Run {
    #[command(flatten)]
    target: Target,
    /// Do only shard K of N, from 1, and write its part into the folder DIR.parts; `suitelab merge` joins the parts
    #[arg(long, value_name = "K/N", conflicts_with = "executor")]
    shard: Option<Shard>,
    /// The optional second round: this shard's trials on the programs that several shards measured
    #[arg(long, requires = "shard")]
    trials: bool,
    /// Where to run
    #[arg(long, value_enum, default_value = "local")]
    executor: Executor,
    #[command(flatten)]
    engine: EngineArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum Executor {
    /// On this machine
    Local,
    /// On a cluster, as the study's `slurm` table asks
    Slurm,
}

impl Run {
    pub(crate) fn execute(&self, progress: &dyn Progress) -> Result<Output> {
        let run = self.target.load()?;
        let (out, engine) = (run.out.clone(), self.engine.engine(&run.out, self.shard));
        if let Some(shard) = self.shard {
            let round = if self.trials { Round::Second } else { Round::First };
            return Ok(describe(shard, in_shards(run)?.execute(shard, round, &engine, progress)?));
        }
        let tally = match self.executor {
            Executor::Local => Tally::of(&[run.execute(&engine, progress)?]),
            Executor::Slurm => slurm::execute(&in_shards(run)?, &engine, progress)?,
        };
        Ok(closing_lines(tally, &out))
    }
}

fn describe(shard: Shard, part: Option<Written>) -> Output {
    let Some(Written { path, trials, divided, .. }) = part else {
        let line = format!("no trial waits for a second round of {}", counted(shard.count().get(), "shard"));
        return Output::new(vec![line], json!({ "trials": 0, "part": null }));
    };
    let mutants: String = divided.iter().map(|subject| format!(", some of the mutants of {subject}")).collect();
    let line = format!("shard {shard}: {}{mutants}", counted(trials, "trial"));
    let path = path.to_string_lossy().into_owned();
    Output::new(vec![line, path.clone()], json!({ "trials": trials, "part": path }))
}
