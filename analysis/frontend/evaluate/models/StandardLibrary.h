#pragma once

#include "analysis/frontend/evaluate/models/CallModels.h"

namespace dcu {

/// What sizes, pointers and times pass through in the C and C++ libraries, on either side.
class StandardLibrary : public ModelFamily {
public:
  using ModelFamily::ModelFamily;

  Result call(const Call &call);
  Result construct(const Call &call, clang::QualType type);

private:
  Result callConstant(const Call &call);
  Result callChrono(const Call &call);
  Result callMath(const Call &call);
  Result callArray(const Call &call);
  Result passReference(const Call &call);
  Result passValue(const Call &call);
  Result assume(const Call &call);
  Result swap(const Call &call);
  Result subtract(const Call &call);
  Result divide(const Call &call);
  Result makeTuple(const Call &call);
  Result getFromTuple(const Call &call);
  Result compareTypeIds(const Call &call);
};

/// A `dim3` of these sizes, with 1 for those that are left out.
Value dim3Of(clang::QualType type, llvm::ArrayRef<Value> sizes);

} // namespace dcu
