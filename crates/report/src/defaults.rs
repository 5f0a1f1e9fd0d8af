//! The exhibits that a study gets without asking.

use suitelab_experiment::exhibit::{Exhibit, FigureKind, TableKind};
use suitelab_experiment::{Results, StatisticalTest, Study, Subject, Technique};
use suitelab_model::{Metric, Task};

use crate::exhibits::Asked;
use crate::ranking::{FEWEST_SUBJECTS, FEWEST_TECHNIQUES};
use crate::scores::{judges, orders_all};
use crate::units;

/// The most trials of a group that get a row each.
const LISTED_TRIALS: usize = 60;
/// A swept group with more techniques than this is shown by its keys, not technique by technique.
const LISTED_SETTINGS: usize = 24;

/// Techniques that are compared with each other.
struct Group<'a> {
    name: &'static str,
    techniques: Vec<&'a Technique>,
    /// The study's metrics, where they fit no group and are forced on all.
    metrics: Vec<Metric>,
}

/// What a study that asks for no table or figure shows.
pub(crate) fn overview(results: &Results) -> Vec<Asked> {
    let study = &results.study;
    let name = |technique: &Technique| match technique.task() {
        Task::Reduce => "Reduction",
        _ if orders_all(technique) => "Prioritization",
        _ => "Prioritization within a budget",
    };
    let fits = |technique: &Technique| study.metrics.iter().any(|&metric| judges(metric, technique));
    let any_fits = study.techniques.iter().any(fits);
    let mut groups: Vec<Group> = Vec::new();
    for technique in study.techniques.iter().filter(|it| !any_fits || fits(it)) {
        match groups.iter_mut().find(|group| group.name == name(technique)) {
            Some(group) => group.techniques.push(technique),
            None => groups.push(Group {
                name: name(technique),
                techniques: vec![technique],
                metrics: if any_fits { Vec::new() } else { study.metrics.clone() },
            }),
        }
    }
    let mut exhibits: Vec<Asked> = groups.iter().flat_map(|group| group.as_allowed(results)).collect();
    let mut subjects = Exhibit::new(TableKind::Subjects);
    subjects.section = Some("Data".into());
    exhibits.push(Asked::Table(subjects));
    if results.subjects.iter().any(|subject| subject.findings.is_some()) {
        exhibits.push(Asked::Table(Exhibit::new(TableKind::Traces)));
    }
    let measured = results.subjects.iter().filter(|subject| !subject.dataset.details.sources.is_empty());
    let mut source = Exhibit::new(TableKind::AnnotatedSource);
    source.subjects = measured.map(|subject| subject.name.to_string()).collect();
    if !source.subjects.is_empty() {
        exhibits.push(Asked::Table(source));
    }
    exhibits
}

impl Group<'_> {
    fn exhibit<Kind>(&self, kind: Kind, title: &str) -> Exhibit<Kind> {
        let mut exhibit = Exhibit::new(kind);
        exhibit.section = Some(self.name.into());
        exhibit.title = Some(format!("{}{title}", self.name));
        exhibit.techniques = self.techniques.iter().map(|technique| technique.label.to_string()).collect();
        exhibit.metrics.clone_from(&self.metrics);
        exhibit
    }

    /// Techniques that only some subjects allow would narrow every comparison to those, so they get one of their own.
    fn as_allowed(&self, results: &Results) -> Vec<Asked> {
        let allowed_by = |least: usize| {
            let techniques = self.techniques.iter().copied().filter(|it| results.subjects_allowing(it).len() >= least);
            Group { name: self.name, techniques: techniques.collect(), metrics: self.metrics.clone() }
        };
        let (everywhere, somewhere) = (allowed_by(results.subjects.len()), allowed_by(1));
        let mut exhibits = if everywhere.techniques.is_empty() { Vec::new() } else { everywhere.exhibits(results) };
        if somewhere.techniques.len() > everywhere.techniques.len() {
            exhibits.extend(somewhere.where_all_apply(results));
        }
        exhibits
    }

    fn where_all_apply(&self, results: &Results) -> Vec<Asked> {
        let allows_all = |subject: &&Subject| self.techniques.iter().all(|it| it.inapplicable_to(subject).is_none());
        let subjects: Vec<&Subject> = results.subjects.iter().filter(allows_all).collect();
        let table = |kind, title| {
            let mut table = self.exhibit(kind, title);
            table.subjects = subjects.iter().map(|subject| subject.name.to_string()).collect();
            Asked::Table(table)
        };
        if subjects.is_empty() {
            return vec![table(TableKind::BySubject, " by subject, with every technique")];
        }
        let mut exhibits = vec![table(TableKind::Summary, " where every technique applies")];
        if self.is_ranked(results, units::number(results, subjects.iter().copied())) {
            exhibits.push(table(TableKind::Ranking, " ranked where every technique applies"));
        }
        exhibits
    }

    fn is_ranked(&self, results: &Results, units: usize) -> bool {
        let ranked = self.techniques.iter().filter(|it| !it.configured.info().ceiling).count();
        let asked = results.study.statistics.tests.contains(&StatisticalTest::Friedman);
        asked && ranked >= FEWEST_TECHNIQUES && units >= FEWEST_SUBJECTS
    }

    fn exhibits(&self, results: &Results) -> Vec<Asked> {
        let study = &results.study;
        let table = |kind, title| Asked::Table(self.exhibit(kind, title));
        let figure = |kind, title| Asked::Figure(self.exhibit(kind, title));
        let ranked: Vec<_> = self.techniques.iter().filter(|it| !it.configured.info().ceiling).collect();
        let keys = ranked.iter().map(|technique| technique.grid.len()).max().unwrap_or(0);
        let listed = keys == 0 || self.techniques.len() <= LISTED_SETTINGS;
        let subjects = results.subjects.len();

        let mut exhibits = Vec::new();
        if listed {
            exhibits.push(table(TableKind::Summary, " across subjects"));
        }
        if keys > 1 {
            exhibits.push(table(TableKind::SweepEffects, ": how much each key matters"));
        }
        if keys > 1 || !listed {
            exhibits.push(table(TableKind::SweepMeans, " by the value of each key"));
            exhibits.push(table(TableKind::SweepBest, ": the best settings"));
        }
        if keys > 1 {
            exhibits.push(figure(FigureKind::SweepMap, " over two keys"));
        }
        let loses = study.metrics.is_empty() || study.metrics.contains(&Metric::Fdl);
        if loses && !orders_all(self.techniques[0]) && results.fault_sets().iter().any(Option::is_some) {
            exhibits.push(figure(FigureKind::TradeOff, ": FDL against SSR"));
        }
        if !listed {
            return exhibits;
        }
        if self.is_ranked(results, units::number(results, &results.subjects)) {
            exhibits.push(table(TableKind::Ranking, " ranked"));
            exhibits.push(figure(FigureKind::CriticalDifference, ": critical differences"));
        }
        let trials = results.trials.iter().filter(|trial| self.techniques.iter().any(|it| it.label == trial.technique));
        if !study.designs[0].suites.is_random() && trials.count() <= LISTED_TRIALS {
            exhibits.push(table(TableKind::Trials, " trial by trial"));
        } else if subjects > 1 {
            exhibits.push(table(TableKind::BySubject, " by subject"));
        }
        if subjects >= FEWEST_SUBJECTS || (subjects == 1 && study.designs[0].suites.is_random()) {
            exhibits.push(figure(FigureKind::Boxes, ": the spread of the scores"));
        }
        for subject in &results.subjects {
            let mut bars = self.exhibit(FigureKind::Bars, &format!(" on {}", subject.name));
            bars.subjects = vec![subject.name.to_string()];
            exhibits.push(Asked::Figure(bars));
        }
        exhibits
    }
}

/// For the hypotheses that the study's own exhibits leave out: their effects, where there are several designs or
/// readings, and their t-tests.
pub(crate) fn hypotheses(study: &Study) -> Vec<Asked> {
    fn of<Kind>(study: &Study, kind: Kind, shown: Vec<&Vec<String>>) -> Option<Exhibit<Kind>> {
        let is_shown = |name: &String| shown.iter().any(|names| names.is_empty() || names.contains(name));
        let mut exhibit = Exhibit::new(kind);
        exhibit.section = Some("Hypotheses".into());
        exhibit.hypotheses = study.hypotheses.iter().map(|it| it.name.clone()).filter(|name| !is_shown(name)).collect();
        (!exhibit.hypotheses.is_empty()).then_some(exhibit)
    }
    let in_tables = |kinds: &[TableKind]| {
        let tables = study.tables.iter().map(|table| table.get_ref()).filter(|table| kinds.contains(&table.kind));
        tables.map(|table| &table.hypotheses).collect()
    };
    let figures =
        study.figures.iter().map(|figure| figure.get_ref()).filter(|figure| figure.kind == FigureKind::Effects);

    let mut exhibits = Vec::new();
    if study.designs.len() > 1 || !study.readings.is_empty() {
        exhibits.extend(
            of(study, FigureKind::Effects, figures.map(|figure| &figure.hypotheses).collect()).map(Asked::Figure),
        );
        exhibits.extend(of(study, TableKind::Effects, in_tables(&[TableKind::Effects])).map(Asked::Table));
    }
    exhibits.extend(of(study, TableKind::TTest, in_tables(&[TableKind::TTest, TableKind::Effects])).map(Asked::Table));
    exhibits
}
