//! Fault matrices of the Software-artifact Infrastructure Repository.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use suitelab_model::{Dataset, Error, Matrix, Result};

use super::Imported;
use crate::test_list::UNIVERSE;
use crate::{lines_of, read_text};

/// The most tests, and the most versions.
const LIMIT: usize = 10_000_000;
const LAYOUT: &str = "a SIR fault matrix has the count of versions, the count of tests, the universe's lines, then for \
                      each test `unitestN:` and for each version `vN:` and 0 or 1";

/// Reads one SIR fault matrix. Line N of its universe is the test `tN`, as when that universe is measured, and the
/// faults are `v1`, `v2`, ….
pub fn sir(paths: &[PathBuf]) -> Result<Imported> {
    let [path] = paths else {
        let error = Error::input(format!("this format takes one file, not {}", paths.len()));
        return Err(error.help("import each version's matrix into a dataset of its own"));
    };
    let text = read_text(path)?;
    let mut lines = lines_of(&text).zip(1..).skip_while(|(text, _)| text.trim().is_empty());
    let (versions, _) = count(path, lines.next(), "versions")?;
    let (tests, line) = count(path, lines.next(), "tests")?;
    let universe: Vec<String> = lines.by_ref().take(tests).map(|(text, _)| text.trim().to_owned()).collect();
    let mut words = Words {
        path,
        line: line + universe.len(),
        words: lines.flat_map(|(text, line)| {
            text.split([':', ' ', '\t']).filter(|word| !word.is_empty()).map(move |word| (word, line))
        }),
    };

    // SIR sorts both as text, v1, v10, v11, …, so each is found by its number.
    let (mut rows, mut seen_versions) = (BTreeMap::new(), HashSet::new());
    for _ in 0..tests {
        let test = words.numbered("unitest", 0..=tests - 1, |test| !rows.contains_key(&test))?;
        let mut detected = Vec::new();
        seen_versions.clear();
        for _ in 0..versions {
            let version = words.numbered("v", 1..=versions, |version| seen_versions.insert(version))?;
            if words.expect("0 or 1", |word| ["0", "1"].contains(&word).then_some(word == "1"))? {
                detected.push(version as u32 - 1);
            }
        }
        rows.insert(test, detected);
    }
    if let Some((_, line)) = words.words.next() {
        return Err(Error::input(format!("the file goes on after its {tests} tests")).at(path, line).help(LAYOUT));
    }
    let mut dataset = Dataset::new((1..=tests).map(|line| format!("t{line}")).collect());
    let names = (1..=versions).map(|version| format!("v{version}")).collect();
    dataset.faults = Some(Matrix::new(names, rows.into_values()));
    dataset.attributes.insert(UNIVERSE.into(), universe);
    Ok(dataset.into())
}

/// The number on a line such as `7 listversions`, and that line.
fn count(path: &Path, line: Option<(&str, usize)>, what: &str) -> Result<(usize, usize)> {
    let (text, line) = line.unwrap_or(("", 1));
    let number = text.split_whitespace().next().and_then(|word| word.parse().ok());
    number.filter(|number| (1..=LIMIT).contains(number)).map(|number| (number, line)).ok_or_else(|| {
        Error::input(format!("expected the count of {what}, from 1 to {LIMIT}")).at(path, line).help(LAYOUT)
    })
}

struct Words<'a, W> {
    path: &'a Path,
    words: W,
    line: usize,
}

impl<'a, W: Iterator<Item = (&'a str, usize)>> Words<'a, W> {
    /// The number in a word such as `v7`, which must be in the range and new.
    fn numbered(
        &mut self,
        prefix: &str,
        range: RangeInclusive<usize>,
        is_new: impl FnOnce(usize) -> bool,
    ) -> Result<usize> {
        let number = |word: &str| {
            let (_, digits) =
                word.split_at_checked(prefix.len()).filter(|(head, _)| head.eq_ignore_ascii_case(prefix))?;
            digits.parse().ok().filter(|number| range.contains(number))
        };
        let number =
            self.expect(format_args!("one of {prefix}{} to {prefix}{}", range.start(), range.end()), number)?;
        let repeated = || Error::input(format!("{prefix}{number} comes a second time")).at(self.path, self.line);
        if is_new(number) { Ok(number) } else { Err(repeated().help(LAYOUT)) }
    }

    /// What `read` makes of the next word.
    fn expect<T>(&mut self, expected: impl Display, read: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let found = match self.words.next() {
            Some((word, line)) => {
                self.line = line;
                match read(word) {
                    Some(value) => return Ok(value),
                    None => format!("{:?}", word.chars().take(40).collect::<String>()),
                }
            }
            None => "the end of the file".to_owned(),
        };
        Err(Error::input(format!("expected {expected}, not {found}")).at(self.path, self.line).help(LAYOUT))
    }
}
