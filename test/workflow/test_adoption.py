"""NOLINT, configuration, baselines, --diff and commit hooks."""

import shutil
import unittest

from workspace import CORRECT, INCLUDE, MAIN, OVERRUN, SOURCE, UNGUARDED_KERNEL, Workspace

BOUNDS = "missing-bounds-check"


class Adoption(Workspace):
    def test_nolint_works_at_the_finding_and_at_its_launch(self):
        self.write("access.hip", OVERRUN.replace("*= 2;", f"*= 2; // NOLINT({BOUNDS})"))
        self.write("launch.hip", OVERRUN.replace("  scale<<<", "  // NOLINTNEXTLINE\n  scale<<<"))
        self.write("block.hip", f"// NOLINTBEGIN(*-check)\n{OVERRUN}// NOLINTEND(*-check)\n")
        self.write("other.hip", OVERRUN.replace("*= 2;", "*= 2; // NOLINT(async-timing)"))
        self.assertEqual(self.found("."), [("other.hip", 4, BOUNDS)])

    def test_the_configuration_is_found_upwards(self):
        self.write(".dcu-lint.yaml", f"""
flags: [-Iconfig]
exclude: [third_party]
severity:
  {BOUNDS}: warning
overrides:
  - paths: src/legacy
    checks: -{BOUNDS}
""")
        self.write("config/size.h", "#define SIZE 1000\n")
        for name in ("src/a.hip", "src/legacy/b.hip", "src/third_party/c.hip"):
            self.write(name, "#include <size.h>\n" + OVERRUN.replace("1000", "SIZE"))
        (finding,) = self.report(".", "--fail-on=error", folder="src", status=0)["findings"]
        self.assertEqual([finding[key] for key in ("file", "severity", "confidence")],
                         ["a.hip", "warning", "proven"])

    def test_the_documented_configuration_is_valid(self):
        page = (SOURCE / "docs/configuration.md").read_text()
        self.write(".dcu-lint.yaml", page.split("```yaml\n")[1].split("```")[0])
        self.write("a.hip", CORRECT)
        self.assertEqual(self.report("a.hip", status=0)["target"]["name"], "gfx928")

    def test_a_baseline_outlives_moved_lines_and_shows_new_findings(self):
        self.write("src/a.hip", OVERRUN)
        self.lint("--write-baseline", "baseline.json", "src")
        self.write("src/a.hip", "// moved\n\n" + OVERRUN)
        self.lint("--baseline", "../baseline.json", ".", folder="src")
        self.write("src/a.hip", OVERRUN.replace("256, 256", "256, 256 + 32"))
        self.write("src/b.hip", OVERRUN)
        found = self.found("--baseline", "baseline.json", "src")
        self.assertEqual([one for one in found if one[2] in (BOUNDS, "block-size-wavefront")],
                         [("src/a.hip", 10, "block-size-wavefront"), ("src/b.hip", 4, BOUNDS)])

    def test_diff_follows_renamed_untracked_and_awkward_files(self):
        self.git("init")
        quoted = 'src/say "核".hip'
        for name in ("src/far.hip", "src/old-name.hip", quoted):
            self.write(name, f"{OVERRUN}// {name}\n")
        self.write("src/lost guard.hip", OVERRUN.replace("  data[i]", "  if (i < n)\n  data[i]"))
        self.commit()
        self.lint("--diff", "HEAD", "src")

        self.write("src/far.hip", OVERRUN + "/*\n++ b/src/new-name.hip\n*/\n")
        self.git("mv", "src/old-name.hip", "src/new-name.hip")
        self.write(quoted, OVERRUN.replace("(n + 255) / 256", "4"))
        self.write("src/lost guard.hip", OVERRUN)
        self.write("src/untracked.hip", OVERRUN)
        self.assertEqual([name for name, _, _ in self.found("--diff", "HEAD", ".", folder="src")],
                         ["lost guard.hip", 'say "核".hip', "untracked.hip"])
        self.assertIn("no-such-branch", self.lint("--diff=no-such-branch", ".", status=2).errors)


class Hooks(Workspace):
    def setUp(self):
        super().setUp()
        self.git("init")

    def install_pre_commit(self, hook):
        self.git("init", "../hooks")
        shutil.copy(SOURCE / ".pre-commit-hooks.yaml", self.scratch / "hooks")
        self.commit(folder="../hooks")
        revision = self.git("rev-parse", "HEAD", folder="../hooks").out.strip()
        self.write(".pre-commit-config.yaml", f"repos:\n- repo: file://{self.scratch}/hooks\n"
                                              f"  rev: {revision}\n  hooks:\n  - id: {hook}\n")
        self.call("pre-commit", "install")

    def check_blocks_only_faults(self):
        self.write("my kernel.hip", OVERRUN)
        self.write("plain.cpp", "#include <no_such_library.h>\nnot_gpu_code x;\n")
        self.assertIn(BOUNDS, self.commit(status=1).errors)
        self.write("my kernel.hip", CORRECT)
        self.commit()

    def test_pre_commit_blocks_a_fault(self):
        self.install_pre_commit("dcu-lint")
        self.check_blocks_only_faults()

    def test_the_plain_hook_blocks_a_fault(self):
        (self.folder / ".git/hooks").mkdir(exist_ok=True)
        shutil.copy(SOURCE / "docs/ci/pre-commit", self.folder / ".git/hooks")
        self.check_blocks_only_faults()

    def test_the_fixing_hook_mends_the_file_for_the_next_try(self):
        self.install_pre_commit("dcu-lint-fix")
        self.write("a.hip", OVERRUN)
        self.assertIn("modified", self.commit(status=1).errors)
        self.commit()

    def test_a_part_raises_no_alarm_that_the_whole_does_not(self):
        launcher = "inline void run(float *data, int n) { scale<<<n / 256, 256>>>(data, n); }\n"
        call = "scale<<<(n + 255) / 256, 256>>>"
        fitting = MAIN.replace("1000", "1024")
        guarded = UNGUARDED_KERNEL.replace("  data[i]", "  if (i < n) data[i]")
        files = {
            "one/kernel.hip": INCLUDE + UNGUARDED_KERNEL,
            "one/main.hip": INCLUDE + "__global__ void scale(float *, int);\n" + fitting,
            "two/include/run.cuh": INCLUDE + guarded + launcher,
            "two/main.cpp": '#include "include/run.cuh"\n' + fitting.replace(call, "run"),
        }
        for name, text in files.items():
            self.write(name, text)
        self.lint(".")
        for name in ("one/kernel.hip", "two/include/run.cuh"):
            self.lint(name, status=1)
        for name in files:
            self.lint("--subset", name)


if __name__ == "__main__":
    unittest.main()
