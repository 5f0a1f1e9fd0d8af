//! Globals of a subject that have the name of one of the C library's, as an old program's own `strlen` does.

use std::collections::BTreeSet;
use std::ffi::CString;
use std::path::{Path, PathBuf};
use std::process::Command;

use suitelab_model::{Error, Result};

use crate::build_log::BuildLog;

/// What the runtime takes from the C library. It must not get the subject's, with their probes and mutants.
const OF_THE_RUNTIME: &str = "_exit atexit exit fdopen getcontext makecontext memcmp memcpy memset mkstemp mmap \
                              setcontext sigaction strchr strcmp strcpy strcspn strerror strlen strncmp strrchr strstr \
                              strtoull syscall sysconf";

#[derive(Default)]
pub(crate) struct Namesakes(BTreeSet<String>);

impl Namesakes {
    /// Those that these object files define.
    pub(crate) fn of(log: &BuildLog, objects: &[PathBuf]) -> Result<Self> {
        let listed =
            binutil(log, Command::new("nm").args(["--portability", "--extern-only", "--defined-only"]).args(objects))?;
        let names = listed.lines().filter_map(|line| Some(line.split_once(' ')?.0));
        Ok(Self(names.filter(|name| is_of_the_runtime(name) || is_of_the_c_library(name)).map(String::from).collect()))
    }

    /// With any, a static C library would call the subject's function, which a plain build does not.
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives other names to those that the runtime needs.
    pub(crate) fn rename_in(&self, log: &BuildLog, object: &Path) -> Result<()> {
        let clashing = self.0.iter().filter(|name| is_of_the_runtime(name));
        let options: Vec<String> = clashing.map(|name| format!("--redefine-sym={name}=__sl_own_{name}")).collect();
        if options.is_empty() {
            Ok(())
        } else {
            binutil(log, Command::new("objcopy").args(options).arg(object)).map(drop)
        }
    }
}

fn is_of_the_runtime(name: &str) -> bool {
    OF_THE_RUNTIME.split_whitespace().any(|needed| needed == name)
}

/// Asks the copy that this process has loaded.
fn is_of_the_c_library(name: &str) -> bool {
    // SAFETY: the string ends in a zero byte, and the address is only compared.
    CString::new(name).is_ok_and(|name| !unsafe { libc::dlsym(libc::RTLD_NEXT, name.as_ptr()) }.is_null())
}

fn binutil(log: &BuildLog, command: &mut Command) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let failed = |said: &str| Error::system(format!("{name} failed: {}", said.trim())).help("install GNU binutils");
    let output = log.run(command).map_err(|error| failed(&error.to_string()))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(failed(&String::from_utf8_lossy(&output.stderr))),
    }
}
