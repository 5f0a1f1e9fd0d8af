//! CTest's list of tests, with their folders, environments, fixtures and rules.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::time::Duration;

use regex::bytes::Regex;
use serde::Deserialize;
use serde_json::Value;
use suitelab_model::{Error, Result};

use super::entries::Entry;
use super::launch::{Launch, Rules, Step};
use super::site::Site;
use crate::build_log::BuildLog;
use crate::compiler::run;
use crate::set_aside::Cause;

#[derive(Deserialize)]
struct Listing {
    #[serde(default)]
    tests: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    name: String,
    /// It is missing if the program is.
    #[serde(default)]
    command: Vec<String>,
    #[serde(default)]
    properties: Vec<Property>,
}

#[derive(Deserialize)]
struct Property {
    name: String,
    value: Value,
}

/// The entries of the build in a folder of the project.
pub(super) fn entries(site: &Site, folder: &str, log: &BuildLog) -> Result<Vec<Entry>> {
    let refuse = |said: String| {
        Error::input(format!("ctest cannot list the tests in {folder}:\n{said}"))
            .help("install CMake 3.14 or later, or name the test programs with `programs` under [project]")
    };
    let printed = run(log, site.command(&site.place.join(folder), "ctest").arg("--show-only=json-v1"))?;
    let printed = printed.map_err(|rejection| refuse(rejection.excerpt()))?;
    let Listing { tests } = serde_json::from_slice(&printed).map_err(|error| refuse(format!("    {error}")))?;
    let steps: Vec<Step> = tests.iter().map(|test| test.step(&site.place.join(folder).to_string_lossy())).collect();
    let needs = Needs::of(&tests);
    let entry = |(index, test): (usize, &Listed)| {
        let [setup, with_dependencies] =
            [false, true].map(|all| needs.before(index, all).into_iter().map(|at| steps[at].clone()));
        let launch = Launch {
            setup: setup.collect(),
            step: steps[index].clone(),
            ctest: test.name.clone(),
            ..Launch::default()
        };
        let left_out = match test.value("DISABLED") == Some(&Value::Bool(true)) {
            true => Some((Cause::Disabled, "it is disabled")),
            false => test.command.is_empty().then_some((Cause::Unreadable, "the build has not made its program")),
        };
        Entry {
            ctest_folder: folder.to_owned(),
            longer_setup: with_dependencies.collect(),
            left_out,
            ..Entry::new(&test.name, launch)
        }
    };
    Ok(tests.iter().enumerate().map(entry).collect())
}

impl Listed {
    fn value(&self, name: &str) -> Option<&Value> {
        self.properties.iter().find(|property| property.name == name).map(|property| &property.value)
    }

    fn texts(&self, name: &str) -> impl Iterator<Item = &str> {
        self.value(name).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }

    fn step(&self, usual_folder: &str) -> Step {
        let patterns = |name| self.texts(name).map(pattern).collect();
        let pairs = self.texts("ENVIRONMENT").filter_map(|pair| pair.split_once('='));
        let mut env = pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        self.texts("ENVIRONMENT_MODIFICATION").for_each(|change| drop(modify(&mut env, change)));
        let seconds = self.value("TIMEOUT").and_then(Value::as_f64).filter(|seconds| *seconds > 0.0);
        Step {
            words: self.command.clone(),
            folder: self.value("WORKING_DIRECTORY").and_then(Value::as_str).unwrap_or(usual_folder).to_owned(),
            env,
            timeout: seconds.map(|seconds| Duration::from_secs_f64(seconds.min(86_400.0))),
            rules: Rules {
                pass: patterns("PASS_REGULAR_EXPRESSION"),
                fail: patterns("FAIL_REGULAR_EXPRESSION"),
                skip: patterns("SKIP_REGULAR_EXPRESSION"),
                skip_status: self.value("SKIP_RETURN_CODE").and_then(Value::as_u64),
                is_tap: false,
                will_fail: self.value("WILL_FAIL") == Some(&Value::Bool(true)),
            },
        }
    }
}

/// Applies a change such as `PATH=path_list_prepend:/a`.
fn modify(env: &mut BTreeMap<String, String>, change: &str) -> Option<String> {
    let (name, (operation, value)) =
        change.split_once('=').and_then(|(name, rest)| Some((name, rest.split_once(':')?)))?;
    let old = env.get(name).cloned().or_else(|| env::var(name).ok()).unwrap_or_default();
    let between = match operation.split('_').next()? {
        "path" if !old.is_empty() => ":",
        "cmake" if !old.is_empty() => ";",
        _ => "",
    };
    match operation.rsplit('_').next()? {
        "set" => env.insert(name.to_owned(), value.to_owned()),
        "append" => env.insert(name.to_owned(), [&*old, between, value].concat()),
        "prepend" => env.insert(name.to_owned(), [value, between, &old].concat()),
        "unset" => env.remove(name),
        _ => None,
    }
}

/// A regular expression of CMake in the `regex` crate's syntax. As in CTest, one that CMake refuses matches nothing.
fn pattern(typed: &str) -> String {
    const NOTHING: &str = r"[^\x00-\xff]";
    let translated = translate(typed).filter(|pattern| Regex::new(&format!("{FLAGS}{pattern}")).is_ok());
    format!("{FLAGS}{}", translated.as_deref().unwrap_or(NOTHING))
}

/// CMake matches bytes, and its dot also matches a line's end.
const FLAGS: &str = "(?s-u)";

/// CMake has no braces, no lazy repetition and no classes such as `\d`. In brackets a backslash is itself.
fn translate(typed: &str) -> Option<String> {
    let literal = |letter: char| letter.to_string().bytes().map(|byte| format!("\\x{byte:02x}")).collect::<String>();
    let (mut pattern, mut letters) = (String::new(), typed.chars().peekable());
    // Where each open group starts, and where the operand of a repetition would.
    let (mut groups, mut operand) = (Vec::new(), None);
    while let Some(letter) = letters.next() {
        let last = operand.replace(pattern.len());
        match letter {
            '\\' => pattern += &literal(letters.next()?),
            '[' => {
                pattern.extend(['['].into_iter().chain(letters.next_if_eq(&'^')));
                pattern += &literal(letters.next()?);
                while let Some(letter) = letters.next_if(|letter| *letter != ']') {
                    let is_range = letter == '-' && letters.peek() != Some(&']');
                    pattern += &if is_range { "-".to_owned() } else { literal(letter) };
                }
                pattern.push(letters.next()?);
            }
            '*' | '+' | '?' => {
                let may_be_empty = Regex::new(&format!("{FLAGS}{}", &pattern[last?..])).ok()?.is_match(b"");
                pattern.push(Some(letter).filter(|_| letter == '?' || !may_be_empty)?);
                operand = None;
            }
            '(' | '|' => {
                groups.extend(operand.take().filter(|_| letter == '('));
                pattern.push(letter);
            }
            ')' => {
                operand = Some(groups.pop()?);
                pattern.push(letter);
            }
            '^' | '$' | '.' => pattern.push(letter),
            _ => pattern += &literal(letter),
        }
    }
    Some(pattern)
}

/// For each test, those that set its fixtures up, and those that it is only said to depend on.
struct Needs(Vec<[Vec<usize>; 2]>);

impl Needs {
    fn of(tests: &[Listed]) -> Self {
        let (mut setups, mut named) = (BTreeMap::<&str, Vec<usize>>::new(), BTreeMap::new());
        for (index, test) in
            tests.iter().enumerate().filter(|(_, test)| test.value("DISABLED") != Some(&Value::Bool(true)))
        {
            test.texts("FIXTURES_SETUP").for_each(|fixture| setups.entry(fixture).or_default().push(index));
            named.insert(&*test.name, index);
        }
        let needs = |test: &Listed| {
            let fixtures = test.texts("FIXTURES_REQUIRED").chain(test.texts("FIXTURES_CLEANUP"));
            let setups = fixtures.filter_map(|fixture| setups.get(fixture)).flatten().copied().collect();
            [setups, test.texts("DEPENDS").filter_map(|name| named.get(name).copied()).collect()]
        };
        Self(tests.iter().map(needs).collect())
    }

    /// What runs before a test, in order: its fixtures, and if `all`, also what it depends on.
    fn before(&self, test: usize, all: bool) -> Vec<usize> {
        let mut order = Vec::new();
        self.visit(test, &mut BTreeSet::new(), &mut order);
        order.pop();
        let mut needed = BTreeSet::from([test]);
        for &earlier in [test].iter().chain(order.iter().rev()) {
            needed.extend(self.0[earlier][0].iter().filter(|_| needed.contains(&earlier)).collect::<Vec<_>>());
        }
        order.retain(|earlier| all || needed.contains(earlier));
        order
    }

    fn visit(&self, test: usize, seen: &mut BTreeSet<usize>, order: &mut Vec<usize>) {
        if seen.insert(test) {
            self.0[test].iter().flatten().for_each(|&earlier| self.visit(earlier, seen, order));
            order.push(test);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    #[ignore = "needs cmake"]
    fn patterns_match_what_ctest_matches() {
        let sound = [r"a{2}", r"\d", r"^a.b", r"[\n]", r"[]x-z-]+.$", r"[^a-c]b", r"\[  OK \]|é", "(ab)+ #", "(a*)?7"];
        let refused = ["a.*?b", "*a", "(a", "a)", "(a*)*", "(a|)+", "a[b", "(?i)a", "^*a", "[z-a]|a", "a|+"];
        let texts = ["aa", "a{2}", "d", "7", "a\nb", "x\na\nb", "\\", "y]-", "abc", "[  OK ]", "é", "abab #"];
        let checks = sound.iter().chain(&refused).flat_map(|typed| texts.map(|text| (typed, text)));
        let test = |(index, (typed, text))| {
            format!(
                "add_test(t{index} echo [=[{text}]=])\n\
                 set_tests_properties(t{index} PROPERTIES PASS_REGULAR_EXPRESSION [=[{typed}]=])\n"
            )
        };
        let dir = tempfile::tempdir().unwrap();
        let tests: String = checks.clone().enumerate().map(test).collect();
        std::fs::write(dir.path().join("CTestTestfile.cmake"), tests).unwrap();
        let said = String::from_utf8(Command::new("ctest").current_dir(&dir).output().unwrap().stdout).unwrap();
        let verdicts: Vec<bool> = said
            .lines()
            .filter(|line| line.contains(" Test ") && line.contains(": t"))
            .map(|line| line.contains("Passed"))
            .collect();
        assert_eq!(verdicts.len(), checks.clone().count());
        for ((typed, text), has_passed) in checks.zip(verdicts) {
            let matches = Regex::new(&pattern(typed)).unwrap().is_match(format!("{text}\n").as_bytes());
            assert_eq!(matches, has_passed, "{typed} on {text}");
        }
    }
}
