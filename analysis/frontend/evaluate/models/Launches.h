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

  /// A call that is not followed, and is given a kernel, two `dim3`s and at last the kernel's
  /// arguments or their list, is taken to launch it. That is a guess, and no event.
  void guessFromWrapper(const Call &call);

private:
  bool getModuleFunction(const Call &call);
  bool launchFromModule(const Call &call);
  bool launchWithList(const Call &call);
  bool launchWithArguments(const Call &call);
  bool launchWithConfiguration(const Call &call);
  using ArgumentAt = llvm::function_ref<Value(unsigned, clang::QualType)>;

  Value listEntry(const Value &list, unsigned position, clang::QualType type,
                  const clang::Expr &at);
  /// One for each kernel that `shape` may name. Returns the first.
  const Launch &addLaunches(const Launch &start, const LaunchShape &shape, ArgumentAt argumentAt);
  void recordLaunch(const clang::Expr &at, const LaunchShape &shape, ArgumentAt argumentAt);
  void noteLaunch(const Launch &launch, const clang::Expr &at, const Value &stream);
  Argument argumentFor(const clang::ParmVarDecl &parameter, const Value &value);
};

} // namespace dcu
