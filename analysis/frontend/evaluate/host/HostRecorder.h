#pragma once

#include "analysis/frontend/evaluate/Effects.h"
#include "analysis/frontend/evaluate/host/ConstantMemory.h"
#include "analysis/frontend/evaluate/host/Custody.h"
#include "analysis/model/Finding.h"
#include "analysis/model/Timeline.h"

namespace dcu {

struct FoundLaunch {
  Launch *launch;
  /// Null if it is not known, or is loaded by its name.
  const clang::FunctionDecl *kernel;
};

/// A call of a function that has a body, and that was not followed to its end.
struct UnfollowedCall {
  const clang::FunctionDecl *definition;
  const Origin *origin;
};

/// A call of a host function that another file defines.
struct OutgoingCall {
  /// It has the form of a launch with no grid. Its arguments are too many to keep in the arena.
  std::shared_ptr<Launch> launch;
  const clang::FunctionDecl *callee;
  const clang::Expr *expr;
  /// That of its first event on the timeline.
  size_t position;
  bool losesArguments;
  /// It returns a value, or may write to an object.
  bool hasOutputs;
};

/// The host's sink: it makes a timeline, and keeps the checks that the program has passed.
class HostRecorder : public Effects, private Part {
public:
  /// `overrides` replaces the constants that the variables of those names are given.
  HostRecorder(Machine &machine, const Witness &overrides, Releases &releases)
      : Part(machine), custody(machine, timeline, releases), overrides(overrides) {}

  /// The path to here, with the checks that were passed on it.
  Expr conditionHere() const;
  /// From here on, `condition` holds or the program has ended.
  void require(Expr condition);
  /// See `Side::settle`.
  Expr settle(Expr condition);
  /// `value`, or the constant that the path has compared it with and found equal.
  Expr pinned(Expr value) const;
  /// Null for none.
  void noteGuess(const Origin *origin) override { guess = guess ? guess : origin; }
  /// What the free choices in its arguments stand for, as that of `n < 0 ? 0 : n` does.
  Expr testsBehindChoicesIn(const Launch &launch) const;
  /// What a launch, or a call of `callee`, takes from the place where it is made.
  Launch launchHere(const clang::Expr &at, llvm::StringRef callee = {});
  HostEvent &addEvent(HostEvent::Kind kind, const clang::Expr *at);

  /// With no `callee`, the caller hands `buffer` over: memory that is still unwritten, or the
  /// stream to work on.
  void addAllocation(const Buffer &buffer, const clang::Expr *at, llvm::StringRef callee = {});
  /// Whether `buffer` is device memory from this timeline that nothing can have written so far.
  bool isUnwritten(const Buffer &buffer) const;
  void addUse(HostUse::Kind kind, const Value &value, const clang::Expr *at) {
    custody.addUse(kind, value, at);
  }
  /// Adds an event for each buffer that `pointer` may point to.
  void addRelease(HostEvent::Kind kind, const Value &pointer, const clang::Expr &at,
                  llvm::StringRef callee, Handle stream = {});

  void abortPath() override;
  void noteKept(const Value &value) override { addUse(HostUse::Kind::Keep, value, nullptr); }
  void noteLent(const Value &value, bool staysOnHost, const clang::Expr &at) override {
    custody.noteLent(value, staysOnHost, at);
  }
  void noteStored(const Value &address, const Value &value) override {
    custody.noteStored(address, value);
  }
  void noteUnread(llvm::StringRef text) override { custody.noteUnread(text); }
  void noteNew(const Buffer &buffer, const clang::Expr &at) override {
    addAllocation(buffer, &at, llvm::cast<clang::CXXNewExpr>(at).isArray() ? "new[]" : "new");
  }
  void noteDelete(const Value &pointer, const clang::Expr &at) override;
  void mayHaveStopped(const Origin *origin, llvm::ArrayRef<Expr> touched) override;
  Value named(Value value, llvm::StringRef name, const Place *definition) override;
  void noteIndex(const Value &pointer, Value &value, const clang::Expr &at) override;
  void noteConversion(Value &value, clang::QualType from, clang::QualType to,
                      const clang::Expr &at) override;
  void noteLoop(Expr counter, Expr trips, const LoopStarts &starts,
                const Checkpoint &start) override;
  bool isHiddenSince(const Checkpoint &since,
                     llvm::function_ref<bool(Expr)> isCarried) const override;
  void noteWideProduct(const Value &product) override;
  void noteRemainder(const Value &dividend, const Value &divisor, const Value &result) override;
  void noteQuotient(Expr dividend, Expr divisor, const Value &result,
                    const clang::Expr &at) override;
  void noteInterval(int start, int end) override;
  void noteLoopStart(const Derivation &start) override;
  Checkpoint checkpoint() const override;
  void rollBack(const Checkpoint &to) override;
  void restrictSince(const Checkpoint &since, Expr condition) override;

  Timeline timeline;
  Custody custody;
  ConstantMemory constants{machine};
  std::vector<FoundLaunch> found;
  std::vector<OutgoingCall> calls;
  std::vector<UnfollowedCall> unfollowed;
  /// See `HostEvent::device`.
  Expr device;
  /// What holds before evaluation begins.
  Expr facts = 1;
  /// See the same in `Launch`.
  const Origin *guess = nullptr;
  bool hasUnseenCallers = true;
  /// See `Launch::tailUses`.
  std::vector<const Derivation *> *tailUses = Arena::keep(std::vector<const Derivation *>());

private:
  void noteNarrowSize(NarrowSize size, const clang::Expr &at);
  void nameInputs(Expr number, llvm::StringRef name);
  /// With the comparisons that its free choices stand for, which a proof can use.
  Expr withSettledTests(Expr condition, Traits of) const;

  const Witness &overrides;
  llvm::StringMap<int64_t> overriddenValues;
  /// The conditions under which the program has ended before it came this far.
  std::vector<Expr> endings;
  /// What `conditionHere` last gave, and for which path, facts and count of `endings`.
  mutable Expr lastCondition;
  mutable std::tuple<Expr, Expr, size_t> conditionAt;
  /// The input that stands for each test which cannot be read.
  llvm::MapVector<Expr, Expr> choices;
  /// How many calls deep each input was when it got its name from a variable.
  llvm::DenseMap<Expr, unsigned> namingDepths;
};

} // namespace dcu
