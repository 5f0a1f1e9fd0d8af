//! Techniques that a Rust program supplies to a study.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use suitelab_model::{Error, Result, distinct};
use suitelab_optimizers::{Configured, CostUse, Options, Problem, Technique};

use super::Study;
use super::technique::preferring;

/// What a technique says that it reads. It is stored with the results, and stands in for the technique when their
/// report is drawn again without the program.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Needs {
    trains: bool,
    weighs_costs: bool,
    requires_costs: bool,
}

impl Needs {
    fn of(technique: &impl Technique) -> Self {
        let costs = technique.cost_use();
        Self {
            trains: technique.trains(),
            weighs_costs: costs != CostUse::Ignored,
            requires_costs: costs == CostUse::Required,
        }
    }
}

impl Technique for Needs {
    fn run(&self, _: &Problem) -> Result<Vec<usize>> {
        Err(Error::input("only the Rust program that supplies it can run it").help("run that program again"))
    }

    fn trains(&self) -> bool {
        self.trains
    }

    fn cost_use(&self) -> CostUse {
        match (self.requires_costs, self.weighs_costs) {
            (true, _) => CostUse::Required,
            (false, true) => CostUse::Weighed,
            (false, false) => CostUse::Ignored,
        }
    }
}

impl super::Technique {
    fn set_custom(&mut self, custom: impl Technique + 'static, preferred: &[String]) {
        let configured = Configured::custom(self.task(), &self.criteria, custom);
        self.configured = preferring(configured, &self.criteria, preferred);
    }
}

impl Study {
    /// Supplies the technique of the tables that say `custom = "NAME"`. `build` is called with the options of each
    /// setting.
    pub fn supply<T: Technique + 'static>(&mut self, name: &str, build: impl Fn(&Options) -> Result<T>) -> Result<()> {
        let names = distinct(self.techniques.iter().filter_map(|technique| technique.custom.as_deref()));
        if !names.contains(&name) {
            return Err(Error::unknown("table has custom =", name, names).in_file(self.file.path()));
        }
        for technique in self.techniques.iter_mut().filter(|technique| technique.custom.as_deref() == Some(name)) {
            let built = build(&technique.options);
            let built = built.map_err(|error| error.context(name).at(self.file.path(), technique.line))?;
            technique.supplied = Some(Needs::of(&built));
            technique.set_custom(built, &self.preferred_criteria);
        }
        Ok(())
    }

    /// Refuses a study with a `custom` technique that was not [supplied](Self::supply).
    pub fn check_supplied(&self) -> Result<()> {
        for technique in self.techniques.iter().filter(|technique| technique.supplied.is_none()) {
            if let Some(name) = &technique.custom {
                let error = Error::input(format!("no Rust program has supplied the custom technique \"{name}\""));
                let help = "run the study from the program that calls Study::supply, or give the table a command";
                return Err(error.at(self.file.path(), technique.line).help(help));
            }
        }
        Ok(())
    }

    /// What each supplied technique reads, by label.
    pub(crate) fn needs(&self) -> BTreeMap<String, Needs> {
        self.techniques
            .iter()
            .filter_map(|technique| Some((technique.label.to_string(), technique.supplied?)))
            .collect()
    }

    pub(crate) fn restore_needs(&mut self, needs: &BTreeMap<String, Needs>) {
        for technique in &mut self.techniques {
            if let Some(&needs) = needs.get(&*technique.label) {
                technique.set_custom(needs, &self.preferred_criteria);
            }
        }
    }
}
