//! The optional header of a plain trace.

use suitelab_formats::names_time;
use suitelab_model::{Error, Result};

const TESTS: [&str; 5] = ["test", "test case", "testcase", "test name", "test_name"];
const MESSAGES: [&str; 5] = ["message", "step", "keyword", "event", "action"];
const OTHER_UNITS: [&str; 10] =
    ["ms", "millis", "milliseconds", "us", "µs", "microseconds", "ns", "nanoseconds", "min", "minutes"];

/// Where the fields stand.
pub(super) struct Header {
    test: usize,
    message: usize,
    seconds: Option<usize>,
    pub(super) width: usize,
}

impl Header {
    /// The header that a line is, if it is one. Files that were joined have one further down too, where only a
    /// third name tells it from a message.
    pub(super) fn of(cells: &[&str], is_first: bool) -> Result<Option<Self>> {
        let find = |names: &[&str]| {
            names.iter().find_map(|name| cells.iter().position(|cell| cell.eq_ignore_ascii_case(name)))
        };
        let is_name = |cell: &&str| cell.starts_with(char::is_alphabetic) && *cell != "NA";
        let may_be_header = cells.iter().all(is_name) && (is_first || cells.len() > 2);
        let Some(test) = may_be_header.then(|| find(&TESTS)).flatten() else { return Ok(None) };
        let seconds = cells.iter().position(|cell| names_time(cell) || names_other_unit(cell));
        if let Some(name) = seconds.map(|column| cells[column]).filter(|name| names_other_unit(name)) {
            let error = Error::input(format!("the header says {name:?}, and times are read as seconds"));
            return Err(error.help("convert the times, and head their column \"seconds\""));
        }
        match find(&MESSAGES) {
            // Under a header of two names, a line may still end in its seconds.
            Some(message) if cells.len() == 2 => Ok(Some(Self { test, message, seconds: Some(2), width: 2 })),
            Some(message) => Ok(Some(Self { test, message, seconds, width: cells.len() })),
            None if is_first && seconds.is_some() => {
                Err(Error::input("the header names no column of messages").help("head that column \"message\""))
            }
            None => Ok(None),
        }
    }

    /// A line's test, message and seconds.
    pub(super) fn fields<'a>(&self, cells: &[&'a str]) -> Vec<&'a str> {
        let field = |column: Option<usize>| column.and_then(|column| cells.get(column).copied()).unwrap_or_default();
        [Some(self.test), Some(self.message), self.seconds].map(field).to_vec()
    }

    /// Names the columns that are not read.
    pub(super) fn warning(&self, names: &[&str]) -> Option<String> {
        let is_read = |column: usize| [Some(self.test), Some(self.message), self.seconds].contains(&Some(column));
        let others: Vec<&str> =
            (0..self.width).filter(|&column| !is_read(column)).map(|column| names[column]).collect();
        (!others.is_empty())
            .then(|| format!("passed over the columns {}; head the one with durations \"seconds\"", others.join(", ")))
    }
}

/// Whether a column's name is such as `ms` or `time (ms)`.
fn names_other_unit(name: &str) -> bool {
    let lower = name.to_lowercase();
    OTHER_UNITS.contains(&lower.as_str())
        || names_time(name)
            && lower.split(|letter: char| !letter.is_alphabetic()).any(|word| OTHER_UNITS.contains(&word))
}
