#pragma once

#include "analysis/frontend/evaluate/Effects.h"
#include "analysis/frontend/evaluate/Machine.h"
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

/// The host's sink: it makes a timeline, and keeps the checks that the program has passed.
class HostRecorder : public Effects, private Part {
public:
  /// `overrides` replaces the constants that the variables of those names are given.
  HostRecorder(Machine &machine, const Witness &overrides) : Part(machine), overrides(overrides) {}

  /// The path to here, with the checks that were passed on it.
  Expr conditionHere() const;
  HostEvent &addEvent(HostEvent::Kind kind, const clang::Expr *at);

  void abortPath() override;
  void mayHaveStopped(const Origin *origin, llvm::ArrayRef<Expr> touched) override;
  Value named(Value value, llvm::StringRef name, const Place *definition) override;
  void noteIndex(Value &value, const clang::Expr &at) override;
  void noteRemainder(const Value &dividend, const Value &divisor, const Value &result) override;
  void noteInterval(int start, int end) override;
  void noteLoopStart(const Derivation &start) override;
  Checkpoint checkpoint() const override;
  void rollBack(const Checkpoint &to) override;
  void restrictSince(const Checkpoint &since, Expr condition) override;

  Timeline timeline;
  std::vector<FoundLaunch> found;
  /// Calls that hand a block count to a function of another file, each in the form of a launch.
  std::vector<Launch *> gridCalls;
  std::vector<UnfollowedCall> unfollowed;
  /// What holds before evaluation begins.
  Expr facts = 1;
  /// See `Launch::tailUses`.
  std::vector<const Derivation *> *tailUses = Arena::keep(std::vector<const Derivation *>());

private:
  void nameInputs(Expr number, llvm::StringRef name);

  const Witness &overrides;
  llvm::StringMap<int64_t> overriddenValues;
  /// The conditions under which the program has ended before it came this far.
  std::vector<Expr> endings;
  /// How many calls deep each input was when it got its name from a variable.
  llvm::DenseMap<Expr, unsigned> namingDepths;
};

} // namespace dcu
