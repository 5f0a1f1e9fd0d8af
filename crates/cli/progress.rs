//! Progress bars on stderr, where that is a terminal.

use std::io::{self, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use suitelab_model::Progress;
use suitelab_runner::printable;

pub(crate) struct Bars(ProgressBar);

impl Bars {
    /// Bars that are not shown leave stderr to a log.
    pub(crate) fn new(are_shown: bool) -> Self {
        let style =
            ProgressStyle::with_template("{msg:40!} {wide_bar} {pos}/{len} {elapsed}").expect("a valid template");
        let bar = if are_shown { ProgressBar::no_length() } else { ProgressBar::hidden() };
        Self(bar.with_style(style).with_finish(ProgressFinish::AndClear))
    }
}

impl Progress for Bars {
    fn start(&self, stage: &str, total: u64) {
        self.0.update(|bar| {
            bar.set_len(total);
            bar.set_pos(0);
        });
        self.0.set_message(stage.to_owned());
        // A project's build is one long step, during which the clock shows that the run is alive.
        self.0.enable_steady_tick(Duration::from_secs(1));
    }

    fn advance(&self, steps: u64) {
        self.0.inc(steps);
    }

    fn tell(&self, line: &str) {
        // A closed stderr must not end the work.
        let _ = self.0.suspend(|| writeln!(io::stderr(), "{}", printable(line.as_bytes())));
    }
}
