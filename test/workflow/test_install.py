"""Each way to install, the man page and bash completion."""

import json
import os
import re
import unittest

from workspace import BUILD, OVERRUN, SOURCE, Workspace

VERIFY = ["verify", "--backend=sim", "--format=json"]
HIDE_CHECKOUT = 'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && shift 2 && exec "$@"'


class Install(Workspace):
    def setUp(self):
        super().setUp()
        del self.environment["DCU_LINT_CACHE_DIR"]
        self.write("a.hip", ("#include <vector>\n" + OVERRUN.replace("*= 2;", "*= 2; // 加倍")
                             .replace("= 1000", "= 250 * sizeof(int32_t)")).encode("gbk"))

    def has_namespaces(self):
        return self.call("unshare", "-rm", "true", status=None).returncode == 0

    def check_works(self, *program):
        text = self.call(*program, "a.hip", status=1).out
        self.assertRegex(text, r"a\.hip:5:3: error: .*\n.*// 加倍\n")
        report = json.loads(self.call(*program, *VERIFY, "a.hip", status=1).out)
        self.assertEqual(report["files"][0]["reasons"], [])
        verification = report["findings"][0]["verification"]
        self.assertEqual((verification["verdict"], verification["evidence"].get("threads")),
                         ("confirmed", 24), verification)
        self.assertIn("# ", self.call(*program, "explain", "out-of-bounds").out)

    def check_prefix(self, prefix):
        for path in ("man/man1/dcu-lint.1", "bash-completion/completions/dcu-lint",
                     "doc/dcu-lint/README.zh-CN.md", "doc/dcu-lint/docs/report.schema.json"):
            self.assertTrue(list(prefix.glob(f"share/{path}*")), path)
        hidden = ["unshare", "-rm", "sh", "-c", HIDE_CHECKOUT, "sh", BUILD, SOURCE]
        self.check_works(*(hidden if self.has_namespaces() else []), prefix / "bin/dcu-lint")

    def test_cmake_install(self):
        self.call("cmake", "--install", BUILD, "--prefix", self.scratch / "a prefix")
        self.check_prefix(self.scratch / "a prefix")

    def test_deb(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.scratch)
        (package,) = self.scratch.glob("dcu-lint_*.deb")
        depends = self.call("dpkg-deb", "--field", package, "Depends").out
        for needed in ("libclang-cpp22", "libz3-4", "libclang-common-22-dev", "libstdc++-12-dev"):
            self.assertIn(needed, depends)
        self.call("dpkg-deb", "--extract", package, self.scratch / "root")
        self.check_prefix(self.scratch / "root/usr")

    def test_tarball_in_a_root_that_holds_nothing_else(self):
        if os.geteuid() != 0 and not self.has_namespaces():
            self.skipTest("needs root or user namespaces")
        self.call(SOURCE / "packaging/make-tarball", BUILD, self.scratch / "dcu-lint.tar")
        (self.folder / "any where").mkdir()
        self.call("tar", "-xf", self.scratch / "dcu-lint.tar", "-C", "any where")
        (self.folder / "link").symlink_to("any where/dcu-lint/bin/dcu-lint")
        as_root = [] if os.geteuid() == 0 else ["unshare", "-r"]
        self.check_works(*as_root, "/usr/sbin/chroot", self.folder, "/link")


class Manuals(Workspace):
    def test_every_option_is_in_the_man_page_and_the_docs(self):
        options = re.findall(r"^  (-[-\w]+)", self.lint("--help").out, re.M)
        self.assertIn("--write-baseline", options)
        page = self.call("groff", "-man", "-Tascii", "-P-cbou", "-ww", SOURCE / "packaging/dcu-lint.1")
        self.assertEqual(page.errors, "")
        self.assertCountEqual(re.findall(r"^ {7}(-[-\w]+)", page.out, re.M), options)
        usage = (SOURCE / "docs/usage.md").read_text()
        self.assertEqual([name for name in options if not re.search(f"`{name}[`= ]", usage)], [])

    def test_the_readmes_give_the_same_commands_and_no_link_is_broken(self):
        def commands(name):
            blocks = re.findall(r"(?s)```sh\n(.*?)```", (SOURCE / name).read_text())
            return [line.split("#")[0].strip() for line in "".join(blocks).splitlines()]

        english, chinese = commands("README.md"), commands("README.zh-CN.md")
        self.assertIn("./dev run examples/", english)
        self.assertEqual(english, chinese)
        for page in [*SOURCE.glob("README*.md"), *SOURCE.glob("docs/**/*.md")]:
            prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
            for link in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
                self.assertTrue((page.parent / link).exists(), f"{page}: {link}")

    def complete(self, *words):
        script = ('source "$0"; COMP_WORDS=(dcu-lint "$@"); COMP_CWORD=$#; _dcu_lint; '
                  'echo "${COMPREPLY[@]}"')
        return self.call("bash", "-c", script, SOURCE / "packaging/dcu-lint.bash", *words).out.split()

    def test_completion(self):
        self.write("vector.hip", "")
        self.assertCountEqual(self.complete("ve"), ["verify", "vector.hip"])
        self.assertCountEqual(self.complete("--fail"),
                              ["--fail-on", "--fail-on-partial", "--fail-on-undecided"])
        self.assertEqual(self.complete("--format", "=", "s"), ["sarif"])
        self.assertEqual(self.complete("--color", "="), ["auto", "always", "never"])
        self.assertEqual(self.complete("--target", "K1"), ["K100", "K100_AI"])
        self.assertEqual(self.complete("--checks", "=", "-*,-asy"), ["-*,-async-timing"])
        self.assertEqual(self.complete("explain", "out"), ["out-of-bounds"])


if __name__ == "__main__":
    unittest.main()
