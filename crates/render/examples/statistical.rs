//! Writes the statistical figures as SVG, on made-up values at easy and awkward sizes, for checking their look by eye:
//! `cargo run --release -p suitelab-render --example statistical -- FOLDER`.

use std::{env, error::Error, fs, path::PathBuf};

use suitelab_render::{
    Axis, BoxPanel, BoxPlot, BoxSeries, BoxSummary, CriticalDifference, Figure, Forest, ForestBlock, ForestSeries,
    HeatMap, Scatter, ScatterPoint, ScatterSeries,
};

const LONG: &str = "clustering (similarity=jaccard, linkage=average, threshold=0.5) ";

/// A kind of figure, from the names of its parts and a source of values from 0 to 1.
type Kind = fn(&[String], fn(usize) -> f64) -> Figure;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("name the folder to write to")?);
    fs::create_dir_all(&folder)?;
    let kinds: [(&str, Kind, usize); 6] = [
        ("boxes", boxes, 22),
        ("similarity", similarity, 120),
        ("kills", kills, 250),
        ("ranks", ranks, 30),
        ("scatter", scatter, 200),
        ("forest", forest, 14),
    ];
    for (kind, draw, many) in kinds {
        let cases = [
            ("plain", draw(&numbered("T", 8), noise)),
            ("large", draw(&numbered(if many > 30 { "test_" } else { LONG }, many), noise)),
            ("equal", draw(&numbered(LONG, 3), |_| 0.5)),
            ("one", draw(&numbered("T", 1), noise)),
            ("empty", draw(&[], noise)),
        ];
        for (case, figure) in cases {
            fs::write(folder.join(format!("{kind}-{case}.svg")), figure.to_svg()?)?;
        }
    }
    Ok(())
}

fn numbered(prefix: &str, count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("{prefix}{number}")).collect()
}

fn noise(index: usize) -> f64 {
    ((index as f64 + 1.0).sin() * 43758.5).abs().fract()
}

fn boxes(names: &[String], value: fn(usize) -> f64) -> Figure {
    let series = |series: usize| {
        let median = |at: usize| 60.0 + 20.0 * value(at * 3 + series);
        let summary = |at: usize| {
            let spread = 10.0 * (value(at + 50 * series) - 0.5).abs();
            let five = [-4.0, -1.0, 0.0, 1.5, 3.0].map(|step| median(at) + step * spread);
            ((at, series) != (4, 1))
                .then(|| BoxSummary::new(five).outliers(at.is_multiple_of(3).then_some(five[0] - spread)))
        };
        BoxSeries::new(["greedy", "HGS", "clustering"][series], (0..names.len()).map(summary))
            .marks("mean", (0..names.len()).map(|at| median(at) - 2.0))
            .marks("random order", (0..names.len()).map(|_| 52.0))
    };
    let axes = [Axis::new("APFD (%)").up_to(100.0).fitted(), Axis::new("SSR (%)")];
    BoxPlot::new(names, axes.map(|axis| BoxPanel::new(axis, (0..3).map(series)))).category_label("Subject").into()
}

fn similarity(names: &[String], value: fn(usize) -> f64) -> Figure {
    let cell = move |a: usize, b: usize| (a + b != 11).then(|| 1.0 - (value(a / 2) - value(b / 2)).abs());
    let cells = (0..names.len()).map(|a| (0..names.len()).map(move |b| cell(a, b)));
    HeatMap::numbers(names, names, "Jaccard similarity", cells).range(0.0, 1.0).into()
}

fn kills(names: &[String], value: fn(usize) -> f64) -> Figure {
    let mutants = names.len() * 8 / 5;
    let cell = move |test: usize, mutant: usize| {
        let killed = value(test * 400 + mutant) < value(mutant).powi(2);
        (mutant % 90 != 5).then_some(usize::from(killed) * (1 + usize::from(mutant % 17 == 3)))
    };
    let cells = (0..names.len()).map(|test| (0..mutants).map(move |mutant| cell(test, mutant)));
    let map = HeatMap::classes(names, numbered("M", mutants), ["survives", "killed", "timed out"], cells);
    map.labels("Test", "Mutant").missing("not run").into()
}

fn ranks(names: &[String], value: fn(usize) -> f64) -> Figure {
    let ranks = names.iter().enumerate().map(|(at, name)| (name, 1.0 + value(at) * (names.len() - 1) as f64));
    CriticalDifference::new(ranks, 1.0 + names.len() as f64 / 6.0).into()
}

fn scatter(names: &[String], value: fn(usize) -> f64) -> Figure {
    let series = |series: usize| {
        let points = names.iter().enumerate().map(|(at, name)| {
            let x = 100.0 * value(at * 3 + series);
            let point = ScatterPoint::new(x, x * x * value(at + 700) / 150.0);
            if series == 0 && at < 30 { point.label(name).companion(x, x * x / 130.0) } else { point }
        });
        ScatterSeries::new(["greedy", "HGS", "clustering"][series], points)
    };
    let lines = [
        ScatterSeries::new("front", [(20.0, 0.0), (70.0, 4.0), (98.0, 20.0)].into_iter().take(names.len())).joined(),
        ScatterSeries::line("baseline", [(0.0, 0.0), (100.0, 80.0)].into_iter().take(names.len())),
    ];
    let plot = Scatter::new(Axis::new("SSR (%)").up_to(100.0), Axis::new("FDL (%)"), (0..3).map(series).chain(lines));
    plot.companion_label("random suite of the same size").into()
}

fn forest(names: &[String], value: fn(usize) -> f64) -> Figure {
    let series = |series: usize| {
        let estimates = (0..names.len()).map(|at| (at + series != 5).then(|| 40.0 * value(at * 2 + series) - 10.0));
        let intervals = estimates.clone().map(|estimate| estimate.map(|at| (at - 4.0, at + 6.0)));
        ForestSeries::new(["seeded faults", "mutants"][series], estimates).intervals(intervals)
    };
    let printed = (0..names.len()).map(|at| 30.0 * value(at + 90));
    let block = ForestBlock::new(Axis::new("Difference in APFD (points)"), names).panel("", (0..2).map(series));
    Forest::new([block.marks("printed", printed)]).into()
}
