#pragma once

// Chooses the declarations that go into an extract.
//
// Declarations are chosen by name: whatever declares an identifier that the chosen tokens contain
// is chosen too. That finds specialisations, forward declarations and SFINAE's overloads without
// modelling them. Taking too much is harmless, since host functions and host variables are never
// taken, and a function that the kernel cannot reach loses its body.

#include "runtime-verify/extract/Reach.h"
#include "runtime-verify/extract/TokenText.h"

#include "llvm/ADT/StringSet.h"

#include <set>
#include <string>
#include <vector>

namespace clang {
class Decl;
class DeclContext;
} // namespace clang

namespace dcu {

struct ParsedPass;

class Selection {
public:
  Selection(const ParsedPass &pass, const TokenText &tokens, const Reach &reach);

  /// Adds what `text` names.
  void require(llvm::StringRef text);

  /// The identifiers in all that was chosen.
  const llvm::StringSet<> &names() const { return seen; }

  /// Removes host members and unreachable bodies. `print` expects edits that begin as these.
  const TokenEdits &pruning() const { return edits; }

  std::string print(const TokenEdits &allEdits) const;

private:
  /// Declarations that share tokens, such as `typedef struct {...} T;`.
  struct Unit {
    TokenSpan span;
    std::vector<const clang::Decl *> declarations;
    bool chosen = false;
  };

  void collect(const clang::Decl &declaration);
  void index(size_t unit, const clang::Decl &declaration);
  void indexFunction(size_t unit, const clang::FunctionDecl &function);
  void choose(size_t unit);
  void requireName(llvm::StringRef name);
  void chooseWanted();
  void prune(const clang::Decl &declaration, bool isMember);
  void pruneFunction(const clang::Decl &whole, const clang::FunctionDecl &function, bool isMember);
  bool isReached(const clang::FunctionDecl &function) const;
  bool hasErrors(TokenSpan span) const;
  std::optional<TokenSpan> wholeSpan(const clang::Decl &declaration) const;

  const TokenText &tokens;
  const clang::FunctionDecl &kernel;
  /// The first token of each body that the kernel reaches.
  std::set<unsigned> reachedBodies;
  std::set<unsigned> errors;
  std::vector<Unit> units;
  llvm::StringMap<std::vector<size_t>> unitsByName;
  std::vector<size_t> wanted;
  llvm::StringSet<> seen;
  TokenEdits edits;
};

/// `text` inside the namespaces and linkage specifications that hold `context`.
std::string enclosedIn(const clang::DeclContext &context, std::string text);

} // namespace dcu
