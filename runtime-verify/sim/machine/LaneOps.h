#pragma once

#include "runtime-verify/sim/machine/Lanes.h"

namespace dcu::sim {

/// Arithmetic with no side effect on up to three operands and a `detail` that is fixed when the
/// instruction is decoded. It never traps, so it may run on lanes that are masked off.
struct LaneOp {
  uint64_t (*one)(uint64_t a, uint64_t b, uint64_t c, uint64_t detail) = nullptr;
  /// The same over a whole wave. Null where vector instructions would not help.
  void (*all)(uint64_t *result, const uint64_t *a, const uint64_t *b, const uint64_t *c,
              uint64_t detail) = nullptr;
};

/// The detail is the operands' width in bits, unless a comment says otherwise.
enum class IntegerOp {
  Add,
  Subtract,
  Multiply,
  DivideUnsigned,
  DivideSigned,
  RemainderUnsigned,
  RemainderSigned,
  ShiftLeft,
  ShiftRightUnsigned,
  ShiftRightSigned,
  And,
  Or,
  Xor,
  Equal,
  NotEqual,
  LessUnsigned,
  LessSigned,
  AtMostUnsigned,
  AtMostSigned,
  MinUnsigned,
  MinSigned,
  MaxUnsigned,
  MaxSigned,
  Select,
  /// To 64 bits.
  SignExtend,
  /// `a + b * detail`, in 64 bits.
  Index,
  Absolute,
  CountOnes,
  LeadingZeros,
  TrailingZeros,
  ReverseBits,
  ReverseBytes,
  FunnelLeft,
  FunnelRight,
  IncrementWrapping,
  DecrementWrapping,
};

enum class RealOp {
  Add,
  Subtract,
  Multiply,
  Divide,
  MultiplyAdd,
  Min,
  Max,
  /// The detail is LLVM's predicate: a bit each for equal, greater, less and unordered.
  Compare,
  /// The detail is an `llvm::FPClassTest`.
  IsInClass,
  /// From `float` to `double`, or from `double` to `float`.
  ToOtherPrecision,
  // The detail of these four is the integer's width. Results saturate, as on a GPU.
  FromSigned,
  FromUnsigned,
  ToSigned,
  ToUnsigned,
  // The detail of these two is the 16-bit format's count of fraction bits.
  FromNarrow,
  ToNarrow,
};

LaneOp integerOp(IntegerOp op, unsigned bits);
LaneOp realOp(RealOp op, bool isDouble);

/// Loops over a whole wave that the executor needs beside arithmetic.
struct MaskOps {
  /// The lanes whose value lies in `first` to `first + span`, both included.
  LaneMask (*within)(const uint64_t *values, uint64_t first, uint64_t span);
  void (*copy)(uint64_t *to, const uint64_t *from, LaneMask mask);
};

MaskOps maskOps();

} // namespace dcu::sim
