//! A table's column of costs.

use suitelab_model::{Error, Result};

use super::{Origin, Table, sums};
use crate::Row;

const COSTS: [&str; 2] = ["cost", "costs"];
const TIMES: [&str; 8] = ["time", "times", "duration", "durations", "runtime", "elapsed", "seconds", "secs"];
/// What may stand beside those words, as in `mean_run_time_ms`.
const BESIDE: [&str; 23] = [
    "test",
    "run",
    "running",
    "exec",
    "execution",
    "wall",
    "cpu",
    "mean",
    "avg",
    "average",
    "median",
    "in",
    "s",
    "sec",
    "ms",
    "millis",
    "milliseconds",
    "us",
    "µs",
    "ns",
    "min",
    "minutes",
    "taken",
];
const MEANS: [&str; 3] = ["mean", "average", "avg"];

/// Whether a name, without its unit, has one of the `nouns` and no word that changes its meaning.
fn is_named(name: &str, nouns: &[&str]) -> bool {
    let mut spaced = String::new();
    for letter in name.split(['(', '[']).next().unwrap_or_default().chars() {
        let starts_word = letter.is_uppercase() && spaced.ends_with(char::is_lowercase);
        spaced.extend(starts_word.then_some(' ').into_iter().chain([letter]));
    }
    let spaced = spaced.to_lowercase();
    let mut words = spaced.split([' ', '_', '-', '/', '.']).filter(|word| !word.is_empty());
    words.clone().any(|word| nouns.contains(&word))
        && words.all(|word| nouns.contains(&word) || TIMES.contains(&word) || BESIDE.contains(&word))
}

/// Whether a name is such as `cost` or `Costs (ms)`.
pub(crate) fn names_cost(name: &str) -> bool {
    is_named(name, &COSTS)
}

/// Whether a column's name is such as `time`, `Duration (s)` or `execTimeMs`.
pub fn names_time(name: &str) -> bool {
    is_named(name, &TIMES)
}

impl Table {
    /// The column that is named for costs, else the one that is named for times.
    pub(crate) fn cost_column(&self) -> Result<Option<usize>> {
        let header = self.sheet.header();
        let kinds: [fn(&str) -> bool; 3] = [|name| name.eq_ignore_ascii_case("cost"), names_cost, names_time];
        for is_of_kind in kinds {
            let mut found = self.columns.iter().copied().filter(|&column| is_of_kind(&header[column]));
            match (found.next(), found.next()) {
                (Some(first), Some(second)) => {
                    let problem = format!("the costs could be \"{}\" or \"{}\"", header[first], header[second]);
                    return Err(self.sheet.header_error(problem).help("name the right column \"cost\""));
                }
                (Some(only), None) => return Ok(Some(only)),
                _ => {}
            }
        }
        Ok(None)
    }

    /// The tests and their costs, from a table that is meant to hold costs.
    pub(crate) fn costs(&self) -> Result<(Vec<String>, Vec<f64>)> {
        let none = || self.sheet.header_error("no column is named \"cost\"").help("rename the one with the costs");
        let column = match self.columns[..] {
            [only] => only,
            _ => self.cost_column()?.ok_or_else(none)?,
        };
        self.costs_in(column)
    }

    /// The tests, and their costs from this column.
    pub(crate) fn costs_in(&self, column: usize) -> Result<(Vec<String>, Vec<f64>)> {
        let cost = |row: &Row| {
            let cost = row.number(column).ok().flatten().filter(|&cost| cost >= 0.0);
            let name = &self.sheet.header()[column];
            let help = format!("give every test a cost of 0 or more, or rename \"{name}\" if it holds no costs");
            let invalid =
                || row.error(format!("the cost of \"{}\" is \"{}\"", row.cell(0), row.cell(column))).help(help);
            // What looks like a number has the more exact message.
            cost.ok_or_else(|| {
                row.number(column).err().filter(|_| is_numeral(row.cell(column))).unwrap_or_else(invalid)
            })
        };
        let (tests, costs) = self.named_rows(cost)?;
        if self.origin != Origin::Written {
            check_summaries(&tests, &costs).map_err(|error| error.in_file(self.sheet.path()))?;
        }
        Ok((tests, costs))
    }
}

fn is_numeral(cell: &str) -> bool {
    cell.starts_with(|letter: char| letter.is_ascii_digit()) && !cell.contains([':', '-', '/'])
}

/// A test may be named `sum` or `mean`, but would hardly cost just the sum or the mean of the others.
fn check_summaries(tests: &[String], costs: &[f64]) -> Result<()> {
    let is_mean = |name: &str| sums::has_word(name, &MEANS);
    let rows = tests.iter().zip(costs.iter().copied());
    let (doubtful, others): (Vec<_>, Vec<_>) = rows.partition(|(name, _)| sums::may_be_sum(name) || is_mean(name));
    let sum: f64 = others.iter().map(|(_, cost)| cost).sum();
    // Where all tests cost the same, each costs the mean.
    let varies = others.iter().any(|(_, cost)| *cost != others[0].1);
    for (name, cost) in doubtful {
        let (what, expected) = if is_mean(name) { ("mean", sum / others.len() as f64) } else { ("sum", sum) };
        if others.len() > 1 && (varies || !is_mean(name)) && (expected - cost).abs() < cost / 100.0 {
            return Err(Error::input(format!("the row \"{name}\" seems to be a {what} of the others")).help(sums::HELP));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_known_by_their_words_and_not_by_a_part_of_one() {
        for name in ["time", "Time (ms)", "duration_s", "execTimeMs", "Run time [s]", "SECONDS", "elapsed.time"] {
            assert!(names_time(name) && !names_cost(name), "{name}");
        }
        for name in ["timeout", "timestamp", "start_time", "partial_cost", "times_failed", "ms", "test", ""] {
            assert!(!names_time(name) && !names_cost(name), "{name}");
        }
    }
}
