//! The verdict in sentences. A count under one rule never stands beside a count under the other.

use std::collections::HashSet;

use suitelab_model::{Metric, distinct};
use suitelab_stats::{Direction, Size};

use super::claims::{Claims, tally};
use crate::corrected::Corrected;
use crate::grouped::grouped;
use crate::verdict::{Rule, Whose};
use crate::words::{self, capitalized, counted, list};

fn hypotheses(number: usize) -> String {
    format!("{number} {}", if number == 1 { "hypothesis" } else { "hypotheses" })
}

fn or_none(number: usize) -> String {
    if number == 0 { "none".into() } else { number.to_string() }
}

/// A paragraph, and under it one item for each rule.
pub(super) type Statement = (String, [String; 2]);

/// Such as "support 3 and reverse 1", from a count in words for each direction.
fn support(counted: impl Fn(Direction) -> String) -> String {
    format!("support {} and reverse {}", counted(Direction::Supported), counted(Direction::Reversed))
}

fn in_print(rows: &[&Corrected], rule: Rule) -> String {
    if rows.iter().any(|row| row.p(Whose::Printed, rule).is_none()) {
        return "the printed numbers cannot all be tested".into();
    }
    format!("the printed numbers {}", support(|direction| or_none(tally(rows, Whose::Printed, rule, direction))))
}

/// Our counts under a rule: under the leading conditions, and their range over all.
fn ours(claims: &Claims, rule: Rule) -> String {
    let (leading, mut all) = (claims.leading(), claims.conditions());
    all.retain(|condition| condition.reading.is_none());
    let by_design = leading.iter().any(|condition| condition.design != leading[0].design);
    let tallied = |condition, direction| tally(&claims.under(condition), Whose::Ours, rule, direction);
    let counts = leading.iter().map(|&condition| {
        let counts = support(|direction| or_none(tallied(condition, direction)));
        match &condition.design {
            Some(design) if by_design => format!("{counts} with {design} suites"),
            _ => format!("{counts} on {}", words::fault_set(condition.set)),
        }
    });
    let mut text = format!(
        "{} {}.",
        if by_design { format!("on {}, ours", words::fault_set(leading[0].set)) } else { "ours".into() },
        counts.collect::<Vec<_>>().join(", and "),
    );
    let range = |direction| {
        let counts = || all.iter().map(|condition| tallied(condition, direction));
        let [least, most] = [counts().min(), counts().max()].map(Option::unwrap_or_default);
        if least == most { or_none(least) } else { format!("{least} to {most}") }
    };
    if all.len() > leading.len() {
        let designs = counted(distinct(all.iter().map(|condition| &condition.design)).len(), "design");
        let sets = counted(distinct(all.iter().map(|condition| condition.set)).len(), "fault set");
        text += &format!(" Over {designs} of suites and {sets}, ours {}.", support(range));
    }
    text
}

/// Our counts alone, for claims whose printed numbers stand above.
pub(super) fn retest(claims: &Claims) -> [String; 2] {
    Rule::BOTH.map(|rule| format!("Under {}, {}", rule.name(claims.paper), ours(claims, rule)))
}

/// The counts in print and in the replication, like for like.
pub(super) fn headline(claims: &Claims) -> Statement {
    let item = |rule: Rule| {
        format!(
            "Under {}, {} for the number of tests, {}. {}",
            rule.name(claims.paper),
            if rule == Rule::Paper { "which does not correct" } else { "which corrects" },
            in_print(&claims.rows, rule),
            capitalized(&ours(claims, rule)),
        )
    };
    let is_accepted = |row: &&&Corrected| row.hypothesis.printed.as_ref().is_some_and(|printed| printed.claimed);
    let opening = format!(
        "{} accepts {} of its {}. The same two rules judge its printed numbers and those of our replication.",
        capitalized(&claims.paper.called),
        claims.rows.iter().filter(is_accepted).count(),
        hypotheses(claims.rows.len()),
    );
    (opening, Rule::BOTH.map(item))
}

/// For each metric, its name in full and what holds of its hypotheses.
pub(super) fn by_metric(claims: &Claims) -> Vec<(String, Statement)> {
    let statement = |metric: Metric| {
        let of_metric = |test: &&Corrected| test.hypothesis.metric == metric;
        let rows: Vec<&Corrected> = claims.rows.iter().copied().filter(of_metric).collect();
        let tests: Vec<&Corrected> = claims.as_written().into_iter().filter(of_metric).collect();
        let spelt_out = metric.definition().spelt_out;
        let name =
            spelt_out.map_or(metric.title().into(), |name| format!("{} ({})", capitalized(name), metric.title()));
        let items = Rule::BOTH.map(|rule| directions(claims, &rows, &tests, rule));
        (format!("{name}, {}.", hypotheses(rows.len())), (sizes(claims, &tests), items))
    };
    distinct(claims.rows.iter().map(|row| row.hypothesis.metric)).into_iter().map(statement).collect()
}

/// Which claims a rule supports and reverses on the first fault set, and in how many designs.
fn directions(claims: &Claims, rows: &[&Corrected], tests: &[&Corrected], rule: Rule) -> String {
    let first: Vec<&Corrected> =
        tests.iter().copied().filter(|test| test.condition.set == tests[0].condition.set).collect();
    let designs = distinct(first.iter().map(|test| &test.condition.design)).len();
    let found = |direction| {
        let times = |row: &Corrected| {
            first
                .iter()
                .filter(|test| test.shares_hypothesis(row) && test.direction(Whose::Ours, rule) == direction)
                .count()
        };
        let groups = (1..=designs).rev().filter_map(|number| {
            let group: Vec<&Corrected> = rows.iter().copied().filter(|row| times(row) == number).collect();
            let how_often = match designs {
                1 => String::new(),
                _ if number == designs => format!(" in all {designs} designs"),
                _ => format!(" in {number} of {designs} designs"),
            };
            (!group.is_empty()).then(|| against(&group) + &how_often)
        });
        groups.reduce(|all, group| format!("{all}; {group}"))
    };
    let on = first[0].comparison.score.on.as_ref().map_or(String::new(), |set| format!(" on {set}"));
    let ours = match [Direction::Supported, Direction::Reversed].map(found) {
        [None, None] => format!("Ours{on} detect no difference{}.", if designs > 1 { " in any design" } else { "" }),
        [Some(supported), None] => format!("Ours{on} support {supported}."),
        [supported, Some(reversed)] => {
            format!("Ours{on} support {}. They reverse {reversed}.", supported.unwrap_or_else(|| "none".into()))
        }
    };
    let blind = match first.iter().filter(|test| test.is_blind(rule)).count() {
        0 => String::new(),
        number => format!(
            " In {number} of our {}, so many {}s tie that no effect could {}.",
            counted(first.len(), "test"),
            first[0].comparison.unit,
            if rule == Rule::Strict { "pass the correction's first step" } else { "be detected" },
        ),
    };
    format!("Under {}, {}. {ours}{blind}", rule.name(claims.paper), in_print(rows, rule))
}

/// Such as "A against B and C, and D against E".
fn against(rows: &[&Corrected]) -> String {
    let baselines = grouped(rows.iter().map(|row| (&row.comparison.sides[1], &row.comparison.sides[0])));
    let clauses = baselines.iter().map(|(technique, baselines)| format!("{technique} against {}", list(baselines)));
    clauses.collect::<Vec<_>>().join(", and ")
}

/// Which way the effects point, and how the printed ones compare in size.
fn sizes(claims: &Claims, tests: &[&Corrected]) -> String {
    // A metric that does not depend on the faults has one effect on all sets.
    let (mut effects, mut seen) = (tests.to_vec(), HashSet::new());
    effects.retain(|test| {
        seen.insert((test.study, &test.hypothesis.name, &test.condition.design, &test.comparison.score.on))
    });
    let tallied = |is: &dyn Fn(&Corrected) -> bool| effects.iter().filter(|test| is(test)).count();
    let mut places = Vec::new();
    for size in Size::ALL {
        let number = tallied(&|test| test.size() == Some(size));
        let interval = if places.is_empty() { "our 95% interval" } else { "it" };
        places.extend((number > 0).then(|| format!("{} {interval} in {number}", size.name())));
    }
    let over = [
        (distinct(effects.iter().map(|test| &test.condition.design)).len() > 1).then_some("designs"),
        (distinct(effects.iter().map(|test| &test.comparison.score.on)).len() > 1).then_some("fault sets"),
    ];
    let over: Vec<&str> = over.into_iter().flatten().collect();
    let as_claimed = tallied(&|test| test.is_as_claimed(Whose::Ours));
    let mut text = format!(
        "Of our {}{}, {} {} {}'s way.",
        counted(effects.len(), "effect"),
        if over.is_empty() { String::new() } else { format!(" over all {}", list(&over)) },
        or_none(as_claimed),
        if as_claimed == 1 { "points" } else { "point" },
        claims.paper.called,
    );
    if !places.is_empty() {
        text += &format!(" The printed effect lies {}.", list(&places));
    }
    match tallied(&|test| test.printed_exceeds_loss() == Some(true)) {
        0 => text,
        number => format!("{text} In {number} it exceeds {}, which no technique can.", tests[0].loss_name()),
    }
}
