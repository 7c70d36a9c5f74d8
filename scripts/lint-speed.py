#!/usr/bin/env python3
"""Times dcu-lint against clang-tidy on a seeded sample of the HIP programs in some folders.

Only files that both tools parse count. Times are CPU times, taken side by side, so that a busy
machine slows both alike. clang-tidy needs the real HIP headers (Debian's libamdhip64-dev).
"""

from __future__ import annotations

import random
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

from common import Run, argument_parser, lint, run

TIDY_FLAGS = (
    "-x hip --cuda-host-only --offload-arch=gfx906 -nogpulib --rocm-path=/usr "
    "-D__AMDGCN_WAVEFRONT_SIZE=64"
).split()


@dataclass(frozen=True)
class Linter:
    binary: Path
    cache: Path

    def cost(self, paths: Sequence[Path], *options: str) -> tuple[Run, bool]:
        """Also says whether every file was read whole."""
        result, report = lint(self.binary, paths, "-j", "1", f"--cache-dir={self.cache}", *options)
        return result, all(file["status"] == "analyzed" for file in report["files"])

    def seconds(self, paths: Sequence[Path], *options: str) -> float:
        return self.cost(paths, *options)[0].cpu_seconds


@dataclass(frozen=True)
class Sample:
    path: Path
    tidy: Run
    ours: Run


def take_samples(linter: Linter, tidy: str, candidates: Sequence[Path], count: int) -> list[Sample]:
    samples: list[Sample] = []
    for path in candidates:
        if len(samples) == count:
            break
        theirs = run([tidy, "--config={}", "--checks=-*,bugprone-*", path, "--", *TIDY_FLAGS])
        if theirs.status != 0:
            continue
        stored = set(linter.cache.rglob("*.pch"))
        ours, whole = linter.cost([path], "--no-cache")
        if set(linter.cache.rglob("*.pch")) != stored:
            print(f"{ours.cpu_seconds:.2f} s, not counted, to precompile a header", file=sys.stderr)
            ours, whole = linter.cost([path], "--no-cache")
        if whole:
            samples.append(Sample(path, theirs, ours))
            print(f"{theirs.cpu_seconds:6.2f} s {ours.cpu_seconds:6.3f} s  {path}", file=sys.stderr)
    return samples


def compare(linter: Linter, samples: Sequence[Sample]) -> None:
    paths = [sample.path for sample in samples]
    tidy = sum(sample.tidy.cpu_seconds for sample in samples)
    one_run = linter.cost(paths, "--no-cache")[0]
    linter.cost(paths)
    print(f"{len(samples)} files; clang-tidy takes {tidy:.1f} s")
    for label, seconds in (
        ("a run for each file", sum(sample.ours.cpu_seconds for sample in samples)),
        ("one run", one_run.cpu_seconds),
        ("one run, from the cache", linter.seconds(paths)),
    ):
        print(f"{label:<26}{seconds:7.2f} s {tidy / seconds:8.1f} times faster")
    ratios = [sample.tidy.cpu_seconds / sample.ours.cpu_seconds for sample in samples]
    print(f"by file: median {statistics.median(ratios):.1f} times, least {min(ratios):.1f}")
    print(f"largest worker: {one_run.peak_megabytes:.0f} MB")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--files", type=int, default=100, help="the size of the sample")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--clang-tidy", default="clang-tidy-22")
    arguments = parser.parse_args()

    candidates = sorted(
        path
        for folder in arguments.folders
        for path in folder.rglob("*")
        if path.suffix in (".cu", ".hip") and path.is_file()
    )
    random.Random(arguments.seed).shuffle(candidates)
    with tempfile.TemporaryDirectory() as scratch:
        linter = Linter(arguments.binary, Path(scratch, "cache"))
        samples = take_samples(linter, arguments.clang_tidy, candidates, arguments.files)
        if not samples:
            sys.exit("there is no file here that both tools parse")
        compare(linter, samples)


if __name__ == "__main__":
    main()
