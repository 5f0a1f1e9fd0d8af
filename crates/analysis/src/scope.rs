//! Choosing what to measure, by file and by function.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};
use suitelab_model::{Error, Result};

use crate::Unit;
use crate::source::relative;

/// What to measure.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    /// The folder that locations are relative to.
    pub root: PathBuf,
    /// Files, folders of them, or patterns of either. Empty means every file but system headers.
    pub files: Vec<String>,
    /// Functions, with or without their classes, namespaces and template arguments. Empty means all.
    pub functions: Vec<String>,
    /// Single files that are not measured, even if `files` has them.
    pub unmeasured: BTreeSet<String>,
    /// Single files that are not even parsed, as system headers are not.
    pub hidden: BTreeSet<String>,
}

impl Scope {
    /// Refuses a file or a function that matches nothing in the units of a whole program, parsed with this scope.
    pub fn check(&self, units: &[Unit]) -> Result<()> {
        let functions = || units.iter().flat_map(Unit::functions).map(|found| (&*found.location.file, &*found.name));
        let skipped = units.iter().flat_map(Unit::skipped).map(|entry| (&*entry.file, &*entry.function));
        let defined: BTreeSet<(&str, &str)> = functions().chain(skipped).collect();
        let files: BTreeSet<&str> = units.iter().flat_map(Unit::own_files).collect();
        if let Some(chosen) = self.files.iter().find(|chosen| !files.iter().any(|file| self.holds(chosen, file))) {
            return Err(Error::unknown("file", chosen, files).context("in `files`"));
        }
        let in_files = defined.into_iter().filter(|(file, name)| self.has_file(file) && !name.is_empty());
        let names: BTreeSet<&str> = in_files.map(|(_, name)| name).collect();
        match self.functions.iter().find(|chosen| !names.iter().any(|name| is_named(name, chosen))) {
            Some(chosen) => Err(Error::unknown("function", chosen, names).context("in `functions`")),
            None => Ok(()),
        }
    }

    pub(crate) fn has_file(&self, file: &str) -> bool {
        !self.unmeasured.contains(file)
            && (self.files.is_empty() || self.files.iter().any(|chosen| self.holds(chosen, file)))
    }

    pub(crate) fn has_function(&self, name: &str) -> bool {
        self.functions.is_empty() || self.functions.iter().any(|chosen| is_named(name, chosen))
    }

    fn holds(&self, chosen: &str, file: &str) -> bool {
        is_chosen(file, &relative(chosen, &self.root))
    }
}

/// Whether `chosen` is the file or a folder above it, by name or as a shell's pattern.
pub fn is_chosen(file: &str, chosen: &str) -> bool {
    let as_a_shell = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let fits = |pattern: Pattern| Path::new(file).ancestors().any(|path| pattern.matches_path_with(path, as_a_shell));
    Path::new(file).starts_with(chosen) || Pattern::new(chosen).is_ok_and(fits)
}

/// Whether `chosen` is the last parts of a function's name. With `::` in front it must be all of them.
fn is_named(name: &str, chosen: &str) -> bool {
    let [name, chosen] = [name, chosen].map(|text| text.split_whitespace().collect::<String>());
    [without_template_arguments(&name), name].iter().any(|name| {
        let whole = format!("::{name}");
        if chosen.starts_with("::") { whole == chosen } else { whole.ends_with(&format!("::{chosen}")) }
    })
}

fn without_template_arguments(name: &str) -> String {
    // The brackets of `operator<` are its name.
    let (path, operator) = name.split_at(name.rfind("::operator").unwrap_or(name.len()));
    let mut depth = 0;
    let is_outside = |c: &char| {
        depth += i32::from(*c == '<') - i32::from(*c == '>');
        depth == 0 && *c != '>'
    };
    if path.starts_with("operator") {
        name.to_owned()
    } else {
        path.chars().filter(is_outside).collect::<String>() + operator
    }
}
