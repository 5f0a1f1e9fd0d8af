"""A reduced list, exported and run as docs/runners.md says."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import gcov
from measured import Dataset
from processes import limited, tool
from suites import FIRST_RUN_SECONDS, GoogleTest, Suite
from trees import Tree


@dataclass(frozen=True)
class Reduced:
    format: str
    tests: int
    passed: bool
    ran: set[gcov.Place]


def runs(suitelab: Path, dataset: Dataset, tree: Tree, suite: Suite) -> Iterator[Reduced]:
    """One for each format that can run all of the package's tests."""
    root, chosen = tree.root, tree.root / "chosen"
    reduce: list[str | Path] = [
        suitelab,
        "reduce",
        dataset.folder,
        "--technique",
        "greedy",
        "--criteria",
        "line,branch",
    ]
    count = len(tool(reduce, root).splitlines())
    scripts = {"sh": f'sh "{chosen}"'}
    if all(row["ctest"] for row in dataset.tests.values()):
        scripts["ctest"] = f'cd build && ctest --tests-from-file "{chosen}"'
    if isinstance(suite, GoogleTest):
        scripts["gtest"] = f'cd {suite.folder} && "{root / suite.program}" --gtest_filter="$(cat "{chosen}")"'
    for name, script in scripts.items():
        tree.restore()
        chosen.write_text(tool([*reduce, "--format", name], root))
        run = limited(["sh", "-c", script], root, FIRST_RUN_SECONDS)
        yield Reduced(name, count, run.passed, gcov.take_counts(root))
