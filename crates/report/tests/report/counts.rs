//! Means over fewer than all subjects.

use crate::defaults::{TWO_REDUCERS, dataset, diagonal};
use crate::{Grid, draw, run_on, text};

#[test]
fn every_kind_of_mean_states_its_own_count() {
    // No test detects a fault of the third subject, so it has an SSR and no FDL.
    let mut datasets = vec![dataset(1, 2), dataset(3, 6), dataset(8, 7)];
    datasets[2].faults = Some(diagonal(0));
    let toml = "hypotheses = [{ name = 'H', metric = 'fdl', technique = 'A', baseline = 'B' }]
        tables = [
            { kind = 'summary', number = '1' },
            { kind = 'range', number = '2' },
            { kind = 'effects', number = '3' },
        ]
        figures = [{ kind = 'bars', by = 'technique' }, { kind = 'boxes' }]";
    let files = draw(&run_on(&(TWO_REDUCERS.to_owned() + toml), datasets)).unwrap();

    let summary = Grid::new(&files, "table-1");
    assert_eq!(["SSR (%)", "FDL (%)", "Subjects for FDL"].map(|name| summary.cell(&["A"], name)), ["60", "80", "2"]);
    assert_eq!(Grid::new(&files, "table-2").cell(&["A", "Mean"], "Subjects for FDL"), "2");
    assert!(text(&files, "tables/table-3.md").contains("means are over only 2 for H"));
    assert_eq!(text(&files, "index.html").matches("Of the 3 subjects, means are over only 2 for FDL.").count(), 4);
}

#[test]
fn rankings_and_sweeps_carry_their_count_into_the_csv() {
    let mut datasets = vec![dataset(1, 2), dataset(3, 6), dataset(8, 7)];
    datasets[2].faults = Some(diagonal(0));
    let toml = "metrics = ['fdl']
        reduce = [{ technique = 'greedy', criteria = [['a'], ['b'], ['a', 'b']] }]
        tables = [{ kind = 'ranking', number = '1' }, { kind = 'sweep-means', number = '2' }]";
    let files = draw(&run_on(toml, datasets)).unwrap();
    for stem in ["table-1-fdl", "table-2"] {
        let caveats = Grid::new(&files, stem).cell(&[], "Caveats").to_owned();
        assert!(caveats.contains("only 2 for FDL") && caveats.contains("no test detects any"), "{caveats}");
    }
}

#[test]
fn both_axes_of_the_trade_off_are_over_the_same_subjects() {
    let figure = |datasets| {
        let toml = format!("{TWO_REDUCERS}figures = [{{ kind = 'trade-off', number = '1' }}]");
        text(&draw(&run_on(&toml, datasets)).unwrap(), "figures/figure-1.svg")
    };
    let mut without_fdl = dataset(8, 7);
    without_fdl.faults = Some(diagonal(0));
    assert!(figure(vec![dataset(1, 2), dataset(3, 6), without_fdl]) == figure(vec![dataset(1, 2), dataset(3, 6)]));
}
