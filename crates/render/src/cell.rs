//! A table's typed cells, and how each reads on a page and in a data file.

use crate::Listing;

/// One value of a table. Strings, counts and yes or no convert with `into()`; `None` and NaN are missing.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub(crate) value: Value,
    pub(crate) emphasised: bool,
    pub(crate) disagrees: bool,
    pub(crate) link: Option<String>,
    pub(crate) listing: Option<Box<Listing>>,
    pub(crate) notes: Vec<String>,
    /// What a paper prints in its place.
    pub(crate) beside: Option<Box<Cell>>,
    pub(crate) is_printed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Text(String),
    Count(usize),
    Number(f64, usize),
    Probability(f64),
    Missing,
}

/// Stands for a missing value on a page.
const MISSING: &str = "–";

impl Cell {
    fn new(value: Value) -> Self {
        let (link, listing, notes, beside) = Default::default();
        Self { value, emphasised: false, disagrees: false, link, listing, notes, beside, is_printed: false }
    }

    /// Plain text.
    pub fn text(text: impl Into<String>) -> Self {
        Self::new(Value::Text(text.into()))
    }

    /// A number, shown with `digits` decimals. CSV keeps ten significant digits.
    pub fn number(value: impl Into<Option<f64>>, digits: usize) -> Self {
        Self::new(present(value.into()).map_or(Value::Missing, |value| Value::Number(value, digits)))
    }

    /// A number whose sign matters, such as an effect or an end of its interval. It gets more than `digits` decimals
    /// where those would show it as zero.
    pub fn signed(value: impl Into<Option<f64>>, digits: usize) -> Self {
        /// What is still zero at this many decimals is rounding noise.
        const MOST: usize = 9;
        let value = value.into();
        let shows = |&digits: &usize| value.is_some_and(|value| fixed(value, digits) != fixed(0.0, digits));
        Self::number(value, (digits..=MOST).find(shows).unwrap_or(digits))
    }

    /// A p-value, shown with three decimals or as `< 0.001`. CSV keeps ten significant digits.
    pub fn p_value(value: impl Into<Option<f64>>) -> Self {
        Self::new(present(value.into()).map_or(Value::Missing, Value::Probability))
    }

    /// No value: a dash on a page, an empty field in CSV.
    pub fn missing() -> Self {
        Self::new(Value::Missing)
    }

    /// Sets the cell in bold if `yes`, as for the best of a row.
    #[must_use]
    pub fn emphasised(mut self, yes: bool) -> Self {
        self.emphasised = yes;
        self
    }

    /// Marks the cell, if `yes`, as disagreeing with what it is compared to. The caption should say what that is.
    #[must_use]
    pub fn disagrees(mut self, yes: bool) -> Self {
        self.disagrees = yes;
        self
    }

    /// Links the cell, on the page only, to a relative path or an anchor.
    #[must_use]
    pub fn link(mut self, target: impl Into<String>) -> Self {
        self.link = Some(target.into());
        self
    }

    /// Links the cell to a listing, which the page writes under `sources/`, named after its title.
    #[must_use]
    pub fn listing(mut self, listing: Listing) -> Self {
        self.listing = Some(Box::new(listing));
        self
    }

    /// Adds a line in small type under the value. CSV leaves it out, so give such a table [data](crate::Table::data).
    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Marks the cell as a paper's value, and not ours.
    #[must_use]
    pub fn printed(mut self) -> Self {
        self.is_printed = true;
        self
    }

    /// Gives the cell a paper's value, for [`Table::with_printed`](crate::Table::with_printed) to set beside it.
    pub fn set_beside(&mut self, printed: Self) {
        self.beside = Some(Box::new(printed.printed()));
    }

    /// Whether it holds text, and no number.
    pub fn is_text(&self) -> bool {
        matches!(self.value, Value::Text(_))
    }

    /// Whether it is set as text, which a number is too if it has notes.
    pub(crate) fn has_words(&self) -> bool {
        self.is_text() || !self.notes.is_empty()
    }

    /// The value and its notes, on one line.
    pub(crate) fn shown_with_notes(&self) -> String {
        [self.shown()].iter().chain(&self.notes).map(String::as_str).collect::<Vec<_>>().join("; ")
    }

    /// The value rounded for reading.
    pub fn shown(&self) -> String {
        match self.value {
            Value::Text(ref text) => text.clone(),
            Value::Count(value) => value.to_string(),
            Value::Number(value, digits) => fixed(value, digits),
            Value::Probability(p) if p < 0.001 => "< 0.001".to_owned(),
            Value::Probability(p) => p_value(p),
            Value::Missing => MISSING.to_owned(),
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::text(text)
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::text(text)
    }
}

impl From<&String> for Cell {
    fn from(text: &String) -> Self {
        Self::text(text)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::new(Value::Count(count))
    }
}

impl From<bool> for Cell {
    fn from(yes: bool) -> Self {
        Self::text(if yes { "yes" } else { "no" })
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or_else(Self::missing, Into::into)
    }
}

fn present(value: Option<f64>) -> Option<f64> {
    value.filter(|value| !value.is_nan())
}

/// Three decimals, or more where three would put `p` on a customary significance level that it does not equal.
fn p_value(p: f64) -> String {
    let misleads = |text: &str| text.parse().is_ok_and(|shown| [0.01, 0.05, 0.1].contains(&shown) && shown != p);
    (3..=6).map(|digits| fixed(p, digits)).find(|text| !misleads(text)).unwrap_or_else(|| fixed(p, 3))
}

/// `value` with `digits` decimals. Halves round away from zero, as in a spreadsheet, and zero has no sign.
pub(crate) fn fixed(value: f64, digits: usize) -> String {
    let digits = digits.min(15);
    // A few units in the last place carry a half, such as 0.125 or the double just under 1.005, past the tie.
    let nudged = if value.abs() < 10f64.powi(12 - digits as i32) { value * (1.0 + 4.0 * f64::EPSILON) } else { value };
    let text = format!("{nudged:.digits$}");
    match text.strip_prefix('-') {
        Some(rest) if rest.bytes().all(|byte| matches!(byte, b'0' | b'.')) => rest.to_owned(),
        _ => text,
    }
}

/// `value` to ten significant digits, which hides the last bits in which machines' arithmetic may differ.
pub(crate) fn significant(value: f64) -> String {
    let rounded = format!("{value:.9e}").parse().unwrap_or(value) + 0.0;
    if rounded == 0.0 || (1e-5..1e15).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_round_as_in_a_spreadsheet() {
        let cases = [(0.125, 2, "0.13"), (2.5, 0, "3"), (1.005, 2, "1.01"), (-0.125, 2, "-0.13"), (-0.001, 1, "0.0")];
        for (value, digits, shown) in cases {
            assert_eq!(Cell::number(value, digits).shown(), shown);
        }
        assert_eq!(Cell::number(0.124_999_999, 2).shown(), "0.12");
        assert_eq!(Cell::number(4e15, 0).shown(), "4000000000000000");
        assert_eq!(Cell::number(f64::NAN, 2), Cell::missing());
    }

    #[test]
    fn a_signed_number_is_shown_as_zero_only_if_it_is() {
        let cases =
            [(-0.04, "-0.04"), (0.0004, "0.0004"), (-0.05, "-0.1"), (2.25, "2.3"), (0.0, "0.0"), (-1e-14, "0.0")];
        for (value, shown) in cases {
            assert_eq!(Cell::signed(value, 1).shown(), shown);
        }
    }

    #[test]
    fn p_values_stay_on_their_side_of_a_significance_level() {
        let cases = [(0.0624, "0.062"), (0.0009, "< 0.001"), (0.0496, "0.0496"), (0.05004, "0.05004"), (0.05, "0.050")];
        for (p, shown) in cases {
            assert_eq!(Cell::p_value(p).shown(), shown);
        }
    }

    #[test]
    fn data_keeps_ten_significant_digits() {
        let cases =
            [(2.0 / 3.0, "0.6666666667"), (0.1 + 0.2, "0.3"), (-0.0, "0"), (1.5e-200, "1.5e-200"), (50.0, "50")];
        for (value, text) in cases {
            assert_eq!(significant(value), text);
        }
    }
}
