//! A part, the file that a shard writes: two lines of JSON in gzip, whose checksum shows damage.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use suitelab_experiment::{Shard, ShardTrials};
use suitelab_model::{Error, Result};
use suitelab_runner::ShardKills;

use super::packed::Packed;

pub(super) const FORMAT_VERSION: u32 = 1;
pub(super) const ENDING: &str = ".json.gz";

/// Which work of a shard is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Round {
    /// Measuring, and every trial that can run at once.
    First,
    /// The trials on programs whose mutants the first round divided.
    Second,
}

impl Round {
    /// How the names of its files begin.
    pub(crate) fn stem(self) -> &'static str {
        if self == Self::First { "shard" } else { "trials" }
    }
}

/// Which part this is. It displays as its file's name.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PartName {
    pub round: Round,
    pub shard: Shard,
}

impl PartName {
    pub(crate) fn all(round: Round, count: usize) -> impl Iterator<Item = Self> {
        Shard::all(count).map(move |shard| Self { round, shard })
    }

    pub(crate) fn of_file(file: &str) -> Option<Self> {
        let (stem, shard) = file.strip_suffix(ENDING)?.split_once('-')?;
        let round = [Round::First, Round::Second].into_iter().find(|round| round.stem() == stem)?;
        Some(Self { round, shard: shard.replace("-of-", "/").parse().ok()? }).filter(|name| name.to_string() == file)
    }
}

impl fmt::Display for PartName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}-of-{}{ENDING}", self.round.stem(), self.shard.index() + 1, self.shard.count())
    }
}

/// The digest of each file; none if it is not there.
pub(super) type Fingerprints = BTreeMap<PathBuf, Option<String>>;

/// What a part was made from.
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub format_version: u32,
    pub suitelab: String,
    pub name: PartName,
    pub study: String,
    /// The code and the files of the user's own techniques.
    #[serde(default)]
    pub scripts: Fingerprints,
    pub seed: u64,
    /// All of the study's.
    pub subjects: Vec<String>,
    /// The subjects that it worked on.
    pub inputs: BTreeMap<String, Record>,
    /// The version of each compiler that it used.
    pub compilers: BTreeMap<String, String>,
    /// In the second round, a digest of the first round's parts.
    pub basis: Option<String>,
}

/// One subject as a shard found it.
#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    /// The shard's place among those that work on the subject.
    pub shard: Shard,
    pub digest: String,
    /// What a program's builds and tests read, or looked for.
    pub files: Fingerprints,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Body {
    /// The programs and traces whose first shard this is.
    pub subjects: BTreeMap<String, Packed>,
    /// Its mutants of the programs that several shards measure.
    pub mutants: BTreeMap<String, ShardKills>,
    pub trials: Vec<ShardTrials>,
}

/// The file appears whole or not at all.
pub(super) fn write(path: &Path, header: &Header, body: &Body) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    let write = || -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let file = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
        let mut text = BufWriter::new(GzEncoder::new(file, Compression::fast()));
        serde_json::to_writer(&mut text, header)?;
        writeln!(text)?;
        serde_json::to_writer(&mut text, body)?;
        let file = text.into_inner()?.finish()?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    let unwritable = |error| Error::system(format!("cannot write the part: {error}")).in_file(path);
    write().map_err(|error| unwritable(error).help("free some space, or choose another --out"))
}

/// The part, or else what is wrong with it.
pub(super) fn read(path: &Path) -> Result<(Header, Body), String> {
    fn damaged(_: impl std::error::Error) -> String {
        "is damaged or cut short".into()
    }
    let file = File::open(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => "is missing".into(),
        _ => format!("cannot be read: {error}"),
    })?;
    let (mut text, mut line) = (BufReader::new(MultiGzDecoder::new(file)), String::new());
    text.read_line(&mut line).map_err(damaged)?;
    // The version comes first, as another one may give the other keys other types.
    let header: serde_json::Value = serde_json::from_str(&line).map_err(damaged)?;
    if let Some(version) = header["format_version"].as_u64().filter(|&version| version != u64::from(FORMAT_VERSION)) {
        return Err(format!("has format version {version}, and this suitelab writes {FORMAT_VERSION}"));
    }
    Ok((serde_json::from_value(header).map_err(damaged)?, serde_json::from_reader(text).map_err(damaged)?))
}
