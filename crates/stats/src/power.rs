//! What a paired t-test could have detected.

use crate::distributions::{invert, noncentral_student_tail, student_tail};
use crate::finding::Tails;
use crate::rounding::differences;
use crate::t_test::TTest;
use crate::untestable::{Untestable, check_level};

/// The chance of detection at which an effect counts as detectable.
pub const POWER: f64 = 0.8;

/// The limits that its data set to a paired t-test.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Power {
    /// The pairs whose difference is exactly 0.
    pub ties: usize,
    /// The least two-tailed p that any differences of the other pairs could give.
    pub least_p: f64,
    test: Option<TTest>,
}

impl Power {
    /// Takes samples of equal length.
    pub fn new(a: &[f64], b: &[f64]) -> Result<Self, Untestable> {
        let ties = differences(a, b, 2)?.iter().filter(|difference| difference.value == 0.0).count();
        // t is greatest where all pairs that differ do so by the same amount, and then the amount cancels.
        let greatest_t = ((a.len() - ties) as f64 * (a.len() - 1) as f64 / ties as f64).sqrt();
        let least_p = if ties == 0 { 0.0 } else { 2.0 * student_tail(greatest_t, a.len() - 1) };
        Ok(Self { ties, least_p, test: TTest::new(a, b).ok() })
    }

    /// Whether the ties alone keep the test from rejecting at this level, however large the effect.
    pub fn is_blind(&self, level: f64, tails: Tails) -> bool {
        tails.p(self.least_p) >= level
    }

    /// The least true mean difference that the test detects with the chance [`POWER`], if the differences spread as
    /// they do here. There is none without a t-test, or where the test [is blind](Self::is_blind).
    pub fn least_effect(&self, level: f64, tails: Tails) -> Option<f64> {
        check_level(level).ok()?;
        let test = self.test.filter(|_| !self.is_blind(level, tails))?;
        let [one_tailed, two_tailed] = test.critical_values(level).ok()?;
        let beyond = |critical, shift| noncentral_student_tail(critical, test.df, shift);
        let missed = |shift: f64| match tails {
            Tails::One => 1.0 - beyond(one_tailed, shift),
            Tails::Two => 1.0 - beyond(two_tailed, shift) - beyond(two_tailed, -shift),
        };
        Some(invert(missed, 1.0 - POWER) * test.standard_error)
    }
}
