//! The tutorial, as a reader follows it.

use std::process::Command;

use crate::Folder;

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");

fn blocks(language: &str) -> Vec<&'static str> {
    let opening = format!("```{language}\n");
    TUTORIAL.split(&opening).skip(1).map(|rest| rest.split_once("```").unwrap().0).collect()
}

#[test]
#[ignore = "needs pdflatex"]
fn its_commands_give_its_table_and_a_paper_that_compiles() {
    let folder = Folder::new(&[("order.toml", blocks("toml")[0])]);
    std::os::unix::fs::symlink(concat!(env!("CARGO_MANIFEST_DIR"), "/subjects"), folder.path("subjects")).unwrap();
    for command in blocks("sh") {
        folder.stdout(&command.split_whitespace().skip(1).collect::<Vec<_>>());
    }
    let table = folder.read("paper/tests.md");
    let rows: Vec<&str> = TUTORIAL.lines().filter(|line| line.starts_with('|')).collect();
    assert!(rows.len() > 2 && rows.iter().all(|row| table.contains(row)), "{table}");

    let preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}";
    folder.write("main.tex", &format!("{preamble}\n{}\\end{{document}}", blocks("latex")[0]));
    let mut latex = Command::new("pdflatex");
    let output = latex.args(["-halt-on-error", "main.tex"]).current_dir(folder.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}
