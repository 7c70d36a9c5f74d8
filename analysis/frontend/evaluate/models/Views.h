#pragma once

#include "analysis/frontend/evaluate/models/CallModels.h"

namespace dcu {

/// The host's library objects that refer to what they are made from, such as a `span`. One is held
/// as an unknown pointer with `Value::targets`, and so is all that a library makes of it.
class Views : public ModelFamily {
public:
  using ModelFamily::ModelFamily;

  /// An unknown that leads to what the views in `call` refer to, the one that it makes included.
  /// What those that it is given refer to is forgotten.
  Value lendTo(const Call &call);
  /// Lets the object of `call` keep `referred`. Empty unless its result can refer to that too.
  Result handOn(const Call &call, const Value &referred);
};

bool isView(SourceIndex &index, clang::QualType type);

} // namespace dcu
