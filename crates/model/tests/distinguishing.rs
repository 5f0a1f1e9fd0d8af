//! The distinguishing score against its definition.

use std::collections::BTreeSet;

use suitelab_model::{Distinguisher, Rows, Seed};

#[test]
fn the_original_counts_as_a_column_that_no_test_kills() {
    // The first test kills all three mutants, and each further one tells one of them from the rest.
    let distinguisher = Distinguisher::new(&Rows::new(3, [vec![0, 1, 2], vec![0], vec![1]]));
    let scores = [&[][..], &[0], &[1], &[0, 1], &[0, 1, 2]].map(|tests| distinguisher.score(tests).unwrap());
    assert_eq!(scores, [25.0, 50.0, 50.0, 75.0, 100.0]);
    assert_eq!(Distinguisher::new(&Rows::new(0, [[]])).score(&[0]), None);
}

#[test]
fn the_score_counts_the_distinct_columns() {
    let mut rng = Seed::new(2018).rng();
    for _ in 0..3000 {
        let (pool, mutants, density) = (1 + rng.below(9), 1 + rng.below(30), rng.unit());
        let mut row = || (0..mutants as u32).filter(|_| rng.unit() < density).collect::<Vec<_>>();
        let kills = Rows::new(mutants, (0..pool).map(|_| row()));
        let size = rng.below(pool + 1);
        let tests = rng.sample(pool, size);

        let column = |mutant| tests.iter().map(|&test| kills.get(test, mutant)).collect();
        let columns: BTreeSet<Vec<bool>> = (0..mutants).map(column).chain([vec![false; size]]).collect();
        let expected = 100.0 * columns.len() as f64 / (mutants + 1) as f64;
        assert_eq!(Distinguisher::new(&kills).score(&tests), Some(expected), "{tests:?} of {kills:?}");
    }
}
