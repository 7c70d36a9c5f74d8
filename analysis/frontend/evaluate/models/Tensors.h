#pragma once

// PyTorch's tensors on the host. A tensor is a handle: its copies share one shape and one buffer,
// which are kept with its `Supply`. The caller's tensors have inputs for sizes; those that the code
// makes have the sizes that it gives them.
//
// Not modelled: strides, and the shape of what a computation such as `sum` or `index` returns.

#include "analysis/frontend/evaluate/models/CallModels.h"

namespace dcu {

class Tensors : public ModelFamily {
public:
  using ModelFamily::ModelFamily;

  Result call(const Call &call);
  /// A list of sizes.
  Result construct(const Call &call, clang::QualType type);

private:
  Result make(const Call &call);
  Result makeLike(const Call &call);
  Result count(const Call &call);
  Result size(const Call &call);
  Result sizes(const Call &call);
  Result sizeInList(const Call &call);
  Result data(const Call &call);
  Result resize(const Call &call);
  Result fitsIn32Bits(const Call &call);

  /// Of the object of a method, or else of the first argument. Null if it is not followed.
  Supply *subjectOf(const Call &call);

  /// Where each tensor that has a buffer of its own is made.
  llvm::MapVector<Supply *, const Site *> makers;
};

} // namespace dcu
