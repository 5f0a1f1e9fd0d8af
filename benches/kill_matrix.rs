//! The kill matrices of the bundled subjects, in CPU time and with all builds, beside one compile per
//! mutant and one process per test.

#[path = "../crates/runner/tests/naive/mod.rs"]
mod naive;
mod usage;

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use naive::{Naive, bundled_subjects};
use suitelab_model::{Seed, Silent};
use suitelab_runner::{Options, measure};
use tempfile::TempDir;
use usage::cpu_time;

/// The cells of one way of working, and the CPU time that they took.
#[derive(Default)]
struct Tally {
    cells: usize,
    time: Duration,
}

impl Tally {
    fn add(&mut self, rounds: u64, mut work: impl FnMut() -> usize) -> Duration {
        let start = cpu_time();
        self.cells += (0..rounds).map(|_| work()).sum::<usize>();
        let time = cpu_time() - start;
        self.time += time;
        time
    }

    fn rate(&self) -> f64 {
        self.cells as f64 / self.time.as_secs_f64()
    }
}

/// A copy of a subject without its seeded faults, which are no part of the kill matrix.
fn without_faults(dir: &Path, into: &Path) -> PathBuf {
    let copy = into.join(dir.file_name().unwrap());
    fs::create_dir(&copy).unwrap();
    for entry in fs::read_dir(dir).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), copy.join(entry.file_name())).unwrap();
    }
    let mut manifest: toml::Table = fs::read_to_string(dir.join("subject.toml")).unwrap().parse().unwrap();
    manifest.remove("faults");
    fs::write(copy.join("subject.toml"), manifest.to_string()).unwrap();
    copy
}

fn main() {
    // `cargo test` only shows that the benchmark runs.
    let is_timed = std::env::args().any(|argument| argument == "--bench");
    let folder = TempDir::new().unwrap();
    let bundled = bundled_subjects(Path::new(env!("CARGO_MANIFEST_DIR")));
    let taken = bundled.iter().take(if is_timed { usize::MAX } else { 1 });
    let dirs: Vec<PathBuf> = taken.map(|dir| without_faults(dir, folder.path())).collect();

    let mut criterion =
        Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(1)).configure_from_args();
    let mut group = criterion.benchmark_group("kill_matrix");
    group.sampling_mode(SamplingMode::Flat);
    let (mut engine, mut plain) = (Tally::default(), Tally::default());

    group.bench_function("engine", |bencher| {
        let cells = || {
            let datasets = measure(&dirs, &Options::default(), &Silent).unwrap();
            datasets.iter().filter_map(|dataset| dataset.kills.as_ref()).map(|kills| kills.len() * kills.width()).sum()
        };
        bencher.iter_custom(|rounds| engine.add(rounds, cells));
    });

    // Each round draws ten mutants from all of the subjects' together, as the engine's cells weigh them.
    let subjects: Vec<Naive> = dirs.iter().map(|dir| Naive::new(dir)).collect();
    let mutants: Vec<(&Naive, usize)> = subjects
        .iter()
        .flat_map(|naive| (0..naive.schemata.mutants().len()).map(move |index| (naive, index)))
        .collect();
    let mut rng = Seed::new(2018).rng();
    group.bench_function("one_compile_per_mutant", |bencher| {
        let mut cells = || {
            let sample = rng.sample(mutants.len(), dirs.len()).into_iter().map(|drawn| mutants[drawn]);
            let columns = sample.filter_map(|(naive, index)| naive.column(&naive.schemata.singles(index)));
            columns.map(|column| black_box(column).len()).sum()
        };
        bencher.iter_custom(|rounds| plain.add(rounds, &mut cells));
    });
    group.finish();

    if engine.cells > 0 && plain.cells > 0 {
        let (engine, plain) = (engine.rate(), plain.rate());
        println!(
            "cells per CPU second: engine {engine:.0}, one compile per mutant {plain:.0}, ratio {:.1}",
            engine / plain
        );
    }
}
