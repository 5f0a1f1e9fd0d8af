//! What a study knows of the publication that it replicates.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use suitelab_stats::Tails;

/// The publication whose printed results a study sets beside its own.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Paper {
    /// What the report calls it; by default "the paper".
    pub called: String,
    /// The tails of its t-tests, 1 or 2; by default 2.
    #[serde(deserialize_with = "tails")]
    #[schemars(with = "u8", range(min = 1, max = 2))]
    pub tails: Tails,
    /// For a name in its printed tables, the name that the study or the report uses.
    pub names: BTreeMap<String, String>,
}

impl Default for Paper {
    fn default() -> Self {
        Self { called: "the paper".into(), tails: Tails::Two, names: BTreeMap::new() }
    }
}

impl Paper {
    /// The place among `ours` of a printed name. Letter case does not count, nor whether spaces, `-` or `_` part the
    /// words, unless that leaves several to choose from.
    pub fn position<S: AsRef<str>>(&self, printed: &str, ours: &[S]) -> Option<usize> {
        let exact = |name: &str| ours.iter().position(|own| own.as_ref() == name);
        let loose = |name: &str| {
            let name = loosened(name);
            let mut alike = ours.iter().enumerate().filter(|(_, own)| loosened(own.as_ref()) == name);
            let (at, first) = alike.next()?;
            alike.all(|(_, other)| other.as_ref() == first.as_ref()).then_some(at)
        };
        let renamed = self.names.iter().find(|(name, _)| loosened(name) == loosened(printed));
        let renamed = self.names.get(printed).or(renamed.map(|(_, own)| own));
        renamed.into_iter().map(String::as_str).chain([printed]).find_map(|name| exact(name).or_else(|| loose(name)))
    }
}

fn loosened(name: &str) -> String {
    name.to_lowercase().replace(['-', '–', '_'], " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn tails<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Tails, D::Error> {
    match i64::deserialize(deserializer)? {
        1 => Ok(Tails::One),
        2 => Ok(Tails::Two),
        other => Err(D::Error::custom(format!("a t-test has 1 or 2 tails, not {other}"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_printed_name_finds_one_of_ours_or_none() {
        let paper = Paper { names: [("Prime Number".into(), "prime".into())].into(), ..Paper::default() };
        let ours = ["PS1 C-I", "prime", "T11", "a-b", "A B"];
        let found = ["ps1_c-i", "PRIME  NUMBER", "T1-1", "A B", "a_b"].map(|name| paper.position(name, &ours));
        assert_eq!(found, [Some(0), Some(1), None, Some(4), None]);
    }
}
