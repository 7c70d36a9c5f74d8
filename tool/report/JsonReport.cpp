#include "tool/options/Names.h"
#include "tool/report/JsonWriter.h"
#include "tool/report/Report.h"

#include "llvm/ADT/StringSet.h"

namespace dcu {
namespace {

constexpr int SchemaVersion = 1;

void writeTarget(const Target &target, JsonWriter &json) {
  json.attributeObject("target", [&] {
    json.text("name", target.name);
    json.attribute("wavefront", target.wavefront);
  });
}

void writeFile(const LintedFile &file, JsonWriter &json) {
  json.text("path", file.name);
  json.text("status", statusName(file.report.status));
  json.attribute("kernels", file.report.kernels);
  json.attribute("launches", file.report.launches);
  json.attribute("lost_launches", file.report.lostLaunches);
  json.attribute("undecided", file.report.undecided);
  json.texts("reasons", file.report.reasons);
  writeTarget(targetOf(file), json);
}

void writePlace(const Report &report, const Place &given, JsonWriter &json) {
  const Place place = withEnd(given);
  json.text("file", report.name(place.file));
  json.attribute("line", place.line);
  json.attribute("column", place.column);
  json.attribute("end_line", place.endLine);
  json.attribute("end_column", place.endColumn);
}

void writeFinding(const Report &report, const ReportedFinding &reported, JsonWriter &json) {
  const Finding &finding = reported.finding;
  json.text("check", finding.check);
  json.text("severity", severityName(finding.severity));
  json.text("confidence", confidenceName(finding.confidence));
  json.text("message", finding.message);
  json.text("explanation", finding.explanation);
  json.text("advice", finding.advice);
  writePlace(report, finding.place, json);
  json.text("kernel", finding.kernel);
  json.text("fingerprint", reported.fingerprint);
  writeWitness(finding.witness, json);
  json.objects("notes", finding.notes, [&](const Note &note) {
    writePlace(report, note.place.valid() ? note.place : finding.place, json);
    json.text("message", note.message);
  });
  json.objects("fixes", finding.fixes, [&](const Fix &fix) {
    json.text("message", fix.message);
    json.objects("edits", fix.edits, [&](const Edit &edit) {
      writePlace(report, edit.place, json);
      json.text("text", edit.text);
    });
  });
  if (reported.verification)
    writeVerification(*reported.verification, json);
}

} // namespace

void writeWitness(const Witness &witness, JsonWriter &json) {
  llvm::StringSet<> written;
  json.attributeObject("witness", [&] {
    for (const auto &[name, value] : witness)
      if (written.insert(name).second)
        json.attribute(validUtf8(name), value);
  });
}

void writeVerification(const Verification &verification, JsonWriter &json) {
  json.attributeObject("verification", [&] {
    json.text("verdict", verification.verdict);
    json.text("backend", verification.backend);
    json.text("device", verification.device);
    json.text("reason", verification.reason);
    json.texts("assumptions", verification.assumptions);
    json.attribute("evidence", llvm::json::Object(verification.evidence));
  });
}

void writeJson(const Report &report, llvm::raw_ostream &out) {
  JsonWriter json(out);
  json.object([&] {
    json.attribute("schema", SchemaVersion);
    json.text("version", toolVersion());
    writeTarget(report.target, json);
    json.objects("files", report.result.files, [&](auto &file) { writeFile(file, json); });
    json.objects("findings", report.result.findings,
                 [&](auto &reported) { writeFinding(report, reported, json); });
  });
  out << '\n';
}

} // namespace dcu
