//! Tables 6.5 to 6.11: the worked example of PS1 to PS6.

use suitelab_frames::Means;
use suitelab_model::{Dataset, Result, Scorer, distinct};
use suitelab_optimizers::{Options, explain};
use suitelab_render::{Caption, Cell, Table};

use crate::check::{Check, Compared, Layout, listed};
use crate::printed::{Printed, Record, Records, faults};
use crate::similarity::printed_similarities;

const LEVELS: [&str; 3] = ["C-I", "C-II", "C-III"];
const AS_RANKS: &str = "Read as ranks";
const AS_SEQUENCE: &str = "Read as a sequence";

/// Whether a technique is on one side of chapter 6's comparisons.
pub(crate) type Side = fn(&str) -> bool;
pub(crate) const RANDOM: Side = |name| name == "P1";
pub(crate) const TOTAL: Side = |name| ["P2", "P3", "P4"].contains(&name);
pub(crate) const PAIRS: Side = |name| name.starts_with("PS");

pub(crate) fn checks(printed: &Printed) -> Result<Vec<Check>> {
    let (ranks, levels) = (printed.table("6.9-ranks")?, printed.table("6.5-levels")?);
    Ok(vec![
        geometric_means(printed, &levels)?,
        from_listed_pairs(printed, &ranks)?,
        from_levels(&printed.pushdown, &ranks, &levels)?,
        apfd(printed, &ranks)?,
        pushdown_row(printed)?,
    ])
}

/// A technique's name in the studies.
pub(crate) fn label(technique: &str) -> String {
    technique.replace('_', " ")
}

/// A row of Table 6.9, counted from 0.
fn permutation(row: &Record, dataset: &Dataset) -> Result<Vec<usize>> {
    let values = dataset.tests.iter().map(|test| row.value(test)).collect::<Result<Vec<f64>>>()?;
    if !(1..=values.len()).all(|rank| values.contains(&(rank as f64))) {
        return Err(row.error(format!("a row that does not hold each of 1 to {} once", values.len())));
    }
    Ok(values.into_iter().map(|value| value as usize - 1).collect())
}

/// Turns ranks into an order, and an order into ranks.
fn inverse(permutation: &[usize]) -> Vec<usize> {
    let mut places: Vec<usize> = (0..permutation.len()).collect();
    places.sort_by_key(|&place| permutation[place]);
    places
}

fn geometric_means(printed: &Printed, levels: &Records) -> Result<Check> {
    let mut check = Check::new("levels-6.5", "Table 6.5", "Levels of similarity, from Table 5.9", "Pair")
        .method("The geometric mean of statement similarity at C-I, with MC/DC at C-II, and with branches at C-III.");
    let table = printed.table("5.9-similarity")?;
    for pair in distinct(levels.rows.iter().map(Record::pair).collect::<Result<Vec<_>>>()?) {
        let similarities = printed_similarities(&table, pair)?;
        for (level, count) in LEVELS.into_iter().zip(1..) {
            let value = similarities[..count].iter().product::<f64>().powf(1.0 / count as f64);
            let number = levels.of_pair(pair, "level", level)?.number("printed")?;
            check.add(pair.join("–"), level, Compared::numbers(number.padded(2), value));
        }
    }
    Ok(check)
}

/// Compares a row of Table 6.9 with what `order` would be printed as, under each reading.
fn add_order(check: &mut Check, row: &Record, dataset: &Dataset, order: &[usize]) -> Result<()> {
    let words = |values: &[usize]| values.iter().map(|value| (value + 1).to_string()).collect::<Vec<_>>().join(" ");
    let (name, printed) = (label(row.text("technique")?), words(&permutation(row, dataset)?));
    check.add(&name, AS_RANKS, Compared::texts(&printed, words(&inverse(order))));
    check.add(&name, AS_SEQUENCE, Compared::texts(&printed, words(order)));
    Ok(())
}

fn from_listed_pairs(printed: &Printed, ranks: &Records) -> Result<Check> {
    let mut check = Check::new("ranks-6.9", "Table 6.9", "Orders, from Tables 6.6 to 6.8", "Technique")
        .layout(Layout::Readings)
        .method(
            "Tests run in order of first mention in the listed pairs. That order is written as the ranks of T1 to T12, \
             and as a sequence of test numbers.",
        );
    for row in &printed.table("6.6-6.8-pairs")?.rows {
        let order = printed.pushdown.suite(&distinct(row.text("pairs")?.split([' ', '-'])))?;
        add_order(&mut check, ranks.find(&[("technique", row.text("technique")?)])?, &printed.pushdown, &order)?;
    }
    Ok(check)
}

fn from_levels(dataset: &Dataset, ranks: &Records, levels: &Records) -> Result<Check> {
    let mut check = Check::new("orders-6.9", "Table 6.9", "Orders, from Table 6.5", "Technique")
        .layout(Layout::Readings)
        .method("PS1 to PS6 run on the printed similarities. They break ties by suite order; the thesis picks freely.");
    let tests = dataset.pool();
    for row in &ranks.rows {
        let Some((name, level)) = row.text("technique")?.split_once('_') else { continue };
        let mut values = vec![vec![0.0; tests.len()]; tests.len()];
        for (a, b) in tests.iter().flat_map(|&a| (a + 1..tests.len()).map(move |b| (a, b))) {
            values[a][b] = levels.of_pair([&dataset.tests[a], &dataset.tests[b]], "level", level)?.value("printed")?;
        }
        let steps = explain::ps_from_similarities(&name.to_lowercase(), &tests, |a, b| values[a][b], &Options::new())?;
        add_order(&mut check, row, dataset, &steps.order)?;
    }
    Ok(check)
}

/// An order's APFD: printed, read as a sequence, and read as ranks.
type Scored<'a> = (&'a str, [Option<f64>; 3]);

fn apfd(printed: &Printed, ranks: &Records) -> Result<Check> {
    let mut check = Check::new("apfd-6.10", "Table 6.10", "APFD of Table 6.9's rows", "Technique")
        .layout(Layout::Readings)
        .method(
            "On the faults of Table 6.3. Read as ranks, a row that starts 2 4 1 runs T1 second, T2 fourth and T3 first. \
             Read as a sequence, it runs T2, T4, T1.",
        );
    let (table, dataset) = (printed.table("6.10-apfd")?, &printed.pushdown);
    let scorer = Scorer::new(faults(dataset)?, &dataset.pool());
    let (mut scored, mut neither) = (Vec::new(), Vec::new());
    for row in &ranks.rows {
        let (name, values) = (row.text("technique")?, permutation(row, dataset)?);
        let number = table.find(&[("technique", name)])?.number("apfd")?.padded(2);
        let (as_sequence, as_ranks) = (scorer.apfd(&values), scorer.apfd(&inverse(&values)));
        check.add(label(name), AS_SEQUENCE, Compared::numbers(number, as_sequence));
        check.add(label(name), AS_RANKS, Compared::numbers(number, as_ranks));
        if ![as_sequence, as_ranks].into_iter().flatten().any(|value| number.agrees(value)) {
            neither.push(label(name));
        }
        scored.push((name, [Some(number.value), as_sequence, as_ranks]));
    }
    check.remarks.push(format!("Under neither reading: {}.", listed(neither)));
    check.appendix = Some(mean_apfd(&scored, scorer.expected_apfd()));
    Ok(check)
}

fn mean_apfd(scored: &[Scored], expected: Option<f64>) -> (Caption, Table) {
    let means = |side: &dyn Fn(&str) -> bool| {
        let of_side = scored.iter().filter(|(name, _)| side(name));
        let cells = of_side.flat_map(|(_, readings)| readings.iter().enumerate());
        let means = Means::of(cells.filter_map(|(reading, &apfd)| Some(([reading], apfd?))));
        [0, 1, 2].map(|reading| Some(means.get([reading])?.value))
    };
    let (random, total, pairs) = (means(&RANDOM), means(&TOTAL), means(&PAIRS));
    let variants = distinct(scored.iter().filter_map(|it| Some(it.0.split_once('_')?.0)));
    let variants: Vec<Scored> = variants.into_iter().map(|it| (it, means(&|name| name.starts_with(it)))).collect();

    let mut table = Table::new(["Orders", "Printed", AS_SEQUENCE, AS_RANKS]);
    let sides = [("P1", random), ("P2–P4", total), ("PS1–PS6", pairs)];
    for (name, values) in sides.iter().chain(&variants).chain(&[("Expected at random", [None, expected, expected])]) {
        table.row([Cell::text(*name)].into_iter().chain(values.map(|value| Cell::number(value, 2))));
    }
    // Means of equal APFDs differ in the last bit.
    let reaches = |a: Option<f64>, b: Option<f64>| a.zip(b).is_some_and(|(a, b)| a >= b - 1e-9);
    let word = |a, b| match (reaches(a, b), reaches(b, a)) {
        (true, true) => "level with",
        (true, false) => "above",
        _ => "below",
    };
    let sentence = |reading: &str, at: usize| {
        let (random, total) = (word(pairs[at], random[at]), word(pairs[at], total[at]));
        format!("{reading}, PS1–PS6 are on average {random} P1 and {total} P2–P4.")
    };
    let matching = listed(variants.iter().filter(|it| reaches(it.1[2], total[2])).map(|it| it.0));
    let (printed, ranks) = (sentence("As printed", 0), sentence(AS_RANKS, 2));
    let text = format!("{printed} {ranks} Over their three levels, these match or beat P2–P4 as ranks: {matching}.");
    (Caption::new("means-6.10", "Mean APFD of Table 6.10 under each reading").text(text), table)
}

fn pushdown_row(printed: &Printed) -> Result<Check> {
    let mut check = Check::new("pushdown-6.11", "Table 6.11", "Pushdown's APFD, from Table 6.10", "Technique")
        .method("The two tables report the same orders.");
    let summary = printed.table("6.11-apfd")?;
    for row in &printed.table("6.10-apfd")?.rows {
        let name = row.text("technique")?;
        let number = summary.find(&[("subject", "Pushdown"), ("technique", name)])?.number("apfd")?;
        check.add(label(name), "APFD", Compared::numbers(number.padded(2), row.value("apfd")?));
    }
    check.appendix = Some(repeats(&summary)?);
    Ok(check)
}

fn repeats(summary: &Records) -> Result<(Caption, Table)> {
    let cells = summary.apfds()?;
    let programs = distinct(cells.iter().map(|cell| cell.0));
    let mut table = Table::new(["Program", "Repeats", "Values", "Techniques"]);
    for (at, &program) in programs.iter().enumerate() {
        for &earlier in &programs[..at] {
            let equal = cells.iter().filter(|it| it.0 == program && cells.contains(&(earlier, it.1, it.2)));
            let equal: Vec<String> = equal.map(|it| label(it.1)).collect();
            if !equal.is_empty() {
                table.row([program.into(), earlier.into(), equal.len().into(), Cell::text(listed(equal))]);
            }
        }
    }
    let caption = Caption::new("repeats-6.11", "Values that Table 6.11 prints for two programs");
    Ok((caption.text("Techniques whose APFD on one program equals that on another, to both decimals."), table))
}
