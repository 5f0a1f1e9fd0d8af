//! The unit of means and tests: the subject, or the program where a study groups its subjects.

use std::collections::BTreeMap;

use suitelab_experiment::{Results, Subject};

use crate::scope::Scope;
use crate::words::{counted, list, short_list};

/// How many units the subjects make.
pub(crate) fn number<'a>(results: &'a Results, subjects: impl IntoIterator<Item = &'a Subject>) -> usize {
    results.study.programs.among(subjects.into_iter().map(|subject| &*subject.name)).len()
}

/// "subject" or "program".
pub(crate) fn noun(results: &Results) -> &'static str {
    if number(results, &results.subjects) < results.subjects.len() { "program" } else { "subject" }
}

/// What the method says of programs with several subjects.
pub(crate) fn method(results: &Results) -> Option<String> {
    let (programs, subjects) = (&results.study.programs, results.subjects.iter().map(|subject| &*subject.name));
    let all = programs.among(subjects.clone());
    let members = |program| subjects.clone().filter(|subject| programs.of(subject) == program).collect::<Vec<_>>();
    let joined = all.iter().map(|&program| (program, members(program))).filter(|(_, subjects)| subjects.len() > 1);
    let joined: Vec<String> = joined.map(|(program, subjects)| format!("{program} ({})", list(&subjects))).collect();
    (!joined.is_empty()).then(|| {
        format!(
            "The {} come from {}, and these have several: {}. Subjects of one program are not independent, so the \
             program is the unit of every mean across subjects, t-test and ranking. Its score is the mean of those \
             of its subjects that have one.",
            counted(results.subjects.len(), "subject"),
            counted(all.len(), "program"),
            list(&joined),
        )
    })
}

/// A warning of names in `[programs]` that a folder of datasets does not have.
pub(crate) fn absent(results: &Results) -> Option<String> {
    let absent = results.study.programs.listed().filter(|name| results.subject(name).is_err());
    let absent: Vec<String> = absent.map(String::from).collect();
    (!absent.is_empty())
        .then(|| format!("The study's [programs] lists subjects that it did not run on: {}.", short_list(&absent)))
}

/// The counts of a score's means, given by label: under the score's name alone if all that have a value agree.
pub(crate) fn named_counts(score: &str, counts: impl Iterator<Item = (String, usize)>) -> Vec<(String, usize)> {
    let counts: Vec<(String, usize)> = counts.filter(|&(_, units)| units > 0).collect();
    match counts.first() {
        Some(&(_, first)) if counts.iter().all(|&(_, units)| units == first) => vec![(score.to_owned(), first)],
        _ => counts.into_iter().map(|(label, units)| (format!("{score} of {label}"), units)).collect(),
    }
}

impl Scope<'_> {
    /// How many units the selected subjects make.
    pub(crate) fn unit_count(&self) -> usize {
        number(self.results, self.subjects.iter().copied())
    }

    /// "10 subjects" or "8 programs".
    pub(crate) fn units(&self) -> String {
        counted(self.unit_count(), noun(self.results))
    }

    /// A sentence that gives the count of each named mean that is not over all units, if there is one.
    pub(crate) fn fewer_units(&self, counts: impl IntoIterator<Item = (String, usize)>) -> Option<String> {
        let (all, mut by_count): (_, BTreeMap<usize, Vec<String>>) = (self.unit_count(), BTreeMap::new());
        for (name, units) in counts.into_iter().filter(|(_, units)| (1..all).contains(units)) {
            by_count.entry(units).or_default().push(name);
        }
        let clause = |(units, names): (&usize, &Vec<String>)| format!("{units} for {}", short_list(names));
        let clauses: Vec<String> = by_count.iter().rev().map(clause).collect();
        (!clauses.is_empty()).then(|| format!("Of the {}, means are over only {}.", self.units(), clauses.join("; ")))
    }

    /// As [`units`](Self::units), with how each gets its one value.
    pub(crate) fn averaged_units(&self) -> String {
        let parts = if noun(self.results) == "program" { "subjects' means" } else { "suites" };
        format!("{}, each by the mean of its {parts}", self.units())
    }
}
