//! The rooms of a project, one for each thread that runs its tests.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, io};

use rayon::prelude::*;
use suitelab_model::{Error, Result};

use super::cells::Cells;
use super::launch::Referee;
use super::layer::Layer;
use super::notices::{FIRST_USE, Notices};
use super::room::Room;
use super::site::Site;
use super::tree;
use crate::builder::in_order;
use crate::private_tmp::{TMP, entries};
use crate::scratch::no_scratch;
use crate::server::{Job, Limits, Run, Server};

/// These tell a test where its tools are, so it gets the user's.
const INHERITED: [&str; 7] =
    ["PATH", "LD_LIBRARY_PATH", "PYTHONPATH", "PERL5LIB", "VIRTUAL_ENV", "CONDA_PREFIX", "USER"];
const FIXED: [(&str, &str); 4] =
    [("LANG", "C.UTF-8"), ("TZ", "UTC0"), ("PYTHONHASHSEED", "0"), ("PYTHONDONTWRITEBYTECODE", "1")];

pub(super) struct Rooms {
    /// The project as its build has left it.
    pristine: PathBuf,
    shown: BTreeSet<String>,
    env: BTreeMap<String, String>,
    free: Mutex<Vec<Room>>,
}

impl Rooms {
    /// The folders in the real /tmp that the `named` texts lead through stay visible.
    pub(super) fn new<'a>(site: &Site, named: impl Iterator<Item = &'a str>) -> Result<Self> {
        let pristine = site.path("pristine");
        tree::copy(&site.built, &pristine, &|path| !path.ends_with(".git")).map_err(no_scratch)?;
        let inherited = INHERITED.into_iter().filter_map(|name| Some((name, env::var(name).ok()?)));
        // Tests get a home of their own, so Python is told where the user's packages are.
        let python = env::var("PYTHONUSERBASE").or(env::var("HOME").map(|home| home + "/.local")).ok();
        let all = inherited
            .chain(python.map(|base| ("PYTHONUSERBASE", base)))
            .chain(FIXED.map(|(name, value)| (name, value.into())));
        let env: BTreeMap<String, String> = all.map(|(name, value)| (name.to_owned(), value)).collect();
        let mut shown: BTreeSet<String> = named.flat_map(|text| entries(text, TMP)).collect();
        shown.extend(env.values().map(|value| &**value).chain(site.place.to_str()).flat_map(|text| entries(text, TMP)));
        shown.retain(|name| site.is_mounted() && Path::new(TMP).join(name).is_dir());
        Ok(Self { pristine, shown, env, free: Mutex::default() })
    }

    /// Runs every cell of the jobs, and returns them in order.
    pub(super) fn run(&self, site: &Site, server: &Server<'_>, jobs: &[Job<'_>]) -> Result<Vec<Run>> {
        let run = |job| Ok(self.run_watching(site, server, job, &[])?.0);
        let jobs = jobs.par_iter().with_max_len(1).filter(|job| !job.selectors.is_empty());
        Ok(in_order(jobs.map(run))?.into_iter().flatten().collect())
    }

    /// Runs a job, and also returns which of some `files` of the project it uses.
    pub(super) fn run_watching(
        &self,
        site: &Site,
        server: &Server<'_>,
        job: &Job<'_>,
        files: &[&String],
    ) -> Result<(Vec<Run>, Vec<String>)> {
        let launch = job.test.launch.as_deref().ok_or_else(|| Error::system("a project's test has no command"))?;
        let memory_bytes = if site.limits_memory { job.limits.memory_bytes } else { u64::MAX };
        let job = &Job { limits: Limits { memory_bytes, ..job.limits }, selectors: job.selectors.clone(), ..*job };
        let _turn = (!site.is_mounted()).then(|| site.take_turn());
        let mut room = self.take(site, server.program)?;
        let mut run = || -> io::Result<_> {
            room.put_back()?;
            let mut notices = (!files.is_empty()).then(Notices::new).transpose()?;
            if let Some(notices) = &mut notices {
                files.iter().try_for_each(|file| notices.watch(&room.top.join(file), FIRST_USE))?;
            }
            let mut env = self.env.clone();
            env.extend(["TMPDIR", "HOME"].map(|name| (name.to_owned(), room.seen_tmp.clone())));
            let referee = Referee::new(&launch.step.rules);
            let runs = Cells { room: &mut room, server, job, launch, env, referee }.run()?;
            let used = notices.map_or(Ok(BTreeSet::new()), |mut notices| notices.take())?;
            Ok((
                runs,
                files.iter().filter(|file| used.contains(&room.top.join(file))).map(|file| file.to_string()).collect(),
            ))
        };
        let result = run().map_err(cannot_run)?;
        self.free().push(room);
        Ok(result)
    }

    /// A room with a layer in place.
    fn take(&self, site: &Site, list: &Path) -> Result<Room> {
        let found = {
            let mut free = self.free();
            let fitting = free.iter().position(|room| room.list == list).or(free.len().checked_sub(1));
            fitting.map(|at| free.swap_remove(at))
        };
        let mut room = found.map_or_else(|| Room::new(site, &self.pristine, &self.shown), Ok).map_err(cannot_run)?;
        if room.list != list {
            room.install(list, Layer::read(list)?).map_err(cannot_run)?;
        }
        Ok(room)
    }

    fn free(&self) -> MutexGuard<'_, Vec<Room>> {
        self.free.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn cannot_run(error: io::Error) -> Error {
    Error::system(format!("cannot run the project's tests: {error}"))
        .help("set TMPDIR to a folder with room for a built copy of the project for each thread, or use fewer threads")
}
