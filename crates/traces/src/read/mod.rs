//! Traces from files.

mod clock;
mod header;
mod plain;
mod robot;
mod robot_source;
mod wording;

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use suitelab_model::{Result, canonical_name, look_alike_warning};

use self::wording::Wording;
use crate::builder::Builder;
use crate::{Sequence, Trace};

/// What counts as a message.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Take the log messages that match this regular expression, and no keywords. The groups `id` and `payload`, or
    /// else the first and the second, make up the message; without groups, the whole match does.
    pub pattern: Option<String>,
    /// Compare log messages by their ids alone.
    pub ignore_payload: bool,
    /// Regular expressions whose matches in a message become `<*>`, one after the other.
    pub masks: Vec<String>,
    /// Keep all keywords that failed, not only those whose failure the test catches.
    pub include_failed: bool,
}

/// Reads Robot Framework's `output.xml` files and plain trace files into one trace, and gives it with warnings.
pub fn read_trace(paths: &[PathBuf], options: &ReadOptions) -> Result<(Trace, Vec<String>)> {
    let wording = Wording::new(options)?;
    let (mut builder, mut warnings) = (Builder::default(), Vec::new());
    for path in paths {
        let found = if is_xml(path) {
            robot::read(path, &wording, options.include_failed, &mut builder)?
        } else {
            plain::read(path, &wording, &mut builder)?
        };
        warnings.extend(found.iter().map(|warning| format!("{}: {warning}", path.display())));
    }
    let mut trace = builder.finish();
    if trace.texts.is_empty() {
        let warning = match options.pattern {
            Some(_) => "no log message was taken; check the pattern, and the --loglevel that the tests ran with",
            None => "no keyword was taken; give the output of a real run, with its keywords in it",
        };
        warnings.push(warning.to_owned());
    }
    warnings.extend(make_distinct(&mut trace.sequences));
    let names: Vec<&str> = trace.sequences.iter().map(|sequence| sequence.name.as_str()).collect();
    warnings.extend(look_alike_warning("tests", &names));
    warnings.extend(look_alike_warning("messages", &trace.texts));
    Ok((trace, warnings))
}

fn is_xml(path: &Path) -> bool {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml")) {
        return true;
    }
    // A pipe can be read only once. A file that cannot be read is reported by its reader.
    let mut head = Vec::new();
    let is_read = path.is_file() && File::open(path).and_then(|file| file.take(64).read_to_end(&mut head)).is_ok();
    head.retain(u8::is_ascii_graphic);
    is_read && (head.starts_with(b"<?xml") || head.starts_with(b"<robot"))
}

/// Numbers the later uses of a name, and says so.
fn make_distinct(sequences: &mut [Sequence]) -> Option<String> {
    let key = |name: &str| canonical_name(name).into_owned();
    let taken: HashSet<String> = sequences.iter().map(|sequence| key(&sequence.name)).collect();
    let mut uses: HashMap<String, usize> = HashMap::new();
    let (mut renamed, mut first) = (0, None);
    for sequence in sequences {
        let number = uses.entry(key(&sequence.name)).or_default();
        *number += 1;
        if *number > 1 {
            while taken.contains(&key(&format!("{} ({number})", sequence.name))) {
                *number += 1;
            }
            sequence.name = format!("{} ({number})", sequence.name);
            renamed += 1;
            first.get_or_insert(&sequence.name);
        }
    }
    first.map(|first| {
        format!(
            "names that are used again got a number, such as {first:?} ({renamed} in all); if the files hold several \
             runs of one test, it will be found to repeat itself"
        )
    })
}
