#include "tool/verify/ManifestFormat.h"

#include "analysis/model/PlaceFields.h"
#include "runtime-verify/device/Bundle.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

struct NamedValue {
  std::string name;
  int64_t value = 0;
};
DCU_FIELDS(NamedValue, name, value)

void require(bool holds) {
  if (!holds)
    throw std::range_error("a value is out of range");
}

/// Each `fields` lists the stored part of a type once, for `Writer` and for `Reader`.
template <typename Visit> void fields(ReportedFinding &reported, Visit visit) {
  Finding &finding = reported.finding;
  visit("check", finding.check);
  visit("severity", finding.severity, Severity::Error);
  visit("confidence", finding.confidence, Confidence::Proven);
  visit("place", finding.place);
  visit("message", finding.message);
  visit("explanation", finding.explanation);
  visit("advice", finding.advice);
  visit("kernel", finding.kernel);
  visit("witness", finding.witness);
  visit("notes", finding.notes);
  visit("launch", finding.launch);
  visit("file", reported.file);
  visit("fingerprint", reported.fingerprint);
}

template <typename Visit> void fields(LintedFile &file, Visit visit) {
  visit("name", file.name);
  visit("path", file.request.path);
  visit("target", file.request.compile.target.name);
  visit("wavefront", file.request.compile.target.wavefront);
  visit("report_path", file.report.path);
  visit("status", file.report.status, FileStatus::Failed);
  visit("kernels", file.report.kernels);
  visit("launches", file.report.launches);
  visit("lost_launches", file.report.lostLaunches);
  visit("undecided", file.report.undecided);
  visit("reasons", file.report.reasons);
}

template <typename Visit> void fields(PreparedExperiment &prepared, Visit visit) {
  visit("question", prepared.question, Question::Timing);
  visit("wavefront", prepared.compile.target.wavefront);
  visit("subject", prepared.experiment.subjectName);
  visit("element_bytes", prepared.subjectElementBytes);
  visit("writes", prepared.experiment.isWrite);
  visit("switch", prepared.extract.marksSwitch);
  visit("assumptions", prepared.assumptions);
}

struct Writer {
  Json &object;

  void operator()(const char *key, const auto &field, auto...) const { object[key] = field; }
  void operator()(const char *key, const Witness &witness) const {
    object[key] = Json::array();
    for (const auto &[name, value] : witness)
      object[key].push_back(NamedValue{name, value});
  }
};

struct Reader {
  const Json &object;

  void operator()(const char *key, auto &field) const { readField(object, key, field); }
  /// An enumeration comes with its last value.
  template <typename Enum> void operator()(const char *key, Enum &field, Enum last) const {
    unsigned number = 0;
    readField(object, key, number);
    require(number <= static_cast<unsigned>(last));
    field = static_cast<Enum>(number);
  }
  void operator()(const char *key, Witness &witness) const {
    for (const NamedValue &named : object.at(key).get<std::vector<NamedValue>>())
      witness.emplace_back(named.name, named.value);
  }
};

template <typename T> Json write(T value) {
  Json object;
  fields(value, Writer{object});
  return object;
}

template <typename T> Json write(const std::vector<T> &values) {
  Json list = Json::array();
  for (const T &value : values)
    list.push_back(write(value));
  return list;
}

const Json &listAt(const Json &object, const char *key) {
  const Json &list = object.at(key);
  require(list.is_array());
  return list;
}

Manifest::Entry readEntry(const Json &entry) {
  if (entry.is_string())
    return entry.get<std::string>();
  PreparedExperiment prepared;
  fields(prepared, Reader{entry});
  require(prepared.subjectElementBytes > 0 && prepared.compile.target.wavefront > 0);
  return prepared;
}

void read(const Json &json, Manifest &manifest) {
  LintResult &lint = manifest.lint;
  for (const Json &file : listAt(json.at("lint"), "files"))
    fields(lint.files.emplace_back(), Reader{file});
  for (const Json &finding : listAt(json.at("lint"), "findings")) {
    fields(lint.findings.emplace_back(), Reader{finding});
    require(lint.findings.back().file < lint.files.size());
  }
  for (const Json &entry : listAt(json, "experiments"))
    manifest.experiments.push_back(readEntry(entry));
  readField(json, "sources", manifest.sources);
  require(manifest.experiments.size() == lint.findings.size() &&
          manifest.sources.size() == lint.findings.size());
}

} // namespace

std::string printManifest(const Manifest &manifest) {
  Json experiments = Json::array();
  for (const Manifest::Entry &entry : manifest.experiments) {
    const auto *cause = std::get_if<std::string>(&entry);
    experiments.push_back(cause ? Json(*cause) : write(std::get<PreparedExperiment>(entry)));
  }
  const Json lint = {{"files", write(manifest.lint.files)},
                     {"findings", write(manifest.lint.findings)}};
  return printJson(Json{{"version", BundleVersion},
                        {"lint", lint},
                        {"experiments", experiments},
                        {"sources", manifest.sources}});
}

llvm::Expected<Manifest> parseManifest(llvm::StringRef text) {
  const std::optional<Json> json = llvm::expectedToOptional(parseJson(text));
  int64_t version = BundleVersion;
  Manifest manifest;
  const bool intact = json && !llvm::errorToBool(catchJsonFault([&] {
                        readField(*json, "version", version);
                        read(*json, manifest);
                      }));
  if (version != BundleVersion)
    return llvm::createStringError(llvm::formatv(
        "the bundle has version {0}, and this dcu-lint reads version {1}", version, BundleVersion));
  if (!intact)
    return llvm::createStringError("manifest.json is damaged");
  return manifest;
}

std::string packForManifest(const PreparedExperiment &prepared) {
  return packJson(write(prepared));
}

Manifest::Entry unpackForManifest(llvm::StringRef bytes) {
  PreparedExperiment prepared;
  fields(prepared, Reader{llvm::cantFail(unpackJson(bytes))});
  return prepared;
}

} // namespace dcu
