use std::collections::HashSet;

use crate::Rows;

/// Gives the distinguishing score of any tests of one kill matrix (Shin, Yoo and Bae 2016).
#[derive(Clone, Debug)]
pub struct Distinguisher {
    /// One column for all the mutants that no test of the matrix tells apart.
    distinct: Rows,
    mutants: usize,
}

impl Distinguisher {
    /// `kills` is tests × mutants.
    pub fn new(kills: &Rows) -> Self {
        let (killers, mut seen) = (kills.transpose(), HashSet::new());
        let firsts: Vec<usize> = (0..killers.len()).filter(|&mutant| seen.insert(killers.row(mutant))).collect();
        Self { distinct: kills.select_columns(&firsts), mutants: kills.width() }
    }

    /// The distinct columns that the tests give the mutants and the original, which no test kills, as a share of the
    /// mutants plus one. There is none without mutants.
    pub fn score(&self, tests: &[usize]) -> Option<f64> {
        (self.mutants > 0).then(|| 100.0 * self.classes(tests) as f64 / (self.mutants + 1) as f64)
    }

    /// Each test moves the mutants that it kills from their class to a new one. The original stays in class 0.
    fn classes(&self, tests: &[usize]) -> usize {
        if let [test] = *tests {
            return 1 + usize::from(!self.distinct.row(test).is_empty());
        }
        let mut class_of = vec![0; self.distinct.width()];
        let mut moved_to =
            Vec::with_capacity(1 + tests.iter().map(|&test| self.distinct.row(test).len()).sum::<usize>());
        moved_to.push(0);
        for &test in tests {
            let first_new = moved_to.len();
            for &mutant in self.distinct.row(test) {
                let class = &mut class_of[mutant as usize];
                if moved_to[*class] < first_new {
                    moved_to[*class] = moved_to.len();
                    moved_to.push(0);
                }
                *class = moved_to[*class];
            }
        }
        let mut seen = vec![false; moved_to.len()];
        class_of.into_iter().chain([0]).filter(|&class| !std::mem::replace(&mut seen[class], true)).count()
    }
}
