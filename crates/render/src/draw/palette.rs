//! Colours. Series take those of Okabe and Ito, "Color Universal Design", then some of Paul Tol's muted scheme.

use plotters::style::RGBColor;

pub(crate) const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
pub(crate) const GREY: RGBColor = RGBColor(0x66, 0x66, 0x66);
pub(crate) const GRID: RGBColor = RGBColor(0xE4, 0xE4, 0xE4);
pub(crate) const MISSING: RGBColor = RGBColor(0xB0, 0xB0, 0xB0);
pub(crate) const PAPER: RGBColor = RGBColor(0xFF, 0xFF, 0xFF);

const SERIES: [RGBColor; 10] = [
    RGBColor(0x00, 0x72, 0xB2),
    RGBColor(0xE6, 0x9F, 0x00),
    RGBColor(0x00, 0x9E, 0x73),
    RGBColor(0xCC, 0x79, 0xA7),
    RGBColor(0x56, 0xB4, 0xE9),
    RGBColor(0xD5, 0x5E, 0x00),
    RGBColor(0x33, 0x22, 0x88),
    RGBColor(0x99, 0x99, 0x33),
    RGBColor(0x88, 0x22, 0x55),
    RGBColor(0x88, 0x88, 0x88),
];

/// The colour of series `index`. Past the tenth, the same colours come again in tints.
pub(crate) fn series(index: usize) -> RGBColor {
    tint(SERIES[index % SERIES.len()], [0.0, 0.55, 0.3][index / SERIES.len() % 3])
}

/// The colour at `share` of the way from pale to dark blue. Lightness alone carries it, so it also reads in grey.
pub(crate) fn sequential(share: f64) -> RGBColor {
    const STOPS: [[f64; 3]; 4] = [[242.0, 246.0, 250.0], [140.0, 196.0, 232.0], [0.0, 114.0, 178.0], [8.0, 36.0, 88.0]];
    let along = share.clamp(0.0, 1.0) * 3.0;
    let stop = (along as usize).min(2);
    let mix = |part: usize| STOPS[stop][part] + (STOPS[stop + 1][part] - STOPS[stop][part]) * (along - stop as f64);
    let [red, green, blue] = [0, 1, 2].map(|part| mix(part).round() as u8);
    RGBColor(red, green, blue)
}

/// `colour` mixed with a share of white.
pub(crate) fn tint(colour: RGBColor, white: f64) -> RGBColor {
    let mix = |part: u8| (f64::from(part) + (255.0 - f64::from(part)) * white).round() as u8;
    RGBColor(mix(colour.0), mix(colour.1), mix(colour.2))
}
