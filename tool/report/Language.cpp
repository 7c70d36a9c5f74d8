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
  /// The English text around the holes.
  llvm::SmallVector<llvm::StringRef, 4> pieces;
  /// What is between the braces of each hole.
  std::string holes;
  llvm::StringRef translation;
};

size_t findHole(llvm::StringRef text) {
  size_t at = text.find('{');
  while (at != llvm::StringRef::npos && !text.substr(at + 2).starts_with("}"))
    at = text.find('{', at + 1);
  return at;
}

Entry entryOf(llvm::StringRef pattern, llvm::StringRef translation) {
  Entry entry{.translation = translation};
  for (size_t at = findHole(pattern); at != llvm::StringRef::npos; at = findHole(pattern)) {
    entry.pieces.push_back(pattern.take_front(at));
    entry.holes += pattern[at + 1];
    pattern = pattern.drop_front(at + HoleBytes);
  }
  entry.pieces.push_back(pattern);
  return entry;
}

std::vector<Entry> readCatalog() {
  std::vector<Entry> entries;
  for (const llvm::StringRef line : llvm::split(embeddedFile("tool/report/zh-CN.txt"), '\n')) {
    const auto [patterns, translation] = line.split(" => ");
    if (line.starts_with("# ") || translation.empty())
      continue;
    for (const llvm::StringRef pattern : llvm::split(patterns, " | "))
      entries.push_back(entryOf(pattern, translation));
  }
  return entries;
}

/// Whether `text` ends outside all quotes and brackets.
bool isWhole(llvm::StringRef text) {
  bool isQuoted = false;
  int depth = 0;
  for (const auto [at, letter] : llvm::enumerate(text)) {
    const bool isInWord = at > 0 && at + 1 < text.size() && llvm::isAlpha(text[at - 1]) &&
                          llvm::isAlpha(text[at + 1]);
    isQuoted ^= letter == '\'' && !isInWord;
    depth += isQuoted ? 0 : int{letter == '('} - int{letter == ')'};
  }
  return !isQuoted && depth == 0;
}

/// A hole that ends the text may have anything in it, such as half of a compiler's message.
bool fits(char hole, llvm::StringRef filling, bool endsText) {
  int64_t number = 0;
  return hole == '#' ? llvm::to_integer(filling, number, 10) : endsText || isWhole(filling);
}

using Fillings = llvm::SmallVector<llvm::StringRef, 8>;

/// Calls `visit` for each way in which `text` fills the holes that `fillings` has not.
void forEachMatch(const Entry &entry, llvm::StringRef text, Fillings &fillings,
                  llvm::function_ref<void()> visit) {
  const size_t next = fillings.size();
  if (!text.consume_front(entry.pieces[next]))
    return;
  if (next == entry.holes.size()) {
    if (text.empty())
      visit();
    return;
  }
  const llvm::StringRef after = entry.pieces[next + 1];
  for (size_t end = after.empty() ? text.size() : text.find(after); end <= text.size();
       end = text.find(after, end + 1)) {
    fillings.push_back(text.take_front(end));
    if (fits(entry.holes[next], fillings.back(), end == text.size()))
      forEachMatch(entry, text.drop_front(end), fillings, visit);
    fillings.pop_back();
  }
}

/// Chinese characters and Latin text are set a space apart.
bool needsSpace(llvm::StringRef left, llvm::StringRef right) {
  constexpr size_t HanBytes = 3;
  const auto startsHan = [](unsigned char byte) { return byte >= 0xE4 && byte <= 0xE9; };
  const auto isLatin = [](char byte) { return llvm::isPrint(byte) && byte != ' '; };
  if (left.empty() || right.empty())
    return false;
  return isLatin(left.back())
             ? startsHan(right.front())
             : isLatin(right.front()) && startsHan(left.take_back(HanBytes).front());
}

size_t englishIn(llvm::StringRef text) { return llvm::count_if(text, llvm::isLower); }

class Translator {
public:
  /// Of the ways to take a sentence apart, the right one leaves the least English behind.
  const std::string &operator()(llvm::StringRef text) {
    if (const auto known = done.find(text); known != done.end())
      return known->second;
    std::string best = text.str();
    Fillings fillings;
    for (const Entry &entry : entries)
      if (text.size() <= LongestTranslated && text.ends_with(entry.pieces.back()))
        forEachMatch(entry, text, fillings, [&] {
          if (std::string candidate = applied(entry, fillings);
              englishIn(candidate) < englishIn(best))
            best = std::move(candidate);
        });
    return done[text] = std::move(best);
  }

private:
  std::string applied(const Entry &entry, const Fillings &fillings) {
    std::string result;
    bool isAtPhrase = false;
    const auto append = [&](llvm::StringRef text) {
      result += isAtPhrase && needsSpace(result, text) ? " " : "";
      result += text;
    };
    llvm::StringRef rest = entry.translation;
    for (size_t at = findHole(rest); at != llvm::StringRef::npos; at = findHole(rest)) {
      const char hole = rest[at + 1];
      const llvm::StringRef filling = fillings[entry.holes.find(hole)];
      append(rest.take_front(at));
      isAtPhrase = llvm::isLower(hole);
      // A single word may be a name of the user's.
      append(isAtPhrase && filling.contains(' ') ? llvm::StringRef((*this)(filling)) : filling);
      rest = rest.drop_front(at + HoleBytes);
    }
    append(rest);
    return result;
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
  for (LintedFile &file : result.files)
    llvm::for_each(file.report.reasons, change);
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
