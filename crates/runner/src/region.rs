//! What a run has left in the memory that it shares with the engine: coverage counters, or the marks of the mutants
//! that it has reached.

/// The words that are not zero, each with its index, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Region(pub(crate) Vec<(usize, u64)>);

impl Region {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        let (words, rest) = bytes.as_chunks();
        let last = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0));
        let words = words.iter().chain([&last]).map(|word| u64::from_ne_bytes(*word));
        Self(words.enumerate().filter(|(_, word)| *word != 0).collect())
    }

    /// Its first bytes.
    pub(crate) fn bytes(&self, count: usize) -> Vec<u8> {
        let mut words = vec![[0; 8]; count.div_ceil(8)];
        for (index, word) in self.0.iter().take_while(|(index, _)| *index < count.div_ceil(8)) {
            words[*index] = word.to_ne_bytes();
        }
        let mut bytes = words.into_flattened();
        bytes.truncate(count);
        bytes
    }
}
