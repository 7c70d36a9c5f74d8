"""Code that was not read, or a finding that was silenced by mistake, never looks clean."""

import json
import unittest

from workspace import CORRECT, INCLUDE, OVERRUN, Workspace

BOUNDS = "missing-bounds-check"
LAUNCH = "scale<<<(n + 255) / 256, 256>>>(data, n);"


class Unread(Workspace):
    def assert_partial(self, name, *parts):
        self.assertEqual(self.report(name)["files"][0]["status"], "partial")
        warning = self.lint("--quiet", "--fail-on-partial", name, status=2).errors
        for part in ("only partly analysed", *parts):
            self.assertIn(part, warning)

    def test_what_swallows_the_rest_of_a_file(self):
        for opener in ("#ifdef NEVER", "#if 0", "/* a remark", 'auto text = R"(',
                       "#define F(x) x\nF("):
            with self.subTest(opener):
                self.write("a.hip", f"{opener}\n{OVERRUN}")
                self.assert_partial("a.hip", "code is skipped after a.hip:")
                self.write("b.hip", '#include "a.hip"\n')
                self.assert_partial("b.hip", "a.hip:")

    def test_a_condition_that_does_not_compile_matters_if_it_hides_gpu_code(self):
        self.write("a.hip", f"#if AT_LEAST(2, 1)\n{OVERRUN}#endif\n")
        self.assert_partial("a.hip", "AT_LEAST")
        self.write("a.hip", f"#if AT_LEAST(2, 1)\nint unused;\n#endif\n{CORRECT}")
        self.lint("--fail-on-partial", "a.hip")

    def test_no_lost_token_turns_an_overrun_into_a_proof(self):
        tokens = ("for ( int k = 0 ; k < 2 ; ++ k ) { if ( k < 5 ) y [ 900 ] = 1 ; } "
                  "int z = 1 , w = x [ 900 ] ; while ( z -- ) v [ 900 ] *= w ;").split()
        for lost in range(len(tokens)):
            for name, body in [("one", tokens[:lost] + tokens[lost + 1:]), ("rest", tokens[:lost])]:
                if "900" in body:
                    self.write(f"{name}{lost}.hip", INCLUDE + (
                        "__global__ void k(int *x, int *y, int *v) {\n" + " ".join(body) + "\n}\n"
                        "int main() { int *a; hipMalloc(&a, 4); k<<<1, 64>>>(a, a, a); }\n"))
        report = self.report(".")
        self.assertGreater(len(report["kernels"]), 60)
        proved = [one["file"] for one in report["kernels"] if one["bounds"] == "proved"]
        self.assertEqual(proved, [])

    def test_a_shape_that_does_not_compile(self):
        switch = "#ifdef GPU\n#define BLOCK 256\n#endif\n"
        for launch in (
                "scale<<<4, BLOCK>>>(data, n);",
                "hipLaunchKernelGGL(scale, dim3(n / BLOCK), dim3(256), 0, 0, data, n);",
                "dim3 block(BLOCK); scale<<<4, block>>>(data, n);",
                "dim3 block; block.x = BLOCK; scale<<<4, block>>>(data, n);",
                "dim3 block; block = dim3(BLOCK); scale<<<4, block>>>(data, n);",
                "int size = BLOCK; int grid = n / size + 1; scale<<<grid, 256>>>(data, n);",
                "void *all[] = {&data}; hipLaunchKernel((void *)scale, 4, BLOCK, all, 0, 0);"):
            with self.subTest(launch):
                self.write("a.hip", switch + OVERRUN.replace(LAUNCH, launch))
                self.assert_partial("a.hip", "try -DGPU")
                self.lint("--fail-on-partial", "--fail-on=never", "-DGPU", "a.hip")

    def test_the_hint_follows_the_conditions(self):
        for header, hint in (
                ("#if defined(A) && B == 2\nconstexpr int BLOCK = 256;\n#endif\n", "-DA -DB=2"),
                ("#ifndef H\n#define H\n#ifndef GPU\n#else\n#define BLOCK 256\n#endif\n#endif\n",
                 "-DGPU"),
                ("#if 0\n#elif defined(DCU) || defined(B)\n# define BLOCK 256\n#endif\n", "-DDCU")):
            self.write("cfg.h", header)
            self.write("a.hip", '#include "cfg.h"\n' + OVERRUN.replace(", 256>", ", BLOCK>"))
            self.assert_partial("a.hip", f"try {hint}")
            self.lint("a.hip", *hint.split(), status=1)

    def test_a_size_from_an_unknown_function_leaves_the_file_analysed(self):
        self.write("a.hip", '#include "gone.h"\n' + CORRECT.replace("const int n = 1000",
                                                                    "int n = option(1)"))
        self.lint("--fail-on-partial", "a.hip")

    def test_a_damaged_compile_database(self):
        self.write("a.hip", CORRECT)
        for text in ('[{"directory": "/", "fi', "", '[{"directory": "/", "file": "a.hip"}]',
                     "[" * 200000 + "]" * 200000):
            self.write("build/compile_commands.json", text)
            self.assert_partial("a.hip", "compile_commands.json")

    def test_of_several_commands_the_gpu_one_is_used(self):
        self.write("k.cu", f"#ifdef GPU\n{OVERRUN}#endif\n")
        self.write("k.cuh", f"#ifdef GPU\n{OVERRUN}#endif\n")
        for host, device in (("g++ -x c++", "hipcc"), ("c++", "clang++ --offload-arch=gfx906"),
                             ("clang++ -xc++ -I/opt/hipcc", "clang++")):
            entries = [{"directory": str(self.folder), "file": "k.cu", "command": command}
                       for command in (f"{host} -c k.cu", f"{device} -DGPU -c k.cu")]
            for order in (entries, entries[::-1]):
                self.write("compile_commands.json", json.dumps(order))
                self.assertEqual(self.found("."), [("k.cu", 5, BOUNDS), ("k.cuh", 5, BOUNDS)])

    def test_a_nul_byte_in_gpu_code(self):
        self.write("good.hip", CORRECT)
        self.write("plain.cpp", "int a;\0\n")
        self.lint(".")
        for text in ("\0" + OVERRUN, "/\0" + OVERRUN, OVERRUN + "\0" * 4000):
            self.write("bad.cpp", text)
            for arguments in (["."], ["--subset", "bad.cpp"]):
                self.assertIn("error: bad.cpp: ", self.lint(*arguments, status=2).errors)
        self.write("k.h", OVERRUN + "\0")
        self.write("user.hip", '#include "k.h"\n')
        self.assert_partial("user.hip", "k.h: line 13 has a NUL byte")

    def test_the_cache_sees_a_header_appear_in_a_large_tree(self):
        self.git("init")
        for number in range(120):
            self.write(f"lib/{number}/notes.txt", "")
        self.write("src/a.hip", '#include "deep/k.h"\n')
        for name in ("lib/77/deep/k.h", "new/folder/deep/k.h"):
            self.lint("src/a.hip")
            header = self.write(name, OVERRUN)
            self.assertEqual(self.found("src/a.hip"), [(name, 4, BOUNDS)])
            header.unlink()


class Nolint(Workspace):
    def test_a_list_holds_however_it_is_typed(self):
        for number, form in enumerate(("（{}）", "（a-b，{}）", "({}）", "【{}】", " ({})",
                                       "　（{}）", "[{}]")):
            for name, check in (("other", "other-check"), ("own", BOUNDS)):
                text = OVERRUN.replace("*= 2;", "*= 2; // NOLINT" + form.format(check))
                self.write(f"{name}{number}.hip", text.encode("gbk" if number % 2 else "utf-8"))
        self.write("remark.hip", OVERRUN.replace("*= 2;", "*= 2; // NOLINT (well-padded here)"))
        self.assertEqual([name for name, _, _ in self.found(".")],
                         [f"other{number}.hip" for number in range(7)])

    def test_a_comment_on_a_macro_holds_at_its_uses(self):
        self.write("macros.h", INCLUDE + """\
#define TWICE(p, i) p[i] *= 2 // NOLINT(missing-bounds-check)
#define WRAPPED(p, i) TWICE(p, i)
// NOLINTNEXTLINE
#define START(k, p, n) \\
  k<<<4, 256>>>(p, n)
#define OTHER(p, i) p[i] *= 2 // NOLINT(async-timing)
#define SAME(i) i // NOLINT
#define AROUND(p, i) p[SAME(i)] *= 2
""")
        program = OVERRUN.replace(INCLUDE, '#include "macros.h"\n')
        for name in ("TWICE", "WRAPPED", "OTHER", "AROUND"):
            self.write(f"{name}.hip", program.replace("data[i] *= 2", f"{name}(data, i)"))
        self.write("START.hip", program.replace(LAUNCH, "START(scale, data, n);"))
        self.write("SAME.hip", program.replace("data[i]", "data[SAME(i)]"))
        self.assertEqual([name for name, _, _ in self.found(".")],
                         ["AROUND.hip", "OTHER.hip", "SAME.hip"])


if __name__ == "__main__":
    unittest.main()
