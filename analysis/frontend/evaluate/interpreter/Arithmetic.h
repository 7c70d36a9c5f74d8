#pragma once

#include "analysis/frontend/evaluate/memory/Memory.h"

namespace dcu {

/// Operators and conversions on values.
class Arithmetic : private Part {
public:
  Arithmetic(Machine &machine, Memory &memory, Effects &effects)
      : Part(machine), memory(memory), effects(effects) {}

  /// `type` is that of the left operand.
  Value binary(clang::BinaryOperatorKind op, const Value &left, const Value &right,
               clang::QualType type, const clang::Expr &at);
  Value pointerArithmetic(clang::BinaryOperatorKind op, const Value &left, const Value &right,
                          clang::QualType type);
  Value convert(Value value, clang::QualType from, clang::QualType to, const clang::Expr &at);
  Expr truth(const Value &value);
  /// `value` as a variable of `type` keeps it: the tests and the uses of a real then agree.
  Value held(const Value &value, clang::QualType type) const;
  /// Makes integers of the operands that have no type, if the others are numbers too.
  bool takeForNumbers(llvm::MutableArrayRef<Value> operands);
  Value roundReal(const Value &real, Derivation::Kind direction) const;
  /// `number`, remembered on the host as a step from `left` and `right`.
  Value derived(Derivation::Kind kind, Expr number, const Value &left, const Value &right) const;
  Marks marksAfter(clang::BinaryOperatorKind op, const Value &left, const Value &right);

private:
  Value integerArithmetic(clang::BinaryOperatorKind op, const Value &left, const Value &right,
                          clang::QualType type, const clang::Expr &at);
  Value realArithmetic(clang::BinaryOperatorKind op, const Value &left, const Value &right,
                       const clang::Expr &at);
  Expr isNonNullPointer(const Value &pointer);

  Memory &memory;
  Effects &effects;
  llvm::DenseMap<const Buffer *, Expr> isNonNull;
};

} // namespace dcu
