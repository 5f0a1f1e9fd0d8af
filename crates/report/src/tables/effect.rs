//! What stands beside a hypothesis's t-test: the effect, the study's further tests, the correction and the verdict.

use std::iter::repeat;

use suitelab_experiment::{Results, StatisticalTest};
use suitelab_model::Seed;
use suitelab_render::Cell;
use suitelab_stats::{Bootstrap, MannWhitney, POWER, ShapiroWilk, Size, TTest, Untestable, Wilcoxon, a12};

use super::{headed, row};
use crate::comparison::{CONFIDENCE, Comparison, in_effect_order};
use crate::corrected::Corrected;
use crate::grouped::grouped;
use crate::piece::Piece;
use crate::verdict::{Rule, Whose};
use crate::words::{self, counted};

/// One hypothesis, with a column for each of its comparisons.
pub(super) fn piece(results: &Results, columns: &[&Corrected]) -> Option<Piece> {
    let Corrected { hypothesis, comparison: Comparison { sides, .. }, family_size, .. } = columns.first()?;
    let (values, notes): (Vec<_>, Vec<_>) = columns.iter().map(|column| statistics(results, column)).unzip();
    let heading = |column: &&Corrected| match column.comparison.score.set {
        None => "Value".to_owned(),
        set => format!("On {}", words::fault_set(set)),
    };
    let mut table = headed(&["Statistic"], columns.iter().map(heading));
    for (at, (name, _)) in values[0].iter().enumerate() {
        table.row(row(&[name], values.iter().map(|column| column[at].1.clone())));
    }

    let [first, second] = in_effect_order(hypothesis.metric, sides.each_ref());
    let (metric, [baseline, technique]) = (hypothesis.metric.title(), sides);
    let mut reading = format!(
        "The effect is the {metric} of {first} minus that of {second}, so it is positive, and A12 is over 0.5, where \
         {technique} does better. P-values are two-tailed. Holm's correction is of the t-test, over the {} in \
         the family “{}”, once for each fault set.",
        counted(*family_size, "test"),
        hypothesis.family,
    );
    if results.relatives.iter().any(|other| other.family == hypothesis.family) {
        reading += " The family includes tests of the other studies that were run with this one.";
    }
    reading += " The least effect is the smallest that the test would detect at the spread observed; under Holm's \
                correction, at its first step.";
    let noted =
        notes.iter().zip(columns).flat_map(|(notes, column)| notes.iter().zip(repeat(&column.comparison.score.on)));
    for ([start, end], sets) in grouped(noted) {
        let sets: Vec<String> = sets.into_iter().flatten().cloned().collect();
        let on = if sets.is_empty() { String::new() } else { format!(" on {}", words::short_list(&sets)) };
        reading += &format!(" {start}{on}{end}.");
    }
    Some(Piece::table(format!("{metric} of {technique} against {baseline}"), reading, table))
}

/// The start and the end of a sentence of the caption. The fault sets that it holds on go between them.
type Note = [String; 2];

/// A test's result, or else a note on what its dashes mean.
fn or_note<T>(notes: &mut Vec<Note>, what: &str, result: Result<T, Untestable>) -> Option<T> {
    result.map_err(|error| notes.push([format!("No {what}"), format!(", as {error}")])).ok()
}

/// The rows of one column, and its notes.
fn statistics(results: &Results, corrected: &Corrected) -> (Vec<(String, Cell)>, Vec<Note>) {
    let Corrected { hypothesis, comparison, holm, family_size, .. } = corrected;
    let declared = |test| results.study.statistics.tests.contains(&test);
    let [a, b] = comparison.samples();
    let (low, high) = comparison.interval.map(<(f64, f64)>::from).unzip();
    let mut rows: Vec<(String, Cell)> = Vec::new();
    let mut add = |name: &str, cell| rows.push((name.to_owned(), cell));
    add("Subjects paired", a.len().into());
    add("Subjects dropped for lack of a value", comparison.paired.dropped.into());
    add("Subjects tied", comparison.power.map(|power| power.ties).into());
    add("Effect (percentage points)", Cell::signed(comparison.effect(), 3));
    add("95% interval, low", Cell::signed(low, 3));
    add("95% interval, high", Cell::signed(high, 3));
    add("Cohen's d_z", Cell::number(TTest::new(a, b).ok().map(|test| test.cohens_dz), 3));
    add("Vargha–Delaney A12", Cell::number(a12(a, b).ok(), 3));
    let mut notes = Vec::new();
    if declared(StatisticalTest::Bootstrap) {
        let seed = Seed::new(results.study.seed).derive("bootstrap");
        let bootstrap = Bootstrap::new(seed, results.study.statistics.resamples, CONFIDENCE);
        let interval = or_note(&mut notes, "bootstrap interval", bootstrap.paired(a, b));
        add("95% bootstrap interval, low", Cell::signed(interval.map(|[low, _]| low), 3));
        add("95% bootstrap interval, high", Cell::signed(interval.map(|[_, high]| high), 3));
    }
    if declared(StatisticalTest::ShapiroWilk) {
        let test = or_note(&mut notes, "Shapiro–Wilk test", ShapiroWilk::of_differences(a, b));
        add("Shapiro–Wilk on the differences, W", Cell::number(test.map(|test| test.w), 3));
        add("Shapiro–Wilk on the differences, p", Cell::p_value(test.map(|test| test.p)));
        if test.is_some_and(|test| test.p < comparison.alpha) {
            notes.push(["The differences do not look normal".into(), ", so read the t-test with care".into()]);
        }
    }
    if declared(StatisticalTest::Wilcoxon) {
        let test = or_note(&mut notes, "Wilcoxon test", Wilcoxon::new(a, b));
        add("Wilcoxon, pairs that differ", test.map(|test| test.n).into());
        add("Wilcoxon, W", Cell::number(test.map(|test| test.statistic), 1));
        add("Wilcoxon, p", Cell::p_value(test.map(|test| test.p_two_tail)));
    }
    if declared(StatisticalTest::MannWhitney) {
        let test = or_note(&mut notes, "Mann–Whitney test", MannWhitney::new(a, b));
        add("Mann–Whitney, U", Cell::number(test.map(|test| test.u), 1));
        add("Mann–Whitney, p", Cell::p_value(test.map(|test| test.p_two_tail)));
    }
    add("t-test, p", Cell::p_value(comparison.p()));
    add(&format!("t-test, Holm p over {}", counted(*family_size, "test")), Cell::p_value(*holm));
    add("Least p that the ties allow", Cell::p_value(comparison.power.map(|power| power.least_p)));
    for &rule in corrected.rules() {
        let under = match hypothesis.printed {
            Some(_) => format!("under {}", rule.name(corrected.paper)),
            None => "after correction".to_owned(),
        };
        let least = corrected.least_effect(rule).map_or(Cell::text("none"), |effect| Cell::signed(effect, 3));
        add(&format!("Least effect detected with {}% power {under}", 100.0 * POWER), least);
        add(&format!("Finding {under}"), comparison.finding(corrected.p(Whose::Ours, rule)).into());
    }
    if hypothesis.printed.is_some() {
        rows.extend(printed(corrected));
    }
    (rows, notes)
}

/// The printed result under the same rules, and its size beside ours.
fn printed(corrected: &Corrected) -> Vec<(String, Cell)> {
    let mut rows = vec![("Printed effect".to_owned(), Cell::signed(corrected.effect(Whose::Printed), 3).printed())];
    if corrected.printed_p().is_some() {
        rows.push(("p, recomputed from the printed summary".into(), Cell::p_value(corrected.printed_p()).printed()));
        rows.push(("Holm p of the printed summary".into(), Cell::p_value(corrected.printed_holm).printed()));
        rows.extend(Rule::BOTH.map(|rule| {
            let direction = Cell::text(corrected.direction(Whose::Printed, rule).name()).printed();
            (format!("Printed finding under {}", rule.name(corrected.paper)), direction)
        }));
    }
    rows.extend([
        ("Size: the printed effect beside our interval".to_owned(), corrected.size().map(Size::name).into()),
        (words::capitalized(corrected.loss_name()), Cell::signed(corrected.comparison.baseline_loss(), 3)),
        ("The printed effect exceeds that".into(), corrected.printed_exceeds_loss().into()),
    ]);
    rows
}
