#include "runtime-verify/extract/OtherFiles.h"

#include "analysis/frontend/parse/KernelKey.h"
#include "analysis/frontend/parse/Parse.h"
#include "runtime-verify/extract/Constants.h"
#include "runtime-verify/extract/FindKernel.h"
#include "runtime-verify/extract/Includes.h"
#include "runtime-verify/extract/Selection.h"

#include "clang/AST/ASTContext.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace dcu {
namespace {

using namespace clang;

constexpr unsigned MostParses = 32;

class Search {
public:
  Search(llvm::ArrayRef<Surroundings::File> files, PreparedExperiment &prepared)
      : files(files), prepared(prepared) {}

  void run(const Reach &reach) {
    noteMissing(reach);
    // The list grows while it is walked.
    size_t walked = 0;
    while (walked < wanted.size()) {
      const size_t next = walked++;
      for (const Surroundings::File *file : filesNaming(wanted[next].name))
        if (!wanted[next].file && parses++ < MostParses)
          llvm::consumeError(parseFile(file->path, *file->options, [&](auto &parsed) {
            extractFrom(parsed.device ? *parsed.device : parsed.host, *file);
          }));
    }
    for (const std::string &source : llvm::make_second_range(sources))
      prepared.extract.linkedSources.push_back(source);
    if (!wanted.empty())
      prepared.extract.obstacleOnDevice =
          "the kernel calls '" + wanted.front().name + "', which its file does not define";
  }

private:
  struct Function {
    std::string key, name;
    const Surroundings::File *file = nullptr;
  };

  void noteMissing(const Reach &reach) {
    for (const FunctionDecl *function : reach.functions) {
      if (function->isDefined() || function->isPureVirtual() || function->isImplicit() ||
          !function->isUsed() ||
          !isUserCode(function->getASTContext().getSourceManager(), function->getLocation()))
        continue;
      const std::string key =
          function->isExternC() ? function->getNameAsString() : kernelKey(*function);
      if (std::ranges::find(wanted, key, &Function::key) == wanted.end())
        wanted.push_back({key, function->getNameAsString()});
    }
  }

  /// The nearest first.
  std::vector<const Surroundings::File *> filesNaming(llvm::StringRef name) const {
    namespace path = llvm::sys::path;
    const llvm::StringRef own = prepared.experiment.file;
    // An operator can be spelled with spaces.
    const llvm::StringRef word = name.starts_with("operator") ? "operator" : name;
    std::multimap<ptrdiff_t, const Surroundings::File *> byDistance;
    for (const Surroundings::File &file : files) {
      const auto text = llvm::MemoryBuffer::getFile(file.path);
      if (file.path == own || !text || !(*text)->getBuffer().contains(word))
        continue;
      const auto [up, down] = std::mismatch(path::begin(own), path::end(own),
                                            path::begin(file.path), path::end(file.path));
      byDistance.emplace(
          std::distance(up, path::end(own)) + std::distance(down, path::end(file.path)), &file);
    }
    const auto sorted = llvm::make_second_range(byDistance);
    return {sorted.begin(), sorted.end()};
  }

  /// All that is wanted of one file goes into one unit, so that it shares the file's variables.
  void extractFrom(const ParsedPass &pass, const Surroundings::File &file) {
    std::vector<const FunctionDecl *> entries;
    for (Function &function : wanted)
      if (!function.file || function.file == &file)
        if (const FunctionDecl *found = findKernel(pass, function.key)) {
          entries.push_back(found);
          function.file = &file;
        }
    const Reach reach = reachOf(entries);
    if (entries.empty() || llvm::errorToBool(checkForErrors(pass, reach)))
      return;
    const TokenText tokens(*pass.context, pass.tokens);
    const Selection selection(pass, tokens, reach);
    TokenEdits edits = selection.pruning();
    llvm::append_range(edits.wraps, initializeVariables(pass, reach, tokens, prepared));
    sources[&file] = includesFor(reach, selection.names()) + selection.print(edits);
    nameFiles(reach, prepared.extract);
    noteMissing(reach);
  }

  llvm::ArrayRef<Surroundings::File> files;
  PreparedExperiment &prepared;
  std::vector<Function> wanted;
  std::map<const Surroundings::File *, std::string> sources;
  unsigned parses = 0;
};

} // namespace

void linkOtherFiles(const Reach &reach, llvm::ArrayRef<Surroundings::File> files,
                    PreparedExperiment &prepared) {
  Search(files, prepared).run(reach);
}

void nameFiles(const Reach &reach, Extract &extract) {
  for (const FunctionDecl *function : reach.functions) {
    const ASTContext &ast = function->getASTContext();
    if (const Place place = placeOf(ast, function->getEndLoc());
        place.valid() && isUserCode(ast.getSourceManager(), function->getLocation()))
      extract.files.try_emplace(nameInExtract(place.file), place.file);
  }
}

} // namespace dcu
