"""What users stored with release 0.1.0 still opens, and means the same.

That release (6dd7473) wrote these in fixtures/0.1.0, so they must never be written again:

    dcu-lint --format=json -o report.json .
    dcu-lint --write-baseline baseline.json .
    dcu-lint verify --emit bundle .
    sh bundle/run.sh --backend hip                       # with test/verify/host-toolkit
    dcu-lint verify --format=json -o imported.json --import bundle .

Of the bundle, all is kept but the sources and programs that only its run.sh reads.
"""

import json
import shutil
import unittest

import jsonschema

from workspace import SOURCE, Workspace

IDENTITY = ("fingerprint", "check", "severity", "confidence", "kernel", "file", "line", "column")


def fields_of(value, path=""):
    if isinstance(value, dict):
        parts = [fields_of(part, f"{path}.{name}") for name, part in value.items()]
    else:
        parts = [fields_of(part, path + "[]") for part in value] if isinstance(value, list) else []
    return {(path, type(value).__name__)}.union(*parts)


def identities(report):
    return [[finding[name] for name in IDENTITY] for finding in report["findings"]]


def verdicts(report):
    return {finding["fingerprint"]: finding["verification"] for finding in report["findings"]}


class Release(Workspace):
    def setUp(self):
        super().setUp()
        shutil.copytree(SOURCE / "test/workflow/fixtures/0.1.0", self.folder, dirs_exist_ok=True)

    def stored(self, name):
        return json.loads((self.folder / name).read_text())

    def imported(self, *paths):
        done = self.lint("verify", "--format=json", "--import", "bundle", *paths, status=1)
        return json.loads(done.out)

    def test_the_configuration_gives_the_same_findings_and_fingerprints(self):
        old, new = self.stored("report.json"), self.report(".", status=1)
        self.assertEqual(len(old["findings"]), 6)
        self.assertEqual(identities(new), identities(old))
        self.assertEqual(*([(file["path"], file["target"]) for file in report["files"]]
                           for report in (old, new)))

    def test_its_reports_fit_the_schema_and_no_field_is_gone(self):
        schema = json.loads((SOURCE / "docs/report.schema.json").read_text())
        for name, new in ("report.json", self.report(".")), ("imported.json", self.imported(".")):
            jsonschema.validate(self.stored(name), schema)
            self.assertEqual(fields_of(self.stored(name)) - fields_of(new), set())

    def test_the_baseline_hides_its_findings_and_is_written_back_the_same(self):
        before = (self.folder / "baseline.json").read_bytes()
        self.assertEqual(self.found("--baseline", "baseline.json", ".", status=0), [])
        self.lint("--write-baseline", "baseline.json", ".")
        self.assertEqual((self.folder / "baseline.json").read_bytes(), before)

    def test_the_bundle_gives_its_verdicts_with_and_without_the_sources(self):
        old = self.stored("imported.json")
        self.assertIn("confirmed", [one["verdict"] for one in verdicts(old).values()])
        self.assertEqual(verdicts(self.imported(".")), verdicts(old))
        shutil.rmtree(self.folder / "src")
        alone = self.imported()
        self.assertEqual(verdicts(alone), verdicts(old))
        self.assertEqual(*([[finding[name] for name in ("message", "explanation", "witness")]
                            for finding in report["findings"]] for report in (old, alone)))


if __name__ == "__main__":
    unittest.main()
