//! `suitelab run --executor slurm`: each round of shards as a job array, and then the merge.

mod queue;
mod watch;

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use queue::{COMPLETED, Queue, Task};
use suitelab_formats::Files;
use suitelab_model::{Error, Progress, Result};

use crate::measure::Engine;
use crate::output::{Output, counted, shell_word, to_stderr};
use crate::result_folder;
use crate::shard::{Division, Name, Round};

/// An error quotes this many lines of this many logs.
const QUOTED: (usize, usize) = (12, 3);
/// A shared file system may show another machine's file this many seconds late.
const FILE_LAG: usize = 90;

struct Executor<'a> {
    division: &'a Division,
    queue: Queue,
    logs: PathBuf,
    progress: &'a dyn Progress,
}

/// The parts that one job array makes.
struct Array {
    job: String,
    names: Vec<Name>,
}

pub(crate) fn execute(division: &Division, engine: &Engine, progress: &dyn Progress) -> Result<Output> {
    let logs = division.folder.join("logs");
    Files::check_writable(&division.setup.out)?;
    Files::check_writable(&logs)?;
    let unusable = |error| Error::system(error).in_file(&division.folder).help("choose another --out");
    let logs = fs::create_dir_all(&logs).and_then(|()| logs.canonicalize()).map_err(unusable)?;
    if logs.to_str().is_none_or(|path| path.contains('\\')) {
        let error = Error::input("Slurm cannot write logs to a path that has a backslash or is not UTF-8");
        return Err(error.in_file(&logs).help("choose another --out"));
    }
    let mut executor = Executor { division, queue: Queue::new(&logs, &division.setup.study.slurm), logs, progress };
    let earlier = executor.queue.tasks()?.iter().filter(|task| !task.has_ended()).count();
    watch::catch_interrupt();
    if earlier > 0 {
        to_stderr(&format!("waiting for {} of an earlier run; Ctrl-C cancels", counted(earlier, "task")));
        watch::wait(&executor.queue, "earlier run", earlier, |_| true, progress)?;
    }
    let rounds = executor.missing()?;
    let (arrays, merge) = executor.submit(rounds, engine).inspect_err(|_| drop(executor.queue.cancel()))?;
    arrays.iter().try_for_each(|array| executor.follow(array))?;
    executor.follow_merge(&merge).inspect(|_| executor.queue.forget())
}

impl Executor<'_> {
    /// The parts to make, by round. Outdated ones are removed, so that a part which is there is a finished one.
    fn missing(&self) -> Result<Vec<Vec<Name>>> {
        let (division, count) = (self.division, self.division.setup.study.slurm.shards);
        let (outdated, foreign): (Vec<_>, Vec<_>) =
            division.strays(count).into_iter().partition(|flaw| Name::of_file(&flaw.file).is_some());
        division.refuse(&foreign)?;
        let first = division.flaws(Round::First, count)?;
        // After an upgrade, the compiler or library that most parts have may be the one that is gone.
        let mut rounds: Vec<Vec<Name>> = vec![match first.iter().any(|flaw| flaw.is_of_tools()) {
            true => Name::all(Round::First, count).collect(),
            false => first.iter().filter_map(|flaw| flaw.remake).collect(),
        }];
        if division.has_second_round(count) {
            rounds.push(match first.is_empty() {
                true => division.flaws(Round::Second, count)?.iter().filter_map(|flaw| flaw.remake).collect(),
                false => Name::all(Round::Second, count).collect(),
            });
        }
        for flaw in outdated.iter().chain(&first).filter(|flaw| division.folder.join(&flaw.file).exists()) {
            to_stderr(&format!("{} {}", flaw.file, flaw.problem));
        }
        outdated.iter().try_for_each(|flaw| remove(&division.folder.join(&flaw.file)))?;
        for &name in rounds.iter().flatten() {
            remove(&division.path(name))?;
            remove(&self.log(name))?;
        }
        rounds.retain(|names| !names.is_empty());
        Ok(rounds)
    }

    /// Submits everything at once, so that the study finishes without this process.
    fn submit(&mut self, rounds: Vec<Vec<Name>>, engine: &Engine) -> Result<(Vec<Array>, String)> {
        let setup = &self.division.setup;
        let settings = &setup.study.slurm;
        let program = shell_word(&env::current_exe().map_err(Error::system)?.to_string_lossy());
        let logs = self.logs.to_string_lossy().replace('%', "%%");
        let after = |arrays: &[Array]| match arrays.last() {
            Some(array) => vec![format!("--dependency=afterok:{}", array.job), "--kill-on-invalid-dep=yes".into()],
            None => Vec::new(),
        };
        let mut arrays = Vec::new();
        for names in rounds {
            watch::obey_interrupt(&self.queue)?;
            let round = names[0].round;
            let own = vec![format!("--array={}", ranges(&names)), format!("--output={logs}/{}-%a.log", round.stem())];
            let words = self.division.run_words(round, &format!("\"$SLURM_ARRAY_TASK_ID\"/{}", settings.shards));
            let command = format!("{program} {words} --jobs {}{}", settings.cpus, engine.words());
            let job = self.queue.submit(settings, [own, after(&arrays)].concat(), &command)?;
            let what = if round == Round::First { "shards" } else { "shards of the second round" };
            to_stderr(&format!("job {job}: {} of {} {what}", names.len(), settings.shards));
            arrays.push(Array { job, names });
        }
        ["merge.json", "merge.log"].iter().try_for_each(|file| remove(&self.logs.join(file)))?;
        let own = vec![format!("--output={logs}/merge.json"), format!("--error={logs}/merge.log")];
        let command = format!("{program} merge {} --jobs {} --json", setup.words, settings.cpus);
        let merge = self.queue.submit(settings, [own, after(&arrays)].concat(), &command)?;
        to_stderr(&format!("job {merge}: the merge"));
        Ok((arrays, merge))
    }

    /// Lets every task of the array end, as their parts serve the next run.
    fn follow(&self, Array { job, names }: &Array) -> Result<()> {
        let tasks = watch::wait(&self.queue, &format!("job {job}"), names.len(), |it| it.job == *job, self.progress)?;
        let failure = |&name: &Name| {
            let task = tasks.iter().find(|task| task.number == Some(number(name)));
            let has_succeeded = task.map_or_else(|| self.division.path(name).exists(), |task| task.state == COMPLETED);
            let what = format!("shard {} (job {job}_{})", name.shard, number(name));
            (!has_succeeded).then(|| (what, task, self.log(name)))
        };
        let failures: Vec<_> = names.iter().filter_map(failure).collect();
        if failures.is_empty() { Ok(()) } else { Err(self.give_up(&failures)) }
    }

    fn follow_merge(&self, job: &str) -> Result<Output> {
        let tasks = watch::wait(&self.queue, "merge", 1, |task| task.job == job, self.progress)?;
        let tally = || {
            let json: serde_json::Value = serde_json::from_slice(&fs::read(self.logs.join("merge.json")).ok()?).ok()?;
            let warnings: Vec<String> = serde_json::from_value(json["warnings"].clone()).ok()?;
            Some((json["trials"].as_u64()? as usize, json["missing"].as_u64()? as usize, warnings))
        };
        let patience = if tasks.iter().any(|task| task.state == COMPLETED) { FILE_LAG } else { 0 };
        for _ in (0..patience).take_while(|_| tally().is_none()) {
            watch::obey_interrupt(&self.queue)?;
            std::thread::sleep(Duration::from_secs(1));
        }
        let log = self.logs.join("merge.log");
        let Some((all, missing, warnings)) = tally() else {
            return Err(self.give_up(&[(format!("the merge (job {job})"), tasks.first(), log)]));
        };
        Ok(result_folder::closing_lines(all, missing, &self.division.setup.out).with_warnings(warnings))
    }

    /// Cancels the jobs that could never start, and names each failed task with its state and its log.
    fn give_up(&self, failures: &[(String, Option<&Task>, PathBuf)]) -> Error {
        let _ = self.queue.cancel();
        let mut message = format!("{} did not finish:", counted(failures.len(), "task"));
        for (at, (what, task, log)) in failures.iter().enumerate() {
            let state = task.map_or("no longer in the queue", |task| &task.state);
            message += &format!("\n  {what}: {state}; its log is {}", log.display());
            let text = fs::read(log).ok().filter(|_| at < QUOTED.1).unwrap_or_default();
            let text = String::from_utf8_lossy(&text);
            let lines = text.lines().skip(text.lines().count().saturating_sub(QUOTED.0));
            message.extend(lines.map(|line| format!("\n    {line}")));
        }
        Error::system(message)
            .help("mend the cause, such as `time` or `memory` in [slurm], and run this again; finished parts are kept")
    }

    fn log(&self, name: Name) -> PathBuf {
        self.logs.join(format!("{}-{}.log", name.round.stem(), number(name)))
    }
}

/// A task of an array has its shard's number.
fn number(name: Name) -> usize {
    name.shard.index() + 1
}

/// As ranges, since Slurm limits the length of the list.
fn ranges(names: &[Name]) -> String {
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
