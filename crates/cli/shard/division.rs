//! A study's inputs, and how they divide among shards. Every machine works this out alike.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use suitelab_efsm::Model;
use suitelab_experiment::{Shard, Source, Study, TraceSource};
use suitelab_formats::read_dataset;
use suitelab_model::{Dataset, Error, Result};
use suitelab_runner::{Subject as Program, is_of_the_system};

use super::part::{FORMAT_VERSION, Fingerprints, Header, Name, Record, Round};
use super::placement::place;
use super::scripts::scripts;
use crate::measure::Kind;
use crate::study::{Setup, check_folder};

pub(super) enum Input {
    Program(Box<Program>),
    Trace(TraceSource),
    /// A dataset or a model. These are quick to make, so each shard and the merge make their own.
    Dataset(Arc<Dataset>),
}

pub(crate) struct Division {
    pub setup: Setup,
    /// Where the parts are. It lies beside the results, which then hold just what a local run writes.
    pub folder: PathBuf,
    /// One for each of the study's sources.
    pub(super) inputs: Vec<Input>,
    weights: Vec<u128>,
    digests: Vec<OnceLock<Result<String>>>,
    study_digest: String,
    scripts: Fingerprints,
}

impl Division {
    pub(crate) fn new(setup: Setup) -> Result<Self> {
        let study = &setup.study;
        suitelab_report::check(study)?;
        let inputs: Vec<_> = study.sources.par_iter().map(|source| Input::read(study, source)).collect();
        let inputs: Vec<Input> = inputs.into_iter().collect::<Result<_>>()?;
        let folder = match setup.out.file_name() {
            Some(_) => setup.out.with_added_extension("parts"),
            None => setup.out.join("study.parts"),
        };
        Ok(Self {
            folder,
            weights: inputs.iter().zip(&study.sources).map(|(input, source)| input.weight(source)).collect(),
            digests: inputs.iter().map(|_| OnceLock::new()).collect(),
            study_digest: study_digest(study)?,
            scripts: scripts(study),
            inputs,
            setup,
        })
    }

    pub(crate) fn path(&self, name: Name) -> PathBuf {
        self.folder.join(name.to_string())
    }

    /// For each source, the shards that work on it.
    pub(super) fn groups(&self, count: usize) -> Vec<Vec<usize>> {
        let mut groups = vec![(0..count).collect(); self.inputs.len()];
        let kinds: [fn(&Input) -> bool; 2] = [|it| matches!(it, Input::Program(_)), |it| matches!(it, Input::Trace(_))];
        for is_of_kind in kinds {
            let members: Vec<usize> = (0..self.inputs.len()).filter(|&at| is_of_kind(&self.inputs[at])).collect();
            let placed = place(&members.iter().map(|&at| self.weights[at]).collect::<Vec<_>>(), count);
            members.into_iter().zip(placed).for_each(|(at, group)| groups[at] = group);
        }
        groups
    }

    /// The sources that a shard works on, each with the shard's place among all that do.
    pub(super) fn shares_of(&self, shard: Shard) -> Vec<(usize, Shard)> {
        let share = |(at, group): (usize, Vec<usize>)| {
            Some((at, Shard::new(group.iter().position(|&member| member == shard.index())?, group.len())?))
        };
        self.groups(shard.count().get()).into_iter().enumerate().filter_map(share).collect()
    }

    /// The programs whose mutants several shards run.
    pub(super) fn divided(&self, count: usize) -> Vec<usize> {
        let groups = self.groups(count);
        (0..groups.len()).filter(|&at| matches!(self.inputs[at], Input::Program(_)) && groups[at].len() > 1).collect()
    }

    pub(crate) fn has_second_round(&self, count: usize) -> bool {
        !self.divided(count).is_empty()
    }

    /// What all parts of this run have in common.
    pub(super) fn header(&self, name: Name) -> Header {
        Header {
            format_version: FORMAT_VERSION,
            suitelab: format!("{} ({})", env!("CARGO_PKG_VERSION"), env!("CODE_DIGEST")),
            name,
            study: self.study_digest.clone(),
            scripts: self.scripts.clone(),
            seed: self.setup.study.seed,
            subjects: self.setup.study.sources.iter().map(|source| source.name.clone()).collect(),
            inputs: BTreeMap::new(),
            compilers: BTreeMap::new(),
            basis: None,
        }
    }

    /// A source as it is now, without a program's files.
    pub(super) fn record(&self, at: usize, share: Shard) -> Result<Record> {
        let digest = self.digests[at].get_or_init(|| match &self.inputs[at] {
            Input::Program(program) => Ok(program.digest()),
            Input::Trace(_) => digest_file(&self.setup.study.sources[at].path),
            Input::Dataset(dataset) => {
                let mut hasher = BufWriter::new(blake3::Hasher::new());
                write!(hasher, "{dataset:?}").and_then(|()| hasher.flush()).map_err(Error::system)?;
                Ok(hasher.get_ref().finalize().to_string())
            }
        });
        Ok(Record { share, digest: digest.clone()?, files: BTreeMap::new() })
    }

    /// A digest of the first round's parts.
    pub(super) fn basis(&self, count: usize) -> Result<String> {
        let digests = Name::all(Round::First, count).map(|name| digest_file(&self.path(name)));
        Ok(blake3::hash(digests.collect::<Result<String>>()?.as_bytes()).to_string())
    }
}

impl Input {
    fn read(study: &Study, source: &Source) -> Result<Self> {
        if let Some(trace) = &source.trace {
            File::open(&source.path).map_err(|error| unreadable(&source.path, &error))?;
            return Ok(Self::Trace(trace.clone()));
        }
        check_folder(source).map_err(|error| error.at(study.file.path(), source.line))?;
        Ok(match source.is_program.then(|| Kind::of(&source.path)).transpose()? {
            Some(Kind::Program) => Self::Program(Program::load(&source.path)?.into()),
            Some(Kind::Model(folder)) => Self::Dataset(Model::load(folder)?.measure()?.into()),
            None => Self::Dataset(read_dataset(&source.path)?.into()),
        })
    }

    /// A guess at the work, beside others of its kind, that needs no compiler.
    fn weight(&self, source: &Source) -> u128 {
        let bytes = |path: &Path| path.metadata().map_or(0, |file| u128::from(file.len()));
        let Self::Program(program) = self else { return bytes(&source.path) };
        let files: BTreeSet<&Path> = program.sources.iter().chain(&program.files).map(Path::new).collect();
        let own = files.into_iter().filter(|file| !is_of_the_system(file));
        own.map(|file| bytes(&program.dir.join(file))).sum::<u128>() * program.tests.len() as u128
    }
}

/// It leaves out `[slurm]`, so that asking for more time keeps the finished parts.
fn study_digest(study: &Study) -> Result<String> {
    let mut keys: toml::Table = study.file.parse()?;
    let suites: Vec<_> = study.suite_files().flat_map(|(_, files)| files.texts()).collect();
    keys.insert("suites' files".into(), blake3::hash(format!("{suites:?}").as_bytes()).to_string().into());
    keys.retain(|key, _| key != "slurm");
    Ok(blake3::hash(keys.to_string().as_bytes()).to_string())
}

fn digest_file(path: &Path) -> Result<String> {
    let digest = File::open(path).and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize()));
    digest.map(|digest| digest.to_string()).map_err(|error| unreadable(path, &error))
}

fn unreadable(path: &Path, error: &std::io::Error) -> Error {
    Error::input(format!("cannot read it: {error}")).in_file(path).help("paths are relative to the study's file")
}
