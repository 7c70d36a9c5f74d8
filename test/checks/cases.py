"""The cases: each file or folder in a folder of test/cases, and in examples, is one program.

    // expect: CHECK SEVERITY   a finding, or one of its notes, points at this line
    // bounds: STATUS           the verdict on the kernel that starts on this line
    // status: partial          this file is meant not to be read in full
    // args: ...                on a first line: more arguments for dcu-lint

Most cases leave their buffers unfilled and unfreed. So a check in OPT_IN counts only in a case that
names it, in `// expect: CHECK` or in `// silent: CHECK`.

Any other error or warning that no marker asks for is a fault, and so is any other file that is not
`analyzed`.
"""

import json
import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("DCU_LINT_BUILD_DIR", SOURCE / "build"))
EXPECT = re.compile(r"// expect: ([\w-]+)(?: (error|warning|note)\b)?")
BOUNDS = re.compile(r"// bounds: ([\w-]+)")
OPT_IN = {"stream-race", "use-after-free", "resource-leak", "uninitialized-read", "global-race",
          "misaligned-access", "shuffle-divergence", "bank-conflict", "low-occupancy",
          "unportable-code"}

Json = dict[str, Any]


@dataclass(frozen=True)
class Case:
    path: Path

    @property
    def name(self) -> str:
        return f"{self.path.parent.name}/{self.path.name}"

    @property
    def folder(self) -> Path:
        return self.path if self.path.is_dir() else self.path.parent

    @property
    def files(self) -> list[Path]:
        files = sorted(self.path.iterdir()) if self.path.is_dir() else [self.path]
        return [file for file in files if file.suffix != ".py"]

    def lines(self) -> Iterator[tuple[str, int, str]]:
        for file in self.files:
            for number, line in enumerate(file.read_text().splitlines(), 1):
                yield file.name, number, line

    def lint(self, *options: str) -> "subprocess.CompletedProcess[str]":
        extra = [argument for _, number, line in self.lines()
                 if number == 1 and line.startswith("// args:")
                 for argument in shlex.split(line.removeprefix("// args:"))]
        named = {check for _, _, line in self.lines()
                 for check in re.findall(r"// (?:expect|silent): ([\w-]+)", line)}
        off = [] if self.path.parent.name == "examples" else sorted(OPT_IN - named)
        extra.insert(0, "--checks=" + ",".join(f"-{check}" for check in off))
        command = [str(BUILD / "bin/dcu-lint"), "--no-config", "--strict", "--quiet",
                   f"--cache-dir={BUILD / 'test-cache'}", *options,
                   *(file.name for file in self.files), *extra]
        return subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8",
                              stdin=subprocess.DEVNULL, timeout=600, check=False)

    def report(self) -> Json:
        done = self.lint("--format=json")
        if not done.stdout:
            raise RuntimeError(f"{self.name}: no report: {done.stderr}")
        report: Json = json.loads(done.stdout)
        return report


def all_cases() -> list[Case]:
    folders = [*sorted((SOURCE / "test/cases").iterdir()), SOURCE / "examples"]
    return [Case(path) for folder in folders for path in sorted(folder.iterdir())]


def marks_met_by(finding: Json) -> set[tuple[str, int, str, str]]:
    return {(place["file"], place["line"], finding["check"], finding["severity"])
            for place in [finding, *finding["notes"]]}


def faults_against_markers(case: Case, report: Json) -> list[str]:
    partial = {file for file, _, line in case.lines() if "// status: partial" in line}
    faults = [f"{file['path']}: {file['status']}: {'; '.join(file['reasons'])}"
              for file in report["files"]
              if file["status"] != ("partial" if file["path"] in partial else "analyzed")]
    expected = {(file, number, check, severity) for file, number, line in case.lines()
                for check, severity in EXPECT.findall(line)}
    missed = set(expected)
    for finding in report["findings"]:
        missed -= marks_met_by(finding)
        if finding["severity"] != "note" and not marks_met_by(finding) & expected:
            faults.append("{file}:{line}: unexpected {check} {severity}: {explanation}"
                          .format(**finding))
    faults += [f"{file}:{line}: no {check} {severity}" if severity
               else f"{file}:{line}: the marker for {check} has no severity"
               for file, line, check, severity in sorted(missed)]

    verdicts = {(kernel["file"], kernel["line"]): kernel["bounds"]
                for kernel in report.get("kernels", [])}
    for file, number, line in case.lines():
        verdict = verdicts.get((file, number), "not listed")
        faults += [f"{file}:{number}: the kernel is {verdict}, not {wanted}"
                   for wanted in BOUNDS.findall(line) if wanted != verdict]
    return faults
