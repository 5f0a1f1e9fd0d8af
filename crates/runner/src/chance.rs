//! Whether a program has a source of chance that the engine would not see it use.
//!
//! The engine sees a cell's system calls and its looks at the clock. A cell that has used neither does the same on
//! every run, unless the processor itself tells it a time or a random number.

use std::process::Command;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::builder::Builder;

/// The instructions, and the functions of the standard libraries that use them.
static SOURCES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\t(rdtsc|rdpmc|rdpru|rdrand|rdseed|rdpid|cpuid|lsl|xbegin)|random_device|getcpu|getauxval")
        .expect("valid")
});
const STANDARD_LIBRARIES: [&str; 3] = ["-lm", "-pthread", "-lpthread"];

/// Whether the plain program has none. Other libraries are not looked into, so they may have one.
pub(crate) fn has_no_hidden_chance(builder: &Builder<'_>) -> bool {
    let subject = builder.subject;
    let may_link = |word: &&String| {
        word.starts_with("-l") || word.starts_with("-Wl,") || word.ends_with(".a") || word.ends_with(".o")
    };
    let mut libraries = subject.libs.iter().chain(subject.flags.iter().filter(may_link));
    let mut command = Command::new("objdump");
    command.args(["--disassemble", "--reloc", "--no-show-raw-insn"]).args(builder.linked_objects());
    builder.links_statically()
        && libraries.all(|library| STANDARD_LIBRARIES.contains(&&**library))
        && builder.log.run(&mut command).is_ok_and(|code| code.status.success() && !SOURCES.is_match(&code.stdout))
}
