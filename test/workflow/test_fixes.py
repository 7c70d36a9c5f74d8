"""--fix and --fix-preview, with the fixes of the real checks."""

import unittest

from workspace import CORRECT, FLOORED, OVERRUN, Workspace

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


if __name__ == "__main__":
    unittest.main()
