//! The annotated source and the subsumption graph.

use suitelab_model::details::{Requirement, Skipped};
use suitelab_model::{Dataset, Matrix};

use crate::adequacy::mutated;
use crate::defaults::{dataset, diagonal};
use crate::{Grid, draw, run_on, text};

const GREEDY: &str = "reduce = [{ technique = 'greedy', criteria = ['a'] }]";

/// T1 and T2 run line 1, where T1 takes one of two branches. T3 runs line 4.
fn with_source() -> Dataset {
    let mut dataset = mutated();
    let mut criterion = |name: &str, lines: [u32; 2], rows: [Vec<u32>; 3]| {
        let columns = ["first", "second"].map(String::from);
        dataset.details.requirements.extend(columns.iter().zip(lines).map(|(column, line)| Requirement {
            criterion: name.into(),
            requirement: column.clone(),
            file: "a.cpp".into(),
            line,
            text: column.clone(),
            ..Requirement::default()
        }));
        dataset.criteria.insert(name.into(), Matrix::new(columns.into(), rows.into_iter().chain(vec![vec![]; 7])));
    };
    criterion("line", [1, 4], [vec![0], vec![0], vec![1]]);
    criterion("branch", [1, 1], [vec![0], vec![], vec![]]);
    dataset.details.skipped.push(Skipped { file: "a.cpp".into(), line: 6, reason: "odd".into(), ..Skipped::default() });
    dataset.details.sources.insert("a.cpp".into(), vec!["<b>{{ x }}".into(); 8]);
    dataset
}

#[test]
fn annotated_lines_show_what_the_named_suite_does() {
    let suites = "suites = { kind = 'fixed', lists = { two = ['T1', 'T2'] } }";
    let toml = format!("{GREEDY}\n{suites}\ntables = [{{ kind = 'annotated-source', suite = 'two' }}]");
    let files = draw(&run_on(&toml, vec![with_source()])).unwrap();
    let counts = ["2", "1", "2", "1", "5", "3", "1", "1", "1", "s1: Some code was not measured: a.cpp:6 (odd)."];
    assert_eq!(Grid::new(&files, "annotated-source").row(&["s1", "two", "a.cpp"])[3..], counts);
    assert!(text(&files, "index.html").contains("href=\"sources/s1-a.cpp.html\""));
    let page = text(&files, "sources/s1-a.cpp.html");
    let lines: Vec<&str> = page.split("<tr id=").collect();
    let expected = [
        (1, "<td>1<td>2<td>1/1<td><code>&lt;b&gt;{{ x }}</code>"),
        (1, "1 of 2 branches taken</summary><pre>Never: second<"),
        (4, "<td>✗ 0<td>0/1"),
        (4, "1 mutant not reached"),
        (5, "1 mutant survived</summary><pre>relational, column 9\n− a &lt; b\n+ a &lt; 4<"),
        (6, "Not measured: odd"),
        (7, "<td>7<td><td><td><code>"),
    ];
    for (line, part) in expected {
        assert!(lines[line].contains(part), "no {part} in {}", lines[line]);
    }
}

#[test]
fn annotated_source_is_a_default_only_where_there_is_source() {
    let files = draw(&run_on(GREEDY, vec![mutated(), with_source()])).unwrap();
    let rows = Grid::new(&files, "annotated-source").0;
    let caveat = "s2: Some code was not measured: a.cpp:6 (odd).";
    assert_eq!(rows[1..], [["s2", "pool", "a.cpp", "2", "2", "2", "1", "5", "4", "1", "0", "1", caveat]]);
    let asked = run_on(&format!("{GREEDY}\ntables = [{{ kind = 'annotated-source' }}]"), vec![mutated()]);
    assert!(draw(&asked).unwrap_err().to_string().contains("does not hold source text"));
}

#[test]
fn subsumption_lists_its_edges_and_a_wide_graph_says_what_it_leaves_out() {
    let mut wide = dataset(1, 2);
    wide.kills = Some(diagonal(9));
    let toml = format!("{GREEDY}\ntables = [{{ kind = 'subsumption' }}]\nfigures = [{{ kind = 'subsumption-graph' }}]");
    let files = draw(&run_on(&toml, vec![mutated(), wide])).unwrap();
    assert_eq!(Grid::new(&files, "mutant-subsumption-s1-classes").row(&["C4"])[1..], ["no", "2", "1", "M1"]);
    assert_eq!(Grid::new(&files, "mutant-subsumption-s1-edges").0[1..], [["C4", "C1"], ["C4", "C2"]]);
    let page = text(&files, "index.html");
    assert_eq!(page.matches("classes are drawn").count(), 1);
    assert!(page.contains("Only 8 classes are drawn"));
}

#[test]
fn mutants_in_files_of_other_names_are_not_counted_as_none() {
    let mut dataset = with_source();
    dataset.details.mutants.iter_mut().for_each(|mutant| mutant.file = "src/a.cpp".into());
    let table = Grid::new(&draw(&run_on(GREEDY, vec![dataset])).unwrap(), "annotated-source");
    assert_eq!(["Lines", "Mutants", "Not reached"].map(|column| table.cell(&["s1"], column)), ["2", "", ""]);
}
