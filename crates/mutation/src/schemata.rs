//! All mutants of a program in one build.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use suitelab_analysis::Unit;
use suitelab_model::Result;
use suitelab_model::details::Mutant;

use crate::diagnostics::{Tag, errors, evaluated_sites};
use crate::render::Program;
use crate::sites::Form;
use crate::{columns, operators, plan};

/// A program's mutants, and the sources that hold all of them or one.
///
/// The sources need three symbols with C linkage: `void __sl_step(void)`; `unsigned __sl_mutant`, which is
/// `i + 1` to select mutant `i` and 0 for the original; and `unsigned char *__sl_shared`, one byte a mutant.
/// A run of the original sets the byte of every mutant that it may reach, also of those that are built singly.
pub struct Schemata {
    programs: Vec<Program>,
    mutants: Vec<Mutant>,
    /// For each mutant, the first unit that has it and its site there.
    homes: Vec<(usize, usize)>,
}

impl Schemata {
    /// Generates the mutants of the measured functions with the named operators, or with all if none is named.
    pub fn plan(units: &[Unit], operators: &[String]) -> Result<Self> {
        let operators = operators::select(operators)?;
        let mut schemata = Self { programs: Vec::new(), mutants: Vec::new(), homes: Vec::new() };
        // A header's site has the same mutants in every unit that includes it.
        let mut firsts = HashMap::new();
        for (unit_index, (unit, planned)) in units.iter().zip(plan::sites(units, &operators)).enumerate() {
            let (mut sites, mut repeats) = (Vec::new(), HashMap::new());
            for (mut site, mutants) in planned {
                let identity = |m: &Mutant| (m.file.clone(), m.line, m.column, m.replacement.clone());
                let key = (site.form.clone(), mutants.iter().map(identity).collect::<Vec<_>>());
                let repeat = *repeats.entry(key.clone()).and_modify(|count| *count += 1).or_insert(0);
                site.first = *firsts.entry((key, repeat)).or_insert_with(|| {
                    let first = schemata.mutants.len();
                    schemata.mutants.extend(mutants);
                    schemata.homes.resize(schemata.mutants.len(), (unit_index, sites.len()));
                    first
                });
                sites.push(site);
            }
            schemata.programs.push(Program::new(unit, sites));
        }
        schemata.name_mutants();
        Ok(schemata)
    }

    /// Replaces the columns of the preprocessed text, also in the names, by those of the source files that `read`
    /// gives. The column is 0 for code that starts with text out of a macro, and in a file that cannot be read.
    pub fn locate(&mut self, units: &[Unit], read: impl Fn(&str) -> Option<Vec<u8>>) {
        let files: BTreeSet<String> = self.mutants.iter().map(|mutant| mutant.file.clone()).collect();
        let texts: Vec<_> = files.iter().map(|file| (file, read(file).unwrap_or_default())).collect();
        let sources: HashMap<_, _> = texts.iter().map(|(file, text)| (*file, columns::source_lines(text))).collect();
        let (mut preprocessed, mut aligned) = (HashMap::new(), HashMap::new());
        for index in 0..self.mutants.len() {
            let (unit, site) = (self.homes[index].0, self.site(index));
            let start = site.changes[index - site.first].range.start;
            let mutant = &mut self.mutants[index];
            let columns = aligned.entry((unit, mutant.file.clone(), mutant.line)).or_insert_with(|| {
                let lines = preprocessed.entry(unit).or_insert_with(|| columns::unit_lines(&units[unit]));
                let line = lines.get(&(mutant.file.clone(), mutant.line))?;
                Some(columns::align(line, sources[&mutant.file].get(&mutant.line)?))
            });
            mutant.column = columns.as_ref().and_then(|columns| columns.get(&start)).copied().unwrap_or(0);
        }
        self.name_mutants();
    }

    /// Has the original call `void __sl_reach(unsigned first, unsigned count)` when it comes to a site whose first byte
    /// is not 1. That function must set the site's bytes. It may also select one of the site's mutants from then on.
    pub fn report_reach(&mut self) {
        self.programs.iter_mut().for_each(|program| program.reports_reach = true);
    }

    fn name_mutants(&mut self) {
        let mut counts = HashMap::new();
        for mutant in &mut self.mutants {
            let place = format!("{}:{}:{}:{}", mutant.file, mutant.line, mutant.column, mutant.operator);
            let number = counts.entry(place.clone()).and_modify(|count| *count += 1).or_insert(1);
            mutant.mutant = format!("{place}:{number}");
        }
    }

    /// The schemata of the `kept` mutants alone. They keep their names and their order, and get new indices.
    #[must_use]
    pub fn subset(&self, kept: &BTreeSet<usize>) -> Self {
        let new_index: HashMap<usize, usize> = kept.iter().copied().zip(0..).collect();
        let mut homes = vec![None; kept.len()];
        let mut programs = Vec::new();
        for (unit, program) in self.programs.iter().enumerate() {
            let mut sites = Vec::new();
            for site in &program.sites {
                let own = || kept.range(site.mutants());
                let Some(first) = own().next().map(|index| new_index[index]) else { continue };
                let changes = own().map(|index| site.changes[index - site.first].clone()).collect();
                let mut site = site.clone();
                (site.first, site.changes) = (first, changes);
                for home in &mut homes[site.mutants()] {
                    home.get_or_insert((unit, sites.len()));
                }
                sites.push(site);
            }
            programs.push(program.with_sites(sites));
        }
        let mutants = kept.iter().map(|&index| self.mutants[index].clone()).collect();
        Self { programs, mutants, homes: homes.into_iter().flatten().collect() }
    }

    /// The mutants, in source order. Other methods take indices into this list.
    pub fn mutants(&self) -> &[Mutant] {
        &self.mutants
    }

    /// Whether the mutant has no arm, and must be built from [`Self::singles`].
    pub fn is_single(&self, index: usize) -> bool {
        self.site(index).form == Form::Single
    }

    /// The mutants that share a site with this one.
    pub fn neighbours(&self, index: usize) -> Range<usize> {
        self.site(index).mutants()
    }

    /// A unit with steps, reach marks and the arms of all mutants but the single and the `dropped` ones.
    pub fn source(&self, unit_index: usize, dropped: &BTreeSet<usize>) -> String {
        self.programs[unit_index].schemata(true, |index| self.has_arm(index, dropped))
    }

    /// Whether the program could tell that a [`Self::source`] has tags in place of its own line numbers.
    pub fn shows_tags(&self) -> bool {
        self.programs.iter().any(|program| program.asks_for_lines)
    }

    /// A [`Self::source`] with the program's own line numbers, whose errors cannot be [`Self::blamed`].
    pub fn untagged_source(&self, unit_index: usize, dropped: &BTreeSet<usize>) -> String {
        self.programs[unit_index].schemata(false, |index| self.has_arm(index, dropped))
    }

    fn has_arm(&self, index: usize, dropped: &BTreeSet<usize>) -> bool {
        !self.is_single(index) && !dropped.contains(&index)
    }

    /// The mutants to drop before building again, after the compiler rejected a [`Self::source`]. They must be built
    /// singly, since an arm can fail where its mutant alone would not.
    ///
    /// The compiler should run with `LC_ALL=C`, without warnings and without a limit on errors.
    pub fn blamed(&self, compiler_stderr: &str) -> BTreeSet<usize> {
        let exists = |index: &usize| *index < self.mutants.len();
        let evaluated = evaluated_sites(compiler_stderr).filter(exists);
        let evaluated: BTreeSet<usize> = evaluated.flat_map(|first| self.neighbours(first)).collect();
        // Other errors may follow from the constant that the compiler did not get.
        if !evaluated.is_empty() {
            return evaluated;
        }
        let (mut blamed, mut sites) = (BTreeSet::new(), BTreeSet::new());
        for mut tags in errors(compiler_stderr) {
            tags.retain(|(Tag::Arm(index) | Tag::Site(index))| exists(index));
            let has_arm = tags.iter().any(|tag| matches!(tag, Tag::Arm(_)));
            for tag in tags {
                match tag {
                    Tag::Arm(index) => blamed.extend([index]),
                    Tag::Site(first) if !has_arm => sites.extend([first]),
                    Tag::Site(_) => {}
                }
            }
        }
        for mutants in sites.into_iter().map(|first| self.neighbours(first)) {
            // An error around the original may merely follow from one in an arm.
            if blamed.range(mutants.clone()).next().is_none() {
                blamed.extend(mutants);
            }
        }
        // An arm of another type changes an `auto` variable's, and so may cause errors in sound arms further on.
        let spoils = |index: &usize| self.site(*index).form == Form::SameType;
        if blamed.iter().any(spoils) {
            blamed.retain(spoils);
        }
        blamed
    }

    /// Each unit that holds the mutant, by index, with it written out plainly and the steps of the schemata.
    pub fn singles(&self, index: usize) -> Vec<(usize, String)> {
        let mutated = |program: &Program| {
            let site = program.sites.iter().find(|site| site.mutants().contains(&index))?;
            Some(program.steps.source(&program.text, |edits| site.changes[index - site.first].edit(edits, 0)))
        };
        self.programs.iter().enumerate().filter_map(|(unit, program)| Some((unit, mutated(program)?))).collect()
    }

    fn site(&self, index: usize) -> &plan::Site {
        let (unit, site) = self.homes[index];
        &self.programs[unit].sites[site]
    }
}
