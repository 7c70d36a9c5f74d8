#include "analysis/frontend/parse/PythonScript.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace dcu {
namespace {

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

} // namespace

PythonScript::PythonScript(llvm::StringRef text) {
  unsigned depth = 0;
  for (llvm::StringRef rest = text.ltrim(); !rest.empty(); rest = rest.ltrim()) {
    Token token{.isAtTop = depth == 0 && (rest.data() == text.data() || rest.data()[-1] == '\n'),
                .depth = depth};
    if (rest.front() == '#') {
      rest = rest.split('\n').second;
      continue;
    }
    token.isString = rest.front() == '"' || rest.front() == '\'';
    if (token.isString) {
      token.isFormatted =
          !all.empty() && all.back().is("f") && all.back().text.end() == rest.begin();
      if (token.isFormatted)
        all.pop_back();
      token.text = takeString(rest);
    } else {
      token.text = rest.take_front(std::max<size_t>(rest.take_while(isNamePart).size(), 1));
      rest = rest.drop_front(token.text.size());
      depth += llvm::StringRef("([{").contains(token.text);
      depth -= depth > 0 && llvm::StringRef(")]}").contains(token.text);
    }
    all.push_back(token);
  }
}

std::vector<std::vector<PythonScript::Token>>
PythonScript::callsOf(llvm::StringRef function) const {
  const llvm::ArrayRef<Token> tokens = all;
  std::vector<std::vector<Token>> calls;
  for (size_t at = 0; at + 2 < tokens.size(); ++at) {
    if (!tokens[at].is(function) || !tokens[at + 1].is("("))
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
    calls.push_back(std::move(parts));
  }
  return calls;
}

std::optional<llvm::StringRef> PythonScript::onlyValueOf(llvm::StringRef variable) const {
  std::optional<llvm::StringRef> value;
  for (size_t at = 0; at + 2 < all.size(); ++at) {
    const bool isSet =
        all[at + 1].is("=")
            ? !all[at + 2].is("=")
            : all[at + 2].is("=") && llvm::StringRef("+-*/|").contains(all[at + 1].text);
    if (!all[at].is(variable) || all[at].depth > 0 || !isSet)
      continue;
    const Token &given = all[at + 2];
    const bool isLiteral =
        given.isString ? !given.isFormatted : llvm::all_of(given.text, llvm::isDigit);
    if (value || !all[at].isAtTop || !isLiteral || (at + 3 < all.size() && !all[at + 3].isAtTop))
      return std::nullopt;
    value = given.text;
  }
  return value;
}

std::optional<std::string> PythonScript::valueOf(const Token &string) const {
  std::string value;
  llvm::StringRef rest = string.text;
  while (rest.contains('{')) {
    const auto [before, field] = rest.split('{');
    const std::optional<llvm::StringRef> filled =
        string.isFormatted ? onlyValueOf(field.split('}').first) : std::nullopt;
    if (!filled)
      return std::nullopt;
    value += (before + *filled).str();
    rest = field.split('}').second;
  }
  return value + rest.str();
}

} // namespace dcu
