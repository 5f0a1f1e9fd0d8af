//! Finds the units' sites and the mutations of each.

use std::collections::HashMap;
use std::ops::Range;

use suitelab_analysis::{Edits, Location, Unit};
use suitelab_model::details::Mutant;
use tree_sitter::Node;

use crate::change::Change;
use crate::operators::OperatorInfo;
use crate::sites::{Form, sites_of};
use crate::syntax::{descendants, is_compile_time, runs, text};
use crate::types::Types;

#[derive(Clone)]
pub(crate) struct Site {
    pub(crate) range: Range<usize>,
    pub(crate) form: Form,
    /// The index of the first change's mutant. The others follow it.
    pub(crate) first: usize,
    pub(crate) changes: Vec<Change>,
    /// The line markers inside. A copy must not have them, as they would override its tag.
    markers: Vec<Range<usize>>,
    /// Where the site came from, and the text after it.
    pub(crate) start: Location,
    pub(crate) end: Location,
}

impl Site {
    pub(crate) fn mutants(&self) -> Range<usize> {
        self.first..self.first + self.changes.len()
    }

    /// This site with the form and the changes of another that has the same text.
    fn like(&self, model: &Self) -> Self {
        let changes = model.changes.iter().map(|change| change.moved(model.range.start, self.range.start)).collect();
        Self { form: model.form.clone(), changes, ..self.clone() }
    }

    /// A copy of a part of the site, with `edits` of that part's own text and the change.
    pub(crate) fn copy(&self, text: &str, part: &Range<usize>, mut edits: Edits, change: Option<&Change>) -> String {
        for marker in self.markers.iter().filter(|marker| part.contains(&marker.start)) {
            edits.replace(marker.start - part.start..marker.end - part.start, "");
        }
        if let Some(change) = change {
            change.edit(&mut edits, part.start);
        }
        edits.apply(&text[part.clone()])
    }
}

/// A site with its mutants, which have no names or indices yet.
type Planned = (Site, Vec<Mutant>);

/// For each unit, the sites that have mutants, in source order.
///
/// Types are guessed from all the names in a unit, so two units may find different mutants at one site of a header.
/// All get the longest list, since a mutant that some units lack is lost if the linker keeps their copy of a function.
pub(crate) fn sites(units: &[Unit], operators: &[&OperatorInfo]) -> Vec<Vec<Planned>> {
    let found: Vec<_> = units.iter().map(|unit| with_places(unit, sites_in(unit, operators))).collect();
    let mut longest: HashMap<&Place<'_>, &Planned> = HashMap::new();
    for (place, planned) in found.iter().flatten() {
        if planned.1.len() > longest.get(place).map_or(0, |(_, mutants)| mutants.len()) {
            longest.insert(place, planned);
        }
    }
    let shared = |(place, (site, _)): &(Place<'_>, Planned)| {
        longest.get(place).map(|(model, mutants)| (site.like(model), mutants.clone()))
    };
    found.iter().map(|sites| sites.iter().filter_map(shared).collect()).collect()
}

/// A site's file, line and text, and how many sites before it in its unit have the same.
type Place<'a> = ((String, u32, &'a str), usize);

fn with_places(unit: &Unit, sites: Vec<Planned>) -> Vec<(Place<'_>, Planned)> {
    let mut repeats = HashMap::new();
    let place = |planned: Planned| {
        let Site { start, range, .. } = &planned.0;
        let key = (start.file.clone(), start.line, &unit.text()[range.clone()]);
        let repeat = *repeats.entry(key.clone()).and_modify(|count| *count += 1).or_insert(0);
        ((key, repeat), planned)
    };
    sites.into_iter().map(place).collect()
}

/// All of a unit's sites, also those without mutants.
fn sites_in(unit: &Unit, operators: &[&OperatorInfo]) -> Vec<Planned> {
    let types = Types::new(unit);
    let mut found = Vec::new();
    for function in unit.functions().iter().filter(|function| function.measured) {
        let nodes = descendants(unit.body(function), |node| runs(unit, node));
        for (node, form) in nodes.into_iter().flat_map(|node| sites_of(&types, node)) {
            let (names, changes): (Vec<_>, Vec<_>) = changes(&types, node, operators).into_iter().unzip();
            let [start, end] = [node.start_byte(), node.end_byte()].map(|byte| unit.locate(byte));
            let site =
                Site { range: node.byte_range(), form, first: 0, changes, markers: markers(unit, node), start, end };
            let describe = |(change, operator): (&Change, &str)| {
                let Location { file, line, column, .. } = unit.locate(change.range.start);
                let shown = |applied| one_line(&site.copy(unit.text(), &change.range, Edits::new(), applied));
                Mutant {
                    operator: operator.to_owned(),
                    file,
                    line,
                    column,
                    function: function.name.clone(),
                    original: shown(None),
                    replacement: shown(Some(change)),
                    ..Mutant::default()
                }
            };
            let mutants = site.changes.iter().zip(names).map(describe).collect();
            found.push((site, mutants));
        }
    }
    found
}

fn changes<'a>(types: &Types<'a>, site: Node<'a>, operators: &[&OperatorInfo]) -> Vec<(&'static str, Change)> {
    // The statements of a lambda or of a statement expression are sites of their own.
    // Of a lambda's head, only the captures run.
    let is_part = |node: Node| {
        let others =
            ["compound_statement", "abstract_function_declarator", "template_parameter_list", "requires_clause"];
        !is_compile_time(node) && !others.contains(&node.kind())
    };
    let mut found = Vec::new();
    for node in descendants(site, is_part) {
        for operator in operators {
            let changes = (operator.mutate)(types, node).into_iter().flatten();
            let is_own =
                |change: &Change| change.replacement.as_ref().is_none_or(|(at, _)| !types.unit.is_system(at.start));
            found.extend(changes.filter(is_own).map(|change| (operator.name, change)));
        }
    }
    found
}

fn markers(unit: &Unit, site: Node) -> Vec<Range<usize>> {
    let lines = text(unit, site).match_indices("\n# ").map(|(offset, _)| site.start_byte() + offset + 1);
    let is_quoted =
        |at: usize| site.descendant_for_byte_range(at, at + 1).is_some_and(|n| n.kind().starts_with("raw_string"));
    lines.filter(|at| !is_quoted(*at)).filter_map(|at| Some(at..at + unit.text()[at..].find('\n')?)).collect()
}

fn one_line(text: &str) -> String {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}
