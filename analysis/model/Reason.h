#pragma once

// Why the analysis does not know a value, or did not follow some code, and where.

#include "analysis/model/Site.h"

#include "llvm/ADT/ArrayRef.h"
#include <functional>
#include <string>

namespace dcu {

enum class Reason {
  LoadedIndex,   ///< Read from device memory.
  CallOutOfView, ///< Returned or written by a function whose body was not followed.
  DidNotCompile,
  Budget, ///< See `Limit`.
  LoopCarried,
  RealNumber,
  UnknownPointer, ///< What a pointer points to was not followed.
  InlineAssembly,
  OtherThread, ///< The result of a shuffle, a vote or an atomic.
  Wraps,       ///< Cut to fewer bits, or meant to overflow.
  Uninitialized,
  SetElsewhere,    ///< A global or a field that code which was not followed may write.
  NotInstantiated, ///< It depends on a parameter of a template that nothing instantiates.
  NoLaunch,        ///< Only a launch would tell, and none is in view.
  NotModelled,
  NoProof, ///< Nothing is unknown, but neither a proof nor a witness was found.
  /// Never a value of the program: it only joins the `sources` of another unknown.
  Dependency,
};

/// As reports spell it: `loaded-index`.
llvm::StringRef nameOf(Reason reason);
/// Whether the value is up to code that cannot be read, and not lost by the analysis.
bool isOutOfView(Reason reason);

struct Origin {
  Reason reason = Reason::NotModelled;
  /// Null only for what is made outside any `OriginScope`, as by a check's own arithmetic.
  const Site *site = nullptr;
  /// The function, variable, construct or limit concerned; may be empty.
  std::string detail;
};

/// Whether all the code that was `skipped` only failed to compile. That counts as a call out of
/// view.
bool hasNoHoles(llvm::ArrayRef<const Origin *> skipped);

/// Tells `originHere` where evaluation is, so that `a * b` can give up at a place. The innermost
/// living scope of a thread is asked.
class OriginScope {
public:
  explicit OriginScope(std::function<const Site *()> locate);
  ~OriginScope();
  OriginScope(const OriginScope &) = delete;
  OriginScope &operator=(const OriginScope &) = delete;

  static const Site *here();

private:
  std::function<const Site *()> locate;
  OriginScope *outer;
};

/// These live in the current arena.
const Origin *originAt(const Site *site, Reason reason, llvm::StringRef detail = {});
const Origin *originHere(Reason reason, llvm::StringRef detail = {});

} // namespace dcu
