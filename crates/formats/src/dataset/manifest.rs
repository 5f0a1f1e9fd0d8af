//! `dataset.toml`. Its `[provenance]` table holds the notes for people, and under reserved keys what suitelab acts on.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use suitelab_model::{Dataset, Import, MadeFrom};

use super::FORMAT_VERSION;

const SOURCE: &str = "source";
/// These three stand before the name of an imported table.
const FORMAT_OF: &str = "imported_";
const CAVEATS_OF: &str = "caveats_of_";
const NOTES_OF: &str = "provenance_of_";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Manifest {
    pub format_version: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    caveats: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    provenance: BTreeMap<String, String>,
}

fn word(made_from: MadeFrom) -> &'static str {
    match made_from {
        MadeFrom::Program => "measured",
        MadeFrom::Model => "model",
        MadeFrom::Trace => "a trace",
    }
}

impl Manifest {
    pub(super) fn of(dataset: &Dataset) -> Self {
        let mut provenance = dataset.provenance.clone();
        provenance.extend(dataset.made_from.map(|made_from| (SOURCE.to_owned(), word(made_from).to_owned())));
        for (table, import) in &dataset.imports {
            provenance.insert(format!("{FORMAT_OF}{table}"), import.format.clone());
            for (prefix, lines) in [(CAVEATS_OF, &import.caveats), (NOTES_OF, &import.notes)] {
                provenance.extend((!lines.is_empty()).then(|| (format!("{prefix}{table}"), lines.join("\n"))));
            }
        }
        Self { format_version: FORMAT_VERSION, caveats: dataset.caveats.clone(), provenance }
    }

    /// Takes the records of imports out of the provenance.
    pub(super) fn take_imports(&mut self) -> BTreeMap<String, Import> {
        let formats: Vec<_> = self.provenance.extract_if(.., |key, _| key.starts_with(FORMAT_OF)).collect();
        let import = |(key, format): (String, String)| {
            let table = &key[FORMAT_OF.len()..];
            let [caveats, notes] = [CAVEATS_OF, NOTES_OF].map(|prefix| {
                let text = self.provenance.remove(&format!("{prefix}{table}")).unwrap_or_default();
                text.lines().map(String::from).collect()
            });
            (table.to_owned(), Import { format, caveats, notes })
        };
        formats.into_iter().map(import).collect()
    }

    /// Gives a dataset the rest. A `source` in the user's own words stays a note.
    pub(super) fn describe(mut self, dataset: &mut Dataset) {
        let is_named = |made_from: &MadeFrom| self.provenance.get(SOURCE).is_some_and(|text| text == word(*made_from));
        dataset.made_from = [MadeFrom::Program, MadeFrom::Model, MadeFrom::Trace].into_iter().find(is_named);
        if dataset.made_from.is_some() {
            self.provenance.remove(SOURCE);
        }
        dataset.caveats = self.caveats;
        dataset.provenance = self.provenance;
    }
}
