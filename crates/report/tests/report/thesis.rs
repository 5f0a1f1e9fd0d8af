//! The bundled studies against the thesis's list of tables and its printed values.

use std::collections::BTreeSet;

use suitelab_experiment::{Results, Study};
use suitelab_formats::Files;
use suitelab_report::check;

use crate::{Grid, draw, experiments, run_study, text};

fn study(name: &str) -> Study {
    Study::load(experiments().join(format!("{name}.toml"))).unwrap()
}

fn results(name: &str) -> Results {
    run_study(study(name)).unwrap()
}

fn pushdown() -> Files {
    draw(&results("case-pushdown-printed")).unwrap()
}

fn printed(table: &str) -> Vec<Vec<String>> {
    let path = experiments().join(format!("printed/tables/singh-{table}.csv"));
    csv::Reader::from_path(path).unwrap().into_deserialize().map(Result::unwrap).collect()
}

#[test]
fn every_data_table_and_figure_has_a_counterpart() {
    let tables = "4.1 4.2 4.3 4.4 4.5 4.6 4.7 4.8 4.9 4.10 4.11 4.12(a) 4.12(b) 4.12(c) 4.12(d) 4.13(a) 4.13(b) \
                  4.13(c) 4.13(d) 5.1 5.2 5.3 5.4 5.5 5.6 5.7 5.8 5.9 5.10 5.11 5.12 5.13 5.14(a) 5.14(b) 5.15(a) \
                  5.15(b) 6.1 6.2 6.3 6.4 6.5 6.6 6.7 6.8 6.9 6.10 6.11 6.12 6.13";
    // Figures 4.1, 5.1, 5.2, 6.1 and 6.2 are diagrams that show no data.
    let figures = "4.2(a) 4.2(b) 4.3 4.4 4.5 4.6(a) 4.6(b) 5.3 5.4 5.5 5.6 5.7(a) 5.7(b) 5.7(c) 5.8 5.9 5.10 5.11 \
                   5.12 5.13 6.3 6.4 6.5 6.6 6.7 6.8 6.9 6.10";
    let index: toml::Table = std::fs::read_to_string(experiments().join("index.toml")).unwrap().parse().unwrap();
    let studies: Vec<Study> =
        index["studies"].as_array().unwrap().iter().map(|it| study(it.as_str().unwrap())).collect();
    studies.iter().try_for_each(check).unwrap();

    let listed = |numbers: &str| numbers.split(' ').map(|it| it.replace('(', " (")).collect::<BTreeSet<_>>();
    let asked = studies.iter().flat_map(|study| &study.tables).filter_map(|it| it.get_ref().number.clone());
    // The companion papers number their tables without a chapter.
    assert_eq!(asked.filter(|number| number.contains('.')).collect::<BTreeSet<_>>(), listed(tables));
    let asked = studies.iter().flat_map(|study| &study.figures).filter_map(|it| it.get_ref().number.clone());
    assert_eq!(asked.filter(|number| number.contains('.')).collect::<BTreeSet<_>>(), listed(figures));
}

#[test]
fn the_real_programs_face_the_same_14_hypotheses_as_the_small_ones() {
    let claims = |names: &[&str]| {
        let mut claims = Vec::new();
        for study in names.iter().map(|name| study(name)) {
            for hypothesis in study.hypotheses.iter().filter(|it| it.printed.is_some()) {
                let sides = hypothesis.labels().map(|label| (label, &study.technique(label).unwrap().configured));
                let facts = (hypothesis.metric, &hypothesis.printed, study.paper.tails, Vec::from_iter(sides));
                claims.push(format!("{} {facts:?}", hypothesis.name));
            }
        }
        claims
    };
    let small = claims(&["chapter-4", "chapter-5", "chapter-6"]);
    assert_eq!(small.len(), 14);
    assert_eq!(claims(&["real-reduction", "real-prioritization"]), small);
}

#[test]
fn similarities_differ_from_the_printed_ones_in_four_cells() {
    let table = Grid::new(&pushdown(), "table-5.9");
    let printed = printed("5.9-similarity");
    // The thesis mostly cuts to two digits, and sometimes rounds.
    let differs = |row: &&Vec<String>| {
        let computed: f64 = table.cell(&[&row[0], &row[2], "ours"], &row[1]).parse().unwrap();
        table.assert_near(&[&row[0], &row[2], "printed"], &row[1], row[3].parse().unwrap(), 0.0);
        (computed - row[3].parse::<f64>().unwrap()).abs() > 0.0101
    };
    let mut differing: Vec<String> = printed.iter().filter(differs).map(|row| row[..3].join(" ")).collect();
    differing.sort();
    assert_eq!(printed.len(), 198);
    assert_eq!(differing, ["T11 T12 statement", "T2 T5 branch", "T2 T6 branch", "T9 T11 branch"]);
}

#[test]
fn the_steps_and_results_of_sb_tso_are_the_known_ones() {
    let files = pushdown();
    let diversity = Grid::new(&files, "table-5.10");
    diversity.assert_near(&["T1"], "T3", 0.77, 0.01);
    // Table 5.9 prints these three similarities as 0.90, 0.77 and 0.78.
    diversity.assert_near(&["T9"], "T12", 1.0 - (9.0 / 10.0 + 7.0 / 9.0 + 11.0 / 14.0) / 3.0, 1e-9);
    let clusters = Grid::new(&files, "table-5.11");
    let of_first = ["C1", "C2", "C3"].map(|name| clusters.cell(&["TS-1", name], "Tests"));
    assert_eq!(of_first, ["T1, T5, T7", "T2", "T3, T4, T6"]);
    Grid::new(&files, "table-5.12").assert_near(&["T3"], "statement", 9.0, 1e-9);

    let trials = Grid::new(&files, "what-each-reducer-keeps");
    for (suite, kept, ssr, fdl) in [("TS-1", "T2, T4, T1", 57.14, 16.67), ("TS-3", "T12, T10, T4, T5", 55.56, 0.0)] {
        assert_eq!(trials.cell(&[suite, "SB-TSO"], "Tests in order"), kept);
        trials.assert_near(&[suite, "SB-TSO"], "SSR (%)", ssr, 0.005);
        trials.assert_near(&[suite, "SB-TSO"], "FDL (%)", fdl, 0.005);
    }
}

#[test]
fn orders_stand_as_ranks_and_score_beside_chance() {
    let files = pushdown();
    let ranks = ["1", "7", "12", "9", "3", "10", "2", "11", "5", "8", "4", "6"];
    assert_eq!(Grid::new(&files, "table-6.9").row(&["PS1 C-I", "ours"])[2..], ranks);
    let scores = Grid::new(&files, "table-6.10");
    assert_eq!(scores.cell(&["TS", "PS2 C-I"], "Tests in order"), "T1, T3, T7, T4, T8, T5, T11, T10, T6, T2, T12, T9");
    assert_eq!(scores.cell(&["TS", "PS2 C-I"], "APFD (%), printed"), "77.97");
    scores.assert_near(&["TS", "Optimal (ceiling)"], "Random APFD (%)", 78.33, 0.005);

    let levels = Grid::new(&files, "table-6.5");
    levels.assert_near(&["T1", "PS1 C-II"], "T5", 0.70, 0.01);
    levels.assert_near(&["T2", "PS1 C-III"], "T10", 0.79, 0.015);
    assert_eq!(Grid::new(&files, "table-6.6").row(&["G1"]), ["G1", "1", "(T1, T7) (T5, T11)"]);
    let listed = Grid::new(&files, "table-6.6-2");
    assert_eq!(["PS1 C-I", "PS1 C-I, printed"].map(|column| listed.cell(&["3"], column)), ["(T9, T12)", "T9-T12"]);
}

#[test]
fn measured_prime_gives_the_printed_divergences() {
    let files = draw(&results("case-prime")).unwrap();
    let metrics = Grid::new(&files, "table-4.5");
    for (a, b, m_cf, m_df) in [("T1", "T2", 0.88, 0.5), ("T1", "T4", 0.22, 0.12), ("T2", "T3", 2.0, 0.0)] {
        metrics.assert_near(&[a, "M_CF"], b, m_cf, 0.01);
        metrics.assert_near(&[a, "M_DF"], b, m_df, 0.01);
    }
    assert_eq!(metrics.cell(&["T4", "M_CF"], "T5"), "");
    Grid::new(&files, "table-4.6").assert_near(&["T2", "Divergence"], "T4", 1.06, 0.01);
    assert_eq!(Grid::new(&files, "table-4.7").cell(&["T3"], "T6"), "rigid");
    assert_eq!(Grid::new(&files, "table-4.9").cell(&["T6"], "Rank"), "");

    // F3 changes the last of three statements on the line of the loop.
    let source = Grid::new(&files, "table-4.2").0;
    let fault = source.iter().find(|row| row[3] == "F3").unwrap();
    assert!(fault[6].ends_with("--i)") && source[0][6] == "Faulty, printed", "{fault:?}");
    assert!(fault[2].ends_with("++i"), "{fault:?}");
    let graph = text(&files, "figures/figure-4.2-b.svg");
    let edges = &Grid::new(&files, "table-4.4").0[0];
    let printed_row = Grid::new(&files, "table-4.4").row(&["T1", "printed"]).concat();
    assert_eq!(printed_row, "T1printed1010101111100");
    let edges: Vec<&String> = edges.iter().filter(|name| name.starts_with('E')).collect();
    assert!(edges.len() == 21 && edges.iter().all(|edge| graph.contains(edge.as_str())));
}

#[test]
fn the_apfd_example_scores_as_printed() {
    let table = Grid::new(&draw(&results("apfd-example")).unwrap(), "apfd-of-the-two-orders");
    table.assert_near(&["P1"], "APFD (%)", 57.5, 1e-9);
    table.assert_near(&["P2"], "APFD (%)", 77.5, 1e-9);
}
