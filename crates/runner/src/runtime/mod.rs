//! The fork server, which is linked into every build of a subject.

/// Its source, which is valid as C and as C++.
pub(crate) const RUNTIME: &str = concat!(
    include_str!("base.c"),
    include_str!("batch.c"),
    include_str!("scratch.c"),
    include_str!("limits.c"),
    include_str!("processes.c"),
    include_str!("isolation.c"),
    include_str!("streams.c"),
    include_str!("files_left.c"),
    include_str!("watch.c"),
    include_str!("cell.c"),
    include_str!("stack.c"),
    "#ifdef __x86_64__\n",
    include_str!("memory.c"),
    include_str!("emulation.c"),
    include_str!("intercept.c"),
    "#endif\n",
    include_str!("server.c"),
);

/// The parts that a project's keeper has too.
pub(crate) const PLUMBING: [&str; 4] =
    [include_str!("base.c"), include_str!("limits.c"), include_str!("processes.c"), include_str!("isolation.c")];

/// The calls that intercept.c takes over.
pub(crate) const DIRECT_CALLS: &str = "-Wl,--wrap=__read,--wrap=__write,--wrap=__lseek64,--wrap=__fstat64,--wrap=__open,--wrap=__close_nocancel,--wrap=_exit";
