"""--diff and the hooks report the faults that a change causes, and no old ones."""

import shutil
import unittest

from workspace import CORRECT, INCLUDE, MAIN, OVERRUN, SOURCE, UNGUARDED_KERNEL, Workspace

BOUNDS = "missing-bounds-check"
BLOCK = "block-size-wavefront"
FITTING = MAIN.replace("1000", "1024")
DECLARED = INCLUDE + "__global__ void scale(float *data, int n);\n"
GUARDED_KERNEL = UNGUARDED_KERNEL.replace("  data[i]", "  if (i < n) data[i]")
CONFIGURED = '#include "cfg.h"\n' + CORRECT.replace("(n + 255) / 256, 256", "n / TPB + 1, TPB")


class Change(Workspace):
    def start(self, files):
        self.git("init")
        for name, text in files.items():
            self.write(name, text)
        self.commit()

    def assert_caused(self, name, text, expected):
        """Every way to lint a change reports `expected` after `name` gets `text`."""
        self.write(name, text)
        self.git("add", "-A")
        for way in (["--subset", name], ["--diff=HEAD", "."], ["--diff=HEAD", name], ["--staged"]):
            with self.subTest(way):
                self.assertEqual(self.found(*way), expected)
        self.git("reset", "--hard")


class Causes(Change):
    def test_a_header_of_settings_reaches_every_file_that_includes_it(self):
        users = [f"src/{number}/k.cu" for number in range(6)]
        self.start({"include/cfg.h": '#include "sizes.inc"\n',
                    "include/sizes.inc": '#include "tpb.h"\n',
                    "include/tpb.h": "#define TPB 256\n",
                    "src/old.cu": '#include "cfg.h"\n' + OVERRUN,
                    **dict.fromkeys(users, CONFIGURED)})
        self.assert_caused("include/tpb.h", "#define TPB 96\n",
                           [(name, 11, BLOCK) for name in users])
        self.assert_caused("include/cfg.h", "// Tuned.\n#define TPB 128\n", [])

    def test_flags_reach_the_files_that_they_are_for(self):
        self.start({"one/.dcu-lint.yml": "flags: -DTPB=256\n", "one/src/cfg.h": "",
                    "one/src/k.cu": CONFIGURED, "two/Makefile": "FLAGS = -DTPB=256\n",
                    "two/cfg.h": "", "two/k.cu": CONFIGURED})
        for name, text, user in (("one/.dcu-lint.yml", "flags: -DTPB=96\n", "one/src/k.cu"),
                                 ("two/Makefile", "FLAGS = -DTPB=96\n", "two/k.cu")):
            self.write(name, text)
            self.git("add", "-A")
            self.assertEqual(self.found("--staged"), [(user, 11, BLOCK)])
            self.commit()

    def test_without_a_revision_a_header_of_settings_answers_for_its_users(self):
        self.write("cfg.h", "#define TPB 96\n")
        self.write("k.cu", CONFIGURED)
        self.assertEqual(self.found("--subset", "cfg.h"), [("k.cu", 11, BLOCK)])

    def test_a_guard_that_is_deleted_far_above_the_access(self):
        guard = "  if (i >= n) return;\n"
        guarded = OVERRUN.replace("  data[i]", guard + "\n\n\n  data[i]")
        self.start({"a.hip": guarded})
        self.assert_caused("a.hip", guarded.replace(guard, ""), [("a.hip", 7, BOUNDS)])

    def test_a_launch_and_a_kernel_meet_whichever_is_changed(self):
        self.start({"lib/k.hip": INCLUDE + UNGUARDED_KERNEL, "app/main.hip": DECLARED + FITTING,
                    "two/k.hip": INCLUDE + GUARDED_KERNEL, "two/main.hip": DECLARED + MAIN})
        self.git("mv", "lib/k.hip", "app/k.hip")
        self.commit()
        self.assert_caused("app/main.hip", DECLARED + MAIN, [("app/k.hip", 4, BOUNDS)])
        self.assert_caused("two/k.hip", INCLUDE + UNGUARDED_KERNEL, [("two/k.hip", 4, BOUNDS)])

    def test_only_the_program_of_a_given_file_is_analysed(self):
        box = '#include "box.h"\n' + INCLUDE
        self.start({
            "app/main.hip": box + "namespace lib { void run(int); }\n"
                                  "int main() { Box box; lib::run(box.size); }\n",
            "app/box.h": "struct Box { Box(); int size; };\n",
            "app/box.hip": box + "Box::Box() : size(4) {}\n",
            "lib/run.hip": DECLARED + "namespace lib { void run(int n) {\n"
                                      "hipLaunchKernelGGL(scale, 1, 64, 0, 0, nullptr, n); } }\n",
            "lib/k.hip": INCLUDE + GUARDED_KERNEL,
            "other/main.hip": CORRECT,
            "other/box.hip": INCLUDE + "struct Box { Box(); };\nBox::Box() {}\nvoid size() {}\n"})
        for name in ("app/box.hip", "lib/k.hip"):
            self.assertEqual([file["path"] for file in self.report("--subset", name)["files"]],
                             ["app/box.hip", "app/main.hip", "lib/k.hip", "lib/run.hip"])

    def test_an_old_fault_of_a_pair_stays_hidden(self):
        files = {"lib/k.hip": INCLUDE + UNGUARDED_KERNEL, "app/main.hip": DECLARED + MAIN}
        self.start(files)
        for name, text in files.items():
            self.assert_caused(name, "// Moved.\n" + text, [])

    def test_a_second_faulty_launch_of_an_old_fault_is_new(self):
        self.start({"k.hip": INCLUDE + UNGUARDED_KERNEL, "a.hip": DECLARED + MAIN})
        other = DECLARED + MAIN.replace("main", "other").replace("(n + 255) / 256", "5")
        self.assert_caused("b.hip", other, [("k.hip", 4, BOUNDS)])

    def test_a_kernel_that_nothing_launches_loses_its_guard(self):
        self.start({"k.hip": INCLUDE + GUARDED_KERNEL})
        self.assert_caused("k.hip", INCLUDE + UNGUARDED_KERNEL, [("k.hip", 4, BOUNDS)])


class Diff(Change):
    def test_old_findings_stay_hidden_when_their_lines_are_touched(self):
        self.start({"a.hip": OVERRUN, "gone/cfg.h": "#define N 1000\n",
                    "b.hip": '#include "gone/cfg.h"\n' + OVERRUN.replace("1000", "N")})
        self.write("a.hip", OVERRUN.replace("  ", "\t").replace("*= 2;", "*= 2; // Twice."))
        self.write("b.hip", OVERRUN)
        shutil.rmtree(self.folder / "gone")
        for options in ([], ["--no-cache"]):
            self.assertIn("2 older", self.lint("--diff=HEAD", ".", *options).errors)

    def test_new_flags_cause_findings_and_a_mended_configuration_does_not(self):
        self.start({".dcu-lint.yaml": "flags: -DTPB=256\n", "cfg.h": "", "k.cu": CONFIGURED,
                    "old.cu": OVERRUN})
        self.write(".dcu-lint.yaml", "flags: -DTPB=96\n")
        self.assertEqual(self.found("--diff=HEAD", "."), [("k.cu", 11, BLOCK)])
        self.write(".dcu-lint.yaml", "flgas: -DTPB=256\n")
        self.commit()
        self.write(".dcu-lint.yaml", "flags: -DTPB=256\n")
        self.assertEqual(self.found("--diff=HEAD", "."), [])

    def test_of_alike_findings_the_added_one_is_new_also_under_a_baseline(self):
        self.start({"a.hip": OVERRUN})
        self.lint("--write-baseline=../known.json", ".")
        twin = OVERRUN.replace(INCLUDE, INCLUDE + "namespace first {\n" + UNGUARDED_KERNEL + "}\n")
        self.write("a.hip", twin.replace("return", "first::scale<<<4, 256>>>(data, n);\nreturn"))
        for options in ([], ["--baseline=../known.json"]):
            self.assertEqual(self.found("--diff=HEAD", ".", *options), [("a.hip", 5, BOUNDS)])


class PlainHook(Change):
    def setUp(self):
        super().setUp()
        self.start({"a.hip": CORRECT, "cfg.h": "#define TPB 256\n", "k.cu": CONFIGURED})
        (self.folder / ".git/hooks").mkdir(exist_ok=True)
        shutil.copy(SOURCE / "docs/ci/pre-commit", self.folder / ".git/hooks")

    def stage(self, name, staged, in_work_tree):
        path = self.write(name, staged)
        self.git("add", name)
        path.unlink()
        if in_work_tree is not None:
            self.write(name, in_work_tree)

    def test_a_staged_fault_is_blocked_whatever_the_work_tree_has(self):
        for name, later in (("a.hip", CORRECT), ("new/核 b.hip", None)):
            self.stage(name, OVERRUN, later)
            shown = self.git("commit", "-m", "change", status=1).errors
            self.assertIn(f"{name}:4:3: error", shown)
            self.assertIn("4 |   data[i] *= 2;", shown)
        self.assertEqual((self.folder / "a.hip").read_text(), CORRECT)

    def test_faults_that_are_not_staged_block_nothing(self):
        self.stage("k.cu", CONFIGURED + "\n", OVERRUN)
        self.write("cfg.h", "#define TPB 96\n")
        self.write("untracked.hip", '#include "k.cu"\n' + OVERRUN)
        self.git("commit", "-m", "change")
        self.git("commit", "--allow-empty", "-m", "nothing")
        self.assertIn(BOUNDS, self.git("commit", "-a", "-m", "all", status=1).errors)

    def test_the_configured_baseline_holds(self):
        self.write("a.hip", OVERRUN)
        self.write(".dcu-lint.yml", "baseline: lint/known.json\n")
        self.assertIn("known.json", self.lint(".", status=2).errors)
        (self.folder / "lint").mkdir()
        self.lint("--write-baseline=lint/known.json", ".")
        self.commit()
        self.assertIn("1 in the baseline", self.lint("..", folder="lint").errors)
        self.write("b.hip", OVERRUN)
        self.assertNotIn("a.hip", self.commit(status=1).errors)


if __name__ == "__main__":
    unittest.main()
