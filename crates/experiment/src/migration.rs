//! Results that an earlier release stored keep the meaning that they had.

use suitelab_model::{Result, distinct};
use suitelab_optimizers::Value;

use crate::{Study, Subject, Suites, fault_sets};

/// Gives a study stored in format version 1 the defaults that it ran with, so that what a report works out again
/// fits the stored trials. Returns a sentence for each default that has changed since.
pub(crate) fn from_version_1(study: &mut Study, subjects: &[Subject]) -> Result<Vec<String>> {
    let mut changes = Vec::new();
    let today = fault_sets::of(study, subjects);
    study.prefers_common_fault_set = false;
    if fault_sets::of(study, subjects) != today {
        changes.push("each subject was scored on its own faults, and not on the mutants that all have".to_owned());
    }
    if let Suites::Adequate { shuffled, .. } = &mut study.designs[0].suites {
        *shuffled = false;
        changes.push("its adequate suites were not shuffled, so their order decided ties".to_owned());
    }
    for technique in &mut study.techniques {
        let Some(former) = technique.configured.former_default() else { continue };
        technique.set_option(former.option, Value::Text(former.value.into()), &study.preferred_criteria)?;
        changes.push(former.change.to_owned());
    }
    Ok(distinct(changes))
}
