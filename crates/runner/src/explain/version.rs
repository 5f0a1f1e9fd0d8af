//! The faulty version that is to be explained.

use std::fs;
use std::path::Path;

use diffy::DiffOptions;
use suitelab_formats::decode_text;
use suitelab_model::details::{MutantStatus, Outcome, SetAside, SetAsideKind};
use suitelab_model::{Error, Result, Silent};

use super::{Change, Finding, position};
use crate::builds::Counted;
use crate::faults::faulty_files;
use crate::oracle::Oracle;
use crate::plain::Plain;
use crate::variants::{Selection, run_variants};
use crate::{Fault, Subject};

pub(super) enum Version {
    /// With its index among the mutants that are built.
    Mutant(usize),
    /// With its index among the faults that are kept.
    Fault(usize),
    FaultSetAside(SetAside),
}

impl Version {
    pub(super) fn find(subject: &Subject, counted: &Counted<'_>, typed: &str) -> Result<Self> {
        let Counted { mutants, faults, .. } = counted;
        let set_aside = subject.set_aside.iter().chain(&faults.set_aside).map(|aside| &aside.entry);
        let set_aside = set_aside.filter(|entry| entry.kind == SetAsideKind::Fault);
        let drawn = mutants.valid().chain(mutants.invalid());
        let (names, mut versions): (Vec<&str>, Vec<Self>) = (faults.kept.iter().enumerate())
            .map(|(index, fault)| (&*fault.name, Self::Fault(index)))
            .chain(set_aside.map(|entry| (&*entry.name, Self::FaultSetAside(entry.clone()))))
            .chain(drawn.map(|index| (&*mutants.list[index].mutant, Self::Mutant(index))))
            .unzip();
        match position(&names, typed) {
            Some(found) => Ok(versions.swap_remove(found)),
            None if mutants.generated.iter().any(|name| name == typed) => {
                let error = Error::input(format!("the mutant \"{typed}\" is not in the sample, so it is not measured"));
                Err(error
                    .help(format!("pass the measurement's --sample, or --sample {} for all", mutants.generated.len())))
            }
            None => {
                // A part of a name, such as `a.c:12:`, narrows the choices to the mutants of that place.
                let alike: Vec<&str> = names.iter().copied().filter(|name| name.contains(typed)).collect();
                Err(Error::unknown("mutant or seeded fault", typed, if alike.is_empty() { names } else { alike }))
            }
        }
    }

    /// Why it has no program, if it has none.
    pub(super) fn why_unbuilt(&self, counted: &Counted<'_>) -> Result<Option<Finding>> {
        Ok(match self {
            Self::FaultSetAside(entry) => Some(Finding::FaultSetAside { reason: entry.reason.clone() }),
            &Self::Mutant(index) if counted.mutants.list[index].status == MutantStatus::Invalid => {
                // It was rejected among others. Built alone, it draws only its own messages.
                let alone = counted.baseline.program(&counted.mutants.schemata.singles(index))?;
                Some(Finding::Invalid { message: alone.err().map(|rejection| rejection.excerpt()).unwrap_or_default() })
            }
            Self::Mutant(_) | Self::Fault(_) => None,
        })
    }

    /// Its outcome on each of the oracle's tests.
    pub(super) fn run(&self, counted: &Counted<'_>, oracle: &Oracle<'_>) -> Result<Vec<Outcome>> {
        let rows = match *self {
            Self::Mutant(index) => counted.mutants.run(oracle, &[index], &Silent)?,
            Self::Fault(index) => run_variants(oracle, &[&counted.faults.variants[index]], |_, _| true)?,
            Self::FaultSetAside(_) => Vec::new(),
        };
        Ok(rows.concat())
    }

    pub(super) fn program<'a>(&self, counted: &'a Counted<'_>) -> Option<Selection<'a>> {
        match *self {
            Self::Mutant(index) => Some(counted.mutants.selection(index)),
            Self::Fault(index) => Some(counted.faults.variants[index].selection()),
            Self::FaultSetAside(_) => None,
        }
    }

    pub(super) fn change(&self, subject: &Subject, plain: &Plain, counted: &Counted<'_>) -> Change {
        let fault = |name: &str| {
            let diff =
                subject.faults.iter().find(|fault| fault.name == name).map(|fault| diff(&subject.dir, plain, fault));
            Change::Fault { name: name.to_owned(), diff: diff.unwrap_or_default() }
        };
        match self {
            Self::Fault(index) => fault(&counted.faults.kept[*index].name),
            Self::FaultSetAside(entry) => fault(&entry.name),
            Self::Mutant(index) => {
                let mutant = counted.mutants.list[*index].clone();
                let lines = crate::source_text::lines(&subject.dir, &mutant.file).unwrap_or_default();
                Change::Mutant {
                    source: (mutant.line as usize).checked_sub(1).and_then(|at| lines.get(at).cloned()),
                    name: mutant.mutant,
                    file: mutant.file,
                    line: mutant.line,
                    function: mutant.function,
                    original: mutant.original,
                    replacement: mutant.replacement,
                }
            }
        }
    }
}

/// The fault as a unified diff, line ends aside. A version's folder may also hold files that are not compiled.
fn diff(dir: &Path, plain: &Plain, fault: &Fault) -> String {
    let is_compiled = |path: &Path| {
        plain.included.iter().flatten().any(|file| dir.join(file).canonicalize().is_ok_and(|file| file == path))
    };
    let text = |bytes: &[u8]| decode_text(bytes).replace("\r\n", "\n");
    let mut diff = String::new();
    for (path, faulty) in faulty_files(dir, fault).into_iter().flatten().filter(|(path, _)| is_compiled(path)) {
        let name = path.strip_prefix(dir).unwrap_or(&path).to_string_lossy().into_owned();
        let (original, faulty) = (text(&fs::read(&path).unwrap_or_default()), text(&faulty));
        let mut options = DiffOptions::new();
        options.set_context_len(1).set_original_filename(name.clone()).set_modified_filename(name);
        diff += &options.create_patch(&original, &faulty).to_string();
    }
    diff
}
