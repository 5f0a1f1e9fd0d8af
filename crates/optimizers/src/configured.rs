//! A technique with its criteria and options, ready to run on any number of suites.

use std::fmt;

use suitelab_model::{Criterion, Dataset, Error, Matrix, Result, Rows, Seed, Task, first_repeated};

use crate::options::Settings;
use crate::similarity::{MEASURE, MEASURES, Measure};
use crate::technique::{Built, Reads};
use crate::{CostUse, FormerDefault, Info, Options, Problem, Selection, Technique, custom, registry};

/// One suite of a dataset, and the seed of one trial on it.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    pub(crate) dataset: &'a Dataset,
    pub(crate) suite: &'a [usize],
    pub(crate) seed: Seed,
    pub(crate) training: Option<&'a Matrix>,
    scored_on: Option<&'a Matrix>,
}

impl<'a> Input<'a> {
    /// `suite` lists distinct indices into the dataset's tests, in suite order.
    pub fn new(dataset: &'a Dataset, suite: &'a [usize], seed: Seed) -> Self {
        Self { dataset, suite, seed, training: None, scored_on: None }
    }

    /// Gives a technique that [trains](Configured::trains) its mutants, one row for each test of the dataset.
    #[must_use]
    pub fn trained_on(mut self, kills: &'a Matrix) -> Self {
        self.training = Some(kills);
        self
    }

    /// Names the faults that a ceiling reads, one row for each test of the dataset. Without it, a ceiling reads the
    /// dataset's faults, else its mutants. No other technique sees them.
    #[must_use]
    pub fn scored_on(mut self, faults: &'a Matrix) -> Self {
        self.scored_on = Some(faults);
        self
    }
}

/// A technique with its criteria and options.
pub struct Configured {
    info: &'static Info,
    criteria: Vec<String>,
    preferred: Vec<String>,
    built: Built,
    /// Whether its option `measure` is `lcs`.
    aligns: bool,
}

impl Configured {
    /// Looks the technique up and reads its options. With no `criteria`, it takes its defaults.
    pub fn new(task: Task, name: &str, criteria: &[String], options: &Options) -> Result<Self> {
        let info = registry::find(task, name)?;
        let configure = || {
            let settings = Settings::new(info, criteria, options)?;
            let built = (info.build)(&settings)?;
            let aligns = options.contains_key(MEASURE.name)
                && matches!(settings.described(MEASURE.name, MEASURES)?, Measure::Lcs);
            if let Some(twice) = first_repeated(criteria) {
                let message = format!("criterion \"{twice}\" is listed twice");
                return Err(Error::input(message).help("list each criterion once"));
            }
            let defaults = || info.default_criteria_names().into_iter().map(String::from).collect();
            let criteria = if criteria.is_empty() { defaults() } else { criteria.to_vec() };
            Ok(Self { info, criteria, preferred: Vec::new(), built, aligns })
        };
        configure().map_err(|error| error.context(name))
    }

    /// Your own technique, on the given criteria or else on all. Its results are checked: no test twice, and from a
    /// prioritizer every test.
    pub fn custom(task: Task, criteria: &[String], technique: impl Technique + 'static) -> Self {
        let info = if task == Task::Reduce { &custom::REDUCER } else { &custom::PRIORITIZER };
        let built = Built::tieless(custom::Checked(task, technique));
        Self { info, criteria: criteria.to_vec(), preferred: Vec::new(), built, aligns: false }
    }

    /// In place of its criteria, it reads of each dataset the first of these that the dataset has.
    #[must_use]
    pub fn preferring(self, order: &[String]) -> Self {
        Self { criteria: Vec::new(), preferred: order.to_vec(), ..self }
    }

    /// Whether it reads mutants, which [`Input::trained_on`] must then give it.
    pub fn trains(&self) -> bool {
        self.info.reads == Reads::Kills || self.built.technique.trains()
    }

    /// Whether the tests' costs can change its result.
    pub fn weighs_costs(&self) -> bool {
        self.built.technique.cost_use() != CostUse::Ignored
    }

    /// The option, if any, whose default results of format version 1 did not run with.
    pub fn former_default(&self) -> Option<&'static FormerDefault> {
        self.built.former_default
    }

    /// The technique's entry in the list.
    pub fn info(&self) -> &'static Info {
        self.info
    }

    /// The criteria that it reads of a dataset: those given, else its defaults, else the dataset's only one.
    pub fn criteria<'a>(&'a self, dataset: &'a Dataset) -> Result<Vec<&'a str>> {
        let available = || dataset.criteria.keys().map(String::as_str).collect::<Vec<_>>();
        let choose = || match available().as_slice() {
            [] => "add a coverage matrix, such as branch.csv, to the dataset".to_owned(),
            names => format!("name some of {} with --criteria, or with `criteria` in a study", names.join(", ")),
        };
        if let Some(absent) = self.criteria.iter().find(|name| !dataset.criteria.contains_key(*name)) {
            if self.criteria == self.info.default_criteria {
                let message = format!("{} reads {}", self.info.name, self.criteria.join(", "));
                return Err(Error::input(format!("{message}, but there is no criterion \"{absent}\"")).help(choose()));
            }
            return Err(Error::unknown("criterion", absent, available()).context(self.info.name));
        }
        if !self.info.reads_coverage() {
            Ok(Vec::new())
        } else if !self.criteria.is_empty() {
            Ok(self.criteria.iter().map(String::as_str).collect())
        } else if !self.preferred.is_empty() {
            let first = self.preferred.iter().find(|name| dataset.criteria.contains_key(*name));
            let none = || format!("the dataset has none of the preferred criteria ({})", self.preferred.join(", "));
            first.map(|name| vec![name.as_str()]).ok_or_else(|| Error::input(none()).help(choose()))
        } else if self.aligns && dataset.criteria.contains_key(Criterion::Message.name()) {
            Ok(vec![Criterion::Message.name()])
        } else if dataset.criteria.len() == 1 || self.info.reads == Reads::Anything {
            Ok(available())
        } else {
            let found = if dataset.criteria.is_empty() { "none" } else { "several" };
            let message = format!("{} needs a coverage criterion, and the dataset has {found}", self.info.name);
            Err(Error::input(message).help(choose()))
        }
    }

    /// Whether the dataset holds all that the technique reads.
    pub fn check(&self, dataset: &Dataset) -> Result<()> {
        let input = Input { training: dataset.kills.as_ref(), ..Input::new(dataset, &[], Seed::new(0)) };
        self.problem(&input).map(drop)
    }

    /// Runs one trial. It is missing where the suite is empty or covers none of the requirements.
    pub fn run(&self, input: &Input) -> Result<Option<Selection>> {
        self.run_as(self.info.name, input)
    }

    /// As [`run`](Self::run), with `name` for the technique where it fails.
    pub fn run_as(&self, name: &str, input: &Input) -> Result<Option<Selection>> {
        let shuffled;
        let mut input = *input;
        if self.built.random_ties {
            let mut suite = input.suite.to_vec();
            input.seed.derive("ties").rng().shuffle(&mut suite);
            shuffled = suite;
            input.suite = &shuffled;
        }
        let problem = self.problem(&input)?;
        let read = || problem.coverage().iter().chain(problem.training());
        let uncovered = self.info.reads != Reads::Faults && read().count() > 0 && read().all(|rows| rows.ones() == 0);
        if uncovered || input.suite.is_empty() {
            return Ok(None);
        }
        let selection = self.built.technique.select(&problem).map_err(|error| error.context(name))?;
        Ok(Some(selection.in_dataset(input.suite)))
    }

    pub(crate) fn problem<'a>(&self, input: &Input<'a>) -> Result<Problem<'a>> {
        let (name, dataset) = (self.info.name, input.dataset);
        if (self.aligns || self.info.reads == Reads::Sequences) && dataset.details.sequences.is_empty() {
            let reader = if self.aligns { format!("{name} with the measure lcs") } else { name.to_owned() };
            return Err(Error::input(format!("{reader} reads each test's messages in order, which the dataset lacks"))
                .help(
                    "make the dataset from a trace with `suitelab repeats --dataset`, or add details/sequences.csv",
                ));
        }
        if self.built.technique.cost_use() == CostUse::Required && dataset.costs.is_none() {
            return Err(Error::input(format!("{name} is set to read each test's cost, and there are no costs"))
                .help("give every test one in a column cost of the dataset's tests.csv, or change its options"));
        }
        let criteria = self.criteria(dataset)?;
        let no_kills = || {
            Error::input(format!("{name} trains on mutants, and there are none"))
                .help("add kills.csv to the dataset; `suitelab measure` writes it")
        };
        let training = self.trains().then(|| input.training.ok_or_else(no_kills)).transpose()?;
        let input = &Input { training, ..*input };
        match self.info.reads {
            Reads::Kills => {
                let kills = training.iter().map(|kills| Rows::select_rows(kills, input.suite));
                Ok(Problem::with_coverage(input, kills.collect()))
            }
            Reads::Faults => {
                let faults = input.scored_on.or(dataset.faults_or_kills()).ok_or_else(|| {
                    Error::input(format!("{name} reads the faults, and the dataset has none"))
                        .help("add faults.csv or kills.csv to the dataset")
                })?;
                Ok(Problem::with_coverage(input, vec![Rows::select_rows(faults, input.suite)]))
            }
            Reads::CoverageAndCounts if !has_counts(dataset) => {
                Err(Error::input(format!("{name} reads how often each decision and loop ran, which the dataset lacks"))
                    .help("make the dataset with `suitelab measure`, or choose sb-tso, which needs coverage alone"))
            }
            Reads::Nothing | Reads::Coverage | Reads::CoverageAndCounts | Reads::Sequences | Reads::Anything => {
                Problem::new(input, &criteria)
            }
        }
    }
}

/// A measured program without a two-way decision has nothing to count, and lacks nothing.
fn has_counts(dataset: &Dataset) -> bool {
    let details = &dataset.details;
    let decides = || details.edges.iter().any(|edge| edge.label == "true");
    !details.decisions.is_empty() || !details.loops.is_empty() || (!details.edges.is_empty() && !decides())
}

impl fmt::Debug for Configured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Configured");
        fields.field("name", &self.info.name).field("criteria", &self.criteria).finish_non_exhaustive()
    }
}
