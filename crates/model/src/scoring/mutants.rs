use std::sync::OnceLock;

use crate::{Distinguisher, Matrix, mutation_score, subsuming_columns};

/// What all scores on one kill matrix share.
#[derive(Debug)]
pub struct MutantScorer<'a> {
    /// Tests × mutants.
    pub kills: &'a Matrix,
    /// The mutation score of all the tests together.
    pub(crate) of_pool: Option<f64>,
    pub(crate) distinguisher: Distinguisher,
    subsuming: OnceLock<Matrix>,
}

impl<'a> MutantScorer<'a> {
    /// `kills` is tests × mutants.
    pub fn new(kills: &'a Matrix) -> Self {
        let of_pool = mutation_score(kills, &Vec::from_iter(0..kills.len()));
        Self { kills, of_pool, distinguisher: Distinguisher::new(kills), subsuming: OnceLock::new() }
    }

    /// Tests × the subsuming mutants. They are found when first needed, as that takes longer than all other scores.
    pub fn subsuming(&self) -> &Matrix {
        self.subsuming.get_or_init(|| self.kills.select_columns(&subsuming_columns(self.kills)))
    }
}
