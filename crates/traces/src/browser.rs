//! One offline page on which to filter, locate and compare repeats.

use minijinja::{Environment, Value, context};
use serde::Serialize;
use suitelab_model::{Error, Result};

use crate::{Phase, Repeat, Trace};

/// They share one scope, and each uses only those before it while it loads.
const SCRIPTS: [&str; 11] = [
    include_str!("../templates/data.js"),
    include_str!("../templates/widgets.js"),
    include_str!("../templates/seen.js"),
    include_str!("../templates/view.js"),
    include_str!("../templates/query.js"),
    include_str!("../templates/list.js"),
    include_str!("../templates/plot.js"),
    include_str!("../templates/compare.js"),
    include_str!("../templates/occurrences.js"),
    include_str!("../templates/detail.js"),
    include_str!("../templates/start.js"),
];

/// An HTML page that needs no other file. The same arguments give the same bytes. `report` is the address of a page
/// to link back to.
///
/// # Errors
///
/// If a repeat does not lie in the trace.
pub fn browser(trace: &Trace, repeats: &[Repeat], title: &str, report: Option<&str>) -> Result<String> {
    let json = serde_json::to_string(&Data::new(trace, repeats)?).map_err(Error::system)?;
    let values = context! {
        title,
        report,
        style => Value::from_safe_string(include_str!("../templates/browser.css").to_owned()),
        // Only a `<` can end a script element or open a comment in it.
        data => Value::from_safe_string(json.replace('<', "\\u003c")),
        script => Value::from_safe_string(SCRIPTS.join("\n")),
    };
    let mut environment = Environment::new();
    environment.set_keep_trailing_newline(true);
    // The name's ending makes the template escape the title.
    environment
        .render_named_str("browser.html", include_str!("../templates/browser.html"), values)
        .map_err(Error::system)
}

/// What `data.js` reads. Messages are stored by column, all sequences end to end; an index there is a position.
#[derive(Default, Serialize)]
struct Data<'a> {
    texts: &'a [String],
    paths: &'a [String],
    payloads: &'a [String],
    sequences: Vec<StoredSequence<'a>>,
    id: Vec<u32>,
    path: Vec<Option<u32>>,
    payload: Vec<Option<u32>>,
    /// The positions at which the phase changes.
    phases: Vec<(usize, Phase)>,
    /// In microseconds, the finest that Robot Framework records.
    time: Vec<Option<(i64, i64)>>,
    repeats: Vec<StoredRepeat<'a>>,
}

#[derive(Serialize)]
struct StoredSequence<'a> {
    name: &'a str,
    test: bool,
    seconds: Option<f64>,
    from: usize,
    to: usize,
}

#[derive(Serialize)]
struct StoredRepeat<'a> {
    length: u32,
    /// From each occurrence's position to the next: shorter to write than the positions.
    steps: Vec<i64>,
    mean: Option<f64>,
    deviation: Option<f64>,
    cost: Option<f64>,
    covered: u64,
    phases: &'a [Phase],
    period: Option<u32>,
    /// The position and length of each of a run's stretches.
    loops: Vec<(usize, u32)>,
    group: usize,
    whole: &'a [u32],
}

impl<'a> Data<'a> {
    fn new(trace: &'a Trace, repeats: &'a [Repeat]) -> Result<Self> {
        let micros = |seconds: f64| (seconds * 1e6).round() as i64;
        let mut data = Self { texts: &trace.texts, paths: &trace.paths, payloads: &trace.payloads, ..Self::default() };
        for sequence in &trace.sequences {
            let from = data.id.len();
            for message in &sequence.messages {
                if data.phases.last().is_none_or(|&(_, phase)| phase != message.phase) {
                    data.phases.push((data.id.len(), message.phase));
                }
                data.id.push(message.id);
                data.path.push(message.path);
                data.payload.push(message.payload);
                data.time.push(message.time.map(|(start, end)| (micros(start), micros(end))));
            }
            let (test, seconds) = (sequence.is_test, sequence.seconds);
            data.sequences.push(StoredSequence { name: &sequence.name, test, seconds, from, to: data.id.len() });
        }
        for (number, repeat) in (1..).zip(repeats) {
            let steps = data.steps(repeat).ok_or_else(|| {
                Error::input(format!("repeat {number} does not lie in this trace"))
                    .help("pass the trace in which the repeats were found")
            })?;
            let loops = (repeat.stretches(trace).iter())
                .map(|stretch| {
                    (data.sequences[stretch.sequence as usize].from + stretch.index as usize, stretch.length)
                })
                .collect();
            data.repeats.push(StoredRepeat {
                length: repeat.length,
                steps,
                mean: repeat.mean,
                deviation: repeat.deviation,
                cost: repeat.cost,
                covered: repeat.covered,
                phases: &repeat.phases,
                period: repeat.period,
                loops,
                group: repeat.group,
                whole: &repeat.whole,
            });
        }
        Ok(data)
    }

    fn steps(&self, repeat: &Repeat) -> Option<Vec<i64>> {
        let mut previous = 0;
        (repeat.occurrences.iter())
            .map(|occurrence| {
                let sequence = self.sequences.get(occurrence.sequence as usize)?;
                let position = sequence.from + occurrence.index as usize;
                let step = position as i64 - std::mem::replace(&mut previous, position as i64);
                (position + repeat.length as usize <= sequence.to).then_some(step)
            })
            .collect()
    }
}
