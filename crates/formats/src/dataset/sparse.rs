//! The sparse form of a matrix: line N lists the ids that test N covers, and as `?id` those never run.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use suitelab_model::{Error, Matrix, Result};

use super::ids::Ids;
use crate::lines_of;

pub(super) const UNKNOWN: char = '?';

/// Reads the matrix. Its columns are the `declared` ids or, without those, the ids in the file.
pub(super) fn read(path: &Path, text: String, declared: Option<Vec<String>>) -> Result<Matrix> {
    if text.contains('\0') {
        return Err(Error::input("this is not UTF-8 text").in_file(path).help("save it as UTF-8"));
    }
    let lines: Vec<&str> = lines_of(&text).collect();
    let mut ids = Ids::new(declared.as_deref().unwrap_or_default(), text.len());
    let (mut ones, mut unknown) = (Lists::default(), Lists::default());
    let (mut covered, mut never_run) = (Vec::new(), Vec::new());
    for (line, mut rest) in (1..).zip(lines.iter().copied()) {
        while !rest.is_empty() {
            rest = ids.take_familiar(rest, &mut covered).trim_start();
            let word;
            (word, rest) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
            if !word.is_empty() {
                let (id, row) = word.strip_prefix(UNKNOWN).map_or((word, &mut covered), |id| (id, &mut never_run));
                row.push(ids.number(id, || check_new_id(id, declared.is_some()).map_err(|e| e.at(path, line)))?);
            }
        }
        if !never_run.is_empty() {
            covered.sort_unstable();
            never_run.retain(|column| covered.binary_search(column).is_err());
        }
        ones.push(&mut covered);
        unknown.push(&mut never_run);
    }
    let columns = match declared {
        Some(ref columns) => columns.clone(),
        None => {
            check_shape(path, &lines)?;
            let (names, columns) = ids.into_sorted();
            for cells in [&mut ones.cells, &mut unknown.cells] {
                cells.iter_mut().for_each(|cell| *cell = columns[*cell as usize]);
            }
            names
        }
    };
    // The text is the largest thing in memory, and need not be there beside the matrix.
    drop(text);
    Ok(Matrix::new(columns, ones.iter()).with_unknown(unknown.iter()))
}

/// One list a line, end to end.
#[derive(Default)]
struct Lists {
    cells: Vec<u32>,
    spans: Vec<Range<usize>>,
}

impl Lists {
    /// Moves the cells of `list` here.
    fn push(&mut self, list: &mut Vec<u32>) {
        self.spans.push(self.cells.len()..self.cells.len() + list.len());
        self.cells.append(list);
    }

    fn iter(&self) -> impl Iterator<Item = impl Iterator<Item = u32>> {
        self.spans.iter().map(|span| self.cells[span.clone()].iter().copied())
    }
}

fn check_new_id(id: &str, declared: bool) -> Result<()> {
    if declared {
        let error = Error::input(format!("\"{id}\" is not in the matrix's list of columns under details/"));
        return Err(error.help("add it there, or remove that list"));
    }
    if id.is_empty() {
        return Err(Error::input("a ? stands alone").help("write ?7 where the test was never run on id 7"));
    }
    if id.contains([',', ';']) {
        let error = Error::input(format!("the id \"{id}\" holds a comma or a semicolon"));
        return Err(error.help("separate ids by spaces; a table with a header belongs in a .csv file"));
    }
    Ok(())
}

/// Any text is a list of ids, so what is more likely something else must be refused here.
fn check_shape(path: &Path, lines: &[&str]) -> Result<()> {
    let filled: Vec<(usize, &str)> =
        (1..).zip(lines.iter().copied()).filter(|(_, line)| !line.trim().is_empty()).collect();
    let [(top, first), body @ ..] = filled.as_slice() else { return Ok(()) };
    let Some((_, last)) = body.last() else { return Ok(()) };
    let width = last.split_whitespace().count();
    let is_row = |line: &str| {
        line.split_whitespace().skip(1).all(|cell| ["0", "1"].contains(&cell))
            && line.split_whitespace().count() == width
    };
    let repeats = |line: &str| line.split_whitespace().collect::<HashSet<_>>().len() < width;
    if body.iter().all(|(_, line)| is_row(line)) && body.iter().any(|(_, line)| repeats(line)) {
        let error = Error::input("this is a table of 0 and 1, and a .txt file lists the ids that each test covers");
        return Err(error
            .in_file(path)
            .help("save it as a .csv file with the header test,R1,R2,… and a name on each row"));
    }
    let is_number = |word: &str| word.trim_start_matches(UNKNOWN).parse::<f64>().is_ok();
    let numbers_from = |line: &str, start| line.split_whitespace().skip(start).all(is_number);
    let is_titled = || body.iter().all(|(_, line)| numbers_from(line, 0));
    let is_named = || width > 1 && filled.iter().all(|(_, line)| numbers_from(line, 1));
    match first.split_whitespace().find(|word| !is_number(word)) {
        Some(word) if is_titled() || is_named() => {
            let error =
                Error::input(format!("\"{word}\" seems to be a title or a test's name, as the ids are numbers"));
            Err(error.at(path, *top).help("keep only ids here, one line a test; tests.csv names the lines"))
        }
        _ => Ok(()),
    }
}

/// Whether the sparse form can hold the matrix, and in less room than the dense one.
pub(super) fn fits(matrix: &Matrix) -> bool {
    let is_word = |id: &String| {
        !id.is_empty()
            && !id.starts_with([UNKNOWN, '\u{feff}'])
            && !id.contains(|it: char| it.is_whitespace() || it == '\0')
    };
    let mostly_known = matrix.unknown().is_none_or(|cells| 4 * cells.ones() < matrix.len() * matrix.width());
    mostly_known && matrix.columns().iter().all(is_word)
}

pub(super) fn write(matrix: &Matrix) -> String {
    let words: Vec<String> = matrix.columns().iter().map(|id| format!("{id} ")).collect();
    let bytes = words.iter().zip(matrix.column_counts()).map(|(word, tests)| word.len() * tests as usize);
    let mut text = String::with_capacity(bytes.sum::<usize>() + matrix.len());
    for test in 0..matrix.len() {
        matrix.row(test).iter().for_each(|&column| text.push_str(&words[column as usize]));
        for &column in matrix.unknown().map_or(&[][..], |cells| cells.row(test)) {
            text.push(UNKNOWN);
            text.push_str(&words[column as usize]);
        }
        if text.ends_with(' ') {
            text.pop();
        }
        text.push('\n');
    }
    text
}
