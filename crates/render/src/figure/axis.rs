//! Value axes: round ticks, and the place of a value between them.

use crate::cell::fixed;
use crate::draw::palette::{GREY, GRID};
use crate::draw::text::{self, LARGE, NORMAL};
use crate::draw::{Anchor, Canvas, Stroke};

/// An axis of values. It holds all of the data and, unless it is fitted, zero.
#[derive(Clone, Debug)]
pub struct Axis {
    label: String,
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

    /// The scale that holds `values` in about five steps, from pixel `from` at its low end to `to` at its high end.
    pub(super) fn scale(&self, values: impl IntoIterator<Item = f64>, from: f64, to: f64) -> Scale {
        let values = values.into_iter().chain(self.up_to).filter(|value| value.is_finite());
        let (low, high) = values.fold((0.0, 0.0), |(low, high), value| (value.min(low), value.max(high)));
        // A range that is nothing but rounding error is drawn as zero.
        let high = if high - low < 1e-12 { 1.0 } else { high };
        Scale::over(low, high, from, to)
    }

    /// As `scale`, but a fitted axis need not hold zero.
    pub(super) fn fitted_scale(&self, values: impl IntoIterator<Item = f64>, from: f64, to: f64) -> Scale {
        let values = values.into_iter().chain(self.up_to).filter(|value| value.is_finite());
        let (low, high) = values.fold((f64::NAN, f64::NAN), |(low, high), value| (value.min(low), value.max(high)));
        let size = low.abs().max(high.abs());
        // Values that hardly differ have no range of their own to show.
        if self.fitted && size > 1e-12 && high - low > 1e-3 * size {
            Scale::over(low, high, from, to)
        } else {
            self.scale([low, high], from, to)
        }
    }

    pub(super) fn label(&self) -> &str {
        &self.label
    }

    /// Draws the axis at the left of a plot that runs from zero to `width`, with a grid line at each tick.
    pub(super) fn draw_left(&self, canvas: &mut Canvas, scale: &Scale, width: f64) {
        let mut widest: f64 = 0.0;
        for (y, label) in scale.ticks() {
            canvas.line([(0.0, y), (width, y)], Stroke::solid(GRID, 1.0));
            canvas.text(&label, (-7.0, y), NORMAL, Anchor::End);
            widest = widest.max(text::width(&label, NORMAL));
        }
        canvas.line([(0.0, scale.from), (0.0, scale.to)], Stroke::solid(GREY, 1.0));
        let lines = text::wrap(&self.label, LARGE, (scale.to - scale.from).abs() + 20.0, 3);
        // The least distance lines up the labels of stacked panels.
        let x = -14.0 - widest.max(24.0) - lines.len() as f64 * text::leading(LARGE) / 2.0;
        canvas.upward_lines(&lines, (x, (scale.from + scale.to) / 2.0), LARGE, Anchor::Middle);
    }

    /// Draws the axis under a plot that runs from zero down to `height`, with a grid line at each tick.
    pub(super) fn draw_below(&self, canvas: &mut Canvas, scale: &Scale, height: f64) {
        scale.draw_below(canvas, height);
        label_below(canvas, &self.label, scale.to);
    }
}

/// Ticks at the multiples `first..=last` of `step`.
pub(super) struct Scale {
    step: f64,
    first: i32,
    last: i32,
    from: f64,
    to: f64,
    /// The pixels between each end and its tick.
    margin: f64,
}

impl Scale {
    fn over(low: f64, high: f64, from: f64, to: f64) -> Self {
        let step = round_step(high / 6.0 - low / 6.0);
        // The allowance keeps 100.00000000000001 from adding a step.
        let (first, last) = ((low / step + 1e-9).floor() as i32, (high / step - 1e-9).ceil() as i32);
        Self { step, first, last, from, to, margin: 0.0 }
    }

    /// Moves the outer ticks in from the ends, so that no value lies on the axis that crosses this one.
    pub(super) fn with_margin(self, margin: f64) -> Self {
        Self { margin, ..self }
    }

    /// Draws the ticks under a plot that runs from zero down to `height`, each with a grid line.
    pub(super) fn draw_below(&self, canvas: &mut Canvas, height: f64) {
        // On a short axis, long numbers leave no room to label every tick.
        let room = text::widest(self.ticks().map(|(_, label)| label), NORMAL) + 3.0;
        let every = (room / (self.at(self.step) - self.at(0.0)).abs()).ceil().max(1.0) as i32;
        for (tick, (x, label)) in (self.first..).zip(self.ticks()) {
            canvas.line([(x, 0.0), (x, height + 4.0)], Stroke::solid(GRID, 1.0));
            if tick % every == 0 {
                canvas.text(&label, (x, height + 13.0), NORMAL, Anchor::Middle);
            }
        }
        canvas.line([(self.from, height), (self.to, height)], Stroke::solid(GREY, 1.0));
    }

    /// The pixel of `value`.
    pub(super) fn at(&self, value: f64) -> f64 {
        let share = (value / self.step - f64::from(self.first)) / f64::from(self.last - self.first);
        let margin = self.margin.copysign(self.to - self.from);
        self.from + margin + share * (self.to - self.from - 2.0 * margin)
    }

    /// The pixel and the label of each tick.
    pub(super) fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let digits = (0..15).find(|&digits| self.step * 10f64.powi(digits) > 0.99).unwrap_or(15) as usize;
        // Far from zero, ticks differ only in later digits.
        let figures = (self.first.abs().max(self.last.abs()).ilog10() as usize
            + usize::from(self.first > 0 || self.last < 0))
        .max(1);
        (self.first..=self.last).map(move |tick| {
            let value = f64::from(tick) * self.step;
            let plain = tick == 0 || (1e-5..1e7).contains(&self.step);
            (self.at(value), if plain { fixed(value, digits) } else { format!("{value:.figures$e}") })
        })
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

/// Writes an axis's label under all that is drawn, centred between zero and `width`.
pub(super) fn label_below(canvas: &mut Canvas, label: &str, width: f64) {
    let mut below = Canvas::default();
    below.lines(&text::wrap(label, LARGE, width, 3), (width / 2.0, 0.0), LARGE, Anchor::Middle);
    canvas.stack(below, 10.0);
}

/// Writes names under all that is drawn, the first centred on `first` and each next one `slot` further. They lie
/// flat if all their words fit, and otherwise read upward.
pub(super) fn names_below(canvas: &mut Canvas, names: &[String], first: f64, slot: f64) {
    let room = slot - 3.0;
    let flat = widest_word(names) <= room && names.iter().all(|name| text::wrap(name, NORMAL, room, 4).len() < 4);
    let mut below = Canvas::default();
    for (index, name) in names.iter().enumerate() {
        let x = first + index as f64 * slot;
        if flat {
            let lines = text::wrap(name, NORMAL, room, 3);
            below.lines(&lines, (x, lines.len() as f64 * text::leading(NORMAL) / 2.0), NORMAL, Anchor::Middle);
        } else {
            let most = (room / text::leading(NORMAL)) as usize;
            below.upward_lines(
                &text::wrap(name, NORMAL, if most > 1 { 170.0 } else { 340.0 }, most),
                (x, 0.0),
                NORMAL,
                Anchor::End,
            );
        }
    }
    canvas.stack(below, 3.0);
}

/// The room that `names` need to lie flat.
pub(super) fn widest_word(names: &[String]) -> f64 {
    text::widest(names.iter().flat_map(|name| text::words(name)).map(str::trim_end), NORMAL)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_hold_zero_and_the_data() {
        let check = |axis: Axis, values: &[f64], expected: &str| {
            let labels: Vec<_> = axis.scale(values.to_vec(), 0.0, 1.0).ticks().map(|(_, label)| label).collect();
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
            let scale = Axis::new("").fitted().fitted_scale(values.to_vec(), 0.0, 1.0);
            assert_eq!(scale.ticks().map(|(_, label)| label).collect::<Vec<_>>().join(" "), expected);
        };
        check(&[72.0, 98.0], "70 75 80 85 90 95 100");
        check(&[1.01e9, 1.05e9], "1.010e9 1.020e9 1.030e9 1.040e9 1.050e9");
        check(&[40.0, 40.0], "0 10 20 30 40");
        check(&[], "0.0 0.2 0.4 0.6 0.8 1.0");
    }
}
