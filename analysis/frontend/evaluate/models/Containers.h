#pragma once

#include "analysis/frontend/evaluate/models/Vectors.h"

namespace dcu {

/// Objects of library classes on the host. Their code is not evaluated: vectors, arrays, smart
/// pointers and function wrappers are modelled, and any other object answers each question with an
/// input.
class Containers : public ModelFamily {
public:
  explicit Containers(const Tools &tools) : ModelFamily(tools), vectors(tools) {}

  Result construct(const Call &call, clang::QualType type);
  Result callMethod(const Call &call);
  /// `make_unique` and its like.
  Result callMaker(const Call &call);
  /// Whether it is a constructor or an assignment that fills a vector from one on the device.
  bool copiesFromDevice(const Call &call) const;

  Vectors vectors;

private:
  Result callPointer(const Call &call, const Value &held);
  Result callOptional(const Call &call, const Value &content);
  Result callIterator(const Call &call, const Value &pointer);
  Result callList(const Call &call, const Value &list);
  Result callFunction(const Call &call, const Value &function);
  Result callWrapper(const Call &call, const Value &wrapped);
  Result callAccessor(const Call &call, const Value &object);
};

} // namespace dcu
