#include "analysis/frontend/parse/SystemHeaders.h"

#include "clang/Basic/Diagnostic.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <cstdlib>

namespace dcu {
namespace {

using Folders = std::vector<std::string>;

void addFolder(Folders &folders, const llvm::Twine &path) {
  llvm::SmallString<256> real;
  if (!llvm::sys::fs::real_path(path, real) && !llvm::is_contained(folders, real))
    folders.emplace_back(real);
}

bool hasFile(const Folders &folders, llvm::StringRef name) {
  return llvm::any_of(folders, [&](const std::string &folder) {
    return llvm::sys::fs::exists(folder + "/" + name);
  });
}

Folders askClangDriver() {
  clang::DiagnosticOptions diagnosticOptions;
  clang::CreateInvocationOptions options;
  options.Diags = llvm::makeIntrusiveRefCnt<clang::DiagnosticsEngine>(
      clang::DiagnosticIDs::create(), diagnosticOptions, new clang::IgnoringDiagConsumer);
  const auto invocation = clang::createInvocation(
      {DCU_CLANG_PATH, "-resource-dir", DCU_CLANG_RESOURCES, "-x", "c++", "-"}, options);
  Folders folders;
  if (invocation)
    for (const auto &entry : invocation->getHeaderSearchOpts().UserEntries)
      addFolder(folders, entry.Path);
  return folders;
}

Folders foldersOfTheBuild(llvm::StringRef root) {
  Folders folders;
  bool resourcesAdded = false;
  for (const llvm::StringRef folder : llvm::split(DCU_BUILD_INCLUDES, ':')) {
    // Clang's headers go between the C++ and the C library, and replace GCC's.
    if (!folder.contains("/c++") && !std::exchange(resourcesAdded, true))
      addFolder(folders, root + DCU_CLANG_RESOURCES "/include");
    if (!llvm::sys::fs::exists(root + folder + "/stddef.h"))
      addFolder(folders, root + folder);
  }
  return folders;
}

Folders findFolders() {
  const char *variable = std::getenv("DCU_LINT_SYSROOT");
  const llvm::StringRef root = variable ? variable : "";
  Folders found = root.empty() ? askClangDriver() : Folders();
  if (!hasFile(found, "vector"))
    found = foldersOfTheBuild(root);
  if (!hasFile(found, "vector"))
    return {};
  // These let device code use placement new, std::min and std::complex.
  Folders folders;
  addFolder(folders, root + DCU_CLANG_RESOURCES "/include/cuda_wrappers");
  llvm::append_range(folders, found);
  return folders;
}

} // namespace

const std::vector<std::string> &systemIncludeFolders() {
  static const Folders Found = findFolders();
  return Found;
}

} // namespace dcu
