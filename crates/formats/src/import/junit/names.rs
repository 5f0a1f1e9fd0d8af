//! Which test a case's `classname` and `name` stand for, if any.

use crate::import::java::is_class;
use crate::import::mutation_runs::one_line;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Test,
    /// A class, a file or a hook, which reporters list where it fails outside any test.
    Hook,
    /// A run of a parameterized or repeated method that is not named, such as `[1] 0`.
    Methodless,
}

/// What JUnit 4, Gradle and Python's unittest call a failure outside any test.
const FAILED_HOOKS: [&str; 7] = [
    "initializationError",
    "executionError",
    "classMethod",
    "setUpClass",
    "tearDownClass",
    "setUpModule",
    "tearDownModule",
];
/// How the names of Mocha's hooks go on after their suite's.
const MOCHA_HOOKS: [&str; 4] =
    ["\"before all\" hook", "\"before each\" hook", "\"after each\" hook", "\"after all\" hook"];
/// How Ginkgo's start. It also lists those that pass.
const GINKGO_HOOKS: [&str; 7] = [
    "[BeforeSuite]",
    "[AfterSuite]",
    "[SynchronizedBeforeSuite]",
    "[SynchronizedAfterSuite]",
    "[ReportBeforeSuite]",
    "[ReportAfterSuite]",
    "[DeferCleanup (Suite)]",
];

/// pytest writes a node id with dots, and its last part as the `name`.
pub(super) fn pytest(class: &str, name: &str, failed: bool) -> (String, Kind) {
    if class.is_empty() || name.is_empty() {
        // A file that could not be collected stands there as its module.
        let is_module = failed && name.chars().all(|letter| letter.is_alphanumeric() || "._-".contains(letter));
        return (one_line(&format!("{class}{name}")), if is_module { Kind::Hook } else { Kind::Test });
    }
    // Only a doctest has dots in its own name. Joined by one more, its file could not be told from it.
    if !name.split('[').next().unwrap_or(name).contains('.') {
        return (one_line(&format!("{class}.{name}")), Kind::Test);
    }
    let is_text = [".txt", ".rst", ".md"].iter().any(|ending| name.ends_with(ending));
    let file = match class.strip_suffix(name).filter(|_| is_text) {
        Some(folder) => folder.replace('.', "/") + name,
        None => class.replace('.', "/") + ".py",
    };
    (one_line(&format!("{file}::{name}")), Kind::Test)
}

pub(super) fn other(class: &str, name: &str, failed: bool) -> (String, Kind) {
    // Gradle writes a method as `name()`.
    let name = name.strip_suffix("()").filter(|method| !method.is_empty() && !method.contains(' ')).unwrap_or(name);
    let repeats_class = name.strip_prefix(class).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    let full = match (class, name) {
        (only, "") | ("", only) => only.to_owned(),
        _ if repeats_class => name.to_owned(),
        _ => format!("{class}.{name}"),
    };
    let kind = if is_hook(class, name, failed) {
        Kind::Hook
    } else if is_class(class) && is_methodless(name) {
        Kind::Methodless
    } else {
        Kind::Test
    };
    (one_line(&full), kind)
}

fn is_hook(class: &str, name: &str, failed: bool) -> bool {
    // Surefire reports a failure of the whole class without a name, and formerly under the class's. CTest repeats
    // each test's name as its class, but a package's name starts in lower case.
    let is_java_class = is_class(class) && class.contains('.') && class.starts_with(char::is_lowercase);
    let is_whole_class = name.is_empty() && is_class(class) || name == class && is_java_class;
    let method = name.split(" (").next().unwrap_or(name);
    let is_mocha = MOCHA_HOOKS.iter().any(|hook| name.contains(hook) || class.contains(hook));
    failed && (is_whole_class || is_mocha || FAILED_HOOKS.contains(&method))
        || GINKGO_HOOKS.iter().any(|hook| name.starts_with(hook))
}

/// JUnit 5's default display names, `[1] ARGUMENTS` and `repetition 1 of 3`.
fn is_methodless(name: &str) -> bool {
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    let index = name.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let repetition = name.strip_prefix("repetition ").and_then(|rest| rest.split_once(" of "));
    // JUnitParams puts the method after the arguments.
    let names_method = name.strip_suffix(')').and_then(|rest| rest.rsplit_once(" (")).is_some_and(|(_, method)| {
        method.starts_with(char::is_lowercase) && method.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
    });
    index.is_some_and(|(index, _)| is_number(index) && !names_method)
        || repetition.is_some_and(|(current, total)| is_number(current) && is_number(total))
}
