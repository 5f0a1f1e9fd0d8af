//! Reports, read back from the files that they give.

mod adequacy;
mod annotated;
mod counts;
mod defaults;
mod designs;
mod du_paths;
mod fair;
mod flow;
mod mistakes;
mod pareto;
mod printed;
mod ranking;
mod sweep;
mod thesis;
mod verdict;

use std::path::{Path, PathBuf};

use suitelab_experiment::{Results, SourceEntry, SourceKey, Study, Subject, run};
use suitelab_formats::{Files, TomlFile, read_dataset};
use suitelab_model::{Dataset, Result, Silent};
use suitelab_report::{Context, report};
use suitelab_runner::{Options, measure};

fn experiments() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../experiments")
}

fn run_study(study: Study) -> Result<Results> {
    let load = |source: &SourceEntry| {
        let dataset = match source.key == SourceKey::Subjects {
            true => measure(std::slice::from_ref(&source.path), &Options::default(), &Silent)?.remove(0),
            false => read_dataset(&source.path)?,
        };
        Ok(Subject::new(&source.name, dataset))
    };
    let subjects = study.sources.iter().map(load).collect::<Result<_>>()?;
    run_quickly(study, subjects)
}

/// Leaves out PDF and PNG, which would only slow these tests.
fn run_quickly(mut study: Study, subjects: Vec<Subject>) -> Result<Results> {
    study.outputs.clear();
    run(study, subjects, &Silent)
}

/// Runs a study on datasets named `s1`, `s2` and so on.
fn run_on(toml: &str, datasets: Vec<Dataset>) -> Results {
    let subjects: Vec<Subject> =
        datasets.into_iter().zip(1..).map(|(it, n)| Subject::new(&format!("s{n}"), it)).collect();
    let names: Vec<&str> = subjects.iter().map(|subject| &*subject.name).collect();
    let study = Study::parse(TomlFile::new("study.toml", format!("datasets = {names:?}\n{toml}"))).unwrap();
    run_quickly(study, subjects).unwrap()
}

fn draw(results: &Results) -> Result<Files> {
    report(results, &Context { command: "suitelab run study.toml --seed 7".into(), ..Context::default() })
}

fn text(files: &Files, path: &str) -> String {
    let paths = || files.iter().map(|(path, _)| path).collect::<Vec<_>>();
    let (_, bytes) = files.iter().find(|file| file.0 == path).unwrap_or_else(|| panic!("no {path} in {:?}", paths()));
    String::from_utf8(bytes.to_vec()).unwrap()
}

/// A table's CSV, header first.
struct Grid(Vec<Vec<String>>);

impl Grid {
    fn new(files: &Files, stem: &str) -> Self {
        let text = text(files, &format!("tables/{stem}.csv"));
        let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
        Self(reader.into_deserialize().map(Result::unwrap).collect())
    }

    /// The row that begins with `key`.
    fn row(&self, key: &[&str]) -> &[String] {
        let found = self.0[1..].iter().find(|row| row[..key.len()] == *key);
        found.unwrap_or_else(|| panic!("no row {key:?} in {:?}", self.0))
    }

    fn cell(&self, key: &[&str], column: &str) -> &str {
        let at = self.0[0].iter().position(|name| name == column);
        &self.row(key)[at.unwrap_or_else(|| panic!("no column {column} in {:?}", self.0[0]))]
    }

    #[track_caller]
    fn assert_near(&self, key: &[&str], column: &str, expected: f64, tolerance: f64) {
        let found: f64 = self.cell(key, column).parse().unwrap();
        assert!((found - expected).abs() <= tolerance, "{key:?}, {column}: {found}, expected {expected}");
    }
}
