//! Axes of values. plotters neither ends an axis at a round value nor gives all its labels the same decimals, so the
//! ticks are chosen here.

use super::chart::{Look, Scale};
use crate::cell::fixed;

/// An axis of values. It holds all of the data and, unless it is fitted, zero.
#[derive(Clone, Debug)]
pub struct Axis {
    pub(super) label: String,
    up_to: Option<f64>,
    fitted: bool,
}

impl Axis {
    /// An axis as long as the data needs. Put the unit in the label.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), up_to: None, fitted: false }
    }

    /// Runs the axis at least to `value`, such as 100 for percentages.
    #[must_use]
    pub fn up_to(mut self, value: f64) -> Self {
        self.up_to = Some(value);
        self
    }

    /// Lets the axis of a box plot or a scatter plot leave out zero. Other figures are read from zero and keep it.
    #[must_use]
    pub fn fitted(mut self) -> Self {
        self.fitted = true;
        self
    }

    /// The scale that holds zero and `values` in about five steps, and is `length` pixels long.
    pub(super) fn scale(&self, values: impl IntoIterator<Item = f64>, length: f64) -> Scale {
        let values = values.into_iter().chain(self.up_to).filter(|value| value.is_finite());
        let (low, high) = values.fold((0.0, 0.0), |(low, high), value| (value.min(low), value.max(high)));
        // A range that is nothing but rounding error is drawn as zero.
        self.scale_over(low, if high - low < 1e-12 { 1.0 } else { high }, length)
    }

    /// As `scale`, but a fitted axis need not hold zero.
    pub(super) fn fitted_scale(&self, values: impl IntoIterator<Item = f64>, length: f64) -> Scale {
        let values = values.into_iter().chain(self.up_to).filter(|value| value.is_finite());
        let (low, high) = values.fold((f64::NAN, f64::NAN), |(low, high), value| (value.min(low), value.max(high)));
        let size = low.abs().max(high.abs());
        // Values that hardly differ have no range of their own to show.
        if self.fitted && size > 1e-12 && high - low > 1e-3 * size {
            self.scale_over(low, high, length)
        } else {
            self.scale([low, high], length)
        }
    }

    fn scale_over(&self, low: f64, high: f64, length: f64) -> Scale {
        let step = round_step(high / 6.0 - low / 6.0);
        // The allowance keeps 100.00000000000001 from adding a step.
        let (first, last) = ((low / step + 1e-9).floor() as i32, (high / step - 1e-9).ceil() as i32);
        let digits = (0..15).find(|&digits| step * 10f64.powi(digits) > 0.99).unwrap_or(15) as usize;
        // Far from zero, ticks differ only in later digits.
        let figures = (first.abs().max(last.abs()).ilog10() as usize + usize::from(first > 0 || last < 0)).max(1);
        let ticks = (first..=last).map(|tick| {
            let (value, plain) = (f64::from(tick) * step, tick == 0 || (1e-5..1e7).contains(&step));
            (value, if plain { fixed(value, digits) } else { format!("{value:.figures$e}") })
        });
        let range = f64::from(first) * step..f64::from(last) * step;
        Scale::new(range, length).ticks(Look::Grid, ticks).title(&self.label)
    }
}

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
pub(super) fn round_step(least: f64) -> f64 {
    let mut power = 1.0;
    while power > least {
        power /= 10.0;
    }
    while power * 10.0 < least {
        power *= 10.0;
    }
    [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power).find(|&step| step >= least).unwrap_or(10.0 * power)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_hold_zero_and_the_data() {
        let check = |axis: Axis, values: &[f64], expected: &str| {
            let labels: Vec<_> = axis.scale(values.to_vec(), 1.0).ticks.into_iter().map(|(_, label)| label).collect();
            assert_eq!(labels.join(" "), expected);
        };
        check(Axis::new("").up_to(100.0), &[3.0, 100.000_000_000_000_01], "0 20 40 60 80 100");
        check(Axis::new("").up_to(100.0), &[104.0], "0 20 40 60 80 100 120");
        check(Axis::new(""), &[-0.12, 0.3], "-0.2 -0.1 0.0 0.1 0.2 0.3");
        check(Axis::new("").fitted(), &[-4.0, -3.0], "-4 -3 -2 -1 0");
        check(Axis::new(""), &[0.0, f64::NAN], "0.0 0.2 0.4 0.6 0.8 1.0");
    }

    #[test]
    fn a_fitted_axis_leaves_out_zero_unless_the_values_are_equal() {
        let check = |values: &[f64], expected: &str| {
            let scale = Axis::new("").fitted().fitted_scale(values.to_vec(), 1.0);
            assert_eq!(scale.ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" "), expected);
        };
        check(&[72.0, 98.0], "70 75 80 85 90 95 100");
        check(&[1.01e9, 1.05e9], "1.010e9 1.020e9 1.030e9 1.040e9 1.050e9");
        check(&[40.0, 40.0], "0 10 20 30 40");
        check(&[], "0.0 0.2 0.4 0.6 0.8 1.0");
    }
}
