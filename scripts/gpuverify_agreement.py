#!/usr/bin/env python3
"""Compares barrier-divergence and shared-race with the verdicts of GPUVerify's CUDA tests.

A test is one kernel, with its verdict on line 1 and its launch shape on line 2. Each is copied,
given that launch, and linted for a wavefront of 32. Only tests that use `__shared__` or a barrier
count, and of the failing ones none that names another cause, such as an assertion.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

# GPUVerify's annotations are for its prover, so they are dropped.
PRELUDE = "".join(
    f"#define {name}(...) 1\n"
    for name in (
        "__requires __ensures __invariant __global_invariant __assert __assume __global_assert "
        "__candidate_invariant __candidate_global_invariant __global_requires __global_ensures "
        "__function_wide_invariant __barrier_invariant __barrier_invariant_1 __axiom"
    ).split()
)
LAUNCHER = """
template <typename... A> void launchIt(void (*kernel)(A...)) {{
  kernel<<<dim3({grid}), dim3({block}), 16384>>>(anyValue<A>()...);
}}
void hostSide() {{ launchIt({name}); }}
"""


def shape_of(line: str, option: str) -> str:
    match = re.search(rf"--{option}=\[?([\d,]+)", line)
    return match[1] if match else "1"


def expects_fault(text: str) -> bool | None:
    """None for a test that fails for another reason, or in global memory."""
    if text.lower().startswith("//pass"):
        return False
    comments = " ".join(line for line in text.splitlines() if line.startswith("//"))
    if "NOT_ALL_VERIFIED" not in comments.upper() or re.search("invariant|assert", comments):
        return None
    raced = re.findall(r"race on \(*(?:\(char\*\))?(\w+)", comments)
    in_shared = all(re.search(rf"__shared__[^;(]*\b{name}\b", text) for name in raced)
    return True if in_shared else None


def finds_fault(binary: str, text: str, name: str) -> bool:
    shape = text.splitlines()[1]
    launcher = LAUNCHER.format(
        grid=shape_of(shape, "gridDim"), block=shape_of(shape, "blockDim"), name=name
    )
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "kernel.cu")
        file.write_text(f"{PRELUDE}{text}\ntemplate <typename T> T anyValue();{launcher}")
        command = [binary, "--format=json", "--no-cache", "--strict", "--target=sm_70", str(file)]
        command.append("--checks=-*,barrier-divergence,shared-race")
        report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    # Without --warp-sync, GPUVerify counts a race inside one warp too; here that is a note.
    counts_notes = "--warp-sync" not in shape
    return any(counts_notes or finding["severity"] != "note" for finding in report["findings"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the dcu-lint to measure")
    parser.add_argument("folder", type=Path, help="GPUVerify's testsuite/CUDA")
    arguments = parser.parse_args()
    outcomes: Counter[tuple[bool, bool]] = Counter()
    for file in sorted(arguments.folder.rglob("*.cu")):
        text = file.read_text(encoding="latin-1")
        kernel = re.search(r"__global__\s+void\s+(\w+)", text)
        expected = expects_fault(text)
        if not kernel or expected is None or not re.search(r"__shared__|__syncthreads", text):
            continue
        found = finds_fault(arguments.binary, text, kernel[1])
        outcomes[expected, found] += 1
        if found != expected:
            print(f"{'missed' if expected else 'reported'}: {file}")
    for expected, kind in ((True, "faulty"), (False, "correct")):
        total = outcomes[expected, True] + outcomes[expected, False]
        print(f"{kind}: agrees on {outcomes[expected, expected]} of {total}")


if __name__ == "__main__":
    main()
