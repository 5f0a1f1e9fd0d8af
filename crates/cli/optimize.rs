//! `suitelab reduce` and `suitelab prioritize`.

use clap::Args;
use serde_json::json;
use suitelab_experiment::caveats;
use suitelab_model::words::counted;
use suitelab_model::{Dataset, Result, Seed, Task};
use suitelab_optimizers::{Configured, Input, Options, Selection, Value};

use crate::output::Output;
use crate::score::{Scoring, SuiteArguments};

#[derive(Args)]
pub(crate) struct Optimize {
    #[command(flatten)]
    suite: SuiteArguments,
    /// A name from `suitelab list`
    #[arg(long, short, value_name = "NAME")]
    technique: String,
    #[command(flatten)]
    settings: Settings,
}

// What a technique is given beside its name.
#[derive(Args)]
#[group(requires = "technique")]
pub(crate) struct Settings {
    /// The coverage criteria to read [default: the technique's, else the dataset's only one]
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    criteria: Vec<String>,
    /// Set an option of the technique; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = key_value)]
    options: Vec<(String, String)>,
    /// Every random choice derives from it
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
}

fn key_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE, such as threshold=0.35")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

impl Settings {
    pub(crate) fn configure(&self, task: Task, technique: &str) -> Result<Configured> {
        let options: Options =
            self.options.iter().map(|(key, value)| (key.clone(), Value::Text(value.clone()))).collect();
        let criteria: Vec<String> = self.criteria.iter().map(|name| name.trim().to_lowercase()).collect();
        Configured::new(task, &technique.to_lowercase(), &criteria, &options)
    }

    pub(crate) fn load(&self, suite: &SuiteArguments, technique: &Configured) -> Result<Scoring> {
        let scoring = suite.load(technique.trains().then_some(Seed::new(self.seed)))?;
        technique.check(&scoring.dataset)?;
        Ok(scoring)
    }

    /// The technique's result on these tests, with what a reader of its scores must know.
    pub(crate) fn run(
        &self,
        technique: &Configured,
        scoring: &Scoring,
        tests: &[usize],
    ) -> Result<Option<(Selection, Vec<String>)>> {
        let mut input = Input::new(&scoring.dataset, tests, Seed::new(self.seed));
        if let Some(kills) = scoring.split.as_ref().map(|split| &split.training).or(scoring.dataset.kills.as_ref()) {
            input = input.trained_on(kills);
        }
        if let Some(faults) = &scoring.faults {
            input = input.scored_on(faults);
        }
        let ceiling = technique.info().ceiling.then_some(caveats::OF_CEILING);
        let training = technique.trains().then_some(match &scoring.split {
            Some(split) if split.by_location => {
                "it trained on the mutants of half the source lines, and is scored on the others"
            }
            Some(_) => "the mutants have no locations: it trained on half the columns, and is scored on the others",
            None => "it trained on all mutants, so only the scores on the seeded faults are fair",
        });
        let warnings = ceiling.into_iter().chain(training).map(str::to_owned);
        let warnings = warnings.chain(caveats::of_technique(&scoring.dataset, technique)).collect();
        Ok(technique.run(&input)?.map(|selection| (selection, warnings)))
    }
}

impl Optimize {
    pub(crate) fn execute(&self, task: Task) -> Result<Output> {
        let technique = self.settings.configure(task, &self.technique)?;
        let scoring = self.settings.load(&self.suite, &technique)?;
        let Some((selection, warnings)) = self.settings.run(&technique, &scoring, &scoring.suite)? else {
            let warning = "the suite covers no requirement, so there is no result".to_owned();
            return Ok(scoring.list(task, None)?.with_warnings([warning]));
        };
        let tests = scoring.within_budget(selection.tests.clone());
        let output = scoring.list(task, Some(&tests))?.with_warnings(warnings);
        Ok(if tests == selection.tests { with_proof(output, &technique, &selection, &scoring.dataset) } else { output })
    }
}

/// Adds what the technique knows beyond the tests.
fn with_proof(mut output: Output, technique: &Configured, selection: &Selection, dataset: &Dataset) -> Output {
    // 429 and not 429.0, which readers of integers refuse.
    let number = |value: f64| if value.fract() == 0.0 && value < 1e15 { json!(value as u64) } else { json!(value) };
    if let Some((cost, bound)) = selection.cost.zip(selection.lower_bound) {
        let measure = if technique.weighs_costs() && dataset.costs.is_some() { "cost" } else { "size" };
        let proof = match bound >= cost {
            true => "proved optimal".to_owned(),
            false => format!("and no cover has a {measure} below {bound}"),
        };
        output = output.with_key("cost", number(cost)).with_key("lower_bound", number(bound));
        output = output.with_aside(format!("{measure} {cost}, {proof}"));
    }
    if !selection.front.is_empty() {
        let points = selection.front.iter();
        let points = points
            .map(|it| json!({ "tests": dataset.names(&it.tests), "cost": number(it.cost), "coverage": it.coverage }));
        output = output.with_key("front", points.collect());
        output =
            output.with_aside(format!("--json gives the Pareto front of {}", counted(selection.front.len(), "suite")));
    }
    output
}
