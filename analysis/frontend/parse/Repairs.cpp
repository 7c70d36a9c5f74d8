#include "analysis/frontend/parse/Repairs.h"

#include "analysis/frontend/parse/BuildFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace dcu {
namespace {

constexpr llvm::StringLiteral Cpp20Names[] = {"'span'",
                                              "'ranges'",
                                              "'views'",
                                              "'numbers'",
                                              "'bit_cast'",
                                              "'popcount'",
                                              "'concept'",
                                              "'requires'",
                                              "'consteval'",
                                              "'constinit'",
                                              "'remove_cvref_t'",
                                              "'integral'",
                                              "'floating_point'",
                                              "'same_as'",
                                              "'source_location'",
                                              "'auto' not allowed in function prototype"};

/// What a repair may change.
struct Settings {
  Flags flags;
  CompileJob job;
  std::vector<std::string> reasons;
  std::vector<std::string> missingHeaders;

  void swapWith(Compilation &compilation, CompileJob &compileJob) {
    std::swap(flags, compilation.flags);
    std::swap(job, compileJob);
    std::swap(reasons, compilation.reasons);
    std::swap(missingHeaders, compilation.missingHeaders);
  }
};

/// Returns whether it has something to try.
using Repair = bool (*)(const ErrorLog &, Compilation &, Settings &);

llvm::StringRef nameOf(const Flags::Macro &macro) {
  return llvm::StringRef(macro.text).take_until([](char c) { return c == '=' || c == '('; });
}

bool addBuildFileFlags(const ErrorLog &log, Compilation &compilation, Settings &settings) {
  std::vector<std::string> added;
  const auto isMissed = [&](llvm::StringRef name) {
    return log.undeclaredNames.contains(name.str()) ||
           llvm::any_of(log.objections, [&](const ErrorLog::Error &objection) {
             return llvm::StringRef(objection.message).contains(name);
           });
  };
  for (const std::string &folder : compilation.headerFinder.projectFolders()) {
    const Flags hints = readBuildFiles(folder, compilation.dependencies);
    // With a header missing there are many undeclared names, and a switch such as -DDEBUG is
    // unlikely to be the cause.
    const bool takeAll = compilation.missingHeaders.empty() &&
                         folder == compilation.headerFinder.projectFolders().front();
    // A project's "complex.h" is taken for the system's unless its folder comes first.
    for (const std::string &included : takeAll ? hints.includeFolders : std::vector<std::string>())
      if (llvm::sys::fs::is_directory(included)) {
        settings.flags.includeFolders.push_back(included);
        added.push_back("-I" + included);
      }
    for (const Flags::Macro &macro : hints.macros) {
      const auto isSame = [&](const Flags::Macro &other) { return nameOf(other) == nameOf(macro); };
      if ((takeAll || isMissed(nameOf(macro))) && llvm::none_of(settings.flags.macros, isSame)) {
        settings.flags.macros.push_back(macro);
        added.push_back("-D" + macro.text);
      }
    }
  }
  llvm::append_range(settings.flags.verbatim, added);
  settings.reasons.push_back("took " + llvm::join(added, " ") + " from the project's build files");
  return !added.empty();
}

bool useCpp20(const ErrorLog &log, Compilation &, Settings &settings) {
  const auto needsIt = [](const ErrorLog::Error &error) {
    return llvm::any_of(Cpp20Names,
                        [&](auto name) { return llvm::StringRef(error.message).contains(name); });
  };
  if (settings.flags.standard || llvm::none_of(log.errors, needsIt))
    return false;
  settings.flags.standard = 20;
  settings.flags.verbatim.emplace_back("-std=c++20");
  return true;
}

bool leaveOutStandardLibrary(const ErrorLog &log, Compilation &compilation, Settings &settings) {
  settings.job.withStandardLibrary = false;
  // A clash with a macro leaves no trace, so try when nothing else explains the errors.
  return log.mayClashWithLibrary ||
         (compilation.missingHeaders.empty() && log.undeclaredNames.empty());
}

size_t problemsOf(const SyntaxTree &tree) {
  return tree.log.errors.size() + tree.log.objections.size();
}

} // namespace

llvm::Expected<std::unique_ptr<SyntaxTree>> parseWithRepairs(Compilation &compilation,
                                                             CompileJob &job) {
  job.withStandardLibrary = true;
  std::unique_ptr<SyntaxTree> best;
  if (llvm::Error error = SyntaxTree::parse(compilation, job).moveInto(best))
    return error;
  for (const Repair repair : {addBuildFileFlags, useCpp20, leaveOutStandardLibrary}) {
    if (problemsOf(*best) == 0 && !best->log.mayClashWithLibrary)
      break;
    Settings other{compilation.flags, job, compilation.reasons, {}};
    if (!repair(best->log, compilation, other))
      continue;
    other.swapWith(compilation, job);
    auto tree = llvm::expectedToOptional(SyntaxTree::parse(compilation, job));
    if (tree && problemsOf(**tree) < problemsOf(*best))
      best = std::move(*tree);
    else
      other.swapWith(compilation, job);
  }
  return best;
}

} // namespace dcu
