#pragma once

// The user's files as they are written, with the directives and the code that `#if` left out. A
// fix has to hold in every configuration, a port is to another, and a syntax tree shows only one.

#include "analysis/frontend/parse/Parse.h"

#include "llvm/ADT/StringMap.h"

#include <set>

namespace dcu {

/// A token, before preprocessing.
struct Word {
  clang::SourceLocation location;
  llvm::StringRef text;
  /// The name of the directive that this is part of, such as `pragma`; empty in code.
  llvm::StringRef directive;
  /// The innermost arm of an `#if` around it; 0 if there is none.
  unsigned arm = 0;
  bool isIdentifier = false;
  /// Only another configuration compiles it.
  bool isHidden = false;
};

class Words {
public:
  /// What one of `#if`, `#elif` and `#else` starts.
  struct Arm {
    unsigned outer = 0;
    bool hasSibling = false;
    bool isNever = false;
    /// The arm before it in its `#if`; 0 for the first.
    unsigned previous = 0;
    std::vector<Word> directive;
    /// The first word after that.
    clang::SourceLocation start;
  };

  /// Leaves out what is under `#if 0`.
  explicit Words(const ParsedPass &pass);

  llvm::ArrayRef<Word> all() const { return words; }
  /// By `Word::arm`.
  llvm::ArrayRef<Arm> allArms() const { return arms; }
  /// What follows the name in each `#define` of `name`.
  llvm::ArrayRef<std::vector<Word>> definitionsOf(llvm::StringRef name) const;
  /// Whether an arm that is `accepted` has one of those.
  bool isDefinedIn(llvm::StringRef name, llvm::function_ref<bool(unsigned arm)> accepted) const;
  /// The word that is spelled at `location`, in a macro's definition if need be; else null.
  const Word *spelledAt(clang::SourceLocation location) const;
  /// A macro's tokens count where it is used.
  llvm::ArrayRef<Word> in(clang::SourceRange range) const;
  llvm::ArrayRef<Word> inFileOf(clang::SourceLocation location) const;

  /// Whether every configuration that compiles `inner` compiles `outer`.
  bool isWherever(const Word &outer, const Word &inner) const;
  /// Whether another configuration may compile other code in `range`: hidden code, or another
  /// definition of a macro that is more than a number or a type.
  bool varies(clang::SourceRange range) const;
  /// Whether an `#if` offers something else in place of `word`, without replacing `user` too.
  bool hasAlternative(const Word &word, const Word &user) const;
  /// Whether `name` is a macro with one meaning from its definition on.
  bool isSteadyMacro(llvm::StringRef name) const;
  /// The rest of the `#define` of `name`.
  llvm::ArrayRef<Word> definitionAfter(const Word &name) const;
  /// Adds the macros that expand to any of `names`.
  void addMacrosUsing(std::set<std::string> &names) const;

private:
  struct Macro {
    std::vector<std::vector<Word>> definitions;
    std::vector<unsigned> arms;
    bool isUndefined = false;
  };

  void read(clang::FileID file);
  void readDirective(llvm::ArrayRef<Word> line, unsigned &arm);
  bool macroVaries(llvm::StringRef name, std::set<llvm::StringRef> &seen) const;

  const ParsedPass &pass;
  /// In the order of their locations.
  std::vector<Word> words;
  std::vector<Arm> arms{Arm()};
  llvm::StringMap<Macro> macros;
};

} // namespace dcu
