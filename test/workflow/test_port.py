"""`dcu-lint port`, --statistics, and the launch bound that DTK brings to a port."""

import json
import re
import unittest

import jsonschema
from workspace import CORRECT, OVERRUN, UNGUARDED_KERNEL, Workspace, closed_schema

# The faults are in the reverse of the order in which they are to be listed.
PROGRAM = """\
#include <cuda_runtime.h>
#include <cublas_v2.h>
#include <curand.h>
#define BLOCK 512
__global__ void clear(float *x) { x[threadIdx.x] = 0; }
__global__ void fill(float *x) { x[threadIdx.x] = 1; }
__global__ void count(float *x) { x[threadIdx.x] = threadIdx.x; }
void small(float *x) { clear<<<1, 32>>>(x); }
void large(float *x) { fill<<<1, BLOCK>>>(x); }
void again(float *x) { count<<<1, BLOCK>>>(x); }
__global__ void vote(int *x) {
  unsigned set = __ballot(x[threadIdx.x] > 0);
  x[threadIdx.x] = __popc(set);
}
__global__ void lane(unsigned *x) { asm("mov.u32 %0, %%laneid;" : "=r"(x[threadIdx.x])); }
void rest(int *x, unsigned *y) { vote<<<1, 64>>>(x); lane<<<1, 64>>>(y); }
"""
WORK = [("will-not-compile", "unportable-code", 15, ["lane"]),
        ("wrong-results", "warp-size-assumption", 12, ["vote"]),
        ("fails-to-launch", "launch-bounds", 4, ["fill", "count"]),
        ("slow", "block-size-wavefront", 8, ["clear"])]
CHECKS = ["block-size-wavefront", "launch-bounds", "launch-bounds", "warp-size-assumption",
          "unportable-code"]


class Port(Workspace):
    def setUp(self):
        super().setUp()
        self.write("a.cu", PROGRAM)

    def text(self, *arguments, status=1):
        return self.lint("port", ".", *arguments, status=status).out

    def work(self):
        return [(one["effect"], one["check"], one["cause"]["line"], one["kernels"])
                for one in self.report("port", ".")["port"]["work"]]

    def test_the_worst_work_comes_first_with_its_kernels(self):
        self.assertEqual(self.work(), WORK)
        listed = re.findall(r"(?m)^(\S.*): 1\n  a\.cu:(\d+): .*\[(.*)\]\n"
                            r"(?:.*places.*\n)? +in ([^;\n]*)", self.text())
        self.assertEqual(listed, [(effect.replace("-", " "), str(line), check, ", ".join(kernels))
                                  for effect, check, line, kernels in WORK])

    def test_findings_with_one_cause_are_one_piece_of_work(self):
        report = self.report("port", ".")
        bounds = [one for one in report["findings"] if one["check"] == "launch-bounds"]
        self.assertEqual([(one["line"], one["cause"]["line"]) for one in bounds], [(9, 4), (10, 4)])
        fingerprints = [one["fingerprint"] for one in bounds]
        self.assertEqual(report["port"]["work"][2]["findings"], fingerprints)
        self.assertNotEqual(*fingerprints)
        self.assertIn("2 places: a.cu:9, a.cu:10\n", self.text())
        plain = self.lint("--target=K100", ".", status=1).out
        self.assertEqual(plain.count("[launch-bounds]"), 1)
        self.assertIn("2 findings have their cause at a.cu:4; the others are at a.cu:10", plain)

    def test_work_with_two_causes_is_not_put_down_to_one(self):
        self.write("a.cu", PROGRAM.replace("count<<<1, BLOCK", "fill<<<1, OTHER")
                   .replace("#include <curand.h>", "#define OTHER 512"))
        self.assertIn(("fails-to-launch", "launch-bounds", 9, ["fill"]), self.work())

    def test_libraries_are_listed_with_their_counterparts(self):
        self.write("b.cu", "#include <npp.h>\n")
        self.assertIn("libraries: 3\n  NPP -> no counterpart (b.cu:1)\n"
                      "  cuBLAS -> hipBLAS, rocBLAS (a.cu:2)\n"
                      "  cuRAND -> hipRAND, rocRAND (a.cu:3)\n", self.text())

    def test_a_library_that_many_files_get_from_one_header_is_included_once(self):
        self.write("fft.h", "#include <cufft.h>\n")
        for name in ("a.cu", "b.cu"):
            self.write(name, '#include "fft.h"\n' + UNGUARDED_KERNEL)
        (library,) = self.report("port", ".")["port"]["libraries"]
        self.assertEqual((library["name"], library["counterpart"]), ("cuFFT", "hipFFT, rocFFT"))
        self.assertEqual([place["file"] for place in library["included"]], ["fft.h"])

    def test_it_ends_with_totals(self):
        self.assertEqual(self.text().splitlines()[-1], "changes to make: will not compile: 1, "
                         "wrong results: 1, fails to launch: 1, slow: 1")
        self.assertEqual(self.report("port", ".")["port"]["totals"], {one[0]: 1 for one in WORK})

    def test_a_fault_that_every_target_has_is_no_work_of_the_port(self):
        self.write("a.cu", OVERRUN)
        self.assertEqual(self.text(status=0), "changes to make: will not compile: 0, "
                         "wrong results: 0, fails to launch: 0, slow: 0\n")

    def test_a_header_that_nothing_can_compile_is_no_work(self):
        kernel = "__global__ void first(%s *x) { x[0] = __shfl_sync(0xffffffff, 1, 0, 4); }\n"
        for element, expected in (("int", ["unportable-code"]), ("Unknown", [])):
            self.write("loose.cuh", kernel % element)
            self.assertEqual([check for *_, check in self.found("port", "loose.cuh")], expected)

    def test_fixes_take_their_work_off_the_list(self):
        self.assertEqual(self.text().count("--fix mends it"), 2)
        self.text("--fix")
        self.assertEqual(self.work(), [WORK[0], WORK[3]])

    def test_json_follows_its_schema(self):
        jsonschema.validate(self.report("port", ".", status=1), closed_schema())
        self.assertNotIn("port", self.report("."))

    def test_the_formats_for_ci_have_every_finding(self):
        (run,) = json.loads(self.text("--format=sarif"))["runs"]
        self.assertCountEqual([result["ruleId"] for result in run["results"]], CHECKS)
        issues = json.loads(self.text("--format=gitlab"))
        self.assertCountEqual([issue["check_name"] for issue in issues], CHECKS)
        self.assertCountEqual(re.findall(r"(?m)^::warning .*title=dcu-lint \((.*?)\)::",
                                         self.text("--format=github")), CHECKS)

    def test_the_html_page_has_the_work(self):
        data = re.search(r'<script type="application/json" id="data">(.*?)</script>',
                         self.text("--format=html"))[1]
        self.assertEqual(json.loads(data)["report"]["port"], self.report("port", ".")["port"])


class Statistics(Workspace):
    TOTALS = "    2  missing-bounds-check (2 with a fix)\n    1  block-size-wavefront\n"

    def setUp(self):
        super().setUp()
        self.write("a.hip", CORRECT.replace("(n + 255) / 256, 256", "10, 100"))
        self.write("b.hip", OVERRUN)
        self.write("c.hip", OVERRUN)

    def test_totals_by_check_take_the_place_of_the_findings(self):
        self.assertEqual(self.lint("--statistics", ".", status=1).out, self.TOTALS)

    def test_a_format_for_machines_is_left_whole(self):
        done = self.lint("--statistics", "--format=json", "--quiet", ".", status=1)
        self.assertEqual((json.loads(done.out), done.errors), (self.report("."), self.TOTALS))


class LaunchBounds(Workspace):
    def finding(self, block, setup="", text=CORRECT):
        self.write("a.hip", text.replace("int main()", "int main(int argc, char **)").replace(
            "scale<<<(n + 255) / 256, 256>>>",
            f"{setup} scale<<<(n + {block} - 1) / {block}, {block}>>>"))
        (finding,) = self.report("--target=K100", "--checks=-*,launch-bounds", "a.hip")["findings"]
        return finding

    def test_a_size_from_the_device_is_seen(self):
        for setup in ("hipDeviceProp_t all; hipGetDeviceProperties(&all, 0); "
                      "int size = all.maxThreadsPerBlock;",
                      "int size; "
                      "hipDeviceGetAttribute(&size, hipDeviceAttributeMaxThreadsPerBlock, 0);",
                      "int grid, size; "
                      "hipOccupancyMaxPotentialBlockSize(&grid, &size, scale, 0, 0);"):
            with self.subTest(setup):
                self.assertEqual(self.finding("size", setup)["witness"],
                                 {"block_threads": 1024, "bound": 256})

    def test_a_size_from_a_switch_is_seen(self):
        setup = "int size; switch (argc) { case 1: size = 64; break; case 2: size = 512; break; " \
                "default: size = 128; }"
        self.assertEqual(self.finding("size", setup)["witness"],
                         {"block_threads": 512, "bound": 256})

    def test_the_fix_declares_the_bound(self):
        self.finding(512)
        self.lint("--target=K100", "--fix", "a.hip")
        self.assertIn("__global__ void __launch_bounds__(512) scale(",
                      (self.folder / "a.hip").read_text())

    def test_the_flag_that_it_names_mends_it(self):
        (flag,) = re.findall(r"--[-\w]+=\d+", self.finding(512)["advice"])
        self.lint("--target=K100", "a.hip", "--", flag)

    def test_a_smaller_block_is_advised_only_where_the_kernel_allows_it(self):
        self.assertIn("smaller block", self.finding(512)["advice"])
        for old, new in (("blockDim.x", "512"),
                         ("  if (i < n) data[i] *= 2;",
                          "  __shared__ float s[512]; s[threadIdx.x] = i; __syncthreads();\n"
                          "  if (i < n) data[i] = s[511 - threadIdx.x];")):
            with self.subTest(new):
                finding = self.finding(512, text=CORRECT.replace(old, new))
                self.assertNotIn("smaller", finding["advice"])


if __name__ == "__main__":
    unittest.main()
