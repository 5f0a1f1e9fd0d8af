//! The plain trace file: `test<TAB>message`, then optionally `<TAB>seconds`.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;

use suitelab_formats::{lines_of, read_text};
use suitelab_model::{Error, Result, distinct};

use super::clock::MAX_SECONDS;
use super::header::Header;
use super::wording::Wording;
use crate::Trace;
use crate::builder::{Builder, Tests};

const FORM: &str = "write one message a line: the test, a tab, the message, then optionally a tab and the seconds; \
                    or give Robot Framework's output.xml";

impl Trace {
    /// The trace as a plain trace file, which has no phases, paths, payloads or pauses. Tabs and line breaks in a
    /// text are written as `\t`, `\n` and `\r`.
    pub fn to_plain(&self) -> String {
        let cell = |text: &str| text.replace('\t', "\\t").replace('\n', "\\n").replace('\r', "\\r");
        let mut file = String::new();
        for sequence in &self.sequences {
            for message in &sequence.messages {
                let seconds = message.time.map(|(start, end)| format!("\t{:.6}", end - start)).unwrap_or_default();
                let _ = writeln!(file, "{}\t{}{seconds}", cell(&sequence.name), cell(&self.texts[message.id as usize]));
            }
        }
        file
    }
}

/// Adds the file's tests, and gives warnings.
pub(super) fn read(path: &Path, wording: &Wording, builder: &mut Builder) -> Result<Vec<String>> {
    let file = read_text(path)?;
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) && file.starts_with('{') {
        let error = Error::input("Robot Framework's results are read as XML, not as JSON");
        return Err(error.in_file(path).help("convert them with `rebot --output output.xml output.json`"));
    }
    if wording.takes_logs() {
        let error = Error::input("a plain trace has no log messages for a pattern to match");
        return Err(error.in_file(path).help("leave out --pattern; --mask works on any trace"));
    }
    let (mut tests, mut header, mut warnings) = (Tests::default(), None::<Header>, Vec::new());
    let (mut messages, mut timed) = (0, 0);
    for (text, line) in lines_of(&file).zip(1..) {
        let cells = cells(text);
        let mut cells: Vec<&str> = cells.iter().map(AsRef::as_ref).collect();
        if matches!(cells[..], [only] if only.is_empty() || only.starts_with('#')) {
            continue;
        }
        if let Some(found) = Header::of(&cells, messages == 0).map_err(|error| error.at(path, line))? {
            warnings.extend(found.warning(&cells));
            header = Some(found);
            continue;
        }
        if let Some(header) = header.as_ref().filter(|header| (2..=header.width.max(3)).contains(&cells.len())) {
            cells = header.fields(&cells);
        }
        let wrong = |problem: &str| Error::input(problem).at(path, line).help(FORM);
        let (test, message, seconds) = match cells[..] {
            [_] => return Err(wrong("the line has no tab with a message after it")),
            ["", ..] => return Err(wrong("the line names no test")),
            [_, "", ..] => return Err(wrong("the message is empty")),
            [test, message] | [test, message, "NA" | ""] => (test, message, None),
            [test, message, seconds] => (test, message, Some(duration(seconds).map_err(|error| error.at(path, line))?)),
            _ => return Err(wrong("the line has more than three fields, and no header names them")),
        };
        tests.push(builder, test, &wording.masked(message), seconds);
        messages += 1;
        timed += usize::from(seconds.is_some());
    }
    if messages == 0 {
        return Err(Error::input("the file holds no message").in_file(path).help(FORM));
    }
    if 0 < timed && timed < messages {
        warnings.push(format!("only {timed} of {messages} messages have seconds; give them on every line for costs"));
    }
    Ok(distinct(warnings))
}

/// A line's fields. A message may itself stand in quotes, so they are a table writer's only if the test has them too.
fn cells(line: &str) -> Vec<Cow<'_, str>> {
    fn inside(cell: &str) -> Option<&str> {
        cell.strip_prefix('"')?.strip_suffix('"')
    }
    let cells = line.trim_end().split('\t').map(str::trim);
    let is_quoted = cells.clone().take(2).all(|cell| inside(cell).is_some());
    cells
        .map(|cell| inside(cell).filter(|_| is_quoted).map_or(cell.into(), |text| text.replace("\"\"", "\"").into()))
        .collect()
}

fn duration(cell: &str) -> Result<f64> {
    let could_be_grouped = |(head, tail): (&str, &str)| head.len() <= 3 && !head.starts_with('0') && tail.len() == 3;
    match cell.replace(',', ".").parse::<f64>() {
        Ok(_) if cell.split_once(',').is_some_and(could_be_grouped) => {
            let error = Error::input(format!("{cell:?} could have a decimal comma or a thousands separator"));
            Err(error.help("write the seconds with a decimal point and no grouping"))
        }
        Ok(seconds) if (0.0..=MAX_SECONDS).contains(&seconds) => Ok(seconds),
        _ => Err(Error::input(format!("{cell:?} is no number of seconds from 0 to {MAX_SECONDS}"))
            .help("write a plain number such as 0.25, with no unit; a message cannot hold a tab")),
    }
}
