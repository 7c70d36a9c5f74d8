#pragma once

#include "analysis/frontend/evaluate/models/HostFamily.h"

namespace dcu {

/// Launches on the host, in all their spellings.
class Launches : public HostFamily {
public:
  using HostFamily::HostFamily;

  /// Returns false unless the runtime's function `name` is modelled here.
  bool call(const Call &call, llvm::StringRef name);
  void launch(const clang::CUDAKernelCallExpr &expr, const LaunchShape &shape,
              llvm::ArrayRef<Value> arguments);

private:
  bool getModuleFunction(const Call &call);
  bool launchFromModule(const Call &call);
  bool launchWithList(const Call &call);
  bool launchWithArguments(const Call &call);
  bool launchWithConfiguration(const Call &call);
  void recordLaunch(const clang::Expr &at, const LaunchShape &shape,
                    llvm::function_ref<Value(unsigned, clang::QualType)> argumentAt);
  void noteLaunch(const Launch &launch, const clang::Expr &at, const Value &stream);
  Argument argumentFor(const clang::ParmVarDecl &parameter, const Value &value);
};

} // namespace dcu
