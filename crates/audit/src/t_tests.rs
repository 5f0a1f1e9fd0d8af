//! Tables 4.12 to 6.13: the t-tests, their inputs, and what the text reads from them.

use suitelab_frames::Means;
use suitelab_model::{Error, Metric, Result, distinct};
use suitelab_stats::{Direction, PairedSummary, TTest, Tails, holm};

use crate::check::{Check, Compared, Layout, listed};
use crate::orders::{PAIRS, RANDOM, Side, TOTAL};
use crate::printed::{Printed, Record, Records};

/// The summaries are printed to about seven digits, so what follows from them is exact to no more than this share.
const TOLERANCE: f64 = 1e-4;
const ALPHA: f64 = 0.05;

pub(crate) fn checks(printed: &Printed) -> Result<Vec<Check>> {
    let tests = printed.table("t-tests")?;
    Ok(vec![
        statistics(&tests)?,
        claims(printed, &tests)?,
        summaries(printed, &tests)?,
        repeated_samples(&tests)?,
        chapter_6(printed, &tests)?,
    ])
}

/// `4.12a` as the thesis writes it.
fn name(row: &Record) -> Result<String> {
    let table = row.text("table")?;
    Ok(match table.find(char::is_alphabetic) {
        Some(at) => format!("{} ({})", &table[..at], &table[at..]),
        None => table.to_owned(),
    })
}

fn recomputed(row: &Record) -> Result<TTest> {
    let summary = PairedSummary {
        means: [row.value("mean_a")?, row.value("mean_b")?],
        variances: [row.value("variance_a")?, row.value("variance_b")?],
        n: row.value("n")? as usize,
        pearson: Some(row.value("pearson")?),
    };
    TTest::from_summary(&summary).map_err(|why| row.error(why))
}

fn statistics(tests: &Records) -> Result<Check> {
    let mut check = Check::new("t-tests", "Tables 4.12–6.13", "t, p and critical values, from the summaries", "Table")
        .method(
            "From the printed means, variances, n and correlation. These are rounded, so a value within 0.01% also \
             agrees.",
        );
    for row in &tests.rows {
        let test = recomputed(row)?;
        for (column, heading, value) in [
            ("t", "t", test.t),
            ("p_one_tail", "One-tailed p", test.p_one_tail),
            ("critical_one_tail", "One-tailed critical t", test.critical_one_tail),
            ("p_two_tail", "Two-tailed p", test.p_two_tail),
            ("critical_two_tail", "Two-tailed critical t", test.critical_two_tail),
        ] {
            let number = row.number(column)?;
            let agrees = number.agrees(value) || (number.value - value).abs() <= TOLERANCE * value.abs();
            check.add(name(row)?, heading, Compared::numbers(number, value).agreeing(agrees));
        }
    }
    Ok(check)
}

fn claims(printed: &Printed, tests: &Records) -> Result<Check> {
    let mut check = Check::new("claims", "Tables 4.12–6.13", "What the text reads from each t-test", "Table")
        .layout(Layout::Readings)
        .method(
            "The thesis's rule is a t-test at 0.05 with no correction. It is one-tailed in chapters 4 and 5, as they \
             announce, though their text then reads the two-tailed critical values. It is two-tailed in chapter 6, \
             which announces 0.01 and applies 0.05. The strict rule is two-tailed, with Holm's correction over all 14.",
        );
    let (claims, mut one_tailed) = (printed.table("claims")?, Vec::new());
    let all: Vec<TTest> = tests.rows.iter().map(recomputed).collect::<Result<_>>()?;
    let corrected = holm(&all.iter().map(|test| test.p_two_tail).collect::<Vec<_>>()).map_err(Error::system)?;
    for ((row, test), corrected) in tests.rows.iter().zip(all).zip(corrected) {
        let (metric, claim) = (row.text("metric")?.parse::<Metric>()?, claims.find(&[("table", row.text("table")?)])?);
        let effect = if metric.higher_is_better() { -test.difference } else { test.difference };
        let (claimed, tails) = match (claim.text("accepted")?, claim.text("tails")?) {
            (accepted @ ("yes" | "no"), tails @ ("1" | "2")) => (
                if accepted == "yes" { Direction::Supported } else { Direction::NotDetected },
                if tails == "1" { Tails::One } else { Tails::Two },
            ),
            _ => return Err(claim.error("a claim that is not yes or no, with 1 or 2 tails")),
        };
        for (rule, p) in [("Under the thesis's rule", tails.p(test.p_two_tail)), ("Under the strict rule", corrected)] {
            check.add(
                name(row)?,
                rule,
                Compared::texts(claimed.name(), Direction::new(Some(effect), Some(p), ALPHA).name()),
            );
        }
        if effect < 0.0 {
            let ([a, b], means) = (row.pair()?, [row.value("mean_a")?, row.value("mean_b")?]);
            let (name, metric) = (name(row)?, metric.title());
            check.remarks.push(format!("In {name}, {metric} is {:.1} for {b} and {:.1} for {a}.", means[1], means[0]));
        }
        if test.p_one_tail < ALPHA && test.p_two_tail >= ALPHA {
            one_tailed.push(name(row)?);
        }
    }
    check.remarks.push(format!("Significant one-tailed only: {}.", listed(one_tailed)));
    Ok(check)
}

fn summaries(printed: &Printed, tests: &Records) -> Result<Check> {
    let mut check = Check::new("summaries", "Tables 4.11, 5.13", "Means, from those of the t-tests", "t-test")
        .method("A summary table and a t-test describe the same ten values. Recomputed is the t-test's mean.");
    for (chapter, file) in [("4.", "4.11-summary"), ("5.", "5.13-summary")] {
        let summary = printed.table(file)?;
        for row in tests.rows.iter().filter(|row| row.text("table").is_ok_and(|it| it.starts_with(chapter))) {
            for (side, mean, heading) in [("a", "mean_a", "Baseline"), ("b", "mean_b", "Proposed")] {
                let found = summary.find(&[("technique", row.text(side)?), ("metric", row.text("metric")?)])?;
                check.add(name(row)?, heading, Compared::numbers(found.number("mean")?.padded(2), row.value(mean)?));
            }
        }
    }
    Ok(check)
}

fn repeated_samples(tests: &Records) -> Result<Check> {
    let mut check = Check::new("samples", "Tables 4.12–6.13", "The proposed technique's sample, repeated", "Table")
        .method("Several t-tests share one sample. Recomputed is its value in the first of them.");
    for row in &tests.rows {
        let first = tests.find(&[("b", row.text("b")?), ("metric", row.text("metric")?)])?;
        if !std::ptr::eq(first, row) {
            for (column, heading) in [("mean_b", "Mean"), ("variance_b", "Variance")] {
                check.add(name(row)?, heading, Compared::numbers(row.number(column)?, first.value(column)?));
            }
        }
    }
    Ok(check)
}

fn chapter_6(printed: &Printed, tests: &Records) -> Result<Check> {
    let mut check = Check::new("inputs-6.12", "Tables 6.12, 6.13", "The t-tests' inputs, from Table 6.11", "Input")
        .method("On each program, the mean of the 18 PS variants is paired with P1, and with the mean of P2 to P4.");
    let table = printed.table("6.11-apfd")?;
    let cells = table.apfds()?;
    let programs = distinct(cells.iter().map(|&(program, ..)| program));
    let sample = |side: Side| -> Vec<f64> {
        let place = |program| programs.iter().position(|&other| other == program);
        let of_side = cells.iter().filter(|&&(_, order, _)| side(order));
        let means = Means::of(of_side.filter_map(|&(program, _, apfd)| Some(([place(program)?], apfd))));
        means.iter().map(|(_, mean)| mean.value).collect()
    };
    for (number, baseline) in [("6.12", RANDOM), ("6.13", TOTAL)] {
        let (row, a, b) = (tests.find(&[("table", number)])?, sample(baseline), sample(PAIRS));
        let summary = PairedSummary::new(&a, &b).map_err(|why| row.error(why))?;
        for (column, heading, value) in [
            ("mean_a", "Baseline's mean", Some(summary.means[0])),
            ("mean_b", "PS1–PS6's mean", Some(summary.means[1])),
            ("variance_a", "Baseline's variance", Some(summary.variances[0])),
            ("variance_b", "PS1–PS6's variance", Some(summary.variances[1])),
            ("pearson", "Correlation", summary.pearson),
        ] {
            check.add(heading, number, Compared::numbers(row.number(column)?, value));
        }
        if let Ok(TTest { t, p_two_tail: p, .. }) = TTest::new(&a, &b) {
            check.remarks.push(format!("From Table 6.11, {number} has t = {t:.3} and a two-tailed p of {p:.4}."));
        }
    }
    Ok(check)
}
