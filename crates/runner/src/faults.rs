//! Building a subject's seeded faults.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use rayon::prelude::*;
use suitelab_analysis::Unit;
use suitelab_model::{Error, Result};
use suitelab_mutation::apply_fault;
use tracing::info;

use crate::builder::{Builder, in_order};
use crate::compiler::{Rejection, Verdict};
use crate::encoding::{to_bytes, to_text};
use crate::scratch::no_scratch;
use crate::set_aside::{Aside, Cause};
use crate::variants::{Baseline, Blame, Changes, Variant};
use crate::{Fault, Subject};

/// A subject's seeded faults, built.
pub(crate) struct Faults<'a> {
    pub(crate) kept: Vec<&'a Fault>,
    /// One for each that is kept.
    pub(crate) variants: Vec<Variant>,
    /// Those that change nothing or do not compile.
    pub(crate) set_aside: Vec<Aside>,
}

/// Builds one variant for each fault. `included` lists the files of each unit.
pub(crate) fn build_faults<'a>(
    builder: &Builder<'a>,
    baseline: &Baseline<'_>,
    included: &[BTreeSet<PathBuf>],
) -> Result<Faults<'a>> {
    let all = &builder.subject.faults;
    let unbuilt: Vec<OnceLock<Aside>> = vec![OnceLock::new(); all.len()];
    let verdicts = baseline.build(all.len(), Blame::Confirm, |index| {
        let fault = &all[index];
        let units = faulty_units(builder, fault, included)?;
        let changes =
            units.map(|units| units.iter().map(|(index, unit)| (*index, baseline.with_steps(*index, unit))).collect());
        let unchanged = |reason: String| Aside::fault(&fault.name, Cause::NoChange, reason);
        let aside = match changes {
            _ if fault.file.is_empty() => unchanged("the faulty version does not differ from the original".into()),
            Ok(changes) if !baseline.equals(&changes) => return Ok(changes),
            Ok(_) if !fault.files.is_empty() => unchanged("it changes nothing that is compiled".into()),
            Ok(_) => unchanged(format!("it changes nothing that is compiled, at {}:{}", fault.file, fault.line)),
            Err(rejection) => rejected(fault, &rejection),
        };
        unbuilt[index].get_or_init(|| aside);
        Ok(Changes::new())
    })?;
    let mut faults = Faults { kept: Vec::new(), variants: Vec::new(), set_aside: Vec::new() };
    for ((fault, verdict), aside) in all.iter().zip(verdicts).zip(unbuilt) {
        match (aside.into_inner(), verdict) {
            (Some(aside), _) => faults.set_aside.push(aside),
            (None, Err(rejection)) => faults.set_aside.push(rejected(fault, &rejection)),
            (None, Ok(variant)) => {
                faults.kept.push(fault);
                faults.variants.push(variant);
            }
        }
    }
    for Aside { entry: fault, .. } in &faults.set_aside {
        info!(subject = builder.subject.name, fault = fault.name, reason = fault.reason, "set a fault aside");
    }
    Ok(faults)
}

/// The linker's messages are left out, because they name temporary files.
fn rejected(fault: &Fault, rejection: &Rejection) -> Aside {
    let place = rejection.own_place().map(|(file, line)| format!("{file}:{line}:"));
    let is_there = |line: &&str| place.as_ref().is_some_and(|place| line.starts_with(place));
    let reason = match rejection.0.lines().filter(is_there).min_by_key(|line| !line.contains("error: ")) {
        Some(message) => format!("the faulty version does not compile: {message}"),
        None => "the faulty version does not compile or link".to_owned(),
    };
    Aside::fault(&fault.name, Cause::DoesNotCompile, reason)
}

fn about(subject: &Subject, fault: &Fault, error: Error) -> Error {
    error.context(format!("fault \"{}\"", fault.name)).at(&subject.manifest, fault.manifest_line)
}

/// The files that the original includes, and those that only a faulty version does.
pub(crate) fn files_read(builder: &Builder<'_>, included: &[BTreeSet<PathBuf>]) -> Result<BTreeSet<PathBuf>> {
    let whole = builder.subject.faults.par_iter().filter(|fault| !fault.files.is_empty());
    let more = in_order(whole.map(|fault| {
        Ok(faulty_units(builder, fault, included)?
            .iter()
            .flatten()
            .flat_map(|(_, unit)| unit.files())
            .collect::<Vec<_>>())
    }))?;
    let more = more.into_iter().flatten().filter(|file| builder.subject.dir.join(file).is_file());
    Ok(included.iter().flatten().cloned().chain(more).collect())
}

/// The units that the fault is in, preprocessed in a copy of the subject that has it.
fn faulty_units(
    builder: &Builder<'_>,
    fault: &Fault,
    included: &[BTreeSet<PathBuf>],
) -> Result<Verdict<Vec<(usize, Unit)>>> {
    let dir = &builder.subject.dir;
    let units = || -> Result<_> {
        let faulty = faulty_files(dir, fault)?;
        let content = |file: &Path| faulty.get(&dir.join(file).canonicalize().ok()?);
        let is_faulty = |file: &PathBuf| file.is_relative() && content(file).is_some();
        let units = (0..included.len()).filter(|&unit| included[unit].iter().any(is_faulty));
        if let Some(project) = builder.subject.built() {
            return project.faulty_units(&faulty, &units.collect::<Vec<_>>(), builder.log);
        }
        let own: BTreeSet<&PathBuf> = included.iter().flatten().filter(|file| file.is_relative()).collect();
        // The copy lies deep enough that `../` stays inside it.
        let climb = |file: &&PathBuf| file.components().filter(|part| *part == Component::ParentDir).count();
        let root = builder.fresh_path().join("_/".repeat(own.iter().map(climb).max().unwrap_or(0)));
        for file in &own {
            fs::create_dir_all(root.join(file).parent().unwrap_or(&root)).map_err(no_scratch)?;
            let bytes = content(file).cloned().map_or_else(|| fs::read(dir.join(file)), Ok);
            bytes.and_then(|bytes| fs::write(root.join(file), bytes)).map_err(no_scratch)?;
        }
        if !fault.files.is_empty() {
            let folders: BTreeSet<&Path> = own.iter().flat_map(|file| file.ancestors().skip(1)).collect();
            folders.iter().try_for_each(|at| link_rest(&dir.join(at), &root.join(at))).map_err(no_scratch)?;
        }
        units.map(|unit| Ok(builder.parse(&root, unit)?.map(|parsed| (unit, parsed)))).collect()
    };
    units().map_err(|error| about(builder.subject, fault, error))
}

/// The content of each file that the fault changes, by its canonical path.
pub(crate) fn faulty_files(dir: &Path, fault: &Fault) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let unreadable = |error| Error::input(format!("cannot read {}: {error}", fault.file)).help("check `file`");
    let real = |file: &str| dir.join(file).canonicalize().map_err(unreadable);
    if !fault.files.is_empty() || fault.file.is_empty() {
        return fault.files.iter().map(|(file, content)| Ok((real(file)?, content.clone()))).collect();
    }
    let source = to_text(&fs::read(dir.join(&fault.file)).map_err(unreadable)?);
    Ok([(real(&fault.file)?, to_bytes(&apply_fault(&source, fault.line, &fault.find, &fault.replace)?))].into())
}

/// Links what the copy of a folder lacks, since a faulty file may include a header that the original does not.
fn link_rest(folder: &Path, copy: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        match symlink(entry.path(), copy.join(entry.file_name())) {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
            _ => {}
        }
    }
    Ok(())
}
