//! Upper tails and their inverses, accurate in relative terms far into the tail.

use std::f64::consts::{SQRT_2, TAU};

use statrs::function::{beta::beta_reg, erf::erfc_inv, gamma::gamma_ur, gamma::ln_gamma};

/// By libm, as statrs's `erfc` is good to only about ten digits.
pub(crate) fn normal_tail(z: f64) -> f64 {
    0.5 * libm::erfc(z / SQRT_2)
}

pub(crate) fn normal_quantile(p: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * p)
}

/// The chance that Student's t exceeds `t`, which is not negative.
pub(crate) fn student_tail(t: f64, df: usize) -> f64 {
    let (square, df) = (t * t, df as f64);
    if t < 1.0 {
        // The other form loses a small t in df / (df + t²).
        0.5 - 0.5 * beta_reg(0.5, df / 2.0, square / (df + square))
    } else {
        0.5 * beta_reg(df / 2.0, 0.5, df / (df + square))
    }
}

/// The chance that (Z + `shift`) / S exceeds `t`, which is not negative. Z is standard normal, and S² is a χ² value
/// over its `df`. It is accurate in absolute terms only, to about six digits.
pub(crate) fn noncentral_student_tail(t: f64, df: usize, shift: f64) -> f64 {
    const STEPS: u32 = 128;
    /// Standard deviations beyond which a distribution holds nothing that counts.
    const REACH: f64 = 7.0;
    if t == 0.0 {
        return normal_tail(-shift);
    }
    // Only where both S and Z have weight is there anything to integrate. For any smaller S, t is exceeded.
    let freedom = df as f64;
    let low = (1.0 - REACH / (2.0 * freedom).sqrt()).max((shift - REACH) / t).max(0.0);
    let high = (1.0 + REACH / freedom.sqrt()).min((shift + REACH) / t).max(low);
    let log_scale = libm::log(2.0) + freedom / 2.0 * libm::log(freedom / 2.0) - ln_gamma(freedom / 2.0);
    let step = (high - low) / f64::from(STEPS);
    let simpson_term = |index: u32| {
        let s = (low + step * f64::from(index)).max(f64::MIN_POSITIVE);
        let density = libm::exp(log_scale + (freedom - 1.0) * libm::log(s) - freedom * s * s / 2.0);
        let weight = if index == 0 || index == STEPS { 1.0 } else { f64::from(2 + 2 * (index % 2)) };
        weight * density * normal_tail(t * s - shift)
    };
    1.0 - chi_square_tail(freedom * low * low, df) + step / 3.0 * (0..=STEPS).map(simpson_term).sum::<f64>()
}

pub(crate) fn chi_square_tail(value: f64, df: usize) -> f64 {
    if value > 0.0 { gamma_ur(df as f64 / 2.0, value / 2.0) } else { 1.0 }
}

/// The chance that the range of `k` standard normal values exceeds `q`.
pub(crate) fn range_tail(q: f64, k: usize) -> f64 {
    // The trapezoid rule converges exponentially on a smooth integrand that vanishes at both ends.
    const STEP: f64 = 0.1;
    const REACH: i32 = 90;
    if q <= 0.0 {
        return 1.0;
    }
    let others = (k - 1) as f64;
    // The largest value is z, and some other lies below z − q.
    let density = |step: i32| {
        let z = q / 2.0 + STEP * f64::from(step);
        let below = normal_tail(-z);
        let some_far = -libm::expm1(others * libm::log1p(-(normal_tail(q - z) / below).min(1.0)));
        libm::exp(others * libm::log(below) - z * z / 2.0) * some_far
    };
    (k as f64 * STEP / TAU.sqrt() * (-REACH..=REACH).map(density).sum::<f64>()).min(1.0)
}

/// The point above 0 at which a falling `tail` reaches `p`, by bisection to the last bit.
pub(crate) fn invert(tail: impl Fn(f64) -> f64, p: f64) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    while tail(high) > p {
        (low, high) = (high, 2.0 * high);
    }
    loop {
        let middle = f64::midpoint(low, high);
        if middle <= low || middle >= high {
            return middle;
        }
        *(if tail(middle) > p { &mut low } else { &mut high }) = middle;
    }
}
