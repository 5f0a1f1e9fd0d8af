//! The report of `coverage json --show-contexts`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Deserialize;
use suitelab_model::{Error, Result};

use super::{Data, RECORD_CONTEXTS, Source};
use crate::import::odd::Odd;
use crate::read_text;

#[derive(Deserialize)]
struct Report {
    meta: Meta,
    files: BTreeMap<String, File>,
}

#[derive(Deserialize)]
struct Meta {
    branch_coverage: bool,
}

#[derive(Deserialize)]
struct File {
    executed_lines: Vec<u32>,
    missing_lines: Vec<u32>,
    /// By line. With branches, early versions also list the negative ends of arcs.
    contexts: Option<BTreeMap<i64, Vec<String>>>,
}

pub(super) fn read(path: &Path, odd: &mut Odd) -> Result<Data> {
    let report: Report = serde_json::from_str(&read_text(path)?).map_err(|error| {
        Error::input(format!("this is neither a .coverage file nor coverage.py's JSON report: {error}"))
            .at(path, error.line())
            .help(RECORD_CONTEXTS)
    })?;
    if !report.files.is_empty() && report.files.values().all(|file| file.contexts.is_none()) {
        let error = Error::input("the report has no contexts").in_file(path);
        return Err(error.help("write it with `coverage json --show-contexts`"));
    }
    // The report keeps no order of tests, so they are sorted.
    let names = report.files.values().flat_map(|file| &file.contexts).flat_map(BTreeMap::values).flatten();
    let contexts: Vec<String> = names.collect::<BTreeSet<_>>().into_iter().cloned().collect();
    let source = |(name, file): (String, File)| {
        let Some(by_line) = file.contexts else {
            odd.add(Error::input(format!("{name} has no contexts")).in_file(path));
            return None;
        };
        // An empty module runs "line 0".
        let by_line = by_line.iter().filter_map(|(&line, names)| Some((u32::try_from(line).ok()?, names)));
        let cells = by_line.flat_map(|(line, names)| names.iter().map(move |name| (name, line)));
        let lines = cells.map(|(name, line)| (contexts.partition_point(|other| other < name), line));
        Some(Source {
            path: name,
            lines: lines.filter(|&(_, line)| line > 0).collect(),
            statements: file.executed_lines.into_iter().chain(file.missing_lines).filter(|&line| line > 0).collect(),
            ..Source::default()
        })
    };
    let sources = report.files.into_iter().filter_map(source).collect();
    Ok(Data { contexts, sources, has_arcs: false, lost_arcs: report.meta.branch_coverage })
}
