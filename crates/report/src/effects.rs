//! The effects of hypotheses as cells, as data and as a forest plot, for a study's page and for the one above it.

use suitelab_experiment::Reading;
use suitelab_model::distinct;
use suitelab_render::{Axis, Cell, Forest, ForestBlock, ForestSeries, Table};
use suitelab_stats::{POWER, Size, Tails};

use crate::corrected::{Corrected, one_for_each_hypothesis};
use crate::grouped::grouped;
use crate::verdict::{Rule, Whose};
use crate::words::{self, counted};

pub(crate) const EFFECT: &str = "An effect is the mean number of percentage points by which the technique does better \
    than its baseline, so a positive one is as claimed, also where lower is better.";

/// The direction, with the rules that find it.
pub(crate) fn direction(test: &Corrected, whose: Whose) -> Cell {
    let (direction, rules) = test.directions(whose);
    let is_detected = test.direction(whose, test.rules()[0]).is_detected();
    rules.into_iter().fold(Cell::text(direction).emphasised(is_detected), Cell::note)
}

/// The direction, then the effect with its interval, then the size.
pub(crate) fn cell(test: &Corrected) -> Cell {
    let number = |value| Cell::signed(value, 1).shown();
    let interval =
        test.comparison.interval.map(|[low, high]| format!(" [{},\u{a0}{}]", number(Some(low)), number(Some(high))));
    let effect = number(test.effect(Whose::Ours)) + &interval.unwrap_or_default();
    let cell = direction(test, Whose::Ours).note(effect);
    test.size().into_iter().fold(cell, |cell, size| cell.note(format!("printed effect {}", size.name())))
}

/// As [`cell`], with the ties, the least detectable effect, and whether the printed effect was within reach.
pub(crate) fn cell_with_power(test: &Corrected) -> Cell {
    let mut cell = cell(test);
    if test.printed_exceeds_loss() == Some(true) {
        cell = cell.note(format!("it exceeds {}", test.loss_name()));
    }
    if test.comparison.paired.dropped > 0 {
        cell = cell.note(counted(test.comparison.paired.subjects.len(), test.comparison.unit));
    }
    let Some(power) = test.comparison.power else { return cell };
    let rule = test.rules()[0];
    let least = match test.least_effect(rule) {
        Some(effect) => format!("; least effect {}", Cell::signed(effect, 1).shown()),
        None if test.is_blind(rule) => "; no effect detectable".into(),
        None => String::new(),
    };
    cell.note(counted(power.ties, "tie") + &least)
}

/// A sentence, after a space, on how a one-tailed finding can sit with its interval; empty if no test is one-tailed.
pub(crate) fn one_tailed(tests: &[&Corrected]) -> &'static str {
    let applies = tests.iter().any(|test| test.hypothesis.printed.is_some() && test.paper.tails == Tails::One);
    if applies { " A one-tailed test can reject where that interval holds 0." } else { "" }
}

/// How to read what [`cell_with_power`] adds.
pub(crate) fn power_legend(test: &Corrected) -> String {
    let level = match test.rules()[0] {
        Rule::Paper => format!("under {}", Rule::Paper.name(test.paper)),
        Rule::Strict => "at the first step of Holm's correction".into(),
    };
    format!(
        "Ties are the {}s on which both sides are equal. The least effect is the smallest that the test would detect \
         with {}% power {level}, at the spread observed; with many ties, none is detectable.",
        test.comparison.unit,
        100.0 * POWER,
    )
}

/// One row for each test, with one value in each cell.
pub(crate) fn data(tests: &[&Corrected]) -> Table {
    let rows: Vec<Vec<(String, Cell)>> = tests.iter().map(|test| record(test)).collect();
    let names = distinct(rows.iter().flatten().map(|(name, _)| name));
    let mut table = Table::new(names.iter().copied());
    for row in &rows {
        table.row(names.iter().map(|&name| row.iter().find(|(own, _)| own == name).map(|(_, cell)| cell.clone())));
    }
    table
}

fn record(test: &Corrected) -> Vec<(String, Cell)> {
    let Corrected { hypothesis, condition, comparison, .. } = test;
    let number = |value| Cell::number(value, 2);
    let mut record = Vec::new();
    let mut add = |name: &str, cell: Cell| record.push((name.to_owned(), cell));
    add("Hypothesis", Cell::text(&hypothesis.name));
    add("Claim", test.claim().into());
    add("Design", condition.design.as_deref().into());
    add("Scored on", words::fault_set(condition.set).into());
    add("Reading", condition.reading.as_ref().into());
    add("Chosen after the results", (hypothesis.post_hoc || test.design.post_hoc).into());
    add("Subjects", comparison.paired.subjects.len().into());
    add("Ties", comparison.power.map(|power| power.ties).into());
    add("Technique", number(comparison.paired.technique_mean));
    add("Baseline", number(comparison.paired.baseline_mean));
    add("Effect", number(comparison.effect()));
    add("Interval low", number(comparison.interval.map(|[low, _]| low)));
    add("Interval high", number(comparison.interval.map(|[_, high]| high)));
    add("p", Cell::p_value(comparison.p()));
    add("Holm p", Cell::p_value(test.holm));
    add("Family size", test.family_size.into());
    for &rule in test.rules() {
        let name = rule.name(test.paper);
        add(&format!("Direction under {name}"), comparison.finding(test.p(Whose::Ours, rule)).into());
        add(&format!("Least effect under {name}"), number(test.least_effect(rule)));
    }
    if let Some(printed) = &hypothesis.printed {
        add("Accepted in print", printed.claimed.into());
        add("Printed effect", number(test.effect(Whose::Printed)));
        add("Printed p, recomputed", Cell::p_value(test.printed_p()));
        add("Printed Holm p", Cell::p_value(test.printed_holm));
        for rule in Rule::BOTH {
            let name = format!("Printed direction under {}", rule.name(test.paper));
            add(&name, test.direction(Whose::Printed, rule).name().into());
        }
        add("Size", test.size().map(Size::name).into());
        add("Printed effect exceeds the baseline's loss", test.printed_exceeds_loss().into());
    }
    record
}

/// A block for each metric, a panel for each fault set and a series for each design. The tests are of one reading.
pub(crate) fn forest(tests: &[&Corrected]) -> Forest {
    Forest::new(grouped(tests.iter().map(|&test| (test.hypothesis.metric, test))).into_iter().map(|(metric, tests)| {
        let rows = one_for_each_hypothesis(&tests);
        let names = rows.iter().map(|row| format!("{}\n{}", row.hypothesis.name, row.relation()));
        let mut block = ForestBlock::new(Axis::new(format!("Effect on {} (percentage points)", metric.title())), names);

        // A metric that does not depend on the faults has one effect on all sets.
        for on in distinct(tests.iter().map(|test| &test.comparison.score.on)) {
            let series = distinct(tests.iter().map(|test| &test.condition.design)).into_iter().map(|design| {
                let fits = |test: &&&Corrected| test.condition.design == *design && test.comparison.score.on == *on;
                let found =
                    || rows.iter().map(|row| tests.iter().filter(fits).find(|test| test.shares_hypothesis(row)));
                let name = design.as_deref().unwrap_or("Ours");
                ForestSeries::new(name, found().map(|test| test?.comparison.effect()))
                    .intervals(found().map(|test| test?.comparison.interval.map(Into::into)))
            });
            block = block.panel(on.as_ref().map_or(String::new(), |set| format!("On {set}")), series);
        }
        let printed: Vec<Option<f64>> = rows.iter().map(|row| row.effect(Whose::Printed)).collect();
        if printed.iter().any(Option::is_some) { block.marks("Printed", printed) } else { block }
    }))
}

/// How to read a [`forest`].
pub(crate) fn forest_legend(tests: &[&Corrected]) -> String {
    format!("{EFFECT} Whiskers give its 95% interval, which is not corrected.{}", post_hoc(tests))
}

/// Sentences, each after a space, that say which hypotheses and designs were chosen after results were known.
pub(crate) fn post_hoc(tests: &[&Corrected]) -> String {
    let rows = one_for_each_hypothesis(tests);
    let late: Vec<String> =
        rows.iter().filter(|row| row.hypothesis.post_hoc).map(|row| format!("“{}”", row.hypothesis.name)).collect();
    let hypotheses = match late.len() {
        2.. if late.len() == rows.len() => format!(" These hypotheses were {}.", words::POST_HOC),
        _ => words::chosen_late(["hypothesis", "hypotheses"], &late),
    };
    let designs =
        distinct(tests.iter().filter(|test| test.design.post_hoc).filter_map(|test| test.design.name.as_deref()));
    hypotheses + &words::chosen_late(["design", "designs"], &designs)
}

/// Such as "B stands for A".
pub(crate) fn replacements(reading: &Reading) -> String {
    words::list(&reading.replace.iter().map(|(old, new)| format!("{new} stands for {old}")).collect::<Vec<_>>())
}
