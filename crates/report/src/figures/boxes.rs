//! The spread of scores as box plots: a panel for each metric and fault set.

use suitelab_experiment::exhibit::Grouping;
use suitelab_model::Result;
use suitelab_render::{Axis, BoxPanel, BoxPlot, BoxSeries, BoxSummary};
use suitelab_stats::Quartiles;

use super::groups::Groups;
use crate::piece::Piece;
use crate::scope::Scope;
use crate::scores::{Score, Scored};

kinds! {
    /// The spread of scores as box plots.
    Kind::figure("boxes", Once(draw)).takes(super::groups::KEYS);
}

fn draw(scope: &Scope) -> Result<Vec<Piece>> {
    let scored = Scored::new(scope)?;
    let groups = Groups::new(&scored, scope.exhibit.by.unwrap_or(Grouping::Technique));
    let panel = |score: &Score| {
        let references: Vec<_> = score.references().iter().map(|it| (it.metric.title(), groups.means(it))).collect();
        let series = groups.samples(score).enumerate().map(|(at, (name, samples))| {
            let series = BoxSeries::new(name, samples.iter().map(|sample| summary(&sample.values)));
            references.iter().fold(series, |series, (title, means)| series.marks(*title, means[at].clone()))
        });
        BoxPanel::new(Axis::new(score.heading()).fitted(), series)
    };
    let plot = BoxPlot::new(&groups.categories, scored.scores.iter().map(panel)).category_label(groups.label());
    let mut reading = format!(
        "A box gives the quartiles and the median over {}. Whiskers reach the furthest value within 1.5 times its \
         length, and dots lie beyond.",
        groups.unit().unwrap_or_else(|| "one trial".into()),
    );
    reading += &groups.fewer_units().unwrap_or_default();
    if scored.scores.iter().any(|score| !score.references().is_empty()) {
        reading += " Marks are means.";
    }
    Ok(vec![Piece::figure("The spread of the scores", reading + &scored.legend(), plot)])
}

fn summary(values: &[f64]) -> Option<BoxSummary> {
    let Quartiles { lower, median, upper, whiskers: [low, high], outliers, .. } = Quartiles::new(values).ok()?;
    Some(BoxSummary::new([low, lower, median, upper, high]).outliers(outliers))
}
