//! Where a paper can be read in two ways, its hypotheses are tested under both.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use suitelab_formats::TomlFile;
use suitelab_model::{Error, Result};
use toml::Spanned;

use super::hypothesis::{self, Hypothesis};
use super::technique::Technique;

/// Techniques that stand in for others in the hypotheses.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Reading {
    /// Its name in the report.
    pub name: String,
    /// For a label in the hypotheses, the label of the technique that takes its place.
    pub replace: BTreeMap<String, String>,
}

impl Reading {
    /// The hypothesis with its labels replaced. Its name and those of its sides stay.
    pub fn apply(&self, hypothesis: &Hypothesis) -> Hypothesis {
        let mut read = hypothesis.clone();
        for label in read.technique.iter_mut().chain(&mut read.baseline) {
            *label = self.replace.get(label).unwrap_or(label).clone();
        }
        read
    }

    /// Whether it replaces a technique of the hypothesis.
    pub fn changes(&self, hypothesis: &Hypothesis) -> bool {
        hypothesis.labels().any(|label| self.replace.contains_key(label))
    }

    fn check(&self, earlier: &[Self], techniques: &[Technique], hypotheses: &[Hypothesis]) -> Result<()> {
        if self.name.trim().is_empty() || earlier.iter().any(|other| other.name == self.name) {
            return Err(Error::input("the reading's name is empty or taken").help("give it a name of its own"));
        }
        if self.replace.is_empty() {
            return Err(Error::input("the reading replaces nothing").help("write replace = { LABEL = \"OTHER\" }"));
        }
        let tested = || hypotheses.iter().flat_map(Hypothesis::labels);
        if let Some(label) = self.replace.keys().find(|label| tested().all(|other| other != *label)) {
            return Err(Error::unknown("hypothesis has the technique", label, tested()));
        }
        hypotheses.iter().map(|hypothesis| self.apply(hypothesis)).try_for_each(|read| {
            read.labels().try_for_each(|label| hypothesis::check_scored(techniques, label, read.metric))
        })
    }
}

pub(super) fn check_all(
    file: &TomlFile,
    tables: Vec<Spanned<Reading>>,
    techniques: &[Technique],
    hypotheses: &[Hypothesis],
) -> Result<Vec<Reading>> {
    let mut readings = Vec::new();
    for table in tables {
        let line = file.line(table.span().start);
        table.get_ref().check(&readings, techniques, hypotheses).map_err(|error| error.at(file.path(), line))?;
        readings.push(table.into_inner());
    }
    Ok(readings)
}
