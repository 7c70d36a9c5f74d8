#pragma once

#include "analysis/frontend/evaluate/models/Views.h"

namespace dcu {

/// What is assumed of a call that is neither modelled nor followed.
class OpaqueCalls : public ModelFamily {
public:
  OpaqueCalls(const Tools &tools, CallModels &models)
      : ModelFamily(tools), models(models), views(tools) {}

  /// Without `mayStop`, the checks that the callee makes are known from elsewhere.
  Value call(const Call &call, bool mayStop = true);

private:
  /// A function of nothing that gives a reference, as `settings()` does, is taken to give the same
  /// object each time.
  Value soleObjectOf(const Call &call, const Value &fresh);
  /// Whether the host call uses the memory that it is given at once, and keeps none of it.
  bool onlyComputes(const Call &call);
  /// Of a struct that a skipped function is given, only the fields that it writes become unknown.
  void forgetWhatIsWritten(const Call &call, const Call::Operand &operand, const Origin *origin);
  /// Forgets the objects that the pointers in `value` lead to.
  void forgetWhatIsReached(const Value &value, const Origin *origin);
  /// A statement such as `require(n % 64 == 0)` may be a check that stops the program.
  void doubtArguments(const Call &call, llvm::SmallVectorImpl<Expr> &integers,
                      const Origin *origin);
  /// A mathematical function's outputs depend on no more than its arguments.
  void fillRealOutputs(const Call &call, const Origin *origin, Expr dependency);
  void fillOutputs(const Call &call, const Origin *origin);

  CallModels &models;
  Views views;
  llvm::DenseMap<const clang::FunctionDecl *, Value> soleObjects;
};

} // namespace dcu
