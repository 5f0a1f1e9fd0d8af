use suitelab_model::{Matrix, Rows, percent};

/// Gives the least and the greatest FDL that the unknown cells of one suite allow.
#[derive(Clone, Debug)]
pub struct FdlRange<'a> {
    /// The cells that are 1, and those that are unknown.
    cells: [&'a Rows; 2],
    /// How many of each the suite has for each fault.
    in_suite: [Vec<u32>; 2],
}

impl<'a> FdlRange<'a> {
    /// There is none where every cell of the matrix is known.
    pub fn new(faults: &'a Matrix, suite: &[usize]) -> Option<Self> {
        let cells = [faults, faults.unknown()?];
        Some(Self { cells, in_suite: cells.map(|cells| cells.select_rows(suite).column_counts()) })
    }

    /// The two ends for a part of the suite. There are none if the suite cannot detect any fault.
    pub fn of(&self, kept: &[usize]) -> Option<[f64; 2]> {
        let [ones, unknown] = self.cells.map(|cells| cells.select_rows(kept).column_counts());
        // The faults that are found and lost at best, and at worst.
        let (mut best, mut worst) = ([0, 0], [0, 0]);
        for fault in 0..ones.len() {
            let (is_found, may_be_found) = (ones[fault] > 0, ones[fault] + unknown[fault] > 0);
            let dropped_detects = self.in_suite[0][fault] > ones[fault];
            let dropped_may_detect = dropped_detects || self.in_suite[1][fault] > unknown[fault];
            best[0] += usize::from(may_be_found);
            best[1] += usize::from(!may_be_found && dropped_detects);
            worst[0] += usize::from(is_found);
            worst[1] += usize::from(!is_found && dropped_may_detect);
        }
        // Where one end has no fault detected, every filling that detects one gives the other end.
        let [least, most] = [best, worst].map(|[found, lost]| percent(lost, found + lost));
        Some([least.or(most)?, most.or(least)?])
    }
}

#[cfg(test)]
mod tests {
    use suitelab_model::{Seed, fdl};

    use super::*;

    #[test]
    fn the_ends_are_those_of_all_ways_to_fill_the_unknown_cells() {
        let mut rng = Seed::new(3).rng();
        for _ in 0..300 {
            // Three tests and three faults; 0 is a miss, 1 a detection and 2 unknown.
            let cells: Vec<usize> = (0..9).map(|_| rng.below(4) % 3).collect();
            let rows = |has: &dyn Fn(usize) -> bool| -> Vec<Vec<u32>> {
                (0..3).map(|test| (0..3).filter(|&fault| has(3 * test + fault as usize)).collect()).collect()
            };
            let faults = Matrix::new(vec![String::new(); 3], rows(&|cell| cells[cell] == 1));
            let faults = faults.with_unknown(rows(&|cell| cells[cell] == 2));
            let (suite, kept) = ([0, 1, 2], Vec::from_iter(0..rng.below(4)));
            let Some(range) = FdlRange::new(&faults, &suite) else { continue };

            let filled = |bits: u32| rows(&|cell| cells[cell] == 1 || cells[cell] == 2 && bits >> cell & 1 == 1);
            let losses = || (0..512).filter_map(|bits| fdl(&Rows::new(3, filled(bits)), &suite, &kept));
            let ends = losses().reduce(f64::min).zip(losses().reduce(f64::max));
            assert_eq!(range.of(&kept), ends.map(Into::into), "{cells:?}, {kept:?}");
        }
    }
}
