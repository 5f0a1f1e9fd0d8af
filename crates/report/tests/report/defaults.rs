//! What a study gets without asking for a table.

use suitelab_model::{Dataset, Matrix};

use crate::{Grid, draw, run_on, text};

pub(crate) const TWO_REDUCERS: &str = "reduce = [
    { label = 'A', technique = 'greedy', criteria = ['a'] },
    { label = 'B', technique = 'greedy', criteria = ['b'] },
]\n";

/// Ten tests, of which the first `ones` each have a column of their own.
pub(crate) fn diagonal(ones: u32) -> Matrix {
    Matrix::new((0..ones).map(|n| format!("R{n}")).collect(), (0..10).map(|test| (test < ones).then_some(test)))
}

/// Greedy keeps the first `a` tests on the criterion a, and `b` on b. Each test detects a fault of its own.
pub(crate) fn dataset(a: u32, b: u32) -> Dataset {
    let mut dataset = Dataset::new((1..=10).map(|n| format!("T{n}")).collect());
    dataset.criteria.extend([("a".to_owned(), diagonal(a)), ("b".to_owned(), diagonal(b))]);
    dataset.faults = Some(diagonal(10));
    dataset
}

fn compare(metric: &str, sizes: [(u32, u32); 3]) -> suitelab_formats::Files {
    let hypothesis = format!("hypotheses = [{{ metric = '{metric}', technique = 'A', baseline = 'B' }}]");
    draw(&run_on(&(TWO_REDUCERS.to_owned() + &hypothesis), sizes.map(|(a, b)| dataset(a, b)).into())).unwrap()
}

#[test]
fn the_t_test_has_the_baseline_first() {
    let files = compare("ssr", [(1, 2), (2, 5), (3, 5)]);
    let table = Grid::new(&files, "paired-t-test-of-ssr-b-against-a");
    assert_eq!(table.0[0], ["Statistic", "B", "A"]);
    assert_eq!(table.row(&["Mean"])[1..], ["60", "80"]);
    assert_eq!(table.row(&["Variance"])[1..], ["300", "100"]);
    // The differences are −10, −30 and −20; with 2 degrees of freedom, p = 1 − |t| / √(t² + 2).
    table.assert_near(&["t"], "B", -(12f64.sqrt()), 1e-8);
    table.assert_near(&["p, two-tailed"], "B", 1.0 - (12f64 / 14.0).sqrt(), 1e-8);
    let page = text(&files, "index.html");
    assert!(page.contains("no difference detected") && page.contains("Fewer than 5 subjects"));
}

#[test]
fn a_finding_follows_the_direction_of_its_metric() {
    let finding =
        |metric, sizes, words| assert!(text(&compare(metric, sizes), "index.html").contains(words), "{words}");
    finding("ssr", [(1, 4), (2, 5), (3, 7)], "Our finding: supported.");
    finding("fdl", [(1, 4), (2, 5), (3, 7)], "Our finding: reversed.");
    finding("fdl", [(4, 1), (5, 2), (7, 3)], "Our finding: supported.");
    finding("ssr", [(1, 1), (2, 2), (3, 3)], "not testable, as the two are equal in every pair");
}

#[test]
fn the_overview_links_each_finding_to_its_table() {
    let toml = format!("{TWO_REDUCERS}hypotheses = [{{ metric = 'fdl', technique = 'A', baseline = 'B' }}]");
    let results = run_on(&toml, vec![dataset(4, 1), dataset(5, 2), dataset(7, 3)]);
    let files = suitelab_report::overview(&Default::default(), &[("one".into(), results)]).unwrap();
    let table = Grid::new(&files, "t-tests-one");
    assert_eq!(["Claim", "Scored on"].map(|column| table.cell(&["H1"], column)), ["FDL: A < B", "seeded faults"]);
    table.assert_near(&["H1"], "Baseline", 80.0, 1e-9);
    assert_eq!(table.cell(&["H1"], "Direction under the strict rule"), "supported");
    assert!(text(&files, "index.html").contains("one/index.html#paired-t-test-of-fdl-b-against-a"));
}

#[test]
fn the_summary_sets_chance_beside_the_loss() {
    let mut datasets = vec![dataset(1, 2), dataset(3, 6)];
    for dataset in &mut datasets {
        dataset.faults = Some(diagonal(2));
        dataset.kills = Some(diagonal(4));
    }
    let files = draw(&run_on(&format!("seed = 7\n{TWO_REDUCERS}"), datasets)).unwrap();
    let table = Grid::new(&files, "reduction-across-subjects");
    assert_eq!(
        table.0[0],
        [
            "Technique",
            "SSR (%)",
            "FDL (%)",
            "Random FDL (%)",
            "Mutation score (%)",
            "Subsuming score (%)",
            "Distinguishing score (%)"
        ]
    );
    assert_eq!(table.row(&["A"])[1..], ["80", "25", "80", "50", "50", "60"]);
    assert!(text(&files, "figures/reduction-on-s2.svg").contains("Random FDL"));
    let page = text(&files, "index.html");
    assert!(page.contains("the seed 7") && page.contains("suitelab run study.toml --seed 7"));
}

#[test]
fn each_fault_set_has_its_own_columns_and_ranges() {
    let mut datasets = vec![dataset(1, 2), dataset(3, 6)];
    datasets.iter_mut().for_each(|dataset| dataset.kills = Some(diagonal(4)));
    let toml =
        format!("fault_sets = ['seeded', 'mutants']\n{TWO_REDUCERS}tables = [{{ kind = 'range', number = '1' }}]");
    let table = Grid::new(&draw(&run_on(&toml, datasets)).unwrap(), "table-1");
    let column = |name| ["Minimum", "Maximum", "Mean"].map(|statistic| table.cell(&["A", statistic], name));
    assert_eq!(column("SSR (%)"), ["70", "90", "80"]);
    assert_eq!(column("FDL, seeded faults (%)"), ["70", "90", "80"]);
    assert_eq!(column("FDL, mutants (%)"), ["25", "75", "50"]);
}

#[test]
fn a_ceiling_is_labelled_and_never_the_best() {
    let mut dataset = dataset(1, 1);
    dataset.faults = Some(Matrix::new(vec!["F".into()], (0..10).map(|test| (test == 3).then_some(0))));
    let toml = "prioritize = [{ technique = 'optimal' }, { technique = 'original' }, { technique = 'reverse' }]";
    let table = text(&draw(&run_on(toml, vec![dataset])).unwrap(), "tables/prioritization-across-subjects.md");
    assert!(table.contains("optimal (ceiling)") && table.contains("95.00"), "{table}");
    assert!(table.contains("**65.00**") && !table.contains("**95.00**"), "{table}");
}

#[test]
fn warnings_come_before_the_results() {
    let mut blind = dataset(0, 1);
    blind.faults = Some(Matrix::new(vec!["F".into()], (0..10).map(|_| None)).with_unknown((0..10).map(|_| Some(0))));
    blind.caveats.push("Coverage is sampled.".into());
    let mut faultless = dataset(1, 1);
    faultless.faults = None;
    let page = text(&draw(&run_on(TWO_REDUCERS, vec![dataset(1, 1), blind, faultless])).unwrap(), "index.html");
    for warning in [
        "No result for 1 of 6 trials, as the suite covers no requirement: s2 (1)",
        "1 suite in which no test detects any of the seeded faults: s2 (1)",
        "neither faults nor mutants: s3 (1)",
        "10 unknown cells",
        "s2: Coverage is sampled.",
    ] {
        assert!(page.find(warning).expect(warning) < page.find("<table").unwrap());
    }
}
