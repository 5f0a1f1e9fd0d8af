//! Running one test of a project on some of the versions in a layer.
//!
//! A mutant does what the original does until its site is reached. So the original runs once and waits at each site,
//! where a copy of the process goes on as each mutant. A cell that cannot begin in this way is a command of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use super::cell_file::{Field, WANTED};
use super::keeper::{Order, Reply, Start};
use super::launch::{Launch, Referee, Step};
use super::room::Room;
use crate::region::Region;
use crate::server::{Ending, Job, Run, Server};

/// This selects no mutant, so that a copy goes on as the original.
const NO_MUTANT: u32 = u32::MAX;

pub(super) struct Cells<'a> {
    pub(super) room: &'a mut Room,
    pub(super) server: &'a Server<'a>,
    pub(super) job: &'a Job<'a>,
    pub(super) launch: &'a Launch,
    /// The variables that every command has.
    pub(super) env: BTreeMap<String, String>,
    pub(super) referee: Referee<'a>,
}

/// What is left of an original that mutants were split from.
enum Trunk {
    Ended(Box<Run>),
    /// A copy has taken it along.
    Lost,
}

impl Cells<'_> {
    pub(super) fn run(&mut self) -> io::Result<Vec<Run>> {
        let mut pending: BTreeSet<u32> = self.job.selectors.iter().copied().filter(|&mutant| mutant != 0).collect();
        let mut done = BTreeMap::new();
        // Only the schemata have sites to wait at.
        let may_split = self.server.in_place && self.server.shared_bytes > 0 && self.launch.setup.is_empty();
        while may_split && pending.len() > 1 {
            let before = pending.len();
            if let Trunk::Ended(run) = self.split_off(&mut pending, &mut done)? {
                done.insert(0, *run);
                break;
            } else if pending.len() == before {
                break;
            }
        }
        self.job
            .selectors
            .iter()
            .map(|selector| done.remove(selector).map_or_else(|| self.alone(*selector), Ok))
            .collect()
    }

    fn begin(&mut self, selector: u32) -> io::Result<()> {
        self.room.put_back()?;
        self.room.cell.reset(self.server.shared_bytes)?;
        self.room.cell.set(Field::Mutant, selector.into())?;
        self.room.cell.set(Field::StepLimit, self.job.limits.steps)
    }

    fn start(&mut self, step: &Step, leaves_processes: bool) -> io::Result<Reply> {
        self.room.cut_output(0)?;
        let env = self.env.iter().chain(&step.env).collect();
        let start = Start { folder: &step.folder, words: &step.words, env, moved: self.server.moved, leaves_processes };
        self.room.keeper.order(Order::Start(start), self.job.limits)
    }

    fn alone(&mut self, selector: u32) -> io::Result<Run> {
        self.begin(selector)?;
        let (launch, mut millis) = (self.launch, 0);
        for step in &launch.setup {
            let reply = self.start(step, true)?;
            let run = self.finish(&reply, &Referee::new(&step.rules))?;
            if !run.passes() {
                return self.room.keeper.order(Order::Stop, self.job.limits).map(|_| run);
            }
            millis += run.millis;
        }
        self.room.cell.choose(&launch.choice)?;
        let reply = self.start(&launch.step, false)?;
        let run = self.finish(&reply, &self.referee)?;
        Ok(Run { millis: millis + run.millis, ..run })
    }

    /// Runs the original, and from it each pending mutant that can be split off.
    fn split_off(&mut self, pending: &mut BTreeSet<u32>, done: &mut BTreeMap<u32, Run>) -> io::Result<Trunk> {
        self.begin(0)?;
        let mut region = vec![0; self.server.shared_bytes];
        pending.iter().for_each(|&mutant| region[mutant as usize - 1] = WANTED);
        self.room.cell.write_region(&region)?;
        self.room.cell.choose(&self.launch.choice)?;
        let mut reply = self.start(&self.launch.step, false)?;
        while let (None, Some(process)) = (reply.ending, reply.waiting) {
            if self.room.is_unchanged()?
                && let Some(files) = self.room.files_in_reading(process)?
            {
                let first = self.room.cell.get(Field::First)? as u32 + 1;
                let site = first..first + self.room.cell.get(Field::Count)? as u32;
                let mut mutants: Vec<u32> = pending.range(site).copied().collect();
                // A test can tell a copy from the original, by its process id for one.
                if self.server.confirms {
                    mutants.insert(0, NO_MUTANT);
                }
                for mutant in mutants {
                    let (run, is_waiting) = self.copy(mutant, files > 0)?;
                    let is_faithful = mutant != NO_MUTANT || run.as_ref().is_some_and(Run::passes);
                    done.extend(run.filter(|_| pending.remove(&mutant)).map(|run| (mutant, run)));
                    if !is_waiting {
                        return Ok(Trunk::Lost);
                    } else if !is_faithful {
                        break;
                    }
                }
            }
            self.room.cell.set(Field::Mutant, 0)?;
            reply = self.room.keeper.order(Order::Resume, self.job.limits)?;
        }
        Ok(Trunk::Ended(self.finish(&reply, &self.referee)?.into()))
    }

    /// Runs a copy of the waiting original as a mutant. Also returns whether the original still waits.
    fn copy(&mut self, mutant: u32, reads_files: bool) -> io::Result<(Option<Run>, bool)> {
        let (steps, printed) = (self.room.cell.get(Field::Steps)?, self.room.output_bytes()?);
        let other_steps = self.room.cell.get(Field::OtherSteps)?;
        self.room.cell.set(Field::Mutant, mutant.into())?;
        let mut reply = self.room.keeper.order(Order::Split, self.job.limits)?;
        let run = reply.ending.map(|_| self.finish(&reply, &self.referee)).transpose()?;
        self.room.cell.set(Field::Steps, steps)?;
        self.room.cell.set(Field::OtherSteps, other_steps)?;
        self.room.cell.set(Field::OverSteps, 0)?;
        self.room.cut_output(printed)?;
        // A file that is put back is a new one, and the original would go on reading what the copy has changed.
        if reads_files && !self.room.is_unchanged()? {
            reply = self.room.keeper.order(Order::Stop, self.job.limits)?;
        }
        self.room.put_back()?;
        Ok((run, reply.waiting.is_some()))
    }

    fn finish(&self, reply: &Reply, referee: &Referee<'_>) -> io::Result<Run> {
        let cell = &self.room.cell;
        let ending = reply.ending.filter(|_| cell.get(Field::OverSteps).is_ok_and(|is_over| is_over == 0));
        let ending = ending.unwrap_or(Ending::OverSteps);
        let is_read = self.server.whole || referee.reads_output(ending);
        let output = if is_read { self.room.output()? } else { Vec::new() };
        let run = Run::of_a_project(referee.verdict(ending, &output));
        Ok(Run {
            steps: cell.get(Field::Steps)? + cell.get(Field::OtherSteps)?,
            millis: reply.millis,
            is_skipped: referee.is_skipped(ending, &output),
            shared: if self.server.full {
                Region::of(&cell.region(self.server.shared_bytes)?)
            } else {
                Region::default()
            },
            // What a test that passes prints has times in it, and is nothing that a result may depend on.
            output: if self.server.whole || (self.server.full && !run.passes()) { output } else { Vec::new() },
            ..run
        })
    }
}
