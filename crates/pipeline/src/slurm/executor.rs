//! Submitting a study's jobs, and following them to their end.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use suitelab_formats::{Files, decode_text};
use suitelab_model::words::{counted, shell_word};
use suitelab_model::{Error, Result};

use super::queue::{COMPLETED, Queue, Task};
use super::watch::{Notice, Stop, Watcher};
use crate::Engine;
use crate::folder::Tally;
use crate::shard::{PartName, Round, ShardedRun};

/// An error quotes this many lines of this many logs.
const QUOTED: (usize, usize) = (12, 3);
/// A shared file system may show another machine's file this many seconds late.
const FILE_LAG: usize = 90;

struct Executor<'a> {
    sharded: &'a ShardedRun,
    queue: Queue,
    logs: PathBuf,
    watcher: &'a Watcher<'a>,
}

/// The parts that one job array makes.
struct Array {
    job: String,
    names: Vec<PartName>,
}

/// Submits the shards whose parts are missing and the merge, as the study's `[slurm]` table asks, and waits for them.
/// The jobs run `suitelab`, which is the path of that command on the nodes.
pub fn execute(sharded: &ShardedRun, suitelab: &Path, engine: &Engine, watcher: &Watcher) -> Result<Tally, Stop> {
    if let Some(name) = sharded.run.study.techniques.iter().find_map(|technique| technique.custom.as_ref()) {
        let error = Error::input(format!("the jobs run the suitelab command, which lacks the technique \"{name}\""));
        return Err(error.help("submit your own program, and let it call ShardedRun::execute for each shard").into());
    }
    let logs = sharded.folder.join("logs");
    Files::check_writable(&sharded.run.out)?;
    Files::check_writable(&logs)?;
    let unusable = |error| Error::system(error).in_file(&sharded.folder).help("choose another --out");
    let logs = fs::create_dir_all(&logs).and_then(|()| logs.canonicalize()).map_err(unusable)?;
    if logs.to_str().is_none_or(|path| path.contains('\\')) {
        let error = Error::input("Slurm cannot write logs to a path that has a backslash or is not UTF-8");
        return Err(error.in_file(&logs).help("choose another --out").into());
    }
    let mut executor = Executor { sharded, queue: Queue::new(&logs, &sharded.run.study.slurm), logs, watcher };
    let earlier = executor.queue.tasks()?.iter().filter(|task| !task.has_ended()).count();
    if earlier > 0 {
        (watcher.notify)(Notice::EarlierRun { tasks: earlier });
        watcher.wait(&executor.queue, "earlier run", earlier, |_| true)?;
    }
    let rounds = executor.missing()?;
    let (arrays, merge) = executor.submit(rounds, suitelab, engine).inspect_err(|_| drop(executor.queue.cancel()))?;
    arrays.iter().try_for_each(|array| executor.follow(array))?;
    executor.follow_merge(&merge).inspect(|_| executor.queue.forget())
}

impl Executor<'_> {
    /// The parts to make, by round. Outdated ones are removed, so that a part which is there is a finished one.
    fn missing(&self) -> Result<Vec<Vec<PartName>>> {
        let (sharded, count) = (self.sharded, self.sharded.run.study.slurm.shards);
        let (outdated, foreign): (Vec<_>, Vec<_>) =
            sharded.strays(count).into_iter().partition(|flaw| PartName::of_file(&flaw.file).is_some());
        sharded.refuse(&foreign)?;
        let first = sharded.flaws(Round::First, count)?;
        // After an upgrade, the compiler or library that most parts have may be the one that is gone.
        let mut rounds: Vec<Vec<PartName>> = vec![match first.iter().any(|flaw| flaw.is_of_tools) {
            true => PartName::all(Round::First, count).collect(),
            false => first.iter().filter_map(|flaw| flaw.remake).collect(),
        }];
        if sharded.has_second_round(count) {
            rounds.push(match first.is_empty() {
                true => sharded.flaws(Round::Second, count)?.iter().filter_map(|flaw| flaw.remake).collect(),
                false => PartName::all(Round::Second, count).collect(),
            });
        }
        for flaw in outdated.iter().chain(&first).filter(|flaw| sharded.folder.join(&flaw.file).exists()) {
            (self.watcher.notify)(Notice::Outdated { file: flaw.file.clone(), problem: flaw.problem.clone() });
        }
        outdated.iter().try_for_each(|flaw| remove(&sharded.folder.join(&flaw.file)))?;
        for &name in rounds.iter().flatten() {
            remove(&sharded.path(name))?;
            remove(&self.log(name))?;
        }
        rounds.retain(|names| !names.is_empty());
        Ok(rounds)
    }

    /// Submits everything at once, so that the study finishes without this process.
    fn submit(
        &mut self,
        rounds: Vec<Vec<PartName>>,
        suitelab: &Path,
        engine: &Engine,
    ) -> Result<(Vec<Array>, String), Stop> {
        let run = &self.sharded.run;
        let settings = &run.study.slurm;
        let program = shell_word(&suitelab.to_string_lossy());
        let logs = self.logs.to_string_lossy().replace('%', "%%");
        let after = |arrays: &[Array]| match arrays.last() {
            Some(array) => vec![format!("--dependency=afterok:{}", array.job), "--kill-on-invalid-dep=yes".into()],
            None => Vec::new(),
        };
        let mut arrays = Vec::new();
        for names in rounds {
            self.watcher.obey_interrupt(&self.queue)?;
            let round = names[0].round;
            let own = vec![format!("--array={}", ranges(&names)), format!("--output={logs}/{}-%a.log", round.stem())];
            let arguments = self.sharded.run_arguments(round, &format!("\"$SLURM_ARRAY_TASK_ID\"/{}", settings.shards));
            let command = format!("{program} {arguments} --jobs {}{}", settings.cpus, engine.arguments());
            let job = self.queue.submit(settings, [own, after(&arrays)].concat(), &command)?;
            (self.watcher.notify)(Notice::Shards { job: job.clone(), round, shards: names.len(), of: settings.shards });
            arrays.push(Array { job, names });
        }
        ["merge.json", "merge.log"].iter().try_for_each(|file| remove(&self.logs.join(file)))?;
        let own = vec![format!("--output={logs}/merge.json"), format!("--error={logs}/merge.log")];
        let command = format!("{program} merge {} --jobs {} --json", run.request.arguments(), settings.cpus);
        let merge = self.queue.submit(settings, [own, after(&arrays)].concat(), &command)?;
        (self.watcher.notify)(Notice::Merge { job: merge.clone() });
        Ok((arrays, merge))
    }

    /// Lets every task of the array end, as their parts serve the next run.
    fn follow(&self, Array { job, names }: &Array) -> Result<(), Stop> {
        let tasks = self.watcher.wait(&self.queue, &format!("job {job}"), names.len(), |task| task.job == *job)?;
        let failure = |&name: &PartName| {
            let task = tasks.iter().find(|task| task.number == Some(number(name)));
            let has_succeeded = task.map_or_else(|| self.sharded.path(name).exists(), |task| task.state == COMPLETED);
            let what = format!("shard {} (job {job}_{})", name.shard, number(name));
            (!has_succeeded).then(|| (what, task, self.log(name)))
        };
        let failures: Vec<_> = names.iter().filter_map(failure).collect();
        if failures.is_empty() { Ok(()) } else { Err(self.give_up(&failures).into()) }
    }

    fn follow_merge(&self, job: &str) -> Result<Tally, Stop> {
        let tasks = self.watcher.wait(&self.queue, "merge", 1, |task| task.job == job)?;
        let tally = || serde_json::from_slice::<Tally>(&fs::read(self.logs.join("merge.json")).ok()?).ok();
        let patience = if tasks.iter().any(|task| task.state == COMPLETED) { FILE_LAG } else { 0 };
        for _ in (0..patience).take_while(|_| tally().is_none()) {
            self.watcher.obey_interrupt(&self.queue)?;
            std::thread::sleep(Duration::from_secs(1));
        }
        let log = self.logs.join("merge.log");
        tally().ok_or_else(|| self.give_up(&[(format!("the merge (job {job})"), tasks.first(), log)]).into())
    }

    /// Cancels the jobs that could never start, and names each failed task with its state and its log.
    fn give_up(&self, failures: &[(String, Option<&Task>, PathBuf)]) -> Error {
        let _ = self.queue.cancel();
        let mut message = format!("{} did not finish:", counted(failures.len(), "task"));
        for (at, (what, task, log)) in failures.iter().enumerate() {
            let state = task.map_or("no longer in the queue", |task| &task.state);
            message += &format!("\n  {what}: {state}; its log is {}", log.display());
            let text = fs::read(log).ok().filter(|_| at < QUOTED.1).unwrap_or_default();
            let text = decode_text(&text);
            let lines = text.lines().skip(text.lines().count().saturating_sub(QUOTED.0));
            message.extend(lines.map(|line| format!("\n    {line}")));
        }
        Error::system(message)
            .help("mend the cause, such as `time` or `memory` in [slurm], and run this again; finished parts are kept")
    }

    fn log(&self, name: PartName) -> PathBuf {
        self.logs.join(format!("{}-{}.log", name.round.stem(), number(name)))
    }
}

/// A task of an array has its shard's number.
fn number(name: PartName) -> usize {
    name.shard.index() + 1
}

/// As ranges, since Slurm limits the length of the list.
fn ranges(names: &[PartName]) -> String {
    let runs = names.chunk_by(|&a, &b| number(a) + 1 == number(b));
    runs.map(|run| format!("{}-{}", number(run[0]), number(run[run.len() - 1]))).collect::<Vec<_>>().join(",")
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Error::system(error).in_file(path).help("remove it"))
        }
        _ => Ok(()),
    }
}
