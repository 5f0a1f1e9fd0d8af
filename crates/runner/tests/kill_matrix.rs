//! The engine's matrices against those of one compile per version and one process per test.

mod naive;

use std::fs;
use std::path::Path;

use naive::{Naive, bundled_subjects};
use rayon::prelude::*;
use suitelab_model::details::{MutantStatus, Outcome};
use suitelab_model::{Dataset, Seed, Silent};
use suitelab_mutation::apply_fault;
use suitelab_runner::{Options, SampleSize, measure};

const SAMPLED_MUTANTS: usize = 5;
const SAMPLED_FAULTS: usize = 1;
/// So many of each subject are also run with a fork for each cell.
const FORKED_MUTANTS: usize = 10;

/// With `SUITELAB_ALL_MUTANTS=1` this takes every mutant and fault. That needs several minutes.
#[test]
fn the_bundled_subjects_agree_cell_by_cell() {
    let all = std::env::var_os("SUITELAB_ALL_MUTANTS").is_some();
    let dirs = bundled_subjects(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
    assert_eq!(dirs.len(), 10);
    let datasets = measure(&dirs, &Options::default(), &Silent).unwrap();
    let mut forking = Options::default();
    (forking.in_place, forking.sample) = (false, (!all).then_some(SampleSize::Count(FORKED_MUTANTS)));
    for (plain, fast) in measure(&dirs, &forking, &Silent).unwrap().iter().zip(&datasets) {
        let columns = fast.kills.as_ref().unwrap().columns();
        let place = |name| columns.iter().position(|own| own == name).unwrap();
        let places: Vec<usize> = plain.kills.as_ref().unwrap().columns().iter().map(place).collect();
        let rows = fast.details.mutant_outcomes.iter().map(|row| Vec::from_iter(places.iter().map(|&at| row[at])));
        assert!(Vec::from_iter(rows) == plain.details.mutant_outcomes);
        assert!(fast.details.fault_outcomes == plain.details.fault_outcomes && fast.criteria == plain.criteria);
        assert!(!all || fast == plain);
    }
    let differences = dirs.par_iter().zip(&datasets).flat_map(|(dir, dataset)| compare(&Naive::new(dir), dataset, all));
    let differences: Vec<String> = differences.collect();
    assert!(differences.is_empty(), "{} differences:\n{}", differences.len(), differences.join("\n"));
}

fn compare(naive: &Naive, dataset: &Dataset, all: bool) -> Vec<String> {
    let (subject, details) = (&naive.subject, &dataset.details);
    let mut rng = Seed::new(2018).derive(&subject.name).rng();
    let mut sample = |count, sampled| rng.sample(count, if all { count } else { sampled });
    let mutants = sample(details.mutants.len(), SAMPLED_MUTANTS);
    let faults = sample(subject.faults.len(), SAMPLED_FAULTS);
    assert!(!mutants.is_empty() && !faults.is_empty());

    let mut differences = Vec::new();
    let mut check = |name: &str, outcomes: &[Vec<Outcome>], column: usize, expected: Vec<Outcome>| {
        for ((test, row), expected) in dataset.tests.iter().zip(outcomes).zip(expected) {
            if row[column] != expected && (row[column], expected) != (Outcome::NotReached, Outcome::Same) {
                differences.push(format!("{}, {name}, {test}: {:?}, not {expected:?}", subject.name, row[column]));
            }
        }
    };
    let columns = dataset.kills.as_ref().unwrap().columns();
    for &index in &mutants {
        let mutant = &details.mutants[index];
        assert_eq!(mutant.mutant, naive.schemata.mutants()[index].mutant);
        let expected = naive.column(&naive.schemata.singles(index));
        assert_eq!(expected.is_some(), mutant.status == MutantStatus::Valid, "{mutant:?}");
        if let Some(expected) = expected {
            let column = columns.iter().position(|name| *name == mutant.mutant).unwrap();
            check(&mutant.mutant, &details.mutant_outcomes, column, expected);
        }
    }
    for &index in &faults {
        let fault = &subject.faults[index];
        let source = fs::read_to_string(subject.dir.join(&fault.file)).unwrap();
        let faulty = apply_fault(&source, fault.line, &fault.find, &fault.replace).unwrap();
        check(&fault.name, &details.fault_outcomes, index, naive.column(&[(0, naive.prepare(&faulty))]).unwrap());
    }
    let (tests, differing) = (dataset.tests.len(), differences.len());
    println!(
        "{}: {tests} tests, {} mutants, {} faults, {differing} cells differ",
        subject.name,
        mutants.len(),
        faults.len()
    );
    differences
}
