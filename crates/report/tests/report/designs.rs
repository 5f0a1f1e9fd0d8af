//! Studies with several designs of suites, and with other readings of a technique.

use suitelab_experiment::Results;

use crate::defaults::dataset;
use crate::{Grid, draw, run_on, text};

/// On all ten tests, A drops 1, 3 and 2 more than B. On the first four it drops 1, 2 and 1 more.
fn study(more: &str) -> Results {
    let toml = format!(
        "reduce = [
            {{ label = 'A', technique = 'greedy', criteria = ['a'] }},
            {{ label = 'B', technique = 'greedy', criteria = ['b'] }},
            {{ label = 'C', technique = 'greedy', criteria = ['a', 'b'] }},
        ]
        designs = [
            {{ name = 'whole', kind = 'pool' }},
            {{ name = 'four', kind = 'fixed', lists = {{ pool = ['T1', 'T2', 'T3', 'T4'] }}, post_hoc = true }},
        ]
        hypotheses = [{{ metric = 'ssr', technique = 'A', baseline = 'B' }}]
        {more}"
    );
    run_on(&toml, vec![dataset(1, 2), dataset(2, 5), dataset(3, 5)])
}

#[test]
fn each_design_has_its_own_effect_without_being_asked() {
    let files = draw(&study("")).unwrap();
    let effects = Grid::new(&files, "findings-under-each-design");
    effects.assert_near(&["H1", "SSR: A > B", "whole"], "Effect", 20.0, 1e-7);
    effects.assert_near(&["H1", "SSR: A > B", "four"], "Effect", 100.0 / 3.0, 1e-7);
    assert_eq!(effects.cell(&["H1", "SSR: A > B", "four"], "Chosen after the results"), "yes");
    let figure = text(&files, "figures/effects-under-each-design.svg");
    assert!(figure.contains("whole") && figure.contains("four"));
    // The other tables show the first design alone, and say so.
    assert_eq!(Grid::new(&files, "reduction-across-subjects").cell(&["A"], "SSR (%)"), "80");
    assert!(text(&files, "tables/reduction-across-subjects.md").contains("Under the whole design."));
}

#[test]
fn a_table_may_name_its_design() {
    let tables = "tables = [
        { number = '1', kind = 'summary', design = 'four' },
        { number = '2', kind = 't-test', design = 'four' },
        { number = '3', kind = 'trials', design = 'four', subject = 's2' },
    ]";
    let files = draw(&study(tables)).unwrap();
    assert_eq!(Grid::new(&files, "table-1").cell(&["A"], "SSR (%)"), "50");
    assert!(text(&files, "tables/table-1.md").contains("four design, which was chosen after the first results"));
    Grid::new(&files, "table-2").assert_near(&["t"], "B", -4.0, 1e-7);
    assert_eq!(Grid::new(&files, "table-3-s2").cell(&["pool", "B"], "Tests in order"), "T1, T2, T3, T4");

    for (table, expected) in [
        ("kind = 'summary', design = 'for'", "did you mean \"four\""),
        ("kind = 'subjects', design = 'four'", "no use for"),
    ] {
        let error = draw(&study(&format!("tables = [{{ {table} }}]"))).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_reading_tests_the_hypotheses_again_with_another_technique() {
    // B's requirements include A's, so C keeps what B keeps.
    let files = draw(&study("readings = [{ name = 'both', replace = { A = 'C' } }]")).unwrap();
    let reread = Grid::new(&files, "findings-under-each-design-both");
    assert_eq!(["Effect", "Ties", "Reading"].map(|column| reread.cell(&["H1"], column)), ["0", "3", "both"]);
    assert_eq!(Grid::new(&files, "findings-under-each-design").cell(&["H1"], "Effect"), "20");
}
