/// Hears how far long work has come. It may be called from any thread.
pub trait Progress: Sync {
    /// A stage of `total` steps begins, and the one before it is over.
    fn start(&self, stage: &str, total: u64);

    /// `steps` more steps of the current stage are done.
    fn advance(&self, steps: u64);

    /// A line that the user should see while long work goes on.
    fn tell(&self, _line: &str) {}
}

/// A [`Progress`] that shows nothing.
#[derive(Clone, Copy, Debug)]
pub struct Silent;

impl Progress for Silent {
    fn start(&self, _stage: &str, _total: u64) {}

    fn advance(&self, _steps: u64) {}
}
