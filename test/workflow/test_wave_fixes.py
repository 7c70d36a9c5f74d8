"""Each fix for 32 lanes is run: on waves of 32 and of 64 it gives what the original gave on 32."""

import ast
import math
import struct
import unittest

from workspace import INCLUDE, SOURCE, Workspace

NARROW, WIDE = "sm_80", "gfx906"
FORMATS = {"f4": "f", "f8": "d", "i4": "i", "u4": "I", "i8": "q", "u8": "Q"}
MAIN = """
int main() {
  int *x, *out;
  hipMalloc(&x, 256 * sizeof(int));
  hipMalloc(&out, 256 * sizeof(int));
  hipMemset(out, 0, 256 * sizeof(int));
  %s
  return hipDeviceSynchronize();
}
"""


def read_npy(path):
    data = path.read_bytes()
    start = 10 + struct.unpack_from("<H", data, 8)[0]
    header = ast.literal_eval(data[10:start].decode())
    return struct.unpack(f"<{header['shape'][0]}{FORMATS[header['descr'][1:]]}", data[start:])


def agree(left, right):
    if isinstance(left, int):
        return left == right
    return math.isclose(left, right, rel_tol=1e-4, abs_tol=1e-5)


def differences(left, right):
    """The names of the buffers that differ."""
    return [name for name in sorted(left.keys() | right.keys())
            if len(left[name]) != len(right[name])
            or left[name] != right[name] and not all(map(agree, left[name], right[name]))]


def program(body, before="", block="256"):
    kernel = f"__global__ void work(const int *x, int *out) {{\n{body}\n}}\n"
    return INCLUDE + before + kernel + MAIN % f"work<<<1, {block}>>>(x, out);"


class Running(Workspace):
    def buffers(self, name, target, *options):
        folder = self.scratch / f"buffers-{len(list(self.scratch.iterdir()))}"
        self.lint("verify", "--backend=sim", "--checks=-*,warp-size-assumption", "--kernel=*",
                  f"--target={target}", f"--dump={folder}", *options, name, status=None)
        buffers = {path.stem: read_npy(path) for path in folder.iterdir()}
        self.assertTrue(any(any(numbers) for numbers in buffers.values()))
        return buffers

    def mend(self, text, *expected, name="a.hip", safe=True, broken=True,
             options=("--input=x=0..3",), check="warp-size-assumption"):
        """`broken` says that the original gives something else on a wave of 64."""
        path = self.write(name, text)
        original = self.buffers(name, NARROW, *options)
        if broken:
            self.assertTrue(differences(original, self.buffers(name, WIDE, *options)))
        self.lint(f"--checks=-*,{check}", "--fix", *([] if safe else ["--unsafe-fixes"]), name)
        for part in expected:
            self.assertIn(part, path.read_text())
        for target in (WIDE, NARROW):
            self.assertEqual(differences(original, self.buffers(name, target, *options)), [],
                             f"on {target}:\n{path.read_text()}")


class HalfWaves(Running):
    def test_a_shuffle_gets_a_width(self):
        self.mend(program("""
          int lane = threadIdx.x % 32;
          out[threadIdx.x] = __shfl(x[threadIdx.x], 31 - lane);"""), "31 - lane, 32)")

    def test_the_halves_of_a_block_with_rows(self):
        self.mend(program("""
          int i = threadIdx.y * 32 + threadIdx.x;
          unsigned votes = __ballot_sync(0xffffffff, x[i] > 1);
          out[i] = votes + __shfl_sync(0xffffffff, x[i], 3);""", block="dim3(32, 8)"),
                  "threadIdx.y) * blockDim.x")

    def test_a_ballot_is_shifted_down(self):
        self.mend(program("""
          int lane = threadIdx.x & 31;
          unsigned votes = __ballot_sync(0xffffffff, x[threadIdx.x] > 1);
          out[threadIdx.x] = __popc(votes & ((1u << lane) - 1)) + 100 * __ffs(votes);"""),
                  ">> (threadIdx.x & (warpSize - 32))")

    def test_a_vote_has_its_own_half_as_its_mask(self):
        self.mend(program("""
          int rare = x[threadIdx.x] + threadIdx.x % 64 > 50;
          out[threadIdx.x] = __any_sync(0xffffffff, rare) + 2 * __all_sync(0xffffffff, !rare);
          if (threadIdx.x % 32 == 0) out[threadIdx.x] += 4;"""), "0xffffffffull <<")

    def test_a_ballot_of_64_bits_follows_when_warp_size_becomes_32(self):
        self.mend(program("""
          auto votes = __ballot(x[threadIdx.x] > 1);
          int sum = x[threadIdx.x];
          for (int d = warpSize / 2; d > 0; d /= 2) sum += __shfl_xor(sum, d);
          if (threadIdx.x % 32 == 0) out[threadIdx.x / 32] = sum + 1000 * __popcll(votes);"""),
                  "(unsigned)(__ballot(", safe=False)

    def test_a_ballot_that_is_a_mask(self):
        self.mend(program("""
          int lane = threadIdx.x % 32;
          unsigned few = __ballot_sync(0xffffffff, lane < 20);
          if (lane < 20) out[threadIdx.x] = __shfl_sync(few, x[threadIdx.x], 19 - lane);"""),
                  "(unsigned)(few)")

    def test_a_helper_that_is_handed_a_full_mask_and_a_ballot(self):
        self.mend(program("""
          int lane = threadIdx.x % 32, own = from(0xffffffff, x[threadIdx.x], 31 - lane);
          unsigned few = __ballot_sync(0xffffffff, lane < 20);
          out[threadIdx.x] = lane < 20 ? from(few, own, 19 - lane) : own;""", """
          __device__ int from(unsigned mask, int value, int lane) {
            return __shfl_sync(mask, value, lane);
          }"""), "(unsigned)(mask) <<")

    def test_an_array_with_an_element_for_each_warp(self):
        self.mend(program("""
          __shared__ int part[8];
          int sum = x[threadIdx.x];
          for (int d = warpSize / 2; d > 0; d /= 2) sum += __shfl_xor(sum, d);
          if (threadIdx.x % warpSize == 0) part[threadIdx.x / warpSize] = sum;
          __syncthreads();
          if (threadIdx.x < 8) out[threadIdx.x] = part[threadIdx.x];"""),
                  "part[threadIdx.x / 32]", safe=False)

    def test_a_mask_that_two_kernels_share_is_mended_where_it_is_defined(self):
        kernels = """#define ALL 0xffffffff
        #define LANES 32
        __global__ void first(const int *x, int *out) {
          out[threadIdx.x] = __shfl_sync(ALL, x[threadIdx.x], 0) + threadIdx.x % LANES;
        }
        __global__ void scan(const int *x, int *out) {
          int sum = x[threadIdx.x];
          for (int d = 1; d < LANES; d *= 2) {
            int other = __shfl_up_sync(ALL, sum, d);
            if (threadIdx.x % LANES >= d) sum += other;
          }
          out[threadIdx.x] = sum;
        }"""
        self.mend(INCLUDE + kernels + MAIN % "first<<<1, 256>>>(x, out); scan<<<1, 256>>>(x, out);",
                  "#define ALL (0xffffffffull", "__shfl_up_sync(ALL, sum, d, 32)")

    def test_a_mask_that_only_has_the_wrong_type(self):
        self.mend(program("out[threadIdx.x] = __shfl_down_sync(0xffffffff, x[threadIdx.x], 1, 4);"),
                  "0xffffffffull", broken=False, check="unportable-code")

    def test_a_width_of_32_outweighs_warp_size(self):
        self.mend(program("""
          int sum = x[threadIdx.x];
          for (int d = 1; d < 32; d *= 2) {
            int other = __shfl_up_sync(0xffffffff, sum, d, 32);
            if (threadIdx.x % warpSize >= d) sum += other;
          }
          out[threadIdx.x] = sum;"""), "threadIdx.x % 32", safe=False, check="unportable-code")

    def test_a_shuffle_of_half_precision(self):
        self.mend(program("""
          __half own = x[threadIdx.x];
          out[threadIdx.x] = float(__shfl_sync(0xffffffff, own, 31 - threadIdx.x % 32));""",
                          "#include <hip/hip_fp16.h>\n"), "% 32, 32)")


class WholeWaves(Running):
    def test_a_ballot_is_counted_with_popcll(self):
        self.mend(program("""
          unsigned votes = __ballot(x[threadIdx.x] > 1);
          if (threadIdx.x % warpSize == 0) atomicAdd(out, __popc(votes));"""),
                  "unsigned long long votes", "__popcll(votes)")

    def test_a_leader_is_found_with_ffsll(self):
        self.mend(program("""
          int lane = threadIdx.x % warpSize;
          unsigned votes = __ballot(x[threadIdx.x] > 1 && threadIdx.x % 128 > 100);
          if (lane == __ffs(votes) - 1) atomicAdd(out, __popc(votes));"""), "__ffsll(votes)")

    def test_a_lane_bit_gets_64_bits(self):
        self.mend(program("""
          unsigned own = 1u << (threadIdx.x % warpSize);
          out[threadIdx.x] = (__ballot(x[threadIdx.x] > 1) & own) != 0;"""), "1ull <<")

    def test_a_loop_runs_to_the_size_of_the_wave(self):
        for loop, expected in (("int d = 16; d > 0; d /= 2", "d = warpSize / 2"),
                               ("int d = 1; d < 32; d *= 2", "d < warpSize")):
            with self.subTest(loop):
                self.mend(program(f"""
                  int sum = x[threadIdx.x];
                  for ({loop}) sum += __shfl_xor_sync(0xffffffff, sum, d);
                  if (threadIdx.x % warpSize == 0) atomicAdd(out, sum);"""), expected, "~0ull")


class Cases(Running):
    def mend_case(self, case, *inputs, **settings):
        path = SOURCE / case
        self.mend(path.read_text(), name=path.name, options=inputs, **settings)

    def test_the_example(self):
        self.mend_case("examples/warp-size-assumption.hip", "--input=x=0..1")

    def test_bucket_rank(self):
        """The rank is among the lanes of a wave, so a loop says what is right for each size."""
        self.write("a.hip", (SOURCE / "test/cases/more/bucket-rank.bad.hip").read_text())

        def is_right(target, lanes):
            buffers = self.buffers("a.hip", target, "--input=bucket=0..3", "--set=bucketCount=4",
                                   "--set=n=256")
            bucket = buffers["rankInBucket.bucket"]
            return buffers["rankInBucket.rank"][:256] == tuple(
                bucket[i - i % lanes:i].count(bucket[i]) for i in range(256))

        self.assertEqual((is_right(NARROW, 32), is_right(WIDE, 64)), (True, False))
        self.lint("--checks=-*,warp-size-assumption", "--fix", "a.hip")
        self.assertEqual((is_right(NARROW, 32), is_right(WIDE, 64)), (True, True))

    def test_group_butterfly(self):
        self.mend_case("test/cases/more/group-butterfly.bad.hip", "--input=values=-1..1")

    def test_digit_peers(self):
        self.mend_case("test/cases/dcu/digit-peers.bad.hip", "--input=keys=0..3", "--set=pass=0")

    def test_several_in_one_kernel(self):
        self.mend_case("test/cases/dcu/several-in-one-kernel.cu", "--input=x=0..3")

    def test_masks_have_no_shared_cause(self):
        self.mend_case("test/cases/dcu/masks-have-no-shared-cause.cu", "--input=x=0..1",
                       broken=False)

    def test_grid_counts_32_lanes(self):
        self.mend_case("test/cases/dcu/grid-counts-32-lanes.hip", "--input=x=0..1", "--set=n=100",
                       safe=False)

    def test_warps_of_32_summed_over_64(self):
        self.mend_case("test/cases/dcu/warps-of-32-summed-over-64.hip", "--input=x=0..1",
                       safe=False)


if __name__ == "__main__":
    unittest.main()
