//! The libraries' `tracing` events, on stderr.

use std::fmt;
use std::time::Instant;

use tracing::{Event, Level, Subscriber};
use tracing_subscriber::fmt::FmtContext;
use tracing_subscriber::fmt::format::{FormatEvent, FormatFields, Writer};
use tracing_subscriber::registry::LookupSpan;

/// Shows warnings, and more for each `-v`.
pub(crate) fn show_events(verbosity: u8) {
    let level = match verbosity {
        0 => Level::WARN,
        1 => Level::INFO,
        _ => Level::DEBUG,
    };
    let subscriber = tracing_subscriber::fmt().with_max_level(level).with_writer(std::io::stderr);
    // Otherwise a closed stderr would be reported on stderr, which panics.
    subscriber.log_internal_errors(false).event_format(Line(Instant::now())).init();
}

/// A warning looks like the command's own. Any other event begins with the time since the start.
struct Line(Instant);

impl<S, N> FormatEvent<S, N> for Line
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(&self, context: &FmtContext<'_, S, N>, mut writer: Writer<'_>, event: &Event<'_>) -> fmt::Result {
        if *event.metadata().level() <= Level::WARN {
            write!(writer, "warning:")?;
        } else {
            write!(writer, "[{:7.2} s]", self.0.elapsed().as_secs_f64())?;
        }
        write!(writer, " ")?;
        context.format_fields(writer.by_ref(), event)?;
        writeln!(writer)
    }
}
