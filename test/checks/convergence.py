"""Every safe fix of every case passes its trial, and one run of --fix leaves none to make."""

import shutil
import sys
import tempfile
from pathlib import Path

from cases import Case, all_cases


def faults_of(original: Case) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        for file in original.files:
            shutil.copy(file, folder)
        case = Case(Path(folder))
        errors = case.lint("--fix").stderr
        faults = [line for line in errors.splitlines() if "not fixed" in line or "cannot" in line]
        faults += ["{file}:{line}: a safe fix is left".format(**finding)
                   for finding in case.report()["findings"] for fix in finding["fixes"]
                   if fix["applicability"] == "safe"]
        case.lint("--fix", "--unsafe-fixes")
        if case.lint("--fix-preview", "--unsafe-fixes").stdout:
            faults.append("a second run would change more")
    return [f"{original.name}: {fault}" for fault in faults]


def main() -> int:
    fixable = [case for case in all_cases()
               if any(finding["fixes"] for finding in case.report()["findings"])]
    faults = [fault for case in fixable for fault in faults_of(case)]
    print(*faults, f"{len(fixable)} cases with fixes, {len(faults)} faults", sep="\n")
    return 1 if faults or not fixable else 0


if __name__ == "__main__":
    sys.exit(main())
