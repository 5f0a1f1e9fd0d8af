//! The repeats of a study's traces.

use suitelab_experiment::{Findings, Results, Subject};
use suitelab_model::{Error, Result};
use suitelab_render::{Cell, Link, Table};

use super::{headed, row};
use crate::piece::{Piece, one_of};
use crate::scope::Scope;

kinds! {
    /// The traces, with their repeats counted and a link to each one's browser.
    Kind::table("traces", Once(summary)).takes(&[Key::Subjects]);
    /// The setups and loops planted in a synthetic trace, beside the repeats found in each mode.
    Kind::table("planted", Once(planted)).takes(&[Key::Subjects]);
}

/// Where the page of a trace's repeats stands beside the report.
pub(crate) fn browser_path(subject: &Subject) -> String {
    format!("traces/{}.html", subject.name)
}

/// The selected subjects that are traces. It is an error if there is none.
pub(crate) fn traced<'a>(scope: &Scope<'a>) -> Result<Vec<(&'a Subject, &'a Findings)>> {
    let traces: Vec<_> =
        scope.subjects.iter().filter_map(|&subject| Some((subject, subject.findings.as_deref()?))).collect();
    if traces.is_empty() {
        return Err(Error::input("no subject is a trace").help("add one under [[traces]], or choose another kind"));
    }
    Ok(traces)
}

/// A link to each trace's browser, from a page that reaches the study's report by `folder`.
pub(crate) fn browser_links(results: &Results, folder: &str) -> Vec<Link> {
    let traces = results.subjects.iter().filter(|subject| subject.findings.is_some());
    let link = |subject: &Subject| {
        Link::new(format!("Browse the repeats of {}", subject.name), format!("{folder}{}", browser_path(subject)))
            .note("filter them, see where they sit, and compare their occurrences")
    };
    traces.map(link).collect()
}

fn summary(scope: &Scope) -> Result<Vec<Piece>> {
    let trace = ["Trace", "Mode", "Tests", "Messages", "Distinct", "Least length"];
    let mut table = headed(&trace, ["Repeats", "Longest", "Greatest cost (s)", "Browser"]);
    for (subject, findings) in traced(scope)? {
        let name = format!("{}{}", subject.name, if findings.is_synthetic { " (synthetic)" } else { "" });
        let mut browser = Some(Cell::text("Browse the repeats").link(browser_path(subject)));
        for search in &findings.searches {
            let counts = [
                subject.dataset.tests.len(),
                findings.messages,
                findings.distinct,
                findings.min_length,
                search.repeats,
            ];
            let rest = [search.longest.into(), Cell::number(search.greatest_cost, 1), browser.take().into()];
            table.row(row(&[&name, &search.mode], counts.map(Cell::from).into_iter().chain(rest)));
        }
    }
    let reading = "The whole mode finds the repeats that lie inside no other. The pairwise mode does so for each pair \
                   of tests. Lengths are in messages. A repeat's cost is the time of all its occurrences, with \
                   overlaps counted once. The criterion repeat has the repeats that the browser shows.";
    Ok(vec![Piece::table("Traces", reading, table)])
}

fn planted(scope: &Scope) -> Result<Vec<Piece>> {
    let piece = |(subject, findings): (&Subject, &Findings)| {
        let header = ["Mode", "Planted", "Kind", "Length", "In tests", "Found in tests", "Matches", "Rank", "Inside"];
        let (mut table, mut tallies) = (Table::new(header), Vec::new());
        for search in &findings.searches {
            for it in &search.planted {
                let kind = if it.is_loop { "loop" } else { "setup" };
                let counts = [it.length, it.tests, it.found_in, it.matches].map(Cell::from);
                let cells = counts.into_iter().chain([it.rank.into(), it.within.into()]);
                table.row(row(&[&search.mode, &it.name, kind], cells));
            }
            let found = search.planted.iter().filter(|it| it.matches > 0).count();
            let hidden = search.planted.iter().filter(|it| it.matches == 0 && it.within > 0).count();
            tallies.push(format!(
                "The {} mode reports {found} of the {} planted sequences as such, and {hidden} only inside longer \
                 repeats.",
                search.mode,
                search.planted.len()
            ));
        }
        let reading = "A repeat matches if it is exactly the setup, or whole rounds of the loop; a loop's length is \
                       one round's. Rank is the place of the costliest match among the mode's repeats. Inside counts \
                       the other repeats that hold the setup or a round.";
        let piece = Piece::table("Planted and found in the synthetic trace", reading, table);
        Piece { findings: vec![tallies.join(" ")], ..piece }.about(one_of(&scope.results.subjects, &*subject.name))
    };
    let traces = traced(scope).unwrap_or_default().into_iter();
    let pieces: Vec<Piece> = traces.filter(|(_, findings)| findings.is_synthetic).map(piece).collect();
    if pieces.is_empty() {
        let help = "name a generator's .toml file under [[traces]], or choose another kind";
        return Err(Error::input("no subject is a synthetic trace").help(help));
    }
    Ok(pieces)
}
