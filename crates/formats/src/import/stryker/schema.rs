//! The parts of mutation-testing-report-schema that are read.

use std::collections::{BTreeMap, HashSet};

use serde::de::{IntoDeserializer, value};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use suitelab_model::details::{Mutant, MutantStatus};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Report {
    pub(super) schema_version: String,
    pub(super) files: BTreeMap<String, File>,
    pub(super) test_files: Option<BTreeMap<String, TestFile>>,
    #[serde(default)]
    pub(super) config: Value,
    #[serde(default)]
    pub(super) framework: Value,
}

#[derive(Deserialize)]
pub(super) struct File {
    pub(super) source: Option<String>,
    pub(super) mutants: Vec<Record>,
}

impl File {
    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.mutants.iter().filter_map(|record| record.0.as_ref().ok())
    }
}

/// A mutant, or why its record cannot be read.
pub(super) struct Record(pub(super) Result<Entry, String>);

impl<'de> Deserialize<'de> for Record {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let entry = Entry::deserialize(&value).map_err(|error| error.to_string()).and_then(Entry::checked);
        Ok(Self(entry.map_err(|problem| format!("mutant {}: {problem}", value["id"]))))
    }
}

#[derive(Deserialize)]
pub(super) struct TestFile {
    pub(super) tests: Vec<Test>,
}

#[derive(Deserialize)]
pub(super) struct Test {
    pub(super) id: Option<Id>,
    pub(super) name: Option<String>,
}

/// Early reports have numbers.
#[derive(Deserialize)]
#[serde(untagged, expecting = "an id must be a string")]
pub(super) enum Id {
    Text(String),
    Number(u64),
}

impl Id {
    pub(super) fn text(&self) -> String {
        match self {
            Self::Text(text) => text.trim().to_owned(),
            Self::Number(number) => number.to_string(),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Entry {
    pub(super) id: Id,
    pub(super) mutator_name: Option<String>,
    pub(super) location: Option<Location>,
    pub(super) status: Status,
    pub(super) status_reason: Option<String>,
    pub(super) replacement: Option<String>,
    pub(super) killed_by: Option<Vec<Id>>,
    pub(super) covered_by: Option<Vec<Id>>,
    pub(super) tests_completed: Option<f64>,
    #[serde(rename = "static")]
    pub(super) is_static: Option<bool>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
pub(super) enum Status {
    Killed,
    Survived,
    NoCoverage,
    CompileError,
    RuntimeError,
    Timeout,
    Ignored,
    Pending,
}

#[derive(Deserialize)]
pub(super) struct Location {
    pub(super) start: Position,
    pub(super) end: Position,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Position {
    pub(super) line: u32,
    pub(super) column: u32,
}

impl Entry {
    fn checked(self) -> Result<Self, String> {
        let has_killer = self.killed_by.as_ref().is_some_and(|killers| !killers.is_empty());
        if has_killer && matches!(self.status, Status::Survived | Status::NoCoverage) {
            return Err("it has a killer, but its status says that it lives".into());
        }
        if self.killed_by.iter().chain(&self.covered_by).flatten().chain([&self.id]).any(|id| id.text().is_empty()) {
            return Err("it has an empty id".into());
        }
        Ok(self)
    }

    pub(super) fn mutant(&self, file: &str, lines: &[&str], status: MutantStatus) -> Mutant {
        let start = self.location.as_ref().map(|location| location.start).unwrap_or_default();
        Mutant {
            mutant: self.id.text(),
            operator: self.mutator_name.clone().unwrap_or_default(),
            file: file.to_owned(),
            line: start.line,
            column: start.column,
            original: self.location.as_ref().and_then(|location| location.text(lines)).unwrap_or_default(),
            replacement: self.replacement.clone().unwrap_or_default(),
            status,
            ..Mutant::default()
        }
    }

    /// Nothing for a mutant that the user or the tool chose not to test.
    pub(super) fn validity(&self) -> Option<MutantStatus> {
        match self.status {
            Status::CompileError | Status::RuntimeError => Some(MutantStatus::Invalid),
            Status::Ignored => {
                let reason: value::StrDeserializer<value::Error> = self.status_reason.as_deref()?.into_deserializer();
                MutantStatus::deserialize(reason).ok().filter(|&status| status != MutantStatus::Valid)
            }
            _ => Some(MutantStatus::Valid),
        }
    }

    /// Whether fewer tests completed than cover it, or than a `whole_run` has.
    pub(super) fn stopped_early(&self, whole_run: Option<f64>) -> bool {
        let killers = self.killed_by.as_deref().unwrap_or_default();
        // Mocha reports a hook's failure as one more result of a test.
        let repeats = killers.len() - killers.iter().map(Id::text).collect::<HashSet<_>>().len();
        let covering = self.covered_by.as_ref().map_or(0, Vec::len) as f64;
        self.tests_completed.is_some_and(|ran| ran - (repeats as f64) < whole_run.unwrap_or(0.0).max(covering))
    }
}

impl Location {
    /// Columns count UTF-16 units from 1, and the end is exclusive.
    fn text(&self, lines: &[&str]) -> Option<String> {
        let index = |number: u32| (number as usize).checked_sub(1);
        let (last, before) = lines.get(index(self.start.line)?..self.end.line as usize)?.split_last()?;
        let before = before.iter().flat_map(|line| line.encode_utf16().chain([u16::from(b'\n')]));
        let units = before.chain(last.encode_utf16().take(index(self.end.column)?));
        Some(String::from_utf16_lossy(&units.skip(index(self.start.column)?).collect::<Vec<_>>()))
    }
}
