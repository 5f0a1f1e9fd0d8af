//! Compiler arguments as a project writes them, reduced to those that say what the program means.

use std::path::Path;

use super::generated::PRECOMPILED;
use super::paths::relative;

/// Each names an output or a language, in the same word or the next.
const DROPPED_WITH_VALUE: [&str; 7] = ["-o", "-x", "-MF", "-MT", "-MQ", "-MJ", "--serialize-diagnostics"];
/// These choose what the compiler produces.
const DROPPED: &str = "-c -S -E -P -C -CC -v -H -dD -dM -fsyntax-only -emit-llvm -fdirectives-only -frewrite-includes \
                       --coverage -coverage -p -pg -fno-pie -fno-PIE -fno-pic -fno-PIC";
/// How the dropped flags of each kind begin.
const DROPPED_PREFIXES: [&str; 6] = [
    // Optimization
    "-O -flto -fno-lto -ffat-lto -fno-fat-lto -fthinlto -fwhole-program -fvirtual-function-elim -fauto-profile",
    // Debugging and profiling
    "-g -fprofile- -fcs-profile- -fcoverage- -ftest-coverage -fcondition-coverage -fpath-coverage \
     -ffile-prefix-map -fdebug-prefix-map -fmacro-prefix-map",
    // Other outputs
    "-M -Wp,-M -fdeps- -save-temps -ftime- -fstack-usage -fdump- -fopt-info -fcallgraph-info -fsave-optimization-record",
    // Messages
    "-pedantic --pedantic -fanalyzer -fdiagnostics- -fcolor-diagnostics -fansi-escape-codes -fmessage-length \
     -fmax-errors -ferror-limit",
    // Precompiled headers
    "-fpch- -fno-pch-",
    // Modules, which CMake prepares for in every C++20 project
    "-fmodule",
];
/// Every other `-W` switches a warning on, or makes it an error.
const KEPT_W: [&str; 4] = ["-Wno-", "-Wl,", "-Wa,", "-Wp,"];
/// The next word belongs to these, whatever it looks like.
const WITH_VALUE: [&str; 7] = ["-D", "-U", "-Xlinker", "-Xassembler", "-Xpreprocessor", "-Xclang", "-mllvm"];
const WITH_FOLDER: [&str; 5] = ["-I", "-iquote", "-isystem", "-idirafter", "--sysroot="];
/// The compiler searches for their file, unless it is in the working folder.
const WITH_FILE: [&str; 4] = ["-include", "--include=", "-imacros", "-specs="];

/// The arguments to keep of a command that runs in `from`, with their paths starting at `dir`.
pub(super) fn settle(words: &[String], from: &Path, dir: &Path) -> Vec<String> {
    let moved = |option: &str, path: &str| match from.join(path).canonicalize() {
        Ok(real) if from != dir || Path::new(path).is_absolute() => relative(&real, dir),
        // The subject may have a folder of this name, which is not the one that is meant.
        Err(_) if from != dir && WITH_FOLDER.contains(&option) => relative(&from.join(path), dir),
        _ => path.to_owned(),
    };
    let with_path = || WITH_FOLDER.iter().chain(&WITH_FILE).copied();
    let mut kept = Vec::new();
    let mut words = words.iter().map(String::as_str);
    while let Some(word) = words.next() {
        if WITH_VALUE.contains(&word) {
            let value = words.next();
            if word != "-Xclang" || !value.is_some_and(is_dropped) {
                kept.extend([word].into_iter().chain(value).map(str::to_owned));
            }
        } else if with_path().any(|option| option == word) {
            let Some(path) = words.next().map(|path| moved(word, path)) else { break };
            // clang's driver would take a precompiled header that lies beside this one, however old.
            let is_precompiled = PRECOMPILED.iter().any(|kind| dir.join(format!("{path}.{kind}")).exists());
            let past_the_driver = is_precompiled.then_some("-Xpreprocessor");
            kept.extend(
                [past_the_driver, Some(word), past_the_driver, Some(&path)].into_iter().flatten().map(str::to_owned),
            );
        } else if let Some((option, path)) = with_path().find_map(|name| Some((name, word.strip_prefix(name)?))) {
            kept.push(format!("{option}{}", if path.starts_with('-') { path.to_owned() } else { moved(option, path) }));
        } else if DROPPED_WITH_VALUE.contains(&word) {
            words.next();
        } else if !is_dropped(word) {
            kept.push(word.to_owned());
        }
    }
    kept
}

pub(crate) fn is_dropped(word: &str) -> bool {
    let starts = |prefix: &&str| word.starts_with(prefix);
    DROPPED.split_whitespace().any(|dropped| dropped == word)
        || DROPPED_PREFIXES.iter().flat_map(|kind| kind.split_whitespace()).any(|prefix| starts(&prefix))
        || DROPPED_WITH_VALUE.iter().any(starts)
        || (word.starts_with("-W") && !KEPT_W.iter().any(starts))
}
