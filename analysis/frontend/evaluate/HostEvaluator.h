#pragma once

#include "analysis/frontend/evaluate/Evaluator.h"
#include "analysis/model/Finding.h"
#include "analysis/model/Timeline.h"
#include <memory>

namespace dcu {

/// Evaluates one host function, as called with any arguments, into a timeline.
class HostEvaluator : public Evaluator {
public:
  struct FoundLaunch {
    Launch *launch;
    const clang::FunctionDecl *kernel;
  };

  /// `overrides` replaces the constants that the variables of those names are given.
  HostEvaluator(SourceIndex &index, const Target &target, const Witness &overrides);

  /// May be called once. `caller` is another file's call of it; without one, its arguments are
  /// inputs.
  Timeline evaluateRoot(const clang::FunctionDecl &function, const Launch *caller = nullptr);
  llvm::ArrayRef<FoundLaunch> launches() const { return found; }
  /// Calls that hand a block count to a function of another file, each in the form of a launch.
  llvm::ArrayRef<Launch *> callsWithGrids() const { return gridCalls; }
  bool asksForWaveSize() const { return hasAskedForWaveSize; }

private:
  // HostEvaluator.cpp
  Value loadFromBuffer(const Value &pointer, clang::QualType type, const clang::Expr &at) override;
  void storeToBuffer(const Value &pointer, const Value &value, clang::QualType type,
                     const clang::Expr &at) override;
  Value fieldInBuffer(const Value &pointer, const clang::FieldDecl &field,
                      const clang::Expr &at) override;
  Value staticAddress(const clang::VarDecl &variable) override;
  bool isWorthInlining(const Call &call, const clang::FunctionDecl &definition) override;
  void noteOpaqueCall(const Call &call) override;
  void abortPath() override;
  void mayHaveStopped(llvm::ArrayRef<Expr> touched) override;
  Value fromData(clang::QualType type, Expr dependency) override;
  Expr settle(Expr condition) override;
  Value named(Value value, llvm::StringRef name, const Place *definition) override;
  void noteIndex(const Value &value, const clang::Expr &at) override;
  void noteRemainder(const Value &dividend, const Value &divisor, const Value &result) override;
  void noteInterval(int start, int end) override;
  void noteLoopStart(const Derivation &start) override;
  void forgetBuffer(const Buffer &buffer) override;
  Checkpoint checkpoint() const override;
  void rollBack(const Checkpoint &to) override;
  void restrictSince(const Checkpoint &since, Expr condition) override;

  /// Where the host's view of a buffer's contents is kept.
  const Location &contentsOf(const Buffer &buffer);
  /// Returns false, and notes the access, if the host cannot reach this memory.
  bool isReachable(const Buffer &buffer, bool isWrite, const clang::Expr &at);
  /// The path to here, with the checks that were passed on it.
  Expr conditionHere() const;
  HostEvent &addEvent(HostEvent::Kind kind, const clang::Expr *at);
  void nameInputs(Expr number, llvm::StringRef name);

  // Roots.cpp
  /// Parameters that are not `given` are inputs.
  Call callWith(const clang::FunctionDecl &function, llvm::ArrayRef<Argument> given);
  /// Its fields are inputs, but for those that only its constructor sets.
  Value anyObjectOf(const clang::CXXRecordDecl &record);
  /// What `global` holds, if one function that nothing here calls does all the writing to it.
  std::optional<Value> valueFromSetUp(const clang::VarDecl &global);
  /// Another evaluator that has run `function`, so that none of that is on this timeline. Null if
  /// that is not possible.
  HostEvaluator *afterSetUp(const clang::FunctionDecl &function);
  /// Whether `value` is worth keeping, and only what this evaluator ran can write `variable`.
  bool hasSetForGood(const clang::ValueDecl &variable, const Value &value) const;

  // HostLibrary.cpp
  std::optional<Value> callModelled(const Call &call) override;
  Value readClock(const Call &call);
  std::optional<Value> callInput(const Call &call);
  /// The object's type may be hidden behind `void *`, so it becomes data of any type.
  void fillFromFile(const Location &start);
  std::optional<Value> callHostAllocator(const Call &call);

  // RuntimeCalls.cpp
  Value callRuntime(const Call &call, llvm::StringRef name);
  bool callAllocation(const Call &call, llvm::StringRef name);
  bool callTransfer(const Call &call, llvm::StringRef name);
  bool callOrdering(const Call &call, llvm::StringRef name);
  bool callDeviceQuery(const Call &call, llvm::StringRef name);
  void allocate(const Call &call, Buffer::Kind kind, const Value &bytes);
  /// Stores through the pointer that is argument `position`.
  void output(const Call &call, size_t position, const Value &value);
  Value argument(const Call &call, size_t position);
  Handle handleOf(const Value &value) const;
  Transfer::End transferEnd(const Call &call, size_t position);

  // Launches.cpp
  struct Configuration {
    Value grid, block, sharedBytes, stream;
  };
  void launch(const clang::CUDAKernelCallExpr &expr) override;
  bool callLaunch(const Call &call, llvm::StringRef name);
  bool callModule(const Call &call, llvm::StringRef name);
  void noteLaunch(const Launch &launch, const clang::Expr &at, const Value &stream);
  void recordLaunch(const clang::Expr &at, const Value &kernels, const Configuration &configuration,
                    llvm::function_ref<Value(unsigned, clang::QualType)> argumentAt);
  std::array<Quantity, 3> dimensionsOf(const Value &dim3);
  Value pointerTo(const Location &location);
  void noteCallWithGrid(const Call &call);
  Argument argumentFor(const clang::ParmVarDecl &parameter, const Value &value);

  const Witness &overrides;
  llvm::StringMap<int64_t> overriddenValues;
  Timeline timeline;
  std::vector<FoundLaunch> found;
  std::vector<Launch *> gridCalls;
  /// The conditions under which the program has ended before it came this far.
  std::vector<Expr> endings;
  /// The checks that the set-up has passed.
  Expr facts = 1;
  llvm::DenseMap<const clang::FunctionDecl *, std::unique_ptr<HostEvaluator>> setUps;
  bool isSetUp = false;
  const Location *rootObject = nullptr;
  llvm::DenseMap<Expr, Expr> choices;
  /// How many calls deep each input was when it got its name from a variable.
  llvm::DenseMap<Expr, unsigned> namingDepths;
  llvm::DenseMap<const Buffer *, const Location *> contents;
  llvm::StringMap<Value> deviceProperties;
  bool hasAskedForWaveSize = false;
  std::vector<const Derivation *> *tailUses = Arena::keep(std::vector<const Derivation *>());
};

} // namespace dcu
