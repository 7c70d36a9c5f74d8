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
  visit("question", prepared.question, Question::AnyFault);
  visit("wavefront", prepared.compile.target.wavefront);
  visit("subject", prepared.experiment.subjectName);
  visit("element_bytes", prepared.subjectElementBytes);
  visit("writes", prepared.experiment.isWrite);
  visit("switch", prepared.extract.marksSwitch);
  visit("assumptions", prepared.assumptions);
}

/// What version 2 added.
template <typename Visit> void laterFields(PreparedExperiment &prepared, Visit visit) {
  visit("spare_elements", prepared.experiment.spareElements);
  visit("descends", prepared.experiment.descends);
  visit("buffers", prepared.buffers);
  visit("keeps_buffers", prepared.keepsBuffers);
  visit("guesses", prepared.guesses);
  visit("accesses", prepared.extract.accesses);
}

template <typename Visit> void fields(PreparedExperiment::Buffer &buffer, Visit visit) {
  bool holdsPointers = !buffer.pattern.pointers.empty();
  visit("name", buffer.name);
  visit("bytes", buffer.bytes);
  visit("element_bytes", buffer.elementBytes);
  visit("number_kind", buffer.numbers.kind, NumberType::Kind::BrainFloat);
  visit("number_bytes", buffer.numbers.bytes);
  visit("made_up_size", buffer.hasMadeUpSize);
  visit("made_up_values", buffer.hasMadeUpValues);
  visit("holds_pointers", holdsPointers);
  buffer.pattern.pointers.resize(holdsPointers);
  require(buffer.bytes >= 0 && buffer.elementBytes > 0 && buffer.numbers.bytes > 0 &&
          buffer.numbers.bytes <= 8);
}

template <typename Visit> void fields(Extract::Access &access, Visit visit) {
  visit("place", access.place);
  visit("name", access.name);
  visit("writes", access.writes);
}

template <typename Visit> void fields(RunPlan::DataUse &use, Visit visit) {
  visit("access", use.access);
  visit("buffer", use.buffer);
}

template <typename Visit> void fields(RunPlan &plan, Visit visit) {
  visit("kernel", plan.kernel);
  visit("place", plan.place);
  visit("launch", plan.launch);
  visit("values", plan.values);
  visit("file", plan.experiment.file);
  visit("data_uses", plan.dataUses);
}

template <typename T>
concept Listed =
    llvm::is_one_of<T, PreparedExperiment::Buffer, Extract::Access, RunPlan::DataUse>::value;

struct Writer {
  Json &object;

  void operator()(const char *key, const auto &field, auto...) const { object[key] = field; }
  template <Listed T> void operator()(const char *key, const std::vector<T> &values) const {
    object[key] = Json::array();
    for (T value : values)
      fields(value, Writer{object[key].emplace_back()});
  }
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
  template <Listed T> void operator()(const char *key, std::vector<T> &values) const {
    for (const Json &value : object.at(key))
      fields(values.emplace_back(), Reader{value});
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

Json writeEntry(Manifest::Entry entry) {
  if (const auto *cause = std::get_if<std::string>(&entry))
    return *cause;
  Json object = write(std::get<PreparedExperiment>(entry));
  laterFields(std::get<PreparedExperiment>(entry), Writer{object});
  return object;
}

Manifest::Entry readEntry(const Json &entry) {
  if (entry.is_string())
    return entry.get<std::string>();
  PreparedExperiment prepared;
  fields(prepared, Reader{entry});
  if (entry.contains("buffers"))
    laterFields(prepared, Reader{entry});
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
  for (const Json &stored : json.value("runs", Json::array())) {
    Manifest::Run &run = manifest.runs.emplace_back();
    fields(run.plan, Reader{stored.at("plan")});
    run.experiment = readEntry(stored.at("experiment"));
    readField(stored, "sources", run.sources);
  }
  require(manifest.experiments.size() == lint.findings.size() &&
          manifest.sources.size() == lint.findings.size());
}

} // namespace

std::string printManifest(const Manifest &manifest) {
  Json experiments = Json::array();
  for (const Manifest::Entry &entry : manifest.experiments)
    experiments.push_back(writeEntry(entry));
  Json runs = Json::array();
  for (const Manifest::Run &run : manifest.runs)
    runs.push_back({{"plan", write(run.plan)},
                    {"experiment", writeEntry(run.experiment)},
                    {"sources", run.sources}});
  const Json lint = {{"files", write(manifest.lint.files)},
                     {"findings", write(manifest.lint.findings)}};
  return printJson(Json{{"version", BundleVersion},
                        {"lint", lint},
                        {"experiments", experiments},
                        {"sources", manifest.sources},
                        {"runs", runs}});
}

llvm::Expected<Manifest> parseManifest(llvm::StringRef text) {
  const std::optional<Json> json = llvm::expectedToOptional(parseJson(text));
  int64_t version = BundleVersion;
  Manifest manifest;
  const bool intact = json && !llvm::errorToBool(catchJsonFault([&] {
                        readField(*json, "version", version);
                        read(*json, manifest);
                      }));
  if (version < 1 || version > BundleVersion)
    return llvm::createStringError(
        llvm::formatv("the bundle has version {0}, and this dcu-lint reads up to version {1}",
                      version, BundleVersion));
  if (!intact)
    return llvm::createStringError("manifest.json is damaged");
  return manifest;
}

std::string packForManifest(const PreparedExperiment &prepared) {
  return packJson(writeEntry(prepared));
}

Manifest::Entry unpackForManifest(llvm::StringRef bytes) {
  return readEntry(llvm::cantFail(unpackJson(bytes)));
}

} // namespace dcu
