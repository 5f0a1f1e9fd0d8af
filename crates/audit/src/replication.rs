//! Tables 4.11, 5.13 and 6.11, which can only be replicated.

use suitelab_experiment::{Results, Selection, Subject};
use suitelab_frames::{Mean, Means};
use suitelab_model::{FaultSet, Metric, Result, distinct};
use suitelab_render::{Caption, Cell, Section, Table};
use suitelab_stats::{Size, TTest};

use crate::check::listed;
use crate::orders::label;
use crate::printed::Printed;
use crate::study;

const SETS: [(FaultSet, &str); 2] = [(FaultSet::Seeded, "Seeded faults"), (FaultSet::Mutants, "Mutants")];

/// A printed summary over programs.
struct Summary {
    technique: String,
    metric: Metric,
    /// The least, the greatest and the mean.
    values: [f64; 3],
}

pub(crate) fn section(printed: &Printed, studies: &[(String, Results)]) -> Result<Section> {
    let mut section = Section::new("Tables that cannot be recomputed");
    section.paragraph(
        "The thesis prints tests, faults and coverage for prime and pushdown only. For its other eight programs it \
         prints no source, tests or faults, and SSR and FDL by program stand only in figures that our copy lacks. So \
         Tables 4.11 and 5.13, and Table 6.11 beyond pushdown, cannot be recomputed.",
    );
    section.paragraph(
        "They stand here beside our replication, which has its own programs, suites and faults. A difference is no \
         error in either. Our mean is over the programs' means, with Student's 95% interval.",
    );
    for (number, file, name) in [("4.11", "4.11-summary", "chapter-4"), ("5.13", "5.13-summary", "chapter-5")] {
        let mut summaries = Vec::new();
        for row in &printed.table(file)?.rows {
            let values = [row.value("min")?, row.value("max")?, row.value("mean")?];
            let technique = row.text("technique")?.replace('_', "-");
            summaries.push(Summary { technique, metric: row.text("metric")?.parse()?, values });
        }
        let results = study(studies, name)?;
        beside(&mut section, number, &summaries, results, &results.subjects.iter().collect::<Vec<_>>());
    }

    let (table, results) = (printed.table("6.11-apfd")?, study(studies, "chapter-6")?);
    let cells = table.apfds()?;
    let techniques = distinct(cells.iter().map(|&(_, technique, _)| technique));
    let place = |technique| techniques.iter().position(|&other| other == technique);
    let means = Means::of(cells.iter().filter_map(|&(_, technique, apfd)| Some(([place(technique)?], apfd))));
    let summary = |([at], mean): ([usize; 1], Mean)| {
        let values = || cells.iter().filter(|cell| cell.1 == techniques[at]).map(|cell| cell.2);
        let values = [values().reduce(f64::min)?, values().reduce(f64::max)?, mean.value];
        Some(Summary { technique: label(techniques[at]), metric: Metric::Apfd, values })
    };
    let summaries: Vec<Summary> = means.iter().filter_map(summary).collect();
    // The table's "Prime Number" is our prime, and its "Leap Year" our leap-year.
    let is_printed = |name: &str| cells.iter().any(|cell| cell.0.to_lowercase().replace(' ', "-").starts_with(name));
    let subjects: Vec<&Subject> = results.subjects.iter().filter(|subject| is_printed(&subject.name)).collect();
    beside(&mut section, "6.11", &summaries, results, &subjects);
    Ok(section)
}

/// The 95% interval of the mean.
fn interval(values: &[f64]) -> Option<[f64; 2]> {
    TTest::new(values, &vec![0.0; values.len()]).and_then(|test| test.interval(0.95)).ok()
}

fn beside(section: &mut Section, number: &str, summaries: &[Summary], results: &Results, subjects: &[&Subject]) {
    let printed = ["Technique", "Metric", "Printed least", "Printed greatest", "Printed mean"].map(String::from);
    let ours = SETS.iter().flat_map(|(_, set)| ["mean", "95% from", "95% to"].map(|part| format!("{set}, {part}")));
    let mut table = Table::new(printed.into_iter().chain(ours));
    let (design, mut sizes) = (&results.study.designs[0], SETS.map(|_| Vec::new()));
    for Summary { technique, metric, values } in summaries {
        let mut cells = vec![Cell::text(technique), Cell::text(metric.title())];
        cells.extend(values.map(|value| Cell::number(value, 2).printed()));
        for ((set, _), sizes) in SETS.iter().zip(&mut sizes) {
            let selection = Selection::new(design, Some(*set), *metric, subjects.iter().copied());
            let averages = results.averages(selection.series([technique]));
            let interval = interval(&averages.of_programs(0));
            sizes.extend(interval.map(|interval| Size::new(values[2], interval)));
            let numbers = [averages.mean(0), interval.map(|[low, _]| low), interval.map(|[_, high]| high)];
            cells.extend(numbers.map(|value| Cell::signed(value, 2)));
        }
        table.row(cells);
    }
    let [seeded, mutants] = sizes.map(|sizes| {
        listed(
            Size::ALL.map(|size| format!("{} {}", sizes.iter().filter(|&&found| found == size).count(), size.name())),
        )
    });
    let under = design.name.as_ref().map_or(String::new(), |name| format!(", under the {name} design"));
    let text = format!(
        "In percent{under}. Our programs: {}. Beside our interval, the printed means lie as follows. On seeded faults: \
         {seeded}. On mutants: {mutants}.",
        listed(subjects.iter().map(|subject| &subject.name)),
    );
    let caption = Caption::new(format!("replication-{number}"), "The printed summary beside our replication");
    section.table(caption.number(format!("Table {number}")).text(text), table);
}
