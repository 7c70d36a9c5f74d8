#!/usr/bin/env python3
"""Measures how much of the GPU code in some folders dcu-lint reads, and how much it decides.

Exits with 1 if a file failed, under 95% of the files were analysed, or over 2% of the launches
were lost.
"""

from __future__ import annotations

import sys
from collections import Counter
from typing import Any

from common import argument_parser, lint

LEAST_ANALYZED = 0.95
MOST_LOST = 0.02


def print_verdicts(kernels: list[dict[str, Any]]) -> None:
    accesses: Counter[str] = Counter()
    reasons: Counter[str] = Counter()
    for kernel in kernels:
        accesses.update(kernel["accesses"])
        for gap in kernel["gaps"]:
            reasons[gap["reason"]] += gap["accesses"]
    total = max(sum(accesses.values()), 1)
    verdicts = Counter(kernel["bounds"] for kernel in kernels)
    print(f"kernels   {len(kernels)}:", ", ".join(f"{n} {name}" for name, n in verdicts.items()))
    print(f"accesses  {total}:", ", ".join(f"{n / total:.1%} {name}" for name, n in accesses.items()))
    print("gaps     ", ", ".join(f"{n / total:.1%} {name}" for name, n in reasons.most_common()))


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("-j", default="1", metavar="N", help="files at a time")
    parser.add_argument("--why", action="store_true", help="list the files that were not read whole")
    arguments = parser.parse_args()

    cost, report = lint(arguments.binary, arguments.folders, "--no-cache", "-j", arguments.j)
    files = report["files"]
    if not files:
        sys.exit("there is no GPU code in these folders")
    statuses = Counter(file["status"] for file in files)
    lost = sum(file["lost_launches"] for file in files)
    launches = sum(file["launches"] for file in files)
    analyzed_share = statuses["analyzed"] / len(files)
    lost_share = lost / max(launches, 1)

    for file in files:
        if arguments.why and file["status"] != "analyzed":
            print(f"{file['status']}: {file['path']}: {'; '.join(file['reasons'])}")
    print(
        f"files     {len(files)}: {statuses['analyzed']} analyzed ({analyzed_share:.1%}), "
        f"{statuses['partial']} partial, {statuses['failed']} failed"
    )
    print(f"launches  {launches}: {lost} lost ({lost_share:.1%})")
    print_verdicts(report["kernels"])
    print(f"cost      {cost.cpu_seconds:.1f} CPU seconds, {cost.peak_megabytes:.0f} MB at most")
    return int(statuses["failed"] > 0 or analyzed_share < LEAST_ANALYZED or lost_share > MOST_LOST)


if __name__ == "__main__":
    sys.exit(main())
