//! `suitelab select`.

use std::fs::File;
use std::path::{Path, PathBuf};

use clap::Args;
use glob::Pattern;
use serde_json::json;
use suitelab_formats::{read_patch, unreadable};
use suitelab_model::{Patch, Result, Task};
use suitelab_optimizers::affected;

use crate::optimize::Settings;
use crate::output::Output;
use crate::score::SuiteArguments;

#[derive(Args)]
pub(crate) struct Select {
    #[command(flatten)]
    suite: SuiteArguments,
    /// A unified diff from the measured version to the new one, or - for stdin
    #[arg(long, value_name = "PATCH")]
    diff: PathBuf,
    /// Changed files that the dataset does not know select no test: those that match, or all; may be repeated
    #[arg(long, value_name = "GLOB", num_args = 0..=1, default_missing_value = "*")]
    ignore_unknown: Vec<Pattern>,
    /// Order the selected tests by a prioritizer from `suitelab list`
    #[arg(long, short, value_name = "NAME")]
    technique: Option<String>,
    #[command(flatten)]
    settings: Settings,
}

impl Select {
    pub(crate) fn execute(&self) -> Result<Output> {
        let technique = self.technique.as_ref().map(|name| self.settings.configure(Task::Prioritize, name));
        let technique = technique.transpose()?;
        let patch = read_diff(&self.diff)?;
        let scoring = match &technique {
            Some(technique) => self.settings.load(&self.suite, technique)?,
            None => self.suite.load(None)?,
        };
        let is_ignored = |path: &str| self.ignore_unknown.iter().any(|pattern| pattern.matches(path));
        let affected = affected(&scoring.dataset, &scoring.suite, &patch, is_ignored)?;

        let (mut tests, mut warnings) = (affected.tests, affected.warnings);
        let selected = tests.len();
        if let Some(technique) = &technique {
            match self.settings.run(technique, &scoring, &tests)? {
                Some((order, remarks)) => {
                    tests = order.tests;
                    warnings.extend(remarks);
                }
                None if tests.is_empty() => {}
                None => warnings.push("the selected tests cover no requirement, so they keep their order".into()),
            }
        }
        let tests = scoring.within_budget(tests);
        let mut unmeasured: Vec<&str> = affected.unmeasured.iter().map(String::as_str).collect();
        if tests.len() < selected {
            let selected = selected + std::mem::take(&mut unmeasured).len();
            warnings.push(format!("the budget leaves out {} of the {selected} selected", selected - tests.len()));
        } else if let Some(first) = unmeasured.first() {
            warnings.push(format!(
                "tests that were set aside have no coverage, so they are listed last and are in no score: {}, such as \
                 {first}",
                unmeasured.len()
            ));
        } else if tests.is_empty() {
            let cause = if patch.files.is_empty() { "the patch is empty" } else { "no test reaches the change" };
            warnings.push(cause.into());
        }
        let task = if technique.is_some() { Task::Prioritize } else { Task::Reduce };
        let output = scoring
            .list_with(task, Some(&tests), &unmeasured)?
            .with_key("unknown_files", json!(affected.unknown_files));
        let output = output.with_key("notes", json!(affected.notes)).with_warnings(warnings);
        Ok(affected.notes.into_iter().fold(output, Output::with_aside))
    }
}

/// The patch that `--diff` names.
pub(crate) fn read_diff(path: &Path) -> Result<Patch> {
    if path == Path::new("-") {
        return read_patch(std::io::stdin().lock(), Path::new("stdin"));
    }
    read_patch(File::open(path).map_err(|error| unreadable(path, &error).help("check the path of --diff"))?, path)
}
