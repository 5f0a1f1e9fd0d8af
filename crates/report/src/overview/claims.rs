//! The printed claims of several studies beside their replication: the verdict's tables and figure.

use std::collections::HashSet;

use suitelab_experiment::{Paper, Subject};
use suitelab_model::distinct;
use suitelab_render::{Caption, Cell, Link, Section, Table};
use suitelab_stats::{Direction, Size};

use super::{Drawn, sentences};
use crate::caveats::of_data;
use crate::corrected::{Condition, Corrected, one_for_each_hypothesis};
use crate::effects::{self, EFFECT};
use crate::method;
use crate::tables::headed;
use crate::verdict::{DIRECTIONS, Rule, SIZES, Whose};
use crate::words::{self, capitalized, counted, list};

/// Names the files of the table and of the figure.
const STEM: &str = "verdict";

/// Every test of the hypotheses that have a printed result.
pub(super) struct Claims<'a> {
    studies: &'a [Drawn<'a>],
    tests: Vec<&'a Corrected<'a>>,
    /// The first test of each hypothesis, in the order of the studies.
    pub rows: Vec<&'a Corrected<'a>>,
    pub paper: &'a Paper,
}

/// How many of the tests have this direction.
pub(super) fn tally(tests: &[&Corrected], whose: Whose, rule: Rule, direction: Direction) -> usize {
    tests.iter().filter(|test| test.direction(whose, rule) == direction).count()
}

impl<'a> Claims<'a> {
    /// Those of the studies whose folders pass the filter, if they have any.
    pub(super) fn new(studies: &'a [Drawn], all: &'a [Corrected], has: impl Fn(&str) -> bool) -> Option<Self> {
        let is_claim = |test: &&Corrected| test.hypothesis.printed.is_some() && has(studies[test.study].folder);
        let tests: Vec<&Corrected> = all.iter().filter(is_claim).collect();
        let mut rows = one_for_each_hypothesis(&tests);
        rows.sort_by_key(|row| row.study);
        Some(Self { studies, paper: rows.first()?.paper, tests, rows })
    }

    /// The tests of the hypotheses as written, under no other reading.
    pub(super) fn as_written(&self) -> Vec<&'a Corrected<'a>> {
        self.tests.iter().copied().filter(|test| test.condition.reading.is_none()).collect()
    }

    pub(super) fn conditions(&self) -> Vec<&'a Condition> {
        distinct(self.tests.iter().map(|test| &test.condition))
    }

    pub(super) fn under(&self, condition: &Condition) -> Vec<&'a Corrected<'a>> {
        self.tests.iter().copied().filter(|test| test.condition == *condition).collect()
    }

    /// What stands side by side in the headline and the table: the first two designs on the first fault set, or the
    /// only design on each fault set.
    pub(super) fn leading(&self) -> Vec<&'a Condition> {
        let mut conditions = self.conditions();
        let first = conditions[0];
        let has_designs = conditions.iter().any(|condition| condition.design != first.design);
        conditions.retain(|condition| condition.reading.is_none() && (!has_designs || condition.set == first.set));
        conditions.truncate(if has_designs { 2 } else { usize::MAX });
        conditions
    }

    /// The number of subjects that they are tested on.
    pub(super) fn subjects(&self) -> usize {
        distinct(self.all_subjects().iter().map(|subject| &subject.name)).len()
    }

    /// What limits any number about these subjects.
    pub(super) fn caveats(&self) -> Vec<String> {
        let (mut subjects, mut seen) = (self.all_subjects(), HashSet::new());
        subjects.retain(|subject| seen.insert(subject.name.clone()));
        of_data(&subjects)
    }

    fn all_subjects(&self) -> Vec<&'a Subject> {
        let studies = distinct(self.rows.iter().map(|row| row.study));
        studies.into_iter().flat_map(|study| &self.studies[study].results.subjects).collect()
    }

    /// The counts under each rule.
    pub(super) fn headline(&self, section: &mut Section) {
        let (opening, items) = sentences::headline(self);
        section.paragraph(opening).list(items);
    }

    /// The table and the figure.
    pub(super) fn verdict(&self, section: &mut Section) {
        section.table(Caption::new(STEM, "The printed claims and their replication").text(self.legend()), self.table());
        let tests = self.as_written();
        let caption = Caption::new(STEM, "Our effects beside the printed ones").text(effects::forest_legend(&tests));
        section.figure(caption, effects::forest(&tests));
    }

    /// What holds of each metric's hypotheses.
    pub(super) fn by_metric(&self, section: &mut Section) {
        for (metric, (text, items)) in sentences::by_metric(self) {
            section.statement(metric, text).list(items);
        }
    }

    /// How to read a table of the leading conditions.
    pub(super) fn legend(&self) -> String {
        let leading: Vec<&Corrected> = self.leading().into_iter().flat_map(|condition| self.under(condition)).collect();
        format!(
            "{} {DIRECTIONS} Under it stands the effect in percentage points, positive where it is as claimed, with \
             its 95% interval. {SIZES}{}{} The CSV has every design and fault set.",
            self.rules(),
            effects::one_tailed(&leading),
            effects::post_hoc(&leading),
        )
    }

    /// The cells that begin a hypothesis's row: its name, and what its printed numbers show.
    pub(super) fn in_print(&self, row: &Corrected) -> [Cell; 2] {
        let is_accepted = row.hypothesis.printed.as_ref().is_some_and(|printed| printed.claimed);
        let printed = effects::direction(row, Whose::Printed)
            .note(Cell::signed(row.effect(Whose::Printed), 1).shown())
            .note(if is_accepted { "the text accepts it" } else { "the text rejects it" });
        [self.studies[row.study].hypothesis(row), printed.printed()]
    }

    /// One row for each test.
    pub(super) fn data(&self) -> Table {
        effects::data(&self.tests)
    }

    fn table(&self) -> Table {
        let leading = self.leading();
        let heading = |condition: &&Condition| {
            let design = condition.design.as_ref().map_or(String::new(), |name| format!("{name} design, "));
            format!("Ours: {design}{}", words::fault_set(condition.set))
        };
        let mut table = headed(&["Hypothesis", "Printed"], leading.iter().map(heading));
        for row in &self.rows {
            let ours = leading.iter().map(|&condition| {
                let test = self.tests.iter().find(|test| test.shares_hypothesis(row) && test.condition == *condition);
                test.map(|test| effects::cell(test)).into()
            });
            table.row(self.in_print(row).into_iter().chain(ours));
        }
        table.data(self.data())
    }

    /// The two rules, with the tails that the paper uses for each metric.
    fn rules(&self) -> String {
        let all_tails = distinct(self.rows.iter().map(|row| row.paper.tails));
        let tails = all_tails.iter().map(|tails| {
            let rows = self.rows.iter().filter(|row| row.paper.tails == *tails);
            let metrics = distinct(rows.map(|row| row.hypothesis.metric.title()));
            if all_tails.len() > 1 { format!("{tails} for {}", list(&metrics)) } else { tails.to_string() }
        });
        let levels = distinct(self.rows.iter().map(|row| row.comparison.alpha.to_string()));
        let families = distinct(self.rows.iter().map(|row| counted(row.family_size, "test")));
        format!(
            "{} is a paired t-test at {} with no correction, {}. The strict rule is two-tailed, with Holm's correction \
             over {}.",
            capitalized(&Rule::Paper.name(self.paper)),
            list(&levels),
            tails.collect::<Vec<_>>().join(", and "),
            list(&families),
        )
    }

    /// The rules, the designs, and the counts under each.
    pub(super) fn method(&self) -> Section {
        let mut section = Section::new("How the verdict is reached");
        section.paragraph(format!(
            "{} Each rule is applied alike to the printed means, variances and correlations and to our results, so \
             compare counts only within one rule. {EFFECT} SSR does not depend on the faults, but counts in the \
             correction on each fault set. A finding is about our subjects: it does not say that a printed value is \
             wrong for those of {}.",
            self.rules(),
            self.paper.called,
        ));
        self.designs_and_counts(&mut section, "counts");
        let audit = Link::new("The audit", "audit/index.html");
        section.links([audit.note("the printed tables beside their recomputation, cell by cell")]);
        section
    }

    /// How each design draws its suites, and a table of the counts.
    pub(super) fn designs_and_counts(&self, section: &mut Section, stem: &str) {
        let designs = distinct(self.rows.iter().flat_map(|row| method::designs(self.studies[row.study].results)));
        if !designs.is_empty() {
            section.paragraph("The designs differ in how they draw suites.").list(designs);
        }
        let studies = distinct(self.rows.iter().map(|row| row.study));
        let readings = studies.iter().flat_map(|&study| &self.studies[study].results.study.readings);
        let readings = readings.map(|reading| format!(" With {}, {}.", reading.name, effects::replacements(reading)));
        let reading = format!(
            "Each row counts the {} hypotheses. The last three columns say where the printed effect lies beside our 95% \
             interval.{}{}",
            self.rows.len(),
            readings.collect::<String>(),
            effects::post_hoc(&self.tests),
        );
        section.table(
            Caption::new(stem, "The counts under each design, fault set and reading").text(reading),
            self.counts(),
        );
    }

    fn counts(&self) -> Table {
        let findings = Rule::BOTH
            .into_iter()
            .flat_map(|rule| [Direction::Supported, Direction::Reversed].map(|direction| (rule, direction)));
        let headings = findings
            .clone()
            .map(|(rule, direction)| format!("{} under {}", capitalized(direction.name()), rule.name(self.paper)));
        let sizes = Size::ALL.map(|size| capitalized(size.name()));
        let mut table = headed(&["Results"], headings.chain(["Effects as claimed".into()]).chain(sizes));
        let mut add = |name: String, tests: &[&Corrected], whose| {
            let directions = findings.clone().map(|(rule, direction)| {
                let is_known = whose == Whose::Ours || tests.iter().all(|test| test.p(whose, rule).is_some());
                is_known.then(|| tally(tests, whose, rule, direction))
            });
            let as_claimed = tests.iter().filter(|test| test.is_as_claimed(whose)).count();
            let sizes = Size::ALL.map(|size| {
                (whose == Whose::Ours).then(|| tests.iter().filter(|test| test.size() == Some(size)).count())
            });
            let cells =
                [Cell::text(name)].into_iter().chain(directions.chain([Some(as_claimed)]).chain(sizes).map(Cell::from));
            table.row(cells.map(|cell| if whose == Whose::Printed { cell.printed() } else { cell }));
        };
        add("Printed".into(), &self.rows, Whose::Printed);
        for condition in self.conditions() {
            let parts =
                [condition.design.as_deref(), Some(words::fault_set(condition.set)), condition.reading.as_deref()];
            add(parts.into_iter().flatten().collect::<Vec<_>>().join(", "), &self.under(condition), Whose::Ours);
        }
        table
    }
}
