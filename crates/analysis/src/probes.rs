//! The coverage build of a program: its probed sources, and what one run of it leaves behind.

use std::collections::BTreeMap;
use std::ops::Range;

use suitelab_model::details::Skipped;
use suitelab_model::{Dataset, Error, Result};

use crate::assemble::Assembler;
use crate::instrument::instrument;
use crate::paths::Path;
use crate::plan::{FIRST_SLOT, FunctionPlan, Kind, OVERFLOW, PATH_OVERFLOW, Slot};
use crate::symbols::Symbols;
use crate::{Dialect, Edits, Language, Unit};

/// These must stand right before their loop, and only advise the optimizer.
const LOOP_PRAGMAS: [&str; 5] = ["GCC unroll", "GCC ivdep", "clang loop", "unroll", "nounroll"];

/// The most entries in a run's table of paths, which fills to three quarters.
const MAX_PATHS: u64 = 1 << 15;

/// One way in which a function is compiled: its first slot, and the range of its plans.
type Variant = (Slot, Range<usize>);

/// The probes of all the measured functions of one program.
#[derive(Debug)]
pub struct Probes {
    sources: Vec<String>,
    /// That of the first unit, which carries the tables.
    first_language: Option<Language>,
    functions: Vec<FunctionPlan>,
    /// For each way in which a function is compiled, that function's index and its plans.
    variants: Vec<(usize, Range<usize>)>,
    skipped: Vec<Skipped>,
    counters: usize,
    pair_capacity: usize,
    path_capacity: usize,
    /// By the slot of its entry, how many paths a function has.
    path_totals: BTreeMap<Slot, u64>,
}

/// What one test covered.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestCoverage {
    /// The counters that are not zero, in order.
    pub(crate) counts: Vec<(Slot, u64)>,
    pub(crate) pairs: Vec<Pair>,
    pub(crate) paths: Vec<Path>,
}

/// A definition and a later use of the same storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pair {
    pub(crate) definition: Slot,
    pub(crate) used: Slot,
    /// Whether another definition came between them.
    pub(crate) overwritten: bool,
}

impl TestCoverage {
    pub(crate) fn count(&self, slot: Slot) -> u64 {
        self.counts.binary_search_by_key(&slot, |(slot, _)| *slot).map_or(0, |found| self.counts[found].1)
    }
}

impl Probes {
    /// Source, valid as C and as C++, to compile and link with the probed units of any program. It writes to
    /// the zeroed region that `unsigned char *__sl_shared` points to, which the caller defines. Any number of threads
    /// and processes may share the region.
    pub const RUNTIME: &str =
        concat!(include_str!("support/lock.c"), include_str!("support/runtime.c"), include_str!("support/paths.c"));

    /// Places the probes. A function that several units take from one header is one set of requirements.
    pub fn plan(units: &[Unit]) -> Self {
        let mut probes = Self {
            sources: Vec::new(),
            first_language: units.first().map(Unit::language),
            functions: Vec::new(),
            variants: Vec::new(),
            skipped: Vec::new(),
            counters: FIRST_SLOT,
            pair_capacity: 0,
            path_capacity: 0,
            path_totals: BTreeMap::new(),
        };
        let mut planned: BTreeMap<_, (usize, Vec<Variant>)> = BTreeMap::new();
        for unit in units {
            let symbols = Symbols::collect(unit);
            let mut edits = without_loop_pragmas(unit.text());
            probes.note(unit.skipped());
            for function in unit.functions().iter().filter(|function| function.measured) {
                if unit.is_tagged {
                    remove_markers(&mut edits, unit.text(), unit.body(function).byte_range());
                }
                let next = planned.len();
                let (index, variants) =
                    planned.entry((&function.location, &function.name)).or_insert((next, Vec::new()));
                let as_before = |(first_slot, plans): &Variant| {
                    let (again, earlier) =
                        (instrument(unit, &symbols, function, *first_slot), &probes.functions[plans.clone()]);
                    let is_alike = again.plans.iter().zip(earlier).all(|(a, b)| a.matches(b));
                    (is_alike && again.plans.len() == earlier.len()).then_some(again.edits)
                };
                if let Some(again) = variants.iter().find_map(as_before) {
                    edits.append(again);
                    continue;
                }
                let new = instrument(unit, &symbols, function, probes.counters);
                let plans = probes.functions.len()..probes.functions.len() + new.plans.len();
                variants.push((probes.counters, plans.clone()));
                probes.variants.push((*index, plans));
                probes.counters = new.next_slot;
                probes.functions.extend(new.plans);
                probes.note(&new.skipped);
                edits.append(new.edits);
            }
            probes.sources.push(declarations(unit) + &edits.apply(unit.text()));
        }
        let sites = || probes.functions.iter().flat_map(|function| &function.sites);
        let definitions = sites().filter(|site| site.kind == Kind::Definition).count();
        let uses = sites().filter(|site| matches!(site.kind, Kind::Use { .. })).count();
        // Room for every possible pair in a small program, and for dozens a use in a large one.
        probes.pair_capacity = (3 * definitions * uses).min((64 * uses).max(1 << 15)).max(4).next_power_of_two();
        let total = |function: &FunctionPlan| Some((function.graph.entry(), function.paths.as_ref()?.total));
        probes.path_totals = probes.functions.iter().filter_map(total).collect();
        let paths: u64 = probes.path_totals.values().map(|total| MAX_PATHS.min(*total)).sum();
        probes.path_capacity = (2 * paths).clamp(4, MAX_PATHS).next_power_of_two() as usize;
        probes
    }

    fn note(&mut self, skipped: &[Skipped]) {
        for entry in skipped {
            if !self.skipped.contains(entry) {
                self.skipped.push(entry.clone());
            }
        }
    }

    /// The probed text of one of the planned units, to be compiled as preprocessed source. The first unit also
    /// defines the runtime's tables.
    pub fn source(&self, unit_index: usize) -> String {
        let tables = self.first_language.filter(|_| unit_index == 0).map(|language| self.tables(language));
        self.source_without_tables(unit_index) + &tables.unwrap_or_default()
    }

    /// As [`Self::source`], for units that are linked into several programs. These need [`Self::tables_in_c`].
    pub fn source_without_tables(&self, unit_index: usize) -> String {
        self.sources[unit_index].clone()
    }

    /// The runtime's tables, as a C unit of their own.
    pub fn tables_in_c(&self) -> String {
        self.tables(Language::C)
    }

    /// The definitions that tell the runtime of this program.
    fn tables(&self, language: Language) -> String {
        let numbered = self.functions.iter().filter_map(|plan| Some(plan.paths.as_ref()?.moves(&plan.graph)));
        let (slots, moves): (Vec<Slot>, Vec<String>) = numbered.flatten().unzip();
        let mut move_of = vec![0; self.counters];
        slots.into_iter().zip(1..).for_each(|(slot, index)| move_of[slot] = index);
        let move_of: Vec<String> = move_of.iter().map(usize::to_string).collect();
        let tables = [
            ("unsigned __sl_sizes[]", format!("{},{},{}", self.counters, self.pair_capacity, self.path_capacity)),
            ("unsigned long __sl_moves[][7]", format!("{{0}},{}", moves.join(","))),
            ("unsigned __sl_move_of[]", move_of.join(",")),
        ];
        let linkage = if language == Language::C { "" } else { "extern \"C\" " };
        tables.map(|(name, values)| format!("\n{linkage}const {name} = {{{values}}};\n")).concat()
    }

    /// The size of the region, which must be aligned to eight bytes.
    pub fn shared_bytes(&self) -> usize {
        8 * (self.counters + self.pair_capacity + 2 * self.path_capacity)
    }

    /// Reads what one run left in the region, however the run ended: its words of 64 bits that are not zero, each with
    /// its index, in order.
    pub fn decode(&self, words: &[(usize, u64)]) -> Result<TestCoverage> {
        let [first_pair, first_path] = [self.counters, self.counters + self.pair_capacity];
        let [pairs_start, paths_start] =
            [first_pair, first_path].map(|first| words.partition_point(|word| word.0 < first));
        let counts = words[..pairs_start].to_vec();
        let pair = |word: u64| Pair {
            definition: (word >> 32 & 0x7fff_ffff) as Slot,
            used: (word & 0xffff_ffff) as Slot,
            overwritten: word >> 63 == 1,
        };
        let mut pairs: Vec<Pair> = words[pairs_start..paths_start].iter().map(|(_, word)| pair(*word)).collect();
        // An entry is a function and a number. It has only the number if its writer was killed half way.
        let path = |entry: &[(usize, u64)]| match *entry {
            [(_, function), (_, number)] => Some(Path { function: function as Slot, number: number - 1 }),
            _ => None,
        };
        let entries = words[paths_start..].chunk_by(|a, b| (a.0 - first_path) / 2 == (b.0 - first_path) / 2);
        let mut paths: Vec<Path> = entries.filter_map(path).collect();
        let exists = |path: &Path| self.path_totals.get(&path.function).is_some_and(|total| path.number < *total);
        if pairs.iter().any(|pair| pair.definition.max(pair.used) >= self.counters) || !paths.iter().all(exists) {
            return Err(Error::input("the program wrote over its coverage counters")
                .help("look for a write through a stray pointer, for example with -fsanitize=address"));
        }
        pairs.sort_unstable();
        paths.sort_unstable();
        Ok(TestCoverage { counts, pairs, paths })
    }

    /// How many of the tests run the first code at or after a line, if that is in a function with probes.
    pub fn reaching<'t>(&self, file: &str, line: u32, tests: impl Iterator<Item = &'t TestCoverage>) -> Option<usize> {
        let has_begun = |plan: &&FunctionPlan| plan.sites.first().is_some_and(|head| head.location.line <= line);
        let sites = self.functions.iter().filter(has_begun).flat_map(|plan| &plan.sites);
        let later =
            sites.filter(|site| site.kind == Kind::Line && site.location.file == file && site.location.line >= line);
        let slot = later.min_by_key(|site| site.location.line)?.slot;
        Some(tests.filter(|test| test.count(slot) > 0).count())
    }

    /// Adds every criterion and its details to a dataset whose tests are those of `tests`, in order.
    pub fn assemble(&self, tests: &[TestCoverage], dataset: &mut Dataset) {
        Assembler::run(&self.functions, &self.variants, tests, dataset);
        dataset.details.skipped.extend(self.skipped.iter().cloned());
        let incomplete = tests.iter().filter(|test| test.count(OVERFLOW) > 0).count();
        if incomplete > 0 {
            let total = tests.len();
            dataset.caveats.push(format!(
                "{incomplete} of {total} tests outgrew the def-use tracking, so their defuse and nondc rows are incomplete."
            ));
        }
        let incomplete = tests.iter().filter(|test| test.count(PATH_OVERFLOW) > 0).count();
        if incomplete > 0 {
            let (total, most) = (tests.len(), MAX_PATHS / 4 * 3);
            dataset.caveats.push(format!(
                "{incomplete} of {total} tests ran more than {most} distinct paths, so their path rows are incomplete."
            ));
        }
    }
}

fn declarations(unit: &Unit) -> String {
    let probes = unit.declare(include_str!("support/probes.h"));
    if unit.language() == Language::C {
        return probes;
    }
    let parts = match unit.dialect() {
        Dialect::Classic => [include_str!("support/classic.hpp"), ""],
        Dialect::Cpp11 => [include_str!("support/places.hpp"), include_str!("support/frame.hpp")],
        Dialect::Modern => [include_str!("support/places.hpp"), ""],
    };
    // Preprocessed text has no comments and no macros.
    let lines = [include_str!("support/kinds.hpp")].into_iter().chain(parts).flat_map(str::lines);
    let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
    let (keyword, test) =
        if unit.needs_guards() { ("constexpr", "__builtin_is_constant_evaluated()") } else { ("", "0") };
    format!("{probes}{}\n", code.replace("SL_CONSTEXPR", keyword).replace("SL_IN_COMPILER", test))
}

/// A line marker in a body would override the tag of its piece.
fn remove_markers(edits: &mut Edits, text: &str, body: Range<usize>) {
    for (at, _) in text[body.clone()].match_indices("\n# ") {
        let start = body.start + at + 1;
        let line = text[start..body.end].lines().next().unwrap_or_default();
        edits.replace(start..start + line.len(), "");
    }
}

fn without_loop_pragmas(text: &str) -> Edits {
    let mut edits = Edits::new();
    for (at, start) in text.match_indices("\n#pragma ") {
        let pragma = text[at + start.len()..].lines().next().unwrap_or_default();
        if LOOP_PRAGMAS.iter().any(|name| pragma.starts_with(name)) {
            edits.replace(at + 1..at + start.len() + pragma.len(), "");
        }
    }
    edits
}
