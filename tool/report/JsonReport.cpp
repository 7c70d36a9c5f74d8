#include "tool/lint/Text.h"
#include "tool/options/Names.h"
#include "tool/report/JsonParts.h"
#include "tool/report/Report.h"

#include <cmath>

namespace dcu {
namespace {

constexpr int SchemaVersion = 1;
/// Up to here, a double holds every whole number.
constexpr double LargestExactWhole = 0x1p53;

OrderedJson targetJson(const Target &target) {
  return {{"name", target.name}, {"wavefront", target.wavefront}};
}

OrderedJson fileJson(const LintedFile &file) {
  return {{"path", file.name},
          {"status", statusName(file.report.status).str()},
          {"kernels", file.report.kernels},
          {"launches", file.report.launches},
          {"lost_launches", file.report.lostLaunches},
          {"undecided", file.report.undecided},
          {"reasons", file.report.reasons},
          {"target", targetJson(targetOf(file))}};
}

OrderedJson fixJson(const Report &report, const Fix &fix) {
  const auto editJson = [&](const Edit &edit) {
    OrderedJson json = placeJson(report, edit.place);
    json["text"] = edit.text;
    return json;
  };
  return {{"message", fix.message},
          {"applicability", applicabilityName(fix).str()},
          {"risk", fix.risk},
          {"edits", listOf(fix.edits, editJson)}};
}

OrderedJson findingJson(const Report &report, const ReportedFinding &reported) {
  const Finding &finding = reported.finding;
  OrderedJson json = {{"check", finding.check},
                      {"severity", severityName(finding.severity).str()},
                      {"confidence", confidenceName(finding.confidence).str()},
                      {"message", finding.message},
                      {"explanation", finding.explanation},
                      {"advice", finding.advice}};
  json.update(placeJson(report, finding.place));
  json["kernel"] = finding.kernel;
  json["targets"] = finding.targets.empty()
                        ? std::vector{targetOf(report.result.files[reported.file]).name}
                        : finding.targets;
  if (finding.cause.valid())
    json["cause"] = placeJson(report, finding.cause);
  json["fingerprint"] = reported.fingerprint;
  json["witness"] = witnessJson(finding.witness);
  json["notes"] = listOf(finding.notes, [&](const Note &note) {
    OrderedJson entry = placeJson(report, note.place.valid() ? note.place : finding.place);
    entry["message"] = note.message;
    return entry;
  });
  json["fixes"] = listOf(finding.fixes, [&](const Fix &fix) { return fixJson(report, fix); });
  if (reported.verification)
    json["verification"] = verificationJson(*reported.verification);
  return json;
}

OrderedJson kernelJson(const Report &report, const KernelVerdict &kernel) {
  OrderedJson accesses = OrderedJson::object();
  for (const Bounds bounds : AccessVerdicts)
    accesses[nameOf(bounds).str()] = kernel.count(bounds);
  const auto gapJson = [&](const Doubt &gap) -> OrderedJson {
    return {{"reason", nameOf(gap.reason).str()},
            {"file", report.name(gap.place.file)},
            {"line", gap.place.line},
            {"message", gap.message},
            {"advice", report.say(remedyFor(gap.reason))},
            {"accesses", gap.accesses}};
  };
  OrderedJson json = {{"name", kernel.name},           {"file", report.name(kernel.place.file)},
                      {"line", kernel.firstLine},      {"bounds", nameOf(kernel.bounds()).str()},
                      {"accesses", accesses},          {"requires", kernel.requirements},
                      {"assumes", kernel.assumptions}, {"gaps", listOf(kernel.gaps(), gapJson)}};
  if (const auto run = report.result.runs.find(kernel.place); run != report.result.runs.end()) {
    json["run"] = verificationJson(run->second);
    json["run"]["output"] = run->second.drawing;
  }
  return json;
}

OrderedJson figureJson(const auto &figure) { return figure; }

/// A whole number is written without a fraction.
OrderedJson figureJson(double figure) {
  if (std::trunc(figure) == figure && std::abs(figure) <= LargestExactWhole)
    return static_cast<int64_t>(figure);
  return figure;
}

} // namespace

OrderedJson placeJson(const Report &report, const Place &given) {
  const Place place = withEnd(given);
  return {{"file", report.name(place.file)},
          {"line", place.line},
          {"column", place.column},
          {"end_line", place.endLine},
          {"end_column", place.endColumn}};
}

OrderedJson witnessJson(const Witness &witness) {
  OrderedJson json = OrderedJson::object();
  for (const auto &[name, value] : witness)
    json.emplace(validUtf8(name), value);
  return json;
}

OrderedJson verificationJson(const Verification &verification) {
  OrderedJson evidence = OrderedJson::object();
  for (const auto &[name, figure] : verification.evidence)
    evidence[name] = std::visit([](const auto &value) { return figureJson(value); }, figure);
  return {{"verdict", verification.verdict},         {"backend", verification.backend},
          {"device", verification.device},           {"reason", verification.reason},
          {"assumptions", verification.assumptions}, {"evidence", evidence}};
}

OrderedJson reportJson(const Report &report) {
  OrderedJson json = {{"schema", SchemaVersion},
                      {"version", toolVersion().str()},
                      {"target", targetJson(report.target)}};
  json["files"] = listOf(report.result.files, fileJson);
  json["findings"] = listOf(report.result.findings, [&](const ReportedFinding &reported) {
    return findingJson(report, reported);
  });
  json["kernels"] = listOf(report.result.kernels,
                           [&](const KernelVerdict &kernel) { return kernelJson(report, kernel); });
  if (report.isPort)
    json["port"] = portJson(report);
  return json;
}

void writeJson(const Report &report, llvm::raw_ostream &out) {
  out << printJson(reportJson(report));
}

} // namespace dcu
