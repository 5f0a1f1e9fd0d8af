//! Running tests on faulty versions until the original is steady on each.

use std::collections::BTreeMap;

use suitelab_model::Result;

use crate::oracle::Oracle;
use crate::reference::Reference;
use crate::server::{Run, Server};
use crate::{Options, Subject};

/// What faulty versions are compared with: the original within the schemata.
pub(crate) struct Judging<'a> {
    pub(crate) options: &'a Options,
    pub(crate) original: Server<'a>,
    /// That server's run of each test, by its index in the subject.
    pub(crate) runs: &'a BTreeMap<usize, Run>,
}

impl Judging<'_> {
    /// The oracle for some tests. `subject` has these and no others.
    pub(crate) fn oracle<'b>(&'b self, subject: &'b Subject, tests: &[usize]) -> Oracle<'b> {
        Oracle::new(subject, self.options, self.original, tests.iter().map(|test| &self.runs[test]).collect())
    }

    /// The row that `judge` gives for each of the tests that stays kept.
    ///
    /// A test on which the original proves unsteady only now is set aside, or runs again with a narrower oracle.
    pub(crate) fn rows<Row>(
        &self,
        reference: &mut Reference<'_>,
        tests: &[usize],
        mut judge: impl FnMut(&Oracle<'_>) -> Result<Vec<Row>>,
    ) -> Result<BTreeMap<usize, Row>> {
        let (mut rows, mut pending) = (BTreeMap::new(), tests.to_vec());
        loop {
            pending.retain(|&test| reference.is_kept(test));
            if pending.is_empty() {
                rows.retain(|&test, _| reference.is_kept(test));
                return Ok(rows);
            }
            let subject = reference.subject_with(&pending);
            let oracle = self.oracle(&subject, &pending);
            rows.extend(pending.iter().copied().zip(judge(&oracle)?));
            let unsteady = oracle.into_unsteady();
            unsteady.iter().for_each(|(&at, &channels)| reference.note_unsteady(pending[at], channels));
            pending = unsteady.keys().map(|&at| pending[at]).collect();
        }
    }
}
