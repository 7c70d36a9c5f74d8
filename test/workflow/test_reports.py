"""The formats for machines, and the CI jobs in the docs."""

import json
import re
import unittest
from urllib.parse import unquote

import jsonschema
import yaml
from workspace import (BUILD, FLOORED, INCLUDE, OVERRUN, SOURCE, UNGUARDED_KERNEL, Workspace,
                       closed_schema)

AWKWARD = "src/a,b: 100% 核.hip"
# Before the access: 17 bytes, 11 UTF-16 units, 10 characters.
WIDE = OVERRUN.replace("  data[i]", "  /*中文😀*/ data[i]")


class Reports(Workspace):
    def setUp(self):
        super().setUp()
        self.git("init")
        self.write(AWKWARD, WIDE)

    def output(self, form, *paths, status=1):
        return self.lint(f"--format={form}", ".", *paths, folder="src", status=status).out

    def sarif(self, *paths, **options):
        return json.loads(self.output("sarif", *paths, **options))

    def test_json_follows_its_schema(self):
        schema = closed_schema()
        self.write("floored.hip", FLOORED)
        for command in ([], ["verify", "--backend=sim"]):
            report = self.report(*command, ".", "missing.hip", status=2)
            jsonschema.validate(report, schema)
            self.assertEqual(["verification" in one for one in report["findings"]],
                             [bool(command)] * 2)
        self.assertEqual(report["findings"][1]["column"], 18)

    def test_a_fingerprint_outlives_moved_lines_and_another_working_folder(self):
        (before,) = self.report(".")["findings"]
        self.write(AWKWARD, "\n\n" + WIDE.replace("1000", "3000"))
        (after,) = self.report(".", folder="src")["findings"]
        self.assertEqual((after["line"], after["fingerprint"]), (6, before["fingerprint"]))

    def test_sarif_follows_the_official_schema(self):
        schema = BUILD / "sarif-schema.json"
        if not schema.exists():
            self.skipTest("./dev test installs the SARIF schema")
        self.write("src/floored.hip", FLOORED)
        log = self.sarif("missing.hip", status=2)
        jsonschema.validate(log, json.loads(schema.read_text()))
        self.assertFalse(log["runs"][0]["invocations"][0]["executionSuccessful"])

    def test_sarif_has_repository_paths_and_utf16_columns(self):
        (run,) = self.sarif()["runs"]
        (result,) = run["results"]
        self.assertEqual(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], result["ruleId"])
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], "src/a%2Cb%3A%20100%25%20%E6%A0%B8.hip")
        self.assertEqual(place["region"],
                         {"startLine": 4, "startColumn": 12, "endLine": 4, "endColumn": 19})
        related = [one["physicalLocation"]["region"] for one in result["relatedLocations"]]
        self.assertIn(10, [region["startLine"] for region in related])
        self.assertEqual(list(result["partialFingerprints"].values()),
                         [self.report(".")["findings"][0]["fingerprint"]])

    def test_a_sarif_fix_does_what_fix_does(self):
        (change,) = self.sarif()["runs"][0]["results"][0]["fixes"][0]["artifactChanges"]
        path = self.folder / unquote(change["artifactLocation"]["uri"])
        lines = [line.encode("utf-16-le") for line in WIDE.splitlines(keepends=True)]

        def offset(replacement, side):
            region = replacement["deletedRegion"]
            before = sum(map(len, lines[: region[f"{side}Line"] - 1]))
            return before + 2 * (region[f"{side}Column"] - 1)

        text = b"".join(lines)
        for one in reversed(sorted(change["replacements"], key=lambda one: offset(one, "start"))):
            inserted = one["insertedContent"]["text"].encode("utf-16-le")
            text = text[: offset(one, "start")] + inserted + text[offset(one, "end") :]
        self.lint("--fix", ".")
        self.assertEqual(text.decode("utf-16-le"), path.read_text())

    def test_github_escapes_properties_and_counts_characters(self):
        finding, unread = self.output("github", "missing.hip", status=2).splitlines()
        _, properties, message = finding.split("::", 2)
        self.assertEqual(properties, "error file=src/a%2Cb%3A 100%25 核.hip,line=4,endLine=4,"
                                     "col=11,endColumn=18,title=dcu-lint (missing-bounds-check)")
        self.assertIn("%0Asrc/a,b: 100%25 核.hip:10: ", message)
        self.assertRegex(unread, "^::error file=src/missing.hip,")

    def test_github_gets_the_worst_first_and_hears_how_many_it_leaves_out(self):
        self.write("src/0.hip", INCLUDE + UNGUARDED_KERNEL.replace("scale", "alone"))
        for number in range(12):
            self.write(f"src/{number + 1}.hip", OVERRUN)
        *findings, notice = self.output("github").splitlines()
        self.assertEqual([line.split()[0] for line in findings], ["::error"] * 13 + ["::warning"])
        self.assertRegex(notice, r"^::notice title=dcu-lint::3 more .*\(3 errors\)")
        workflow = yaml.safe_load((SOURCE / "docs/ci/github.yml").read_text())
        self.assertEqual(workflow["permissions"]["actions"], "read")

    def test_gitlab_has_what_code_quality_needs(self):
        self.write("src/copy.hip", WIDE)
        first, second = json.loads(self.output("gitlab"))
        self.assertEqual(first["location"], {"path": AWKWARD, "lines": {"begin": 4, "end": 4}})
        self.assertEqual((first["check_name"], first["severity"]),
                         ("missing-bounds-check", "critical"))
        self.assertIn("data", first["description"])
        self.assertNotEqual(first["fingerprint"], second["fingerprint"])

    def test_the_documented_jobs_write_the_reports_that_they_upload(self):
        github = yaml.safe_load((SOURCE / "docs/ci/github.yml").read_text())["jobs"]["lint"]["steps"]
        gitlab = yaml.safe_load((SOURCE / "docs/ci/gitlab.yml").read_text())["dcu-lint"]
        commands = [step.get("run", "") for step in github] + gitlab["script"]
        statuses = [self.call("sh", "-c", command, status=None).returncode
                    for command in commands if re.match("dcu-lint ", command)]
        self.assertEqual(statuses, [1, 0, 0, 1])
        for name in (github[-1]["with"]["sarif_file"], gitlab["artifacts"]["reports"]["codequality"]):
            self.assertIn("missing-bounds-check", (self.folder / name).read_text())


if __name__ == "__main__":
    unittest.main()
