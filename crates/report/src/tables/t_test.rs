//! A paired t-test, in the rows that a spreadsheet gives it.

use suitelab_experiment::Hypothesis;
use suitelab_model::Result;
use suitelab_render::{Cell, Table};
use suitelab_stats::{POWER, PairedSummary, TTest, variance};

use super::effect;
use crate::comparison::Comparison;
use crate::corrected::{Condition, Corrected};
use crate::method;
use crate::piece::{Piece, one_of};
use crate::scope::Scope;
use crate::verdict::{Rule, Whose};
use crate::words::{POST_HOC, counted, fault_set};

kinds! {
    /// A paired t-test.
    Kind::table("t-test", Once(draw)).takes(&[Key::Hypotheses, Key::FaultSet, Key::Design]).printed(None);
}

fn draw(scope: &Scope) -> Result<Vec<Piece>> {
    let selected = scope.hypotheses();
    let under = |&set: &_| {
        Corrected::under(&[scope.results], &Condition { design: scope.design.name.clone(), set, reading: None })
    };
    let corrected: Vec<Corrected> = scope.sets.iter().flat_map(under).collect();
    let pieces = selected.iter().flat_map(|hypothesis| {
        let columns: Vec<&Corrected> = corrected.iter().filter(|it| it.hypothesis.name == hypothesis.name).collect();
        // A metric that does not depend on the faults has one t-test on all sets.
        let tests = columns.chunk_by(|a, b| a.comparison.score.on == b.comparison.score.on).map(|same| {
            let comparison = &same[0].comparison;
            let piece = Piece::table(title(comparison), reading(same), table(hypothesis, comparison));
            Piece { hypotheses: vec![hypothesis.name.clone()], ..piece.about(comparison.score.on.as_ref()) }
        });
        let beside = effect::piece(scope.results, &columns).map(|piece| piece.about(Some("effect")));
        tests.chain(beside).map(|piece| piece.about(one_of(&selected, &hypothesis.name))).collect::<Vec<_>>()
    });
    Ok(pieces.collect())
}

fn title(Comparison { score, sides: [baseline, technique], .. }: &Comparison) -> String {
    format!("Paired t-test of {}: {baseline} against {technique}", score.metric.title())
}

fn table(hypothesis: &Hypothesis, comparison: &Comparison) -> Table {
    let Comparison { paired, sides: [baseline, technique], test, alpha, .. } = comparison;
    let printed = hypothesis.printed.as_ref();
    let summary = printed.and_then(|printed| printed.summary);
    let with_printed = |cell: fn(Option<f64>) -> Cell, ours: Option<f64>, printed: Option<Result<f64, String>>| {
        let mut ours = cell(ours);
        printed.into_iter().for_each(|value| ours.set_beside(value.map_or_else(Cell::text, |value| cell(Some(value)))));
        ours
    };
    let number: fn(Option<f64>) -> Cell = |value| Cell::number(value, 3);
    let whole: fn(Option<f64>) -> Cell = |value| Cell::number(value, 0);
    let p_value: fn(Option<f64>) -> Cell = Cell::p_value;

    let mut table = Table::new(["Statistic", baseline, technique]);
    let samples = [&paired.baseline, &paired.technique];
    let pairs = summary.map(|summary| summary.n as f64);
    for (name, cell, ours, printed) in [
        (
            "Mean",
            number,
            [paired.baseline_mean, paired.technique_mean],
            printed.map(|means| [means.baseline, means.technique]),
        ),
        ("Variance", number, samples.map(|sample| variance(sample)), summary.map(|summary| summary.variances)),
        ("Observations", whole, samples.map(|sample| Some(sample.len() as f64)), pairs.map(|n| [n, n])),
    ] {
        let [first, second] = [0, 1].map(|side| with_printed(cell, ours[side], printed.map(|both| Ok(both[side]))));
        table.row([Cell::text(name), first, second]);
    }

    let pearson = PairedSummary::new(&paired.baseline, &paired.technique).ok().and_then(|summary| summary.pearson);
    let value = |field: fn(TTest) -> f64| test.ok().map(field);
    let critical = test.and_then(|test| test.critical_values(*alpha)).ok();
    let [t, p_one, critical_one, p_two, critical_two] =
        printed.map(|printed| printed.statistics.clone()).unwrap_or_default();
    for (name, cell, ours, printed) in [
        ("Pearson correlation", number, pearson, summary.and_then(|summary| summary.pearson).map(Ok)),
        ("Hypothesized mean difference", whole, Some(0.0), None),
        ("Degrees of freedom", whole, value(|test| test.df as f64), pairs.map(|n| Ok(n - 1.0))),
        ("t", number, value(|test| test.t), t),
        ("p, one-tailed", p_value, value(|test| test.p_one_tail), p_one),
        ("Critical t, one-tailed", number, critical.map(|[one, _]| one), critical_one),
        ("p, two-tailed", p_value, value(|test| test.p_two_tail), p_two),
        ("Critical t, two-tailed", number, critical.map(|[_, two]| two), critical_two),
    ] {
        table.row([Cell::text(name), with_printed(cell, ours, printed), Cell::text("")]);
    }
    table
}

/// The finding in the words of every other page. The tests share their t-test, and may differ in their correction.
fn finding(tests: &[&Corrected]) -> String {
    let words = |test: &Corrected| match test.directions(Whose::Ours) {
        _ if test.comparison.test.is_err() => test.comparison.finding(None),
        (direction, Some(rules)) => format!("{direction} {rules}"),
        (direction, None) => direction,
    };
    let on_set = |test: &&Corrected| format!("{} on {}", words(test), fault_set(test.condition.set));
    match tests.iter().all(|test| words(test) == words(tests[0])) {
        true => words(tests[0]),
        false => tests.iter().map(on_set).collect::<Vec<_>>().join("; "),
    }
}

fn reading(tests: &[&Corrected]) -> String {
    let test @ Corrected { hypothesis, comparison, paper, .. } = tests[0];
    let Comparison { score, paired, sides: [baseline, technique], alpha, unit, .. } = comparison;
    let (metric, rule) = (score.metric.title(), test.rules()[0]);
    let better = if score.metric.higher_is_better() { "higher" } else { "lower" };
    let (how, at_level) = match rule {
        Rule::Paper => (method::rules(paper, *alpha), format!("under {}", rule.name(paper))),
        Rule::Strict => (
            format!(
                "The test is two-tailed at {alpha}, with Holm's correction over {}.",
                counted(test.family_size, "test")
            ),
            "at the correction's first step".into(),
        ),
    };
    let mut reading = format!(
        "The claim is that {technique} has a {better} {metric} than {baseline}. Our finding: {}. {how} The p-values \
         here are not corrected.",
        finding(tests)
    );
    match comparison.power {
        Some(power) => {
            reading += &format!(" The sides tie on {} of {}", power.ties, counted(paired.subjects.len(), unit));
            reading += &match test.least_effect(rule) {
                Some(effect) => {
                    let (effect, power) = (Cell::signed(effect, 1).shown(), 100.0 * POWER);
                    format!(
                        ", and the least effect that the test would detect with {power}% power {at_level} is {effect} points."
                    )
                }
                None if test.is_blind(rule) => format!(", so the test could detect no effect at all {at_level}."),
                None => ".".into(),
            };
        }
        None => {
            reading += " Suites of one subject are not independent, so more suites would not help: add subjects to \
                        the study.";
        }
    }
    reading +=
        &format!(" An observation is a {unit}'s mean {metric} in percent; t is of {baseline} minus {technique}.");
    if paired.dropped > 0 {
        reading += &format!(" Left out for lack of a value: {}.", counted(paired.dropped, unit));
    }
    if hypothesis.post_hoc {
        reading += &format!(" The hypothesis was {POST_HOC}.");
    }
    reading
}
