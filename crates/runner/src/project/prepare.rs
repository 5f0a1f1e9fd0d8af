//! From a project's folder to a subject with tests and units.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use rayon::prelude::*;
use suitelab_model::words::counted;
use suitelab_model::{Error, Progress, Result};

use super::build::{Recorder, at_key};
use super::code::Code;
use super::entries::{self, Entry};
use super::frameworks::Framework;
use super::record::{Input, Record};
use super::replay::Replay;
use super::rooms::Rooms;
use super::site::Site;
use super::survey::Survey;
use super::trials::Trials;
use super::{Project, cases, tree};
use crate::build_log::BuildLog;
use crate::builder::in_order;
use crate::caveats::some_of;
use crate::compiler::Compiler;
use crate::roles::Role;
use crate::scratch::no_scratch;
use crate::subject::ProjectSettings;
use crate::{Options, Subject, roles};

/// Builds a project and finds its tests and its code. A plain subject is ready as it is.
pub(crate) fn prepare(
    subject: &Subject,
    compiler: &Compiler,
    options: &Options,
    log: &BuildLog,
    progress: &dyn Progress,
) -> Result<Subject> {
    let Some(settings) = &subject.project else { return Ok(subject.clone()) };
    progress.start("building the project", 1);
    let mut site = Site::new(subject, compiler, options, log)?;
    let (build, record, entries) = build(subject, settings, &site, log)?;
    progress.tell(&format!("{}: built with {build}", subject.name));

    // AddressSanitizer and its like reserve more addresses than any limit would allow.
    let is_sanitized = record
        .links
        .iter()
        .flat_map(|link| link.words())
        .any(|word| word.starts_with("-fsanitize=") && word != "-fsanitize=undefined");
    site.limits_memory = !is_sanitized;
    let mut replay = Replay::new(site, record, log);
    let links: Vec<Option<usize>> =
        entries.iter().map(|entry| replay.record.link_of(&entry.launch.program, &replay.site)).collect();
    let frameworks = intercept(&mut replay, links.iter().flatten().copied().collect(), log)?;
    let plain = replay.layer(&frameworks.keys().copied().collect(), &BTreeMap::new(), None, log)?;
    let plain = plain
        .map_err(|rejection| Error::system(format!("a link fails when it is repeated:\n{}", rejection.excerpt())))?;
    let rooms = Rooms::new(&replay.site, named_paths(&replay.record, &entries, settings))?;

    let trials = Trials { subject, options, site: &replay.site, rooms: &rooms, plain: &plain };
    let split = |(entry, link): (_, &Option<usize>)| {
        cases::split(&trials, entry, link.and_then(|link| frameworks.get(&link).copied()))
    };
    let parts = in_order(entries.par_iter().zip(&links).map(split))?;
    let has_framework = |link: &Option<usize>| link.is_some_and(|link| frameworks.contains_key(&link));
    let firsts = parts.iter().zip(&links).filter(|(_, link)| has_framework(link)).map(|(part, _)| &part[0]);
    let whole: Vec<&String> =
        firsts.filter(|test| test.launch.case.is_empty() && test.left_out.is_none()).map(|test| &test.name).collect();
    let mut caveats = Vec::from_iter((!whole.is_empty()).then(|| {
        format!(
            "The cases of {} cannot be run or judged one by one, so each of those entries is one test.",
            some_of(&whole)
        )
    }));
    let mut tests = parts.concat();
    for lines in settings.list_and_run.iter() {
        tests.extend(cases::listed(&trials, lines, &settings.conditions)?);
    }
    cases::name(&mut tests);
    let outputs: Vec<&String> = replay.record.links.iter().flat_map(|link| &link.outputs).collect();
    let strays = strays(&replay.site, &outputs);
    let survey = Survey::of(&trials, &tests, &outputs.into_iter().chain(&strays).collect::<Vec<_>>(), progress)?;
    let strays: Vec<&String> = strays.iter().filter(|file| survey.used.contains(*file)).collect();
    caveats.extend((!strays.is_empty()).then(|| {
        format!(
            "Tests open {}, which no measured link makes. What they run from there is not measured.",
            some_of(&strays)
        )
    }));
    if let Some(first) = survey.set_aside.first().filter(|_| survey.tests.is_empty()) {
        let error =
            Error::input(format!("no test is left to measure; of \"{}\": {}", first.entry.name, first.entry.reason));
        return Err(at_key(subject, "build", error).help(
            "give a `build` that makes the tests' programs, and make them pass; `cwd` and `env` say how they run",
        ));
    }

    progress.start("reading the code", 1);
    let is_used = |link: &usize| replay.record.links[*link].outputs.iter().any(|output| survey.used.contains(output));
    let used: BTreeSet<usize> = (0..replay.record.links.len()).filter(is_used).collect();
    let compiles: BTreeSet<usize> = used.iter().flat_map(|&link| replay.record.links[link].compiles()).collect();
    if compiles.is_empty() {
        return Err(
            at_key(subject, "build", Error::input("no test runs a program that suitelab saw compiled")).help(UNSEEN)
        );
    }
    let code =
        Code::find(subject, &replay, &compiles, &drivers(&replay.record, &entries, &links, &survey.helpers), log)?;
    let (count, aside) = (counted(survey.tests.len(), "test"), survey.set_aside.len());
    progress.tell(&format!("{}: {count}, and {aside} set aside", subject.name));
    roles::summary(&code.roles, roles::NAMED)
        .iter()
        .for_each(|(role, files)| progress.tell(&format!("  {role:<16} {files}")));

    let unseen: BTreeSet<&String> = used.iter().flat_map(|&link| &replay.record.links[link].unseen).collect();
    caveats.extend((!unseen.is_empty()).then(|| {
        format!(
            "suitelab did not see how {} was compiled, so that code is not measured.",
            some_of(&Vec::from_iter(unseen))
        )
    }));
    let sources = code.units.iter().map(|(compile, _)| replay.source(*compile)).collect();
    let set_aside = subject.set_aside.iter().cloned().chain(survey.set_aside).collect();
    let is_test = |file: &str| matches!(code.roles.get(file), Some(Role::Test | Role::Framework));
    let faults = subject.faults.iter().map(|fault| fault.sparing(&subject.dir, is_test)).collect::<Result<_>>()?;
    let built = Some(Arc::new(Project { build, rooms, replay, links: used, code, plain }));
    Ok(Subject { tests: survey.tests, sources, faults, set_aside, caveats, built, ..subject.clone() })
}

const UNSEEN: &str = "let the build compile everything anew inside the project's folder, and let it call the compiler \
                      by a name such as gcc or clang++, without a path";

/// Runs the build, and returns its line, what it did, and the tests that it has.
fn build(
    subject: &Subject,
    settings: &ProjectSettings,
    site: &Site,
    log: &BuildLog,
) -> Result<(String, Record, Vec<Entry>)> {
    let recorder = Recorder::new(site, subject, log)?;
    let mut line = settings.build.clone().unwrap_or_else(|| recorder.usual_build(&[]));
    loop {
        if settings.build.is_some() { recorder.run(&line) } else { recorder.run_usual(&line) }?;
        let record = Record::read(recorder.calls(), site)?;
        let entries = entries::find(subject, settings, site, &record, log)?;
        let options = recorder.test_options();
        if !entries.is_empty() || settings.list_and_run.is_some() {
            // The wrappers note no more, and the copy has only what the project has made. A record has paths into
            // the folder that moves, so it is read again.
            fs::rename(recorder.calls(), site.path("record")).map_err(no_scratch)?;
            return Ok((line, Record::read(&site.path("record"), site)?, entries));
        } else if settings.build.is_none() && !options.is_empty() && line == recorder.usual_build(&[]) {
            line = recorder.usual_build(&options);
        } else if record.compiles.is_empty() {
            return Err(at_key(subject, "build", Error::input("suitelab saw the build compile nothing")).help(UNSEEN));
        } else {
            return Err(at_key(subject, "build", Error::input("found no test after the build")).help(format!(
                "under [project] in subject.toml, give a `build` that makes the tests, and name them with `programs` \
                 unless CTest or Meson lists them; suitelab ran: {line}"
            )));
        }
    }
}

/// The frameworks of some links. The calls that run a case are led to suitelab, where a framework has no filter.
fn intercept(replay: &mut Replay, links: BTreeSet<usize>, log: &BuildLog) -> Result<BTreeMap<usize, Framework>> {
    let found: Vec<_> =
        links.par_iter().filter_map(|&link| Some((link, Framework::of(&replay.record.links[link])?))).collect();
    replay.wrapped = found.iter().map(|(link, (_, wrapped))| (*link, wrapped.clone())).collect();
    let links = |link| Ok(replay.layer(&[link].into(), &BTreeMap::new(), None, log)?.is_ok().then_some(link));
    let sound: BTreeSet<usize> =
        in_order(found.par_iter().map(|(link, _)| links(*link)))?.into_iter().flatten().collect();
    replay.wrapped.retain(|link, _| sound.contains(link));
    Ok(found
        .into_iter()
        .filter(|(link, _)| sound.contains(link))
        .map(|(link, (framework, _))| (link, framework))
        .collect())
}

/// The archives and programs that the build has made, and that no layer replaces.
fn strays(site: &Site, outputs: &[&String]) -> Vec<String> {
    let is_listed =
        |path: &Path| tree::is_content(path) && !path.is_symlink() && path.extension().is_none_or(|kind| kind != "o");
    let made = tree::files(&site.built, &is_listed).into_iter().filter(|file| tree::is_binary(file));
    // Those that came with the project have the time that its copy has given them.
    let made =
        made.filter(|file| file.metadata().and_then(|found| found.modified()).is_ok_and(|time| time > UNIX_EPOCH));
    let names = made.filter_map(|file| Some(file.strip_prefix(&site.built).ok()?.to_str()?.to_owned()));
    names.filter(|name| !outputs.contains(&name)).collect()
}

/// The texts that may name a path which the tests need.
fn named_paths<'a>(
    record: &'a Record,
    entries: &'a [Entry],
    settings: &'a ProjectSettings,
) -> impl Iterator<Item = &'a str> {
    let steps = entries.iter().map(|entry| &entry.launch.step);
    let of_tests = steps.flat_map(|step| step.words.iter().chain(step.env.values()).chain([&step.folder]));
    let of_manifest =
        settings.list_and_run.iter().flat_map(|(list, run)| [list, run]).chain(settings.conditions.env.values());
    let of_compiles = record.compiles.iter().flat_map(|compile| &compile.flags).map(|flag| &flag.word);
    let texts =
        of_tests.chain(of_manifest).chain(of_compiles).flat_map(|text| [&**text].into_iter().chain(text.split(' ')));
    texts.chain(record.links.iter().flat_map(|link| link.words()))
}

/// The compiles that go directly into a program which the tests only ever start without arguments.
fn drivers(record: &Record, entries: &[Entry], links: &[Option<usize>], helpers: &BTreeSet<String>) -> BTreeSet<usize> {
    let (bare, others): (Vec<_>, Vec<_>) =
        entries.iter().zip(links).partition(|(entry, _)| entry.launch.step.words.len() == 1);
    let programs = bare.iter().filter(|(_, link)| !others.iter().any(|(_, other)| other == link));
    let inputs = programs.filter_map(|(_, link)| Some(&record.links[(**link)?]));
    let inputs =
        inputs.filter(|link| !link.outputs.iter().any(|output| helpers.contains(output))).flat_map(|link| &link.inputs);
    inputs.filter_map(|input| if let Input::Object(object) = input { object.compile } else { None }).collect()
}
