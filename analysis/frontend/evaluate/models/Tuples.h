#pragma once

#include "analysis/frontend/evaluate/models/CallModels.h"

namespace dcu {

/// Pairs and tuples, on either side. A pair is held by its two fields, and a tuple by position. A
/// reference is held as an address.
class Tuples : public ModelFamily {
public:
  using ModelFamily::ModelFamily;

  Result call(const Call &call);
  Result construct(const Call &call, clang::QualType type);

private:
  Result make(const Call &call);
  Result get(const Call &call);
  Result assignToTied(const Call &call);
  bool isTuple(clang::QualType type) const;
};

} // namespace dcu
