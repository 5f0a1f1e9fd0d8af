//! `suitelab completions`.

use clap::{Args, Command};
use clap_complete::Shell;
use serde_json::json;

use crate::output::Output;

#[derive(Args)]
pub(crate) struct Completions {
    /// The shell that will read the script
    shell: Shell,
}

impl Completions {
    pub(crate) fn execute(&self, mut command: Command) -> Output {
        // The generator panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "suitelab", &mut script);
        let script = String::from_utf8_lossy(&script);
        Output::new(vec![script.trim_end().to_owned()], json!({ "script": script }))
    }
}
