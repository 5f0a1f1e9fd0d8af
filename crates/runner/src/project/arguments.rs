//! The words of a compiler's command line.

use suitelab_analysis::Language;

use crate::subject::is_dropped;

/// The next word belongs to these.
const WITH_VALUE: &str = "-o -x -MF -MT -MQ -MJ -I -D -U -L -l -B -T -e -u -z -include -include-pch -imacros -isystem \
                          -iquote -idirafter -iprefix -isysroot -Xlinker -Xclang -Xassembler -Xpreprocessor -mllvm \
                          -target -arch --param --sysroot --serialize-diagnostics -rpath";
/// With one of these, a call makes no object and no program.
const WITHOUT_CODE: [&str; 6] = ["-E", "-S", "-M", "-MM", "-fsyntax-only", "-###"];

/// A word, with the next if that belongs to it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Argument {
    pub(super) word: String,
    pub(super) value: Option<String>,
    /// Its place among the words that the wrapper saw.
    pub(super) number: Option<usize>,
}

impl Argument {
    pub(super) fn group(words: impl IntoIterator<Item = (String, Option<usize>)>) -> Vec<Self> {
        let (mut words, mut arguments) = (words.into_iter(), Vec::new());
        while let Some((word, number)) = words.next() {
            let has_value = WITH_VALUE.split_whitespace().any(|option| option == word);
            let value = has_value.then(|| words.next()).flatten().map(|(value, _)| value);
            arguments.push(Self { word, value, number });
        }
        arguments
    }

    pub(super) fn words(&self) -> impl Iterator<Item = String> {
        [self.word.clone()].into_iter().chain(self.value.clone())
    }

    /// The value of an option such as `-L`, in the same word or the next.
    pub(super) fn value_of(&self, option: &str) -> Option<&str> {
        self.word.strip_prefix(option).and_then(|rest| if rest.is_empty() { self.value.as_deref() } else { Some(rest) })
    }

    pub(super) fn is_file(&self) -> bool {
        !self.word.starts_with('-')
    }

    pub(super) fn makes_no_code(&self) -> bool {
        WITHOUT_CODE.contains(&&*self.word)
    }

    fn is_for_the_linker(&self) -> bool {
        ["-l", "-L", "-Wl,", "-Xlinker", "-shared"].iter().any(|start| self.word.starts_with(start))
    }
}

/// The arguments, with the objects and libraries that `-Wl,` and `-Xlinker` pass on as arguments of their own.
pub(super) fn with_inputs_apart(arguments: Vec<Argument>) -> Vec<Argument> {
    let (mut apart, mut previous) = (Vec::new(), String::new());
    for argument in arguments {
        let (pieces, number): (Vec<&str>, _) = match (argument.word.strip_prefix("-Wl,"), &argument.value) {
            (Some(pieces), _) => (pieces.split(',').collect(), None),
            (None, Some(value)) if argument.word == "-Xlinker" => {
                (vec![value], argument.number.map(|number| number + 1))
            }
            (None, _) => {
                apart.push(argument);
                continue;
            }
        };
        for piece in pieces {
            let is_input = match piece.strip_prefix('-') {
                Some(option) => option.len() > 1 && option.starts_with(['l', 'L']),
                None => (piece.ends_with(".a") || piece.ends_with(".o")) && !previous.ends_with("exclude-libs"),
            };
            apart.push(match is_input {
                true => Argument { word: piece.to_owned(), value: None, number },
                false => Argument { word: "-Xlinker".to_owned(), value: Some(piece.to_owned()), number: None },
            });
            piece.clone_into(&mut previous);
        }
    }
    apart
}

pub(super) fn language_by_name(file: &str) -> Option<Language> {
    match file.rsplit_once('.')?.1 {
        "c" => Some(Language::C),
        "cc" | "cpp" | "cxx" | "c++" | "C" => Some(Language::Cpp),
        _ => None,
    }
}

/// The arguments that say what a source means, and how far it is optimized.
///
/// Some code builds only with optimization, but more than `-O1` would lengthen each build and gain little.
pub(super) fn compile_flags(arguments: &[Argument]) -> Vec<Argument> {
    let (mut kept, mut level) = (Vec::new(), "-O0");
    let mut arguments = arguments.iter().filter(|argument| !argument.is_file() && !argument.is_for_the_linker());
    while let Some(argument) = arguments.next() {
        if let Some(typed) = argument.word.strip_prefix("-O") {
            level = if typed == "0" { "-O0" } else { "-O1" };
        } else if argument.word == "-Xclang" && argument.value.as_deref() == Some("-include-pch") {
            arguments.next();
        } else if argument.word != "-include-pch" && !is_dropped(&argument.word) {
            kept.push(Argument { number: None, ..argument.clone() });
        }
    }
    kept.push(Argument { word: level.to_owned(), value: None, number: None });
    kept
}

/// Those of the [`compile_flags`] that still apply to a preprocessed text.
pub(super) fn after_preprocessing(flags: &[Argument]) -> Vec<String> {
    let (mut flags, mut kept) = (flags.iter(), Vec::new());
    while let Some(flag) = flags.next() {
        let is_done = ["-I", "-D", "-U", "-i", "-Wp,", "-Xpreprocessor", "-finput-charset"];
        if flag.word == "-Xclang" && flag.value.as_deref() == Some("-include") {
            flags.next();
        } else if !is_done.iter().any(|start| flag.word.starts_with(start)) {
            kept.extend(flag.words());
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_source_means_is_kept() {
        let line = "-DA -I x.c -O3 -g -Werror -Wno-error=y -MD -MF a.d -o a.o -c a.c -Xclang -include-pch -Xclang a.pch \
                    -Xclang -include -Xclang a.h -std=c89 -pedantic -fPIC -l m";
        let flags = compile_flags(&Argument::group(line.split_whitespace().map(|word| (word.to_owned(), None))));
        let words: Vec<String> = flags.iter().flat_map(Argument::words).collect();
        assert_eq!(words.join(" "), "-DA -I x.c -Wno-error=y -Xclang -include -Xclang a.h -std=c89 -fPIC -O1");
        assert_eq!(after_preprocessing(&flags).join(" "), "-Wno-error=y -std=c89 -fPIC -O1");
    }
}
