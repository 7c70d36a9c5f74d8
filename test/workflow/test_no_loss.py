"""Baselines, excluded files and the machine are left as they should be, whatever happens."""

import json
import os
import signal
import subprocess
import time
import unittest
from pathlib import Path

from workspace import CORRECT, INCLUDE, MAIN, OVERRUN, SOURCE, UNGUARDED_KERNEL, Workspace

BOUNDS = "missing-bounds-check"


class Links(Workspace):
    def link(self, name, target):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).symlink_to(target)

    def test_an_excluded_file_is_not_fixed_through_a_link(self):
        self.write(".dcu-lint.yaml", "exclude: [vendor]\n")
        files = [self.write("vendor/a.hip", OVERRUN), self.write("vendor/k.h", UNGUARDED_KERNEL)]
        self.link("src/a.hip", "../vendor/a.hip")
        self.link("src/lib", "../vendor")
        self.write("src/main.hip", INCLUDE + '#include "lib/k.h"\n' + MAIN)
        self.link("../alias", "project")
        for paths in (["."], ["src/a.hip", "src/lib/a.hip", "src/main.hip"],
                      ["--no-config", "--exclude=vendor", "src"], ["../alias/src"]):
            self.lint("--fix", *paths)
            self.assertEqual([path.read_text() for path in files], [OVERRUN, UNGUARDED_KERNEL])

    def test_an_excluded_link_does_not_hide_its_file(self):
        self.write(".dcu-lint.yaml", "exclude: [attic]\n")
        self.write("src/a.hip", OVERRUN)
        self.write("src/k.h", "#pragma once\n" + UNGUARDED_KERNEL)
        self.write("src/main.hip", '#include "../attic/k.h"\n' + MAIN)
        self.link("attic/a.hip", "../src/a.hip")
        self.link("attic/k.h", "../src/k.h")
        self.assertEqual(self.found("."), [("src/a.hip", 4, BOUNDS), ("src/k.h", 4, BOUNDS)])


class Baselines(Workspace):
    def entries(self):
        self.lint("--write-baseline=b.json", ".", status=None)
        return [one["file"] for one in json.loads((self.folder / "b.json").read_text())["findings"]]

    def test_entries_outlast_a_day_on_which_their_code_cannot_be_read(self):
        files = {"own.hip": OVERRUN,
                 "user.hip": '#include "k.h"\n' + MAIN.replace("scale", "shared"),
                 "main.hip": "__global__ void apart(float *, int);\n"
                             + MAIN.replace("scale", "apart")}
        self.write("k.h", UNGUARDED_KERNEL.replace("scale", "shared"))
        self.write("apart.hip", UNGUARDED_KERNEL.replace("scale", "apart"))
        self.write("fits.hip", files["main.hip"].replace("main", "fits").replace("1000", "1024"))
        self.write("mended.hip", OVERRUN.replace("scale", "mended"))
        for name, text in files.items():
            self.write(name, text)
        self.assertEqual(self.entries(), ["apart.hip", "k.h", "mended.hip", "own.hip"])
        self.write("mended.hip", CORRECT.replace("scale", "mended"))
        for damage in ("/*", "\0", ""):
            for name, text in files.items():
                self.write(name, damage + text)
            self.assertEqual(self.entries(), ["apart.hip", "k.h", "own.hip"])

    def test_the_report_is_not_written_over_a_file_of_the_run(self):
        self.write("a.hip", '#include "table.inc"\n' + OVERRUN)
        self.write("table.inc", "\n")
        self.write("compile_commands.json", "[]")
        self.lint("--write-baseline=b.json", "a.hip")
        self.write(".dcu-lint.yaml", "baseline: b.json\n")
        (self.folder / "link.json").symlink_to("b.json")
        for name, options in (("b.json", ["--no-config", "--baseline=./b.json"]), ("b.json", []),
                              ("link.json", []), ("b.json", ["--write-baseline=b.json"]),
                              (".dcu-lint.yaml", []), ("compile_commands.json", []),
                              ("table.inc", [])):
            before = (self.folder / name).read_bytes()
            self.assertIn("--output", self.lint("-o", name, "a.hip", *options, status=2).errors)
            self.assertEqual((self.folder / name).read_bytes(), before)

    def test_a_baseline_and_a_configuration_read_in_every_encoding(self):
        self.write("a.hip", OVERRUN.replace("data[i] *= 2", 'data[i] *= sizeof "加倍"'))
        self.write("旧/b.hip", OVERRUN)
        self.lint("--write-baseline=b.json", "a.hip")
        baseline = (self.folder / "b.json").read_text().replace("\n", "\r\n")
        baseline = baseline.replace('"count": 1', '"count": 1.0')
        for encoding in ("utf-8-sig", "gbk", "utf-16"):
            self.write("b.json", baseline.encode(encoding))
            self.write(".dcu-lint.yml", "# 配置\nbaseline: b.json\nexclude: 旧\n".encode(encoding))
            self.assertIn("1 in the baseline", self.lint(".").errors)

    def test_deep_nesting_is_an_error_and_no_crash(self):
        self.write("a.hip", CORRECT)
        lists, objects = "[" * 200000 + "]" * 200000, '{"a":' * 200000 + "1" + "}" * 200000
        for deep in (lists, objects, "[" * 200000):
            for text in (deep, f'{{"dcu-lint-baseline": 1, "version": 1, "findings": [{deep}]}}',
                         f'{{"flags": {deep}}}'):
                self.write("in/manifest.json", text)
                self.write("in/compile_commands.json", f"[{text}]")
                for options in (["--baseline=in/manifest.json"], ["--config=in/manifest.json"],
                                ["-p", "in"], ["verify", "--import=in"]):
                    self.assertLess(len(self.lint(*options, "a.hip", status=2).errors), 1000)


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rsplit(") ")[1][0] != "Z"
    except OSError:
        return False


class Signals(Workspace):
    def wait_until(self, holds):
        deadline = time.monotonic() + 300
        while not holds():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def interrupt(self, program, arguments, number, script=""):
        """Signals dcu-lint while a stand-in for `program` waits in a process group of its own."""
        started = self.scratch / "started"
        started.write_text("")
        self.write(f"../bin/{program}", f"#!/bin/sh\n{script}\n"
                   f"timeout 300 sh -c 'echo $$ >{started}; exec sleep 300' &\nwait\n").chmod(0o755)
        temporary = self.scratch / "tmp"
        temporary.mkdir(exist_ok=True)
        before = sorted(self.folder.iterdir())
        stand_ins = f"{self.scratch}/bin:{SOURCE}/test/verify/host-toolkit/bin"
        environment = {**self.environment, "TMPDIR": str(temporary),
                       "PATH": f"{stand_ins}:{self.environment['PATH']}"}
        with subprocess.Popen(["dcu-lint", *arguments], cwd=self.folder, env=environment,
                              preexec_fn=lambda: [signal.signal(one, signal.SIG_DFL) for one
                                                  in (signal.SIGINT, signal.SIGHUP)]) as run:
            self.wait_until(lambda: started.read_text() or run.poll() is not None)
            os.kill(run.pid, number)
        self.assertEqual(run.returncode, -number)
        sleeper = int(started.read_text())
        if number == signal.SIGKILL:
            self.wait_until(lambda: not is_running(sleeper))
        else:
            self.assertFalse(is_running(sleeper))
            self.assertEqual(list(temporary.iterdir()), [])
        self.assertEqual(sorted(self.folder.iterdir()), before)

    def test_git_is_stopped(self):
        self.git("init")
        self.write("a.hip", OVERRUN)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL):
            self.interrupt("git", ["--diff=HEAD", "."], number)

    def test_the_compiler_is_stopped(self):
        self.write("a.hip", OVERRUN)
        self.interrupt("hipcc", ["verify", "--backend=hip", "."], signal.SIGINT, "mktemp")

    def test_a_device_run_is_stopped(self):
        self.write("a.hip", OVERRUN)
        self.interrupt("launcher", ["verify", "--backend=hip", "--launcher=launcher", "."],
                       signal.SIGTERM, '[ -f kernel.h ] || exec "$@"')


if __name__ == "__main__":
    unittest.main()
