//! JUnit XML reports, for the tests' run times.

mod names;
mod times;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use suitelab_model::{Dataset, Error, Result};

use self::names::Kind;
use self::times::{decimal_mark, seconds};
use super::Imported;
use super::cells::Names;
use super::mutation_runs::some_of;
use super::odd::Odd;
use crate::text::unreadable;
use crate::xml::{Element, Xml};

const OTHER_COSTS: &str = "use another reporter, or import the costs as a table";
const NAME_METHODS: &str = "put junit.jupiter.params.displayname.default={displayName}[{index}] into \
                            junit-platform.properties, and give @RepeatedTest name=\"{displayName}[{currentRepetition}]\"";
/// What Maven and Ant keep beside their reports.
const SUMMARIES: [&str; 4] =
    ["failsafe-summary.xml", "testng-results.xml", "testng-failed.xml", "TESTS-TestSuites.xml"];

struct Case {
    name: String,
    kind: Kind,
    /// As written.
    time: Option<String>,
    ran: bool,
    line: usize,
}

struct Report {
    path: PathBuf,
    cases: Vec<Case>,
    /// The decimal marks that its times show beyond doubt.
    marks: HashSet<char>,
}

/// Reads each test's time in seconds as its cost. A path is a report, or a folder of them.
pub fn junit(paths: &[PathBuf]) -> Result<Imported> {
    let (mut odd, mut odd_files) = (Odd::default(), Odd::default());
    let reports = read_reports(paths, &mut odd, &mut odd_files)?;
    let all_marks: HashSet<char> = reports.iter().flat_map(|report| &report.marks).copied().collect();
    let (mut names, mut times) = (Names::default(), BTreeMap::<u32, Vec<f64>>::new());
    let (mut summed, mut untimed, mut skipped) = (Vec::new(), Vec::new(), BTreeMap::new());
    let (mut hooks, mut methodless) = (Vec::new(), Vec::new());
    for Report { path, cases, marks } in reports {
        let marks = if marks.is_empty() { &all_marks } else { &marks };
        let mut sums = BTreeMap::new();
        for Case { name, kind, time, ran, line } in cases {
            match (kind, time.map(|time| seconds(&time, marks))) {
                (Kind::Hook, _) => hooks.push(name),
                (Kind::Methodless, _) => methodless.push(name),
                (Kind::Test, Some(Ok(seconds))) if ran => {
                    let test = names.number(&name);
                    if sums.contains_key(&test) {
                        summed.push(name);
                    }
                    *sums.entry(test).or_insert(0.0) += seconds;
                }
                (Kind::Test, Some(Err(problem))) if ran => odd.add(problem.at(&path, line)),
                (Kind::Test, time) => {
                    if let Some(Ok(seconds)) = time {
                        skipped.entry(name.clone()).or_insert(seconds);
                    }
                    untimed.push(name);
                }
            }
        }
        sums.into_iter().for_each(|(test, sum)| times.entry(test).or_default().push(sum));
    }

    let mut dataset = Dataset::new(names.into_vec());
    if dataset.tests.is_empty() {
        let error = match methodless.first() {
            Some(name) => {
                Error::input(format!("no <testcase> names its method, as \"{name}\" does not")).help(NAME_METHODS)
            }
            None if untimed.is_empty() => {
                Error::input("no <testcase> is a test").help("give the reports of a run of the tests")
            }
            None => {
                Error::input("no <testcase> ran and has a time").help(format!("if the tests did run, {OTHER_COSTS}"))
            }
        };
        return Err(odd
            .first()
            .or(odd_files.first())
            .unwrap_or_else(|| paths.first().into_iter().fold(error, Error::in_file)));
    }
    let costs: Vec<f64> = times.values().map(|times| times.iter().sum::<f64>() / times.len() as f64).collect();
    let timed: HashSet<&String> = dataset.tests.iter().collect();
    untimed.retain(|name| !timed.contains(name));
    // A report gives 0 for what it did not time.
    let skipped = skipped.into_iter().filter(|(name, seconds)| *seconds > 0.0 && !timed.contains(name)).collect();
    let averaged = times.values().zip(&dataset.tests).filter(|(times, _)| times.len() > 1);
    let free = costs.iter().zip(&dataset.tests).filter(|(cost, _)| **cost == 0.0);
    let no_method =
        format!("cases without their method's name, as Gradle writes them, are not added (to name it, {NAME_METHODS})");
    let lists = [
        (no_method.as_str(), methodless),
        ("cases that stand for a class, a file or a hook are no tests, and are not added", hooks),
        ("skipped or untimed tests are not added", untimed),
        ("cases that share a name in one report are one test, with the sum of their times", summed),
        ("a test in several reports costs the mean of its times", averaged.map(|(_, name)| name.clone()).collect()),
        ("tests that were too quick for the report's clock cost 0", free.map(|(_, name)| name.clone()).collect()),
    ];
    let warning = |(what, mut names): (&str, Vec<String>)| {
        names.sort();
        names.dedup();
        (!names.is_empty()).then(|| format!("{what}: {}", some_of(&names)))
    };
    dataset.costs = Some(costs);
    let passed_over =
        [odd_files.warning("files that are no report are passed over"), odd.warning("odd cases are passed over")];
    let warnings = passed_over.into_iter().chain(lists.map(warning)).flatten().collect();
    Ok(Imported { dataset, skipped, warnings })
}

fn read_reports(paths: &[PathBuf], odd: &mut Odd, odd_files: &mut Odd) -> Result<Vec<Report>> {
    let mut reports = Vec::new();
    for path in paths {
        let is_folder = path.is_dir();
        for file in if is_folder { xml_files(path)? } else { vec![path.clone()] } {
            match Xml::open(&file, &["testsuites", "testsuite"], "a JUnit XML report") {
                Ok((xml, root)) => reports.push(read_report(&file, xml, &root, odd)?),
                Err(problem) if is_folder => odd_files.add(problem),
                Err(problem) => return Err(problem),
            }
        }
    }
    Ok(reports)
}

fn xml_files(path: &Path) -> Result<Vec<PathBuf>> {
    let entries = path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|error| unreadable(path, &error))?;
    files.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml")));
    files.retain(|file| !SUMMARIES.iter().any(|summary| file.ends_with(summary)));
    if files.is_empty() {
        return Err(Error::input("the folder holds no .xml file").in_file(path).help("name the reports' own folder"));
    }
    files.sort();
    Ok(files)
}

fn read_report(path: &Path, mut xml: Xml, root: &Element, odd: &mut Odd) -> Result<Report> {
    let (mut cases, mut marks, mut is_pytest) = (Vec::new(), HashSet::new(), false);
    let mut note_suite = |xml: &Xml, suite: &Element, is_pytest: &mut bool| {
        // Nothing but the cases' own attributes is needed, so a suite's may be odd.
        *is_pytest |= matches!(xml.attribute(suite, "name").ok().flatten().as_deref(), Some("pytest" | "pytest tests"));
        marks.extend(time(xml, suite).ok().flatten().and_then(|time| decimal_mark(&time)));
    };
    note_suite(&xml, root, &mut is_pytest);
    while let Some(element) = xml.descendant(root)? {
        if element.name() == "testsuite" {
            note_suite(&xml, &element, &mut is_pytest);
        } else if element.name() == "testcase" {
            let verdict = verdict(&mut xml, &element)?;
            match case(&xml, &element, verdict, is_pytest) {
                Ok(case) => cases.push(case),
                Err(problem) => odd.add(problem),
            }
        }
    }
    marks.extend(cases.iter().filter_map(|case| decimal_mark(case.time.as_ref()?)));
    Ok(Report { path: path.to_owned(), cases, marks })
}

fn time(xml: &Xml, element: &Element) -> Result<Option<String>> {
    let time = xml.attribute(element, "time")?.unwrap_or_default();
    // Some locales group digits by a space or an apostrophe.
    let time = time.replace(|letter: char| letter.is_whitespace() || "'’".contains(letter), "");
    Ok(Some(time).filter(|time| !time.is_empty()))
}

fn case(xml: &Xml, element: &Element, verdict: Verdict, is_pytest: bool) -> Result<Case> {
    let (class, name) = (xml.attribute(element, "classname")?, xml.attribute(element, "name")?);
    let (class, name) = (class.as_deref().unwrap_or_default().trim(), name.as_deref().unwrap_or_default().trim());
    if class.is_empty() && name.is_empty() {
        return Err(xml.error(element, "the <testcase> has no name").help("name the test in its source"));
    }
    let is_off = matches!(xml.attribute(element, "status")?.as_deref(), Some("notrun" | "disabled" | "skipped"));
    let failed = verdict == Verdict::Failed;
    let (name, kind) = if is_pytest { names::pytest(class, name, failed) } else { names::other(class, name, failed) };
    let ran = failed || verdict == Verdict::Passed && !is_off;
    Ok(Case { name, kind, time: time(xml, element)?, ran, line: element.line })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Passed,
    Skipped,
    Failed,
}

fn verdict(xml: &mut Xml, case: &Element) -> Result<Verdict> {
    let mut verdict = Verdict::Passed;
    while let Some(result) = xml.child(case)? {
        verdict = verdict.max(match result.name() {
            // pytest reports an expected failure as skipped, but runs it.
            "skipped" if xml.attribute(&result, "type").ok().flatten().as_deref() != Some("pytest.xfail") => {
                Verdict::Skipped
            }
            "failure" | "error" => Verdict::Failed,
            _ => Verdict::Passed,
        });
    }
    Ok(verdict)
}
