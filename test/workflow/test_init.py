"""`dcu-lint init`."""

import os
import re
import unittest

import yaml
from workspace import FLOORED, OVERRUN, Workspace

CONFIG = ".dcu-lint.yaml"


class Init(Workspace):
    def setUp(self):
        super().setUp()
        self.write("src/a.hip", OVERRUN)

    def config(self):
        return yaml.safe_load((self.folder / CONFIG).read_text())

    def test_the_plain_file_changes_nothing_and_its_examples_are_valid(self):
        before = self.found(".")
        self.lint("init")
        self.assertCountEqual(os.listdir(self.folder), [CONFIG, "src"])
        self.assertEqual((self.config(), self.found(".")), ({"version": 1}, before))
        self.write(CONFIG, re.sub(r"(?m)^# (?=\w+:)", "", (self.folder / CONFIG).read_text()))
        self.assertEqual(self.report(".")["target"]["name"], "gfx928")

    def test_options_are_kept(self):
        self.write("旧: #code/b.hip", OVERRUN)
        options = ["--target=K100_AI,sm_80", "--checks=-*,missing-*", "--strict",
                   "--exclude=旧: #code", "-Iinclude", '-DNAME="a, b"']
        expected = self.report(*options, ".")
        self.lint("init", *options)
        self.assertEqual(self.config(), {
            "version": 1, "target": ["gfx928", "sm_80"], "checks": ["-*", "missing-bounds-check"],
            "strict": True, "exclude": ["旧: #code"], "flags": ["-Iinclude", '-DNAME="a, b"']})
        self.assertEqual(self.report("."), expected)

    def test_a_baseline_hides_the_old_findings_only(self):
        for option in ("--baseline", "--write-baseline"):
            self.assertIn("recorded 1 finding in", self.lint("init", f"{option}=old.json").errors)
            self.write("src/b.hip", FLOORED.replace("scale", "grow"))
            self.assertEqual(self.found(".", folder="src"), [("b.hip", 10, "grid-floor-division")])
            for name in (CONFIG, "old.json", "src/b.hip"):
                (self.folder / name).unlink()

    def test_no_file_is_replaced(self):
        for name in (CONFIG, ".dcu-lint.yml", "old.json"):
            path = self.write(name, "mine")
            self.assertIn("replaces no file",
                          self.lint("init", "--baseline=old.json", status=2).errors)
            self.assertEqual(path.read_text(), "mine")
            self.assertCountEqual(os.listdir(self.folder), [name, "src"])
            path.unlink()

    def test_a_failure_leaves_nothing_behind(self):
        for options in (["--baseline=absent/old.json"], ["--baseline=old.json", "absent"],
                        ["--target=nothing"]):
            self.lint("init", *options, status=2)
            self.assertEqual(os.listdir(self.folder), ["src"])


if __name__ == "__main__":
    unittest.main()
