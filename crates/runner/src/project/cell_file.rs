//! The file that suitelab shares with every process of a test. support/cell.h holds the other end.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

pub(super) const NAME_BYTES: usize = 4000;
const NAME_START: u64 = 96;
const REGION_START: u64 = 4096;
/// In the region, this marks a mutant at whose site the original is to wait.
pub(super) const WANTED: u8 = 2;
/// The original rewinds its files below this number after each copy.
pub(super) const OPEN_FILES: u32 = 16;

/// The words at the file's start.
#[derive(Clone, Copy)]
pub(super) enum Field {
    Mutant,
    Steps,
    StepLimit,
    OverSteps,
    RegionBytes,
    First,
    Count,
    Choice,
    Namesakes,
    OtherSteps,
}

/// Which cases a program of Unity or cmocka runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Choice {
    #[default]
    All,
    /// It lists them instead.
    None,
    /// With how many cases of that name come before it.
    Named(String, usize),
}

pub(super) struct CellFile(File);

impl CellFile {
    pub(super) fn create(path: &Path) -> io::Result<Self> {
        let file = File::options().read(true).write(true).create_new(true).open(path)?;
        file.set_len(REGION_START).map(|()| Self(file))
    }

    /// Zeroes all, for a test with a region of so many bytes.
    pub(super) fn reset(&self, region_bytes: usize) -> io::Result<()> {
        self.0.set_len(REGION_START)?;
        self.0.write_all_at(&[0; NAME_START as usize], 0)?;
        self.0.set_len(REGION_START + region_bytes as u64)?;
        self.set(Field::RegionBytes, region_bytes as u64)
    }

    pub(super) fn set(&self, field: Field, value: u64) -> io::Result<()> {
        self.0.write_all_at(&value.to_ne_bytes(), 8 * field as u64)
    }

    pub(super) fn get(&self, field: Field) -> io::Result<u64> {
        let mut word = [0; 8];
        self.0.read_exact_at(&mut word, 8 * field as u64).map(|()| u64::from_ne_bytes(word))
    }

    pub(super) fn choose(&self, choice: &Choice) -> io::Result<()> {
        match choice {
            Choice::All => self.set(Field::Choice, 0),
            Choice::None => self.set(Field::Choice, 1),
            Choice::Named(name, namesakes) => {
                self.set(Field::Namesakes, *namesakes as u64)?;
                self.0.write_all_at(&[name.as_bytes(), &[0]].concat(), NAME_START)?;
                self.set(Field::Choice, 2)
            }
        }
    }

    pub(super) fn write_region(&self, region: &[u8]) -> io::Result<()> {
        self.0.write_all_at(region, REGION_START)
    }

    pub(super) fn region(&self, bytes: usize) -> io::Result<Vec<u8>> {
        let mut region = vec![0; bytes];
        self.0.read_exact_at(&mut region, REGION_START).map(|()| region)
    }
}
