//! Mean scores as bars: a panel for each metric and fault set.

use suitelab_experiment::exhibit::Grouping;
use suitelab_model::{Judges, Metric, Result};
use suitelab_render::{Axis, BarChart, BarPanel, BarSeries};
use suitelab_stats::TTest;

use super::groups::Groups;
use crate::comparison::CONFIDENCE;
use crate::piece::Piece;
use crate::printed::PrintedScores;
use crate::scope::Scope;
use crate::scores::{Score, Scored};

kinds! {
    /// Mean scores as bars.
    Kind::figure("bars", Once(draw)).takes(super::groups::KEYS).printed(Some(Layout::Scores));
}

fn draw(scope: &Scope) -> Result<Vec<Piece>> {
    let scored = Scored::new(scope)?;
    let by = scope.exhibit.by.unwrap_or(if scope.subjects.len() > 1 { Grouping::Subject } else { Grouping::Technique });
    let groups = Groups::new(&scored, by);
    let sampled = groups.is_sampled();
    let printed = PrintedScores::new(scope)?;
    let printed_of = |score: &Score| {
        Some(groups.printed(&printed, score)).filter(|series| series.iter().flatten().any(Option::is_some))
    };
    let panel = |score: &Score| {
        let (mut lines, mut marks) = (Vec::new(), Vec::new());
        for reference in score.references() {
            let (title, means) = (reference.metric.title(), groups.means(&reference));
            // All orders of a suite share their references, which a line shows better than a mark on each bar.
            let first = means.first().and_then(|marks| *marks.first()?);
            let is_of_orders = score.metric.definition().judges == Judges::WholeOrders;
            match first.filter(|_| is_of_orders && means.iter().flatten().all(|mean| *mean == first)) {
                Some(value) => lines.push((title, value)),
                None => marks.push((title, means)),
            }
        }
        marks.extend(printed_of(score).map(|values| ("Printed", values)));
        let series = groups.samples(score).enumerate().map(|(at, (name, bars))| {
            let mut series = BarSeries::new(name, bars.iter().map(|bar| bar.mean));
            if sampled {
                series = series.intervals(bars.iter().map(|bar| interval(&bar.values, score.metric)));
            }
            marks.iter().fold(series, |series, (title, means)| series.marks(*title, means[at].clone()))
        });
        let axis = axis(score.heading(), score.metric);
        lines.into_iter().fold(BarPanel::new(axis, series), |panel, (title, value)| panel.reference(title, value))
    };
    // The paper's own figure, drawn from its values, stands above ours. A few values make no such figure.
    let printed_panel = |score: &Score| {
        let is_mostly_known = |series: &Vec<Vec<Option<f64>>>| {
            2 * series.iter().flatten().flatten().count() > series.iter().flatten().count()
        };
        let values = printed_of(score).filter(is_mostly_known)?;
        let series = groups.samples(score).zip(values).map(|((name, _), values)| BarSeries::new(name, values));
        Some(BarPanel::new(axis(format!("{}, printed (%)", score.metric.title()), score.metric), series))
    };
    let (mut panels, mut has_panel) = (Vec::new(), false);
    for scores in scored.scores.chunk_by(|a, b| a.metric == b.metric) {
        let printed = printed_panel(&scores[0]);
        has_panel |= printed.is_some();
        panels.extend(printed.into_iter().chain(scores.iter().map(panel)));
    }
    let chart = BarChart::new(&groups.categories, panels).category_label(groups.label());

    let mut reading =
        groups.unit().map_or("A bar is one trial.".into(), |unit| format!("A bar is the mean over {unit}."));
    reading += &groups.fewer_units().unwrap_or_default();
    reading += " The number above it is its height.";
    if sampled {
        reading += " Whiskers give the 95% confidence interval of that mean.";
    }
    if has_panel {
        reading += " The printed values have a panel of their own, and are marked in ours.";
    }
    let has_printed = scored.scores.iter().any(|score| printed_of(score).is_some());
    let title = match &scope.subjects[..] {
        [subject] => format!("Scores on {}", subject.name),
        _ => "Scores".to_owned(),
    };
    Ok(vec![Piece { has_printed, ..Piece::figure(title, reading + &scored.legend(), chart) }])
}

fn axis(label: String, metric: Metric) -> Axis {
    let highest = metric.definition().highest;
    // Losses are often a few percent, which an axis to 100 would flatten.
    Axis::new(label).up_to(if metric.higher_is_better() && highest.is_finite() { highest } else { 1.0 })
}

/// Student's 95% interval of the mean, cut to the metric's range.
fn interval(values: &[f64], metric: Metric) -> Option<(f64, f64)> {
    let [low, high] = TTest::new(values, &vec![0.0; values.len()]).ok()?.interval(CONFIDENCE).ok()?;
    Some((low.max(0.0), high.min(metric.definition().highest)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_students() {
        // The mean is 20 and its standard error 10 / √3; tables give t = 4.302653 for 2 degrees of freedom.
        let (low, high) = interval(&[10.0, 20.0, 30.0], Metric::Ssr).unwrap();
        assert!(low == 0.0 && (high - 44.841377).abs() < 1e-5, "{low} to {high}");
        assert_eq!(interval(&[5.0, 5.0], Metric::Ssr), None);
        assert!((interval(&[110.0, 120.0, 130.0], Metric::Gap).unwrap().1 - 144.841377).abs() < 1e-5);
    }
}
