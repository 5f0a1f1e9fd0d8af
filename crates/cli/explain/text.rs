//! An explanation as text for a terminal.

use std::collections::BTreeSet;

use serde_json::json;
use suitelab_model::words::counted;
use suitelab_runner::{
    Change, Ending, Explanation, FileLeft, Invocation, Observed, Runs, SideBySide, TestOracle, printable,
};

use super::conclusion::{conclusion, ending_in_words, noun};

/// Text shows at most so many files, lines of an output or of something less important, and lines of a fault's diff.
const MOST_FILES: usize = 8;
const MOST_LINES: usize = 20;
const FEW_LINES: usize = 8;
const MOST_DIFF_LINES: usize = 40;
const LONGEST_LINE: usize = 300;

pub(super) fn to_text(explanation: &Explanation) -> Vec<String> {
    let Explanation { test, universe, invocation, change, oracle, runs, finding } = explanation;
    let mut page = Page::default();
    page.field("test", [safe(test)]);
    page.field("universe", (!universe.is_empty()).then(|| safe(universe)));
    invocation.iter().for_each(|invocation| page.invocation(invocation));
    change.iter().for_each(|change| page.change(change));
    oracle.iter().for_each(|oracle| page.oracle(oracle));
    let expect = invocation.as_ref().and_then(|invocation| invocation.expect.as_deref());
    match runs {
        Some(Runs::Original(original)) => page.one_run(original, expect),
        Some(Runs::Repeated([first, second])) => page.two_runs(["original", "original again"], [first, second]),
        Some(Runs::Compared { original, faulty, .. }) => {
            page.two_runs(["original", noun(explanation)], [original, faulty])
        }
        None => {}
    }
    page.0.push(String::new());
    page.0.extend(conclusion(explanation).lines().map(|line| printable(line.as_bytes())));
    page.0.extend(finding.outcome().map(|outcome| format!("The dataset has this cell as {}.", json!(outcome))));
    page.0
}

/// Lines with a label in front of each group.
#[derive(Default)]
struct Page(Vec<String>);

impl Page {
    fn field(&mut self, mut label: &str, lines: impl IntoIterator<Item = String>) {
        for line in lines {
            self.0.push(format!("{:<9}{line}", std::mem::take(&mut label)).trim_end().to_owned());
        }
    }

    fn invocation(&mut self, invocation: &Invocation) {
        self.field("command", [invocation.command.clone()]);
        self.field("stdin", first_lines(&invocation.stdin, FEW_LINES));
        self.field("cwd", (!invocation.cwd.is_empty()).then(|| safe(&invocation.cwd)));
        self.field("files", first_lines(invocation.files.join("\n").as_bytes(), MOST_FILES));
    }

    fn change(&mut self, change: &Change) {
        match change {
            Change::Mutant { name, line, function, source, original, replacement, .. } => {
                self.field("mutant", [safe(format!("{name} in {function}"))]);
                self.field("", source.iter().map(|source| safe(format!("line {line}: {}", source.trim()))));
                self.field("", [safe(format!("- {original}")), safe(format!("+ {replacement}"))]);
            }
            Change::Fault { name, diff } => {
                self.field("fault", [safe(name)]);
                self.field("", first_lines(diff.replace('\t', "    ").as_bytes(), MOST_DIFF_LINES));
            }
        }
    }

    fn oracle(&mut self, oracle: &TestOracle) {
        self.field("oracle", [oracle.channels.join(", ")]);
        let channels = oracle.unsteady.iter().map(|channel| channel.to_string());
        let parts = channels.chain(oracle.unsteady_files.iter().map(|file| format!("the content of {}", safe(file))));
        self.field(
            "",
            parts.take(MOST_FILES).map(|part| format!("leaves out {part}, where runs of the original differ")),
        );
    }

    fn one_run(&mut self, run: &Observed, expect: Option<&str>) {
        self.0.push(String::new());
        self.field("original", [ending_in_words(run.ending)]);
        self.field("steps", run.steps.map(|steps| steps.to_string()));
        match expect.filter(|expect| run.ending.is_own() && expect.as_bytes() != run.stdout) {
            Some(expect) => {
                self.field("stdout", [columns("expected", ' ', "printed")]);
                self.field("", side_by_side(expect.as_bytes(), &run.stdout));
            }
            None => self.field("stdout", first_lines(&run.stdout, MOST_LINES)),
        }
        self.field("stderr", first_lines(&run.stderr, MOST_LINES));
        for (path, file) in run.files.iter().take(MOST_FILES) {
            self.field("file", [format!("{}: {}", safe(path), file_in_words(Some(file)))]);
            self.field("", first_lines(&file.content, FEW_LINES));
        }
        self.more_files(run.files.len());
    }

    fn two_runs(&mut self, titles: [&str; 2], runs: [&Observed; 2]) {
        let compared = |[left, right]: [String; 2]| columns(&left, if left == right { ' ' } else { '|' }, &right);
        let [left, right] = runs;
        self.0.push(String::new());
        self.field("", [columns(titles[0], ' ', titles[1])]);
        self.field("status", [compared(runs.map(|run| ending_in_words(run.ending)))]);
        self.field(
            "steps",
            left.steps.zip(right.steps).map(|(left, right)| columns(&left.to_string(), ' ', &right.to_string())),
        );
        // What a stopped run has left is not compared. Its stderr may hold a sanitizer's report.
        if !left.ending.is_own() || !right.ending.is_own() {
            self.field("stdout", first_lines(&left.stdout, FEW_LINES));
            if right.ending == Ending::Sanitized {
                let report =
                    lines_of(&right.stderr).zip(lines_of(&left.stderr).map(Some).chain(std::iter::repeat(None)));
                let report = report.skip_while(|(line, original)| Some(*line) == *original).flat_map(|(line, _)| line);
                self.field("report", first_lines(&report.copied().collect::<Vec<u8>>(), MOST_LINES));
            }
            return;
        }
        self.field("stdout", side_by_side(&left.stdout, &right.stdout));
        self.field("stderr", side_by_side(&left.stderr, &right.stderr));
        let mut paths = Vec::from_iter(left.files.keys().chain(right.files.keys()).collect::<BTreeSet<_>>());
        paths.sort_by_key(|path| left.files.get(*path) == right.files.get(*path));
        for &path in paths.iter().take(MOST_FILES) {
            let files = runs.map(|run| run.files.get(path));
            self.field("file", [safe(path), compared(files.map(file_in_words))]);
            let [left, right] = files.map(|file| file.map_or(&[][..], |file| &file.content));
            self.field("", if left == right { Vec::new() } else { side_by_side(left, right) });
        }
        self.more_files(paths.len());
    }

    fn more_files(&mut self, all: usize) {
        self.field("", (all > MOST_FILES).then(|| format!("(and {})", counted(all - MOST_FILES, "more file"))));
    }
}

fn file_in_words(file: Option<&FileLeft>) -> String {
    const TYPE_BITS: u32 = 0o170_000;
    let Some(file) = file else { return "(no such file)".into() };
    match file.mode & TYPE_BITS {
        0o040_000 => "(a folder)".into(),
        0o120_000 => "(a link)".into(),
        _ => format!("({}, mode {:o})", counted(file.size as usize, "byte"), file.mode & !TYPE_BITS),
    }
}

/// A row of our own words, in the columns of [`SideBySide`].
fn columns(left: &str, mark: char, right: &str) -> String {
    format!("{left:<width$} {mark} {right}", width = SideBySide::WIDTH)
}

fn side_by_side(left: &[u8], right: &[u8]) -> Vec<String> {
    let SideBySide { lines_before, rows, lines_after, first_difference } = SideBySide::new(left, right);
    if first_difference.is_none() && lines_after != [0, 0] {
        return vec![format!("(all {} alike)", counted(rows.len() + lines_after[0], "line"))];
    }
    let mut lines = Vec::from_iter((lines_before > 0).then(|| format!("({} alike)", counted(lines_before, "line"))));
    lines.extend(rows.iter().map(|row| format!("{} {} {}", row.left, row.mark, row.right)));
    if lines_after != [0, 0] {
        let [left, right] = lines_after.map(more_lines);
        lines.push(columns(&left, ' ', &right));
    }
    if let Some(offset) = first_difference {
        let line = 1 + left[..offset].iter().filter(|byte| **byte == b'\n').count();
        let sizes = format!("; the sizes are {} and {}", left.len(), counted(right.len(), "byte"));
        let sizes = if left.len() == right.len() { "" } else { &sizes };
        lines.push(format!("(first difference in line {line}, at byte {}{sizes})", offset + 1));
    }
    lines
}

fn lines_of(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|byte| *byte == b'\n')
}

fn first_lines(text: &[u8], most: usize) -> Vec<String> {
    let shown = lines_of(text).take(most).map(|line| safe(line.strip_suffix(b"\n").unwrap_or(line)));
    shown.chain(lines_of(text).count().checked_sub(most).filter(|more| *more > 0).map(more_lines)).collect()
}

fn more_lines(count: usize) -> String {
    if count == 0 { String::new() } else { format!("(and {})", counted(count, "more line")) }
}

/// The start of a user's text or a program's output, such that it cannot steer the terminal.
fn safe(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref();
    printable(&text[..text.len().min(LONGEST_LINE)]) + if text.len() > LONGEST_LINE { "…" } else { "" }
}
