//! A hypothesis put to the test under one design and on one fault set.

use suitelab_experiment::{Design, Hypothesis, Paired, Results};
use suitelab_model::{FaultSet, Metric};
use suitelab_stats::{Direction, Power, TTest, Untestable};

use crate::scores::Score;
use crate::units;

/// Of every interval.
pub(crate) const CONFIDENCE: f64 = 0.95;

/// One hypothesis under one design and on one fault set.
pub(crate) struct Comparison {
    pub score: Score,
    pub paired: Paired,
    /// The baseline's name, then the technique's.
    pub sides: [String; 2],
    /// Of the baseline minus the technique, as a spreadsheet with the baseline first gives it.
    pub test: Result<TTest, Untestable>,
    /// The 95% interval of the effect.
    pub interval: Option<[f64; 2]>,
    /// There is none with fewer than two pairs.
    pub power: Option<Power>,
    /// The level at which a test rejects.
    pub alpha: f64,
    /// What a pair is.
    pub unit: &'static str,
    /// Whether a side reads the faults that it is scored on.
    has_ceiling: bool,
}

/// The baseline's and the technique's value, in the order in which the first minus the second is the effect: positive
/// where the technique does better.
pub(crate) fn in_effect_order<T>(metric: Metric, [baseline, technique]: [T; 2]) -> [T; 2] {
    if metric.higher_is_better() { [technique, baseline] } else { [baseline, technique] }
}

impl Comparison {
    /// One for each of the sets, or one for all where the metric does not depend on the faults.
    pub(crate) fn on_sets(
        results: &Results,
        hypothesis: &Hypothesis,
        design: &Design,
        sets: &[Option<FaultSet>],
    ) -> Vec<Self> {
        let scores = Score::on_sets(results, hypothesis.metric, sets);
        scores.into_iter().map(|score| Self::new(results, hypothesis, design, score)).collect()
    }

    fn new(results: &Results, hypothesis: &Hypothesis, design: &Design, score: Score) -> Self {
        let is_ceiling = |label: &String| results.study.technique(label).is_ok_and(|it| it.configured.info().ceiling);
        let side = |name: &str, labels: &[String]| {
            if labels.iter().any(is_ceiling) { format!("{name} (ceiling)") } else { name.to_owned() }
        };
        let paired = results.paired(hypothesis, design, score.set);
        let [first, second] = in_effect_order(score.metric, [&paired.baseline, &paired.technique]);
        Self {
            score,
            sides: [
                side(&hypothesis.baseline_name, &hypothesis.baseline),
                side(&hypothesis.technique_name, &hypothesis.technique),
            ],
            test: TTest::new(&paired.baseline, &paired.technique),
            interval: TTest::new(first, second).and_then(|test| test.interval(CONFIDENCE)).ok(),
            power: Power::new(first, second).ok(),
            paired,
            alpha: results.study.statistics.alpha,
            unit: units::noun(results),
            has_ceiling: hypothesis.labels().any(is_ceiling),
        }
    }

    /// The subjects' means, [in the order of the effect](in_effect_order).
    pub(crate) fn samples(&self) -> [&[f64]; 2] {
        in_effect_order(self.score.metric, [&self.paired.baseline, &self.paired.technique])
    }

    /// The mean by which the technique does better.
    pub(crate) fn effect(&self) -> Option<f64> {
        let [a, b] = in_effect_order(self.score.metric, [self.paired.baseline_mean, self.paired.technique_mean]);
        Some(a? - b?)
    }

    /// The greatest effect that any technique could have: the baseline's distance from a perfect score.
    pub(crate) fn baseline_loss(&self) -> Option<f64> {
        let (baseline, metric) = (self.paired.baseline_mean?, self.score.metric.definition());
        Some(if metric.higher_is_better { metric.highest - baseline } else { baseline }).filter(|loss| loss.is_finite())
    }

    /// The two-tailed p, not corrected.
    pub(crate) fn p(&self) -> Option<f64> {
        self.test.ok().map(|test| test.p_two_tail)
    }

    /// The direction that goes with the given p-value, with the reason where there is no test.
    pub(crate) fn finding(&self, p: Option<f64>) -> String {
        let (direction, unit) = (Direction::new(self.effect(), p, self.alpha), self.unit);
        let reason = match self.test {
            Err(Untestable::TooFew { found, needed, .. }) => format!("the test needs {needed} {unit}s and has {found}"),
            Err(Untestable::ConstantDifference(by)) if by != 0.0 => {
                let by = self.effect().unwrap_or(by) as f32;
                format!("the difference is constant: the effect is {by} on every {unit}")
            }
            Err(reason) => reason.to_string(),
            Ok(_) if self.has_ceiling && direction != Direction::NotDetected => {
                return "differs, but a ceiling is not ranked".into();
            }
            Ok(_) => return direction.name().into(),
        };
        format!("{}, as {reason}", direction.name())
    }
}
