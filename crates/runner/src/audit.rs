//! Checking the kill matrix against mutants that are built and run without the engine's shortcuts.

use rayon::prelude::*;
use suitelab_model::details::{AuditCell, Outcome};
use suitelab_model::{Result, Seed};

use crate::Subject;
use crate::builder::in_order;
use crate::mutants::Mutants;
use crate::oracle::Oracle;
use crate::variants::Baseline;

/// Builds `count` valid mutants each as a program of its own, and runs every test on each in a fresh fork.
pub(crate) fn audit(
    subject: &Subject,
    baseline: &Baseline<'_>,
    oracle: &Oracle<'_>,
    mutants: &Mutants,
    measured: &[Vec<Outcome>],
    count: usize,
) -> Result<Vec<AuditCell>> {
    let valid: Vec<usize> = mutants.valid().collect();
    let mut columns = Seed::new(subject.mutants.seed).derive("audit").rng().sample(valid.len(), count);
    columns.sort_unstable();
    let cells = |column: usize| {
        let rows = match baseline.program(&mutants.schemata.singles(valid[column]))? {
            Ok(program) => Some(oracle.judge(&program, 0, |_| vec![0], |_| ())?),
            Err(_) => None,
        };
        let cell = |test: usize| {
            let (measured, alone) = (measured[test][column], rows.as_ref().map(|rows| rows[test][0]));
            AuditCell {
                mutant: mutants.list[valid[column]].mutant.clone(),
                test: subject.tests[test].name.clone(),
                measured: Some(measured),
                alone,
                agrees: alone.is_some_and(|alone| alone.detects() == measured.detects()),
            }
        };
        Ok((0..measured.len()).map(cell).collect::<Vec<_>>())
    };
    Ok(in_order(columns.into_par_iter().map(cells))?.into_iter().flatten().collect())
}
