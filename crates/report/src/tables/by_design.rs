//! The table and the figure of each hypothesis's effect under each design and fault set.

use suitelab_model::{Result, distinct};
use suitelab_render::Cell;

use super::headed;
use crate::corrected::{Corrected, one_for_each_hypothesis};
use crate::effects::{self, EFFECT};
use crate::grouped::grouped;
use crate::piece::Piece;
use crate::scope::Scope;
use crate::verdict::{DIRECTIONS, SIZES, Whose};
use crate::words;

kinds! {
    /// Each hypothesis's effect and findings under each design and fault set.
    Kind::table("effects", Once(table)).takes(&[Key::Hypotheses, Key::FaultSet]).printed(None);
    /// Each hypothesis's effect under each design and fault set, as a forest plot.
    Kind::figure("effects", Once(figure)).takes(&[Key::Hypotheses, Key::FaultSet]);
}

/// Draws the selected hypotheses as written, and then under each reading those that it changes.
fn each_reading(scope: &Scope, draw: impl Fn(&[&Corrected]) -> Piece) -> Result<Vec<Piece>> {
    let (hypotheses, all) = (scope.hypotheses(), Corrected::all(&[scope.results]));
    let of_hypothesis = |name: &String| all.iter().filter(|test| test.hypothesis.name == *name).collect::<Vec<_>>();
    let mut selected: Vec<&Corrected> =
        hypotheses.iter().flat_map(|hypothesis| of_hypothesis(&hypothesis.name)).collect();
    selected.retain(|test| {
        scope.sets.contains(&test.condition.set) && (test.is_reread || test.condition.reading.is_none())
    });

    let piece = |(name, tests): (&Option<String>, Vec<&Corrected>)| {
        let mut piece = draw(&tests);
        if let Some(reading) = scope.results.study.readings.iter().find(|reading| Some(&reading.name) == name.as_ref())
        {
            piece.reading = format!("Here {}. {}", effects::replacements(reading), piece.reading);
        }
        piece.hypotheses = distinct(tests.iter().map(|test| test.hypothesis.name.clone()));
        let counts = tests.iter().map(|test| {
            let under = test.condition.design.as_ref().map_or(String::new(), |name| format!(" under {name}"));
            let name = format!("{} on {}{under}", test.hypothesis.name, words::fault_set(test.condition.set));
            (name, test.comparison.paired.subjects.len())
        });
        piece.about(name.as_ref()).caveats(scope.fewer_units(counts))
    };
    Ok(grouped(selected.into_iter().map(|test| (&test.condition.reading, test))).into_iter().map(piece).collect())
}

fn figure(scope: &Scope) -> Result<Vec<Piece>> {
    each_reading(scope, |tests| {
        Piece::figure("Effects under each design", effects::forest_legend(tests), effects::forest(tests))
    })
}

fn table(scope: &Scope) -> Result<Vec<Piece>> {
    each_reading(scope, |tests| {
        let mut table = headed(&["Hypothesis"], scope.sets.iter().map(|&set| format!("On {}", words::fault_set(set))));
        for row in tests.chunk_by(|a, b| a.shares_hypothesis(b) && a.condition.design == b.condition.design) {
            let mut name = Cell::text(&row[0].hypothesis.name).note(row[0].claim());
            if let Some(design) = &row[0].condition.design {
                name = name.note(format!("{design} design"));
            }
            if let Some(effect) = row[0].effect(Whose::Printed) {
                name = name.note(format!("printed effect {}", Cell::signed(effect, 1).shown()));
            }
            let on =
                |&set: &_| row.iter().find(|test| test.condition.set == set).map(|test| effects::cell_with_power(test));
            table.row([name].into_iter().chain(scope.sets.iter().map(|set| on(set).into())));
        }
        Piece::table("Findings under each design", legend(tests), table.data(effects::data(tests)))
    })
}

fn legend(tests: &[&Corrected]) -> String {
    let rows = one_for_each_hypothesis(tests);
    let (printed, own): (Vec<&Corrected>, Vec<_>) = rows.iter().partition(|row| row.hypothesis.printed.is_some());
    let mut sentences = vec![format!("Each cell gives the direction, then the effect with its 95% interval. {EFFECT}")];
    if let Some(test) = printed.first() {
        sentences.extend([
            crate::method::rules(test.paper, test.comparison.alpha),
            DIRECTIONS.into(),
            format!("{SIZES}{}", effects::one_tailed(tests)),
        ]);
        sentences.push(effects::power_legend(test));
    }
    if let Some(test) = own.first() {
        let which = if printed.is_empty() { "The test is" } else { "Without a printed result, the test is" };
        sentences
            .push(format!("{which} two-tailed at {}, with Holm's correction over its family.", test.comparison.alpha));
        sentences.extend(printed.is_empty().then(|| DIRECTIONS.into()));
        sentences.push(effects::power_legend(test));
    }
    sentences.join(" ") + &effects::post_hoc(tests)
}
