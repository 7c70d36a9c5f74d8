#!/usr/bin/env python3
"""Shows how dcu-lint's time grows with the size of a program, for shapes that are hard on it.

Each shape is generated at a size and at ten times that. Times are the least CPU time of a few
runs. The exit status is 1 if any shape costs more than 15 times the time, or is not read whole.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path
from typing import Callable

from common import lint

BAR = 15
HEADER = "#include <hip/hip_runtime.h>\n"
INDEX = "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"


def repeat(size: int, line: str) -> str:
    return "".join(line.replace("#", str(number)) + "\n" for number in range(1, size + 1))


def program(body: str, before_launch: str = "", name: str = "") -> str:
    return (f"__global__ void kernel{name}(float *x, int n, int mode) {{\n{INDEX}{body}}}\n"
            f"void run{name}(int n, int mode) {{\n  float *x;\n"
            f"  hipMalloc(&x, n * sizeof(float));\n{before_launch}"
            f"  kernel{name}<<<(n + 255) / 256, 256>>>(x, n, mode);\n}}\n")


GUARDED = "  if (i < n) x[i] *= 2;\n"


def kernels(size: int) -> list[str]:
    return ["".join(program(GUARDED, name=str(number)) for number in range(size))]


def files(size: int) -> list[str]:
    return [program(GUARDED, name=str(number)) for number in range(size)]


def kernel_chain(size: int) -> list[str]:
    arms = repeat(size, "  else if (mode == #) x[i] = #;")
    return [program(f"  if (i >= n) return;\n  if (mode == 0) x[i] = 0;\n{arms}")]


def thread_chain(size: int) -> list[str]:
    arms = repeat(size, "  else if (i < # * 64) v = #;")
    return [program(f"  int v = 0;\n  if (i == 0) v = -1;\n{arms}  if (i < n) x[i] = v;\n")]


def host_chain(size: int) -> list[str]:
    arms = repeat(size, "  else if (mode == #) mode = # * 3;")
    return [program(GUARDED, f"  if (mode == 0) mode = 7;\n{arms}")]


def early_returns(size: int) -> list[str]:
    return [program(GUARDED, repeat(size, "  if (mode == #) return;"))]


def early_exits(size: int) -> list[str]:
    return [program(GUARDED, repeat(size, "  if (n == # * 7) exit(1);"))]


def kernel_switch(size: int) -> list[str]:
    cases = repeat(size, "  case #: x[i] = #; break;")
    return [program(f"  if (i >= n) return;\n  switch (mode) {{\n{cases}  }}\n")]


def host_switch(size: int) -> list[str]:
    cases = repeat(size, "  case #: mode = # * 3; break;")
    return [program(GUARDED, f"  switch (mode) {{\n{cases}  }}\n")]


def shared_rows(size: int) -> list[str]:
    stores = repeat(size, "  s[# * 256 + threadIdx.x] = #;")
    return [program(f"  __shared__ char s[{size + 1} * 256];\n{stores}")]


def shared_columns(size: int) -> list[str]:
    stores = repeat(size, f"  s[threadIdx.x * {size + 1} + #] = #;")
    return [program(f"  __shared__ char s[{size + 1} * 256];\n{stores}")]


def shared_updates(size: int) -> list[str]:
    return [program("  __shared__ float s[256];\n" + repeat(size, "  s[threadIdx.x] += #;"))]


def struct_fields(size: int) -> list[str]:
    stores = repeat(size, "  options.field# = n + #;")
    return ["struct Options {\n" + repeat(size, "  int field#;") + "};\n" +
            program(GUARDED, f"  Options options;\n{stores}  mode = options.field1;\n")]


SHAPES: list[tuple[str, int, Callable[[int], list[str]]]] = [
    ("kernels in a file", 100, kernels),
    ("files", 10, files),
    ("else if, on an argument", 150, kernel_chain),
    ("else if, on the thread", 150, thread_chain),
    ("else if, on the host", 150, host_chain),
    ("returns before a launch", 400, early_returns),
    ("exits before a launch", 400, early_exits),
    ("cases in a kernel", 1000, kernel_switch),
    ("cases on the host", 1000, host_switch),
    ("shared rows", 300, shared_rows),
    ("shared columns", 300, shared_columns),
    ("shared updates", 300, shared_updates),
    ("fields set one by one", 500, struct_fields),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the shapes with one of these in their name")
    parser.add_argument("--binary", type=Path,
                        default=Path(__file__).resolve().parent.parent / "build/bin/dcu-lint")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder to leave the programs in")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)

        def seconds(shape: Callable[[int], list[str]], size: int) -> float:
            paths = []
            for number, text in enumerate(shape(size)):
                paths.append(folder / f"{shape.__name__}-{size}-{number}.hip")
                paths[-1].write_text(HEADER + text)
            times = []
            for _ in range(arguments.runs):
                result, report = lint(arguments.binary, paths, "-j", "1", "--no-cache")
                if any(file["status"] != "analyzed" for file in report["files"]):
                    return float("inf")
                times.append(result.cpu_seconds)
            return min(times)

        # The first run on a machine precompiles a header.
        seconds(kernels, 1)
        meets_bar = True
        for name, size, shape in SHAPES:
            if arguments.words and not any(word in name for word in arguments.words):
                continue
            small, large = seconds(shape, size), seconds(shape, size * 10)
            meets_bar &= large / small <= BAR
            print(f"{name:<26}{size:>5}: {small:6.3f} s {size * 10:>6}: {large:6.3f} s"
                  f"{large / small:7.1f} times", flush=True)
    sys.exit(0 if meets_bar else 1)


if __name__ == "__main__":
    main()
