#pragma once

// Which fields and globals the file's functions release. One evaluation sees a function that
// allocates or one that cleans up, but seldom both, so this is read from the syntax.

#include "analysis/frontend/evaluate/source/SourceIndex.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace dcu {

class Releases {
public:
  /// A field or a global, by its canonical declaration.
  using Keeper = const clang::Decl *;

  explicit Releases(SourceIndex &index) : index(index) {}

  /// These count what `function` calls, too.
  bool releasesAnything(const clang::FunctionDecl &function) { return bodyOf(function).releases; }
  bool allocates(const clang::FunctionDecl &function) { return bodyOf(function).allocates; }

  bool isReleased(Keeper keeper);
  /// Also if the object goes to code that is not in view.
  bool mayBeReleasedBy(Keeper keeper, const clang::FunctionDecl &function);
  /// The destructor, or the function that releases most of `siblings`, if it leaves `keeper` out.
  const clang::FunctionDecl *tearDownWithout(Keeper keeper, llvm::ArrayRef<Keeper> siblings);
  /// The call or the `new` that gives `keeper` its value, if just one place in the file sets it to
  /// anything but null; else null.
  const clang::Expr *soleSourceOf(Keeper keeper);
  /// Whether only the code of this file can name `keeper`.
  bool isPrivate(Keeper keeper);
  /// Whether none but `user`, `setUp`, what those call, constructors and destructors name `keeper`.
  bool isOnlyUsedBy(Keeper keeper, const clang::FunctionDecl &user,
                    const clang::FunctionDecl *setUp = nullptr);

private:
  /// What an expression's place in the source may do to the resource that it names.
  enum class Role { Borrowed, Any, Released };

  /// A function with all that it calls.
  struct Body {
    /// The strongest role of each.
    llvm::DenseMap<Keeper, Role> roles;
    /// The classes whose objects go to code that is not in view.
    llvm::SmallPtrSet<const clang::Decl *, 2> handedOn;
    llvm::SmallPtrSet<const clang::FunctionDecl *, 4> callees;
    bool releases = false;
    bool allocates = false;

    bool has(Keeper keeper, Role least) const;
    void add(const Body &other);
  };
  using Pending = llvm::SmallVector<std::pair<const clang::Stmt *, Role>, 32>;

  const Body &bodyOf(const clang::FunctionDecl &function);
  void scan(const clang::Stmt &node, Role role, Body &body, Pending &pending);
  void scanCall(const clang::Expr &call, Body &body, Pending &pending);
  /// Null if the body of `callee` is not in view.
  const Body *follow(const clang::FunctionDecl *callee, Body &caller);

  void noteSource(Keeper keeper, const clang::Expr &source);
  /// A class that has objects for both sides has a field from each side's allocator.
  void noteTwins(const clang::CallExpr &copy);

  SourceIndex &index;
  llvm::DenseMap<Keeper, llvm::SmallPtrSet<const clang::Expr *, 1>> sources;
  bool hasScannedAll = false;
  std::deque<Body> storage;
  llvm::DenseMap<const clang::FunctionDecl *, Body *> bodies;
};

/// Null unless `expr` is a field or a global, apart from casts.
Releases::Keeper keeperNamedBy(const clang::Expr &expr);
/// The same, or the array of pointers that `expr` is an entry of.
Releases::Keeper keeperOrTableOf(const clang::Expr &expr);
/// The class of a field; null for a global.
const clang::Decl *ownerOf(Releases::Keeper keeper);

} // namespace dcu
