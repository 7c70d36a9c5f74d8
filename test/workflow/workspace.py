"""What the end-to-end tests share: a scratch folder, the built program and a few programs."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("DCU_LINT_BUILD_DIR", SOURCE / "build"))

UNGUARDED_KERNEL = """\
__global__ void scale(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] *= 2;
}
"""
MAIN = """\
int main() {
  const int n = 1000;
  float *data;
  hipMalloc(&data, n * sizeof(float)); hipMemset(data, 0, n * sizeof(float));
  scale<<<(n + 255) / 256, 256>>>(data, n);
  return hipFree(data);
}
"""
INCLUDE = "#include <hip/hip_runtime.h>\n"
# The access is on line 4 and the launch on line 10.
OVERRUN = INCLUDE + UNGUARDED_KERNEL + MAIN
CORRECT = OVERRUN.replace("  data[i]", "  if (i < n) data[i]")
FLOORED = CORRECT.replace("(n + 255) / 256", "n / 256")


def closed_schema():
    """The schema of the JSON report, with no room for fields that it does not list."""
    schema = json.loads((SOURCE / "docs/report.schema.json").read_text())
    for part in [schema, *schema["$defs"].values()]:
        part["additionalProperties"] = False
    return schema


class Workspace(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="dcu-workflow-")
        self.addCleanup(folder.cleanup)
        self.scratch = Path(folder.name).resolve()
        self.folder = self.scratch / "project"
        self.folder.mkdir()
        self.environment = {
            "PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}",
            "HOME": str(self.scratch),
            "LC_ALL": "C.UTF-8",
            "DCU_LINT_CACHE_DIR": str(BUILD / "test-cache"),
            "GIT_CONFIG_NOSYSTEM": "1",
        }

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def call(self, *command, status=0, folder="."):
        done = subprocess.run(
            command, cwd=self.folder / folder, env=self.environment, stdin=subprocess.DEVNULL,
            capture_output=True, timeout=600, check=False)
        done.out = done.stdout.decode(errors="surrogateescape")
        done.errors = done.stderr.decode(errors="surrogateescape")
        if status is not None:
            self.assertEqual(done.returncode, status, f"{command}\n{done.out}{done.errors}")
        return done

    def lint(self, *arguments, **options):
        return self.call("dcu-lint", *arguments, **options)

    def report(self, *arguments, **options):
        options.setdefault("status", None)
        return json.loads(self.lint("--format=json", *arguments, **options).stdout.decode())

    def found(self, *arguments, **options):
        findings = self.report(*arguments, **options)["findings"]
        return [(finding["file"], finding["line"], finding["check"]) for finding in findings]

    def git(self, *arguments, **options):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        return self.call("git", *identity, *arguments, **options)

    def commit(self, **options):
        self.git("add", "-A", folder=options.get("folder", "."))
        return self.git("commit", "-m", "change", **options)
