#!/usr/bin/env python3
"""Times `dcu-lint server` from an edit to its diagnostics, against a warm command-line run of the
same file, and follows the server's memory over many edits."""

from __future__ import annotations

import itertools
import re
import statistics
import sys
import time
from pathlib import Path
from typing import Callable

from common import argument_parser, lint, run
from lsp_client import Client

EDIT_NUMBERS = itertools.count()


def edit(client: Client, path: Path) -> None:
    client.edit(path, f"{path.read_text(errors='replace')}\n// edit {next(EDIT_NUMBERS)}\n")


def edit_and_wait(client: Client, path: Path) -> None:
    edit(client, path)
    client.diagnostics(path)


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def timings(binary: Path, path: Path, rounds: int) -> list[float]:
    """The medians of a command-line run, an edit, and an edit that cancels a run half done."""
    client = Client([binary, "server", "--no-config"])
    edit_and_wait(client, path)
    samples = []
    for _ in range(rounds):
        command = seconds(lambda: run([binary, "--no-config", "--no-cache", path]))
        idle = seconds(lambda: edit_and_wait(client, path))
        edit(client, path)
        time.sleep(idle / 2)
        samples.append((command, idle, seconds(lambda: edit_and_wait(client, path))))
    client.close()
    return [statistics.median(column) for column in zip(*samples)]


def report_memory(binary: Path, path: Path, edits: int) -> None:
    client = Client([binary, "server", "--no-config"])
    for count in range(1, edits + 1):
        edit_and_wait(client, path)
        if count in (1, edits // 10, edits // 2, edits):
            status = Path(f"/proc/{client.process.pid}/status").read_text()
            (kilobytes,) = re.findall(r"VmRSS:\s*(\d+)", status)
            print(f"resident after edit {count}: {int(kilobytes) / 1024:.2f} MB")
    client.close()


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--rounds", type=int, default=9, help="timings of each file")
    parser.add_argument("--edits", type=int, default=1000, help="for the memory figures")
    options = parser.parse_args()
    if min(options.rounds, options.edits) < 1:
        sys.exit("--rounds and --edits must be at least 1")
    _, report = lint(options.binary, options.folders)
    paths = [Path(file["path"]).absolute() for file in report["files"]]
    rows = [timings(options.binary, path, options.rounds) for path in paths]
    typical = statistics.median(row[0] for row in rows)
    print(f"{len(rows)} files; a command-line run takes {1000 * typical:.0f} ms at the median")
    for column, label in enumerate(("an edit", "an edit that cancels a run"), 1):
        ratios = [row[column] / row[0] for row in rows]
        print(f"{label} / command line: median {statistics.median(ratios):.2f}, "
              f"worst {max(ratios):.2f}")
    report_memory(options.binary, paths[0], options.edits)


if __name__ == "__main__":
    main()
