#!/usr/bin/env python3
"""Measures recall: plants one fault at a time in copies of real programs, and lints each copy.

The faults are made by editing text, so some are harmless (a guard that never fires, a wait that
another call repeats). The misses are listed so that they can be read and told apart.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

SOURCES = (".cu", ".hip", ".cpp")
NAME = r"[\w.]+"
INDEX = r"(\w+)\s*=\s*[^;\n]*(?:blockIdx|hipBlockIdx)[^;\n]*(?:threadIdx|hipThreadIdx)[^;\n]*;"
THREAD_FIRST = r"(\w+)\s*=\s*[^;\n]*threadIdx[^;\n]*blockIdx[^;\n]*;"


@dataclass(frozen=True)
class Plant:
    file: Path
    start: int
    end: int
    replacement: str


def dropped_guards(file: Path, text: str) -> Iterator[Plant]:
    for index in re.finditer(f"{INDEX}|{THREAD_FIRST}", text):
        name = index[1] or index[2]
        guard = re.compile(
            rf"\s*(?:(if\s*\(\s*{name}\s*>=\s*{NAME}\s*\)\s*return\s*;)"
            rf"|(if\s*\(\s*{name}\s*<\s*{NAME}\s*\)))"
        ).match(text, index.end())
        if guard:
            group = guard.lastindex or 0
            yield Plant(file, guard.start(group), guard.end(group), "if (true)" * (group == 2))


def floored_grids(file: Path, text: str) -> Iterator[Plant]:
    ceiling = rf"\(\s*([\w.*\s]+?)\s*\+\s*(?:({NAME})\s*-\s*1\s*\)\s*/\s*\2\b|\d+\s*\)\s*/\s*(\d+))"
    for match in re.finditer(ceiling, text):
        line = text[text.rfind("\n", 0, match.start()) : match.start()]
        if re.search(r"<<<|dim3|grid|blocks", line, re.IGNORECASE) and match[3] != "2":
            yield Plant(file, match.start(), match.end(), f"({match[1]}) / {match[2] or match[3]}")


def removed_waits(file: Path, text: str) -> Iterator[Plant]:
    wait = r"(?:\w+\s*\(\s*)?(?:hip|cuda)DeviceSynchronize\(\)\s*\)?\s*;"
    for match in re.finditer(rf"({wait})\s*(?:auto\s+)?(?:end|stop)\w*\s*=[^;]*now\(\)", text):
        yield Plant(file, match.start(1), match.end(1), "")


KINDS: dict[str, tuple[Callable[[Path, str], Iterator[Plant]], str]] = {
    "dropped guard": (dropped_guards, "missing-bounds-check,out-of-bounds"),
    "floored grid": (floored_grids, "grid-floor-division"),
    "removed wait": (removed_waits, "async-timing"),
}


def findings_in(binary: str, file: Path, checks: str, origin: Path) -> set[tuple[str, int, str]]:
    # The copy still includes what is beside the original, and what its Makefile names.
    includes = [origin, *sorted(origin.parent.glob(origin.name.replace("-hip", "-cuda")))]
    command = [binary, "--format=json", "--no-cache", f"--checks=-*,{checks}", str(file)]
    command += [f"-I{folder}" for folder in includes]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    return {(Path(f["file"]).name, f["line"], f["message"]) for f in report["findings"]}


def is_found(binary: str, plant: Plant, checks: str) -> bool:
    text = plant.file.read_text(encoding="latin-1")
    kept_lines = "\n" * text.count("\n", plant.start, plant.end)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copy(plant.file, folder))
        before = findings_in(binary, copy, checks, plant.file.parent)
        edited = text[: plant.start] + plant.replacement + kept_lines + text[plant.end :]
        copy.write_text(edited, encoding="latin-1")
        return bool(findings_in(binary, copy, checks, plant.file.parent) - before)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the dcu-lint to measure")
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=40, help="faults of each kind")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    texts = {
        file: file.read_text(encoding="latin-1")
        for folder in arguments.folders
        for file in sorted(folder.rglob("*"))
        if file.suffix in SOURCES and file.is_file()
    }
    for kind, (find_plants, checks) in KINDS.items():
        # At most one in a file, so that no program's habits weigh more than another's.
        chance = random.Random(arguments.seed)
        choices = (list(find_plants(file, text)) for file, text in texts.items())
        plants = [chance.choice(choice) for choice in choices if choice]
        plants = chance.sample(plants, min(arguments.count, len(plants)))
        missed = [plant for plant in plants if not is_found(arguments.binary, plant, checks)]
        print(f"{kind}: found {len(plants) - len(missed)} of {len(plants)}")
        for plant in missed:
            line = texts[plant.file].count("\n", 0, plant.start) + 1
            print(f"  missed {plant.file}:{line}")


if __name__ == "__main__":
    main()
