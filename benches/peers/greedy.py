"""The greedy techniques as whole processes: beside `wc -w` on corpus flex, and on a million tests beside a tenth."""

from pathlib import Path

import numpy as np
from timing import Bench, Usage, at_most, process

COMMANDS = {
    "additional": "prioritize",
    "cost-additional": "prioritize",
    "greedy": "reduce",
    "gre": "reduce",
    "hgs": "reduce",
    "fast-pw": "prioritize",
}
FEWEST, MOST = 90, 110
# The cost of the dearest test, where the cheapest costs 1.
DEAREST = 1000
# The tests that are generated at once.
CHUNK = 200


def optimize(bench: Bench, technique: str, dataset: Path, rounds: int) -> Usage:
    command = COMMANDS[technique]
    return process(
        [
            bench.suitelab,
            command,
            dataset,
            "--technique",
            technique,
            "--criteria",
            "branch",
        ],
        rounds=rounds,
    )


def beside_wc(bench: Bench) -> None:
    if bench.corpus is None:
        print("flex: skipped, as $SUITELAB_CORPUS names no folder")
        return
    flex, rounds = bench.corpus / "matrices" / "flex", 1 if bench.once else 21
    # The time of wc depends on the locale, so it is run in both and the faster counts.
    counts = [
        process(["wc", "-w", flex / "branch.txt"], rounds=rounds, env={"LC_ALL": it})
        for it in ("C", "C.UTF-8")
    ]
    words = min(usage.cpu_seconds for usage in counts)
    for technique in ("additional", "greedy", "hgs"):
        seconds = optimize(bench, technique, flex, rounds).cpu_seconds
        at_most(
            f"{technique} on flex, {seconds * 1e3:.1f} ms beside wc's {words * 1e3:.1f} ms",
            seconds / words,
            3,
        )


def generate(folder: Path, tests: int, requirements: int) -> Path:
    """Each test covers requirements that are drawn evenly and independently, so that no two tests are alike."""
    rng = np.random.default_rng(2018)
    words = np.array(
        [f"{requirement} " for requirement in range(requirements)], dtype="S8"
    )
    folder.mkdir()
    with (folder / "branch.txt").open("wb") as file:
        for _ in range(tests // CHUNK):
            rows = rng.integers(0, requirements, (CHUNK, MOST + 1))
            rows[np.arange(MOST + 1) >= rng.integers(FEWEST, MOST + 1, (CHUNK, 1))] = -1
            rows.sort()
            cells = words[rows[:, 1:]]
            cells[rows[:, 1:] == rows[:, :-1]] = b""
            lines = np.column_stack([cells, np.full(CHUNK, b"\n")])
            file.write(lines.tobytes().translate(None, b"\0"))
    return folder


def with_costs(dataset: Path, tests: int) -> Path:
    """The same matrix in a folder of its own, with costs whose logarithms are drawn evenly."""
    folder = dataset.with_name(f"{dataset.name}-costs")
    folder.mkdir()
    (folder / "branch.txt").hardlink_to(dataset / "branch.txt")
    costs = DEAREST ** np.random.default_rng(2018).random(tests)
    rows = (f"t{test},{cost:.4f}\n" for test, cost in enumerate(costs, 1))
    (folder / "tests.csv").write_text("test,cost\n" + "".join(rows))
    return folder


def beside_a_tenth(bench: Bench) -> None:
    tests, requirements = (2_000, 2_000) if bench.once else (1_000_000, 100_000)
    whole = generate(bench.scratch / "whole", tests, requirements)
    tenths = {
        "a tenth of the tests": generate(
            bench.scratch / "tests", tests // 10, requirements
        ),
        "a tenth of tests and requirements": generate(
            bench.scratch / "both", tests // 10, requirements // 10
        ),
    }
    costed = {dataset: with_costs(dataset, tests // 10) for dataset in tenths.values()}
    costed[whole] = with_costs(whole, tests)

    def usage(technique: str, dataset: Path, rounds: int) -> Usage:
        folder = costed[dataset] if technique == "cost-additional" else dataset
        return optimize(bench, technique, folder, rounds)

    for technique in COMMANDS:
        large = usage(technique, whole, 1)
        what = f"{technique} on {tests:,} tests, {large.cpu_seconds:.1f} s"
        at_most(f"{what}, memory", large.peak_bytes / 1e9, 4, " GB")
        for name, dataset in tenths.items():
            small = usage(technique, dataset, 1 if bench.once else 3)
            at_most(
                f"  time beside {name}, {small.cpu_seconds:.2f} s",
                large.cpu_seconds / small.cpu_seconds,
                15,
            )
            at_most(f"  memory beside {name}", large.peak_bytes / small.peak_bytes, 15)


def run(bench: Bench) -> None:
    beside_wc(bench)
    beside_a_tenth(bench)
