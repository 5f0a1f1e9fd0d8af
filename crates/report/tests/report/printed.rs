//! A paper's values beside ours.

use suitelab_experiment::{Study, Subject};
use suitelab_formats::{Files, TomlFile};
use suitelab_model::Result;

use crate::defaults::{TWO_REDUCERS, dataset};
use crate::{Grid, draw, run_quickly, text};

/// Draws an exhibit numbered 1 with these printed values. A has an SSR of 90 on s1 and 70 on s2, and B 80 and 40.
fn with_printed(list: &str, keys: &str, csv: &str) -> Result<Files> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("paper.csv"), csv).unwrap();
    let toml = format!(
        "datasets = ['s1', 's2']\n{TWO_REDUCERS}prioritize = [{{ technique = 'ps1', criteria = ['a', 'b'] }}]
         paper.names = {{ First = 's1' }}\n{list} = [{{ number = '1', printed = 'paper.csv', {keys} }}]"
    );
    let study = Study::parse(TomlFile::new(folder.path().join("study.toml"), toml))?;
    draw(&run_quickly(study, vec![Subject::new("s1", dataset(1, 2)), Subject::new("s2", dataset(3, 6))])?)
}

fn table(keys: &str, csv: &str, stem: &str) -> Grid {
    Grid::new(&with_printed("tables", keys, csv).unwrap(), stem)
}

const BY_SUBJECT: &str = "kind = 'by-subject', metrics = ['ssr']";

#[test]
fn each_score_stands_beside_ours_however_the_file_was_saved() {
    for csv in [
        "technique,subject,ssr\nB,s2,4.5\nA,First,1.5\n",
        "\u{feff}Table 3;;\r\n\r\nSubject;Technique;SSR (%)\r\nS2;b;4,5\r\n;;\r\nFIRST;a;1,5\r\ns1;B;\r\n",
        "technique\tsubject\tmetric\tmean\nB\ts2\tSSR\t4.5\nA\ts1\tssr\t1.5\n",
    ] {
        let grid = table(BY_SUBJECT, csv, "table-1");
        assert_eq!(grid.0[0], ["Technique", "s1, printed", "s1", "s2, printed", "s2"], "{csv}");
        assert_eq!(grid.0[1..], [["A", "1.5", "90", "", "70"], ["B", "", "80", "4.5", "40"]], "{csv}");
    }
    let range = table("kind = 'range'", "technique,metric,min,max,mean\nB,fdl,1,3,2\n", "table-1");
    let column = |name| ["Minimum", "Maximum", "Mean"].map(|statistic| range.cell(&["B", statistic], name));
    assert_eq!([column("FDL (%), printed"), column("FDL (%)")], [["1", "3", "2"], ["40", "80", "60"]]);
}

#[test]
fn a_score_of_one_subject_never_stands_beside_a_mean_of_several_nor_the_reverse() {
    for (keys, csv) in [("kind = 'summary'", "technique,subject,ssr\nA,s1,5\n"), (BY_SUBJECT, "technique,ssr\nA,5\n")] {
        let error = with_printed("tables", keys, csv).unwrap_err().to_string();
        assert!(error.contains("no value of paper.csv has a place here"), "{error}");
    }
    let alone = table("kind = 'summary', subject = 's2'", "technique,ssr\nA,5\n", "table-1");
    assert_eq!(["SSR (%), printed", "SSR (%)"].map(|column| alone.cell(&["A"], column)), ["5", "70"]);
}

#[test]
fn bars_get_a_panel_and_marks_and_name_what_they_lack() {
    let csv = "technique,ssr\nA,12.3\nB,45.6\nGRE,1\n";
    let files = with_printed("figures", "kind = 'bars', subject = 's1', metrics = ['ssr']", csv).unwrap();
    let svg = text(&files, "figures/figure-1.svg");
    assert!(["SSR, printed (%)", "12.3", "45.6", "90.0", "Printed"].iter().all(|words| svg.contains(words)));
    assert!(text(&files, "index.html").contains("What it prints for GRE has no place here."));
}

#[test]
fn pairs_are_found_in_either_order_and_rows_by_their_names() {
    let pairs = "Value,criterion,A,B\n2.5E-01,b,T3,T1\n0.5,A,T2,T10\n";
    let grid = table("kind = 'similarity', subject = 's1'", pairs, "table-1-s1");
    assert_eq!([grid.cell(&["T1", "b"], "T3, printed"), grid.cell(&["T1", "a"], "T3, printed")], ["0.25", ""]);
    assert_eq!(grid.cell(&["T2", "a"], "T10, printed"), "0.5");

    let rows = "B,remark,test\n7,=1+1,t2\n8,,T1\n";
    let grid = table("kind = 'coverage-counts', subject = 's1'", rows, "table-1-s1");
    assert_eq!(grid.0[0], ["Test", "a", "b, printed", "b", "remark, printed"]);
    assert_eq!(grid.0[1..4], [["T1", "1", "8", "1", ""], ["T2", "0", "7", "1", "'=1+1"], ["T3", "0", "", "0", ""]]);
}

#[test]
fn a_file_that_cannot_be_placed_is_refused_with_the_way_out() {
    let counts = "kind = 'coverage-counts', subject = 's1'";
    for (keys, csv, expected) in [
        (BY_SUBJECT, "technique,program,ssr\nA,s1,1\n", "has the column \"program\""),
        (BY_SUBJECT, "technique,subject,ssr\nA,s1,high\n", "paper.csv:2: \"high\""),
        (BY_SUBJECT, "technique,subject,ssr\nA,s1,1\nA,s1,2\n", "paper.csv:3: an earlier row"),
        (BY_SUBJECT, "technique,subject,ssr\nA,s1,1\nA,First,2\n", "paper.csv:3: an earlier row"),
        (BY_SUBJECT, "technique,subject,ssr\nQ,s1,1\n", "paper.csv: no technique labelled \"Q\""),
        (BY_SUBJECT, "technique,metric,mean\nA,speed,1\n", "paper.csv:2: \"speed\" is no metric"),
        (counts, "case,a\nT1,1\n", "no column of paper.csv names the rows"),
        (counts, "test,a\nT1,1\nT1,2\n", "paper.csv:3: an earlier row"),
        (counts, "test,a,b\nT1,1,1\nT1,2,2\n", "paper.csv:3: an earlier row"),
        (counts, "test,a\nT1,1\nt1,2\n", "paper.csv:3: an earlier row"),
        ("kind = 'coverage-counts'", "test,a\nT1,1\n", "holds one table, and this entry gives 2"),
        ("kind = 'diversity', subject = 's1'", "a,b,printed\nT1,T2,1\nT2,T1,0\n", "paper.csv:3: an earlier row"),
        ("kind = 'diversity', subject = 's1'", "a,b,value,remark\nT1,T2,1,odd\n", "if, and only if,"),
        ("kind = 'similarity', subject = 's1'", "a,b,value\nT1,T2,1\n", "if, and only if,"),
        ("kind = 'ranking'", "technique,ssr\nA,1\n", "no use for \"printed\""),
    ] {
        let error = with_printed("tables", keys, csv).unwrap_err().to_string();
        assert!(error.contains(expected) && error.contains("help: "), "{error}");
    }
}
