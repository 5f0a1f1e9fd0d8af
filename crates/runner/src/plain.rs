//! The first stage of a measurement: the subject built as it is.

use std::collections::BTreeSet;
use std::path::PathBuf;

use suitelab_analysis::Unit;
use suitelab_model::Result;
use tracing::info;

use crate::builder::Builder;
use crate::faults::files_read;
use crate::inputs::Inputs;

/// The plain build, and the parsed sources that every other build starts from.
pub(crate) struct Plain {
    pub(crate) program: PathBuf,
    pub(crate) units: Vec<Unit>,
    /// The files of each unit.
    pub(crate) included: Vec<BTreeSet<PathBuf>>,
    /// Whether its `main` is in test code.
    pub(crate) is_unit_test: bool,
}

impl Plain {
    /// Builds it, and returns it with the files that it depends on.
    pub(crate) fn build(builder: &mut Builder<'_>) -> Result<(Self, Inputs)> {
        let subject = builder.subject;
        info!(subject = subject.name, sources = subject.sources.len(), "building the plain program");
        let units = builder.units()?;
        let real_files = |unit: &Unit| unit.files().filter(|file| subject.dir.join(file).is_file()).collect();
        let included: Vec<BTreeSet<PathBuf>> = units.iter().map(real_files).collect();
        let is_unit_test = builder.left_out.hold_main(&units);
        if let Some(project) = subject.built() {
            let inputs =
                Inputs::read(&subject.dir, included.iter().flatten().filter(|file| file.is_absolute()).cloned());
            return Ok((Self { program: project.plain.clone(), units, included, is_unit_test }, inputs));
        }
        let read = files_read(builder, &included)?;
        let (program, inputs) = Inputs::with_plain_build(builder, &units, &read)?;
        builder.log.name_program("The plain build", &program);
        Ok((Self { program, units, included, is_unit_test }, inputs))
    }
}
