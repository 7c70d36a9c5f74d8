"""What users see of the verdicts: --coverage, --fail-on-undecided and the list of kernels."""

import unittest

from workspace import CORRECT, INCLUDE, MAIN, SOURCE, UNGUARDED_KERNEL, Workspace

GATHER = INCLUDE + """\
__global__ void gather(float *out, const float *table, const int *at, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = table[at[i]];
}
const int *choices();
int main() {
  float *out, *table;
  int *at;
  hipMalloc(&out, 1000 * sizeof(float));
  hipMalloc(&table, 16 * sizeof(float)); hipMemset(table, 0, 16 * sizeof(float));
  hipMalloc(&at, 1000 * sizeof(int));
  hipMemcpy(at, choices(), 1000 * sizeof(int), hipMemcpyDefault);
  gather<<<4, 256>>>(out, table, at, 1000);
  return hipFree(out) || hipFree(table) || hipFree(at);
}
"""


class Verdicts(Workspace):
    def bounds(self, *arguments):
        return [(one["file"], one["bounds"]) for one in self.report(*arguments)["kernels"]]

    def test_a_long_host_library_is_read_as_declarations(self):
        library = ("static int count = 1000;\n"
                   "inline void parse() { count = 2000; }\n"
                   "inline ON_DEVICE void clear(float *x, int i) { x[i] = 0; }\n")
        self.write("a.hip", INCLUDE + """\
#define ON_DEVICE __device__
#include "options.h"
__global__ void zero(float *x, int n) { if (threadIdx.x < n) clear(x, threadIdx.x); }
int main() {
  float *x;
  hipMalloc(&x, count * sizeof(float));
  parse();
  zero<<<1, 1024>>>(x, count);
}
""")
        self.write("options.h", library)
        self.assertEqual(self.bounds("a.hip"), [("a.hip", "faulty")])
        self.write("options.h", library + "// A line of its manual.\n" * 5000)
        self.assertEqual(self.bounds("a.hip"), [("a.hip", "conditional")])

    def test_coverage_names_each_gap_and_leaves_json_alone(self):
        self.write("a.hip", CORRECT)
        self.write("gather.hip", GATHER)
        self.assertIn("bounds: 1 proved, 1 undecided", self.lint(".").errors)
        shown = self.lint("--coverage", ".").out
        self.assertRegex(shown, r"(?m)^a\.hip:2: scale: proved .*\n"
                                r"gather\.hip:2: gather: undecided .*\n"
                                r" +gather\.hip:4: .*'table'.*\[loaded-index\]\n +help: ")
        done = self.lint("--coverage", "--format=json", ".")
        self.assertIn(shown, done.errors)
        self.assertEqual(done.out, self.lint("--format=json", ".").out)

    def test_a_team_can_demand_proofs_and_an_assertion_gives_one(self):
        self.write("gather.hip", GATHER)
        self.lint("--fail-on-undecided", ".", status=1)
        self.write("gather.hip", GATHER.replace(
            "out[i] = table[at[i]];", "{ int j = at[i]; __builtin_assume(j >= 0 && j < 16); "
                                      "out[i] = table[j]; }"))
        self.lint("--fail-on-undecided", ".")

    def test_a_kernel_in_a_header_has_the_worst_verdict_of_its_users(self):
        self.write("k.h", UNGUARDED_KERNEL)
        self.write("fits.hip", '#include "k.h"\n' + MAIN.replace("1000", "1024"))
        self.write("idle.hip", '#include "k.h"\n')
        self.assertEqual(self.bounds("."), [("k.h", "proved")])
        self.write("spills.hip", '#include "k.h"\n' + MAIN.replace("n);", "n); // NOLINT"))
        self.assertEqual((self.found("."), self.bounds(".")), ([], [("k.h", "faulty")]))

    def test_what_crosses_files_does_not_depend_on_freed_memory(self):
        cache = self.scratch / "cache"

        def results_with(filling):
            self.environment["GLIBC_TUNABLES"] = (
                f"glibc.malloc.tcache_count=0:glibc.malloc.perturb={filling}")
            self.call("dcu-lint", f"--cache-dir={cache}", ".", status=1,
                      folder=SOURCE / "test/cases/summaries/object-in-three-files")
            entries = {path: path.read_bytes() for path in cache.glob("results-*/llvmcache-*")}
            for path in entries:
                path.unlink()
            return entries

        first = results_with(1)
        self.assertGreater(len(first), 3)
        self.assertTrue(first == results_with(2))


if __name__ == "__main__":
    unittest.main()
