#include "analysis/frontend/parse/SetupScript.h"

#include "analysis/frontend/parse/PythonScript.h"
#include "analysis/frontend/parse/SourceText.h"
#include "support/Files.h"

#include "llvm/Support/Path.h"

namespace dcu {
namespace {

using Token = PythonScript::Token;

std::vector<std::string> flagsAmong(const PythonScript &script, llvm::ArrayRef<Token> tokens,
                                    llvm::StringRef folder) {
  std::vector<std::string> flags;
  for (const auto [at, token] : llvm::enumerate(tokens)) {
    const std::string text = token.isString ? script.valueOf(token).value_or("") : "";
    if (text.find(' ') == std::string::npos &&
        (text.starts_with("-D") || text.starts_with("-I") || text.starts_with("-std=")))
      flags.push_back(text);
    const bool hasFolders = token.is("include_dirs");
    if (!hasFolders && !token.is("define_macros"))
      continue;
    const llvm::ArrayRef<Token> list =
        tokens.drop_front(at + 1)
            .drop_while([](const Token &one) { return one.is("=") || one.is("+") || one.is("["); })
            .take_while([&](const Token &one) { return one.depth > token.depth; });
    for (const auto [position, item] : llvm::enumerate(list)) {
      if (!item.isString)
        continue;
      const bool hasValue = position + 2 < list.size() && list[position + 2].isString;
      if (hasFolders && kindOf(absolutePath(item.text, folder)) == FileKind::Folder)
        flags.push_back("-I" + item.text.str());
      else if (!hasFolders && position > 0 && list[position - 1].is("("))
        flags.push_back("-D" + item.text.str() +
                        (hasValue ? "=" + list[position + 2].text.str() : ""));
    }
  }
  return flags;
}

std::string textAt(llvm::StringRef path) {
  const std::optional<SourceText> source = llvm::expectedToOptional(readSource(path));
  return source ? source->text : "";
}

} // namespace

void addExtensionFlags(Flags &flags, llvm::StringRef source, llvm::ArrayRef<std::string> folders,
                       const Target &target, Dependencies &dependencies) {
  for (const std::string &folder : folders) {
    const std::string path = absolutePath(SetupScriptName, folder);
    const std::string text = dependencies.probe(path) ? textAt(path) : "";
    const PythonScript script(text);
    const std::vector<std::vector<Token>> extensions = script.callsOf("CUDAExtension");
    if (extensions.empty())
      continue;
    std::vector<std::string> added;
    // PyTorch's build adds these wherever it uses HIP.
    if (target.vendor != Target::Vendor::Nvidia)
      added = {"-DUSE_ROCM=1", "-D__HIP_PLATFORM_AMD__=1"};
    // No other compiler takes this flag, so the script's condition for it holds here.
    for (const Token &token : script.tokens())
      if (token.isString && token.text.starts_with("--gpu-max-threads-per-block="))
        added.push_back(token.text.str());
    const auto own = llvm::find_if(extensions, [&](llvm::ArrayRef<Token> extension) {
      return llvm::any_of(extension, [&](const Token &token) {
        return token.isString && absolutePath(token.text, folder) == source;
      });
    });
    if (own != extensions.end())
      llvm::append_range(added, flagsAmong(script, *own, folder));
    return flags.add(added, folder, dependencies);
  }
}

std::vector<std::string> flagsInSetupScript(llvm::StringRef text, llvm::StringRef folder) {
  const PythonScript script(text);
  return flagsAmong(script, script.tokens(), folder);
}

std::vector<std::string> scriptsIn(llvm::StringRef folder) {
  std::vector<std::string> scripts;
  for (const FolderEntry &entry :
       llvm::expectedToOptional(listFolder(folder)).value_or(std::vector<FolderEntry>()))
    if (entry.path.ends_with(".py") && kindOf(entry.path) == FileKind::Regular)
      scripts.push_back(entry.path);
  return scripts;
}

std::vector<std::string> flagsOfLoader(llvm::StringRef source, llvm::StringRef folder,
                                       Dependencies &dependencies) {
  dependencies.searches.insert({folder.str(), AnyScript.str()});
  const std::vector<std::string> paths = scriptsIn(folder);
  dependencies.read.insert(paths.begin(), paths.end());
  // A path counts from wherever the script is run.
  const auto namesSource = [&](const Token &token) {
    return token.isString && source.ends_with(("/" + token.text.ltrim("./")).str());
  };
  for (const std::string &path : paths) {
    const std::string text = textAt(path);
    const PythonScript script(
        llvm::StringRef(text).contains("cpp_extension") ? llvm::StringRef(text) : "");
    for (const std::vector<Token> &call : script.callsOf("load"))
      if (llvm::any_of(call, namesSource))
        return flagsAmong(script, call, folder);
  }
  return {};
}

std::vector<std::string> sourcesInSetupScript(llvm::StringRef path) {
  const std::string script = textAt(path);
  std::vector<std::string> sources;
  for (const std::vector<Token> &extension : PythonScript(script).callsOf("CUDAExtension"))
    for (const Token &token : extension) {
      llvm::SmallString<128> source = llvm::sys::path::parent_path(path);
      llvm::sys::path::append(source, token.text);
      if (token.isString && isCodePath(source) && kindOf(source.str()) == FileKind::Regular)
        sources.emplace_back(source);
    }
  return sources;
}

} // namespace dcu
