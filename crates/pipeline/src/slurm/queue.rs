//! One study's jobs, through `sbatch`, `squeue` and `scancel`.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use suitelab_experiment::Slurm;
use suitelab_model::{Error, Result};

pub(super) const COMPLETED: &str = "COMPLETED";
const FAILURES: [&str; 8] =
    ["BOOT_FAIL", "CANCELLED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"];

/// A job, or one task of an array.
pub(super) struct Task {
    pub job: String,
    pub number: Option<usize>,
    pub state: String,
}

impl Task {
    pub(super) fn has_ended(&self) -> bool {
        self.state == COMPLETED || FAILURES.contains(&self.state.as_str())
    }
}

/// The jobs share a name that comes from their folder, by which a later run finds them too.
pub(super) struct Queue {
    name: String,
    /// Where the jobs are, as `--clusters` takes it; empty for the default cluster.
    clusters: String,
    /// Whether this run has submitted a job, whose cluster the others then go to.
    is_placed: bool,
    /// A file that tells a later run where the jobs are, whatever that run asks for.
    record: PathBuf,
}

impl Queue {
    pub(super) fn new(folder: &Path, settings: &Slurm) -> Self {
        let name = format!("suitelab-{}", &blake3::hash(folder.as_os_str().as_encoded_bytes()).to_hex()[..12]);
        let record = folder.join("cluster");
        let asked = || settings.clusters().map(String::from).or_else(|| env::var("SBATCH_CLUSTERS").ok());
        let clusters = fs::read_to_string(&record).ok().or_else(asked).unwrap_or_default().trim().to_owned();
        Self { name, clusters, is_placed: false, record }
    }

    /// Submits a shell command with further arguments for `sbatch`, and returns the job's id.
    pub(super) fn submit(&mut self, settings: &Slurm, arguments: Vec<String>, command: &str) -> Result<String> {
        let Slurm { partition, account, time, memory, cpus, options, .. } = settings;
        let chosen = [("partition", partition), ("account", account), ("time", time), ("mem", memory)];
        let chosen = chosen.into_iter().filter_map(|(key, value)| Some(format!("--{key}={}", value.as_ref()?)));
        let fixed = ["--parsable", "--ntasks=1", "--open-mode=truncate"].map(String::from);
        let own = [format!("--job-name={}", self.name), format!("--cpus-per-task={cpus}")];
        // Given several clusters, sbatch chooses anew for each job, and a dependency holds only within one.
        let pinned = self.place().filter(|_| self.is_placed);
        let arguments = options.iter().cloned().chain(chosen).chain(fixed).chain(own).chain(pinned).chain(arguments);
        let answer = call("sbatch", arguments, &format!("#!/bin/sh\nexec {command}\n"))?;
        // Sites print notices before the id, and a cluster's name follows it.
        let line = answer.lines().last().unwrap_or_default();
        let (id, cluster) = line.split_once(';').unwrap_or((line, ""));
        let id: u64 =
            id.trim().parse().map_err(|_| Error::system(format!("sbatch gave no job id, but \"{answer}\"")))?;
        if !self.is_placed {
            (self.clusters, self.is_placed) = (cluster.trim().to_owned(), true);
            let unwritable = |error| Error::system(error).in_file(&self.record).help("choose another --out");
            fs::write(&self.record, &self.clusters).map_err(unwritable)?;
        }
        Ok(id.to_string())
    }

    /// Once all jobs have ended, a later run need not ask their cluster.
    pub(super) fn forget(&self) {
        let _ = fs::remove_file(&self.record);
    }

    /// The tasks that wait, run, or ended a short while ago.
    pub(super) fn tasks(&self) -> Result<Vec<Task>> {
        let shown = ["--noheader", "--all", "--array", "--states=all", "--format=%F %K %T"].map(String::from);
        let task = |line: &str| {
            let [job, number, state] = line.split_whitespace().collect::<Vec<_>>().try_into().ok()?;
            Some(Task { job: job.to_owned(), number: number.parse().ok(), state: state.to_owned() })
        };
        let listed = call("squeue", self.filter().chain(shown), "").map_err(|error| match self.record.exists() {
            true if !self.clusters.is_empty() => error.help(format!(
                "check that `sinfo --clusters={}` reaches the cluster; if it is gone, remove {}",
                self.clusters,
                self.record.display()
            )),
            _ => error,
        });
        Ok(listed?.lines().filter_map(task).collect())
    }

    pub(super) fn cancel(&self) -> Result<()> {
        call("scancel", self.filter(), "").map(drop).map_err(|error| error.help(self.how_to_cancel()))
    }

    pub(super) fn how_to_cancel(&self) -> String {
        let place = self.place().map_or(String::new(), |place| format!(" {place}"));
        format!("`scancel --name={}{place}` ends the jobs", self.name)
    }

    fn place(&self) -> Option<String> {
        (!self.clusters.is_empty()).then(|| format!("--clusters={}", self.clusters))
    }

    fn filter(&self) -> impl Iterator<Item = String> {
        // SAFETY: getuid has no preconditions.
        let user = unsafe { libc::getuid() };
        [format!("--name={}", self.name), format!("--user={user}")].into_iter().chain(self.place())
    }
}

fn call(program: &str, arguments: impl IntoIterator<Item = String>, stdin: &str) -> Result<String> {
    let mut command = Command::new(program);
    // In a group of its own, it is not cut short by a Ctrl-C, after which a job could stay unknown.
    command.args(arguments).process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // Users' default filters would hide jobs.
    for (key, _) in env::vars_os() {
        if ["SQUEUE_", "SCANCEL_"].iter().any(|prefix| key.as_encoded_bytes().starts_with(prefix.as_bytes())) {
            command.env_remove(key);
        }
    }
    tracing::debug!("{command:?}");
    let mut child = command.spawn().map_err(|error| {
        Error::input(format!("cannot run {program}: {error}"))
            .help("run this on a machine that submits to Slurm, or leave out --executor")
    })?;
    // One that refuses its arguments reads nothing, and says why below.
    let _ = child.stdin.take().map(|mut pipe| pipe.write_all(stdin.as_bytes()));
    let output = child.wait_with_output().map_err(Error::system)?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let error = Error::system(format!("{program} failed: {}", said.trim()));
        return Err(error.help("check the study's [slurm] table, and that `sinfo` reaches the cluster"));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
