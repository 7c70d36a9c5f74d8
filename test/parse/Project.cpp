#include "test/parse/Project.h"

#include "support/Files.h"

#include "clang/AST/DeclBase.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace dcu::test {
namespace {

std::string print(const ParsedPass &pass) {
  std::string code;
  llvm::raw_string_ostream out(code);
  for (const clang::Decl *declaration : pass.declarations)
    declaration->print(out, 0, /*PrintInstantiation=*/true);
  llvm::erase_if(code, llvm::isSpace);
  return code;
}

} // namespace

void Project::SetUp() {
  llvm::SmallString<128> folder;
  ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("dcu-lint-parse", folder));
  root = realPath(folder);
  write(".git/HEAD", "");
}

void Project::TearDown() { EXPECT_FALSE(llvm::sys::fs::remove_directories(root)); }

std::string Project::write(const std::string &name, const std::string &text) const {
  std::string path = pathOf(name);
  EXPECT_FALSE(llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path)));
  EXPECT_EQ(llvm::toString(replaceFile(path, text)), "");
  return path;
}

Outcome Project::parse(const std::string &name) const {
  Outcome outcome;
  outcome.failure = llvm::toString(parseFile(pathOf(name), options, [&](const ParsedFile &file) {
    outcome.file = file;
    outcome.hostCode = print(file.host);
    outcome.deviceCode = file.device ? print(*file.device) : "";
    for (const clang::SourceLocation error : file.host.errors)
      outcome.errorLines.push_back(placeOf(*file.host.context, error).line);
    outcome.errorLines.erase(llvm::unique(outcome.errorLines), outcome.errorLines.end());
    for (const Place &launch : file.lostLaunches)
      outcome.lostLaunchLines.push_back(launch.line);
  }));
  return outcome;
}

Outcome Project::parse(const std::string &name, const std::string &text) const {
  write(name, text);
  return parse(name);
}

void Project::expectClean(const std::string &name, const std::string &text,
                          unsigned launches) const {
  SCOPED_TRACE(name);
  const Outcome outcome = parse(name, text);
  EXPECT_EQ(outcome.failure, "");
  EXPECT_EQ(outcome.file.reasons, Strings());
  EXPECT_EQ(outcome.file.launches, launches);
  EXPECT_EQ(outcome.lostLaunchLines, Lines());
  EXPECT_TRUE(outcome.file.lostKernels.empty());
}

} // namespace dcu::test
