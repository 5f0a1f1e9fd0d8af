//! The table of repeats on the terminal.

use std::num::NonZeroUsize;

use suitelab_model::words::counted;
use suitelab_traces::{Repeat, Trace};

use super::words::{phase_names, texts};

const ROWS: usize = 10;
/// The characters of a repeat's messages.
const WIDTH: usize = 72;

/// The `top` costliest, or else the first of each of the costliest groups, as a loop alone can fill a screen.
pub(super) fn table(trace: &Trace, repeats: &[Repeat], top: Option<NonZeroUsize>) -> Vec<String> {
    if repeats.is_empty() {
        return Vec::new();
    }
    let seconds = |time: Option<f64>| time.map_or("-".to_owned(), |time| format!("{time:.3}"));
    let mut rows = vec![["#", "cost/s", "mean/s", "sd/s", "count", "length", "phase", "messages"].map(String::from)];
    let shown = repeats.iter().zip(1usize..).filter(|(repeat, number)| top.is_some() || repeat.group + 1 == *number);
    rows.extend(shown.take(top.map_or(ROWS, NonZeroUsize::get)).map(|(repeat, number)| {
        let alike =
            if top.is_some() { 0 } else { repeats[number..].iter().filter(|it| it.group == repeat.group).count() };
        let alike = if alike == 0 { String::new() } else { format!(" [+{}]", counted(alike, "near-duplicate")) };
        [
            number.to_string(),
            seconds(repeat.cost),
            seconds(repeat.mean),
            seconds(repeat.deviation),
            repeat.occurrences.len().to_string(),
            repeat.length.to_string(),
            phase_names(repeat),
            outline(trace, repeat) + &alike,
        ]
    }));
    let widths: [usize; 7] = std::array::from_fn(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    let line = |row: &[String; 8]| {
        let numbers: Vec<String> = row[..6].iter().zip(widths).map(|(cell, width)| format!("{cell:>width$}")).collect();
        format!("{}  {:<2$}  ", numbers.join("  "), row[6], widths[6]) + &row[7]
    };
    rows.iter().map(line).collect()
}

/// The start of a repeat on one line, with a run folded and nothing that a terminal would obey.
fn outline(trace: &Trace, repeat: &Repeat) -> String {
    let unit = repeat.period.unwrap_or(repeat.length);
    let mut text = match repeat.whole.len() {
        0 => String::new(),
        count => format!("[{}] ", counted(count, "whole test")),
    };
    let times: Vec<u32> = repeat.stretches(trace).iter().map(|stretch| stretch.times).collect();
    match times.iter().min().zip(times.iter().max()) {
        Some((least, most)) if least < most => text += &format!("[{least} to {most} times] "),
        Some((times, _)) => text += &format!("[{times} times] "),
        None => {}
    }
    text += &texts(trace, repeat).take(WIDTH.min(unit as usize)).collect::<Vec<_>>().join("; ");
    let mut letters = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    let shown: String = letters.by_ref().take(WIDTH).collect();
    if letters.next().is_some() { shown + "…" } else { shown }
}
