#pragma once

#include "analysis/frontend/evaluate/Evaluator.h"
#include "analysis/model/Launch.h"

#include <map>

namespace dcu {

/// Evaluates a kernel for any one thread of a launch.
class KernelEvaluator : public Evaluator {
public:
  KernelEvaluator(SourceIndex &index, const Target &target, const Launch &launch);

  /// May be called once.
  KernelRun evaluateKernel(const clang::FunctionDecl &kernel);

private:
  // KernelEvaluator.cpp
  Value loadFromBuffer(const Value &pointer, clang::QualType type, const clang::Expr &at) override;
  void storeToBuffer(const Value &pointer, const Value &value, clang::QualType type,
                     const clang::Expr &at) override;
  Value fieldInBuffer(const Value &pointer, const clang::FieldDecl &field,
                      const clang::Expr &at) override;
  Value staticAddress(const clang::VarDecl &variable) override;
  void noteOpaqueCall(const Call &call) override;
  void abortPath() override;
  void mayHaveStopped(llvm::ArrayRef<Expr> touched) override;
  Value named(Value value, llvm::StringRef name, const Place *definition) override;
  void noteDeclaration(const clang::DeclStmt &statement) override;
  void noteArrayAccess(const Location &location, bool isWrite, const clang::Expr &at) override;
  void noteIndex(const Value &value, const clang::Expr &at) override;
  void noteRemainder(const Value &dividend, const Value &divisor, const Value &result) override;
  void noteConversion(Value &value, clang::QualType from, clang::QualType to,
                      const clang::Expr &at) override;
  void noteNarrowShift(Expr distance, const clang::Expr &at) override;
  void noteBranch(const Branch &branch) override;
  void noteLoop(Expr counter, const Checkpoint &start) override;
  void forgetBuffer(const Buffer &buffer) override;
  Checkpoint checkpoint() const override;
  void rollBack(const Checkpoint &to) override;
  void restrictSince(const Checkpoint &since, Expr condition) override;

  Operation operationAt(const clang::Expr &at);
  Access &recordAccess(const Value &pointer, clang::QualType type, const clang::Expr &at);
  void readLaunchBound(const clang::FunctionDecl &kernel);

  // DeviceBuiltins.cpp
  std::optional<Value> builtinValue(const clang::Expr &expr) override;
  std::optional<Value> callModelled(const Call &call) override;
  std::optional<Expr> position(llvm::StringRef variable, unsigned axis);
  std::optional<Value> callPosition(const Call &call);
  std::optional<Value> callMemory(const Call &call);
  void noteSurfaceWrite(const Call &call);
  std::optional<Value> callAcrossLanes(const Call &call);

  const Launch &launched;
  KernelRun run;
  llvm::StringMap<const Buffer *> surfaces;
  unsigned nextOrder = 0;
  /// So that a value that is tested and then used is one value.
  llvm::DenseMap<const Buffer *, std::map<unsigned, Value>> loaded;
  llvm::DenseMap<std::pair<const void *, int64_t>, const Buffer *> localArrays;
};

} // namespace dcu
