// One file that opens offline. The page in `html/` draws itself from the JSON report and the
// sources, and puts users' text only into text nodes.

#include "tool/lint/Text.h"
#include "tool/report/JsonParts.h"
#include "tool/report/Language.h"
#include "tool/report/Pages.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace dcu {
namespace {

/// The words of the page, between bars, which it looks up in the reader's language.
constexpr llvm::StringLiteral PageWords =
    "kernels|findings|check|severity|file|all|why|help|fix|verify|requires|assumes|accesses|gaps|"
    "run|no findings|show more|light or dark|whole file|not read in full|partial|failed|"
    "libraries|no counterpart|changes to make|will not compile|wrong results|fails to launch|"
    "slow|proved|conditional|faulty|undecided|compiled out|confirmed|not reproduced|inconclusive|"
    "error|warning|note|buffer|threads|out of bounds|not processed|lanes|path|last wave|idle|"
    "warp|wave|reader|source|host|device|timer|queued work|timed too|still running|stream|"
    "other stream|j and k move, / filters by file";

OrderedJson sourcesJson(const Report &report) {
  std::map<std::string, OrderedJson> accesses;
  for (const KernelVerdict &kernel : report.result.kernels) {
    accesses.try_emplace(kernel.place.file, OrderedJson::array());
    for (const AccessVerdict &access : kernel.accesses) {
      const Place place = withEnd(access.place);
      accesses.try_emplace(place.file, OrderedJson::array())
          .first->second.push_back({place.line, place.column, place.endLine, place.endColumn,
                                    nameOf(access.bounds).str()});
    }
  }
  for (const ReportedFinding &reported : report.result.findings) {
    accesses.try_emplace(reported.finding.place.file, OrderedJson::array());
    for (const Note &note : reported.finding.notes)
      accesses.try_emplace(note.place.file, OrderedJson::array());
  }
  accesses.erase("");
  // Pairs, since an ordered object takes time in its size to add to.
  return listOf(accesses, [&](const auto &file) -> OrderedJson {
    return OrderedJson::array(
        {report.name(file.first),
         {{"text", report.source({file.first}).text}, {"accesses", file.second}}});
  });
}

void addWords(const OrderedJson &json, std::set<std::string> &words) {
  static const std::set<std::string> Keys = {"message",  "explanation", "advice",
                                             "risk",     "reason",      "reasons",
                                             "requires", "assumes",     "assumptions"};
  for (const auto &[key, value] : json.items()) {
    if (Keys.contains(key) && (value.is_string() || value.is_array()))
      for (const OrderedJson &text : value)
        words.insert(text.get<std::string>());
    else if (value.is_structured())
      addWords(value, words);
  }
}

} // namespace

void writeHtml(const Report &given, llvm::raw_ostream &out) {
  Report report = given;
  report.language = Language::English;
  OrderedJson data = {{"report", reportJson(report)},
                      {"language", given.language == Language::Chinese ? "zh" : "en"}};
  std::set<std::string> words;
  for (const llvm::StringRef word : llvm::split(PageWords, '|'))
    words.insert(word.str());
  addWords(data["report"], words);
  data["chinese"] = listOf(words, [](const std::string &text) {
    return OrderedJson::array({text, translate(text, Language::Chinese)});
  });
  // The witness as pairs, since a variable of the user's may have the name of a later figure.
  data["pictures"] = listOf(report.result.findings, [&](const ReportedFinding &one) -> OrderedJson {
    return {{"figures", one.finding.witness},
            {"arms", one.finding.laneArms},
            {"wavefront", targetOf(report.result.files[one.file]).wavefront}};
  });
  data["sources"] = sourcesJson(report);

  const auto [head, rest] = embeddedFile("tool/report/html/page.html").split("<!-- content -->");
  out << head << "<style>\n"
      << embeddedFile("tool/report/html/style.css") << "</style>\n"
      << R"(<script type="application/json" id="data">)";
  // With no `<` in it, no text can end the element that it is in.
  llvm::ListSeparator less("\\u003c");
  const std::string text =
      data.dump(-1, ' ', /*ensure_ascii=*/false, OrderedJson::error_handler_t::replace);
  for (const llvm::StringRef piece : llvm::split(text, '<'))
    out << less << piece;
  out << "</script>\n<script>\n"
      << embeddedFile("tool/report/html/pictures.js") << embeddedFile("tool/report/html/page.js")
      << "</script>" << rest;
}

} // namespace dcu
