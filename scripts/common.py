"""What the measuring scripts share: running a command for its cost, and reading a report."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Sequence

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Run:
    status: int
    output: str
    cpu_seconds: float
    """User and system time, of the command and of the processes that it waited for."""
    peak_megabytes: float
    """Of the largest of those processes."""


def run(command: Sequence[str | Path]) -> Run:
    with tempfile.TemporaryFile() as output:
        try:
            child = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        except OSError as error:
            sys.exit(f"cannot run {command[0]}: {error.strerror}")
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return Run(
            child.returncode,
            output.read().decode(errors="replace"),
            usage.ru_utime + usage.ru_stime,
            usage.ru_maxrss / 1024,
        )


def lint(binary: Path, paths: Sequence[Path], *options: str) -> tuple[Run, dict[str, Any]]:
    """Runs dcu-lint, and returns its cost and its JSON report."""
    result = run([binary, "--format=json", "--no-config", *options, *paths])
    try:
        return result, json.loads(result.output)
    except json.JSONDecodeError:
        sys.exit(f"dcu-lint wrote no report for {paths[0]} (exit status {result.status})")


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--binary", type=Path, default=ROOT / "build/bin/dcu-lint")
    return parser
