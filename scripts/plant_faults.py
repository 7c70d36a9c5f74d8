#!/usr/bin/env python3
"""Measures recall: plants one fault at a time in a copy of real programs, and lints the copy.

The faults are made by editing text, so some are harmless (a guard that never fires, a wait that
another call repeats). The misses are listed so that they can be read and told apart. So is each
dropped guard that leaves its kernel `proved`: either the guard never fired, or the proof is wrong.
"""

from __future__ import annotations

import os
import random
import re
import shutil
import tempfile
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from common import argument_parser, lint
from faults import FAULTS, Edit, Fault, without_comments

SOURCES = (".cu", ".hip", ".cpp")
HEADERS = (".h", ".hpp", ".cuh")
NEEDED_TO_PARSE = re.compile(r".*\.(cu|cuh|hip|[ch](pp|xx)?|cc|hh|inc|inl)|Makefile.*|CMakeLists.txt")
MOST_NEIGHBOURS = 12


@dataclass(frozen=True)
class Plant:
    file: Path
    line: int
    edit: Edit


@dataclass(frozen=True)
class Outcome:
    plant: Plant
    is_found: bool
    verdict: str | None
    """On the kernel, for a fault that can make it overrun."""


def read(file: Path) -> str:
    return file.read_bytes().decode("latin-1")


def repository_of(folder: Path) -> Path:
    return next((top for top in (folder, *folder.parents) if (top / ".git").exists()), folder)


def copy_sources(repository: Path, copy: Path) -> None:
    """Programs include headers from all over their repository, so all of it is copied."""

    def unneeded(folder: str, names: list[str]) -> list[str]:
        return [
            name
            for name in names
            if name == ".git" or not (Path(folder, name).is_dir() or NEEDED_TO_PARSE.fullmatch(name))
        ]

    shutil.copytree(repository, copy, ignore=unneeded, ignore_dangling_symlinks=True)
    (copy / ".git").mkdir()


def program_of(file: Path, texts: dict[Path, str]) -> list[Path]:
    """The files to lint for a fault in `file`: its neighbours if few, and its nearest includer."""
    sources = [other for other in texts if other.suffix in SOURCES]
    beside = [other for other in sources if other.parent == file.parent]
    if len(beside) > MOST_NEIGHBOURS:
        beside = [file] if file in beside else []
    include = re.compile(rf'#\s*include\s*["<](?:[^">]*/)?{re.escape(file.name)}[">]')
    includers = [other for other in sources if file.name in texts[other] and include.search(texts[other])]
    nearest = max(includers, key=lambda other: len(os.path.commonpath([other, file])), default=file)
    return list(dict.fromkeys([*beside, nearest]))


def verdict_around(plant: Plant, report: dict[str, Any]) -> str | None:
    """That of the kernel whose own body holds the fault, if there is one."""
    above = [
        kernel
        for kernel in report["kernels"]
        if Path(kernel["file"]).resolve() == plant.file and kernel["line"] <= plant.line
    ]
    if not above:
        return None
    kernel = max(above, key=lambda one: int(one["line"]))
    text = "\n".join(without_comments(read(plant.file)).split("\n")[kernel["line"] - 1:plant.line])
    depths = accumulate((c == "{") - (c == "}") for c in text[text.find("{"):])
    return str(kernel["bounds"]) if 0 not in list(depths)[:-1] else None


def try_plant(binary: Path, fault: Fault, plant: Plant, program: list[Path]) -> Outcome:
    def report() -> dict[str, Any]:
        return lint(binary, program, "--no-cache", f"--checks=-*,{fault.checks}")[1]

    def findings(report: dict[str, Any]) -> set[tuple[str, int, str]]:
        return {(one["file"], one["line"], one["message"]) for one in report["findings"]}

    before = report()
    original = read(plant.file)
    plant.file.write_bytes(plant.edit.applied_to(original).encode("latin-1"))
    after = report()
    verdict = verdict_around(plant, after) if fault.overruns else None
    plant.file.write_bytes(original.encode("latin-1"))
    return Outcome(plant, bool(findings(after) - findings(before)), verdict)


def draw(fault: Fault, texts: dict[Path, str], count: int, seed: int) -> list[Plant]:
    """At most one in a file, so that no program's habits weigh more than another's."""
    chance = random.Random(seed)
    plants = []
    for file, text in texts.items():
        if edits := list(fault.find_edits(text)):
            edit = chance.choice(edits)
            plants.append(Plant(file, text.count("\n", 0, edit.start) + 1, edit))
    return chance.sample(plants, min(count, len(plants)))


def copied_texts(folders: list[Path], scratch: Path) -> dict[Path, str]:
    copies: dict[Path, Path] = {}
    texts = {}
    for folder in map(Path.resolve, folders):
        repository = repository_of(folder)
        if repository not in copies:
            copies[repository] = scratch / str(len(copies)) / repository.name
            copy_sources(repository, copies[repository])
        for file in sorted((copies[repository] / folder.relative_to(repository)).rglob("*")):
            if file.suffix in SOURCES + HEADERS and file.is_file():
                texts[file] = without_comments(read(file))
    return texts


def print_outcomes(fault: Fault, outcomes: list[Outcome], scratch: Path) -> None:
    print(f"{fault.name}: found {sum(one.is_found for one in outcomes)} of {len(outcomes)}")
    if verdicts := Counter(one.verdict for one in outcomes if one.verdict):
        print("  kernels:", ", ".join(f"{count} {name}" for name, count in verdicts.most_common()))
    for one in outcomes:
        file = Path(*one.plant.file.relative_to(scratch).parts[1:])
        if one.verdict == "proved" or not one.is_found:
            label = "STILL PROVED" if one.verdict == "proved" else "missed"
            print(f"  {label} {file}:{one.plant.line}", flush=True)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--count", type=int, default=100, help="faults of each kind")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        texts = copied_texts(arguments.folders, Path(scratch))
        for fault in FAULTS:
            plants = draw(fault, texts, arguments.count, arguments.seed)
            outcomes = [
                try_plant(arguments.binary, fault, plant, program_of(plant.file, texts))
                for plant in plants
            ]
            print_outcomes(fault, outcomes, Path(scratch))


if __name__ == "__main__":
    main()
