use std::num::NonZeroUsize;

use schemars::JsonSchema;
use serde::Deserialize;
use suitelab_model::{Error, Result};

use crate::Shard;

/// What `--executor slurm` asks of the cluster. Results do not depend on it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Slurm {
    /// How many parts the study is divided into; by default 8.
    pub shards: usize,
    /// CPUs of each task; by default 1.
    pub cpus: NonZeroUsize,
    /// The partition.
    pub partition: Option<String>,
    /// The account to charge.
    pub account: Option<String>,
    /// The time limit of each task, such as "2:00:00".
    pub time: Option<String>,
    /// The memory of each task, such as "4G".
    pub memory: Option<String>,
    /// Further arguments for sbatch, such as "--qos=long".
    pub options: Vec<String>,
}

impl Default for Slurm {
    fn default() -> Self {
        let cpus = NonZeroUsize::MIN;
        Self { shards: 8, cpus, partition: None, account: None, time: None, memory: None, options: Vec::new() }
    }
}

impl Slurm {
    /// The clusters that the options ask for, with `--clusters` or `-M`.
    pub fn clusters(&self) -> Option<&str> {
        let value = |word| ["--clusters=", "--cluster=", "-M"].iter().find_map(|start| str::strip_prefix(word, start));
        self.options.iter().rev().map(String::as_str).find_map(value)
    }

    pub(super) fn checked(mut self) -> Result<Self> {
        if Shard::new(0, self.shards).is_none() {
            return Err(Error::input(format!("shards is {}", self.shards)).help(format!("choose 1 to {}", Shard::MAX)));
        }
        // A short option may have its value after a space, or in the next word.
        let is_short = |word: &str| word.len() == 2 && word.starts_with('-');
        for word in std::mem::take(&mut self.options) {
            match (self.options.last_mut(), word.split_once(' ')) {
                (Some(last), _) if is_short(last) && !word.starts_with('-') => last.push_str(&word),
                (_, Some((option, value))) if is_short(option) => {
                    self.options.push(format!("{option}{}", value.trim()))
                }
                _ => self.options.push(word),
            }
        }
        // sbatch would take any other word for the script.
        if let Some(word) = self.options.iter().find(|word| !word.starts_with('-')) {
            let error = Error::input(format!("\"{word}\" is no option of sbatch"));
            return Err(error.help("write each option with its value, as in options = [\"--qos=long\"]"));
        }
        Ok(self)
    }
}
