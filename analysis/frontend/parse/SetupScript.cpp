#include "analysis/frontend/parse/SetupScript.h"

#include "analysis/frontend/parse/SourceText.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace dcu {
namespace {

struct Token {
  llvm::StringRef text;
  bool isString = false;
  /// It is the first of a statement that is not indented.
  bool isAtTop = false;
  /// The brackets that are open around it.
  unsigned depth = 0;

  bool is(llvm::StringRef word) const { return !isString && text == word; }
};

bool isNamePart(char letter) { return llvm::isAlnum(letter) || letter == '_'; }

/// Takes a string's text off `rest`, which starts with its quote.
llvm::StringRef takeString(llvm::StringRef &rest) {
  const bool isLong = rest.starts_with("\"\"\"") || rest.starts_with(R"(''')");
  const llvm::StringRef quote = rest.take_front(isLong ? 3 : 1);
  size_t end = quote.size();
  while (end < rest.size() && !rest.substr(end).starts_with(quote))
    end += rest[end] == '\\' ? 2 : 1;
  const llvm::StringRef text = rest.slice(quote.size(), end);
  rest = rest.substr(end + quote.size());
  return text;
}

std::vector<Token> tokensOf(llvm::StringRef script) {
  std::vector<Token> tokens;
  unsigned depth = 0;
  for (llvm::StringRef rest = script.ltrim(); !rest.empty(); rest = rest.ltrim()) {
    Token token{.isAtTop = depth == 0 && (rest.data() == script.data() || rest.data()[-1] == '\n'),
                .depth = depth};
    if (rest.front() == '#') {
      rest = rest.split('\n').second;
      continue;
    }
    token.isString = rest.front() == '"' || rest.front() == '\'';
    if (token.isString) {
      token.text = takeString(rest);
    } else {
      token.text = rest.take_front(std::max<size_t>(rest.take_while(isNamePart).size(), 1));
      rest = rest.drop_front(token.text.size());
      depth += llvm::StringRef("([{").contains(token.text);
      depth -= depth > 0 && llvm::StringRef(")]}").contains(token.text);
    }
    tokens.push_back(token);
  }
  return tokens;
}

/// The tokens of each `CUDAExtension(...)`, with those of the variables that it names.
std::vector<std::vector<Token>> extensionsIn(llvm::ArrayRef<Token> tokens) {
  std::vector<std::vector<Token>> extensions;
  for (size_t at = 0; at + 2 < tokens.size(); ++at) {
    if (!tokens[at].is("CUDAExtension") || !tokens[at + 1].is("("))
      continue;
    std::vector<Token> parts = tokens.drop_front(at + 2).take_while(
        [&](const Token &token) { return token.depth > tokens[at].depth; });
    llvm::StringSet<> followed;
    for (size_t next = 0; next < parts.size(); ++next) {
      const llvm::StringRef name = parts[next].text;
      if (parts[next].isString || !followed.insert(name).second)
        continue;
      for (size_t start = 0; start + 2 < tokens.size(); ++start)
        if (tokens[start].isAtTop && tokens[start].is(name) &&
            (tokens[start + 1].is("=") || tokens[start + 1].is("+")))
          llvm::append_range(parts, tokens.drop_front(start + 2).take_until(
                                        [](const Token &token) { return token.isAtTop; }));
    }
    extensions.push_back(std::move(parts));
  }
  return extensions;
}

std::vector<std::string> flagsAmong(llvm::ArrayRef<Token> tokens, llvm::StringRef folder) {
  std::vector<std::string> flags;
  for (const auto [at, token] : llvm::enumerate(tokens)) {
    const llvm::StringRef text = token.text;
    if (token.isString && !text.contains('{') && !text.contains(' ') &&
        (text.starts_with("-D") || text.starts_with("-I") || text.starts_with("-std=")))
      flags.push_back(text.str());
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
    const std::string script = dependencies.probe(path) ? textAt(path) : "";
    const std::vector<Token> tokens = tokensOf(script);
    const std::vector<std::vector<Token>> extensions = extensionsIn(tokens);
    if (extensions.empty())
      continue;
    std::vector<std::string> added;
    // PyTorch's build adds these wherever it uses HIP.
    if (target.vendor != Target::Vendor::Nvidia)
      added = {"-DUSE_ROCM=1", "-D__HIP_PLATFORM_AMD__=1"};
    // No other compiler takes this flag, so the script's condition for it holds here.
    for (const Token &token : tokens)
      if (token.isString && token.text.starts_with("--gpu-max-threads-per-block="))
        added.push_back(token.text.str());
    const auto own = llvm::find_if(extensions, [&](llvm::ArrayRef<Token> extension) {
      return llvm::any_of(extension, [&](const Token &token) {
        return token.isString && absolutePath(token.text, folder) == source;
      });
    });
    if (own != extensions.end())
      llvm::append_range(added, flagsAmong(*own, folder));
    return flags.add(added, folder, dependencies);
  }
}

std::vector<std::string> flagsInSetupScript(llvm::StringRef script, llvm::StringRef folder) {
  return flagsAmong(tokensOf(script), folder);
}

std::vector<std::string> sourcesInSetupScript(llvm::StringRef path) {
  const std::string script = textAt(path);
  std::vector<std::string> sources;
  for (const std::vector<Token> &extension : extensionsIn(tokensOf(script)))
    for (const Token &token : extension) {
      llvm::SmallString<128> source = llvm::sys::path::parent_path(path);
      llvm::sys::path::append(source, token.text);
      if (token.isString && isCodePath(source) && kindOf(source.str()) == FileKind::Regular)
        sources.emplace_back(source);
    }
  return sources;
}

} // namespace dcu
