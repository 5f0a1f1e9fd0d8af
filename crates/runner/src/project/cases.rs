//! Splitting entries into their cases, and giving each test a name of its own.

use std::collections::{BTreeMap, HashMap};

use suitelab_model::{Error, Result, canonical_name};

use super::build::at_key;
use super::entries::{Entry, words};
use super::frameworks::{Case, Framework, without};
use super::launch::{Launch, Rules};
use super::survey::last_words;
use super::trials::Trials;
use crate::server::Ending;
use crate::set_aside::Cause;
use crate::{Conditions, printable};

/// An entry's cases, or the entry itself where it cannot be split. They keep its name until [`name`] gives them their own.
pub(super) fn split(trials: &Trials<'_>, entry: &Entry, framework: Option<Framework>) -> Result<Vec<Entry>> {
    let (whole, rules) = (&entry.launch, &entry.launch.step.rules);
    // Those rules speak of the whole run.
    let may_split = entry.left_out.is_none() && rules.pass.is_empty() && !rules.will_fail;
    let Some(framework) = framework.filter(|_| may_split) else { return Ok(vec![entry.clone()]) };
    let list = |mut listing: Launch| -> Result<Vec<Case>> {
        listing.step.rules = Rules::default();
        let run = trials.run(entry, &listing)?;
        let cases = framework.cases(whole, &String::from_utf8_lossy(&run.output));
        // Catch2 up to version 2 exits with the number of cases. The other two may exit with any status, as no case ran.
        let is_sound = match framework {
            Framework::OldCatch => run.ending == Ending::Exited(cases.len().min(255) as u64),
            Framework::Unity | Framework::Cmocka => matches!(run.ending, Ending::Exited(_)),
            _ => run.passes(),
        };
        Ok(if is_sound { cases } else { Vec::new() })
    };
    let cases = list(framework.listing(whole))?;
    let mut found = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let mut launch = framework.alone(whole, &cases, index);
        if framework.has_loose_filter(&case.name) {
            let mut chosen = list(framework.listing(&launch))?;
            if chosen.len() > 1 && framework != Framework::GoogleTest {
                launch = without(&launch, chosen.iter().map(|other| &other.name).filter(|other| **other != case.name));
                chosen = list(framework.listing(&launch))?;
            }
            if !chosen.iter().map(|own| &own.name).eq([&case.name]) {
                return Ok(vec![entry.clone()]);
            }
        }
        found.push(Entry {
            launch,
            left_out: case.is_disabled.then_some((Cause::Disabled, "it is disabled")),
            ..entry.clone()
        });
    }
    for case in framework.full_listing(whole).map(list).transpose()?.into_iter().flatten() {
        if !cases.iter().any(|listed| listed.name == case.name) {
            let launch = Launch { case: case.name, ..whole.clone() };
            found.push(Entry { launch, left_out: Some((Cause::Disabled, "it is disabled")), ..entry.clone() });
        }
    }
    Ok(if found.is_empty() { vec![entry.clone()] } else { found })
}

/// The tests that the user's `list` prints.
pub(super) fn listed(
    trials: &Trials<'_>,
    (list, run): &(String, String),
    conditions: &Conditions,
) -> Result<Vec<Entry>> {
    let line = format!(
        "({list}\n) >\"$TMPDIR/names\" 2>\"$TMPDIR/said\" && grep . \"$TMPDIR/names\" || ! cat \"$TMPDIR/said\""
    );
    let lister = Entry::of_words("list", words(&line, None), conditions, trials.site);
    let printed = trials.run(&lister, &lister.launch)?;
    if !printed.passes() {
        let error = Error::input(format!(
            "`list` fails or names no test; on stderr it prints {}",
            last_words(&printed, trials.site)
        ));
        return Err(
            at_key(trials.subject, "list", error).help("it runs after the build, and must print one name a line")
        );
    }
    let entry = |Case { name, .. }| {
        let mut entry = Entry::of_words(&name, words(run, Some(&name)), conditions, trials.site);
        (entry.launch.framework, entry.launch.case) = (Some(Framework::Custom), name);
        entry
    };
    Ok(Framework::Custom
        .cases(&lister.launch, &String::from_utf8_lossy(&printed.output))
        .into_iter()
        .map(entry)
        .collect())
}

/// Names each test after its case. Where two would clash, the name of the program or of the entry goes before it.
pub(super) fn name(tests: &mut [Entry]) {
    let spellings = |test: &Entry| {
        let Launch { case, program, .. } = &test.launch;
        let own = if case.is_empty() { &test.name } else { case };
        let places = [program.rsplit('/').next().unwrap_or_default(), &test.name, program];
        let places = places.into_iter().filter(|place| !place.is_empty() && place != own);
        let all = [own.clone()].into_iter().chain(places.map(|place| format!("{place}: {own}")));
        all.map(|name| printable(name.trim().as_bytes())).collect::<Vec<_>>()
    };
    let spellings: Vec<Vec<String>> = tests.iter().map(spellings).collect();
    let mut counts = HashMap::new();
    for own in &spellings {
        suitelab_model::distinct(own.iter().map(|name| canonical_name(name)))
            .into_iter()
            .for_each(|name| *counts.entry(name).or_insert(0) += 1);
    }
    let mut repeats = BTreeMap::new();
    for (test, own) in tests.iter_mut().zip(&spellings) {
        test.name = match own.iter().find(|name| counts[&canonical_name(name)] == 1 && !name.is_empty()) {
            Some(name) => name.clone(),
            None => format!(
                "{} ({})",
                own[0],
                repeats.entry(canonical_name(&own[0])).and_modify(|count| *count += 1).or_insert(1)
            ),
        };
    }
}
