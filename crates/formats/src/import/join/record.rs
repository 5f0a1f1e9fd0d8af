//! Which import each table of a dataset came from, so that a table's caveats and notes go when it goes.

use std::collections::BTreeSet;

use suitelab_model::{Dataset, Import};

/// Notes that the tables, and all of the dataset's caveats and provenance, come from one import.
pub(super) fn note(dataset: &mut Dataset, tables: &BTreeSet<String>, format: &str) {
    let import = Import {
        format: format.to_owned(),
        caveats: dataset.caveats.iter().flat_map(|caveat| caveat.lines()).map(String::from).collect(),
        notes: dataset.provenance.keys().cloned().collect(),
    };
    dataset.imports.extend(tables.iter().map(|table| (table.clone(), import.clone())));
}

/// Removes the records of the `replaced` tables, and what came with none of the `kept` ones.
pub(super) fn forget(dataset: &mut Dataset, replaced: &BTreeSet<String>, kept: &BTreeSet<String>) {
    let orphans = |listed: fn(&Import) -> &Vec<String>| {
        let of = |tables: &BTreeSet<String>| -> BTreeSet<String> {
            tables.iter().filter_map(|table| dataset.imports.get(table)).flat_map(listed).cloned().collect()
        };
        &of(replaced) - &of(kept)
    };
    let (caveats, notes) = (orphans(|import| &import.caveats), orphans(|import| &import.notes));
    dataset.caveats.retain(|caveat| !caveat.lines().all(|line| caveats.contains(line)));
    dataset.provenance.retain(|key, _| !notes.contains(key));
    dataset.imports.retain(|table, _| !replaced.contains(table));
}
