//! The flow graph, paths and variables of the income program, against the paper that describes it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use suitelab_experiment::Study;
use suitelab_formats::Files;

use crate::{Grid, draw, experiments, run_study, text};

static INCOME: LazyLock<Files> = LazyLock::new(|| {
    draw(&run_study(Study::load(experiments().join("dataflow-income.toml")).unwrap()).unwrap()).unwrap()
});

#[test]
fn there_are_eight_paths_as_printed_and_each_adds_an_edge() {
    let grid = Grid::new(&INCOME, "table-1");
    assert_eq!(grid.0.len(), 1 + 8);
    let mut edges = BTreeSet::new();
    for row in &grid.0[1..] {
        let blocks: Vec<&str> = grid.cell(&[&row[0]], "Blocks").split(' ').collect();
        assert_eq!([blocks[0], blocks[blocks.len() - 1]], ["BL1", "BL16"]);
        let before = edges.len();
        edges.extend(blocks.windows(2).map(|pair| (pair[0], pair[1])));
        assert!(edges.len() > before && !row[1].is_empty(), "{row:?}");
    }
    // McCabe's number is edges − nodes + 2, so no edge between the 16 blocks is left out.
    assert_eq!(edges.len() + 2 - 16, 8);
    // As in the paper's Table 2, each error has a path that only its test takes.
    let takers: Vec<&str> = grid.0[1..].iter().map(|row| &*row[3]).collect();
    assert!(["TC2", "TC3", "TC4"].iter().all(|test| takers.contains(test)), "{takers:?}");
}

#[test]
fn each_variable_is_defined_and_used_ten_lines_below_the_printed_ones() {
    let grid = Grid::new(&INCOME, "table-3");
    assert_eq!(grid.0.len(), 1 + 7);
    let moved = |line: &str| match line.strip_suffix('\'') {
        Some(declaration) => declaration.parse::<u32>().unwrap() + 6,
        None => line.parse::<u32>().unwrap() + 10,
    };
    for (row, column) in grid.0[1..].iter().flat_map(|row| [(row, "Defined at"), (row, "Used at")]) {
        let printed = grid.cell(&[&row[0]], &format!("{column}, printed")).split(", ");
        let expected: Vec<String> = printed.map(|line| moved(line).to_string()).collect();
        assert_eq!(grid.cell(&[&row[0]], column), expected.join(", "), "{row:?}");
    }
}

#[test]
fn the_step_of_a_for_loop_is_drawn_after_its_body() {
    let svg = text(&INCOME, "figures/figure-1.svg");
    assert!(svg.find("flag1 = 1;").unwrap() < svg.find("i++").unwrap());
}

#[test]
fn the_printed_du_paths_add_up_to_the_printed_counts() {
    let study = Study::load(experiments().join("dataflow-example.toml")).unwrap();
    let grid = Grid::new(&draw(&run_study(study).unwrap()).unwrap(), "table-6");
    assert_eq!(grid.0[0][..5], ["Test", "defuse, printed", "defuse", "nondc, printed", "nondc"]);
    assert!(grid.0[1..].iter().all(|row| row[1] == row[2] && row[3] == row[4]), "{:?}", grid.0);
}
