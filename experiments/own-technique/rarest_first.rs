//! Runs `rust.toml` with a technique of its own, and writes the report: `cargo run --release --example own_technique`.

use std::path::Path;

use suitelab_experiment::Results;
use suitelab_model::{Result, Silent};
use suitelab_optimizers::{Problem, Technique};
use suitelab_pipeline::{Engine, Request, StudyRun};

/// Orders tests by how rare the requirements are that they cover.
struct RarestFirst;

impl Technique for RarestFirst {
    fn run(&self, problem: &Problem) -> Result<Vec<usize>> {
        let coverage = problem.requirements();
        let covering_tests = coverage.column_counts();
        let worth = |&requirement: &u32| 1.0 / covering_tests[requirement as usize] as f64;
        let rarity = |test: usize| coverage.row(test).iter().map(worth).sum::<f64>();
        let mut order: Vec<usize> = (0..problem.tests()).collect();
        order.sort_by(|&a, &b| rarity(b).total_cmp(&rarity(a)));
        Ok(order)
    }
}

fn run_study(out: &Path) -> Result<Results> {
    let mut request = Request::new(concat!(env!("CARGO_MANIFEST_DIR"), "/experiments/own-technique/rust.toml"));
    request.out = Some(out.to_owned());
    let mut run = StudyRun::load(request)?;
    run.study.supply("rarest first", |_options| Ok(RarestFirst))?;
    run.command = "cargo run --release --example own_technique".into();
    run.execute(&Engine::default(), &Silent)
}

fn main() -> Result<()> {
    let out = Path::new("target/own-technique");
    println!("{} trials: {}", run_study(out)?.trials.len(), out.join("index.html").display());
    Ok(())
}

#[test]
#[ignore = "needs python3"]
fn it_gives_the_trials_of_the_python_script() {
    let folder = tempfile::tempdir().unwrap();
    let mut request = Request::new(concat!(env!("CARGO_MANIFEST_DIR"), "/experiments/own-technique/study.toml"));
    request.out = Some(folder.path().join("python"));
    let python = StudyRun::load(request).unwrap().execute(&Engine::default(), &Silent).unwrap();
    assert_eq!(python.trials.len(), 30);
    assert_eq!(run_study(&folder.path().join("rust")).unwrap().trials, python.trials);
}
