//! A trace's repeats by their length.

use std::ops::RangeInclusive;

use suitelab_experiment::{OfLength, Search};
use suitelab_model::{Error, Result};
use suitelab_render::{Axis, BarChart, BarPanel, BarSeries, Scatter, ScatterSeries};

use crate::piece::{Piece, one_of};
use crate::scope::Scope;
use crate::tables::traces::traced;
use crate::words::{self, counted};

kinds! {
    /// The occurrences of a trace's repeats, by their length.
    Kind::figure("repeat-lengths", Once(lengths)).takes(&[Key::Subjects, Key::Mode]);
    /// The mean duration of a trace's repeats, by their length.
    Kind::figure("repeat-durations", Once(durations)).takes(&[Key::Subjects, Key::Mode]);
}

const LENGTH: &str = "Length of the repeat (messages)";

/// Draws each selected search of each selected trace.
fn each_search(scope: &Scope, draw: impl Fn(&Search) -> Piece) -> Result<Vec<Piece>> {
    let mut pieces = Vec::new();
    for (subject, findings) in traced(scope)? {
        let is_selected = |search: &&Search| scope.exhibit.mode.is_none_or(|mode| mode.name() == search.mode);
        let searches: Vec<&Search> = findings.searches.iter().filter(is_selected).collect();
        if searches.is_empty() {
            let error =
                Error::input(format!("{} was searched in the {} mode only", subject.name, findings.searches[0].mode));
            return Err(error.help("list it once more under [[traces]] with that mode and another name, and select it"));
        }
        for search in &searches {
            let mut piece = draw(search).about(one_of(&searches, &search.mode));
            piece.reading +=
                &format!(" Only repeats of at least {} were sought.", counted(findings.min_length, "message"));
            pieces.push(piece.about(one_of(&scope.results.subjects, &*subject.name)));
        }
    }
    Ok(pieces)
}

/// Each length up to 10 alone, and then ranges that end at 20, 50, 100, 200 and so on.
fn range_of(length: usize) -> RangeInclusive<usize> {
    let (mut start, mut end) = (1, 10);
    for factor in [4, 5, 4].into_iter().cycle() {
        if length <= end {
            break;
        }
        (start, end) = (end + 1, end * factor / 2);
    }
    if start == 1 { length..=length } else { start..=end }
}

fn lengths(scope: &Scope) -> Result<Vec<Piece>> {
    const TITLE: &str = "Occurrences of repeats by their length";
    each_search(scope, |search| {
        let Some((shortest, longest)) = search.lengths.first().zip(search.lengths.last()) else {
            return Piece::withheld(TITLE, "no repeat was found");
        };
        let next = |range: &RangeInclusive<usize>| (*range.end() < longest.length).then(|| range_of(range.end() + 1));
        let ranges: Vec<_> = std::iter::successors(Some(range_of(shortest.length)), next).collect();
        let occurrences = |range: &RangeInclusive<usize>| -> usize {
            let within = search.lengths.iter().filter(|repeats| range.contains(&repeats.length));
            within.map(|repeats| repeats.occurrences).sum()
        };
        let series = BarSeries::new("", ranges.iter().map(|range| occurrences(range) as f64));
        let chart = BarChart::new(
            ranges.iter().map(words::range),
            [BarPanel::new(Axis::new("Occurrences"), [series]).digits(0)],
        );
        let reading = format!(
            "The {} mode finds {} with {} in all. Lengths over 10 are counted in ranges, which grow.",
            search.mode,
            counted(search.repeats, "repeat"),
            counted(ranges.iter().map(occurrences).sum(), "occurrence"),
        );
        Piece::figure(TITLE, reading, chart.category_label(LENGTH))
    })
}

fn durations(scope: &Scope) -> Result<Vec<Piece>> {
    const TITLE: &str = "Mean duration of repeats by their length";
    each_search(scope, |search| {
        let point = |repeats: &OfLength| Some((repeats.length as f64, repeats.seconds?));
        let points: Vec<(f64, f64)> = search.lengths.iter().filter_map(point).collect();
        if points.is_empty() {
            return Piece::withheld(TITLE, "no repeat with times was found");
        }
        let mut series = vec![ScatterSeries::new("Repeats of one length", points.iter().copied())];
        let mut reading = format!(
            "A point is the mean, over the {} mode's repeats of one length, of the time that one occurrence takes.",
            search.mode
        );
        if let Some((slope, ends)) = trend(&points) {
            series.push(ScatterSeries::line("Least-squares line", ends));
            reading += &format!(" The line through the points has a slope of {slope:.3} seconds for each message.");
        }
        Piece::figure(TITLE, reading, Scatter::new(Axis::new(LENGTH), Axis::new("Mean duration (s)"), series))
    })
}

/// The slope of the least-squares line, and its ends at the first and the last point.
fn trend(points: &[(f64, f64)]) -> Option<(f64, [(f64, f64); 2])> {
    let [first, .., last] = points else { return None };
    let mean = |value: &dyn Fn(&(f64, f64)) -> f64| points.iter().map(value).sum::<f64>() / points.len() as f64;
    let (x, y) = (mean(&|point| point.0), mean(&|point| point.1));
    let slope = mean(&|point| (point.0 - x) * (point.1 - y)) / mean(&|point| (point.0 - x) * (point.0 - x));
    Some((slope, [first.0, last.0].map(|length| (length, y + slope * (length - x)))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_repeats_fall_into_growing_ranges() {
        assert_eq!(
            [1, 10, 11, 20, 21, 100, 501].map(range_of),
            [1..=1, 10..=10, 11..=20, 11..=20, 21..=50, 51..=100, 501..=1000]
        );
    }

    #[test]
    fn the_trend_is_the_least_squares_line() {
        // By hand: the means are 2 and 3, and the slope is 3 / 2.
        assert_eq!(trend(&[(1.0, 2.0), (2.0, 2.0), (3.0, 5.0)]), Some((1.5, [(1.0, 1.5), (3.0, 4.5)])));
        assert_eq!(trend(&[(1.0, 2.0)]), None);
    }
}
