//! The page above several studies.

mod claims;
mod numbers;
mod retest;
mod sentences;

use std::collections::BTreeMap;

use claims::Claims;
pub use retest::Retest;
use retest::Retested;
use serde::Deserialize;
use suitelab_experiment::Results;
use suitelab_formats::Files;
use suitelab_model::{Error, Result, distinct};
use suitelab_render::{Caption, Cell, Link, Page, Section, Table};

use crate::caveats::of_data;
use crate::corrected::{Corrected, one_for_each_hypothesis};
use crate::effects;
use crate::exhibits::{self, Shown};
use crate::tables::headed;
use crate::tables::traces::browser_links;
use crate::verdict::DIRECTIONS;
use crate::words;

/// The page's own words, and how it groups the studies.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Index {
    /// The page's heading.
    pub title: String,
    /// What the studies are.
    pub description: String,
    /// The abbreviations in the hypotheses, spelt out.
    pub terms: String,
    /// The folders of all studies.
    pub studies: Vec<String>,
    /// The page's sections. Studies that none of them lists follow in one of their own.
    pub parts: Vec<Part>,
    /// For each anchor of the page in `audit/`, the numbers that it audits, such as "Table 4.2".
    pub audit: BTreeMap<String, Vec<String>>,
}

/// The studies of one paper, or of one theme.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Part {
    /// Its heading.
    pub title: String,
    /// Its opening paragraphs.
    pub description: String,
    /// The folders of its studies.
    pub studies: Vec<String>,
    /// Whether they test the printed claims again, and on what.
    pub retest: Option<Retest>,
    /// Tables and figures of theirs that the page repeats, each as `FOLDER/ANCHOR`.
    pub shows: Vec<String>,
}

impl Index {
    /// For each audited number, the link to its audit from a page that reaches this one by `folder`.
    pub fn audits(&self, folder: &str) -> BTreeMap<String, String> {
        let of_anchor =
            self.audit.iter().flat_map(|(anchor, numbers)| numbers.iter().map(move |number| (number, anchor)));
        of_anchor.map(|(number, anchor)| (number.clone(), format!("{folder}audit/index.html#{anchor}"))).collect()
    }
}

/// A study with its tables and figures.
struct Drawn<'a> {
    folder: &'a str,
    results: &'a Results,
    shown: Vec<Shown>,
}

impl Drawn<'_> {
    fn link_to(&self, shown: &Shown) -> String {
        format!("{}/index.html#{}", self.folder, shown.stem)
    }

    /// The hypothesis's name, linked to its own t-test or else to a table or figure that shows it among others.
    fn hypothesis(&self, test: &Corrected) -> Cell {
        let name = &test.hypothesis.name;
        let showing = self.shown.iter().filter(|shown| shown.piece.hypotheses.contains(name));
        let link = showing.min_by_key(|shown| shown.piece.hypotheses.len()).map(|shown| self.link_to(shown));
        link.into_iter().fold(Cell::text(name).note(test.claim()), Cell::link)
    }
}

/// An `index.html` for studies whose reports stand in the given folders. It opens with the verdict on the printed
/// claims, if there are any, and links their audit in `audit/`. Then each part lists its numbered tables and figures,
/// its studies and their other hypotheses. A part that [tests the claims again](Retest) begins with its own verdict.
pub fn overview(index: &Index, studies: &[(String, Results)]) -> Result<Files> {
    let mut drawn = Vec::new();
    for (folder, results) in studies {
        drawn.push(Drawn { folder, results, shown: exhibits::all(results)? });
    }
    let tests = Corrected::all(&drawn.iter().map(|study| study.results).collect::<Vec<_>>());
    let is_in = |part: &Part, folder: &str| part.studies.iter().any(|study| study == folder);
    let is_retest = |folder: &str| index.parts.iter().any(|part| part.retest.is_some() && is_in(part, folder));
    let claims = Claims::new(&drawn, &tests, |folder| !is_retest(folder));
    let retests = index.parts.iter().map(|part| {
        let (names, first) = part.retest.as_ref().zip(claims.as_ref())?;
        Some(Retested { names, claims: Claims::new(&drawn, &tests, |folder| is_in(part, folder))?, first })
    });
    let retests: Vec<Option<Retested>> = retests.collect();

    let mut page = Page::new(&index.title);
    if drawn.iter().any(|study| !study.results.outdated.is_empty()) {
        page.warning("An earlier release ran these studies. Run them again for today's designs, rules and defaults.");
    }
    for section in opening(index, claims.as_ref(), &Vec::from_iter(retests.iter().flatten())) {
        page.section(section);
    }

    let is_listed = |folder: &&String| index.parts.iter().any(|part| part.studies.contains(folder));
    let rest = studies.iter().map(|(folder, _)| folder).filter(|folder| !is_listed(folder)).cloned().collect();
    let rest = Part { title: "Studies".into(), studies: rest, ..Part::default() };
    let parts = index.parts.iter().zip(&retests).chain([(&rest, &None)]);
    for (part, retest) in parts.filter(|(part, _)| !part.studies.is_empty()) {
        page.section(section(index, part, retest.as_ref(), &drawn, &tests)?);
    }
    if let Some(claims) = &claims {
        page.section(claims.method());
    }
    Ok(Files::from_iter(page.render()?))
}

/// The headlines, then the verdict. Where the claims are tested again, that gets a heading, as the retests have.
fn opening(index: &Index, claims: Option<&Claims>, retests: &[&Retested]) -> Vec<Section> {
    let mut top = Section::untitled();
    claims.iter().for_each(|claims| claims.headline(&mut top));
    retests.iter().for_each(|retest| retest.headline(&mut top));
    top.paragraphs(words::paragraphs(&index.description));
    let Some(claims) = claims else { return vec![top] };
    top.paragraphs(words::paragraphs(&index.terms));

    let heading = retests.first().map(|retest| format!("The claims on {}", retest.names.first));
    let mut verdict = heading.map_or_else(Section::untitled, Section::new);
    claims.by_metric(&mut verdict);
    claims.verdict(&mut verdict);
    vec![top, verdict]
}

fn section(
    index: &Index,
    part: &Part,
    retest: Option<&Retested>,
    all: &[Drawn],
    tests: &[Corrected],
) -> Result<Section> {
    let places: Vec<usize> =
        part.studies.iter().filter_map(|name| all.iter().position(|study| study.folder == name)).collect();
    let studies: Vec<&Drawn> = places.iter().map(|&place| &all[place]).collect();
    let mut section = Section::new(&part.title);
    section.paragraphs(words::paragraphs(&part.description));
    retest.iter().for_each(|retest| retest.verdict(&mut section));
    for name in &part.shows {
        repeat(name, &studies, &mut section)?;
    }
    for (caption, table) in numbers::tables(&studies, &index.audits("")) {
        section.table(caption, table);
    }
    section.links(studies.iter().flat_map(|study| {
        let link = Link::new(&study.results.study.title, format!("{}/index.html", study.folder));
        let opening = words::paragraphs(&study.results.study.description).into_iter().next();
        [opening.into_iter().fold(link, Link::note)]
            .into_iter()
            .chain(browser_links(study.results, &format!("{}/", study.folder)))
    }));
    let is_own = |test: &&Corrected| {
        places.contains(&test.study) && test.hypothesis.printed.is_none() && test.condition.reading.is_none()
    };
    let own: Vec<&Corrected> = tests.iter().filter(is_own).collect();
    if !own.is_empty() {
        let (caption, table) = findings(studies[0].folder, all, &own);
        section.table(caption, table);
    }
    retest.iter().for_each(|retest| retest.method(&mut section));
    Ok(section)
}

/// Adds a study's table or figure, with the link to its place in the study.
fn repeat(name: &str, studies: &[&Drawn], section: &mut Section) -> Result<()> {
    let all = || studies.iter().flat_map(|study| study.shown.iter().map(move |shown| (study, shown)));
    let name_of = |(study, shown): &(&&Drawn, &Shown)| format!("{}/{}", study.folder, shown.stem);
    let unknown = || Error::unknown("table or figure", name, all().map(|it| name_of(&it)));
    let (study, shown) = all().find(|it| name_of(it) == name).ok_or_else(unknown)?;
    shown.add_to(section, &words::stem(name), [Link::new("In its study", study.link_to(shown))]);
    Ok(())
}

/// The hypotheses without a printed result, each under its study's first design.
fn findings(stem: &str, studies: &[Drawn], tests: &[&Corrected]) -> (Caption, Table) {
    let is_first = |test: &&Corrected| test.condition.design == studies[test.study].results.study.designs[0].name;
    let first: Vec<&Corrected> = tests.iter().copied().filter(is_first).collect();
    let sets = distinct(first.iter().map(|test| test.condition.set));
    let mut table = headed(&["Hypothesis"], sets.iter().map(|&set| format!("On {}", words::fault_set(set))));
    let mut rows = one_for_each_hypothesis(&first);
    rows.sort_by_key(|row| row.study);
    for row in rows {
        let on = |&set: &_| first.iter().find(|test| test.shares_hypothesis(row) && test.condition.set == set);
        let cells = sets.iter().map(|set| on(set).map(|test| effects::cell_with_power(test)).into());
        table.row([studies[row.study].hypothesis(row)].into_iter().chain(cells));
    }
    let designs = distinct(first.iter().filter_map(|test| test.condition.design.as_deref()));
    let under =
        if designs.is_empty() { String::new() } else { format!(", under the {} design", words::list(&designs)) };
    let reading = format!(
        "Two-tailed paired t-tests with Holm's correction within each family{under}. {DIRECTIONS} Under it stands the \
         effect in percentage points, positive where it is as claimed, with its 95% interval. {}{}",
        effects::power_legend(first[0]),
        effects::post_hoc(&first),
    );
    let subjects = |study: usize| Vec::from_iter(&studies[study].results.subjects);
    let caveats = distinct(tests.iter().map(|test| test.study)).into_iter().flat_map(|study| of_data(&subjects(study)));
    let caption = Caption::new(format!("t-tests-{stem}"), "Our own hypotheses").text(reading);
    (caption.caveats(distinct(caveats)), table.data(effects::data(tests)))
}
