#pragma once

#include "analysis/frontend/evaluate/models/Tuples.h"

namespace dcu {

/// What sizes, pointers and times pass through in the C and C++ libraries, on either side.
class StandardLibrary : public ModelFamily {
public:
  explicit StandardLibrary(const Tools &tools) : ModelFamily(tools), tuples(tools) {}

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
  Result exchange(const Call &call);
  Result invoke(const Call &call);
  /// `std::size` and its like, of a plain array.
  Result askArray(const Call &call);
  Result extremeOfList(const Call &call);
  Result compareTypeIds(const Call &call);

  Tuples tuples;
};

/// A `dim3` of these sizes, with 1 for those that are left out.
Value dim3Of(clang::QualType type, llvm::ArrayRef<Value> sizes);

} // namespace dcu
