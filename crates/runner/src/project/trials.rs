//! Single runs of the project as it is, by which its tests are found.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use suitelab_model::Result;

use super::entries::Entry;
use super::launch::Launch;
use super::rooms::Rooms;
use super::site::Site;
use crate::server::{Job, Run, Server};
use crate::{Channels, Conditions, Options, Subject, Test, limits};

/// CTest's own default.
const USUAL_TIMEOUT: Duration = Duration::from_secs(1500);

pub(super) struct Trials<'a> {
    pub(super) subject: &'a Subject,
    pub(super) options: &'a Options,
    pub(super) site: &'a Site,
    pub(super) rooms: &'a Rooms,
    /// The layer without any addition.
    pub(super) plain: &'a Path,
}

impl Trials<'_> {
    /// Runs a launch under an entry's conditions, and also returns which of some `files` it has used.
    pub(super) fn watch(&self, entry: &Entry, launch: &Launch, files: &[&String]) -> Result<(Run, Vec<String>)> {
        let test = &as_test(entry, launch.clone());
        let job =
            Job { test, limits: limits::plain(self.subject, test, self.options), expected: &[], selectors: vec![0] };
        let server = Server { whole: true, ..Server::new(self.plain, self.subject, self.options) };
        let (mut runs, used) = self.rooms.run_watching(self.site, &server, &job, files)?;
        Ok((runs.remove(0), used))
    }

    pub(super) fn run(&self, entry: &Entry, launch: &Launch) -> Result<Run> {
        Ok(self.watch(entry, launch, &[])?.0)
    }
}

pub(super) fn as_test(entry: &Entry, launch: Launch) -> Test {
    let timeout = Some(launch.step.timeout.unwrap_or(USUAL_TIMEOUT));
    let conditions = Conditions {
        timeout,
        memory_bytes: entry.conditions.memory_bytes,
        oracle: Some(Channels::VERDICT),
        ..Conditions::default()
    };
    Test { name: entry.name.clone(), launch: Some(Arc::new(launch)), conditions, line: 1, ..Test::default() }
}
