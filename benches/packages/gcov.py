"""What gcov says of the runs in a tree."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from processes import tool

# A file, from the project's root, and a line.
Place = tuple[str, int]


@dataclass
class Coverage:
    listed: set[Place] = field(default_factory=set)
    ran: set[Place] = field(default_factory=set)
    # The lines from the start to the end of each compiled function.
    compiled: set[Place] = field(default_factory=set)


def read(root: Path, files: list[Path]) -> Coverage:
    coverage = Coverage()
    for file in files:
        unit = json.loads(tool(["gcov", "--json-format", "--stdout", file], root))
        for source in unit["files"]:
            path = (Path(unit["current_working_directory"]) / source["file"]).resolve()
            if not path.is_relative_to(root):
                continue
            name = str(path.relative_to(root))
            coverage.listed.update((name, line["line_number"]) for line in source["lines"])
            coverage.ran.update((name, line["line_number"]) for line in source["lines"] if line["count"])
            for function in source["functions"]:
                coverage.compiled.update((name, line) for line in range(function["start_line"], function["end_line"] + 1))
    return coverage


def of_the_build(root: Path) -> Coverage:
    """The lines of all units, also of those that no test runs."""
    notes = sorted(root.glob("build/**/*.gcno"))
    return read(root, [file for file in notes if "CompilerId" not in str(file)])


def take_counts(root: Path) -> set[Place]:
    """The lines that have run since the last call."""
    counts = sorted(root.glob("build/**/*.gcda"))
    ran = read(root, counts).ran
    for file in counts:
        file.unlink()
    return ran
