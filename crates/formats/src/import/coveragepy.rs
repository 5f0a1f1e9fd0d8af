//! coverage.py's data file and JSON report: its contexts as tests.

mod json;
mod sqlite;
mod sysmon;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use suitelab_model::details::OUTSIDE_TESTS;
use suitelab_model::{Dataset, Error, IN_FIXTURE, Result, canonical_name};

use self::sysmon::Sign;
use super::Imported;
use super::coverage::{Coverage, Point, common_folder, source_name, tell_odd};
use super::odd::Odd;
use super::source_files::SourceFiles;
use super::walk::files_in;

const PHASES: [&str; 3] = ["setup", "run", "teardown"];
const RECORD_CONTEXTS: &str = "run `COVERAGE_CORE=ctrace pytest --cov=PACKAGE --cov-context=test`, or set \
                               `dynamic_context = test_function` under [run] in .coveragerc; then import .coverage, \
                               or what `coverage json --show-contexts` writes";

/// What to do with data that seems to come from coverage.py's sysmon core, which loses most of each test's lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sysmon {
    /// It is an error.
    Refuse,
    /// It is imported with a caveat.
    Allow,
}

/// One file's data, in either form.
#[derive(Default)]
struct Data {
    contexts: Vec<String>,
    sources: Vec<Source>,
    has_arcs: bool,
    /// Branches were measured, but the file does not say by which test.
    lost_arcs: bool,
}

/// What ran in one source file, each with the index of its context.
#[derive(Default)]
struct Source {
    path: String,
    lines: Vec<(usize, u32)>,
    /// A negative number enters or leaves the code that starts on that line.
    arcs: Vec<(usize, i32, i32)>,
    /// All statements, where the file lists them.
    statements: Vec<u32>,
}

/// Reads `.coverage` files, folders of them, or reports of `coverage json --show-contexts`, as the criteria `line`
/// and, from the arcs of a `.coverage` file, `branch`.
pub fn coveragepy(paths: &[PathBuf], sysmon: Sysmon) -> Result<Imported> {
    let files = files_in(paths, ".coverage or .coverage.*", |file| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        name == ".coverage" || name.starts_with(".coverage.")
    })?;
    let mut odd = Odd::default();
    let mut all = Vec::new();
    for file in &files {
        if file.metadata().is_ok_and(|file| file.is_file() && file.len() == 0) {
            // A process that is killed leaves one.
            odd.add(Error::input("the file is empty").in_file(file));
        } else if sqlite::is_database(file)? {
            all.push(sqlite::read(file, &mut odd)?);
        } else {
            all.push(json::read(file, &mut odd)?);
        }
    }
    let with_arcs = all.iter().all(|data| data.has_arcs);
    let labels = static_labels(&all);
    let root = common_folder(&files);

    let mut coverage = Coverage::default();
    for data in &all {
        let context = |context: &String| {
            let test = split_label(context, &labels).1.map(|name| coverage.tests.number(name));
            let text = match (test, phase(context)) {
                (None, _) => OUTSIDE_TESTS,
                (_, Some("setup")) => IN_FIXTURE,
                _ => "",
            };
            Context { test, text }
        };
        let contexts: Vec<Context> = data.contexts.iter().map(context).collect();
        for source in &data.sources {
            add(source, &source_name(&source.path, &root), &contexts, with_arcs, &mut coverage);
        }
    }
    let mut imported = Imported::from(coverage.into_dataset());
    let Imported { dataset, warnings, .. } = &mut imported;
    let in_first_file = |error| files.iter().take(1).fold(error, Error::in_file);
    if dataset.tests.is_empty() || dataset.criteria.is_empty() {
        let error = Error::input("no test contexts were recorded, so coverage cannot be told apart by test");
        return Err(in_first_file(error).help(RECORD_CONTEXTS));
    }
    let sources = SourceFiles::find(&dataset.details.requirements, &files);
    let harm = "coverage.py's sysmon core, the default from Python 3.14, which credits each line only to the first \
                test that runs it";
    match sysmon::sign(&all, dataset, &sources.texts) {
        Some(Sign::Clear(sign)) if sysmon == Sysmon::Refuse => {
            let help = format!("{}; --allow-sysmon imports this data all the same", sysmon::WAY_OUT);
            return Err(in_first_file(Error::input(format!("{sign}, so this seems to be from {harm}"))).help(help));
        }
        Some(Sign::Clear(_)) => dataset.caveats.push(format!("The coverage seems to be from {harm}.")),
        Some(Sign::Weak(sign)) => warnings.push(format!("{sign}, as with {harm}; if so, {}", sysmon::WAY_OUT)),
        None => {}
    }
    warnings.extend(merged_tests(&all, &labels, &dataset.tests));
    describe_test_files(dataset, warnings);

    let requirements = dataset.details.requirements.iter();
    let outside = requirements.filter(|column| column.criterion == "line" && column.text == OUTSIDE_TESTS).count();
    if outside > 0 {
        warnings.push(format!(
            "lines that run outside any test, as at import: {outside}; they are requirements, and no test covers them \
             unless it runs them too"
        ));
    }
    if let [name] = dataset.tests.as_slice() {
        warnings.push(format!("all coverage belongs to one context, \"{name}\"; if it is no test, {RECORD_CONTEXTS}"));
    }
    if !with_arcs && all.iter().any(|data| data.has_arcs || data.lost_arcs) {
        warnings.push(
            "branches are left out: only .coverage files, all measured with branches, say which test took them".into(),
        );
    }
    if all.iter().flat_map(|data| &data.sources).all(|source| source.statements.is_empty()) {
        let caveat =
            "A .coverage file lists only code that ran, so coverage is a share of that code, not of the program.";
        dataset.caveats.push(caveat.into());
    }
    if with_arcs {
        let caveat = "The branch criterion holds all of coverage.py's arcs between lines, not only those of decisions.";
        dataset.caveats.push(caveat.into());
    }
    tell_odd(&odd, &mut imported);
    sources.record(&mut imported);
    Ok(imported)
}

/// The test of a context, and the text of the requirements that ran in it.
struct Context {
    test: Option<u32>,
    text: &'static str,
}

fn add(source: &Source, file: &str, contexts: &[Context], with_arcs: bool, coverage: &mut Coverage) {
    let point = |context: usize, line| Point { text: contexts[context].text, ..Point::line(file, line) };
    for &line in &source.statements {
        coverage.add(Point::line(file, line), None);
    }
    for &(context, line) in &source.lines {
        coverage.add(point(context, line), contexts[context].test);
    }
    for &(context, from, to) in &source.arcs {
        let mut lines = [from, to].into_iter().filter(|&end| end > 0).map(i32::unsigned_abs).peekable();
        if let Some(&line) = lines.peek().filter(|_| with_arcs) {
            let label = &format!("{from}>{to}");
            coverage.add(Point { criterion: "branch", label, ..point(context, line) }, contexts[context].test);
        }
        lines.for_each(|line| coverage.add(point(context, line), contexts[context].test));
    }
}

/// The phase of a test that pytest-cov ends its context with.
fn phase(context: &str) -> Option<&str> {
    context.rsplit_once('|').map(|(_, phase)| phase).filter(|phase| PHASES.contains(phase))
}

fn without_phase(context: &str) -> &str {
    phase(context).map_or(context, |phase| &context[..context.len() - phase.len() - 1])
}

/// The labels of `--context`, where tests ran under them. Each stands before a bar in the tests' contexts, and
/// either alone too or before a node id.
fn static_labels(all: &[Data]) -> BTreeSet<&str> {
    let contexts: BTreeSet<&str> = all.iter().flat_map(|data| &data.contexts).map(String::as_str).collect();
    let is_label = |&(prefix, rest): &(&str, &str)| {
        contexts.contains(prefix) || (!prefix.contains("::") && rest.contains(".py::"))
    };
    let splits = contexts.iter().filter_map(|context| without_phase(context).split_once('|'));
    splits.filter(is_label).map(|(prefix, _)| prefix).collect()
}

/// A context's label, which may be empty, and its test.
fn split_label<'a>(context: &'a str, labels: &BTreeSet<&str>) -> (&'a str, Option<&'a str>) {
    let name = without_phase(context);
    let (first, rest) = name.split_once('|').unwrap_or((name, ""));
    let (label, test) = if labels.contains(first) { (first, rest) } else { ("", name) };
    (label, Some(test).filter(|test| !test.is_empty()))
}

/// Says where several runs have become one test.
fn merged_tests(all: &[Data], labels: &BTreeSet<&str>, tests: &[String]) -> Option<String> {
    let contexts = || all.iter().flat_map(|data| &data.contexts);
    let mut first_labels = HashMap::new();
    for (label, test) in contexts().map(|context| split_label(context, labels)) {
        let Some(test) = test else { continue };
        let first = *first_labels.entry(canonical_name(test)).or_insert(label);
        if first != label {
            return Some(format!(
                "runs under several labels are one test, such as \"{test}\" under \"{first}\" and \"{label}\""
            ));
        }
    }
    let is_function = |test: &String| test.rsplit_once('.').is_some_and(|(_, name)| name.starts_with("test"));
    (contexts().all(|context| phase(context).is_none()) && tests.iter().all(is_function)).then(|| {
        "the contexts name functions, so all parameters of a function are one test; pytest-cov's \
         --cov-context=test keeps them apart"
            .into()
    })
}

/// Either choice has a price: with their own files the tests all differ, and without them some are missing.
fn describe_test_files(dataset: &mut Dataset, warnings: &mut Vec<String>) {
    let homes: BTreeSet<&str> = dataset.tests.iter().filter_map(|test| Some(test.split_once("::")?.0)).collect();
    let files: BTreeSet<&str> = dataset.details.requirements.iter().map(|column| column.file.as_str()).collect();
    let is_home = |file: &&str| {
        let is_named_so =
            file.rsplit('/').next().is_some_and(|name| name.starts_with("test") || name.ends_with("_test.py"));
        is_named_so && (homes.is_empty() || homes.iter().any(|home| Path::new(file).ends_with(home)))
    };
    match files.into_iter().find(is_home) {
        Some(file) => warnings.push(format!(
            "the tests' own files are measured, such as {file}, so each test function covers lines that no other \
             does, and a reduction keeps them all; to reduce, measure only the program, with --cov=PACKAGE"
        )),
        None => dataset.caveats.push("coverage.py does not record a test that runs no measured line.".into()),
    }
}
