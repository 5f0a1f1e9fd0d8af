//! The tables and figures that a study asks for.

use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Deserializer};
use suitelab_model::{FaultSet, Metric};
use toml::Spanned;

use crate::SearchMode;

/// A table or a figure: its kind, its words, and which of the results it shows. An empty list selects all.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = add_singulars)]
#[non_exhaustive]
pub struct Exhibit {
    /// What it shows.
    // The report declares the kinds, and checks this name.
    #[schemars(with = "String")]
    pub kind: Spanned<String>,
    /// What follows "Table" or "Figure" in its caption, such as "4.12 (a)".
    pub number: Option<String>,
    /// Replaces the kind's own title.
    pub title: Option<String>,
    /// Stands before the kind's own account of how to read it.
    pub caption: Option<String>,
    /// The heading of a section that begins here.
    pub section: Option<String>,
    /// A CSV file of a paper's values, to stand beside these.
    pub printed: Option<String>,
    /// One of the study's designs; by default the first.
    pub design: Option<String>,
    /// Names of subjects.
    #[serde(default, alias = "subject", deserialize_with = "names")]
    #[schemars(with = "Names")]
    pub subjects: Vec<String>,
    /// Names of suites.
    #[serde(default, alias = "suite", deserialize_with = "names")]
    #[schemars(with = "Names")]
    pub suites: Vec<String>,
    /// Labels of techniques.
    #[serde(default, alias = "technique", deserialize_with = "names")]
    #[schemars(with = "Names")]
    pub techniques: Vec<String>,
    /// Names of coverage criteria.
    #[serde(default, alias = "criterion", deserialize_with = "names")]
    #[schemars(with = "Names")]
    pub criteria: Vec<String>,
    /// Names of hypotheses.
    #[serde(default, alias = "hypothesis", deserialize_with = "names")]
    #[schemars(with = "Names")]
    pub hypotheses: Vec<String>,
    /// Names of measured functions.
    #[serde(default, alias = "function", deserialize_with = "names")]
    #[schemars(with = "Names")]
    pub functions: Vec<String>,
    /// Keys that a technique sweeps.
    #[serde(default, alias = "key", deserialize_with = "names")]
    #[schemars(with = "Names")]
    pub keys: Vec<String>,
    /// The metrics.
    #[serde(default)]
    pub metrics: Vec<Metric>,
    /// One of the study's fault sets.
    pub fault_set: Option<FaultSet>,
    /// One cluster, counted from 1.
    pub cluster: Option<usize>,
    /// What bars or boxes are grouped by.
    pub by: Option<Grouping>,
    /// The mode in which a trace's repeats were found.
    pub mode: Option<SearchMode>,
}

impl Exhibit {
    /// An exhibit with no key but its kind.
    pub fn new(kind: &str) -> Self {
        Self {
            kind: Spanned::new(0..0, kind.to_owned()),
            number: None,
            title: None,
            caption: None,
            section: None,
            printed: None,
            design: None,
            subjects: Vec::new(),
            suites: Vec::new(),
            techniques: Vec::new(),
            criteria: Vec::new(),
            hypotheses: Vec::new(),
            functions: Vec::new(),
            keys: Vec::new(),
            metrics: Vec::new(),
            fault_set: None,
            cluster: None,
            by: None,
            mode: None,
        }
    }

    /// Each key that takes a list of names, with those that it was given.
    pub fn lists(&self) -> [(Key, &[String]); 7] {
        [
            (Key::Subjects, &self.subjects),
            (Key::Suites, &self.suites),
            (Key::Techniques, &self.techniques),
            (Key::Criteria, &self.criteria),
            (Key::Hypotheses, &self.hypotheses),
            (Key::Functions, &self.functions),
            (Key::Keys, &self.keys),
        ]
    }

    /// The keys that it was given.
    pub fn given(&self) -> impl Iterator<Item = Key> {
        let lists = self.lists().map(|(key, names)| (key, !names.is_empty()));
        let others = [
            (Key::Metrics, !self.metrics.is_empty()),
            (Key::FaultSet, self.fault_set.is_some()),
            (Key::Cluster, self.cluster.is_some()),
            (Key::By, self.by.is_some()),
            (Key::Mode, self.mode.is_some()),
            (Key::Design, self.design.is_some()),
            (Key::Printed, self.printed.is_some()),
        ];
        lists.into_iter().chain(others).filter_map(|(key, is_given)| is_given.then_some(key))
    }
}

/// A key of an [`Exhibit`] that only some kinds take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is documented as a field of the exhibit")]
pub enum Key {
    Subjects,
    Suites,
    Techniques,
    Criteria,
    Hypotheses,
    Functions,
    Keys,
    Metrics,
    FaultSet,
    Cluster,
    By,
    Mode,
    Design,
    Printed,
}

impl Key {
    /// Its name in a study.
    pub fn name(self) -> &'static str {
        match self {
            Self::Subjects => "subjects",
            Self::Suites => "suites",
            Self::Techniques => "techniques",
            Self::Criteria => "criteria",
            Self::Hypotheses => "hypotheses",
            Self::Functions => "functions",
            Self::Keys => "keys",
            Self::Metrics => "metrics",
            Self::FaultSet => "fault_set",
            Self::Cluster => "cluster",
            Self::By => "by",
            Self::Mode => "mode",
            Self::Design => "design",
            Self::Printed => "printed",
        }
    }
}

/// What bars or boxes are grouped by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Grouping {
    /// One bar a technique.
    Technique,
    /// One group of techniques a subject.
    Subject,
    /// One group of techniques a suite.
    Suite,
    /// One group of techniques for each size of suite.
    Size,
}

/// A name, or a list of names.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a name in quotes, or a list of such names")]
#[schemars(inline)]
enum Names {
    One(String),
    Several(Vec<String>),
}

fn names<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(match Names::deserialize(deserializer)? {
        Names::One(name) => vec![name],
        Names::Several(names) => names,
    })
}

/// A derived schema leaves out serde's aliases.
fn add_singulars(schema: &mut Schema) {
    const SINGULARS: [(&str, &str); 7] = [
        ("subjects", "subject"),
        ("suites", "suite"),
        ("techniques", "technique"),
        ("criteria", "criterion"),
        ("hypotheses", "hypothesis"),
        ("functions", "function"),
        ("keys", "key"),
    ];
    if let Some(properties) = schema.get_mut("properties").and_then(|properties| properties.as_object_mut()) {
        for (plural, singular) in SINGULARS {
            properties.insert(singular.into(), properties[plural].clone());
        }
    }
}
