//! The tables and figures that a study asks for.

use schemars::{JsonSchema, Schema};
use serde::{Deserialize, Deserializer};
use suitelab_model::{FaultSet, Metric};

use crate::SearchMode;

/// An entry of `[[tables]]`.
pub type Table = Exhibit<TableKind>;

/// An entry of `[[figures]]`.
pub type Figure = Exhibit<FigureKind>;

/// A table or a figure: its kind, its words, and which of the results it shows. An empty list selects all.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "{Kind}Exhibit", transform = add_singulars)]
#[non_exhaustive]
pub struct Exhibit<Kind> {
    /// What it shows.
    pub kind: Kind,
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

impl<Kind> Exhibit<Kind> {
    /// An exhibit with no key but its kind.
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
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
}

/// What a table shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum TableKind {
    /// Each technique's means over the subjects.
    Summary,
    /// Each technique's mean on each subject.
    BySubject,
    /// The least, greatest and mean of the subjects' means.
    Range,
    /// The scores of each trial.
    Trials,
    /// The rank that each technique gives each test.
    Ranks,
    /// Mean ranks across the subjects, with Friedman's test and Nemenyi's.
    Ranking,
    /// Mean scores for each value of each swept key.
    SweepMeans,
    /// How much each swept key moves the scores.
    SweepEffects,
    /// The best settings of a sweep, and those that no other beats on every score.
    SweepBest,
    /// A paired t-test.
    TTest,
    /// Each hypothesis's effect and findings under each design and fault set.
    Effects,
    /// The subjects, with their tests, faults and mutants counted.
    Subjects,
    /// The traces, with their repeats counted and a link to each one's browser.
    Traces,
    /// The setups and loops planted in a synthetic trace, beside the repeats found in each mode.
    Planted,
    /// A program's statements beside its seeded faults.
    Source,
    /// What is known about each test.
    Tests,
    /// What each criterion asks for.
    Criteria,
    /// A criterion's requirements, with their places in the source.
    Requirements,
    /// Each variable's du-paths, definition-clear or not, with the tests that cover them.
    DuPaths,
    /// The lines on which each variable is defined and used.
    Variables,
    /// A basis of independent paths through a function's control-flow graph.
    IndependentPaths,
    /// How many requirements of each criterion each test meets.
    CoverageCounts,
    /// Tests × requirements.
    Coverage,
    /// Each test's requirements, as a list.
    CoverageLists,
    /// Tests × faults.
    Faults,
    /// The mutants that each suite and each test kills, with their scores.
    Adequacy,
    /// The mutants that a suite does not kill.
    Survivors,
    /// The measured files, each with a page of its lines, their coverage and their surviving mutants.
    AnnotatedSource,
    /// The classes and the edges of the mutant subsumption graph.
    Subsumption,
    /// The similarity of each pair of tests on each criterion.
    Similarity,
    /// The similarity of each pair over all of a technique's criteria.
    CombinedSimilarity,
    /// One minus the combined similarity.
    Diversity,
    /// The clusters of `sb-tso`.
    Clusters,
    /// The weights of `sb-tso`.
    Weights,
    /// The four metrics of each pair under `sbga`.
    SbgaMetrics,
    /// The commonality and divergence of each pair under `sbga`.
    SbgaSignatures,
    /// The strictest preset of `sbga` that each pair meets.
    SbgaGroups,
    /// The edges that each test alone covers in its cluster under `sbga`.
    SbgaEdges,
    /// The groups of equally similar pairs under `ps1` to `ps6`.
    PairGroups,
    /// The pairs as `ps1` to `ps6` list them.
    ListedPairs,
}

/// What a figure shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum FigureKind {
    /// Mean scores as bars.
    Bars,
    /// The spread of scores as box plots.
    Boxes,
    /// Each hypothesis's effect under each design and fault set, as a forest plot.
    Effects,
    /// FDL against SSR, with the loss of as many random tests.
    TradeOff,
    /// The front of coverage against cost that `nsga-ii` finds on a suite, with the other reducers.
    Pareto,
    /// Mean ranks across the subjects, with Nemenyi's critical difference.
    CriticalDifference,
    /// Mean scores over two swept keys, as a heat map.
    SweepMap,
    /// The similarity of each pair of tests, as a heat map.
    SimilarityMap,
    /// Tests × faults, as a heat map.
    FaultMap,
    /// The faults found against the tests run.
    Curves,
    /// The clustering of `sb-tso`.
    Dendrogram,
    /// A function's control flow between statements, with its edges named.
    FlowGraph,
    /// A function's control flow between blocks.
    BlockGraph,
    /// Which classes of mutants subsume which.
    SubsumptionGraph,
    /// The occurrences of a trace's repeats, by their length.
    RepeatLengths,
    /// The mean duration of a trace's repeats, by their length.
    RepeatDurations,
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
