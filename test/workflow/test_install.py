"""Each way to install, the man page and bash completion."""

import json
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from workspace import BUILD, OVERRUN, SOURCE, Workspace

VERIFY = ["verify", "--backend=sim", "--format=json"]
HIDE_CHECKOUT = 'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && shift 2 && exec "$@"'


def compiled_sources(root, build):
    commands = json.loads((build / "compile_commands.json").read_text())
    paths = [Path(command["file"]).resolve() for command in commands]
    return {path.relative_to(root) for path in paths if not path.is_relative_to(build.resolve())}


class Install(Workspace):
    # Both take a while, so the first test that needs one makes it.
    expected = archive = None

    def tarball(self):
        if not Install.archive:
            folder = tempfile.TemporaryDirectory()
            self.addClassCleanup(folder.cleanup)
            archive = Path(folder.name) / "dcu-lint.tar"
            self.call(SOURCE / "packaging/make-tarball", BUILD, archive)
            Install.archive = archive
        return Install.archive

    def setUp(self):
        super().setUp()
        del self.environment["DCU_LINT_CACHE_DIR"]
        self.write("a.hip", ("#include <vector>\n" + OVERRUN.replace("*= 2;", "*= 2; // 加倍")
                             .replace("= 1000", "= 250 * sizeof(int32_t)")).encode("gbk"))

    def has_namespaces(self):
        return self.call("unshare", "-rm", "true", status=None).returncode == 0

    def without_checkout(self):
        hidden = ["unshare", "-rm", "sh", "-c", HIDE_CHECKOUT, "sh", BUILD, SOURCE]
        return hidden if self.has_namespaces() else []

    def outcomes(self, *program):
        report = json.loads(self.call(*program, *VERIFY, "examples", status=1).out)
        self.assertEqual({file["status"] for file in report["files"]}, {"analyzed"})
        return [(one["fingerprint"], one["verification"]["verdict"]) for one in report["findings"]]

    def check_examples(self, docs, *program):
        """The copy of `examples/` that was installed gives what it gives in the build."""
        shutil.copytree(docs / "examples", self.folder / "examples")
        self.assertCountEqual(os.listdir(self.folder / "examples"), os.listdir(SOURCE / "examples"))
        Install.expected = Install.expected or self.outcomes(
            "dcu-lint", f"--cache-dir={BUILD / 'test-cache'}")
        self.assertIn("confirmed", dict(Install.expected).values())
        self.assertEqual(self.outcomes(*program), Install.expected)

    def check_works(self, prefix, *program):
        self.check_examples(prefix / "share/doc/dcu-lint", *program)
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
        self.check_works(prefix, *self.without_checkout(), prefix / "bin/dcu-lint")

    def test_cmake_install(self):
        self.call("cmake", "--install", BUILD, "--prefix", self.scratch / "a prefix")
        self.check_prefix(self.scratch / "a prefix")

    def test_deb(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.scratch)
        (package,) = self.scratch.glob("dcu-lint_*.deb")
        depends = self.call("dpkg-deb", "--field", package, "Depends").out
        for needed in ("libz3-4", "libclang-common-22-dev", "libstdc++-12-dev"):
            self.assertIn(needed, depends)
        self.call("dpkg-deb", "--extract", package, self.scratch / "root")
        self.check_prefix(self.scratch / "root/usr")

    def test_tarball_in_a_root_that_holds_nothing_else(self):
        if os.geteuid() != 0 and not self.has_namespaces():
            self.skipTest("needs root or user namespaces")
        (self.folder / "any where").mkdir()
        self.call("tar", "-xf", self.tarball(), "-C", "any where")
        (self.folder / "link").symlink_to("any where/dcu-lint/bin/dcu-lint")
        as_root = [] if os.geteuid() == 0 else ["unshare", "-r"]
        self.check_works(self.folder / "any where/dcu-lint",
                         *as_root, "/usr/sbin/chroot", self.folder, "/link")

    def test_wheel_without_root_or_an_index(self):
        venv = self.scratch / "a venv"
        version = re.search(r"\d[\d.]*", self.lint("--version").out)[0]
        self.call(SOURCE / "packaging/make-wheel", self.tarball(), version, self.scratch)
        wheel = self.scratch / f"dcu_lint-{version}-py3-none-linux_{os.uname().machine}.whl"
        as_user = []
        if os.geteuid() == 0:
            shutil.chown(self.scratch, "nobody")
            as_user = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
        self.call(*as_user, "/usr/bin/python3", "-m", "venv", venv)
        self.call(*as_user, venv / "bin/pip", "install", "--no-index", wheel)
        (tree,) = venv.glob("lib/*/site-packages/dcu_lint")
        self.check_works(tree, *as_user, venv / "bin/dcu-lint")

    def test_a_clone_from_a_git_url(self):
        """To spare a second build, it shows that the clone compiles the same files."""
        origin, clone = self.scratch / "origin.git", self.scratch / "clone"
        # Unlike HEAD, this has the changes that the build has.
        self.git("init", "--bare", origin)
        for command in (["add", "--all"], ["commit", "--message=all"]):
            self.git(f"--git-dir={origin}", f"--work-tree={SOURCE}", *command, folder=SOURCE)
        self.git("clone", origin.as_uri(), clone)
        self.assertIn("./dev build", self.call(clone / "dev", "help").out)
        self.call("cmake", "-S", clone, "-B", clone / "build", "-G", "Ninja",
                  "-DCMAKE_C_COMPILER=clang-22", "-DCMAKE_CXX_COMPILER=clang++-22",
                  "-DCMAKE_SKIP_RPATH=ON")
        sources = compiled_sources(clone, clone / "build")
        self.assertEqual(sources, compiled_sources(SOURCE, BUILD))
        for folder in {source.parts[0] for source in sources}:
            self.call("diff", "--recursive", "--exclude=__pycache__", SOURCE / folder, clone / folder)
        (clone / "build/bin").mkdir(exist_ok=True)
        shutil.copy(BUILD / "bin/dcu-lint", clone / "build/bin")
        self.call("cmake", "--install", clone / "build", "--prefix", self.scratch / "prefix")
        shutil.rmtree(clone)
        self.check_prefix(self.scratch / "prefix")


class Hook(Workspace):
    def setUp(self):
        super().setUp()
        self.git("init", "../hooks")
        shutil.copy(SOURCE / ".pre-commit-hooks.yaml", self.scratch / "hooks")
        self.commit(folder="../hooks")
        self.git("init")
        self.path = self.write("my kernel.hip", OVERRUN)
        self.commit()

    def try_hook(self, name):
        return self.call("pre-commit", "try-repo", "--all-files", (self.scratch / "hooks").as_uri(),
                         name, status=1).out

    def test_the_second_hook_fixes(self):
        self.assertIn("fixed 1 finding", self.try_hook("dcu-lint-fix"))
        self.assertIn("if (i >= n) return;", self.path.read_text())

    def test_without_the_program_one_line_says_how_to_get_it(self):
        self.environment["PATH"] = os.defpath
        if shutil.which("dcu-lint", path=os.defpath):
            self.skipTest("the .deb is installed")
        for name in ("dcu-lint", "dcu-lint-fix"):
            self.assertRegex(self.try_hook(name),
                             r"exit code: 2\n\ndcu-lint is not on the PATH: .*pip install .*\n\s*$")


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
