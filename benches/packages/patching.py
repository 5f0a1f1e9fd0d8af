"""Writing a mutant into the source file that it belongs to."""

import json
import re
import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from processes import tool

LITERAL = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
TOKEN = re.compile(rf"{LITERAL}|\w+|\+\+|--|->|<<|>>|&&|\|\||[-+*/%&|^<>=!]=|\S")
COMMENT = re.compile(rf"({LITERAL})|//[^\n]*|/\*.*?\*/", re.DOTALL)


@dataclass(frozen=True)
class Mutant:
    """Its texts are those after preprocessing. The column is 0 inside a macro."""

    name: str
    file: str
    line: int
    column: int
    original: str
    replacement: str


def without_comments(text: str) -> str:
    """Lines and columns stay as they are."""
    return COMMENT.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="surrogateescape")


def patch(root: Path, mutant: Mutant) -> bool:
    """Returns whether the mutant's place could be told."""
    path = root / mutant.file
    lines = without_comments(read(path)).split("\n")
    places = [place for place in occurrences(lines, mutant) if place[0] == mutant.column - 1]
    if not places:
        lines, places = with_macros_expanded(root, lines, mutant)
    if len(places) != 1:
        return False
    start, end = places[0]
    above, rest = lines[: mutant.line - 1], "\n".join(lines[mutant.line - 1 :])
    text = "\n".join([*above, f"{rest[:start]} {mutant.replacement} {rest[end:]}"])
    path.write_text(text, encoding="utf-8", errors="surrogateescape")
    return True


def occurrences(lines: list[str], mutant: Mutant) -> list[tuple[int, int]]:
    """Where the original's tokens start on its line, and where they end, counted from the start of that line."""
    wanted = TOKEN.findall(mutant.original)
    found = list(TOKEN.finditer("\n".join(lines[mutant.line - 1 : mutant.line + 200])))
    tokens = [token[0] for token in found]
    return [
        (token.start(), found[at + len(wanted) - 1].end())
        for at, token in enumerate(found)
        if token.start() < len(lines[mutant.line - 1]) and tokens[at : at + len(wanted)] == wanted
    ]


def with_macros_expanded(root: Path, lines: list[str], mutant: Mutant) -> tuple[list[str], list[tuple[int, int]]]:
    """The file with the mutant's lines as the project's compiler expands them, and the places that fit there."""
    first = mutant.line - 1
    for command, folder in commands(root, root / mutant.file):
        by_number = expansion(command, folder, root / mutant.file)
        expanded = [by_number.get(number, "") for number in range(1, len(lines) + 1)]
        places = occurrences(expanded, mutant)
        if not places:
            continue
        end = mutant.line + "\n".join(expanded[first:])[: places[-1][1]].count("\n")
        # A macro's call may go on below its expansion.
        while end < len(lines) and depth(lines[first:end]) != depth(expanded[first:end]):
            end += 1
        kept = [line if line.lstrip().startswith("#") else new for line, new in zip(lines, expanded, strict=True)]
        mixed = lines[:first] + kept[first:end] + lines[end:]
        return mixed, at_column(lines[first], expanded[first], occurrences(mixed, mutant), mutant)
    return lines, []


def depth(lines: list[str]) -> int:
    tokens = TOKEN.findall("\n".join(lines))
    return tokens.count("(") - tokens.count(")")


def at_column(written: str, expanded: str, places: list[tuple[int, int]], mutant: Mutant) -> list[tuple[int, int]]:
    """Chooses among places by the first token's rank on the line, if no macro adds or removes such a token."""
    first = TOKEN.findall(mutant.original)[0]
    before, after = ([at.start() for at in TOKEN.finditer(line) if at[0] == first] for line in (written, expanded))
    if len(places) < 2 or len(before) != len(after) or mutant.column - 1 not in before:
        return places
    return [place for place in places if place[0] == after[before.index(mutant.column - 1)]]


def commands(root: Path, file: Path) -> list[tuple[tuple[str, ...], Path]]:
    """The commands that preprocess the units that read a file, its own unit first."""
    found = []
    units = json.loads((root / "build/compile_commands.json").read_text())
    for unit in sorted(units, key=lambda unit: Path(unit["file"]) != file):
        words, folder = shlex.split(unit["command"]), Path(unit["directory"])
        at = words.index("-o")
        dependencies = folder / f"{words[at + 1]}.d"
        if dependencies.exists() and any((folder / word).resolve() == file for word in read(dependencies).split()):
            found.append(((*words[:at], *words[at + 2 :], "-E"), folder))
    return found


@cache
def expansion(command: tuple[str, ...], folder: Path, file: Path) -> dict[int, str]:
    """The preprocessed text of a file, by the number of its line."""
    lines: dict[int, str] = {}
    number, is_inside = 0, False
    for line in tool(command, folder).split("\n"):
        if marker := re.match(r'# (\d+) "(.*)"', line):
            number, is_inside = int(marker[1]), (folder / marker[2]).resolve() == file
            continue
        if is_inside:
            lines[number] = f"{lines.get(number, '')} {line}"
        number += 1
    return lines
