//! The names in PIT's lists of tests. Some stand for a class or another container of tests.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use suitelab_model::canonical_name;

use crate::import::mutation_runs::one_line;

/// How many `|` a name may hold.
const MAX_BARS: usize = 64;
/// The kinds of the JUnit Platform's ids that hold tests and are none.
const CONTAINERS: [&str; 11] = [
    "engine",
    "suite",
    "runner",
    "class",
    "nested-class",
    "class-template",
    "nested-class-template",
    "class-template-invocation",
    "test-template",
    "test-factory",
    "dynamic-container",
];

/// Splits at `|`, but not inside a name, where PIT does not escape it.
pub(super) fn split(list: &str) -> Vec<&str> {
    let ends: Vec<usize> = list.match_indices('|').map(|(at, _)| at).chain([list.len()]).collect();
    let (mut names, mut piece) = (Vec::new(), 0);
    while piece < ends.len() {
        let start = if piece == 0 { 0 } else { ends[piece - 1] + 1 };
        let candidates = ends[piece..].iter().take(MAX_BARS + 1).map(|&end| list[start..end].trim());
        let bars = bars_in_name(candidates);
        names.push(list[start..ends[piece + bars]].trim());
        piece += bars + 1;
    }
    names.retain(|name| !name.is_empty());
    names
}

/// Which of the ever longer texts is a whole name: the first that ends in its class, else in balanced brackets.
fn bars_in_name<'a>(candidates: impl Iterator<Item = &'a str> + Clone) -> usize {
    let is_balanced = |name: &str| name.matches('[').count() <= name.matches(']').count();
    let starts_another = |name: &str| name.rsplit_once('|').is_some_and(|(_, last)| junit4(last.trim()).is_some());
    let mut own = candidates.take_while(|name| !starts_another(name));
    let first = own.clone().next().unwrap_or_default();
    if is_platform_id(first) {
        return own.position(|name| name.ends_with(']') && is_balanced(name)).unwrap_or(0);
    }
    own.clone().position(|name| junit4(name).is_some()).or_else(|| own.position(is_balanced)).unwrap_or(0)
}

pub(super) fn is_platform_id(name: &str) -> bool {
    name.contains("[engine:")
}

/// The one spelling of the container that a name stands for, or nothing for a test.
pub(super) fn container(name: &str) -> Option<&str> {
    if is_platform_id(name) {
        let (parent, last) = name.rsplit_once("/[").or_else(|| name.split_once('['))?;
        // JUnit 4 reports a class that cannot be set up as a test of this name.
        if last.starts_with("test:initializationError(") {
            return Some(parent);
        }
        return CONTAINERS.contains(&last.split_once(':')?.0).then_some(name);
    }
    if let Some((head, class)) = name.strip_suffix(')').and_then(|name| name.rsplit_once('(')) {
        let rest = head.strip_prefix(class).filter(|_| !class.is_empty())?;
        let method = if rest.is_empty() { class } else { rest.strip_prefix('.')? };
        return [class, "initializationError"].contains(&method).then_some(class);
    }
    let doubled = || name.get(..name.len() / 2).filter(|class| name == format!("{class}.{class}"));
    // The TestNG plugin calls a class's run `_`.
    name.strip_suffix("._").or_else(doubled).or_else(|| crate::import::java::is_class(name).then_some(name))
}

/// What the names of the tests inside a container start with.
pub(super) fn prefix(container: &str) -> String {
    format!("{container}{}", if is_platform_id(container) { '/' } else { '.' })
}

/// A name as `pkg.Class.method`, where it has such a form.
pub(super) fn short(name: &str) -> String {
    one_line(&platform(name).unwrap_or_else(|| junit4(name).unwrap_or(name).to_owned()))
}

/// Short names, except those that would then be equal, as those of overloads are.
pub(super) fn shorten(tests: &mut [String]) {
    let short: Vec<String> = tests.iter().map(|test| short(test)).collect();
    let mut counts = HashMap::<_, usize>::new();
    short.iter().for_each(|name| *counts.entry(canonical_name(name)).or_default() += 1);
    for (test, name) in tests.iter_mut().zip(&short) {
        *test = if counts[&canonical_name(name)] == 1 {
            name.clone()
        } else {
            test.replace('\n', "\\n").replace('\r', "\\r")
        };
    }
}

/// From `pkg.Class.method(pkg.Class)`.
fn junit4(name: &str) -> Option<&str> {
    let (short, class) = name.strip_suffix(')')?.rsplit_once('(')?;
    short.strip_prefix(class)?.starts_with('.').then_some(short)
}

/// From `pkg.Class.[engine:junit-jupiter]/[class:pkg.Class]/[method:method()]`.
fn platform(name: &str) -> Option<String> {
    let mut short = String::new();
    let mut segments = name.split_once("[engine:")?.1.strip_suffix(']')?.split("]/[").skip(1).peekable();
    while let Some(segment) = segments.next() {
        let (kind, value) = segment.split_once(':')?;
        let value = percent_decode_str(value).decode_utf8_lossy();
        match kind {
            "class" | "runner" => short = value.into_owned(),
            "nested-class" => short += &format!("${value}"),
            "method" | "test-template" | "test-factory" => short += &format!(".{}", value.rsplit_once('(')?.0),
            "test-template-invocation" | "dynamic-container" | "dynamic-test" => {
                short += &format!("[{}]", value.trim_start_matches('#'));
            }
            // JUnit 4's last segment is `method[parameters](pkg.Class)`, which repeats those before it.
            "test" if segments.peek().is_some() => {}
            "test" => {
                let (method, class) = value.strip_suffix(')')?.rsplit_once('(')?;
                short = format!("{class}.{method}");
            }
            _ => return None,
        }
    }
    Some(short).filter(|short| !short.is_empty())
}
