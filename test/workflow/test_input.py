"""Ordinary and broken files, and what a user sees on a terminal."""

import os
import pty
import re
import subprocess
import unittest

from workspace import CORRECT, INCLUDE, MAIN, OVERRUN, SOURCE, UNGUARDED_KERNEL, Workspace

BOUNDS = "missing-bounds-check"


class Input(Workspace):
    def test_ordinary_files_give_the_same_finding(self):
        commented = OVERRUN.replace("*= 2;", "*= 2; // 乘以二")
        files = {
            "gbk.hip": commented.encode("gbk"),
            "latin1.cu": OVERRUN.replace("*= 2;", "*= 2; // doublé").encode("latin-1"),
            "bom.cpp": commented.encode("utf-8-sig"),
            "utf16.hip": commented.encode("utf-16"),
            "crlf.hip": OVERRUN.replace("\n", "\r\n"),
            "目录 名/UPPER.CU": OVERRUN,
            "spaced.hip": OVERRUN.replace("<<<", "<< <").replace(">>>", ">> >"),
            "no-include.hip": OVERRUN.replace(INCLUDE, "\n"),
            "header.h": OVERRUN,
        }
        for name, content in files.items():
            self.write(name, content)
        self.assertCountEqual(self.found("."), [(name, 4, BOUNDS) for name in files])
        self.assertIn("// 乘以二", self.lint("gbk.hip", status=1).out)

    def test_a_name_that_is_not_utf8_leaves_the_json_valid(self):
        self.write(os.fsdecode("核.hip".encode("gbk")), OVERRUN)
        for _ in ("analysed", "cached"):
            self.assertEqual([entry[1:] for entry in self.found(".")], [(4, BOUNDS)])

    def test_an_empty_file_is_clean(self):
        self.write("empty.hip", "")
        self.assertEqual(self.lint("empty.hip").out, "")

    def test_a_file_that_cannot_be_read_gets_one_line(self):
        self.write("binary.hip", bytes(range(256)) * 8)
        with self.write("huge.hip", "").open("wb") as huge:
            huge.truncate(65 << 20)
        os.mkfifo(self.folder / "pipe.hip")
        (self.folder / "dangling.hip").symlink_to("nowhere")
        self.write("good.hip", OVERRUN)
        for name in ("missing.hip", "binary.hip", "huge.hip", "pipe.hip", "dangling.hip"):
            done = self.lint("--quiet", name, "good.hip", status=2)
            self.assertRegex(done.errors, rf"\Adcu-lint: error: {name}: [^\n]+\n\Z")
            self.assertIn("good.hip:4:", done.out)
            self.assertNotIn("no findings", self.lint(name, status=2).errors)

    def test_a_launch_is_joined_to_its_kernel_in_each_program(self):
        declared = INCLUDE + "__global__ void scale(float *data, int n);\n"
        for program, size in (("fits", "1024"), ("spills", "1000")):
            self.write(f"{program}/kernel.hip", INCLUDE + UNGUARDED_KERNEL)
            self.write(f"{program}/main.cpp", declared + MAIN.replace("1000", size))
        (finding,) = self.report(".")["findings"]
        self.assertEqual((finding["file"], finding["confidence"]), ("spills/kernel.hip", "proven"))
        self.assertIn("spills/main.cpp", [note["file"] for note in finding["notes"]])

    def test_the_cache_follows_a_header(self):
        self.write("a.hip", '#include "size.h"\n' + OVERRUN.replace("1000", "SIZE"))
        for size, status in ((1024, 0), (1000, 1), (1024, 0)):
            self.write("size.h", f"#define SIZE {size}\n")
            self.lint("a.hip", status=status)

    def test_a_terminal_gets_colour_and_progress(self):
        self.write("a.hip", OVERRUN)
        self.write("b.hip", CORRECT)
        reader, terminal = pty.openpty()
        subprocess.run(["dcu-lint", "--no-cache", "."], cwd=self.folder, stdout=terminal,
                       stderr=terminal, env={**self.environment, "TERM": "xterm"}, check=False)
        os.close(terminal)
        shown = b""
        with open(reader, "rb", buffering=0) as screen:
            while b"launches)" not in shown:
                shown += screen.read(4096)
        self.assertIn(b"[1/2]", shown)
        self.assertIn(b"31merror: ", shown)
        piped = self.lint("--no-cache", ".", status=1)
        self.assertNotRegex(piped.out + piped.errors, "[\033\r]")

    def test_every_check_explains_itself_with_its_page(self):
        listed = re.findall(r"^(\S+) +(.+)", self.lint("--list-checks").out, re.M)
        table = (SOURCE / "docs/checks.md").read_text()
        self.assertEqual(listed, re.findall(r"^\| \[(\S+)\]\S+ \| (.+?) \|", table, re.M))
        names = dict(listed)
        self.assertIn(BOUNDS, names)
        for name in names:
            page = (SOURCE / "docs/checks" / f"{name}.md").read_text()
            self.assertEqual(self.lint("explain", name).out, page)


if __name__ == "__main__":
    unittest.main()
