"""The language server, with a small client and with Neovim."""

import json
import os
import re
import signal
import sys
import time
import unittest
from pathlib import Path

from workspace import CORRECT, FLOORED, INCLUDE, MAIN, OVERRUN, SOURCE, UNGUARDED_KERNEL, Workspace

sys.path.insert(0, str(SOURCE / "scripts"))
from lsp_client import Client  # noqa: E402

BOUNDS = "missing-bounds-check"
GUARDED_KERNEL = UNGUARDED_KERNEL.replace("  data[i]", "  if (i < n) data[i]")
USER = INCLUDE + '#include "kernel.h"\n' + MAIN
# The preprocessor is still at work on this when a test ends.
ENDLESS = ("#define A0 1\n" + "".join(f"#define A{n + 1} A{n}+A{n}\n" for n in range(48))
           + "#if A48\n#endif\n" + OVERRUN)
CHINESE = OVERRUN.replace("  data[i]", "  /* 加倍 😀 */ data[i]")


def codes(diagnostics):
    return [one.get("code", one["message"]) for one in diagnostics]


def offset(text, position):
    """In bytes of UTF-16."""
    before = "".join(text.splitlines(keepends=True)[:position["line"]])
    return len(before.encode("utf-16-le")) + 2 * position["character"]


def cut(text, span):
    units = text.encode("utf-16-le")
    start, end = offset(text, span["start"]), offset(text, span["end"])
    return [part.decode("utf-16-le") for part in (units[:start], units[start:end], units[end:])]


def children(process):
    return [int(child) for child in
            Path(f"/proc/{process}/task/{process}/children").read_text().split()]


class Server(Workspace):
    def setUp(self):
        super().setUp()
        # A server that hangs fails the suite, and does not hold it up.
        signal.alarm(300)
        self.addCleanup(signal.alarm, 0)
        self.path = self.write("核 a.hip", CORRECT)
        self.client = self.start()

    def start(self, *arguments, **options):
        client = Client(["dcu-lint", "server", *arguments], cwd=self.folder, env=self.environment,
                        **options)
        self.addCleanup(lambda: self.assertEqual(client.close(), 0))
        return client

    def check(self, text, path=None):
        self.client.edit(path or self.path, text)
        return self.client.diagnostics(path or self.path)

    def notify(self, method, path):
        self.client.notify(f"textDocument/{method}", textDocument={"uri": path.as_uri()})

    def hover(self, text, word):
        self.client.edit(self.path, text)
        *lines, last = text[:text.index(word)].split("\n")
        position = {"line": len(lines), "character": len(last.encode("utf-16-le")) // 2}
        answer = self.client.request("textDocument/hover", position=position,
                                     textDocument={"uri": self.path.as_uri()})
        return answer and answer["contents"]["value"]

    def outcomes(self, text):
        """The text after each action that is offered for the first diagnostic."""
        actions = self.client.request(
            "textDocument/codeAction", textDocument={"uri": self.path.as_uri()},
            range=self.check(text)[0]["range"], context={"diagnostics": []})
        texts = []
        for action in actions:
            (edit,) = action["edit"]["changes"][self.path.as_uri()]
            before, _, after = cut(text, edit["range"])
            texts.append(before + edit["newText"] + after)
        return texts

    def analysis(self):
        """The server's child and its worker, once they run."""
        while True:
            for job in children(self.client.process.pid):
                for worker in children(job):
                    return job, worker
            time.sleep(0.01)

    def test_unsaved_text_gets_the_findings_of_the_command_line(self):
        (diagnostic,) = self.check(OVERRUN)
        self.assertEqual(self.path.read_text(), CORRECT)
        (finding,) = self.report(self.write("saved.hip", OVERRUN))["findings"]
        self.assertEqual((diagnostic["code"], diagnostic["severity"]), (finding["check"], 1))
        self.assertIn(finding["explanation"], diagnostic["message"])
        self.assertEqual(
            [(one["location"]["uri"], one["location"]["range"]["start"]["line"] + 1, one["message"])
             for one in diagnostic["relatedInformation"]],
            [(self.path.as_uri(), note["line"], note["message"]) for note in finding["notes"]])
        self.assertEqual(self.check(CORRECT), [])

    def test_a_new_file_and_one_behind_a_link(self):
        (self.scratch / "link").symlink_to(self.folder)
        for path in (self.folder / "new.hip", self.scratch / "link" / self.path.name):
            self.assertEqual(codes(self.check(OVERRUN, path)), [BOUNDS])

    def test_closing_clears_the_diagnostics(self):
        self.check(OVERRUN)
        self.notify("didClose", self.path)
        self.assertEqual(self.client.diagnostics(self.path), [])

    def test_other_code_is_left_alone(self):
        self.assertEqual(self.check("#include <absent.h>\nnot_gpu x;\n", self.folder / "a.cpp"), [])

    def test_positions_with_chinese_text(self):
        for text in (CHINESE, CHINESE.replace("\n", "\r\n")):
            self.assertEqual(cut(text, self.check(text)[0]["range"])[1], "data[i]")
        self.assertEqual(self.hover(CHINESE, "data[i]"), "bounds: faulty")
        text = FLOORED.replace("  scale<<<", "  /* 启动 😀 */ scale<<<")
        self.assertEqual(self.outcomes(text)[0], text.replace("n / 256", "(n + 255) / 256"))

    def test_positions_in_a_header_that_is_saved_as_gbk(self):
        kernel = UNGUARDED_KERNEL.replace("  data[i]", "  /* 加倍 */ data[i]")
        self.write("kernel.h", kernel.encode("gbk"))
        place = self.check(USER)[0]["relatedInformation"][0]["location"]
        self.assertEqual(cut(kernel, place["range"])[1], "data[i]")

    def test_chinese_messages(self):
        self.client = self.start("--lang=zh")
        self.assertNotRegex(self.check(OVERRUN)[0]["message"], "past the end|why|help")
        self.assertNotRegex(self.hover(OVERRUN, "data[i]"), "[a-z]")
        self.assertNotRegex(self.hover(OVERRUN, "scale<<<"), "threads")

    def test_a_fix_and_a_comment_each_clear_the_finding(self):
        fixed, silenced = self.outcomes(OVERRUN)
        self.assertIn("if (i >= n) return;", fixed)
        self.assertIn(f"\n  // NOLINTNEXTLINE({BOUNDS})\n  data[i]", silenced)
        self.assertEqual((self.check(fixed), self.check(silenced)), ([], []))
        self.assertEqual(self.path.read_text(), CORRECT)

    def test_a_comment_joins_the_one_that_is_there(self):
        text = OVERRUN.replace("  data[i]", "  // NOLINTNEXTLINE(shared-race)\n  data[i]")
        self.assertIn(f"NOLINTNEXTLINE({BOUNDS}, shared-race)", self.outcomes(text)[-1])

    def test_an_unsafe_fix_is_not_offered(self):
        self.write("other.hip", INCLUDE + "__global__ void scale(float *, int);\n"
                   "void run(float *x) { scale<<<4, 64>>>(x, 0); }\n")
        self.path.write_text(OVERRUN)
        self.assertEqual(self.report(self.path)["findings"][0]["fixes"][0]["applicability"],
                         "unsafe")
        (only,) = self.outcomes(OVERRUN)
        self.assertIn("NOLINT", only)

    def test_hover(self):
        self.assertEqual(self.hover(CORRECT.replace("256>>>", "96>>>"), "scale<<<"),
                         "a block of 96 threads takes 2 waves of 64 lanes, and uses 75% of them")
        self.assertEqual(self.hover(CORRECT, "data[i]"), "bounds: proved")
        self.assertRegex(self.hover(INCLUDE + GUARDED_KERNEL, "data[i]"),
                         "^bounds: conditional\nrequires: 'data' has at least n elements")
        self.assertRegex(self.hover(CORRECT.replace("data[i]", "data[int(data[i])]"), "data[int"),
                         "^bounds: undecided\n.*read from memory")
        self.assertIsNone(self.hover(CORRECT, "int main"))

    def test_an_edit_to_a_header_refreshes_its_users(self):
        header = self.write("kernel.h", GUARDED_KERNEL)
        self.assertEqual(self.check(USER), [])
        self.client.edit(header, UNGUARDED_KERNEL)
        (diagnostic,) = self.client.diagnostics(self.path)
        self.assertTrue(cut(USER, diagnostic["range"])[1].startswith("scale<<<"))
        self.assertEqual(diagnostic["relatedInformation"][0]["location"]["uri"], header.as_uri())
        self.notify("didClose", header)
        self.assertEqual(self.client.diagnostics(self.path), [])
        header.write_text(UNGUARDED_KERNEL)
        self.notify("didSave", self.path)
        self.assertEqual(codes(self.client.diagnostics(self.path)), [BOUNDS])

    def test_files_that_change_on_disk(self):
        def after_writing(name, text):
            change = {"uri": self.write(name, text).as_uri(), "type": 1}
            self.client.notify("workspace/didChangeWatchedFiles", changes=[change])
            return codes(self.client.diagnostics(self.path))

        self.client = self.start(
            capabilities={"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}})
        self.assertIn(".dcu-lint.", json.dumps(self.client.answer("watch")["params"]))
        self.client.send(id="watch", result=None)
        self.assertNotIn(BOUNDS, codes(self.check(USER)))
        self.assertEqual(after_writing("kernel.h", UNGUARDED_KERNEL), [BOUNDS])
        self.assertIn("no-such", after_writing(".dcu-lint.yaml", "checks: [no-such]\n")[0])
        self.assertEqual(after_writing(".dcu-lint.yaml", f"checks: [-{BOUNDS}]\n"), [])

    def test_an_edit_cancels_the_old_run(self):
        self.check(CORRECT)
        self.client.edit(self.path, ENDLESS)
        processes = self.analysis()
        waiting = self.client.ask("textDocument/hover", position={"line": 0, "character": 0},
                                  textDocument={"uri": self.path.as_uri()})
        self.assertEqual(codes(self.check(FLOORED)), ["grid-floor-division"])
        self.assertEqual(self.client.answer(waiting)["error"]["code"], -32801)
        self.assertEqual(self.client.unread, [])
        self.assertEqual([one for one in processes if Path(f"/proc/{one}").exists()], [])

    def test_a_crash_costs_one_analysis(self):
        self.check(CORRECT)
        for level in (0, 1):
            self.client.edit(self.path, ENDLESS)
            os.kill(self.analysis()[level], signal.SIGKILL)
            self.assertIn("the analysis crashed", self.client.diagnostics(self.path)[0]["message"])
            self.assertEqual(codes(self.check(OVERRUN)), [BOUNDS])

    def test_a_slow_file_does_not_hold_up_another(self):
        self.client = self.start("-j2")
        self.client.edit(self.folder / "slow.hip", ENDLESS)
        self.assertEqual(codes(self.check(OVERRUN)), [BOUNDS])

    def test_bad_messages_get_errors(self):
        for body in (b"{", b"\xff", b"[]", b'{"a":' * 100000 + b"1" + b"}" * 100000):
            self.client.write(body)
            self.assertEqual(self.client.answer(None)["error"]["code"], -32700)
        for method, code in (("textDocument/rename", -32601), ("textDocument/hover", -32602)):
            self.assertEqual(self.client.answer(self.client.ask(method))["error"]["code"], code)
        self.client.notify("textDocument/didOpen", textDocument={"uri": self.path.as_uri()})
        self.client.notify("textDocument/didOpen", textDocument={"uri": "untitled:1", "text": ""})
        self.assertEqual(codes(self.check(OVERRUN)), [BOUNDS])

    def test_it_ends_with_its_input(self):
        self.assertEqual(self.lint("server", status=1).out, "")


class Neovim(Workspace):
    SESSION = """
        local function await(count)
          assert(vim.wait(120000, function() return #vim.diagnostic.get(0) == count end, 10))
        end
        await(1)
        local found = vim.diagnostic.get(0)[1]
        local line = vim.fn.getline(found.lnum + 1)
        io.stdout:write(found.code, ' ', line:sub(found.col + 1, found.end_col))
        vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
        vim.ui.select = function(actions, _, choose) choose(actions[1]) end
        vim.lsp.buf.code_action()
        await(0)
        vim.cmd('write fixed.hip')
    """

    def test_the_documented_settings_find_and_fix_a_fault(self):
        (settings,) = re.findall(r"(?s)```lua\n(.*?)```", (SOURCE / "docs/editors.md").read_text())
        self.write("init.lua", settings)
        self.write("session.lua", self.SESSION)
        self.write("核.hip", FLOORED.replace("  scale<<<", "  /* 启动 😀 */ scale<<<"))
        done = self.call("nvim", "--headless", "-n", "-u", "init.lua", "核.hip",
                         "+luafile session.lua", "+qall!")
        self.assertEqual(done.out, "grid-floor-division n / 256", done.errors)
        self.assertIn("😀 */ scale<<<(n + 255) / 256,", (self.folder / "fixed.hip").read_text())


if __name__ == "__main__":
    unittest.main()
