"""The HTML report, in Chromium."""

import unittest

from browser import Browser
from workspace import FLOORED, INCLUDE, OVERRUN, SOURCE, Workspace

EXAMPLES = SOURCE / "examples"
BOUNDS = "missing-bounds-check"


class Page(Workspace):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, *arguments, **options):
        self.lint(*arguments, "--format=html", "--fail-on=never", "--output=report.html")
        self.url = (self.folder / "report.html").as_uri()
        self.browser.open(self.url, **options)

    def tearDown(self):
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), [])
        # What the page's policy blocks is logged here.
        self.assertEqual(self.browser.seen("Log.entryAdded"), [])
        requests = self.browser.seen("Network.requestWillBeSent")
        self.assertEqual([one["request"]["url"] for one in requests], [self.url])

    def heading(self):
        return "".join(self.browser.each("h2"))

    def files(self):
        return [text.split(":")[0] for text in self.browser.each("#list .place")]

    def choose(self, menu, value):
        self.browser.value(f"Object.assign(document.getElementById('{menu}'), {{value: '{value}'}})"
                           ".dispatchEvent(new Event('change'))")

    def show_three(self):
        self.write("a.hip", OVERRUN)
        self.write("b.hip", FLOORED)
        self.write("c.hip", (EXAMPLES / "divergent-branch.hip").read_text())
        self.show(".")

    def test_totals_and_filters(self):
        self.show_three()
        self.assertEqual(self.browser.each("#totals > b"), ["kernels: 3", "findings: 3"])
        self.assertCountEqual(self.browser.each("#totals button"), [
            "2 proved", "1 faulty", f"1 {BOUNDS}", "1 grid-floor-division", "1 divergent-branch"])
        self.choose("severity", "error")
        self.assertEqual(self.files(), ["a.hip", "b.hip"])
        self.choose("check", "grid-floor-division")
        self.assertEqual(self.files(), ["b.hip"])
        self.assertIn("rounded down", self.heading())
        self.choose("severity", "note")
        self.assertEqual(self.browser.each("#list"), ["no findings"])
        self.browser.click("#totals button", "proved")
        self.assertEqual((self.files(), self.heading()), (["b.hip", "c.hip"], "proved: scale"))
        self.assertEqual(self.browser.each("pre mark.proved"), ["data[i]"])
        self.browser.click("#totals button", "proved")
        self.assertEqual(self.files(), ["a.hip", "b.hip", "c.hip"])

    def test_keyboard(self):
        self.show_three()
        for key, file in ("jb", "jc", "jc", "kb"):
            self.browser.press(key)
            self.assertRegex(self.browser.each("[aria-current] .place")[0], f"^{file}.hip")
        self.browser.press("/", "c", ".")
        self.assertEqual(self.files(), ["c.hip"])
        self.browser.press("Enter")
        self.assertEqual(self.browser.each(":focus"), self.browser.each("#list a"))

    def test_a_link_leads_to_its_finding_whatever_the_filters(self):
        self.show_three()
        first, _, last = self.report(".")["findings"]
        self.browser.open(f"{self.url}#{last['fingerprint']}")
        self.assertEqual(self.heading(), f"warning: {last['message']}")
        self.choose("severity", "warning")
        self.browser.value(f"location.hash = '{first['fingerprint']}'")
        self.assertEqual(self.heading(), f"error: {first['message']}")
        self.assertEqual(self.browser.each("[aria-current] .place"), ["a.hip:4"])

    def test_a_long_list_is_drawn_a_part_at_a_time(self):
        launches = "".join(f"  idle<<<{count + 1}, 96>>>();\n" for count in range(450))
        self.write("a.hip", f"{INCLUDE}__global__ void idle() {{}}\nvoid run() {{\n{launches}}}\n")
        self.show("a.hip")
        self.assertEqual(len(self.files()), 200)
        self.browser.click("#list button", "250")
        self.assertEqual(len(self.files()), 400)
        self.browser.open(f"{self.url}#{self.report('a.hip')['findings'][-1]['fingerprint']}")
        self.assertEqual(self.browser.each("[aria-current] .place"), ["a.hip:453"])

    def test_pictures(self):
        self.show(EXAMPLES)
        for check, words, tone, count in [
                (BOUNDS, ["[0] … [999]", "out of bounds: [1000]"], "faulty", 1),
                ("grid-floor-division", ["not processed: 232"], "missing", 1),
                ("incomplete-grid", ["not processed: [5120] … [9999]"], "missing", 1),
                ("divergent-branch", ["path 1", "path 2", "63"], "conditional", 32),
                ("block-size-wavefront", ["idle"], "undecided", 32),
                ("warp-size-assumption", ["warp", "wave"], "proved", 32),
                ("shuffle-divergence", ["reader", "source"], "faulty", 1),
                ("async-timing", ["timer", "still running"], "faulty", 1),
                ("stream-race", ["stream"], "faulty", 2)]:
            with self.subTest(check):
                self.choose("check", check)
                self.assertLessEqual(set(words), set(self.browser.each("svg text")))
                self.assertEqual(len(self.browser.each(f"svg rect.{tone}")), count)

    def test_a_variable_is_not_taken_for_a_figure_of_the_picture(self):
        self.write("a.hip", OVERRUN.replace("const int n = 1000;",
                                            "const int elements = 500, n = 2 * elements;"))
        self.show("a.hip")
        self.assertIn("[0] … [999]", self.browser.each("svg text"))

    def test_users_text_stays_text(self):
        name = "<img src=x onerror=alert(1)>&amp;\"'.hip"
        remark = "/* </script><script>hacked = 1</script><!-- <img src=y> \u2028 加倍 😀 */"
        self.write(name, OVERRUN.replace("  data[i]", f"  {remark} data[i]"))
        self.show(name)
        self.assertEqual(self.browser.each("#list .place"), [f"{name}:4"])
        self.assertEqual(self.browser.each(".here")[0], f"  {remark} data[i] *= 2;")
        self.assertEqual(self.browser.each("pre mark.faulty"), ["data[i]"])
        self.assertEqual(self.browser.each("img"), [])
        self.assertEqual(self.browser.value("typeof hacked"), "undefined")

    def test_accesses_are_marked_in_any_encoding(self):
        text = OVERRUN.replace("  data[i]", "  /* 加倍 */ data[i]")
        for content in (text.encode("gbk"), text.replace("\n", "\r\n").encode("utf-8-sig")):
            self.write("a.hip", content)
            self.show("a.hip")
            self.browser.click("button", "whole file")
            self.assertEqual(self.browser.each("pre:focus > div"), text.splitlines())
            self.assertEqual(self.browser.each("pre:focus mark.faulty"), ["data[i]"])

    def test_light_and_dark(self):
        def is_dark():
            colour = self.browser.value("getComputedStyle(document.body).backgroundColor")
            return int(colour[len("rgb("):].split(",")[0]) < 128

        self.write("a.hip", OVERRUN)
        for scheme in ("light", "dark"):
            self.show("a.hip", scheme=scheme)
            self.assertEqual(is_dark(), scheme == "dark")
            self.browser.click("#theme")
            self.assertEqual(is_dark(), scheme == "light")

    def test_both_languages_are_in_one_file(self):
        self.write("a.hip", OVERRUN)
        english, chinese = (self.report(f"--lang={code}", "a.hip")["findings"][0]["message"]
                            for code in ("en", "zh"))
        self.show("--lang=zh", "a.hip")
        self.assertEqual(self.heading(), f"错误: {chinese}")
        for word in self.browser.each("dt, #totals > *:not(.row), svg text, .legend mark, #theme"):
            self.assertNotRegex(word, "[a-z]")
        self.browser.click("#language")
        self.assertEqual(self.heading(), f"error: {english}")

    def test_verify(self):
        self.write("a.hip", OVERRUN)
        self.show("verify", "--backend=sim", "a.hip")
        self.assertIn("1 confirmed", self.browser.each("#totals button"))
        self.assertRegex(self.browser.each("dd")[-1], r"^confirmed \(sim\): 24 threads")

    def test_port(self):
        for name in ("warp-size-assumption.hip", "launch-limits.hip"):
            self.write(name, (EXAMPLES / name).read_text())
        self.write("blas.cu", "#include <cublas_v2.h>\n__global__ void idle() {}\n")
        self.show("port", ".")
        self.assertRegex(self.browser.each("#totals")[0], "(?i)libraries: 1.*blas → ")
        self.browser.click("#totals button", "1 wrong results")
        self.assertEqual(self.files(), ["warp-size-assumption.hip"])

    def test_a_file_that_was_not_read_in_full_is_named(self):
        self.write("a.hip", INCLUDE + "__global__ void broken(int *x) { x[0] = nothing; }\n")
        self.show("a.hip")
        self.assertRegex(self.browser.each("details dd")[0], "^a.hip: .*nothing")


if __name__ == "__main__":
    unittest.main()
