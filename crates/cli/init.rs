//! `suitelab init` and `suitelab schema`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;
use suitelab_experiment::Study;
use suitelab_formats::{Files, TomlFile};
use suitelab_model::words::shell_word;
use suitelab_model::{Error, Result};

use crate::bundled::SUBJECTS;
use crate::output::Output;

const STUDY: &str = "study.toml";
const STARTER: &str = include_str!("starter.toml");

#[derive(Args)]
pub(crate) struct Init {
    /// The folder to write
    folder: PathBuf,
}

impl Init {
    pub(crate) fn execute(&self) -> Result<Output> {
        let schema = suitelab_report::schema();
        let mut files =
            vec![(PathBuf::from(STUDY), STARTER.as_bytes()), ("study.schema.json".into(), schema.as_bytes())];
        for source in Study::parse(TomlFile::new(STUDY, STARTER))?.sources {
            let subject =
                SUBJECTS.get_dir(&source.name).ok_or_else(|| Error::system("a bundled subject is missing"))?;
            files.extend(subject.files().map(|file| (Path::new("subjects").join(file.path()), file.contents())));
        }

        // These files become the user's, so no later run may replace them, and nor does this one.
        Files::check_writable(&self.folder)?;
        if let Some(taken) = files.iter().map(|(path, _)| self.folder.join(path)).find(|path| path.exists()) {
            return Err(Error::input("this file exists already").in_file(taken).help("choose a new folder"));
        }
        for (name, content) in &files {
            let path = self.folder.join(name);
            let written =
                fs::create_dir_all(path.parent().unwrap_or(&self.folder)).and_then(|()| fs::write(&path, content));
            if let Err(error) = written {
                // A part left behind would make the next try fail.
                files.iter().for_each(|(name, _)| drop(fs::remove_file(self.folder.join(name))));
                let error = Error::system(format!("cannot write: {error}")).in_file(&path);
                return Err(error.help("free some space or choose another folder"));
            }
        }
        let study = self.folder.join(STUDY).to_string_lossy().into_owned();
        let next = format!("Run it with: suitelab run {}", shell_word(&study));
        Ok(Output::new(vec![study.clone()], json!({ "study": study })).with_aside(next))
    }
}

pub(crate) fn schema() -> Result<Output> {
    let schema = suitelab_report::schema();
    Ok(Output::new(vec![schema.trim_end().to_owned()], serde_json::from_str(&schema).map_err(Error::system)?))
}
