"""Holds each case to its markers (see cases.py) and to its snapshot in test/snapshots."""

import argparse
import difflib
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cases import EXPECT, SOURCE, Case, Json, all_cases, faults_against_markers, marks_met_by

SNAPSHOTS = SOURCE / "test/snapshots"


def snapshot_of(case: Case) -> Path:
    return SNAPSHOTS / f"{case.name}.txt"


def render_kernel(kernel: Json) -> str:
    details = [*(f"requires: {condition}" for condition in kernel["requires"]),
               *("{file}:{line}: {message} [{reason}]".format(**gap) for gap in kernel["gaps"])]
    return "\n    ".join(["{file}:{line}: {name}: {bounds}".format(**kernel), *details]) + "\n"


def render(case: Case, report: Json) -> str:
    text = case.lint()
    sections = {
        f"exit status {text.returncode}": text.stdout + text.stderr or "no findings\n",
        "kernels": "".join(map(render_kernel, report["kernels"])),
    }
    if any(finding["fixes"] for finding in report["findings"]):
        preview = case.lint("--fix-preview", "--unsafe-fixes")
        sections["fixes"] = preview.stdout + preview.stderr.removeprefix(text.stderr)
    return "\n".join(f"# {title}\n{body}" for title, body in sections.items() if body)


def complete_markers(case: Case) -> None:
    """Gives each marker that has no severity that of the finding that it points at."""
    report = case.report()
    severities = {(file, line, check): severity for finding in report["findings"]
                  for file, line, check, severity in marks_met_by(finding)}
    for file in case.files:
        before = file.read_bytes().decode()

        def complete(marker: re.Match[str]) -> str:
            line = before.count("\n", 0, marker.start()) + 1
            severity = severities.get((file.name, line, marker[1]))
            return f"{marker[0]} {severity}" if severity and not marker[2] else marker[0]

        if (after := EXPECT.sub(complete, before)) != before:
            file.write_bytes(after.encode())


def faults_of(case: Case, update: bool) -> list[str]:
    if update:
        complete_markers(case)
    report = case.report()
    faults = faults_against_markers(case, report)
    snapshot = snapshot_of(case)
    stored = snapshot.read_text() if snapshot.exists() else ""
    rendered = render(case, report)
    if rendered != stored and update:
        snapshot.parent.mkdir(parents=True, exist_ok=True)
        snapshot.write_text(rendered)
        print(f"updated {snapshot.relative_to(SOURCE)}")
    elif rendered != stored:
        difference = difflib.unified_diff(stored.splitlines(True), rendered.splitlines(True),
                                          "snapshot", "output")
        faults.append("the output has changed; if it is right, run ./dev snapshots\n"
                      + "".join(difference))
    return [f"{case.name}: {fault}" for fault in faults]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true", help="rewrite the snapshots")
    parser.add_argument("pattern", nargs="?", default="", help="a regex for FOLDER/CASE")
    arguments = parser.parse_args()
    everything = all_cases()
    chosen = [case for case in everything if re.search(arguments.pattern, case.name)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        faults = sum(pool.map(lambda case: faults_of(case, arguments.update), chosen), [])
    for orphan in set(SNAPSHOTS.glob("*/*")) - {snapshot_of(case) for case in everything}:
        if arguments.update:
            orphan.unlink()
        else:
            faults.append(f"{orphan.relative_to(SOURCE)} has no case")
    print(*faults, f"{len(chosen)} cases, {len(faults)} faults", sep="\n")
    return 1 if faults or not chosen else 0


if __name__ == "__main__":
    sys.exit(main())
