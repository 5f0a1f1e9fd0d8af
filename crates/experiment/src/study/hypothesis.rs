use suitelab_formats::TomlFile;
use suitelab_model::{Error, Judges, Metric, Result, Task};
use toml::Spanned;

use super::file::{HypothesisTable, OneOrMany};
use super::printed::{Printed, Tables};
use super::technique::{self, Technique};

/// The claim that one side does better than a baseline on a metric. A side of several
/// techniques stands for their mean.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hypothesis {
    /// Its name, unique in the study.
    pub name: String,
    /// The metric compared.
    pub metric: Metric,
    /// The labels of the side claimed to do better.
    pub technique: Vec<String>,
    /// The labels of the baseline.
    pub baseline: Vec<String>,
    /// What to call the technique's side.
    pub technique_name: String,
    /// What to call the baseline's side.
    pub baseline_name: String,
    /// Holm's correction runs over the hypotheses that share this name.
    pub family: String,
    /// Whether it was chosen after results were known.
    pub post_hoc: bool,
    /// What a paper prints, where this replicates it.
    pub printed: Option<Printed>,
}

impl Hypothesis {
    /// The labels of both sides.
    pub fn labels(&self) -> impl Iterator<Item = &String> {
        self.technique.iter().chain(&self.baseline)
    }
}

/// Fails unless the study has the technique, and the technique can have the metric.
pub(super) fn check_scored(techniques: &[Technique], label: &str, metric: Metric) -> Result<()> {
    let technique = technique::find(techniques, label)?;
    let is_partial = technique.task() == Task::Reduce || technique.budget.is_some();
    // A reference value, such as the APFD expected by chance, belongs to the suite and not to the technique.
    if is_partial && metric.definition().judges == Judges::WholeOrders && metric.reference_for().is_none() {
        let error = Error::input(format!("\"{label}\" keeps a part of the suite, so it has no {}", metric.title()));
        return Err(error.help("compare napfd, fdl or ssr"));
    }
    Ok(())
}

pub(super) fn check_all(
    file: &TomlFile,
    tables: Vec<Spanned<HypothesisTable>>,
    techniques: &[Technique],
    title: &str,
    printed: &mut Tables,
) -> Result<Vec<Hypothesis>> {
    let mut hypotheses: Vec<Hypothesis> = Vec::new();
    for table in tables {
        let line = file.line(table.span().start);
        let hypothesis = check(table.into_inner(), techniques, &hypotheses, title, printed);
        hypotheses.push(hypothesis.map_err(|error| error.at(file.path(), line))?);
    }
    Ok(hypotheses)
}

fn check(
    table: HypothesisTable,
    techniques: &[Technique],
    earlier: &[Hypothesis],
    title: &str,
    printed: &mut Tables,
) -> Result<Hypothesis> {
    let name = table.name.unwrap_or_else(|| format!("H{}", earlier.len() + 1));
    if earlier.iter().any(|other| other.name == name) {
        return Err(Error::input(format!("two hypotheses are named \"{name}\"")).help("rename one"));
    }
    let metric = table.metric;
    let side = |labels: OneOrMany<String>, name: Option<String>| {
        let labels = labels.as_slice().to_vec();
        labels.iter().try_for_each(|label| check_scored(techniques, label, metric))?;
        let name = match &labels[..] {
            [] => return Err(Error::input("a side of the hypothesis is empty").help("name a technique's label")),
            [label] => name.unwrap_or_else(|| label.clone()),
            several => name.unwrap_or_else(|| format!("mean of {}", several.join(", "))),
        };
        Ok((labels, name))
    };
    let (technique, technique_name) = side(table.technique, table.technique_name)?;
    let (baseline, baseline_name) = side(table.baseline, table.baseline_name)?;
    let family = table.family.unwrap_or_else(|| title.to_owned());
    let printed = table.printed.map(|keys| printed.printed(keys)).transpose()?;
    let post_hoc = table.post_hoc;
    Ok(Hypothesis { name, metric, technique, baseline, technique_name, baseline_name, family, post_hoc, printed })
}
