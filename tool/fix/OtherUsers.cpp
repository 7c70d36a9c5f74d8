#include "tool/fix/OtherUsers.h"

#include "analysis/frontend/parse/GpuSource.h"
#include "support/Files.h"
#include "tool/lint/Inputs.h"
#include "tool/lint/Paths.h"
#include "tool/lint/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace dcu {
namespace {

bool isNamePart(char c) { return llvm::isAlnum(c) || c == '_' || c == '$' || !llvm::isASCII(c); }

/// Whether `text`, which follows a name, is a list of parameters and the start of a body.
bool startsDefinition(llvm::StringRef text) {
  size_t end = 0;
  for (int depth = 0; end < text.size() && (depth > 0 || (end == 0 && text[0] == '(')); ++end)
    depth += (text[end] == '(') - (text[end] == ')');
  return end > 0 && text.substr(end).ltrim().starts_with("{");
}

struct Mentions {
  bool any = false;
  /// It is called, launched, or declared as a function.
  bool asFunction = false;
  bool isDefined = false;
};

Mentions mentionsOf(llvm::StringRef name, llvm::StringRef text) {
  Mentions found;
  for (size_t at = text.find(name); at != llvm::StringRef::npos; at = text.find(name, at + 1)) {
    const llvm::StringRef before = text.take_front(at);
    const llvm::StringRef after = text.substr(at + name.size());
    if ((at > 0 && isNamePart(before.back())) || (!after.empty() && isNamePart(after.front())) ||
        before.substr(before.rfind('\n') + 1).ltrim().starts_with("#include"))
      continue;
    found.any = true;
    found.asFunction |= after.ltrim().starts_with("(") || after.ltrim().starts_with("<") ||
                        before.substr(before.find_last_of(",;") + 1).contains("Launch");
    found.isDefined |= startsDefinition(after.ltrim());
  }
  return found;
}

class UserFinder {
public:
  UserFinder(const LintResult &result, const Options &options) : result(result), options(options) {}

  /// A file that uses `name` of `definer`, and that `fix` was not made for; empty if there is none.
  llvm::Expected<std::string> find(const Fix &fix, const LintedFile &origin,
                                   const std::string &definer, llvm::StringRef name) {
    const bool isIncluded = isHeaderPath(definer) || definer != origin.request.path;
    llvm::Expected<std::vector<std::string>> near =
        isIncluded ? includersOf(definer) : siblingsOf(definer);
    if (!near)
      return near.takeError();
    for (const std::string &file : *near) {
      if (!namesIn(file).contains(name))
        continue;
      const Mentions mentions = mentionsOf(name, sources.get(file).text);
      if ((isIncluded ? mentions.any : mentions.asFunction && !mentions.isDefined) &&
          !fix.usersSeen.contains(file) && !isReadForSame(fix, file))
        return file;
    }
    return "";
  }

private:
  llvm::Expected<std::vector<std::string>> includersOf(const std::string &header) {
    if (!around) {
      Options whole = options;
      whole.subset = true;
      llvm::Expected<SettingsFinder> settings = SettingsFinder::create(whole);
      if (!settings)
        return settings.takeError();
      if (llvm::Error error = findInputs(whole, *settings).moveInto(around))
        return error;
    }
    return around->tree.includersOf(header);
  }

  const llvm::StringSet<> &namesIn(const std::string &file) {
    const auto [entry, isNew] = names.try_emplace(file);
    for (llvm::StringRef rest = isNew ? llvm::StringRef(sources.get(file).text) : ""; !rest.empty();
         rest = rest.drop_while(isNamePart).drop_until(isNamePart))
      entry->second.insert(rest.take_while(isNamePart));
    return entry->second;
  }

  llvm::Expected<std::vector<std::string>> siblingsOf(const std::string &file) {
    const llvm::StringRef folder = llvm::sys::path::parent_path(file);
    if (const auto known = folders.find(folder); known != folders.end())
      return known->second;
    llvm::Expected<std::vector<FolderEntry>> entries = listFolder(folder);
    if (!entries)
      return entries.takeError();
    std::vector<std::string> siblings;
    for (const FolderEntry &entry : *entries)
      if (isCodePath(entry.path) && !isHeaderPath(entry.path))
        siblings.push_back(entry.path);
    return folders[folder] = siblings;
  }

  /// Whether an analysis that read `path` came to the same safe edits.
  bool isReadForSame(const Fix &fix, const std::string &path) const {
    return llvm::any_of(result.files, [&](const LintedFile &file) {
      const auto offersSame = [&](const Finding &finding) {
        return llvm::any_of(finding.fixes,
                            [&](const Fix &one) { return one.isSafe() && one.edits == fix.edits; });
      };
      return llvm::any_of(file.report.findings, offersSame) &&
             (file.request.path == path || llvm::is_contained(file.report.filesRead, path));
    });
  }

  const LintResult &result;
  const Options &options;
  Sources sources;
  std::optional<Inputs> around;
  llvm::StringMap<std::vector<std::string>> folders;
  llvm::StringMap<llvm::StringSet<>> names;
};

} // namespace

void doubtSharedFixes(LintResult &result, const Options &options) {
  UserFinder finder(result, options);
  for (ReportedFinding &reported : result.findings)
    for (Fix &fix : reported.finding.fixes)
      for (const auto &[definer, names] : fix.exposedNames)
        for (auto name = names.begin(); fix.isSafe() && name != names.end(); ++name) {
          llvm::Expected<std::string> user =
              finder.find(fix, result.files[reported.file], definer, *name);
          if (!user)
            fix.doubt("the other users of '" + *name +
                      "' are not known: " + toString(user.takeError()));
          else if (!user->empty())
            fix.doubt(shortPath(*user) + " uses '" + *name + "' too");
        }
}

} // namespace dcu
