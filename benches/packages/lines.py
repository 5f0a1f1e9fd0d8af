"""Line coverage against gcov's. Each difference must be of a kind that docs/validation.md lists."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from gcov import Coverage, Place
from measured import Dataset
from patching import read, without_comments
from recipes import Recipe

UNEXPLAINED = "unexplained"
LABEL = re.compile(r"(case\b.*|\w+ *):")


@dataclass(frozen=True)
class Batch:
    """Tests that ran together, and the lines that gcov counted."""

    tests: list[str]
    ran: set[Place]


@dataclass
class Comparison:
    common: set[Place] = field(default_factory=set)
    cells: int = 0
    differing: int = 0
    kinds: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def place_of(column: str) -> Place:
    file, _, line = column.rpartition(":")
    return file, int(line)


@cache
def code_lines(path: Path) -> list[str]:
    return [line.strip() for line in without_comments(read(path)).split("\n")]


def compare(dataset: Dataset, root: Path, recipe: Recipe, built: Coverage, batches: list[Batch]) -> Comparison:
    matrix = dataset.matrix("line")
    ours = set(map(place_of, matrix.columns))
    theirs = {place for place in built.listed if re.fullmatch(recipe.code, place[0])}
    covered = [{place_of(column) for test in batch.tests for column in matrix.rows[test]} for batch in batches]
    result = Comparison(common=ours & theirs, cells=len(ours & theirs) * len(batches))
    for place in sorted(ours | theirs):
        file, line = place
        only_ours = [at for at, batch in enumerate(batches) if place in covered[at] and place not in batch.ran]
        only_theirs = [at for at, batch in enumerate(batches) if place in batch.ran and place not in covered[at]]
        source = code_lines(root / file)
        note = ""
        if not re.fullmatch(recipe.code, file):
            kind, note = None, " [not code under test]"
        elif place not in ours:
            kind, note = only_gcov_lists(source, line), " [only gcov lists it]"
        elif place not in theirs:
            kind, note = only_we_list(place in built.compiled, bool(only_ours)), " [only suitelab lists it]"
        elif only_ours or only_theirs:
            result.differing += len(only_ours) + len(only_theirs)
            kind = both_list(recipe, source, place, bool(only_ours))
            first = batches[(only_ours + only_theirs)[0]].tests[0]
            note = f" [covered only by suitelab in {len(only_ours)} runs, by gcov in {len(only_theirs)}; {first}]"
        else:
            continue
        result.kinds[kind or UNEXPLAINED].append(f"{file}:{line}: {source[line - 1][:90]}{note}")
    return result


def both_list(recipe: Recipe, source: list[str], place: Place, only_we_cover: bool) -> str | None:
    file, line = place
    if file in recipe.unsteady:
        return "both: a seed or an address"
    if f"{file}:{line}" in recipe.shared and not only_we_cover:
        return "both: shared code"
    if f"{file}:{line}" in recipe.folded and only_we_cover:
        return "both: constant in one instance"
    above, text, below = ["", *source, ""][line - 1 : line + 2]
    if any(
        one.endswith(("&&", "||", "?")) or other.startswith(("&&", "||", "?"))
        for one, other in ((above, text), (text, below))
    ):
        return "both: a condition of several lines"
    return None


def only_we_list(is_compiled: bool, is_covered: bool) -> str | None:
    if is_compiled:
        return "suitelab: no machine code"
    return None if is_covered else "suitelab: function not compiled"


def only_gcov_lists(source: list[str], line: int) -> str | None:
    """Why no statement starts on a line, going by its text alone."""
    text = source[line - 1]
    bare = text.strip("{}; ")
    previous = next((above for above in reversed(source[: line - 1]) if above and not above.startswith("#")), ";")
    is_head = re.match(r"(\} *)?(if|else|for|while|do)\b", previous) and previous.endswith((")", "else", "do"))
    if bare in ("", "else", "do", "try") or LABEL.fullmatch(bare):
        return "gcov: brace or label"
    if bare.replace(" ", "") in ("while(1)", "while(true)", "for(;;)"):
        return "gcov: constant condition"
    if text.endswith("= default;"):
        return "gcov: defaulted function"
    if text.startswith(("static ", "constexpr ")) or re.fullmatch(
        r"(?!return|goto|delete|throw)[\w:<>, ]+ [\w\[\]]+;", text
    ):
        return "gcov: declaration"
    follows_an_end = previous.endswith((";", "{", "}")) or LABEL.fullmatch(previous) or is_head
    goes_on = re.match(r"\.|\}( \w+ =|[()])", text) or (previous.endswith(("= {", "return {")) and text.endswith(","))
    if goes_on or not follows_an_end:
        return "gcov: later line of a statement"
    return None
