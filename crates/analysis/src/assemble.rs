//! Turns the counters of many runs into a matrix for each criterion.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;

use suitelab_model::details::{DecisionCount, Details, FlowEdge, FlowNode, LoopCount, Requirement};
use suitelab_model::{Criterion, Dataset, Matrix, Origin};

use crate::TestCoverage;
use crate::graph::{ENTRY, EXIT};
use crate::met::{Met, rows};
use crate::numbers::Numbers;
use crate::paths::Path;
use crate::plan::{FunctionPlan, Kind, Site, Slot};
use crate::probes::Pair;

/// A site and the function that it is in.
type Place<'a> = (&'a str, &'a Site);

#[derive(Default)]
pub(crate) struct Assembler<'a> {
    tests: &'a [TestCoverage],
    columns: BTreeMap<Criterion, Vec<(Requirement, Vec<Met>)>>,
    /// Where each name stands among its criterion's columns.
    places: HashMap<(&'static str, String), usize>,
    details: Details,
    numbers: Numbers,
    /// The number of the function at hand.
    function: u64,
    /// By a function's number, how many paths its earlier variants have.
    earlier_paths: HashMap<u64, u64>,
    /// The nodes and edges that are listed.
    listed: HashSet<String>,
    /// By slot, each with its number.
    statements: BTreeMap<Slot, (u64, &'a Site)>,
    /// Definitions and uses, likewise.
    accesses: BTreeMap<Slot, (u64, Place<'a>)>,
    /// By the order of the file's first mention, and line.
    lines: BTreeMap<(usize, u32), (Place<'a>, Vec<Slot>)>,
    files: Vec<&'a str>,
    /// Those that some test completed.
    paths: BTreeSet<Path>,
    /// The slots that some test counted.
    counted: BTreeSet<Slot>,
}

impl<'a> Assembler<'a> {
    /// Each of the `variants` is a function's index, and a range of the plans.
    pub(crate) fn run(
        functions: &'a [FunctionPlan],
        variants: &[(usize, Range<usize>)],
        tests: &'a [TestCoverage],
        dataset: &mut Dataset,
    ) {
        let paths = set_of(tests.iter().flat_map(|test| &test.paths).copied());
        let counted = set_of(tests.iter().flat_map(|test| &test.counts).map(|(slot, _)| *slot));
        let mut assembler = Self { tests, paths, counted, ..Self::default() };
        for (index, plans) in variants {
            assembler.numbers.begin(*index);
            for function in &functions[plans.clone()] {
                function.sites.iter().for_each(|site| assembler.site((&function.name, site)));
                assembler.graph(function);
            }
        }
        for (place @ (_, site), slots) in std::mem::take(&mut assembler.lines).into_values() {
            assembler.add(
                Criterion::Line,
                format!("{}:{}", site.location.file, site.location.line),
                place,
                "",
                Met::Any(slots),
            );
        }
        assembler.pairs();

        let Self { mut columns, mut details, .. } = assembler;
        dataset.details.requirements.clear();
        for criterion in Criterion::of(Origin::Code) {
            let (requirements, rules): (Vec<_>, Vec<_>) =
                columns.remove(&criterion).unwrap_or_default().into_iter().unzip();
            let names = requirements.iter().map(|column| column.requirement.clone()).collect();
            dataset.criteria.insert(criterion.name().to_owned(), Matrix::new(names, rows(&rules, tests)));
            dataset.details.requirements.extend(requirements);
        }
        details.decisions = summed(
            details.decisions,
            |count| (count.test, count.decision.clone()),
            |sum, count| {
                sum.times_true += count.times_true;
                sum.times_false += count.times_false;
            },
        );
        details.loops = summed(
            details.loops,
            |count| (count.test, count.name.clone()),
            |sum, count| {
                sum.entries += count.entries;
                sum.iterations += count.iterations;
            },
        );
        let into = &mut dataset.details;
        (into.decisions, into.loops, into.nodes, into.edges) =
            (details.decisions, details.loops, details.nodes, details.edges);
    }

    fn number(&mut self, prefix: &'static str, site: &Site) -> u64 {
        // A function's head may differ in an attribute that exports it.
        let text = if prefix == "FN" { "" } else { &site.text };
        self.numbers.of(prefix, format!("{} {text}", site.location.line))
    }

    fn name(&mut self, prefix: &'static str, site: &Site) -> String {
        format!("{prefix}{}", self.number(prefix, site))
    }

    fn add(&mut self, criterion: Criterion, name: String, (function, site): Place<'_>, remark: &str, met: Met) {
        let columns = self.columns.entry(criterion).or_default();
        let place = *self.places.entry((criterion.name(), name.clone())).or_insert(columns.len());
        if let Some((_, ways)) = columns.get_mut(place) {
            return ways.push(met);
        }
        let requirement = Requirement {
            criterion: criterion.name().to_owned(),
            requirement: name,
            file: site.location.file.clone(),
            line: site.location.line,
            function: function.to_owned(),
            text: format!("{}{remark}", site.text),
        };
        columns.push((requirement, vec![met]));
    }

    /// Adds the next requirement of a prefix, met when a slot is counted.
    fn add_next(
        &mut self,
        criterion: Criterion,
        prefix: &'static str,
        place: Place<'_>,
        remark: &str,
        slot: Slot,
    ) -> u64 {
        let number = self.number(prefix, place.1);
        self.add(criterion, format!("{prefix}{number}"), place, remark, Met::Any(vec![slot]));
        number
    }

    fn site(&mut self, place @ (_, site): Place<'a>) {
        let slot = site.slot;
        match site.kind {
            Kind::Function => self.function = self.add_next(Criterion::Function, "FN", place, "", slot),
            Kind::Statement => {
                let number = self.add_next(Criterion::Statement, "S", place, "", slot);
                self.statements.insert(slot, (number, site));
            }
            Kind::Line => {
                let file = self.files.iter().position(|file| *file == site.location.file).unwrap_or_else(|| {
                    self.files.push(&site.location.file);
                    self.files.len() - 1
                });
                self.lines.entry((file, site.location.line)).or_insert((place, Vec::new())).1.push(slot);
            }
            Kind::Decision { is_loop } => self.decision(place, is_loop),
            Kind::Arm => drop(self.add_next(Criterion::Branch, "B", place, "", slot)),
            Kind::Condition => {
                let name = self.name("C", site);
                self.add(Criterion::Mcdc, format!("{name}T"), place, " is true", Met::Any(vec![slot]));
                self.add(Criterion::Mcdc, format!("{name}F"), place, " is false", Met::Any(vec![slot + 1]));
            }
            Kind::Definition => {
                let number = self.add_next(Criterion::Def, "DEF", place, "", slot);
                self.accesses.insert(slot, (number, place));
            }
            Kind::Use { arithmetic } => {
                let number = self.number("U", site);
                self.accesses.insert(slot, (number, place));
                if arithmetic || self.counted.range(slot..slot + 3).next().is_some() {
                    for (sign, slot) in ["negative", "zero", "positive"].into_iter().zip(slot..) {
                        self.add(
                            Criterion::Value,
                            format!("U{number}-{sign}"),
                            place,
                            &format!(" is {sign}"),
                            Met::Any(vec![slot]),
                        );
                    }
                }
            }
            Kind::Loop => self.repetition(place),
        }
    }

    fn decision(&mut self, place @ (_, site): Place<'_>, is_loop: bool) {
        self.add_next(Criterion::Branch, "B", place, " is true", site.slot);
        self.add_next(Criterion::Branch, "B", place, " is false", site.slot + 1);
        let decision = self.name("D", site);
        for (test, coverage) in self.tests.iter().enumerate() {
            let (times_true, times_false) = (coverage.count(site.slot), coverage.count(site.slot + 1));
            if times_true > 0 || times_false > 0 {
                self.details.decisions.push(DecisionCount {
                    test,
                    decision: decision.clone(),
                    is_loop,
                    times_true,
                    times_false,
                });
            }
        }
    }

    fn repetition(&mut self, place @ (_, site): Place<'_>) {
        let (name, slot) = (self.name("LP", site), site.slot);
        self.add(Criterion::Loop, format!("{name}-zero"), place, " runs zero times", Met::More(slot, slot + 1));
        self.add(Criterion::Loop, format!("{name}-once"), place, " runs once", Met::More(slot + 1, slot + 2));
        self.add(Criterion::Loop, format!("{name}-many"), place, " runs more than once", Met::Any(vec![slot + 2]));
        for (test, coverage) in self.tests.iter().enumerate() {
            let (entries, iterations) = (coverage.count(slot), coverage.count(slot + 3));
            if entries > 0 {
                self.details.loops.push(LoopCount { test, name: name.clone(), entries, iterations });
            }
        }
    }

    fn graph(&mut self, plan @ FunctionPlan { name: function, sites, graph, .. }: &'a FunctionPlan) {
        let Some(head) = sites.iter().find(|site| site.kind == Kind::Function) else { return };
        let number = self.function;
        let mut nodes = vec![(format!("FN{number}-entry"), head), (format!("FN{number}-exit"), head)];
        nodes.extend(
            graph.nodes[EXIT + 1..]
                .iter()
                .map(|slot| self.statements[slot])
                .map(|(number, site)| (format!("S{number}"), site)),
        );

        let leaders = graph.leaders();
        let mut blocks = vec![String::new(); nodes.len()];
        for node in (EXIT + 1..nodes.len()).filter(|node| leaders[*node] == *node) {
            blocks[node] = format!(
                "BL{}",
                self.add_next(Criterion::Block, "BL", (function, nodes[node].1), "", graph.nodes[node])
            );
        }
        for index in [ENTRY].into_iter().chain(EXIT + 1..nodes.len()).chain([EXIT]) {
            let (node, site) = nodes[index].clone();
            if !self.listed.insert(node.clone()) {
                continue;
            }
            let text = ["entry", "exit"].get(index).map_or(site.text.clone(), |end| (*end).to_owned());
            let block = blocks[leaders[index]].clone();
            self.details.nodes.push(FlowNode {
                function: function.clone(),
                node,
                block,
                line: site.location.line,
                text,
            });
        }
        for edge in &graph.edges {
            let ((from, site), (to, _)) = (nodes[edge.from].clone(), nodes[edge.to].clone());
            let label = if edge.label.is_empty() { String::new() } else { format!(" ({})", edge.label) };
            let site = Site { text: format!("{from} to {to}"), ..site.clone() };
            let name = format!("E{}", self.add_next(Criterion::Edge, "E", (function, &site), &label, edge.slot));
            if !self.listed.insert(name.clone()) {
                continue;
            }
            self.details.edges.push(FlowEdge {
                function: function.clone(),
                edge: name,
                from,
                to,
                label: edge.label.clone(),
            });
        }
        self.paths(plan, &nodes);
    }

    fn paths(&mut self, FunctionPlan { name, graph, paths, .. }: &FunctionPlan, nodes: &[(String, &Site)]) {
        let Some(numbering) = paths else { return };
        let [first, last] = [0, u64::MAX].map(|number| Path { function: graph.entry(), number });
        let earlier = self.earlier_paths.get(&self.function).copied().unwrap_or(0);
        self.earlier_paths.insert(self.function, earlier.saturating_add(numbering.total));
        for path in self.paths.range(first..=last).copied().collect::<Vec<_>>() {
            let (start, edges) = numbering.path(graph, path.number);
            let (mut text, site) = nodes[start].clone();
            for edge in edges {
                if !edge.label.is_empty() {
                    text += &format!(" ({})", edge.label);
                }
                text += &format!(" {}", nodes[edge.to].0);
            }
            let number = self.numbers.or("P", text.clone(), earlier.saturating_add(path.number + 1));
            let column = format!("FN{}-P{number}", self.function);
            self.add(Criterion::Path, column, (name, &Site { text, ..site.clone() }), "", Met::Path(path));
        }
    }

    fn pairs(&mut self) {
        let seen = set_of(self.tests.iter().flat_map(|test| &test.pairs).copied());
        let ends = |pair: Pair| Some((*self.accesses.get(&pair.definition)?, *self.accesses.get(&pair.used)?, pair));
        let mut pairs: Vec<_> = seen.into_iter().filter_map(ends).collect();
        pairs.sort_by_key(|((definition, _), (used, _), _)| (*definition, *used));
        for ((definition, (_, source)), (used, place), pair) in pairs {
            let (criterion, how) = if pair.overwritten {
                (Criterion::NonDc, "was earlier defined")
            } else {
                (Criterion::DefUse, "is defined")
            };
            let remark = format!(" {how} at {}:{}", source.location.file, source.location.line);
            self.add(criterion, format!("DEF{definition}-U{used}"), place, &remark, Met::Pair(pair));
        }
    }
}

/// Unlike `collect`, it never holds the repeats, which are nearly all.
fn set_of<T: Ord>(items: impl Iterator<Item = T>) -> BTreeSet<T> {
    let mut set = BTreeSet::new();
    set.extend(items);
    set
}

/// Counts in the order of their tests, with one for each test and name.
fn summed<T>(mut counts: Vec<T>, key: impl Fn(&T) -> (usize, String), add: impl Fn(&mut T, T)) -> Vec<T> {
    counts.sort_by_cached_key(|count| key(count).0);
    let (mut sums, mut places) = (Vec::new(), HashMap::new());
    for count in counts {
        let place = *places.entry(key(&count)).or_insert(sums.len());
        match sums.get_mut(place) {
            Some(sum) => add(sum, count),
            None => sums.push(count),
        }
    }
    sums
}
