//! Meson's list of tests.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use suitelab_formats::read_text;
use suitelab_model::{Error, Result};

use super::entries::{Entry, SKIP_STATUS};
use super::launch::{Launch, Rules, Step};
use super::site::Site;

/// Where a build folder has it.
pub(super) const LIST: &str = "meson-info/intro-tests.json";

#[derive(Deserialize)]
struct Listed {
    name: String,
    cmd: Vec<String>,
    env: BTreeMap<String, String>,
    workdir: Option<String>,
    timeout: Option<i64>,
    protocol: Option<String>,
}

/// The entries of the build in a folder of the project.
pub(super) fn entries(site: &Site, folder: &str) -> Result<Vec<Entry>> {
    let tests: Vec<Listed> =
        serde_json::from_str(&read_text(&site.built.join(folder).join(LIST))?).map_err(|error| {
            Error::input(format!("cannot read Meson's list of tests in {folder}: {error}"))
                .help("name the test programs with `programs` under [project]")
        })?;
    let entry = |test: Listed| {
        let is_tap = test.protocol.as_deref() == Some("tap");
        let step = Step {
            words: test.cmd,
            folder: test.workdir.unwrap_or_else(|| site.place.join(folder).to_string_lossy().into_owned()),
            env: test.env,
            timeout: test
                .timeout
                .filter(|seconds| *seconds > 0)
                .map(|seconds| Duration::from_secs(seconds.min(86_400) as u64)),
            rules: Rules { is_tap, skip_status: Some(SKIP_STATUS), ..Rules::default() },
        };
        Entry::new(&test.name, Launch { step, ..Launch::default() })
    };
    Ok(tests.into_iter().filter(|test| !test.cmd.is_empty()).map(entry).collect())
}
