//! Times as reporters write them, which may follow the machine's locale.

use std::collections::HashSet;

use suitelab_model::{Error, Result};

/// Longer times are damage, and their sums could overflow.
const MAX_SECONDS: f64 = 1e12;

/// Whether `whole` is digits in groups, such as `1,234,567`.
fn is_grouped(whole: &str, separator: char) -> bool {
    whole.split_once(separator).is_some_and(|(head, tail)| {
        let digits = whole.chars().all(|letter| letter.is_ascii_digit() || letter == separator);
        digits
            && (1..=3).contains(&head.len())
            && !head.starts_with('0')
            && tail.split(separator).all(|group| group.len() == 3)
    })
}

/// The last point or comma, unless it could separate thousands.
pub(super) fn decimal_mark(time: &str) -> Option<char> {
    time.chars().rfind(|letter| matches!(letter, '.' | ',')).filter(|&mark| !is_grouped(time, mark))
}

/// `marks` are the decimal marks that other times show beyond doubt.
pub(super) fn seconds(time: &str, marks: &HashSet<char>) -> Result<f64> {
    let (point, comma) = (marks.contains(&'.'), marks.contains(&','));
    let mark = match (decimal_mark(time), time.matches('.').count(), time.matches(',').count()) {
        (Some(mark), ..) => mark,
        (None, 2.., _) => ',',
        (None, 0, 0 | 2..) => '.',
        (None, 1, _) if point || !comma => '.',
        (None, 0, _) if point != comma => {
            if point {
                '.'
            } else {
                ','
            }
        }
        _ => {
            let error = Error::input(format!("the time \"{time}\" could have a decimal mark or a thousands separator"));
            return Err(
                error.help("run the tests in an English locale, or import the report together with others of its run")
            );
        }
    };
    let separator = if mark == '.' { ',' } else { '.' };
    let (whole, fraction) = time.split_at(time.find(mark).unwrap_or(time.len()));
    let whole = if is_grouped(whole, separator) { whole.replace(separator, "") } else { whole.to_owned() };
    let seconds = (whole + &fraction.replacen(mark, ".", 1)).parse::<f64>().ok();
    seconds
        .filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds))
        .ok_or_else(|| Error::input(format!("the time \"{time}\" is not a number of seconds")).help(super::OTHER_COSTS))
}
