#pragma once

#include "analysis/frontend/evaluate/models/CallModels.h"

namespace dcu {

/// The host's vectors, of the standard library and of Thrust. One is a record of its size and a
/// pointer to its elements.
class Vectors : public ModelFamily {
public:
  using ModelFamily::ModelFamily;

  bool isVector(clang::QualType type) const;
  Value construct(const Call &call, clang::QualType type);
  Result callMethod(const Call &call, const Value &vector, clang::QualType type);
  /// A comparison of two iterators, or the distance between them.
  Result callOnIterators(const Call &call);
  /// `value` with elements of its own for each vector in it.
  Value copyOf(const Value &value, clang::QualType type, const clang::Expr &at);

private:
  Value vectorOf(clang::QualType type, const Value &size, const clang::Expr &at);
  /// A caller's vector gets its size and its elements, as inputs, when they are first asked for.
  Value partsOf(const Value &vector, clang::QualType type, const clang::Expr &at);
  bool holdsVector(clang::QualType type);

  llvm::DenseMap<const clang::CXXRecordDecl *, bool> holders;
};

/// The integers in `vector`, as a braced list holds them. Empty unless their number is known.
std::optional<Value> listOf(const Value &vector, Memory &memory, clang::QualType element,
                            const clang::Expr &at);

/// The pointer to the elements of `vector`; undefined if it has none yet, or is no vector.
Value elementsOf(const Value &vector);

/// Makes the elements of each vector in `value` unknown.
void forgetElementsIn(const Value &value, Memory &memory, const Origin *origin);

} // namespace dcu
