//! The files of a plain subject that are not measured: its tests, and what `exclude` names.

use std::collections::{BTreeMap, BTreeSet};

use suitelab_analysis::{Scope, Unit, is_chosen};
use suitelab_model::Dataset;

use crate::Subject;
use crate::roles::{self, Role};

/// Each with the reason.
#[derive(Default)]
pub(crate) struct LeftOut(BTreeMap<String, Role>);

impl LeftOut {
    /// `files` says what the code is. Without it, tests are left out, unless nothing else has a function.
    pub(crate) fn of(subject: &Subject, units: &[Unit]) -> Self {
        let mut roles = BTreeMap::new();
        for unit in units {
            let has_framework = unit.files().any(|file| roles::is_of_a_framework(&file.to_string_lossy()));
            for file in unit.own_files() {
                let role = match roles::by_path(file) {
                    _ if subject.exclude.iter().any(|excluded| is_chosen(file, excluded)) => Role::Excluded,
                    role @ (Role::Test | Role::Framework) => role,
                    _ if has_framework && roles::includes_a_framework(&subject.dir.join(file)) => Role::Test,
                    _ => continue,
                };
                roles.insert(file.to_owned(), role);
            }
        }
        Self(roles)
    }

    /// Takes them out of a scope.
    pub(crate) fn narrow(&self, scope: Scope, units: &[Unit]) -> Scope {
        let measured = units.iter().flat_map(Unit::functions).filter(|function| function.measured);
        let files: BTreeSet<&String> = measured.map(|function| &function.location.file).collect();
        let is_guessed = scope.files.is_empty()
            && scope.functions.is_empty()
            && files.iter().any(|file| !self.0.contains_key(*file));
        let left_out = self.0.iter().filter(|(_, role)| is_guessed || **role == Role::Excluded);
        Scope { unmeasured: left_out.map(|(file, _)| file.clone()).collect(), ..scope }
    }

    /// Whether the program's `main` is in its tests.
    pub(crate) fn hold_main(&self, units: &[Unit]) -> bool {
        let mut mains = units.iter().flat_map(Unit::functions).filter(|function| function.name == "main");
        mains.any(|main| self.0.get(&main.location.file) == Some(&Role::Test))
    }

    /// Says in a dataset which files were taken for tests.
    pub(crate) fn declare(&self, scope: &Scope, dataset: &mut Dataset) {
        let mut guessed = self.0.clone();
        guessed.retain(|file, role| *role != Role::Excluded && scope.unmeasured.contains(file));
        let files: Vec<String> = roles::summary(&guessed, roles::NAMED).into_iter().map(|(_, files)| files).collect();
        dataset.caveats.extend((!files.is_empty()).then(|| {
            format!(
                "Test code is neither covered nor mutated: {}. To choose the code, list it in `files`.",
                files.join(", ")
            )
        }));
    }
}
