#pragma once

// A Python script as tokens. It is read and never run.

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace dcu {

class PythonScript {
public:
  struct Token {
    llvm::StringRef text;
    bool isString = false;
    /// A string with an `f` before it.
    bool isFormatted = false;
    /// It is the first of a statement that is not indented.
    bool isAtTop = false;
    /// The brackets that are open around it.
    unsigned depth = 0;

    bool is(llvm::StringRef word) const { return !isString && text == word; }
  };

  /// `text` must outlive this.
  explicit PythonScript(llvm::StringRef text);

  llvm::ArrayRef<Token> tokens() const { return all; }
  /// The arguments of each call of `function`, with the values of the variables that they name.
  std::vector<std::vector<Token>> callsOf(llvm::StringRef function) const;
  /// Empty if the string has a field that is not a variable with one literal value.
  std::optional<std::string> valueOf(const Token &string) const;

private:
  std::optional<llvm::StringRef> onlyValueOf(llvm::StringRef variable) const;

  std::vector<Token> all;
};

} // namespace dcu
