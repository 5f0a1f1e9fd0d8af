//! The C that measures a project: the keeper, the runtime, and the choice of cases.

use std::fs;
use std::path::{Path, PathBuf};

use suitelab_analysis::Probes;
use suitelab_model::Result;

use super::frameworks::WRAPPED;
use super::site::OWN;
use crate::build_log::BuildLog;
use crate::compiler::{Compiler, no_runtime, run};
use crate::runtime::PLUMBING;
use crate::scratch::no_scratch;

const CELL: &str = include_str!("support/cell.h");

/// The runtime's library, in suitelab's folder of the copy.
pub(super) const LIBRARY: &str = "runtime.so";

pub(super) struct Support {
    pub(super) keeper: PathBuf,
    pub(super) runtime: PathBuf,
    /// For each of [`WRAPPED`], the object that takes its calls.
    pub(super) choosers: Vec<PathBuf>,
    /// The compiler's command.
    pub(super) compiler: Vec<String>,
}

impl Support {
    pub(super) fn keeper(compiler: &Compiler, folder: &Path, log: &BuildLog) -> Result<PathBuf> {
        let code = [&PLUMBING.concat(), CELL, include_str!("support/keeper.c")].concat();
        compile(compiler.identity().0, &code, &[], folder.join("keeper"), log)
    }

    pub(super) fn new(compiler: &Compiler, keeper: PathBuf, place: &Path, log: &BuildLog) -> Result<Self> {
        let compiler = compiler.identity().0.to_vec();
        let object = |name: &str, definition: String, code: &str| {
            let code = format!("#define {definition}\n{CELL}{code}");
            compile(&compiler, &code, &["-c"], keeper.with_file_name(format!("{name}.o")), log)
        };
        let cell = place.join(OWN).join("cell").into_os_string().into_encoded_bytes();
        let spelled: String = cell.iter().map(|byte| format!("\\{byte:03o}")).collect();
        let runtime = object("runtime", format!("CELL_PATH \"{spelled}\""), include_str!("support/runtime.c"))?;
        let choosers = WRAPPED.iter().map(|name| object(name, format!("WRAP_{name}"), include_str!("support/cases.c")));
        Ok(Self { choosers: choosers.collect::<Result<_>>()?, runtime, compiler, keeper })
    }

    /// The probes' part of the runtime, as an object that is named after its content.
    pub(super) fn probes(&self, probes: &Probes, log: &BuildLog) -> Result<PathBuf> {
        let code = Probes::RUNTIME.to_owned() + &probes.tables_in_c();
        let object = self.keeper.with_file_name(format!("{}.o", blake3::hash(code.as_bytes())));
        compile(&self.compiler, &code, &["-c"], object, log)
    }
}

fn compile(compiler: &[String], code: &str, flags: &[&str], output: PathBuf, log: &BuildLog) -> Result<PathBuf> {
    let source = output.with_extension("c");
    fs::write(&source, code).map_err(no_scratch)?;
    let mut command = Compiler::command_of(compiler);
    command.args(["-O2", "-w", "-fPIC", "-x", "c"]).args(flags).arg(source).arg("-o").arg(&output);
    run(log, &mut command)?.map(|_| output).map_err(|rejection| no_runtime(&rejection))
}
