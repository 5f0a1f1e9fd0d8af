//! Telling how much work a project's mutants are, before it begins.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use suitelab_model::words::counted;
use suitelab_model::{Progress, Result};

use crate::Subject;
use crate::mutants::Mutants;
use crate::oracle::Oracle;

/// So many tests are timed on some of their mutants, each for about so long.
const TIMED_TESTS: u64 = 8;
const TIMED_MILLIS: u64 = 500;
const TIMED_CELLS: u64 = 32;
/// After this long, no further test is timed.
const LONGEST: Duration = Duration::from_secs(10);

/// Times a few cells, tells the estimate that follows, and starts the stage.
pub(crate) fn announce(
    subject: &Subject,
    oracle: &Oracle<'_>,
    mutants: &Mutants,
    progress: &dyn Progress,
) -> Result<()> {
    let valid = Vec::from_iter(mutants.valid());
    if valid.is_empty() {
        return Ok(());
    }
    let reached = |test| mutants.selectors(oracle, &valid, test);
    // No test is so short that starting it takes no time.
    let weight = |test: usize| oracle.runs[test].millis + 10;
    let tests = 0..oracle.runs.len();
    let reaching = |test: usize| oracle.runs[test].shared.bytes(mutants.list.len());
    let count = |marks: Vec<u8>| valid.iter().filter(|&&index| marks[index] != 0).count() as u64;
    let cells: Vec<u64> = tests.clone().map(reaching).map(count).collect();
    let (mut ends, mut total) = (Vec::new(), 0);
    for test in tests.clone() {
        total += cells[test] * weight(test);
        ends.push(total);
    }

    // Each timed test stands for an equal share of the work.
    let mut shares = BTreeMap::new();
    for share in (0..TIMED_TESTS).filter(|_| total > 0) {
        *shares.entry(ends.partition_point(|end| *end <= total * (2 * share + 1) / (2 * TIMED_TESTS))).or_insert(0) +=
            1;
    }
    let (mut paces, began) = (Vec::new(), Instant::now());
    for (test, shares) in shares.into_iter().take_while(|_| began.elapsed() < LONGEST) {
        let (all, wanted) = (reached(test), (TIMED_MILLIS * shares as u64 / weight(test)).clamp(1, TIMED_CELLS));
        let timed: Vec<u32> = all.iter().copied().step_by(all.len().div_ceil(wanted as usize).max(1)).collect();
        let (count, start) = (timed.len() as u64, Instant::now());
        oracle.try_out(&mutants.program, mutants.list.len(), test, timed)?;
        if count > 0 {
            paces.extend(std::iter::repeat_n(start.elapsed().as_secs_f64() / (count * weight(test)) as f64, shares));
        }
    }
    let threads =
        if subject.built().is_some_and(|project| project.is_mounted()) { rayon::current_num_threads() } else { 1 };
    let seconds = total as f64 * paces.iter().sum::<f64>() / paces.len().max(1) as f64 / threads as f64;
    let time = match seconds {
        ..90.0 => format!("{:.0} s", seconds.max(1.0)),
        ..5400.0 => format!("{:.0} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    };
    let (name, runs) = (&subject.name, counted(cells.iter().sum::<u64>() as usize, "run"));
    progress.tell(&format!(
        "{name}: {} in {runs}, about {time} on {}",
        counted(valid.len(), "mutant"),
        counted(threads, "thread")
    ));
    progress.start("running the mutants", tests.map(|test| reached(test).len() as u64).sum());
    Ok(())
}
