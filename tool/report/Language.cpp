#include "tool/report/Language.h"

#include "tool/report/Pages.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace dcu {
namespace {

constexpr size_t HoleBytes = 3;
/// Sentences are short; a longer text is a list of names, or a compiler's.
constexpr size_t LongestTranslated = 2000;

struct Entry {
  /// The English text around the holes, which are numbered from left to right.
  llvm::SmallVector<llvm::StringRef, 4> pieces;
  llvm::StringRef translation;
};

size_t findHole(llvm::StringRef text) {
  size_t at = text.find('{');
  while (at != llvm::StringRef::npos &&
         !(text.substr(at + 2).starts_with("}") && llvm::isDigit(text[at + 1])))
    at = text.find('{', at + 1);
  return at;
}

/// The patterns with the most words of their own come first.
std::vector<Entry> readCatalog() {
  std::multimap<size_t, Entry, std::greater<>> ranked;
  for (const llvm::StringRef line : llvm::split(embeddedFile("tool/report/zh-CN.txt"), '\n')) {
    auto [pattern, translation] = line.split(" => ");
    if (line.starts_with("# ") || translation.empty())
      continue;
    Entry entry{.translation = translation};
    const size_t length = pattern.size();
    for (size_t hole = findHole(pattern); hole != llvm::StringRef::npos; hole = findHole(pattern)) {
      entry.pieces.push_back(pattern.take_front(hole));
      pattern = pattern.drop_front(hole + HoleBytes);
    }
    entry.pieces.push_back(pattern);
    ranked.emplace(length - HoleBytes * (entry.pieces.size() - 1), entry);
  }
  const auto entries = llvm::make_second_range(ranked);
  return {entries.begin(), entries.end()};
}

/// A hole takes whole names and whole brackets, so that a pattern cannot end inside either.
bool isWhole(llvm::StringRef text) {
  const auto isQuote = [&](const char &letter) {
    const bool isInWord = &letter > text.begin() && &letter + 1 < text.end() &&
                          llvm::isAlpha((&letter)[-1]) && llvm::isAlpha((&letter)[1]);
    return letter == '\'' && !isInWord;
  };
  return !text.empty() && text.count('(') == text.count(')') &&
         llvm::count_if(text, isQuote) % 2 == 0;
}

bool fill(llvm::ArrayRef<llvm::StringRef> pieces, llvm::StringRef text,
          llvm::SmallVectorImpl<llvm::StringRef> &holes) {
  if (!text.consume_front(pieces.front()))
    return false;
  if (pieces.size() == 1)
    return text.empty();
  const bool isLast = pieces.size() == 2;
  for (size_t end = isLast ? text.rfind(pieces[1]) : text.find(pieces[1]);
       end != llvm::StringRef::npos;
       end = isLast ? llvm::StringRef::npos : text.find(pieces[1], end + 1)) {
    holes.push_back(text.take_front(end));
    if (isWhole(holes.back()) && fill(pieces.drop_front(), text.drop_front(end), holes))
      return true;
    holes.pop_back();
  }
  return false;
}

class Translator {
public:
  const std::string &operator()(llvm::StringRef text) {
    if (const auto known = done.find(text); known != done.end())
      return known->second;
    std::string best = text.str();
    size_t fewestLeft = SIZE_MAX;
    for (const Entry &entry :
         text.size() > LongestTranslated ? llvm::ArrayRef<Entry>() : llvm::ArrayRef(entries)) {
      llvm::SmallVector<llvm::StringRef, 8> holes;
      if (!text.ends_with(entry.pieces.back()) || !fill(entry.pieces, text, holes))
        continue;
      std::string candidate = applied(entry, holes);
      // Of the ways to take a sentence apart, the right one leaves no English behind.
      const size_t left = llvm::count_if(candidate, llvm::isLower);
      if (left < fewestLeft) {
        fewestLeft = left;
        best = std::move(candidate);
      }
    }
    return done[text] = std::move(best);
  }

private:
  std::string applied(const Entry &entry, llvm::ArrayRef<llvm::StringRef> holes) {
    std::string result;
    llvm::StringRef rest = entry.translation;
    for (size_t at = findHole(rest); at != llvm::StringRef::npos; at = findHole(rest)) {
      const size_t number = std::min<size_t>(rest[at + 1] - '0', holes.size() - 1);
      const bool isName =
          entry.pieces[number].ends_with("'") && entry.pieces[number + 1].starts_with("'");
      result += rest.take_front(at);
      // A single word may be a name of the user's, unless the pattern is there for it.
      result +=
          isName || !holes[number].contains(' ') ? holes[number].str() : (*this)(holes[number]);
      rest = rest.drop_front(at + HoleBytes);
    }
    return result + rest.str();
  }

  const std::vector<Entry> entries = readCatalog();
  llvm::StringMap<std::string> done;
};

void translateAll(Verification &verification, Language language) {
  verification.reason = translate(verification.reason, language);
  for (std::string &assumption : verification.assumptions)
    assumption = translate(assumption, language);
}

} // namespace

std::string translate(llvm::StringRef text, Language language) {
  if (language == Language::English)
    return text.str();
  static Translator translator;
  return translator(text);
}

LintResult translate(LintResult result, Language language) {
  const auto change = [&](std::string &text) { text = translate(text, language); };
  for (ReportedFinding &reported : result.findings) {
    Finding &finding = reported.finding;
    for (std::string *text : {&finding.message, &finding.explanation, &finding.advice})
      change(*text);
    for (Note &note : finding.notes)
      change(note.message);
    for (Fix &fix : finding.fixes) {
      change(fix.message);
      change(fix.risk);
    }
    if (reported.verification)
      translateAll(*reported.verification, language);
  }
  for (KernelVerdict &kernel : result.kernels) {
    llvm::for_each(kernel.requirements, change);
    llvm::for_each(kernel.assumptions, change);
    for (AccessVerdict &access : kernel.accesses)
      change(access.gap.message);
  }
  for (auto &[place, run] : result.runs)
    translateAll(run, language);
  return result;
}

std::string translateLines(llvm::StringRef lines, Language language) {
  std::vector<std::string> translated;
  for (llvm::StringRef line : llvm::split(lines, '\n'))
    translated.push_back(line.consume_front("dcu-lint: ") ? "dcu-lint: " + translate(line, language)
                                                          : line.str());
  return llvm::join(translated, "\n");
}

} // namespace dcu
