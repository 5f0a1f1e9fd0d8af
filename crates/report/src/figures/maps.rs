//! Heat maps: of similarities, of faults, and of a sweep's scores.

use suitelab_experiment::Technique;
use suitelab_model::{Error, FaultSet, Result};
use suitelab_render::HeatMap;

use crate::piece::Piece;
use crate::scope::{Case, Scope};
use crate::scores::{ROUNDING, Score};
use crate::sweep::{self, Key, Sweep};
use crate::tables::matrix::{check_size, entry};
use crate::tables::similarity::{SIMILARITIES, Similarities};
use crate::words;

kinds! {
    /// Mean scores over two swept keys, as a heat map.
    Kind::figure("sweep-map", Once(sweep)).needs(Needs::Sweep)
        .takes(&[Key::Subjects, Key::Suites, Key::Techniques, Key::Metrics, Key::FaultSet, Key::Keys]);
    /// The similarity of each pair of tests, as a heat map.
    Kind::figure("similarity-map", EachRun(similarity)).takes(&[Key::Criteria]).needs(SIMILARITIES);
    /// Tests × faults, as a heat map.
    Kind::figure("fault-map", EachSuite(faults)).takes(&[Key::FaultSet]);
}

fn similarity(scope: &Scope, case: &Case, technique: &Technique) -> Result<Piece> {
    let similarities = Similarities::new(scope, case, technique)?;
    let names = case.dataset.names(&case.suite.tests);
    let tests = names.len();
    let mut values = vec![vec![1.0; tests]; tests];
    let places = (0..tests).flat_map(|a| (a + 1..tests).map(move |b| (a, b)));
    for ((a, b), pair) in places.zip(&similarities.pairs) {
        (values[a][b], values[b][a]) = (pair.combined, pair.combined);
    }
    let map = HeatMap::numbers(names.clone(), names, "Similarity", values).range(0.0, 1.0);
    let reading = format!("A cell is {}.", similarities.formula());
    Ok(Piece::figure("Similarity of each pair of tests", reading, map))
}

fn faults(scope: &Scope, case: &Case) -> Result<Vec<Piece>> {
    scope.each_fault_set(case, |set, matrix| {
        check_size(case, matrix)?;
        let rows =
            case.suite.tests.iter().map(|&test| (0..matrix.width()).map(move |fault| entry(matrix, test, fault)));
        let (noun, verb) = if set == FaultSet::Seeded { ("Fault", "detected") } else { ("Mutant", "killed") };
        let classes = [format!("not {verb}"), verb.to_owned()];
        let map = HeatMap::classes(case.dataset.names(&case.suite.tests), matrix.columns(), classes, rows);
        let found = matrix.select_rows(&case.suite.tests).column_counts().iter().filter(|&&it| it > 0).count();
        let reading = format!("{found} of {} {} are {verb}.", matrix.width(), words::fault_set(Some(set)));
        let map = map.labels("Test", noun).missing("not run");
        Ok(Piece::figure("What each test detects", reading, map))
    })
}

const SWEEP_TITLE: &str = "Scores over two keys";

fn sweep(scope: &Scope) -> Result<Vec<Piece>> {
    sweep::each(scope, |sweep| {
        let mut keys: Vec<&Key> = sweep.keys.iter().collect();
        if scope.exhibit.keys.is_empty() {
            let share = |key| sweep.ranked().filter_map(|(column, _)| sweep.share(key, column)).sum::<f64>();
            keys.sort_by(|a, b| share(b).total_cmp(&share(a)));
        } else {
            let find = |name: &String| {
                let unknown = || Error::unknown("swept key", name, keys.iter().map(|key| key.name));
                keys.iter().copied().find(|key| key.name == name).ok_or_else(|| unknown().context(sweep.name))
            };
            keys = scope.exhibit.keys.iter().map(find).collect::<Result<_>>()?;
        }
        let [rows, columns, ..] = keys[..] else {
            return Ok(vec![Piece::withheld(SWEEP_TITLE, "only one key is swept")]);
        };
        Ok(sweep.ranked().flat_map(|(column, score)| sweep_maps(sweep, [rows, columns], column, score)).collect())
    })
}

/// The map of a score, and on the same scale that of each of its references that varies.
fn sweep_maps(sweep: &Sweep, [rows, columns]: [&Key; 2], column: usize, score: &Score) -> Vec<Piece> {
    let cells = |column: usize| -> Vec<Vec<Option<f64>>> {
        let means = sweep::means_by(&sweep.settings, column, |at| [rows.places[at], columns.places[at]]);
        let row = |row| (0..columns.values.len()).map(|value| Some(means.get([row, value])?.value)).collect();
        (0..rows.values.len()).map(row).collect()
    };
    let range = |cells: &[Vec<Option<f64>>]| {
        cells.iter().flatten().flatten().map(|&it| (it, it)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    };
    let mut reading = "A cell is the mean of the settings that have its two values.".to_owned();
    let mut maps = vec![(score.clone(), cells(column))];
    for (reference, column) in score.references().into_iter().zip(column + 1..) {
        let cells = cells(column);
        match range(&cells).filter(|(low, high)| high - low < ROUNDING) {
            Some((value, _)) => reading += &format!(" {} is {value:.2} throughout.", reference.metric.title()),
            None => maps.push((reference, cells)),
        }
    }
    let Some((low, high)) = range(&maps.iter().flat_map(|(_, cells)| cells.clone()).collect::<Vec<_>>()) else {
        return vec![Piece::withheld(SWEEP_TITLE, format!("no suite has {} for every setting", score.phrase()))];
    };
    let piece = |(score, cells): (Score, Vec<Vec<Option<f64>>>)| {
        let map = HeatMap::numbers(rows.values.clone(), columns.values.clone(), score.heading(), cells);
        let reading = reading.clone() + &sweep.scored.legend_of(std::slice::from_ref(&score));
        let piece = Piece::figure(SWEEP_TITLE, reading, map.labels(rows.name, columns.name).range(low, high));
        piece.about(score.on.clone()).about(Some(score.metric.title()))
    };
    maps.into_iter().map(piece).collect()
}
