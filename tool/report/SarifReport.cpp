#include "checks/Catalog.h"
#include "tool/fix/Edits.h"
#include "tool/lint/Paths.h"
#include "tool/options/Names.h"
#include "tool/report/CheckPages.h"
#include "tool/report/JsonWriter.h"
#include "tool/report/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace dcu {
namespace {

constexpr llvm::StringLiteral SchemaUri =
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

class SarifWriter {
public:
  SarifWriter(const Report &report, llvm::raw_ostream &out) : report(report), json(out) {}

  void write() {
    json.object([&] {
      json.text("$schema", SchemaUri);
      json.text("version", "2.1.0");
      json.attributeArray("runs", [&] { json.object([&] { writeRun(); }); });
    });
  }

private:
  void writeRun() {
    json.attributeObject("tool", [&] { json.attributeObject("driver", [&] { writeDriver(); }); });
    json.attributeArray("invocations", [&] { json.object([&] { writeInvocation(); }); });
    json.text("columnKind", "utf16CodeUnits");
    json.objects("results", report.result.findings, [&](auto &one) { writeResult(one); });
  }

  void writeDriver() {
    json.text("name", "dcu-lint");
    json.text("semanticVersion", toolVersion());
    json.objects("rules", checkCatalog(), [&](const CheckInfo &check) {
      json.text("id", check.name);
      writeMessage("shortDescription", check.summary);
      writeMessage("fullDescription", check.summary);
      json.attributeObject("help", [&] {
        json.text("text", checkPage(check));
        json.text("markdown", checkPage(check));
      });
    });
  }

  void writeInvocation() {
    const auto troubled = llvm::make_filter_range(report.result.files, [](const LintedFile &file) {
      return file.report.status != FileStatus::Analyzed;
    });
    const auto failed = [](auto &file) { return file.report.status == FileStatus::Failed; };
    json.attribute("executionSuccessful", llvm::none_of(troubled, failed));
    json.objects("toolExecutionNotifications", troubled, [&](const LintedFile &file) {
      json.text("level", failed(file) ? "error" : "warning");
      writeMessage("message", problemOf(file.report));
      writeLocations({.file = file.request.path});
    });
  }

  void writeResult(const ReportedFinding &reported) {
    const Finding &finding = reported.finding;
    const std::vector<std::string> rules = checkNames();
    json.text("ruleId", finding.check);
    json.attribute("ruleIndex", llvm::find(rules, finding.check) - rules.begin());
    json.text("level", severityName(finding.severity));
    writeMessage("message", fullMessage(reported, "\n"));
    writeLocations(finding.place);
    int noteId = 0;
    json.objects("relatedLocations", finding.notes, [&](const Note &note) {
      json.attribute("id", ++noteId);
      writePhysicalLocation(note.place.valid() ? note.place : finding.place);
      writeMessage("message", note.message);
    });
    json.attributeObject("partialFingerprints",
                         [&] { json.text("dcuLint/v1", reported.fingerprint); });
    if (!finding.fixes.empty())
      json.objects("fixes", finding.fixes, [&](const Fix &fix) { writeFix(fix); });
    json.attributeObject("properties", [&] {
      json.text("confidence", confidenceName(finding.confidence));
      json.text("kernel", finding.kernel);
      writeWitness(finding.witness, json);
      if (reported.verification)
        writeVerification(*reported.verification, json);
    });
  }

  void writeFix(const Fix &fix) {
    std::map<std::string, std::vector<Edit>> editsByFile;
    for (const Edit &edit : fix.edits)
      editsByFile[edit.place.file].push_back(edit);
    writeMessage("description", fix.message);
    json.objects("artifactChanges", editsByFile, [&](const auto &entry) {
      writeArtifact(entry.first);
      json.objects("replacements", entry.second, [&](const Edit &edit) {
        writeRegion("deletedRegion", edit.place);
        json.attributeObject("insertedContent", [&] {
          json.text("text", withLineEndsAt(edit, report.source(edit.place)));
        });
      });
    });
  }

  void writeMessage(llvm::StringRef key, llvm::StringRef text) {
    json.attributeObject(key, [&] { json.text("text", escapedMessage(text)); });
  }

  void writeLocations(const Place &place) {
    json.attributeArray("locations", [&] { json.object([&] { writePhysicalLocation(place); }); });
  }

  void writePhysicalLocation(const Place &place) {
    json.attributeObject("physicalLocation", [&] {
      writeArtifact(place.file);
      if (place.valid())
        writeRegion("region", place);
    });
  }

  void writeArtifact(const std::string &file) {
    const std::string path = repositoryPath(file);
    const bool outside = path.starts_with("/");
    json.attributeObject("artifactLocation", [&] {
      json.text("uri", (outside ? "file://" : "") + percentEncoded(path));
      if (!outside)
        json.text("uriBaseId", "%SRCROOT%");
    });
  }

  void writeRegion(llvm::StringRef key, const Place &given) {
    const Place place = withEnd(given);
    json.attributeObject(key, [&] {
      json.attribute("startLine", place.line);
      json.attribute("startColumn", utf16Column(place, place.line, place.column));
      json.attribute("endLine", place.endLine);
      json.attribute("endColumn", utf16Column(place, place.endLine, place.endColumn));
    });
  }

  unsigned utf16Column(const Place &place, unsigned line, unsigned column) const {
    llvm::SmallVector<llvm::UTF16> units;
    llvm::convertUTF8ToUTF16String(report.textBefore(place, line, column), units);
    return units.size() + 1;
  }

  const Report &report;
  JsonWriter json;
};

} // namespace

void writeSarif(const Report &report, llvm::raw_ostream &out) {
  SarifWriter(report, out).write();
  out << '\n';
}

} // namespace dcu
