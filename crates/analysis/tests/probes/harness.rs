use std::fs;
use std::path::Path;
use std::process::Command;

use suitelab_analysis::{Language, Probes, Scope, Unit};
use suitelab_model::Dataset;
use suitelab_model::details::Requirement;

/// A program to measure. Files that end in `.h` are headers.
#[derive(Clone, Copy)]
pub(crate) struct Program<'a> {
    pub(crate) files: &'a [(&'a str, &'a str)],
    pub(crate) compiler: &'a str,
    pub(crate) standard: &'a str,
    pub(crate) functions: &'a [&'a str],
}

pub(crate) const C: Program<'_> = Program { files: &[], compiler: "cc", standard: "-std=gnu89", functions: &[] };
pub(crate) const CPP: Program<'_> = Program { compiler: "c++", standard: "-std=c++17", ..C };

impl Program<'_> {
    pub(crate) fn run(self, source: &str, inputs: &[&str]) -> Measured {
        Program { files: &[(if self.language() == Language::C { "a.c" } else { "a.cpp" }, source)], ..self }
            .measure(inputs)
    }

    fn language(self) -> Language {
        if self.standard.contains("++") { Language::Cpp } else { Language::C }
    }

    fn compile(self, dir: &Path, arguments: &[&str]) -> String {
        let output =
            Command::new(self.compiler).args([self.standard, "-w"]).args(arguments).current_dir(dir).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Also checks that the probed program behaves as the plain one does on every input.
    pub(crate) fn measure(self, inputs: &[&str]) -> Measured {
        let folder = tempfile::tempdir().unwrap();
        let dir = folder.path();
        let write = |name: &str, text: &str| fs::write(dir.join(name), text).unwrap();
        self.files.iter().for_each(|(name, text)| write(name, text));
        let sources: Vec<&str> =
            self.files.iter().map(|(name, _)| *name).filter(|name| !name.ends_with(".h")).collect();
        let scope = Scope { functions: self.functions.iter().map(ToString::to_string).collect(), ..Scope::default() };
        let parse = |name: &&str| Unit::parse(self.compile(dir, &["-E", name]), self.language(), &scope).unwrap();
        let probes = Probes::plan(&sources.iter().map(parse).collect::<Vec<_>>());

        let (preprocessed, plain) = if self.language() == Language::C { ("i", "c") } else { ("ii", "cpp") };
        let mut probed: Vec<String> = (0..sources.len()).map(|unit| format!("probed{unit}.{preprocessed}")).collect();
        probed.iter().enumerate().for_each(|(unit, name)| write(name, &probes.source(unit)));
        probed.push(format!("runtime.{plain}"));
        write(&probed[sources.len()], &(Probes::RUNTIME.to_owned() + include_str!("programs/region.c")));
        self.compile(dir, &probed.iter().map(String::as_str).chain(["-o", "probed"]).collect::<Vec<_>>());
        self.compile(dir, &[&sources[..], &["-o", "plain"]].concat());

        let cover = |input: &&str| {
            write("input", input);
            write("region", &"\0".repeat(probes.shared_bytes()));
            let [plain, probed] = ["plain", "probed"].map(|program| {
                let stdin = fs::File::open(dir.join("input")).unwrap();
                let output = Command::new(dir.join(program)).current_dir(dir).stdin(stdin).output().unwrap();
                (output.status.code(), String::from_utf8(output.stdout).unwrap())
            });
            assert_eq!(probed, plain, "on input {input:?}");
            let region = fs::read(dir.join("region")).unwrap();
            let words = region.as_chunks().0.iter().map(|word| u64::from_ne_bytes(*word));
            probes.decode(&Vec::from_iter(words.enumerate().filter(|(_, word)| *word != 0))).unwrap()
        };
        let mut dataset = Dataset::new(inputs.iter().map(ToString::to_string).collect());
        probes.assemble(&inputs.iter().map(cover).collect::<Vec<_>>(), &mut dataset);
        Measured(dataset)
    }
}

pub(crate) struct Measured(pub(crate) Dataset);

impl Measured {
    pub(crate) fn columns(&self, criterion: &str) -> Vec<&Requirement> {
        self.0.details.requirements.iter().filter(|column| column.criterion == criterion).collect()
    }

    /// Each test's row as zeros and ones.
    pub(crate) fn rows(&self, criterion: &str) -> Vec<String> {
        let matrix = self.0.criterion(criterion).unwrap();
        let row = |test| (0..matrix.width()).map(|column| if matrix.get(test, column) { '1' } else { '0' }).collect();
        (0..matrix.len()).map(row).collect()
    }

    /// What one test covers, each as `line: text`.
    pub(crate) fn covered(&self, criterion: &str, test: usize) -> Vec<String> {
        let columns = self.columns(criterion);
        let row = self.0.criterion(criterion).unwrap().row(test);
        row.iter()
            .map(|column| columns[*column as usize])
            .map(|column| format!("{}: {}", column.line, column.text))
            .collect()
    }
}
