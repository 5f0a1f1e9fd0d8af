//! From the exhibits that a study asks for to captioned tables and figures, in the order of its file.

use std::collections::BTreeMap;

use suitelab_experiment::exhibit::{Exhibit, Key};
use suitelab_experiment::{Hypothesis, Results};
use suitelab_model::Result;
use suitelab_render::{Caption, Link, Names, Section};

use crate::caveats::{self, Trials};
use crate::kind::Form;
use crate::piece::{Content, Piece};
use crate::scope::{Scope, labelled};
use crate::{check, defaults, printed, words};

pub(crate) type Asked = (Form, Exhibit);

/// A table or figure with its place on the page.
pub(crate) struct Shown {
    /// The heading of a section that begins here.
    section: Option<String>,
    /// Names its files and its anchor.
    pub stem: String,
    /// Such as "Table 4.1".
    pub number: Option<String>,
    /// The title of its exhibit.
    pub title: String,
    /// Whether it is its exhibit's first piece.
    pub is_first: bool,
    pub piece: Piece,
}

pub(crate) fn all(results: &Results) -> Result<Vec<Shown>> {
    let study = &results.study;
    check(study)?;
    let line = |offset| study.file.line(offset);
    let tables = study.tables.iter().map(|entry| (line(entry.span().start), (Form::Table, entry.get_ref().clone())));
    let figures = study.figures.iter().map(|entry| (line(entry.span().start), (Form::Figure, entry.get_ref().clone())));
    let mut asked: Vec<(usize, Asked)> = tables.chain(figures).collect();
    asked.sort_by_key(|(line, _)| *line);
    if asked.is_empty() {
        asked.extend(defaults::overview(results).into_iter().map(|exhibit| (1, exhibit)));
    }
    asked.extend(defaults::hypotheses(study).into_iter().map(|exhibit| (1, exhibit)));

    let mut shown = Vec::new();
    for (line, (form, exhibit)) in &asked {
        let drawn = pieces(results, *form, exhibit).map_err(|error| error.at(study.file.path(), *line))?;
        shown.extend(show(exhibit, &words::capitalized(form.word()), drawn));
    }
    // The page above links to these, so they get the names here that they will have on their page.
    let mut stems = Names::default();
    shown.iter_mut().for_each(|shown| shown.stem = stems.claim(&shown.stem));
    Ok(shown)
}

/// An exhibit's tables or figures, with its printed values and the name of its design.
fn pieces(results: &Results, form: Form, exhibit: &Exhibit) -> Result<Vec<Piece>> {
    let kind = form.kind(exhibit.kind.get_ref())?;
    let scope = Scope::new(results, kind, exhibit)?;
    let mut pieces = scope.draw()?;
    printed::set_into(&mut pieces, &scope)?;
    if let Some(name) = scope.design.name.as_ref().filter(|_| kind.uses(Key::Design)) {
        let late = if scope.design.post_hoc { format!(", which was {}", words::POST_HOC) } else { String::new() };
        pieces.iter_mut().for_each(|piece| piece.reading = format!("Under the {name} design{late}. {}", piece.reading));
    }
    // A kind that selects no subjects and tests no hypothesis shows nothing of the data.
    if kind.uses(Key::Subjects) || kind.uses(Key::Hypotheses) {
        for alike in pieces.chunk_by_mut(|a, b| (&a.subject, &a.hypotheses) == (&b.subject, &b.hypotheses)) {
            let caveats = caveats_of(&alike[0], &scope)?;
            alike.iter_mut().for_each(|piece| piece.caveats.extend_from_slice(&caveats));
        }
    }
    Ok(pieces)
}

/// The caveats of the subjects that a piece shows and, if its kind shows trials, of those.
fn caveats_of(piece: &Piece, scope: &Scope) -> Result<Vec<String>> {
    let (results, study, kind) = (scope.results, &scope.results.study, scope.kind);
    let subjects = match &piece.subject {
        Some(name) => vec![results.subject(name)?],
        None => scope.subjects.clone(),
    };
    let mut caveats = caveats::of_data(&subjects);
    let techniques = if kind.uses(Key::Hypotheses) {
        let tested = study.hypotheses.iter().filter(|hypothesis| piece.hypotheses.contains(&hypothesis.name));
        let reread =
            study.readings.iter().filter(|_| !kind.uses(Key::Design)).flat_map(|reading| reading.replace.values());
        labelled(study, &tested.flat_map(Hypothesis::labels).chain(reread).cloned().collect::<Vec<_>>())?
    } else if kind.uses(Key::Techniques) {
        scope.techniques_or(|_| true)
    } else {
        return Ok(caveats);
    };
    let designs = if kind.uses(Key::Design) { vec![scope.design] } else { study.designs.iter().collect() };
    let trials = Trials { results, designs, subjects: &subjects, techniques: &techniques };
    // The other kinds show a technique's steps, and no score.
    if kind.uses(Key::FaultSet) {
        caveats.extend(trials.splits());
        caveats.extend(trials.missing(&scope.sets.iter().copied().filter(Option::is_some).collect::<Vec<_>>()));
    }
    caveats.extend(trials.missing_costs());
    Ok(caveats)
}

fn show(exhibit: &Exhibit, word: &str, pieces: Vec<Piece>) -> Vec<Shown> {
    let number = exhibit.number.as_ref().map(|number| format!("{word} {number}"));
    let show = |(index, mut piece): (usize, Piece)| {
        let title = exhibit.title.clone().unwrap_or_else(|| piece.title.clone());
        let parts = [number.as_ref().unwrap_or(&title)].into_iter().chain(&piece.about);
        let stem = words::stem(&parts.map(|part| words::stem(part)).collect::<Vec<_>>().join(" "));
        if let Some(caption) = &exhibit.caption {
            piece.reading = format!("{} {}", words::paragraphs(caption).join(" "), piece.reading);
        }
        Shown {
            section: exhibit.section.clone().filter(|_| index == 0),
            stem: if stem.is_empty() { word.to_lowercase() } else { stem },
            number: number.clone().filter(|_| !matches!(piece.content, Content::Withheld(_))),
            title,
            is_first: index == 0,
            piece,
        }
    };
    pieces.into_iter().enumerate().map(show).collect()
}

impl Shown {
    /// Adds the table or figure to a section, under a stem and with the links that its caption is to have.
    pub(crate) fn add_to(&self, section: &mut Section, stem: &str, links: impl IntoIterator<Item = Link>) {
        let Self { number, title, piece, .. } = self;
        let title =
            if piece.about.is_empty() { title.clone() } else { format!("{title} ({})", piece.about.join(", ")) };
        let caption = Caption::new(stem, &title).text(&piece.reading).caveats(piece.caveats.clone());
        let caption = number.iter().fold(links.into_iter().fold(caption, Caption::link), Caption::number);
        section.paragraphs(piece.findings.clone());
        match &piece.content {
            Content::Table(table) => section.table(caption, table.clone()),
            Content::Figure(figure) => section.figure(caption, figure.clone()),
            Content::Withheld(reason) => section.paragraph(format!("{title}: not shown, as {reason}.")),
        };
    }
}

/// `audits` gives, for a number, the page that audits the printed table.
pub(crate) fn sections(all: Vec<Shown>, audits: &BTreeMap<String, String>) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut heading = None;
    for shown in all {
        let wanted = shown.section.clone().or_else(|| heading.clone()).unwrap_or_else(|| "Results".into());
        if heading.as_ref() != Some(&wanted) {
            sections.push(Section::new(&wanted));
            heading = Some(wanted);
        }
        let audit = shown.number.as_ref().and_then(|number| audits.get(number));
        let section = sections.last_mut().expect("the first exhibit begins a section");
        shown.add_to(section, &shown.stem, audit.map(|audit| Link::new("Audit", audit)));
    }
    sections
}
