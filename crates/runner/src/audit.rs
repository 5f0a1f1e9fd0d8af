//! Checking the kill matrix against mutants that are built and run without the engine's shortcuts.

use rayon::prelude::*;
use suitelab_model::details::{AuditCell, Outcome};
use suitelab_model::{Result, Seed};
use tracing::info;

use crate::Subject;
use crate::builder::in_order;
use crate::mutants::Mutants;
use crate::oracle::Oracle;
use crate::variants::Baseline;

/// Builds `count` valid mutants each as a program of its own, and runs every test on each in a fresh fork.
///
/// It also builds as many of the invalid ones. Any of them that does build has cells too, and they all disagree.
pub(crate) fn audit(
    subject: &Subject,
    baseline: &Baseline<'_>,
    oracle: &Oracle<'_>,
    mutants: &Mutants,
    measured: &[Vec<Outcome>],
    count: usize,
) -> Result<Vec<AuditCell>> {
    let [valid, invalid]: [Vec<usize>; 2] = [mutants.valid().collect(), mutants.invalid().collect()];
    let draw = |purpose: &str, from: usize| {
        let mut drawn = Seed::new(subject.mutants.seed).derive(purpose).rng().sample(from, count);
        drawn.sort_unstable();
        drawn.into_iter()
    };
    let columns = draw("audit", valid.len()).map(|column| (valid[column], Some(column)));
    let drawn: Vec<_> = columns.chain(draw("audit of invalid", invalid.len()).map(|at| (invalid[at], None))).collect();
    if !drawn.is_empty() {
        info!(subject = subject.name, mutants = drawn.len(), "auditing the kill matrix");
    }
    let cells = |(index, column): (usize, Option<usize>)| {
        let rows = match baseline.program(&mutants.schemata.singles(index))? {
            Ok(program) => Some(oracle.judge(&program, 0, |_| vec![0], |_| ())?),
            Err(_) if column.is_none() => return Ok(Vec::new()),
            Err(_) => None,
        };
        let cell = |test: usize| {
            let measured = column.map(|column| measured[test][column]);
            let alone = rows.as_ref().map(|rows| rows[test][0]);
            AuditCell {
                mutant: mutants.list[index].mutant.clone(),
                test: subject.tests[test].name.clone(),
                measured,
                alone,
                agrees: alone.map(Outcome::detects) == measured.map(Outcome::detects),
            }
        };
        Ok((0..measured.len()).map(cell).collect::<Vec<_>>())
    };
    Ok(in_order(drawn.into_par_iter().map(cells))?.into_iter().flatten().collect())
}
