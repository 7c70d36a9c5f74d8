#pragma once

#include "analysis/model/Launch.h"
#include "analysis/model/Target.h"
#include "analysis/obligations/witness/NaturalInputs.h"

namespace dcu {

/// One choice of the program's inputs. Calling it puts them into an expression.
class Scenario {
public:
  explicit Scenario(Assignment inputs) : inputs(std::move(inputs)), substitution(this->inputs) {}

  Expr operator()(Expr expr) const { return substitution(expr); }
  /// In the first iteration of any loop around it.
  std::optional<int64_t> valueOf(Expr expr) const;
  /// These inputs are then none that the code is meant for.
  bool dividesByZero(Expr expr) const;
  /// `values` and these inputs.
  Assignment with(const Assignment &values) const;

  const Assignment inputs;

private:
  mutable Substitution substitution;
};

/// The host's condition for reaching some point, split by what can be read of it.
struct HostCondition {
  /// The parts that bear on `inputs`, directly or through each other.
  Expr readable = 1;
  /// The given inputs and those that `readable` ties to them.
  ExprSet inputs;
  /// Inputs that an unreadable check looks at. It may rule out any value of them.
  ExprSet doubted;

  HostCondition(Expr condition, ExprSet relevant);
  bool doubts(Expr expr) const;
};

/// Whether `fact` is a test of divisibility, or what code out of view makes of one.
bool mayDemandRoundness(Expr fact);

/// That each loop of the host in `reach` is in one of its first rounds, unless a part of `happens`
/// counts them. A loop that runs until its work is done may never get further.
Expr isInSureRound(Expr reach, Expr happens);

/// A launch, ready to be asked what its threads can do.
class LaunchView {
public:
  LaunchView(const Launch &launch, const Target &target, Solver &solver);

  const Launch &launch;

  bool isStandIn() const { return !launch.site; }
  /// Nothing in view says how the block is shaped, as when a launcher takes it as a `dim3`.
  bool isShapeOpen() const {
    return isStandIn() || (launch.block[1].value.symbol() && launch.block[2].value.symbol());
  }
  /// Empty if the launch cannot happen.
  llvm::ArrayRef<Scenario> scenarios() const;
  /// This launch for inputs that get a thread past the tests of inputs alone in `guard`, as of
  /// `rows <= 128`. It is this view if one of its scenarios does, or no natural inputs do.
  const LaunchView &reaching(Expr guard) const;
  /// `scenario` with each of `inputs` as small as it can be, from `least` up.
  Scenario lowering(const Scenario &scenario, const ExprSet &inputs, int64_t least = 1) const;

  /// `scenario` with the `given` inputs, and those that must equal them, multiplied. Empty if the
  /// host or the device refuses that.
  std::optional<Scenario> raising(const Scenario &scenario, const ExprSet &given,
                                  int64_t factor) const;
  /// Whether the host and the device accept these inputs.
  bool admits(const Scenario &scenario) const;
  /// Whether `input` is a side of the block by itself, and so a setting.
  bool isBlockSide(Expr input) const { return problem.blockSides.contains(input); }
  /// The inputs that the grid and the block are computed from.
  ExprSet shapingInputs() const;

  /// The host gets here.
  Expr happens() const { return host.readable; }
  /// The host gets here, and the kernel's thread and block indices are those of a thread.
  Expr isThread() const { return threadCondition; }
  /// The same, but for any block index on `freeAxis`.
  Expr isThreadOfAnyBlock(unsigned freeAxis) const;
  /// Whether an unreadable host check may rule out the values that `expr` is given.
  bool doubts(Expr expr) const { return host.doubts(expr); }
  /// The same, for a fault that needs only a size that is not round. A guessed launch takes those
  /// to pass any check that does not show otherwise.
  bool doubtsUneven(Expr expr) const {
    return launch.hasGuessedSizes ? onRoundness.doubts(expr) : doubts(expr);
  }
  bool doubtsGrid() const {
    return llvm::any_of(launch.grid,
                        [&](const Quantity &side) { return doubtsUneven(side.value); });
  }
  /// The host tests some size for a multiple, which may make a count that has it as a side round.
  bool testsRoundness() const {
    return testsDivisibility(launch.condition, trait::Input | trait::Unreadable);
  }
  /// Nothing ties the grid's side to what the kernel is given, so it may have any length.
  bool isGridUntold(unsigned axis) const;
  /// The kernel's different tests of a position against a size that is no constant.
  llvm::ArrayRef<const BoundTest *> sizeTests() const;

  const ExprSet &inputs() const { return problem.inputs; }
  /// The inputs that the kernel is given as integers.
  const ExprSet &passedInputs() const { return passed; }

private:
  void choose() const;
  std::vector<Assignment> inputsFor(Expr arm) const;

  Solver &solver;
  HostCondition host;
  HostCondition onRoundness;
  /// Completed when the scenarios are first asked for.
  mutable InputProblem problem;
  ExprSet passed;
  Expr threadCondition;
  mutable std::optional<std::vector<Scenario>> chosen;
  mutable std::optional<std::vector<const BoundTest *>> testsOfSizes;
  /// By the tests that they pass.
  mutable llvm::DenseMap<Expr, std::shared_ptr<const LaunchView>> narrowed;
};

/// The thread and block indices that the kernel's addresses and guards are made of. An unknown that
/// merely may depend on one does not count.
Traits axesUsedBy(const KernelRun &run);

/// The most blocks of `side` threads that a grid can have along `axis`.
int64_t maxBlocks(const Target &target, unsigned axis, int64_t side);

/// A condition that implies `guard`, if the program's data allows it at all, and has nothing
/// unreadable in it but the loaded values in `free`. It is false if a part that cannot be read
/// may be what keeps a thread out.
Expr readableGuard(Expr guard, const ExprSet &free = {});
/// Those in `expr`, and all that they were computed from.
ExprSet unknownsBehind(Expr expr);
/// Those of them that are loaded integers, or stand for what is made of loaded reals.
ExprSet loadsBehind(Expr expr);
/// Whether all that cannot be read of `expr` is the program's data, or real arithmetic.
bool isOfData(Expr expr);
/// `test` without the ways in which a bound that is data wraps below zero, and so bounds nothing.
Expr withoutWaysRound(Expr test);
/// For a kernel that has other means than reals to keep its spare threads out.
Expr withoutTestsOfReals(Expr guard);
/// `guard` with its tests of data taken to pass, or left free where they bound an index. It is
/// false if another part that cannot be read may be what keeps a thread out.
Expr guardForSomeData(Expr guard);
/// The same as `readableGuard`, for a question about one axis: unreadable tests of other axes are
/// left out.
Expr readableGuardOn(Expr guard, unsigned axis);

} // namespace dcu
