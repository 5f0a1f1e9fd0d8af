//! Running batches of cells in a program's fork server.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use serde::Serialize;
use suitelab_model::{Error, Result};
use tracing::info;

use crate::region::Region;
use crate::scratch::{end_with_this_process, no_scratch, scratch_folder};
use crate::{Options, Subject, Test, batch};

pub(crate) const PROGRAM_NAME: &str = "subject";
/// Signals and failed allocations stay what they are without a sanitizer. A leak is no crash.
const SANITIZER_OPTIONS: &str = "detect_leaks=0:allocator_may_return_null=1:handle_segv=0:handle_sigbus=0:\
                                 handle_sigfpe=0:detect_stack_use_after_return=0:quarantine_size_mb=64:color=never";

/// Whether the kernel has Landlock, without which a measured program can change any of the user's files.
pub fn confines_files() -> bool {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag, the call reads no memory and creates nothing.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, std::ptr::null::<u8>(), 0usize, ASK_VERSION) > 0 }
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", content = "code", rename_all = "kebab-case")]
pub enum Ending {
    /// With this status.
    Exited(u64),
    /// By the signal of this number.
    Signaled(u64),
    /// At its limit of steps.
    OverSteps,
    /// At its limit for stdout or for a file.
    OverOutput,
    /// At its limit of time.
    TimedOut,
    /// At its limit of processes.
    OverForks,
    /// A sanitizer found an error.
    Sanitized,
}

impl Ending {
    /// Whether the program ended by itself, and neither a limit nor a sanitizer stopped it.
    pub fn is_own(self) -> bool {
        matches!(self, Self::Exited(_) | Self::Signaled(_))
    }
}

/// What a run may use.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Limits {
    /// Calls, loop iterations and `goto`s.
    pub steps: u64,
    /// Bytes on stdout.
    pub output_bytes: u64,
    /// Time spent computing or sleeping.
    pub millis: u64,
    /// Its calls of `fork`.
    pub forks: u64,
    /// Memory allocated.
    pub memory_bytes: u64,
}

/// One test, on some of the versions that a program holds.
pub(crate) struct Job<'a> {
    pub(crate) test: &'a Test,
    pub(crate) limits: Limits,
    pub(crate) expected: &'a [u8],
    /// The value of `__sl_mutant` in each cell.
    pub(crate) selectors: Vec<u32>,
}

/// What one cell did.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) ending: Ending,
    pub(crate) steps: u64,
    pub(crate) millis: u64,
    pub(crate) forks: u64,
    /// Whether it ended by itself with the expected stdout.
    pub(crate) matches: bool,
    /// Each of these digests is 0 if the cell wrote nothing there.
    pub(crate) stderr_digest: u64,
    pub(crate) files_digest: u64,
    pub(crate) temporary_digest: u64,
    /// Whether it ran in place, and used nothing but its streams, its test's files and a small heap.
    pub(crate) is_simple: bool,
    /// Whether it has learnt nothing from the system that can differ, so that another run would do the same.
    pub(crate) is_determined: bool,
    /// The most memory that one of its processes had, if it was watched.
    pub(crate) peak_bytes: u64,
    /// Whether a project's runner would count it as skipped.
    pub(crate) is_skipped: bool,
    /// This and what follows are empty unless the batch is `full`.
    pub(crate) output: Vec<u8>,
    /// Only its end, unless the batch is `whole`.
    pub(crate) stderr: Vec<u8>,
    /// What the watcher saw; without one, the files that the cell has left, if it has changed any.
    pub(crate) log: Vec<u8>,
    pub(crate) shared: Region,
    /// All that its scratch folder held afterwards, if the batch is `whole`. A folder may be listed twice.
    pub(crate) entries: Vec<Entry>,
}

/// A file, a link or a folder in the scratch folder.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// The digests of its folder's path and of its own.
    pub(crate) folder: u64,
    pub(crate) path: u64,
    /// A digest of all that the oracle compares of it.
    pub(crate) digest: u64,
    pub(crate) mode: u32,
    pub(crate) is_written: bool,
    pub(crate) size: u64,
    pub(crate) name: Vec<u8>,
    pub(crate) content: Vec<u8>,
}

impl Entry {
    /// A folder counts as written as soon as anything in it is, which tells a reader nothing.
    pub(crate) fn is_written_file(&self) -> bool {
        self.is_written && self.mode & libc::S_IFMT != libc::S_IFDIR
    }
}

impl Run {
    /// A run of a project's test, of which only the verdict counts.
    pub(crate) fn of_a_project(ending: Ending) -> Self {
        let [steps, millis, forks, stderr_digest, files_digest, temporary_digest, peak_bytes] = [0; 7];
        let (output, stderr, log, shared, entries) = Default::default();
        Self {
            ending,
            steps,
            millis,
            forks,
            matches: true,
            stderr_digest,
            files_digest,
            temporary_digest,
            is_simple: true,
            is_determined: false,
            peak_bytes,
            is_skipped: false,
            output,
            stderr,
            log,
            shared,
            entries,
        }
    }

    pub(crate) fn passes(&self) -> bool {
        self.ending == Ending::Exited(0)
    }
}

/// How one program is run.
#[derive(Clone, Copy)]
pub(crate) struct Server<'a> {
    pub(crate) program: &'a Path,
    pub(crate) subject: &'a Subject,
    pub(crate) shared_bytes: usize,
    /// Whether runs bring back their output and shared region. Such a batch ends at its first runaway.
    pub(crate) full: bool,
    /// Whether they also bring back all of stderr and their files. See [`Self::show`].
    pub(crate) whole: bool,
    /// Whether cells may share a process, whose memory is restored between them. A project's may share their beginning.
    pub(crate) in_place: bool,
    /// Whether the cells have killed before, and must now show that this shortcut is not the cause.
    pub(crate) confirms: bool,
    /// Whether the stack, the heap and the libraries lie elsewhere than usual.
    pub(crate) moved: bool,
    /// Whether a sanitizer writes its report, and so does not show in the run's ending.
    pub(crate) lets_sanitizer_report: bool,
    /// Whether the cells' system calls are logged. Their endings are then those of the watcher.
    pub(crate) watched: bool,
    /// Whether /tmp is private, where the system allows that.
    pub(crate) isolated: bool,
    /// Whether the program is known to have [no hidden source of chance](crate::chance). No run is determined otherwise.
    pub(crate) has_no_hidden_chance: bool,
}

impl<'a> Server<'a> {
    /// A server that brings back each cell's output.
    pub(crate) fn new(program: &'a Path, subject: &'a Subject, options: &Options) -> Self {
        Self {
            program,
            subject,
            shared_bytes: 0,
            full: true,
            whole: false,
            // A sanitizer's shadow memory is too large to restore.
            in_place: options.in_place && !subject.sanitize,
            confirms: false,
            moved: false,
            lets_sanitizer_report: false,
            watched: false,
            isolated: options.private_tmp,
            has_no_hidden_chance: false,
        }
    }

    /// Runs a job of one cell in a fork, and brings back all that a person may want to see of it.
    pub(crate) fn show(self, job: Job<'_>) -> Result<Run> {
        let (server, job) = (Self { full: true, whole: true, in_place: false, ..self }, [job]);
        let mut run = server.run(&job)?.remove(0);
        if run.ending == Ending::Sanitized {
            run.stderr = Self { lets_sanitizer_report: true, ..server }.run(&job)?.remove(0).stderr;
        }
        Ok(run)
    }

    /// Runs every cell of the jobs, in order, in one server process.
    pub(crate) fn run(&self, jobs: &[Job<'_>]) -> Result<Vec<Run>> {
        let cells: usize = jobs.iter().map(|job| job.selectors.len()).sum();
        if cells == 0 {
            return Ok(Vec::new());
        } else if let Some(project) = self.subject.built() {
            return project.run(self, jobs);
        }
        let mut input = tempfile::tempfile().map_err(no_scratch)?;
        input.write_all(&batch::encode(self, jobs)).map_err(no_scratch)?;
        let folder = scratch_folder()?;
        let mut command = Command::new(self.program);
        command.arg0(PROGRAM_NAME).current_dir(folder.path()).env_clear().stdin(input);
        // The kernel would read and write the program's memory whenever it is interrupted, and end one that has
        // overwritten that place.
        command.env("GLIBC_TUNABLES", "glibc.pthread.rseq=0");
        if self.subject.sanitize {
            command.env("ASAN_OPTIONS", SANITIZER_OPTIONS);
        }
        end_with_this_process(&mut command);
        let output = command.output().map_err(no_scratch)?;
        let runs = output.status.success().then(|| batch::decode(self, &output.stdout)).flatten();
        let ends_at_runaway = |runs: &[Run]| self.full && runs.last().is_some_and(|run| !run.ending.is_own());
        match runs.filter(|runs| runs.len() == cells || ends_at_runaway(runs)) {
            Some(runs) => Ok(runs),
            // In place, a cell that writes out of bounds can damage the runtime that writes the reply.
            None if self.in_place && !self.full && jobs.len() > 1 => {
                Ok(jobs.chunks(1).map(|job| self.run(job)).collect::<Result<Vec<_>>>()?.concat())
            }
            None if self.in_place => {
                info!(
                    subject = self.subject.name,
                    "a cell damaged the fork server, so its batch runs with a fork for each"
                );
                Self { in_place: false, ..*self }.run(jobs)
            }
            None => {
                let said = String::from_utf8_lossy(&output.stderr);
                Err(Error::system(format!("the fork server failed ({}) {}", output.status, said.trim()))
                    .help("run again; if it repeats, check the limits on processes and memory (`ulimit -a`)"))
            }
        }
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests;
