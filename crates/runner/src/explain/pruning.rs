//! Whether a measurement would find one mutant equivalent or a duplicate, without the whole kill matrix.

use std::collections::BTreeMap;

use suitelab_model::{Result, Silent};

use super::{Cell, Finding};
use crate::equivalence::{Class, classify};

impl Cell<'_, '_> {
    pub(super) fn why_pruned(&mut self, mutant: usize) -> Result<Option<Finding>> {
        if !self.reference.is_kept(self.test) {
            return Ok(None);
        }
        let kills = self.kills(&[mutant], &self.reference.kept())?;
        let column: BTreeMap<usize, bool> = kills.into_iter().map(|(test, row)| (test, row[0])).collect();
        let mut class = self.class_of_last(&[mutant], &column)?;
        if class != Class::Equivalent {
            let mut alike = self.earlier_with_column(mutant, &column)?;
            alike.push(mutant);
            class = self.class_of_last(&alike, &column)?;
        }
        Ok(match class {
            Class::Distinct => None,
            Class::Equivalent => Some(Finding::Equivalent),
            Class::DuplicateOf(first) => {
                Some(Finding::Duplicate { of: self.counted.mutants.list[first].mutant.clone() })
            }
        })
    }

    /// The earlier mutants that exactly the same tests kill. Few are left after the first tests, if those are killers.
    fn earlier_with_column(&mut self, mutant: usize, column: &BTreeMap<usize, bool>) -> Result<Vec<usize>> {
        let mut alike: Vec<usize> = self.counted.mutants.valid().take_while(|&index| index < mutant).collect();
        let mut tests: Vec<usize> = column.keys().copied().collect();
        tests.sort_by_key(|test| !column[test]);
        let mut done = 0;
        while done < tests.len() && !alike.is_empty() {
            let next = tests.len().min(2 * done + 1);
            let rows = self.kills(&alike, &tests[done..next])?;
            let agrees = |at: &usize| rows.iter().all(|(test, row)| row[*at] == column[test]);
            (alike, done) = ((0..alike.len()).filter(agrees).map(|at| alike[at]).collect(), next);
        }
        Ok(alike)
    }

    /// For each test, whether it kills each mutant.
    fn kills(&mut self, mutants: &[usize], tests: &[usize]) -> Result<BTreeMap<usize, Vec<bool>>> {
        self.judging.rows(&mut self.reference, tests, |oracle| {
            let rows = self.counted.mutants.run(oracle, mutants, &Silent)?;
            Ok(rows.iter().map(|row| row.iter().map(|cell| cell.detects()).collect()).collect())
        })
    }

    /// The class of the last of some mutants, all of which have this column of the kill matrix.
    fn class_of_last(&self, mutants: &[usize], column: &BTreeMap<usize, bool>) -> Result<Class> {
        let columns = vec![column.values().copied().collect(); mutants.len()];
        let (units, schemata) = (&self.counted.units, &self.counted.mutants.schemata);
        let classes = classify(self.builder, units, schemata, mutants, &columns, false)?;
        Ok(classes.last().map_or(Class::Distinct, |(class, _)| *class))
    }
}
