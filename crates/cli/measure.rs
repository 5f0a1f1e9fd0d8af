//! `suitelab measure`.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Map, Value, json};
use suitelab_efsm::{MODEL_FILE, Model};
use suitelab_formats::{Files, dataset_files};
use suitelab_model::details::AuditCell;
use suitelab_model::{Dataset, Error, Matrix, Progress, Result};
use suitelab_runner::{Ingredients, Options, SampleSize, default_cache, has_sir_layout, measure_with_ingredients};

use crate::output::{Output, counted};

const SUBJECT_FILE: &str = "subject.toml";

#[derive(Args)]
pub(crate) struct Measure {
    /// A folder with a subject.toml or a model.toml, or a C program in SIR's layout
    subject: PathBuf,
    /// The dataset folder to write
    #[arg(long, value_name = "DATASET")]
    out: PathBuf,
    /// Check the kill matrix: build N mutants each alone, run every test on them, and report disagreements
    #[arg(long, value_name = "N")]
    audit: Option<NonZeroUsize>,
    /// Run a random sample of N mutants; 0 runs none
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    #[command(flatten)]
    engine: Engine,
}

/// The options of every command that measures.
#[derive(Args)]
pub(crate) struct Engine {
    /// Measure again, and neither read nor write the cache ($SUITELAB_CACHE, else ~/.cache/suitelab)
    #[arg(long)]
    no_cache: bool,
}

impl Engine {
    pub(crate) fn measure(&self, subjects: &[PathBuf], progress: &dyn Progress) -> Result<Vec<Dataset>> {
        self.measure_with(Options::default(), subjects, progress)
    }

    /// These options, to append to a command.
    pub(crate) fn words(&self) -> &'static str {
        if self.no_cache { " --no-cache" } else { "" }
    }

    pub(crate) fn measure_with(
        &self,
        options: Options,
        subjects: &[PathBuf],
        progress: &dyn Progress,
    ) -> Result<Vec<Dataset>> {
        let mut models = Vec::new();
        let mut programs = Vec::new();
        for path in subjects {
            models.push(match Kind::of(path)? {
                Kind::Model(folder) => Some(Model::load(folder)?.measure()?),
                Kind::Program => {
                    programs.push(path.clone());
                    None
                }
            });
        }
        let mut programs = self.measure_programs(options, &programs, progress)?.into_iter().map(|(dataset, _)| dataset);
        Ok(models.into_iter().filter_map(|model| model.or_else(|| programs.next())).collect())
    }

    pub(crate) fn measure_programs(
        &self,
        mut options: Options,
        programs: &[PathBuf],
        progress: &dyn Progress,
    ) -> Result<Vec<(Dataset, Ingredients)>> {
        options.cache = default_cache().filter(|_| !self.no_cache);
        if !programs.is_empty() && !suitelab_runner::confines_files() {
            crate::output::to_stderr(
                "warning: this kernel has no Landlock, so a faulty version can change or delete any file that you can",
            );
        }
        measure_with_ingredients(programs, &options, progress)
    }
}

/// What there is to measure.
pub(crate) enum Kind<'a> {
    Program,
    /// With its folder.
    Model(&'a Path),
}

impl<'a> Kind<'a> {
    /// The path is a folder, or the file that describes it.
    pub(crate) fn of(path: &'a Path) -> Result<Self> {
        if path.ends_with(SUBJECT_FILE) {
            return Ok(Self::Program);
        }
        if let Some(folder) = path.parent().filter(|_| path.ends_with(MODEL_FILE)) {
            return Ok(Self::Model(folder));
        }
        let refuse = |problem: &str, help| Err(Error::input(format!("{} {problem}", path.display())).help(help));
        match [SUBJECT_FILE, MODEL_FILE].map(|name| path.join(name).is_file()) {
            [true, false] => Ok(Self::Program),
            [false, true] => Ok(Self::Model(path)),
            [true, true] => refuse("has both a subject.toml and a model.toml", "move one to a folder of its own"),
            [false, false] if has_sir_layout(path) => Ok(Self::Program),
            [false, false] => refuse(
                "has no subject.toml or model.toml",
                "name a folder with one of them; in a study, a folder of matrices belongs in datasets = […]",
            ),
        }
    }
}

impl Measure {
    pub(crate) fn execute(&self, progress: &dyn Progress) -> Result<Output> {
        Files::check_writable(&self.out)?;
        let mut options = Options::default();
        options.audit = self.audit.map_or(0, NonZeroUsize::get);
        options.sample = self.sample.map(SampleSize::Count);
        if (self.audit.is_some() || self.sample.is_some()) && matches!(Kind::of(&self.subject)?, Kind::Model(_)) {
            return Err(Error::input("a model has no builds to audit, and no mutants to sample")
                .in_file(&self.subject)
                .help("leave out --audit and --sample"));
        }
        let dataset = self.engine.measure_with(options, std::slice::from_ref(&self.subject), progress)?.remove(0);
        dataset_files(&dataset)?.write_to(&self.out)?;
        let is_unaudited = self.audit.is_some() && dataset.details.audit.is_empty();
        let warning = is_unaudited.then(|| "there is no valid mutant to audit".to_owned());
        Ok(summary(&dataset, &self.out).with_warnings(warning).with_warnings_key().with_failure(failure(&dataset)))
    }
}

/// What a script must notice, though the dataset is written.
fn failure(dataset: &Dataset) -> Option<Error> {
    if let Some(test) = dataset.details.set_aside.iter().find(|test| test.refused) {
        let error = Error::input(format!("test \"{}\": {}", test.name, test.reason));
        return Some(error.help("the dataset is written without the tests in its details/set_aside.csv"));
    }
    dataset.details.audit.iter().any(|cell| !cell.agrees).then(|| {
        Error::system("the audit failed").help("the dataset is written with a caveat; details/audit.csv has the cells")
    })
}

/// What a dataset that was just written holds.
pub(crate) fn summary(dataset: &Dataset, folder: &Path) -> Output {
    let mut lines = vec![format!("{} in {}", counted(dataset.tests.len(), "test"), folder.display())];
    let mut describe = |name: &str, verb: &str, matrix: &Matrix| {
        let reached = matrix.column_counts().iter().filter(|&&tests| tests > 0).count();
        lines.push(format!("  {name:<12} {reached:>6} of {:>6} {verb}", matrix.width()));
        json!({ "total": matrix.width(), verb: reached })
    };
    let criteria: Map<_, _> =
        dataset.criteria.iter().map(|(name, matrix)| (name.clone(), describe(name, "covered", matrix))).collect();
    let faults = dataset.faults.as_ref().map(|matrix| describe("faults", "detected", matrix));
    let mutants = dataset.kills.as_ref().map(|matrix| describe("mutants", "killed", matrix));
    let audit = audit(&dataset.details.audit, &mut lines);
    let json = json!({
        "dataset": folder.to_string_lossy(),
        "tests": dataset.tests.len(),
        "criteria": criteria,
        "faults": faults,
        "mutants": mutants,
        "audit": audit,
    });
    let skipped = dataset.details.skipped.iter();
    Output::new(lines, json)
        .with_warnings(skipped.map(|code| format!("{}:{}: not measured: {}", code.file, code.line, code.reason)))
        .with_warnings(dataset.caveats.clone())
}

/// Adds the lines of an audit, if there was one, and returns its JSON.
fn audit(cells: &[AuditCell], lines: &mut Vec<String>) -> Option<Value> {
    if cells.is_empty() {
        return None;
    }
    let mutants = cells.iter().map(|cell| &cell.mutant).collect::<HashSet<_>>().len();
    let disagreements: Vec<&AuditCell> = cells.iter().filter(|cell| !cell.agrees).collect();
    let (total, agreeing) = (cells.len(), cells.len() - disagreements.len());
    // Rounded down, so that 100% means every cell.
    let percent = (10_000 * agreeing / total) as f64 / 100.0;
    lines.push(format!("audit of {}: {agreeing} of {total} cells agree ({percent}%)", counted(mutants, "mutant")));
    for cell in &disagreements {
        let [measured, alone] = [json!(cell.measured), json!(cell.alone)];
        let (measured, alone) = (measured.as_str().unwrap_or("invalid"), alone.as_str().unwrap_or("does not build"));
        lines.push(format!("  {} on {}: measured {measured}, alone {alone}", cell.mutant, cell.test));
    }
    let agreement = 100.0 * agreeing as f64 / total as f64;
    Some(json!({
        "mutants": mutants,
        "cells": total,
        "agreeing": agreeing,
        "agreement": agreement,
        "disagreements": disagreements,
    }))
}
