#include "checks/Catalog.h"
#include "tool/fix/Edits.h"
#include "tool/lint/Paths.h"
#include "tool/options/Names.h"
#include "tool/report/JsonParts.h"
#include "tool/report/Pages.h"
#include "tool/report/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace dcu {
namespace {

constexpr const char *SchemaUri =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

std::string percentEncoded(llvm::StringRef path) {
  std::string uri;
  for (const char byte : path) {
    if (llvm::isAlnum(byte) || llvm::StringRef("/-._~").contains(byte))
      uri += byte;
    else
      uri += "%" + llvm::toHex(llvm::StringRef(&byte, 1));
  }
  return uri;
}

/// In a message, `{0}` would be a placeholder and `[text](1)` a link.
std::string escapedMessage(llvm::StringRef text) {
  const bool readsAsLink = text.contains("](");
  std::string escaped;
  for (const char character : text) {
    if (character == '{' || character == '}')
      escaped += character;
    else if (readsAsLink && (character == '[' || character == ']'))
      escaped += '\\';
    escaped += character;
  }
  return escaped;
}

OrderedJson messageOf(llvm::StringRef text) { return {{"text", escapedMessage(text)}}; }

OrderedJson ruleOf(const CheckInfo &check) {
  const std::string page = checkPage(check).str();
  return {{"id", std::string(check.name)},
          {"shortDescription", messageOf(checkSummary(check))},
          {"fullDescription", messageOf(checkSummary(check))},
          {"help", {{"text", page}, {"markdown", page}}}};
}

OrderedJson artifactOf(const std::string &file) {
  const std::string path = repositoryPath(file);
  if (path.starts_with("/"))
    return {{"uri", "file://" + percentEncoded(path)}};
  return {{"uri", percentEncoded(path)}, {"uriBaseId", "%SRCROOT%"}};
}

class SarifWriter {
public:
  explicit SarifWriter(const Report &report) : report(report) {}

  OrderedJson run() const {
    const OrderedJson driver = {{"name", "dcu-lint"},
                                {"semanticVersion", toolVersion().str()},
                                {"rules", listOf(checkCatalog(), ruleOf)}};
    return {{"tool", {{"driver", driver}}},
            {"invocations", OrderedJson::array({invocation()})},
            {"columnKind", "utf16CodeUnits"},
            {"results", listOf(report.result.findings, [&](auto &one) { return resultOf(one); })}};
  }

private:
  OrderedJson invocation() const {
    const auto troubled = llvm::make_filter_range(report.result.files, [](const LintedFile &file) {
      return file.report.status != FileStatus::Analyzed;
    });
    const auto failed = [](auto &file) { return file.report.status == FileStatus::Failed; };
    const auto notification = [&](const LintedFile &file) -> OrderedJson {
      return {{"level", failed(file) ? "error" : "warning"},
              {"message", messageOf(report.say(problemOf(file.report)))},
              {"locations", locationsOf({.file = file.request.path})}};
    };
    return {{"executionSuccessful", llvm::none_of(troubled, failed)},
            {"toolExecutionNotifications", listOf(troubled, notification)}};
  }

  OrderedJson resultOf(const ReportedFinding &reported) const {
    const Finding &finding = reported.finding;
    const std::vector<std::string> rules = checkNames();
    int noteId = 0;
    const auto related = [&](const Note &note) -> OrderedJson {
      return {
          {"id", ++noteId},
          {"physicalLocation", physicalLocationOf(note.place.valid() ? note.place : finding.place)},
          {"message", messageOf(note.message)}};
    };
    OrderedJson json = {{"ruleId", finding.check},
                        {"ruleIndex", llvm::find(rules, finding.check) - rules.begin()},
                        {"level", severityName(finding.severity).str()},
                        {"message", messageOf(fullMessage(report, reported, "\n"))},
                        {"locations", locationsOf(finding.place)},
                        {"relatedLocations", listOf(finding.notes, related)},
                        {"partialFingerprints", {{"dcuLint/v1", reported.fingerprint}}}};
    if (!finding.fixes.empty())
      json["fixes"] = listOf(finding.fixes, [&](const Fix &fix) { return fixOf(fix); });
    json["properties"] = {{"confidence", confidenceName(finding.confidence).str()},
                          {"kernel", finding.kernel},
                          {"witness", witnessJson(finding.witness)}};
    if (reported.verification)
      json["properties"]["verification"] = verificationJson(*reported.verification);
    return json;
  }

  OrderedJson fixOf(const Fix &fix) const {
    std::map<std::string, std::vector<Edit>> editsByFile;
    for (const Edit &edit : fix.edits)
      editsByFile[edit.place.file].push_back(edit);
    const auto replacement = [&](const Edit &edit) -> OrderedJson {
      return {{"deletedRegion", regionOf(edit.place)},
              {"insertedContent", {{"text", withLineEndsAt(edit, report.source(edit.place))}}}};
    };
    const auto change = [&](const auto &entry) -> OrderedJson {
      return {{"artifactLocation", artifactOf(entry.first)},
              {"replacements", listOf(entry.second, replacement)}};
    };
    return {{"description", messageOf(report.say(fixText(fix)))},
            {"properties", {{"applicability", applicabilityName(fix).str()}}},
            {"artifactChanges", listOf(editsByFile, change)}};
  }

  OrderedJson locationsOf(const Place &place) const {
    return OrderedJson::array({{{"physicalLocation", physicalLocationOf(place)}}});
  }

  OrderedJson physicalLocationOf(const Place &place) const {
    OrderedJson json = {{"artifactLocation", artifactOf(place.file)}};
    if (place.valid())
      json["region"] = regionOf(place);
    return json;
  }

  OrderedJson regionOf(const Place &given) const {
    const Place place = withEnd(given);
    return {{"startLine", place.line},
            {"startColumn", utf16Column(place, place.line, place.column)},
            {"endLine", place.endLine},
            {"endColumn", utf16Column(place, place.endLine, place.endColumn)}};
  }

  unsigned utf16Column(const Place &place, unsigned line, unsigned column) const {
    llvm::SmallVector<llvm::UTF16> units;
    llvm::convertUTF8ToUTF16String(report.textBefore(place, line, column), units);
    return units.size() + 1;
  }

  const Report &report;
};

} // namespace

void writeSarif(const Report &report, llvm::raw_ostream &out) {
  out << printJson(OrderedJson{{"$schema", SchemaUri},
                               {"version", "2.1.0"},
                               {"runs", OrderedJson::array({SarifWriter(report).run()})}});
}

} // namespace dcu
