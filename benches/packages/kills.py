"""The kill matrix against mutants that the package builds and tests itself."""

import random
from dataclasses import dataclass

from measured import Dataset
from patching import Mutant, patch
from processes import Failure
from suites import Jobs, Suite, Test
from trees import Tree

# Weak tests kill few of a random draw, which would then agree with an empty matrix.
LEAST_KILLED = 5


@dataclass
class Agreement:
    mutants: int = 0
    unplaced: int = 0
    cells: int = 0
    killing: int = 0
    differing: int = 0
    unreported: int = 0
    # Cells that differ only because an earlier case of the same process has left something behind.
    inherited: int = 0


def shuffled(dataset: Dataset, valid: list[str], seed: int) -> list[Mutant]:
    rows = {row["mutant"]: row for row in dataset.details("mutants")}
    names = sorted(valid)
    random.Random(seed).shuffle(names)
    return [
        Mutant(name, row["file"], int(row["line"]), int(row["column"]), row["original"], row["replacement"])
        for name, row in ((name, rows[name]) for name in names)
    ]


def compare(
    dataset: Dataset, ids: dict[Test, str], tree: Tree, suite: Suite, original: Jobs, count: int, seed: int
) -> Agreement:
    """Prints each cell that differs. A mutant that does not build differs in all of its cells."""
    kills, total = dataset.matrix("kills"), Agreement()
    killed, killed_so_far = set().union(*kills.rows.values()), 0
    for mutant in shuffled(dataset, kills.columns, seed):
        if total.mutants >= count and (killed_so_far >= LEAST_KILLED or mutant.name not in killed):
            continue
        title = f"{mutant.name} ({mutant.original[:60]} -> {mutant.replacement[:60]})"
        tree.restore()
        if not patch(tree.root, mutant):
            print(f"    passed over, as its place in a macro cannot be told: {title}")
            total.unplaced += 1
            continue
        total.mutants += 1
        killed_so_far += mutant.name in killed
        try:
            tree.build()
        except Failure as failure:
            print(f"    {title} does not build: {failure}")
            total.cells += len(ids)
            total.differing += len(ids)
            continue
        passes = {
            test: passed for job in suite.run(tree.root, original).values() for test, passed in job.passes.items()
        }
        for test, name in ids.items():
            if test not in passes:
                total.unreported += 1
                continue
            total.cells += 1
            total.killing += not passes[test]
            if passes[test] != (mutant.name in kills.rows[name]):
                continue
            limit = max(job.limit() for job in original.values())
            is_inherited = suite.passes_alone(tree.root, test, limit) == (not passes[test])
            total.inherited += is_inherited
            total.differing += not is_inherited
            side = "in the dataset" if passes[test] else "natively"
            print(f"    {title} on {name}: killed only {side}{'; run alone, it agrees' if is_inherited else ''}")
    tree.restore()
    return total
