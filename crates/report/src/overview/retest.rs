//! The printed claims tested again on other subjects, beside their first replication.

use serde::Deserialize;
use suitelab_render::{Caption, Section, Table};

use super::claims::Claims;
use super::sentences;
use crate::corrected::{Condition, Corrected};
use crate::effects;
use crate::tables::headed;
use crate::words::{self, capitalized};

/// Marks a part whose studies test the printed claims again. Their results get a verdict of their own.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Retest {
    /// What its subjects are, such as "real programs".
    pub here: String,
    /// What those of the first replication are.
    pub first: String,
}

/// A [`Retest`] with its results.
pub(super) struct Retested<'a> {
    pub names: &'a Retest,
    pub claims: Claims<'a>,
    pub first: &'a Claims<'a>,
}

impl Retested<'_> {
    /// Its counts under each rule, for the top of the page.
    pub(super) fn headline(&self, section: &mut Section) {
        let opening = format!(
            "Those results are on {} {}. We test the claims again on {} {}.",
            self.first.subjects(),
            self.names.first,
            self.claims.subjects(),
            self.names.here,
        );
        section.paragraph(opening).list(sentences::retest(&self.claims));
    }

    /// The sentences, the table beside the first replication, and the figure.
    pub(super) fn verdict(&self, section: &mut Section) {
        let Retest { here, first } = self.names;
        self.claims.by_metric(section);
        let stem = words::stem(&format!("verdict {here}"));
        let caption = Caption::new(&stem, format!("The claims on {here} beside {first}"));
        section.table(caption.text(self.claims.legend()).caveats(self.claims.caveats()), self.table());

        let tests = self.claims.as_written();
        let caption = Caption::new(&stem, format!("Our effects on {here} beside the printed ones"));
        section.figure(caption.text(effects::forest_legend(&tests)), effects::forest(&tests));
    }

    /// The designs, and the counts under each.
    pub(super) fn method(&self, section: &mut Section) {
        self.claims.designs_and_counts(section, &words::stem(&format!("counts {}", self.names.here)));
    }

    /// Under each leading condition, the first replication if it has that condition, and then this one.
    fn table(&self) -> Table {
        let sides = [(&self.names.first, self.first), (&self.names.here, &self.claims)];
        let mut columns: Vec<(String, Vec<&Corrected>)> = Vec::new();
        for condition @ Condition { design, set, .. } in self.claims.leading() {
            let design = design.as_ref().map_or(String::new(), |name| format!("{name} design, "));
            let heading = |name| format!("{}: {design}{}", capitalized(name), words::fault_set(*set));
            columns.extend(sides.map(|(name, claims)| (heading(name), claims.under(condition))));
        }
        columns.retain(|(_, tests)| !tests.is_empty());

        let mut table = headed(&["Hypothesis", "Printed"], columns.iter().map(|(heading, _)| heading));
        for row in &self.claims.rows {
            let ours = columns.iter().map(|(_, tests)| {
                let test = tests.iter().find(|test| test.hypothesis.name == row.hypothesis.name);
                test.map(|test| effects::cell(test)).into()
            });
            table.row(self.claims.in_print(row).into_iter().chain(ours));
        }
        table.data(self.claims.data())
    }
}
