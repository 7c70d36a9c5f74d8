#pragma once

#include "analysis/frontend/evaluate/memory/Value.h"
#include "analysis/model/KernelRun.h"

namespace clang {
class DeclStmt;
} // namespace clang

namespace dcu {

/// How much a sink has recorded, by kind of record.
using Checkpoint = llvm::SmallVector<size_t, 12>;

/// The sink for all that an evaluation finds out. The device's makes a `KernelRun` of it, and the
/// host's a `Timeline`; each ignores what only the other needs.
class Effects {
public:
  virtual ~Effects() = default;

  /// The current path ends the program.
  virtual void abortPath() = 0;
  /// Code that was not followed, and that uses `touched`, may have ended the current path.
  virtual void mayHaveStopped(const Origin *origin, llvm::ArrayRef<Expr> touched) = 0;

  /// The values from here on may not be the only ones, so no proof may rest on them.
  virtual void noteGuess(const Origin *) {}

  /// `value` as the variable `name` gets it. Only a constant has a `definition`.
  /// `name` must last as long as the file's `Arena`.
  virtual Value named(Value value, llvm::StringRef name, const Place *definition) = 0;
  /// `value` is added to `pointer`.
  virtual void noteIndex(const Value &pointer, Value &value, const clang::Expr &at) = 0;
  /// `left < right`, or its negation.
  virtual void noteComparison(const Value & /*left*/, const Value & /*right*/,
                              const clang::Expr &) {}
  /// The value is compared with 0 or -1, so as to tell whether it is negative.
  virtual void noteSignTest(Expr, const clang::Expr &) {}
  /// A multiplication that is done in 64 bits.
  virtual void noteWideProduct(const Value &) {}
  virtual void noteRemainder(const Value &dividend, const Value &divisor, const Value &result) = 0;
  virtual void noteQuotient(Expr dividend, Expr divisor, const Value &result,
                            const clang::Expr &at) = 0;
  virtual void noteArrayAccess(const Location &, bool /*isWrite*/, const clang::Expr &) {}
  /// A load or a store through something that is not known to point anywhere.
  virtual void noteUnresolved(const Value & /*pointer*/, const clang::Stmt &) {}
  virtual void noteConversion(Value &value, clang::QualType from, clang::QualType to,
                              const clang::Expr &at) = 0;
  /// A size that is compared as unsigned, and is taken not to be negative.
  virtual void noteUnsignedSize(Expr) {}
  /// A shift that is done in 32 bits.
  virtual void noteNarrowShift(Expr /*distance*/, const clang::Expr &) {}
  /// This ballot is shifted down to the votes of the upper lanes.
  virtual void noteUpperVotes(int /*position*/) {}
  /// One read of a clock is taken from another.
  virtual void noteInterval(int /*start*/, int /*end*/) {}
  /// The result of this shuffle is read from a variable.
  virtual void noteShuffleUse(int /*position*/) {}
  /// The host stores `value`, which is not yet there.
  virtual void noteStored(const Value & /*address*/, const Value &) {}
  /// `value` goes where it may outlive the function.
  virtual void noteKept(const Value &) {}
  /// `value` is given to code that is not followed. See `HostUse` for `staysOnHost`.
  virtual void noteLent(const Value &, bool /*staysOnHost*/, const clang::Expr &) {}
  /// `text` did not compile, and was passed over.
  virtual void noteUnread(llvm::StringRef /*text*/) {}
  virtual void noteNew(const Buffer &, const clang::Expr &) {}
  virtual void noteDelete(const Value & /*pointer*/, const clang::Expr &) {}
  virtual void noteBranch(const Branch &) {}
  /// Code follows that stands for every iteration of a loop.
  virtual void noteLoopHead() {}
  virtual void noteLoopStart(const Derivation &) {}
  /// `trips` does not exist if it has no formula.
  virtual void noteLoop(Expr counter, Expr trips, const LoopStarts &starts,
                        const Checkpoint &start) = 0;
  /// Whether the checks lose much of what was recorded since, for what `isCarried` in it.
  virtual bool isHiddenSince(const Checkpoint &since,
                             llvm::function_ref<bool(Expr)> isCarried) const = 0;

  // A loop's body is tried, undone and run again.
  virtual Checkpoint checkpoint() const = 0;
  virtual void rollBack(const Checkpoint &to) = 0;
  /// Adds `condition` to the guard of all that was recorded since.
  virtual void restrictSince(const Checkpoint &since, Expr condition) = 0;
};

} // namespace dcu
