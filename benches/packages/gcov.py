"""What gcov says of the runs in a tree."""

import json
from dataclasses import dataclass, field
from functools import cache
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


@cache
def source_of(root: Path, path: Path) -> Path:
    """A header that the build has copied counts as the one that it came from."""
    if not path.is_relative_to(root / "build") or not path.is_file():
        return path
    namesakes = (other for other in sorted(root.rglob(path.name)) if not other.is_relative_to(root / "build"))
    return next((other for other in namesakes if other.read_bytes() == path.read_bytes()), path)


def read(root: Path, files: list[Path]) -> Coverage:
    coverage = Coverage()
    for file in files:
        unit = json.loads(tool(["gcov", "--json-format", "--stdout", file], root))
        for source in unit["files"]:
            path = (Path(unit["current_working_directory"]) / source["file"]).resolve()
            if not path.is_relative_to(root):
                continue
            name = str(source_of(root, path).relative_to(root))
            coverage.listed.update((name, line["line_number"]) for line in source["lines"])
            coverage.ran.update((name, line["line_number"]) for line in source["lines"] if line["count"])
            for function in source["functions"]:
                coverage.compiled.update(
                    (name, line) for line in range(function["start_line"], function["end_line"] + 1)
                )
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
