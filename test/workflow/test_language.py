"""Chinese output: when it is chosen, and what it leaves alone."""

import re
import unittest

from workspace import CORRECT, FLOORED, INCLUDE, OVERRUN, SOURCE, Workspace

HAN = re.compile(r"[\u4e00-\u9fff]")
WORDED = {"message", "explanation", "advice", "risk", "requires", "assumes", "reasons"}

# Each name is a word that the catalog has.
NAMED_LIKE_WORDS = INCLUDE + """\
__global__ void slow(float *buffer, int threads, int lanes) {
  buffer[2 * threads + lanes] = 0;
}
__global__ void check(float *host) { host[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
int main() {
  const int elements = 1000;
  float *device;
  hipMalloc(&device, elements * sizeof(float));
  check<<<(elements + 255) / 256, 256>>>(device);
  return hipFree(device);
}
"""


def without_words(value):
    if isinstance(value, dict):
        return {key: None if key in WORDED else without_words(item) for key, item in value.items()}
    return [without_words(item) for item in value] if isinstance(value, list) else value


class Language(Workspace):
    def setUp(self):
        super().setUp()
        self.write("a.hip", OVERRUN)

    def set_locale(self, **variables):
        for name in ("LC_ALL", "LC_MESSAGES", "LANG"):
            self.environment.pop(name, None)
        self.environment.update(variables)

    def test_a_chinese_locale_gives_chinese_text(self):
        self.set_locale(LANG="zh_CN.UTF-8")
        done = self.lint("a.hip", status=1)
        self.assertRegex(done.out, r"^a\.hip:4:\d+: error: 越界.* 'data' .*\[missing-bounds-check\]")
        self.assertIn("= 原因: 当 n = 1000 时，启动 4 个线程块、每块 256 个线程", done.out)
        self.assertIn("dcu-lint: 1 个文件（1 个核函数，1 次启动）中发现 1 个错误", done.errors)
        self.assertNotRegex(self.lint("--lang=en", "a.hip", status=1).out, HAN)

    def test_the_first_locale_variable_that_is_set_decides(self):
        for variables, is_chinese in [({"LC_ALL": "C", "LANG": "zh_CN.UTF-8"}, False),
                                      ({"LC_ALL": "", "LANG": "zh_CN.UTF-8"}, True),
                                      ({"LC_MESSAGES": "zh_CN.UTF-8", "LANG": "C"}, True),
                                      ({}, False)]:
            with self.subTest(variables):
                self.set_locale(**variables)
                self.assertEqual(bool(HAN.search(self.lint("a.hip", status=1).out)), is_chinese)

    def test_machine_formats_are_english_unless_asked(self):
        self.set_locale(LC_ALL="zh_CN.UTF-8")
        for name in ("json", "sarif", "github", "gitlab"):
            with self.subTest(name):
                plain = self.lint(f"--format={name}", "a.hip", status=1).out
                self.assertIn("past the end of 'data'", plain)
                self.assertNotIn("越界", plain)
                asked = self.lint(f"--format={name}", "--lang=zh", "a.hip", status=1).out
                self.assertIn("'data' 末尾之后", asked)

    def test_only_the_wording_of_a_report_changes(self):
        self.write("b.hip", FLOORED)
        english, chinese = (self.report("--strict", f"--lang={name}", ".") for name in ("en", "zh"))
        self.assertEqual(without_words(chinese), without_words(english))
        self.assertLessEqual({"missing-bounds-check", "grid-floor-division"},
                             {finding["check"] for finding in chinese["findings"]})
        for finding in chinese["findings"]:
            self.assertRegex(finding["message"], HAN)

    def test_a_baseline_serves_both_languages(self):
        self.lint("--lang=zh", "--write-baseline=known.json", "a.hip", status=None)
        self.assertEqual(self.found("--lang=en", "--baseline=known.json", "a.hip"), [])

    def test_names_and_expressions_stay(self):
        self.write("a.hip", NAMED_LIKE_WORDS)
        english, chinese = (self.report(f"--lang={name}", "a.hip") for name in ("en", "zh"))
        self.assertRegex(chinese["findings"][0]["explanation"], r"^当 elements = 1000 时.* 'host' ")
        length = re.fullmatch(r"'buffer' has at least (.*threads.*) elements",
                              english["kernels"][0]["requires"][0])[1]
        self.assertEqual(chinese["kernels"][0]["requires"][0], f"'buffer' 至少有 {length} 个元素")
        self.assertIn("a.hip:2: slow: 有条件成立",
                      self.lint("--lang=zh", "--coverage", "a.hip", status=1).out)

    def test_a_compiler_message_is_quoted_as_it_is(self):
        self.write("a.hip", CORRECT.replace("*= 2", "*= (factor"))
        self.assertRegex(self.lint("--lang=zh", "a.hip", status=None).errors,
                         r"a\.hip: 仅分析了一部分：.*位于 a\.hip:4: use of undeclared identifier")

    def test_port_statistics_and_verify(self):
        self.write("wide.hip", CORRECT.replace("256>>>", "512>>>"))
        self.assertIn("待修改项: 无法编译: 0, 结果错误: 0, 启动失败: 1",
                      self.lint("port", "--lang=zh", "wide.hip", status=None).out)
        self.assertIn("missing-bounds-check (1 个可修复)",
                      self.lint("--statistics", "--lang=zh", "a.hip", status=1).out)
        self.assertRegex(self.lint("verify", "--backend=sim", "--lang=zh", "a.hip", status=1).out,
                         r"= 验证: 已证实，后端 sim（模拟器，波前大小 64）: 24 个线程越界")

    def test_joined_sentences_keep_their_order(self):
        self.write("b.hip", FLOORED.replace("256", "96"))
        self.assertRegex(self.lint("--lang=zh", "--strict", ".", status=1).errors,
                         r"dcu-lint: 2 个文件（[^）]*）中发现 \d 个错误，[^；]*；越界判定：")
        files = [SOURCE / f"examples/{name}.hip" for name in ("divergent-branch", "shared-race")]
        done = self.lint("verify", "--backend=sim", "--lang=zh", "--strict", *files, status=None)
        self.assertRegex(done.out, r": 该分支使 \d+ 个波前中的 \d+ 个发生分化；其指令数是")
        self.assertRegex(done.out, r": 在线程块 \d+ 中，线程 \d+ 写入了 'tile' 的元素")

    def test_each_check_is_listed_and_explained_in_chinese(self):
        lines = self.lint("--lang=zh", "--list-checks").out.splitlines()
        names = [line.split()[0] for line in self.lint("--list-checks").out.splitlines()]
        self.assertEqual([line.split()[0] for line in lines if HAN.search(line)], names)
        for name in names:
            self.assertRegex(self.lint("explain", "--lang=zh", name).out, HAN, name)

    def test_an_unknown_language_is_an_error(self):
        self.assertRegex(self.lint("--lang=fr", "a.hip", status=2).errors,
                         r"unknown language 'fr'.*en, zh")


if __name__ == "__main__":
    unittest.main()
