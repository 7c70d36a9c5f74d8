"""`verify` on whole kernels: what the observers see, and what is put down to made-up data."""

import ast
import struct
import unittest

from workspace import INCLUDE, Workspace

# `x` and `y` have 256 floats, and `index` has 256 ints.
MAIN = """\
int main() {
  float *x, *y; int *index;
  hipMalloc(&x, 1024); hipMalloc(&y, 1024); hipMalloc(&index, 1024);
  hipMemset(x, 0, 1024); hipMemset(y, 0, 1024); hipMemset(index, 0, 1024);
  HOST;
  k<<<BLOCKS, 256 / BLOCKS>>>(x, y, index);
}
"""
# The analysis cannot follow `__brev`, so only a run sees what is done with `r`, which is 0..255.
HEAD = ("__global__ void k(float *x, float *y, int *index) { "
        "unsigned t = blockIdx.x * blockDim.x + threadIdx.x, r = __brev(t) >> 24;\n")
BODY_LINE = 3


def npy(kind, values):
    header = repr({"descr": kind, "fortran_order": False, "shape": (len(values),)}).encode()
    letter = {"<i8": "q", "<f8": "d"}[kind]
    return (b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header
            + struct.pack(f"<{len(values)}{letter}", *values))


def load(path):
    data = path.read_bytes()
    start = 10 + struct.unpack_from("<H", data, 8)[0]
    header = ast.literal_eval(data[10:start].decode())
    letter = {"<f4": "f", "<i4": "i"}[header["descr"]]
    return list(struct.unpack(f"<{header['shape'][0]}{letter}", data[start:]))


class Runs(Workspace):
    def program(self, body, blocks=1, before="", host=""):
        self.write("k.hip", INCLUDE + HEAD + body + "\n}\n"
                   + MAIN.replace("BLOCKS", str(blocks)).replace("HOST", host))
        self.write("before.h", INCLUDE + before)

    def verify(self, *options):
        return self.report("verify", "--backend=sim", *options, "k.hip", "--", "-include",
                           "before.h")

    def run_of(self, body, *options, **parts):
        self.program(body, **parts)
        report = self.verify("--all-kernels", *options)
        self.observed = [one for one in report["findings"] if one["confidence"] == "observed"]
        return report["kernels"][0]["run"]

    def output_of(self, body, *options, buffer="y", **parts):
        run = self.run_of(body, "--dump=out", *options, **parts)
        self.assertEqual(run["verdict"], "clean", run)
        return load(self.folder / f"out/k.{buffer}.npy")


class Observers(Runs):
    def test_each_fault_is_a_finding_and_its_mended_twin_is_clean(self):
        tile = "__shared__ float s[512]; s[r] = t; "
        for check, blocks, faulty, right in [
            ("out-of-bounds", 1, "y[r + 1] = 1;", "y[r] = 1;"),
            ("out-of-bounds", 1, tile + "s[r + 257] = 1;", tile + "s[r + 256] = 1;"),
            ("shared-race", 1, tile + "y[t] = s[r ^ 1];",
             tile + "__syncthreads(); y[t] = s[r ^ 1];"),
            ("shared-race", 1, "__shared__ int s[256]; s[r] = 0; atomicAdd(&s[r & 252], 1);",
             "__shared__ int s[256]; s[r] = 0; __syncthreads(); atomicAdd(&s[r & 252], 1);"),
            ("global-race", 4, "y[r / 4] = t;", "y[r / 4] = 7;"),
            ("global-race", 4, "y[r / 4] += 1;", "atomicAdd(&y[r / 4], 1);"),
            ("global-race", 4, "((char *)y)[r / 2] = t;", "((char *)y)[r] = t;"),
            ("uninitialized-read", 1, tile + "__syncthreads(); y[t] = s[r + 1];",
             tile + "__syncthreads(); y[t] = s[r];"),
            ("misaligned-access", 1, "y[t] = ((float2 *)(x + r / 2))->x;",
             "y[t] = ((float2 *)(x + r / 2 * 2))->x;"),
            ("barrier-divergence", 1, "if (r < 9) __syncthreads(); __syncthreads();",
             "if (r < 256) __syncthreads(); __syncthreads();"),
        ]:
            with self.subTest(faulty):
                options = ["--checks=-*," + check]
                self.assertEqual(self.run_of(right, *options, blocks=blocks)["verdict"], "clean")
                self.assertEqual(self.run_of(faulty, *options, blocks=blocks)["verdict"], "faulty")
                [finding] = self.verify("--all-kernels", *options)["findings"]
                self.assertEqual((finding["check"], finding["line"]), (check, BODY_LINE))
                self.assertEqual(finding["verification"]["verdict"], "confirmed")

    def test_an_unwritten_read_counts_only_if_it_reaches_the_output(self):
        start = "__shared__ float s[512]; s[r] = t; __syncthreads(); float v = s[r + 1]; "
        for use, verdict in [("if (r < 255) y[t] = v;", "clean"), ("y[t] = v * 0;", "faulty"),
                             ("y[t] = fmaxf(v, 1);", "faulty"), ("atomicAdd(y, v);", "faulty")]:
            self.assertEqual(self.run_of(start + use)["verdict"], verdict, use)

    def test_an_observed_finding_fails_the_run_and_obeys_nolint(self):
        self.run_of("y[r + 1] = 1;")
        [finding] = self.observed
        self.assertEqual(finding["verification"]["evidence"]["first_index"], 256)
        self.lint("verify", "--backend=sim", "--undecided", "k.hip", status=1)
        self.program("y[r + 1] = 1; // NOLINT(out-of-bounds)")
        self.lint("verify", "--backend=sim", "--undecided", "k.hip")

    def test_what_the_source_shows_is_reported_once(self):
        self.assertEqual(self.run_of("y[t + 1] = 1;")["verdict"], "faulty")
        self.assertEqual(self.observed, [])

    def test_a_run_confirms_a_finding_that_no_probe_can_watch(self):
        self.program("__shared__ float b; if (t == 200) b = 5; y[t] = b;")
        race, = [one for one in self.verify("--all-kernels")["findings"]
                 if one["check"] == "shared-race"]
        self.assertNotEqual(race["confidence"], "observed")
        self.assertEqual(race["verification"]["verdict"], "confirmed")

    def test_sizes_that_are_round_and_that_are_not_are_both_run(self):
        for condition in ["n % 64", "n % 64 == 0"]:
            self.write("a.hip", INCLUDE + f"""\
__global__ void k(float *y, int n) {{
  int i = blockIdx.x * 64 + threadIdx.x;
  if (i < n) y[i + (__brev({condition}) != 0)] = 1;
}}
void f(int n) {{ float *y; hipMalloc(&y, n * 4); k<<<(n + 63) / 64, 64>>>(y, n); hipFree(y); }}
""")
            report = self.report("verify", "--backend=sim", "--kernel=k", "a.hip")
            self.assertEqual(report["kernels"][0]["run"]["verdict"], "faulty", condition)

    def test_a_value_that_no_size_follows_is_a_guess_until_it_is_set(self):
        self.write("a.hip", INCLUDE + """\
__global__ void k(float *y, int n, int shift) {
  int i = blockIdx.x * 64 + threadIdx.x;
  if (i < n) y[i + (__brev(shift / 50) != 0)] = 1;
}
void f(int n, int shift) {
  float *y; hipMalloc(&y, n * 4); k<<<(n + 63) / 64, 64>>>(y, n, shift); hipFree(y);
}
""")
        command = ["verify", "--backend=sim", "--kernel=k", "a.hip"]
        run = self.report(*command)["kernels"][0]["run"]
        self.assertEqual(run["verdict"], "clean")
        self.assertIn("made-up value of 'shift'", " ".join(run["assumptions"]))
        self.assertEqual(self.report(*command, "--set=shift=70")["kernels"][0]["run"]["verdict"],
                         "faulty")

    def verdict_of(self, source, *options):
        self.write("a.hip", INCLUDE + source)
        return self.report("verify", "--backend=sim", "--kernel=k", *options,
                           "a.hip")["kernels"][0]["run"]

    def test_a_launch_that_is_too_large_gives_way_to_a_small_one(self):
        source = """\
__global__ void k(float *y, int n) {
  for (long i = 0; i < (long)n * n * n * n%s; ++i) y[0] += 1;
}
void f(int n) { float *y; hipMalloc(&y, n * 4); k<<<1, 1>>>(y, n); hipFree(y); }
"""
        run = self.verdict_of(source % "", "--run-limit=1")
        self.assertEqual(run["verdict"], "clean")
        self.assertIn("with n = 16", run["reason"])
        self.assertIn("did not end", " ".join(run["assumptions"]))
        self.assertEqual(self.verdict_of(source % " || n", "--run-limit=1")["verdict"],
                         "inconclusive")

    def test_sizes_that_the_program_may_tie_together_blame_nobody(self):
        kernel = """\
__global__ void k(float *y, int m) { y[blockIdx.x * m + (__brev(threadIdx.x) >> 28)] = 1; }
struct Net { int rows, columns; };
"""
        launch = "{ float *y; hipMalloc(&y, %s * 4); k<<<%s, 16>>>(y, %s); hipFree(y); }"
        for function, verdict in [
            ("void f(int n, int side)" + launch % ("n * (side / 100)", "n", "16"), "clean"),
            ("void f(Net *a)" + launch % ("a->rows * 16", "a->rows", "a->columns"), "clean"),
            ("void f(Net *a)" + launch % ("(a->rows + a->columns) * 8", "a->rows",
                                          "a->columns"), "clean"),
            ("void f(int m)" + launch % ("999", "2", "m"), "clean"),
            ("void f(int n)" + launch % ("n * 15", "n", "16"), "faulty"),
        ]:
            self.assertEqual(self.verdict_of(kernel + function)["verdict"], verdict, function)

    def test_a_fault_that_needs_equal_real_arguments_is_put_down_to_them(self):
        source = """\
__global__ void k(float *y, float low, float high) { y[__brev(%s) ? 64 : 0] = 1; }
void f(float low, float high) { float *y; hipMalloc(&y, 256); k<<<1, 1>>>(y, low, high); }
"""
        run = self.verdict_of(source % "low == high")
        self.assertEqual(run["verdict"], "inconclusive")
        self.assertIn("made-up value of 'low'", run["reason"])
        self.assertEqual(self.verdict_of(source % "low + high > 0")["verdict"], "faulty")

    def test_made_up_pointers_blame_nobody_and_each_field_has_its_own_buffer(self):
        source = """\
struct Node { Node *next; float *a, *b; };
__global__ void k(Node *nodes) { %s }
int main() { Node *nodes; hipMalloc(&nodes, 4096); k<<<2, 1>>>(nodes); }
"""
        run = self.verdict_of(source % "for (int i = 0; i < 99; ++i) nodes = nodes->next;")
        self.assertEqual(run["verdict"], "inconclusive")
        self.assertIn("--input nodes=", run["reason"])
        run = self.verdict_of(source % "*(blockIdx.x ? nodes->a : nodes->b) += 1;",
                              "--input=nodes.a=5", "--dump=out")
        self.assertEqual(run["verdict"], "clean")
        self.assertEqual(load(self.folder / "out/k.nodes_a.npy")[:2], [6, 5])

    def test_waves_are_compared_beyond_the_order_of_sums(self):
        total = ("float v = x[t]; for (int d = warpSize / 2; d; d /= 2) v += __shfl_down(v, d);"
                 "if (t % warpSize == 0) atomicAdd(y, v);")
        self.assertEqual(self.run_of(total, "--compare-waves")["verdict"], "clean")
        run = self.run_of("y[t] = __lane_id();", "--compare-waves")
        self.assertEqual(run["verdict"], "faulty")
        self.assertIn("y[32] (0 and 32)", run["reason"])


class Data(Runs):
    def test_made_up_data_blames_nobody_and_given_data_does(self):
        for body, bad, good in [("y[index[t]] = t;", "index=0..9", "index=iota"),
                                ("y[t] = x[index[t] * 100];", "index=3", "index=0..2")]:
            run = self.run_of(body)
            self.assertEqual((run["verdict"], self.observed), ("inconclusive", []))
            self.assertIn("--input index=", run["reason"])
            self.assertEqual(self.run_of(body, "--input", bad)["verdict"], "faulty")
            self.assertEqual(self.run_of(body, "--input", good)["verdict"], "clean")

    def test_made_up_data_is_traced_through_atomics_shared_memory_and_pointers(self):
        for body in ["y[atomicAdd(index, -1) - 300] = t;",
                     "__shared__ int s[256]; s[t] = index[t]; y[s[t] / 1000] = t;",
                     "y[t] = **(float **)index;"]:
            run = self.run_of(body)
            self.assertEqual((run["verdict"], self.observed), ("inconclusive", []), body)
            self.assertIn("--input index=", run["reason"])

    def test_made_up_data_is_traced_through_pointers_that_the_host_swaps(self):
        self.write("a.hip", INCLUDE + """\
__global__ void k(int *in, int *out) { out[in[threadIdx.x] / 1000] = threadIdx.x + 9; }
void f(int n) {
  int *a, *b; hipMalloc(&a, 256); hipMalloc(&b, 256);
  for (int i = 0; i < n; ++i) { k<<<1, 64>>>(a, b); int *c = a; a = b; b = c; }
}
""")
        run = self.report("verify", "--backend=sim", "--kernel=k", "a.hip")["kernels"][0]["run"]
        self.assertEqual(run["verdict"], "inconclusive")
        self.assertIn("--input ", run["reason"])

    def test_a_counter_starts_at_zero(self):
        self.assertEqual(sorted(self.output_of("y[atomicAdd(index, 1)] = t;")), list(range(256)))

    def test_device_functions_come_from_the_nearest_file_that_defines_them(self):
        self.write("a/main.hip", INCLUDE + """\
__device__ int place(int);
__global__ void k(float *y) { y[place(threadIdx.x)] = 1; }
int main() { float *y; hipMalloc(&y, 256); k<<<1, 64>>>(y); }
""")
        self.write("a/place.hip", INCLUDE + 'extern "C" __device__ int shift();\n'
                   "__device__ int place(int t) { return t + shift(); }\n")
        shift = INCLUDE + 'extern "C" __device__ int shift() { return %d; }\n'
        for near, verdict in [(0, "clean"), (1, "faulty")]:
            self.write("a/shift.hip", shift % near)
            self.write("b/shift.hip", shift % (1 - near))
            report = self.report("verify", "--backend=sim", "--kernel=k", "b", "a")
            self.assertEqual(report["kernels"][0]["run"]["verdict"], verdict)

    def test_a_managed_variable_has_a_place_and_its_first_value(self):
        self.assertEqual(self.output_of("y[t] = factor * t;", before="__managed__ int factor = 3;"),
                         [3 * t for t in range(256)])

    def test_eight_bit_reals(self):
        header = "#include <hip/hip_fp8.h>\n"
        # The largest value, the smallest, the finite codes, and what 17 (a tie) and 1e9 become.
        for kind, largest, smallest, finite in [("e4m3", 448, 2**-9, 254),
                                                ("e5m2", 57344, 2**-16, 248),
                                                ("e4m3_fnuz", 240, 2**-10, 255),
                                                ("e5m2_fnuz", 57344, 2**-17, 255)]:
            start = f"using T = __hip_fp8_{kind}; T a; a.__x = t; float v = a;"
            values = [v for v in self.output_of(start + "y[t] = v;", before=header) if abs(v) < 1e9]
            self.assertEqual((max(values), min(v for v in values if v > 0), len(values)),
                             (largest, smallest, finite))
            again = self.output_of(
                start + "y[t] = t < 2 ? float(T(t ? 1e9f : 17.f)) : "
                        "!(fabsf(v) < 1e9f) || T(v).__x == t;", before=header)
            self.assertEqual(again, [16, largest] + [1] * 254)

    def test_pairs_and_fours_of_eight_bit_reals(self):
        header = "#include <hip/hip_fp8.h>\n"
        pair = "__hip_fp8x2_e4m3 p(float2{1.5f, -17}); float2 v = float2(p); "
        self.assertEqual(
            self.output_of(pair + "y[t] = t == 0 ? v.x : t == 1 ? v.y : p.__x;", before=header)[:3],
            [1.5, -16, 0xd83c])
        four = "float4 v = float4(__hip_fp8x4_e5m2(float4{1, -2.6f, 1e9f, 0.25f})); "
        self.assertEqual(self.output_of(four + "y[t] = (&v.x)[t % 4];", before=header)[:4],
                         [1, -2.5, 57344, 0.25])

    def test_a_bare_template_keeps_to_the_assertions_that_it_instantiates(self):
        self.write("a.hip", INCLUDE + """\
template <class T> struct Keys { static_assert(T(-1) > 0); static constexpr T none = -1; };
template <class T> const T None = Keys<T>::none;
template <class T> __global__ void k(T *y) { y[threadIdx.x] = None<T>; }
""")
        run = self.report("verify", "--backend=sim", "--kernel=k", "a.hip")["kernels"][0]["run"]
        self.assertEqual(run["verdict"], "clean", run)
        self.assertIn("k<unsigned>", " ".join(run["assumptions"]))

    def test_a_bare_template_runs_with_arguments_that_compile(self):
        self.write("a.hip", INCLUDE + """\
template <class A, class B, bool Scales, int Step>
__global__ void k(A *y, const B *at) { y[threadIdx.x] = y[at[0] + 1024] * (Scales ? Step : 1); }
""")
        run = self.report("verify", "--backend=sim", "--kernel=k", "a.hip")["kernels"][0]["run"]
        self.assertEqual(run["verdict"], "clean", run)
        self.assertIn("k<float, int, true, 4>", " ".join(run["assumptions"]))

    def test_a_block_that_cannot_be_read_is_made_up(self):
        self.write("a.hip", INCLUDE + """\
__global__ void k(float *y, int n) { if (threadIdx.x < n) y[threadIdx.x] = 1; }
void f(float *y, int n) { int side = 1; while (!(n & side)) side *= 3; k<<<1, side>>>(y, n); }
""")
        run = self.report("verify", "--backend=sim", "--kernel=k", "a.hip")["kernels"][0]["run"]
        self.assertEqual(run["verdict"], "clean")
        self.assertIn("blockDim.x could not be read, and is taken as 64", run["assumptions"])

    def test_a_file_is_converted_to_the_buffers_type_and_dumped(self):
        self.write("x.npy", npy("<f8", [value / 2 for value in range(256)]))
        self.write("index.npy", npy("<i8", range(255, -1, -1)))
        self.assertEqual(
            self.output_of("y[t] = x[index[t]];", "--input=x=@x.npy", "--input=index=@index.npy"),
            [(255 - t) / 2 for t in range(256)])

    def test_a_witness_that_needs_a_loaded_value_gets_it(self):
        for body in ["if (index[0] > 50) y[t + 1] = 1;", "y[unsigned(index[t]) % 300] = 1;",
                     "if (index[t] == 9) return; __syncthreads();", "if (index[t] > 50) y[0] += 1;",
                     "__shared__ float s[256]; s[t] = t; if (index[t] > 50) y[t] = s[255 - t];"]:
            self.program(body)
            [finding] = self.verify()["findings"]
            self.assertEqual(finding["verification"]["verdict"], "confirmed", body)

    def test_bad_input_is_refused(self):
        self.program("y[t] = x[t];")
        self.write("short.npy", npy("<f8", [1, 2])[:-1])
        self.write("text.npy", "1, 2, 3")
        for option, words in [("--input=z=iota", "they have index, x, y"),
                              ("--input=x=9..1", "LO..HI"),
                              ("--input=x=@short.npy", "cut short"),
                              ("--input=x=@text.npy", "not a .npy file"),
                              ("--kernel=other*", "no kernel has such a name"),
                              ("--dump=k.hip", "no folder")]:
            done = self.lint("verify", "--backend=sim", "--all-kernels", option, "k.hip", status=2)
            self.assertIn(words, done.errors)

    def test_printf_is_shown_and_stays_text(self):
        self.program('if (t == 3) printf("%03d|%-5.1f|%s|%llx|%c|%%|%n\\033[2J\\n", t, 2.5f, "核",'
                     " 1ull << 40, 'z');")
        out = self.lint("verify", "--backend=sim", "--kernel=k", "k.hip").out
        self.assertIn("003|2.5  |核|10000000000|z|%|n", out)
        self.assertNotIn("\033", out)


class Libraries(Runs):
    def cub(self, kind, statement):
        return self.output_of(
            f"using C = hipcub::{kind}; __shared__ C::TempStorage s; int v = t + 1, all = 0, "
            f"a[2] = {{int(r), int(t)}}; {statement}; y[t] = v;",
            before="#include <hipcub/hipcub.hpp>\n")

    def test_cub_gives_what_a_host_loop_gives(self):
        sums = [t * (t + 1) // 2 for t in range(257)]
        mirrored = [int(f"{t:08b}"[::-1], 2) for t in range(256)]
        items = [item for t in range(256) for item in (mirrored[t], t)]
        for kind, statement, expected in [
            ("BlockReduce<int, 256>", "v = C(s).Sum(v, 100)", [sums[100]]),
            ("BlockReduce<int, 256>", "v = C(s).Sum<2>(a)", [sum(items)]),
            ("WarpReduce<int, 32>", "v = C(s).Reduce(v, hipcub::Max())", [32]),
            ("BlockScan<int, 256>", "C(s).InclusiveSum(v, v)", sums[1:]),
            ("BlockScan<int, 256>", "C(s).ExclusiveSum(v, v, all); v += all",
             [part + sums[256] for part in sums[:256]]),
            ("BlockScan<int, 256>", "C(s).ExclusiveScan(a, a, 5, hipcub::Sum()); v = a[1]",
             [5 + sum(items[:2 * t + 1]) for t in range(256)]),
            ("WarpScan<int>", "C(s).InclusiveSum(v, v)",
             [sums[t + 1] - sums[t // 64 * 64] for t in range(256)]),
            ("BlockRadixSort<int, 256, 2>", "C(s).SortDescending(a); v = a[0]",
             sorted(items, reverse=True)[::2]),
            ("BlockExchange<int, 256, 2>", "C(s).BlockedToStriped(a, a); v = a[1]", items[256:]),
            ("BlockAdjacentDifference<int, 256>",
             "C(s).SubtractLeft(a, a, hipcub::Difference()); v = a[0]",
             [0] + [items[2 * t] - items[2 * t - 1] for t in range(1, 256)]),
        ]:
            with self.subTest(statement):
                self.assertEqual(self.cub(kind, statement)[:len(expected)], expected)

    def test_a_cub_load_past_the_end_is_seen(self):
        load = "float a[2]; hipcub::BlockLoad<float, 256, 2>().Load(x + r / 256, a{}); y[t] = a[0];"
        for valid, verdict in [("", "faulty"), (", 256, 0.f", "clean")]:
            run = self.run_of(load.format(valid), before="#include <hipcub/hipcub.hpp>\n")
            self.assertEqual(run["verdict"], verdict)

    def test_groups_that_are_chosen_at_run_time(self):
        before = """\
#include <hip/hip_cooperative_groups.h>
using namespace cooperative_groups;
__device__ int last(thread_group g, int *s, int v) {
  s[g.thread_rank()] = v; g.sync(); return s[g.size() - 1];
}
"""
        waves = [[t for t in range(w, w + 64) if t % 3 == 0] for w in range(0, 256, 64)]
        for value, expected in [
            ("g.thread_rank()", lambda t, group: group.index(t)),
            ("g.shfl(t, 1)", lambda t, group: group[1]),
            ("reduce(g, t, plus<unsigned>())", lambda t, group: sum(group)),
            ("exclusive_scan(g, t)", lambda t, group: sum(group[:group.index(t)])),
            ("g.ballot(g.thread_rank() == 2)", lambda t, group: 4),
            ("binary_partition(g, t & 1).size()",
             lambda t, group: sum(other % 2 == t % 2 for other in group)),
        ]:
            values = self.output_of(
                f"if (t % 3) return; auto g = coalesced_threads(); y[t] = {value};", before=before)
            self.assertEqual(values[::3], [expected(t, group) for group in waves for t in group])
        for group, size in [("this_thread_block()", 256),
                            ("tiled_partition<16>(this_thread_block())", 16),
                            ("tiled_partition(this_thread_block(), 8)", 8)]:
            values = self.output_of(
                f"__shared__ int s[256]; y[t] = last({group}, s + t / {size} * {size}, t);",
                before=before)
            self.assertEqual(values, [t | size - 1 for t in range(256)])

    def test_random_numbers_differ_by_thread_and_are_uniform(self):
        values = self.output_of("hiprandState s; hiprand_init(1, t, 0, &s); "
                                "y[t] = hiprand_uniform(&s);",
                                before="#include <hiprand/hiprand_kernel.h>\n")
        self.assertEqual(len(set(values)), 256)
        self.assertTrue(all(0 < value <= 1 for value in values))
        self.assertAlmostEqual(sum(values) / 256, 0.5, delta=0.06)

    def test_the_heap_and_textures(self):
        self.assertEqual(
            self.output_of("int *p = (int *)malloc(8), *q = new int(t); p[1] = *q; "
                           "y[t] = p[1] + tex1Dfetch<float>(0, t); free(p); delete q;"),
            [t + 1 for t in range(256)])

    def test_a_texture_reference_is_read_and_its_texels_blame_nobody(self):
        before = "texture<int, 1> table;\n"
        self.assertEqual(self.output_of("y[t] = tex1Dfetch(table, t);", before=before), [1] * 256)
        run = self.run_of("y[tex1Dfetch(table, t)] = t;", before=before)
        self.assertEqual(run["verdict"], "inconclusive")
        self.assertIn("made-up texels", run["reason"])

    def test_blocks_that_poll_a_flag_may_take_turns(self):
        run = self.run_of("if (threadIdx.x == 0) { while (atomicAdd(&turn, 0) != blockIdx.x) {} "
                          "y[0] += 1; atomicAdd(&turn, 1); }",
                          blocks=2, before="__device__ unsigned turn = 0;\n")
        self.assertEqual(run["verdict"], "clean", run)

    def test_constants_hold_what_the_host_is_known_to_copy(self):
        copy = "float h[2] = {0.5f, -3}; %s hipMemcpyToSymbol(HIP_SYMBOL(c), h, sizeof h)"
        for change, expected in [("", [0.5, -3]), ("h[0] = rand();", [0, 0])]:
            values = self.output_of("y[t] = c[t % 2];", before="__constant__ float c[2];\n",
                                    host=copy % change)
            self.assertEqual(values[:2], expected)


if __name__ == "__main__":
    unittest.main()
