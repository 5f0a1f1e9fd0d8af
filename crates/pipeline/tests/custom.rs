//! A study with a Rust program's own technique, through the library alone.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use suitelab_experiment::Shard;
use suitelab_model::{Error, Metric, Result, Silent};
use suitelab_optimizers::{CostUse, Options, Problem, Technique};
use suitelab_pipeline::shard::{Round, ShardedRun};
use suitelab_pipeline::{Engine, Request, StudyRun, folder};
use tempfile::TempDir;

const STUDY: &str = "datasets = ['data']\noutputs = []\n\n[[reduce]]\ncustom = 'first'\noptions = { keep = [1, 3] }\n";

/// Keeps the first tests. It claims to read mutants and costs, which changes what the report must say.
struct First(usize);

impl Technique for First {
    fn run(&self, _: &Problem) -> Result<Vec<usize>> {
        Ok((0..self.0).collect())
    }

    fn trains(&self) -> bool {
        true
    }

    fn cost_use(&self) -> CostUse {
        CostUse::Weighed
    }
}

fn first(options: &Options) -> Result<First> {
    options["keep"].to_string().parse().map(First).map_err(Error::input)
}

fn study_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("data")).unwrap();
    let matrix = "test,a,b,c,d\nT1,1,0,0,0\nT2,0,1,0,0\nT3,0,0,1,0\nT4,0,0,0,1\n";
    for (name, text) in [("study.toml", STUDY), ("data/line.csv", matrix), ("data/kills.csv", matrix)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn load(folder: &TempDir, out: &str) -> StudyRun {
    let mut request = Request::new(folder.path().join("study.toml"));
    request.out = Some(folder.path().join(out));
    StudyRun::load(request).unwrap()
}

fn supplied(folder: &TempDir, out: &str) -> StudyRun {
    let mut run = load(folder, out);
    run.study.supply("first", first).unwrap();
    run
}

/// The files that a result folder lists as its own.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let listed = fs::read_to_string(folder.join(".suitelab-files")).unwrap();
    listed.lines().filter_map(|name| Some((name.into(), fs::read(folder.join(name)).ok()?))).collect()
}

#[test]
fn each_setting_gets_its_options_and_the_report_is_drawn_again_without_the_technique() {
    let study = study_folder();
    let results = supplied(&study, "out").execute(&Engine::default(), &Silent).unwrap();
    let reductions: Vec<_> =
        results.trials.iter().map(|trial| (&*trial.technique, trial.scores.get(Metric::Ssr))).collect();
    assert_eq!(reductions, [("first (keep=1)", Some(75.0)), ("first (keep=3)", Some(25.0))]);

    let out = study.path().join("out");
    let written = contents(&out);
    let page = String::from_utf8_lossy(&written[Path::new("index.html")]).into_owned();
    assert!(!page.contains("suitelab run"), "that command cannot make these results");
    assert!(folder::redraw(&out).unwrap().subjects[0].split.is_some());
    assert!(contents(&out) == written);
}

#[test]
fn a_technique_that_is_not_supplied_or_misnamed_is_refused_before_anything_is_written() {
    let study = study_folder();
    let error = load(&study, "out").execute(&Engine::default(), &Silent).unwrap_err().to_string();
    assert!(error.contains("study.toml:4: no Rust program has supplied the custom technique \"first\""), "{error}");
    assert!(!study.path().join("out").exists());
    let error = load(&study, "out").study.supply("frist", first).unwrap_err().to_string();
    assert!(error.contains("did you mean \"first\""), "{error}");
}

#[test]
fn its_shards_merge_to_the_bytes_of_one_run_unless_the_code_changed() {
    let study = study_folder();
    supplied(&study, "whole").execute(&Engine::default(), &Silent).unwrap();
    let sharded = |code| ShardedRun::new(supplied(&study, "merged"), code).unwrap();
    for shard in Shard::all(2) {
        assert_eq!(sharded("1").execute(shard, Round::First, &Engine::default(), &Silent).unwrap().unwrap().trials, 1);
    }
    assert!(sharded("2").merge(&Silent).unwrap_err().to_string().contains("is from suitelab 1, not 2"));
    sharded("1").merge(&Silent).unwrap();
    assert!(contents(&study.path().join("merged")) == contents(&study.path().join("whole")));
}
