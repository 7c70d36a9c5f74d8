"""Code is read as DCU projects write and build it: builtins, targets, flags and libraries."""

import json
import unittest

from workspace import CORRECT, INCLUDE, MAIN, OVERRUN, UNGUARDED_KERNEL, Workspace

BOUNDS = "missing-bounds-check"
WAVE = "warp-size-assumption"
PREFIXES = ("__builtin_amdgcn_", "__builtin_hcu_")
LARGE_BLOCK = CORRECT.replace("(n + 255) / 256, 256", "2, 512")
SIZED_BY_FLAGS = "#include <size.h>\n" + OVERRUN.replace("1000", "SIZE").replace(
    "(n + 255) / 256, 256", "4, BLOCK")


def running(body, before="", block=256):
    """A program whose kernel has `body`, and 256 elements in `x`."""
    return f"""{before or INCLUDE}\
__global__ void work(float *x) {{
  {body}
}}
int main() {{
  float *x;
  hipMalloc(&x, 256 * sizeof(float)); hipMemset(x, 0, 256 * sizeof(float));
  work<<<1, {block}>>>(x);
  return hipFree(x);
}}
"""


def guarded_only_if(condition):
    guard = f"#if {condition}\n  if (i >= n) return;\n#endif\n"
    return OVERRUN.replace("  data[i]", guard + "  data[i]")


class Reading(Workspace):
    def findings(self, *arguments):
        """Those of a run in which all compiled."""
        report = self.report(*arguments)
        self.assertEqual([(file["status"], [one for one in file["reasons"] if "error" in one])
                          for file in report["files"]], [("analyzed", [])] * len(report["files"]))
        return report["findings"]

    def checks(self, text, *arguments):
        self.write("a.hip", text)
        return [finding["check"] for finding in self.findings("a.hip", *arguments)]

    def build_with(self, command):
        self.write("compile_commands.json", json.dumps(
            [{"directory": str(self.folder), "file": "a.hip", "command": f"{command} -c a.hip"}]))


class Builtins(Reading):
    def test_a_scheduling_barrier_or_a_wait_count_is_no_block_barrier(self):
        for prefix in PREFIXES:
            for call, expected in (("sched_barrier(0)", ["shared-race"]),
                                   ("s_waitcnt(0)", ["shared-race"]), ("s_barrier()", [])):
                with self.subTest(prefix + call):
                    self.assertEqual(self.checks(running(
                        "__shared__ float s[256]; s[threadIdx.x] = x[threadIdx.x]; "
                        f"{prefix}{call}; x[threadIdx.x] = s[255 - threadIdx.x];")), expected)

    def test_readfirstlane_keeps_its_value(self):
        for prefix in PREFIXES:
            body = f"int wave = {prefix}readfirstlane(threadIdx.x / 64); " \
                   "x[wave * STEP + threadIdx.x % 64] = 1;"
            with self.subTest(prefix):
                self.assertEqual(self.checks(running(body), "-DSTEP=65"), [BOUNDS])
                self.lint("a.hip", "-DSTEP=64", "--fail-on-undecided")

    def test_non_temporal_and_atomic_builtins_are_accesses(self):
        for access in ("__builtin_nontemporal_store(1.0f, &data[i])",
                       "data[0] = __builtin_nontemporal_load(&data[i])",
                       *(f"{one}global_atomic_fadd_f32(&data[i], 1.0f)" for one in PREFIXES)):
            with self.subTest(access):
                self.assertIn(BOUNDS, self.checks(OVERRUN.replace("data[i] *= 2", access)))
                self.assertNotIn(BOUNDS, self.checks(CORRECT.replace("data[i] *= 2", access)))

    def test_a_matrix_builtin_has_the_type_of_its_sum(self):
        vector = "typedef float four __attribute__((ext_vector_type(4)));\n"
        for prefix in PREFIXES:
            with self.subTest(prefix):
                body = f"auto next = {prefix}mmac_f32_16x16x4f32(1.f, 1.f, four{{}}); " \
                       "x[threadIdx.x + 1] = next.w;"
                self.assertEqual(self.checks(running(body, vector)), [BOUNDS])
                self.assertEqual(self.checks(running(body.replace(" + 1]", "]"), vector)), [])


class Targets(Reading):
    def test_every_dcu_has_a_name_and_its_own_macro(self):
        products = {"Z100": "gfx906", "K100": "gfx926", "K100_AI": "gfx928", "BW1000": "gfx936",
                    "BW1100": "gfx938", **{name: name for name in ("gfx92a", "gfx946", "gfx948")}}
        for name, architecture in products.items():
            with self.subTest(name):
                self.write("a.hip", guarded_only_if(f"defined(__{architecture}__)"))
                self.assertEqual(self.report(f"--target={name}", "a.hip", status=0)["target"],
                                 {"name": architecture, "wavefront": 64})
        self.lint("--target=gfx906", "a.hip", status=1)

    def test_dcc_and_aicc_are_dtk(self):
        for compiler, expected in (("dcc", ["launch-bounds"]), ("aicc", ["launch-bounds"]),
                                   ("hipcc", [])):
            with self.subTest(compiler):
                self.build_with(compiler)
                self.assertEqual(self.checks(LARGE_BLOCK), expected)

    def test_an_unknown_name_in_the_flags_gets_a_warning_and_the_file_is_checked(self):
        self.write("a.hip", OVERRUN)
        self.build_with("hipcc --offload-arch=gfx999:xnack-")
        for _ in ("analysed", "cached"):
            done = self.lint("--quiet", "a.hip", status=1)
            self.assertRegex(done.errors, r"\Adcu-lint: warning: .*'gfx999'.*gfx906.*\n\Z")
            self.assertIn(BOUNDS, done.out)
        self.build_with("hipcc --offload-arch=gfx928:sramecc+")
        self.assertEqual(self.lint("--quiet", "a.hip", status=1).errors, "")

    def test_an_unknown_name_for_the_option_is_refused(self):
        self.write("a.hip", CORRECT)
        for names in ("gfx999", "gfx906,gfx999"):
            self.assertIn("'gfx999'", self.lint(f"--target={names}", "a.hip", status=2).errors)

    def test_a_scoped_flag_holds_for_its_target_alone(self):
        self.write("a.hip", guarded_only_if("defined(GUARD)"))
        scoped = ["a.hip", "--", "-Xarch_gfx936", "-DGUARD"]
        self.lint("--target=gfx936", *scoped)
        self.lint("--target=gfx928", *scoped, status=1)
        self.lint("--target=gfx928", "a.hip", "--", "-Xarch_gfx936", "-DOTHER", "-DGUARD")
        self.lint("a.hip", "--", "-Xarch_device", "-DGUARD")
        (finding,) = self.findings("--target=gfx936,gfx928", *scoped)
        self.assertEqual(finding["targets"], ["gfx928"])

    def test_code_for_other_dcus_is_checked_unless_a_target_is_named(self):
        self.write("a.hip", guarded_only_if("!defined(__gfx936__)"))
        (finding,) = self.findings("a.hip")
        self.assertEqual((finding["check"], finding["targets"]), (BOUNDS, ["gfx936"]))
        self.lint("--target=gfx906", "a.hip")
        self.lint("a.hip", "--", "--offload-arch=gfx928")

    def test_a_finding_says_on_which_targets_of_a_list_it_holds(self):
        self.write("a.hip", OVERRUN.replace("(n + 255) / 256, 256", "11, 96"))
        expected = {BOUNDS: ["gfx928", "sm_80", "gfx936"],
                    "block-size-wavefront": ["gfx928", "gfx936"]}

        def targets(*arguments):
            return [(one["check"], one["targets"]) for one in self.findings("a.hip", *arguments)]

        self.assertEqual(targets("--target=K100_AI,sm_80,gfx936"), list(expected.items()))
        self.assertIn("= targets: gfx928, gfx936\n",
                      self.lint("--target=K100_AI,sm_80,gfx936", "a.hip", status=1).out)
        self.write(".dcu-lint.yaml", "target: [K100_AI, sm_80, gfx936]\n")
        self.assertEqual(targets(), list(expected.items()))
        self.assertEqual(targets("--target=sm_80"), [(BOUNDS, ["sm_80"])])

    def test_a_finding_names_the_target_of_its_compile_command(self):
        self.write("a.hip", guarded_only_if("!defined(__gfx936__)"))
        self.build_with("hipcc --offload-arch=gfx936")
        (finding,) = self.findings("a.hip")
        self.assertEqual(finding["targets"], ["gfx936"])


class Libraries(Reading):
    def test_a_collective_with_no_width_spans_the_wave(self):
        for header, declared, reduce in (
                ("hipcub/hipcub.hpp", "hipcub::WarpReduce<float{}>",
                 "__shared__ Sum::TempStorage room[8]; v = Sum(room[threadIdx.x / 32]).Sum(v);"),
                ("rocprim/rocprim.hpp", "rocprim::warp_reduce<float{}>",
                 "__shared__ Sum::storage_type room[8]; "
                 "Sum().reduce(v, v, room[threadIdx.x / 32]);")):
            for width, expected in (("", [WAVE]), (", 32", [])):
                with self.subTest(header, width=width):
                    self.assertEqual(self.checks(running(
                        f"using Sum = {declared.format(width)}; float v = 1; {reduce} "
                        "if (threadIdx.x % 32 == 0) x[threadIdx.x / 32] = v;",
                        f"#include <{header}>\n")), expected)

    def test_an_aligned_vector_of_pytorch_has_its_size(self):
        text = running("reinterpret_cast<at::native::memory::aligned_vector<float, 4> *>(x)"
                       "[threadIdx.x] = {};", "#include <ATen/native/cuda/MemoryAccess.cuh>\n",
                       "BLOCK")
        self.assertEqual(self.checks(text, "-DBLOCK=128"), [BOUNDS])
        self.assertEqual(self.checks(text, "-DBLOCK=64"), [])

    def test_the_warp_macros_of_pytorch_follow_the_target(self):
        text = running("float v = 1; for (int d = LANES / 2; d > 0; d /= 2) "
                       "v += WARP_SHFL_DOWN(v, d); "
                       "if (threadIdx.x % C10_WARP_SIZE == 0) x[threadIdx.x / C10_WARP_SIZE] = v;",
                       "#include <ATen/cuda/DeviceUtils.cuh>\n")
        self.assertEqual(self.checks(text, "-DLANES=32"), [WAVE])
        self.assertEqual(self.checks(text, "-DLANES=32", "--target=sm_80"), [])
        self.assertEqual(self.checks(text, "-DLANES=C10_WARP_SIZE"), [])

    def test_the_rarer_calls_of_hip_are_declared_and_their_launches_are_followed(self):
        text = OVERRUN.replace(INCLUDE, INCLUDE + "#include <hip/hip_ext.h>\n").replace(
            "scale<<<(n + 255) / 256, 256>>>(data, n);",
            "int count = n; void *arguments[] = {&data, &count}; hipMemPool_t pool; "
            "hipDeviceGetDefaultMemPool(&pool, 0); hipMemPoolTrimTo(pool, 0); "
            "hipExtLaunchKernel((void *)scale, 4, 256, arguments, 0, 0, nullptr, nullptr, 0);")
        self.assertEqual(self.checks(text), [BOUNDS])

    def test_a_definition_of_the_project_wins_over_a_bundled_one(self):
        for definition, call in (
                ("__device__ void atomicAdd(__half *p, __half v) { p[256] = v; }",
                 "atomicAdd((__half *)(x + 255), __half(1.f));"),
                ("template <class T> __device__ T __ldcs(const T *p) { return p[256]; }",
                 "x[threadIdx.x] = __ldcs(x);"),
                ("__device__ int __mul24(int a, int b) { return 256; }", "x[__mul24(0, 0)] = 1;"),
                ("#define __ldcs(p) (p)[256]", "x[threadIdx.x] = __ldcs(x);")):
            with self.subTest(definition):
                self.assertIn("out-of-bounds", self.checks(
                    running(call, f"#include <hip/hip_fp16.h>\n{definition}\n")))


class SetupScript(Reading):
    SCRIPT = """\
open("ran", "w").close()
from setuptools import setup
from torch.utils.cpp_extension import CUDAExtension

flags = ["-O3", "-DBLOCK=256"]
setup(ext_modules=[
    CUDAExtension("one", ["src/a.cu"], include_dirs=["wide"], extra_compile_args={"nvcc": flags}),
    CUDAExtension("two", ["src/b.cu"], include_dirs=["narrow"], define_macros=[("BLOCK", "128")])])
"""

    def setUp(self):
        super().setUp()
        self.write("setup.py", self.SCRIPT)
        self.write("wide/size.h", "#define SIZE 1000\n")
        self.write("narrow/size.h", "#define SIZE 500\n")
        for name in ("a", "b"):
            self.write(f"src/{name}.cu", SIZED_BY_FLAGS)

    def test_each_source_gets_the_flags_of_its_extension(self):
        first, second = self.findings("src")
        self.assertIn("4 blocks of 256 threads writes elements 1000..1023", first["explanation"])
        self.assertIn("4 blocks of 128 threads writes elements 500..511", second["explanation"])

    def test_the_script_stands_for_its_sources(self):
        self.write("src/unused.cu", OVERRUN)
        self.assertEqual(self.found("setup.py"), [("src/a.cu", 5, BOUNDS), ("src/b.cu", 5, BOUNDS)])

    def test_the_script_is_never_run(self):
        before = sorted(self.folder.rglob("*"))
        for arguments in (["setup.py"], ["."], ["port", "setup.py"]):
            self.assertEqual(len(self.report(*arguments)["files"]), 2)
        self.assertEqual(sorted(self.folder.rglob("*")), before)

    def test_an_extension_is_built_with_use_rocm_except_for_nvidia(self):
        self.write("src/a.cu", "#ifdef USE_ROCM\n" + UNGUARDED_KERNEL + MAIN + "#endif\n")
        self.assertEqual(self.found("src/a.cu"), [("src/a.cu", 4, BOUNDS)])
        self.assertEqual(self.found("--target=sm_80", "src/a.cu"), [])


class LoadScript(Reading):
    SCRIPT = """\
from torch.utils.cpp_extension import load
BLOCK = 256
size = 1000
work = load(name="work", sources=["cuda/a.cu"],
            extra_cuda_cflags=["-O3", f"-DBLOCK={BLOCK}", f"-DSIZE={size}"])
"""

    def setUp(self):
        super().setUp()
        self.write("cuda/a.cu", SIZED_BY_FLAGS.replace("#include <size.h>\n", ""))

    def test_a_source_gets_the_macros_that_it_misses(self):
        self.assertEqual(self.found("cuda"), [])
        self.write("src/model.py", self.SCRIPT)
        finding, = self.findings("cuda")
        self.assertIn("4 blocks of 256 threads writes elements 1000..1023", finding["explanation"])

    def test_a_value_that_may_change_is_not_taken(self):
        for change in ("size = 500", "size *= 2", "if small:\n    size = 500"):
            with self.subTest(change):
                self.write("run.py", self.SCRIPT.replace("work = ", change + "\nwork = "))
                reasons = " ".join(self.report("cuda")["files"][0]["reasons"])
                self.assertIn("took -DBLOCK=256 from", reasons)
                self.assertIn("undeclared identifier 'SIZE'", reasons)

    def test_the_flags_of_another_source_are_not_taken(self):
        self.write("run.py", self.SCRIPT.replace("a.cu", "b.cu"))
        self.assertEqual(self.report("cuda")["files"][0]["status"], "partial")


if __name__ == "__main__":
    unittest.main()
