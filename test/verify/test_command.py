"""`dcu-lint verify` from the outside: the simulator, bundles, launchers and what goes wrong."""

import json
import random
import shutil
import unittest

from workspace import INCLUDE, OVERRUN, SOURCE, Workspace

CASES = SOURCE / "test/cases"
STAND_IN = SOURCE / "test/verify/host-toolkit/bin"
RUNNABLE = "-*,missing-bounds-check,out-of-bounds,grid-floor-division,block-size-wavefront,divergent-branch"
# The cases leave their buffers unfilled and unfreed, and launch on the null stream.
WITHOUT_UPKEEP = "--checks=-uninitialized-read,-resource-leak,-stream-race"
ENDLESS = INCLUDE + """\
__global__ void spin(volatile int *flag) { while (*flag) {} }
void start(int *flag) { spin<<<1, 100>>>(flag); }
"""


class Verify(Workspace):
    def verdicts(self, *arguments, **options):
        options.setdefault("status", 1)
        done = self.lint("verify", "--format=json", *arguments, **options)
        return [finding["verification"] for finding in json.loads(done.out)["findings"]]

    def simulated(self, case, *arguments):
        (verdict,) = self.verdicts("--backend=sim", f"--checks={RUNNABLE}", CASES / case, *arguments)
        self.assertEqual(verdict["backend"], "sim")
        return verdict

    def refusal(self, *arguments):
        done = self.lint("verify", *arguments, status=2)
        self.assertEqual(len(done.errors.splitlines()), 1, done.errors)
        return done.errors

    def use_stand_in(self):
        self.environment["PATH"] = f"{STAND_IN}:{self.environment['PATH']}"


class Simulator(Verify):
    def test_the_cases_give_their_known_counts(self):
        known = {
            "bounds-constant.hip": {"threads": 240, "first_index": 10000},
            "bounds-guard-too-late.cu": {"threads": 24, "access": "read", "buffer": "in"},
            "bounds-shared.hip": {"threads": 128, "first_index": 128},
            "grid-floor.hip": {"untouched_elements": 16},
            "branch-odd-even.hip": {"split_waves": 16, "total_waves": 16},
            "branch-first-four.hip": {"split_waves": 1, "total_waves": 4},
        }
        for case, figures in known.items():
            with self.subTest(case):
                verdict = self.simulated(f"core/{case}")
                self.assertEqual(verdict["verdict"], "confirmed")
                self.assertEqual({name: verdict["evidence"][name] for name in figures}, figures)

    def test_every_finding_of_the_cases_is_confirmed(self):
        done = self.lint("verify", "--backend=sim", "--format=json", f"--checks={RUNNABLE}", "--run-limit=120",
                         CASES / "core", CASES / "real", status=1)
        findings = json.loads(done.out)["findings"]
        self.assertGreater(len(findings), 25)
        for finding in findings:
            with self.subTest(finding["file"], line=finding["line"]):
                self.assertEqual(finding["verification"]["verdict"], "confirmed", finding["verification"])

    def test_sizes_that_the_analysis_worked_out_are_run_and_unread_strides_are_not(self):
        names = "indices-taken-apart.hip sizes-from-loops.hip sizes-from-objects.hip torch-accessors.cu loaded-by-name"
        verdicts = self.verdicts("--backend=sim", WITHOUT_UPKEEP,
                                 *(CASES / "variations" / name for name in names.split()))
        self.assertGreater(len(verdicts), 30)
        unconfirmed = [(one["verdict"], one["reason"]) for one in verdicts if one["verdict"] != "confirmed"]
        unread = ("inconclusive", "the index has a stride that the analysis could not read")
        self.assertEqual(unconfirmed[:4], [unread] * 4)
        (surface,) = unconfirmed[4:]
        self.assertEqual(surface[0], "inconclusive")

    def test_skipped_elements_count_where_the_last_block_works_and_padding_does_not(self):
        for index, extra, values, verdict in [("n - 1 - i", 0, [], "confirmed"),
                                              ("i", 1, [], "confirmed"),
                                              ("i", 1, ["--set", "n=1024"], "not-reproduced")]:
            self.write("a.hip", INCLUDE + f"""\
__global__ void k(float *y, int n) {{ int i = blockIdx.x * 256 + threadIdx.x; if (i < n) y[{index}] = 0; }}
void f(int n) {{ float *y; hipMalloc(&y, (n + {extra}) * 4); k<<<n / 256, 256>>>(y, n); hipFree(y); }}
""")
            (seen,) = self.verdicts("--backend=sim", *values, "a.hip")
            self.assertEqual(seen["verdict"], verdict, seen)

    def test_a_matrix_that_is_walked_in_tiles_is_inferred_as_rows_times_columns(self):
        self.write("a.hip", INCLUDE + """\
__global__ void k(const float *a, float *c, int width) {
  for (int x = 0; x < width; x += 8)
    for (int y = 0; y < 64; y += 32)
      c[threadIdx.x] += a[(blockIdx.y * 64 + threadIdx.x / 8 + y) * width + threadIdx.x % 8 + x];
}
void f(float *a, float *c, int rows, int width) { k<<<dim3(1, (rows + 63) / 64), 256>>>(a, c, width); }
""")
        (finding,) = self.report("verify", "--backend=sim", f"--checks={RUNNABLE}", "a.hip")["findings"]
        self.assertEqual(finding["verification"]["evidence"]["elements"],
                         finding["witness"]["rows"] * finding["witness"]["width"])

    def test_bank_degrees_are_those_that_a_run_counts(self):
        draw = random.Random(1)
        source = INCLUDE
        for number in range(40):
            kind = draw.choice(["char", "short", "float", "double"])
            index = (f"(threadIdx.x {draw.choice('/%')} {draw.choice([1, 2, 4, 16, 64])}) * "
                     f"{draw.choice([2, 3, 8, 16, 24, 32, 33, 64])} + threadIdx.y * {draw.randrange(65)}")
            source += (f"__global__ void k{number}({kind} *y) {{ __shared__ {kind} s[6000]; for (int r = 0; r < 99; ++r)"
                       f" y[r] += s[{index}]; }}\nvoid f{number}({kind} *y) {{ k{number}<<<1, dim3(32, 2)>>>(y); }}\n")
        self.write("a.hip", source)
        findings = self.report("verify", "--backend=sim", "--strict", "--checks=-*,bank-conflict", "a.hip")["findings"]
        self.assertGreater(len(findings), 10)
        for finding in findings:
            self.assertEqual(finding["witness"]["degree"], finding["verification"]["evidence"]["degree"])

    def test_each_slip_of_the_pairs_is_seen_and_nothing_else(self):
        for target, harmless in [("gfx906", {"sameValueBad", "neighbourInWaveBad"}), ("sm_90", {"sameValueBad"})]:
            runs = {kernel["name"]: kernel["run"]["verdict"] for kernel in self.report(
                "verify", "--backend=sim", "--all-kernels", "--checks=-*,use-after-free", "--target", target,
                SOURCE / "test/verify/fixtures/pairs.cu")["kernels"]}
            self.assertEqual(runs, {name: "faulty" if name.endswith("Bad") and name not in harmless else "clean"
                                    for name in runs})
            self.assertEqual(len(runs), 46)

    def test_set_changes_the_run(self):
        ragged = self.simulated("core/bounds-symbolic.hip", "--set", "n=1000")
        self.assertEqual((ragged["verdict"], ragged["evidence"]["threads"]), ("confirmed", 24))
        whole = self.simulated("core/bounds-symbolic.hip", "--set", "n=1024")
        self.assertEqual(whole["verdict"], "not-reproduced")
        self.assertIn("size=1", self.refusal("--set", "size=1", CASES / "core/bounds-symbolic.hip"))

    def test_text_draws_the_spill_and_the_lanes(self):
        text = self.lint("verify", "--backend=sim", CASES / "core/bounds-constant.hip",
                         CASES / "core/branch-first-four.hip", status=1).out
        self.assertIn("9999 10000..10239\n", text)
        self.assertIn("then   XXXX.... ........", text)

    def test_an_endless_kernel_costs_one_verdict(self):
        self.write("a.hip", ENDLESS)
        self.write("b.hip", OVERRUN)
        endless, overrun = self.verdicts("--backend=sim", "--run-limit=1", ".")
        self.assertEqual((endless["verdict"], overrun["verdict"]), ("inconclusive", "confirmed"))
        self.assertIn("did not end within 1", endless["reason"])

    def test_timing_needs_a_device(self):
        (verdict,) = self.verdicts("--backend=sim", WITHOUT_UPKEEP, CASES / "core/timing-unsynced.hip")
        self.assertEqual(verdict["verdict"], "inconclusive")
        self.assertIn("needs a device", verdict["reason"])


class Bundles(Verify):
    BUNDLE = "a b'$(c)"

    def setUp(self):
        super().setUp()
        self.write("源 $(x).hip", OVERRUN)
        self.lint("verify", "--emit", self.BUNDLE, ".", status=1)

    def run_bundle(self):
        self.use_stand_in()
        self.call("sh", f"{self.BUNDLE}/run.sh", "--backend", "hip")

    def test_a_bundle_runs_without_the_sources_and_is_read_back(self):
        (waiting,) = self.verdicts("--import", self.BUNDLE)
        self.assertEqual(waiting["reason"], "the experiment has not been run")
        (self.folder / "源 $(x).hip").unlink()
        self.run_bundle()
        (verdict,) = self.verdicts("--import", self.BUNDLE)
        self.assertEqual((verdict["backend"], verdict["device"], verdict["evidence"]["threads"]),
                         ("hip", "CPU stand-in", 24))
        self.assertIn("has results", self.refusal("--emit", self.BUNDLE, "."))

    def test_results_are_not_applied_to_other_code(self):
        self.run_bundle()
        self.assertEqual(self.verdicts("--import", self.BUNDLE, "源 $(x).hip")[0]["verdict"], "confirmed")
        self.write("源 $(x).hip", OVERRUN.replace("1000", "999"))
        self.assertIn("changed", self.verdicts("--import", self.BUNDLE, "源 $(x).hip")[0]["reason"])
        self.lint("verify", "--emit", "other", "源 $(x).hip", status=1)
        shutil.copy(self.folder / self.BUNDLE / "1/result.txt", self.folder / "other/1")
        self.assertIn("another experiment", self.verdicts("--import", "other")[0]["reason"])

    def test_a_copy_of_the_script_finds_the_bundle_or_refuses(self):
        self.write("a.hip", OVERRUN)
        said = self.lint("verify", "--emit", "bundle", "a.hip", status=1).errors
        self.assertIn("wrote 1 of 1 experiments", said)
        self.assertIn("sh bundle/run.sh", said)
        copy = self.write("spool/script", (self.folder / "bundle/run.sh").read_text())
        self.use_stand_in()
        self.assertIn("not beside this script", self.call("sh", copy, status=2).errors)
        scontrol = self.write("slurm/scontrol", f"#!/bin/sh\necho '   Command={self.folder}/bundle/run.sh'\n")
        scontrol.chmod(0o755)
        self.environment["PATH"] += f":{scontrol.parent}"
        self.assertIn("1: done", self.call("sh", copy, "--backend", "hip").out)

    def test_whole_kernels_go_through_a_bundle(self):
        pairs = SOURCE / "test/verify/fixtures/pairs.cu"
        options = ["--checks=-*,use-after-free", pairs]
        self.lint("verify", "--emit", "bundle", "--kernel=left*", *options)
        self.use_stand_in()
        self.call("sh", "bundle/run.sh", "--backend", "hip")
        runs = {kernel["name"]: kernel["run"] for kernel
                in self.report("verify", "--import", "bundle", *options)["kernels"] if "run" in kernel}
        self.assertEqual({name: run["verdict"] for name, run in runs.items()},
                         {"leftGood": "clean", "leftBad": "faulty"})
        self.assertIn("read index -1 of 'x'", runs["leftBad"]["reason"])

    def test_the_harness_is_built_for_its_block_and_its_own_target(self):
        self.write("a.hip", OVERRUN.replace("(n + 255) / 256, 256", "1, 1024"))
        self.lint("verify", "--emit", "bundle", "--target=gfx928", "a.hip", "--", "-Xarch_gfx928", "-DOWN",
                  "-Xarch_gfx906", "-DOTHER", "-Xarch_host", "-O0", status=1)
        flags = {finding["check"]: (self.folder / f"bundle/{number}/hip.flags").read_text().split()
                 for number, finding in enumerate(self.report("verify", "--import", "bundle")["findings"], 1)}
        bound = "--gpu-max-threads-per-block=1024"
        self.assertEqual({"-DOWN", "-DOTHER", "-O0", bound} & {*flags["missing-bounds-check"]}, {"-DOWN", bound})
        self.assertNotIn(bound, flags["launch-bounds"])

    def test_bad_folders_are_refused(self):
        self.assertIn("not empty", self.refusal("--emit", ".", "源 $(x).hip"))
        self.assertIn("no bundle", self.refusal("--import", "."))
        manifest = self.folder / self.BUNDLE / "manifest.json"
        manifest.write_text(manifest.read_text().replace('"version": 2', '"version": 99'))
        self.assertIn("version 99", self.refusal("--import", self.BUNDLE))
        manifest.write_text('{"version": 1, "experiments": []}')
        self.assertIn("damaged", self.refusal("--import", self.BUNDLE))

    def test_a_bundle_is_not_linted(self):
        self.assertEqual([file["path"] for file in self.report(".")["files"]], ["源 $(x).hip"])


class Devices(Verify):
    def test_auto_sends_the_runs_through_a_launcher(self):
        self.use_stand_in()
        self.write("a.hip", OVERRUN)
        self.write("my run", f'#!/bin/sh\necho "$@" >>"{self.folder}/log"\nshift\nexec "$@"\n').chmod(0o755)
        (verdict,) = self.verdicts("--launcher", "'./my run' '$(a);b'", "a.hip")
        self.assertEqual((verdict["backend"], verdict["evidence"]["threads"]), ("hip", 24))
        self.assertEqual((self.folder / "log").read_text().count("$(a);b ./guarded\n"), 2)
        self.assertCountEqual([path.name for path in self.folder.iterdir()], ["a.hip", "my run", "log"])
        self.assertIn("no program 'qsub-x'", self.refusal("--launcher", "qsub-x", "a.hip"))

    def test_a_named_back_end_that_is_unavailable_is_an_error(self):
        self.write("a.hip", OVERRUN)
        self.environment["HIP_VISIBLE_DEVICES"] = "-1"
        self.assertIn("hip back end is unavailable: no device answers", self.refusal("--backend=hip", "a.hip"))


if __name__ == "__main__":
    unittest.main()
