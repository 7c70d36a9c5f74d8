"""--fix and --fix-preview, with the fixes of the real checks."""

import shutil
import signal
import unittest

from workspace import (CORRECT, FLOORED, INCLUDE, MAIN, OVERRUN, SOURCE, UNGUARDED_KERNEL,
                       Workspace)

LAUNCH = "  scale<<<(n + 255) / 256, 256>>>(data, n);\n"
TIMED = "#include <chrono>\n" + CORRECT.replace(LAUNCH, f"""\
  auto start = std::chrono::steady_clock::now();
{LAUNCH}  auto stop = std::chrono::steady_clock::now();
  printf("%f\\n", std::chrono::duration<double>(stop - start).count());
""")
FLOORED_AND_UNGUARDED = OVERRUN.replace("(n + 255) / 256", "n / 256")


class Fixes(Workspace):
    def test_fixed_code_compiles_lints_clean_and_stays_as_it_is(self):
        faults = {"overrun": OVERRUN, "floored": FLOORED, "timed": TIMED,
                  "both": FLOORED_AND_UNGUARDED}
        for name, text in faults.items():
            self.write(f"{name}.hip", text)
            self.lint(f"{name}.hip", status=1)
        self.lint("--fix", ".")
        fixed = {name: (self.folder / f"{name}.hip").read_text() for name in faults}
        self.lint("--no-cache", ".")
        self.assertIn("fixed 0 findings", self.lint("--fix", ".").errors)
        self.assertEqual({path.stem: path.read_text() for path in self.folder.iterdir()}, fixed)

        # One translation unit, since hipcc spends its time on the runtime's header.
        self.write("all.cpp", "#include <chrono>\n#include <hip/hip_runtime.h>\n" + "".join(
            f'namespace {name} {{\n#include "{name}.hip"\n}}\n' for name in faults))
        self.call("hipcc", "--offload-arch=gfx906", "-x", "hip", "-O0", "-c", "all.cpp")

    def test_a_fix_keeps_the_encoding_the_line_ends_and_the_mode(self):
        text = "// 向量缩放\n" + OVERRUN
        plain = self.write("plain.hip", text)
        paths = {encoding: self.write(f"{encoding}.hip", text.replace("\n", "\r\n").encode(encoding))
                 for encoding in ("gbk", "utf-16", "utf-8-sig")}
        paths["gbk"].chmod(0o750)
        self.lint("--fix", ".")
        for encoding, path in paths.items():
            self.assertEqual(path.read_bytes(),
                             plain.read_text().replace("\n", "\r\n").encode(encoding))
        self.assertEqual(paths["gbk"].stat().st_mode & 0o777, 0o750)

    def test_the_preview_changes_nothing_and_applies_with_git(self):
        previewed = self.write("src/my kernel.hip", FLOORED_AND_UNGUARDED)
        fixed = self.write("fixed.hip", FLOORED_AND_UNGUARDED)
        self.write("fixes.diff", self.lint("--fix-preview", "src", status=1).stdout)
        self.assertEqual(previewed.read_text(), FLOORED_AND_UNGUARDED)
        self.call("git", "apply", "fixes.diff")
        self.lint("--fix", "fixed.hip")
        self.assertEqual(previewed.read_text(), fixed.read_text())

    def test_what_is_suppressed_or_has_no_safe_fix_is_left_alone(self):
        texts = {"silenced.hip": OVERRUN.replace("*= 2;", "*= 2; // NOLINT"),
                 "block.hip": CORRECT.replace("(n + 255) / 256, 256", "10, 100")}
        for name, text in texts.items():
            self.write(name, text)
        self.assertIn("[block-size-wavefront]", self.lint("--fix", ".", status=1).out)
        self.assertEqual({name: (self.folder / name).read_text() for name in texts}, texts)

    def texts(self):
        return {str(path.relative_to(self.folder)): path.read_text()
                for path in self.folder.rglob("*") if path.is_file()}

    def risks(self, *arguments):
        return [fix["risk"] for finding in self.report(*arguments)["findings"]
                for fix in finding["fixes"]]

    def test_a_header_is_safe_to_fix_only_if_all_its_users_want_the_same(self):
        shutil.copytree(SOURCE / "test/cases/fix/shared-header", self.folder, dirs_exist_ok=True)
        # The case leaves its buffers unfilled.
        self.write(".dcu-lint.yaml", "checks: -uninitialized-read\n")
        before = self.texts()
        for paths in ".", "a.hip":
            self.assertEqual(self.risks(paths), ["b.hip uses 'k' too"])
            self.lint("--fix", paths, status=1)
            self.assertEqual(self.texts(), before)
        self.write("b.hip", before["a.hip"].replace("1000", "500"))
        self.write("c.hip", '#include "k.h"\nint main() {}\n')
        self.assertEqual(self.risks("a.hip"), ["b.hip uses 'k' too"])
        self.assertEqual(self.risks("."), [""])
        self.lint("--fix", ".")

    def test_a_launch_in_another_file_counts_whether_or_not_that_is_given(self):
        self.write("a.hip", OVERRUN)
        self.write("b.hip", INCLUDE + "__global__ void scale(float *, int);\n"
                   "void twice(float *data) { scale<<<4, 256>>>(data, 2); }\n")
        self.assertEqual(self.risks("a.hip"), ["b.hip uses 'scale' too"])
        self.assertEqual(self.risks("."), ["'n' may not be the length in the launch at b.hip:3"])
        self.write("b.hip", CORRECT)
        self.assertEqual(self.risks("a.hip"), [""])

    def test_a_signal_or_an_error_leaves_no_part_of_a_fix_of_two_files(self):
        self.write("a.hip", INCLUDE + "__global__ void scale(float *, int);\n"
                   + MAIN.replace("(n + 255) / 256", "n / 256"))
        self.write("b.hip", INCLUDE + UNGUARDED_KERNEL + "// more than the limit\n" * 1000)
        before = self.texts()
        self.assertEqual(self.lint("--fix-preview", ".", status=1).out.count("+++ "), 2)
        # Writing the second file passes the limit, which is a signal unless that is ignored.
        limited = "ulimit -c 0 -f 16; exec dcu-lint --no-cache --fix ."
        self.call("bash", "-c", limited, status=-signal.SIGXFSZ)
        self.assertEqual(self.texts(), before)
        self.assertIn("b.hip", self.call("bash", "-c", "trap '' XFSZ; " + limited, status=2).errors)
        self.assertEqual(self.texts(), before)
        self.lint("--fix", ".")

    def test_an_excluded_file_is_not_fixed_through_a_link(self):
        kernel = self.write("vendor/k.h", INCLUDE + UNGUARDED_KERNEL)
        (self.folder / "k.h").symlink_to(kernel)
        self.write("a.hip", '#include "k.h"\n' + MAIN)
        self.lint("--fix", "--unsafe-fixes", "--exclude=vendor", "a.hip", status=None)
        self.assertEqual(kernel.read_text(), INCLUDE + UNGUARDED_KERNEL)
        self.lint("--fix", "a.hip")
        self.assertIn("return", kernel.read_text())


if __name__ == "__main__":
    unittest.main()
