#pragma once

#include "analysis/frontend/evaluate/Effects.h"
#include "analysis/frontend/evaluate/Machine.h"
#include "analysis/frontend/evaluate/device/AccessCensus.h"
#include "analysis/frontend/evaluate/interpreter/AnyCall.h"
#include "analysis/model/Launch.h"

#include <map>

namespace dcu {

/// The device's sink: it makes a `KernelRun`.
class KernelRecorder : public Effects, private Part {
public:
  explicit KernelRecorder(Machine &machine) : Part(machine) {}

  /// The next operation, on the current path.
  Operation operationAt(const clang::Expr &at);
  /// `access` says what is done: its `bytes`, and whether it writes. The rest is filled in.
  void recordAccess(const Value &pointer, Access access, const clang::Expr &at);
  /// The same for a library's use of any pointer or address, which may be to a variable.
  void recordUse(const Value &pointer, clang::QualType type, const clang::Expr &at,
                 Access access = {});
  void recordBarrier(const clang::Expr &at);
  /// A named barrier in assembly may be `ForSomeThreads` of a block.
  enum class Wait { Unlikely, Possible, ForSomeThreads };
  /// Code that is not in view, and that may hold barriers and accesses.
  void recordOpaqueCall(Wait wait = Wait::Possible);

  void abortPath() override;
  void mayHaveStopped(const Origin *origin, llvm::ArrayRef<Expr> touched) override;
  Value named(Value value, llvm::StringRef name, const Place *definition) override;
  void noteArrayAccess(const Location &location, bool isWrite, const clang::Expr &at) override;
  void noteUnresolved(const Value &pointer, const clang::Stmt &at) override;
  void noteUnsignedSize(Expr size) override { unsignedSizes.insert(size); }
  void noteLoopHead() override { ++epoch; }
  void noteIndex(const Value &pointer, Value &value, const clang::Expr &at) override;
  void noteComparison(const Value &left, const Value &right, const clang::Expr &at) override;
  void noteSignTest(Expr value, const clang::Expr &at) override;
  void noteWideProduct(const Value &value) override;
  void noteQuotient(Expr dividend, Expr divisor, const Value &result,
                    const clang::Expr &at) override;
  void noteRemainder(const Value &dividend, const Value &divisor, const Value &result) override;
  void noteConversion(Value &value, clang::QualType from, clang::QualType to,
                      const clang::Expr &at) override;
  void noteNarrowShift(Expr distance, const clang::Expr &at) override;
  void noteUpperVotes(int position) override;
  void noteShuffleUse(int position) override;
  void noteBranch(const Branch &branch) override;
  void noteLoop(Expr counter, Expr trips, const LoopStarts &starts,
                const Checkpoint &start) override;
  bool isHiddenSince(const Checkpoint &since,
                     llvm::function_ref<bool(Expr)> isCarried) const override;
  Checkpoint checkpoint() const override;
  void rollBack(const Checkpoint &to) override;
  void restrictSince(const Checkpoint &since, Expr condition) override;

  KernelRun run;
  Trail trail{machine.reached};
  /// Those that the kernel makes, in any round of its loops. One of a kernel that is not known is
  /// `notFollowed`.
  std::vector<Launch> launches;
  /// Counts the barriers and both ends of loops, after which any buffer may hold other values.
  unsigned epoch = 0;
  /// While it is set, accesses are `KernelRun::quietAccesses`.
  bool isQuiet = false;
  /// The calls that are to be run for any arguments, and why they were not followed.
  llvm::MapVector<AnyCall, const Origin *, std::map<AnyCall, unsigned>> anyCalls;

private:
  std::vector<Access> &accesses() { return isQuiet ? run.quietAccesses : run.accesses; }
  void recordChoices(const Buffer &buffer, Access access);
  void recordLocalArray(const Location &element, bool isWrite, const clang::Expr &at);
  /// That the `unsignedSizes` which `access` may depend on are not negative.
  Expr signsFor(const Access &access) const;
  void noteWidening(Value &value, const clang::Expr &at, bool isKeptWide);
  void requireFit(Value &value, clang::QualType type);
  const Place *placeOfAccess(const clang::Expr &at);

  unsigned nextOrder = 0;
  ExprSet unsignedSizes;
  llvm::DenseMap<std::pair<const void *, int64_t>, const Buffer *> localArrays;
};

} // namespace dcu
