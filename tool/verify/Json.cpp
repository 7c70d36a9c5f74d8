#include "tool/verify/Json.h"

namespace dcu {
namespace {

namespace json = llvm::json;

// Each `fields` lists a type's members once, for both directions.

template <typename Visit> void fields(Place &place, Visit visit) {
  visit("file", place.file);
  visit("line", place.line);
  visit("column", place.column);
  visit("end_line", place.endLine);
  visit("end_column", place.endColumn);
}

template <typename Visit> void fields(Note &note, Visit visit) {
  visit("place", note.place);
  visit("message", note.message);
}

template <typename Visit> void fields(Witness::value_type &value, Visit visit) {
  visit("name", value.first);
  visit("value", value.second);
}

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

template <typename Visit> void fields(LintResult &result, Visit visit) {
  visit("files", result.files);
  visit("findings", result.findings);
}

template <typename Visit> void fields(Verification &verification, Visit visit) {
  visit("verdict", verification.verdict);
  visit("backend", verification.backend);
  visit("device", verification.device);
  visit("reason", verification.reason);
  visit("assumptions", verification.assumptions);
  visit("evidence", verification.evidence);
  visit("drawing", verification.drawing);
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

template <typename T> constexpr bool IsList = false;
template <typename T> constexpr bool IsList<std::vector<T>> = true;

template <typename T> json::Value write(const T &value) {
  if constexpr (std::is_same_v<T, std::string>) {
    return jsonText(value);
  } else if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, json::Object>) {
    return T(value);
  } else if constexpr (std::is_scalar_v<T>) {
    return static_cast<int64_t>(value);
  } else if constexpr (IsList<T>) {
    return json::Array(llvm::map_range(value, [](const auto &item) { return write(item); }));
  } else {
    json::Object object;
    fields(const_cast<T &>(value),
           [&](const char *name, const auto &field, auto...) { object[name] = write(field); });
    return object;
  }
}

template <typename T> bool read(const json::Value &from, T &value) {
  json::Path::Root root;
  if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, bool>) {
    return json::fromJSON(from, value, root);
  } else if constexpr (std::is_same_v<T, json::Object>) {
    value = from.getAsObject() ? *from.getAsObject() : json::Object();
    return from.getAsObject() != nullptr;
  } else if constexpr (std::is_integral_v<T>) {
    value = static_cast<T>(from.getAsInteger().value_or(0));
    return from.getAsInteger() && std::in_range<T>(*from.getAsInteger());
  } else if constexpr (IsList<T>) {
    return from.getAsArray() && llvm::all_of(*from.getAsArray(), [&](const json::Value &item) {
             return read(item, value.emplace_back());
           });
  } else {
    const json::Object *object = from.getAsObject();
    bool intact = object != nullptr;
    // An enumeration comes with its last value.
    fields(value, [&]<typename Field>(const char *name, Field &field, auto... last) {
      const json::Value *member = intact ? object->get(name) : nullptr;
      if constexpr (std::is_enum_v<Field>) {
        unsigned number = 0;
        intact =
            member && read(*member, number) && ((number <= static_cast<unsigned>(last)) && ...);
        field = static_cast<Field>(intact ? number : 0);
      } else {
        intact = member && read(*member, field);
      }
    });
    return intact;
  }
}

} // namespace

json::Value jsonText(llvm::StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

json::Value encode(const Verification &verification) { return write(verification); }
json::Value encode(const LintResult &result) { return write(result); }
json::Value encode(const PreparedExperiment &prepared) { return write(prepared); }

bool decode(const json::Value &value, Verification &verification) {
  return read(value, verification);
}

bool decode(const json::Value &value, LintResult &result) {
  return read(value, result) && llvm::all_of(result.findings, [&](const ReportedFinding &reported) {
           return reported.file < result.files.size();
         });
}

bool decode(const json::Value &value, PreparedExperiment &prepared) {
  return read(value, prepared) && prepared.subjectElementBytes > 0 &&
         prepared.compile.target.wavefront > 0;
}

} // namespace dcu
