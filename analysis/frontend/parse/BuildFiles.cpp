#include "analysis/frontend/parse/BuildFiles.h"

#include "analysis/frontend/parse/SetupScript.h"
#include "analysis/frontend/parse/SourceText.h"
#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

namespace dcu {
namespace {

using Variables = llvm::StringMap<std::string>;
constexpr llvm::StringLiteral BuildFileNames[] = {"Makefile", "makefile", "CMakeLists.txt",
                                                  SetupScriptName};
constexpr size_t MaxExpandedBytes = 1 << 16;

bool isName(llvm::StringRef text) {
  return !text.empty() && llvm::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

/// Replaces the known `$(NAME)` and `${NAME}`.
std::string expand(llvm::StringRef text, const Variables &variables) {
  std::string result;
  while (text.contains('$') && result.size() < MaxExpandedBytes) {
    const auto [before, after] = text.split('$');
    const llvm::StringRef name =
        after.substr(1).take_until([](char c) { return c == ')' || c == '}'; });
    const auto variable = variables.find(name);
    const bool known = variable != variables.end();
    result += before.str() + (known ? variable->second : "$");
    text = after.substr(known ? name.size() + 2 : 0);
  }
  return result + text.str();
}

std::string withoutComments(llvm::StringRef text) {
  std::string result;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    llvm::StringRef code = line.split('#').first.rtrim();
    const bool continues = code.consume_back("\\");
    result += code.str() + (continues ? " " : "\n");
  }
  return result;
}

std::vector<std::string> flagsInMakefile(llvm::StringRef text, llvm::StringRef folder) {
  Variables variables = {{"CURDIR", folder.str()}, {"PWD", folder.str()}};
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    const auto [left, value] = line.split('=');
    if (const llvm::StringRef name = left.rtrim(":?").trim(); isName(name))
      variables.try_emplace(name, expand(value.trim(), variables));
  }
  std::vector<std::string> flags;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    const llvm::StringRef name = line.split('=').first.rtrim(":?+").trim();
    bool isValue = false;
    for (std::string &word :
         splitCommand(expand(isName(name) ? line.split('=').second : line, variables))) {
      if (isValue || word.starts_with("-I") || word.starts_with("-D") || word.starts_with("-std="))
        flags.push_back(word);
      isValue = word == "-I" || word == "-D";
    }
  }
  return flags;
}

std::vector<std::string> flagsInCMakeLists(llvm::StringRef text, llvm::StringRef folder) {
  Variables variables;
  for (const char *name : {"CMAKE_CURRENT_SOURCE_DIR", "CMAKE_CURRENT_LIST_DIR", "CMAKE_SOURCE_DIR",
                           "PROJECT_SOURCE_DIR"})
    variables[name] = folder.str();
  std::vector<std::string> flags;
  for (const llvm::StringRef call : llvm::split(text, ')')) {
    const std::string command = call.split('(').first.trim().lower();
    const std::vector<std::string> words = splitCommand(expand(call.split('(').second, variables));
    if (command == "set" && words.size() >= 2)
      variables.try_emplace(words[0], llvm::join(llvm::drop_begin(words), " "));
    for (const std::string &word : words) {
      if (word.starts_with("-D") && word.size() > 2)
        flags.push_back(word);
      else if (command.ends_with("include_directories") && !word.empty())
        flags.push_back("-I" + word);
      else if (command.ends_with("compile_definitions") && word.find('=') != std::string::npos)
        flags.push_back("-D" + word);
    }
  }
  return flags;
}

} // namespace

bool isBuildFilePath(llvm::StringRef path) {
  return llvm::is_contained(BuildFileNames, llvm::sys::path::filename(path));
}

Flags readBuildFiles(llvm::StringRef folder, Dependencies &dependencies) {
  Flags flags;
  for (const llvm::StringRef name : BuildFileNames) {
    const std::string path = absolutePath(name, folder);
    if (!dependencies.probe(path))
      continue;
    if (const std::optional<SourceText> source = llvm::expectedToOptional(readSource(path))) {
      const auto flagsIn = name == "CMakeLists.txt" ? flagsInCMakeLists : flagsInMakefile;
      flags.add(name == SetupScriptName ? flagsInSetupScript(source->text, folder)
                                        : flagsIn(withoutComments(source->text), folder),
                folder, dependencies);
    }
  }
  const auto hasVariable = [](llvm::StringRef word) { return word.contains('$'); };
  llvm::erase_if(flags.includeFolders, hasVariable);
  llvm::erase_if(flags.macros, [&](const Flags::Macro &macro) { return hasVariable(macro.text); });
  return flags;
}

} // namespace dcu
