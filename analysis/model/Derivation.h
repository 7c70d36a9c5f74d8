#pragma once

#include "analysis/model/Expr.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <vector>

namespace dcu {

/// How the host computed a value, step by step. An `Expr` forgets this: `10000 / 256` is just 39
/// there. Checks need it to point at a division, and to say what a grid was rounded from.
struct Derivation {
  enum class Kind {
    Leaf,
    SizeOf,
    Variable, ///< `left`, stored under `name`.
    Constant, ///< A macro or a constant of file scope, called `name`.
    Add,
    Subtract,
    Multiply,
    Divide,
    DivideUp, ///< `ceil` of a real quotient.
    DivideToNearest,
    Remainder,
    Clamp, ///< `min` or `max`.
    Choice,
    /// What code that cannot be read gives, for the numbers `left` and `right` if it takes just
    /// those.
    Unread,
    Other,
  };

  Kind kind = Kind::Leaf;
  Expr value;
  const Derivation *left = nullptr;
  const Derivation *right = nullptr;
  llvm::StringRef name;
  /// A division, or the definition of a `Constant`.
  const Place *place = nullptr;
  /// The arithmetic was done in 64 bits.
  bool isWide = false;
  /// For a `Variable` that is a parameter, the call that gave it its value.
  const Site *call = nullptr;
  /// A `Divide` whose whole quotient is then given to `ceil`.
  bool isMeantUp = false;
  /// A `SizeOf` of an arithmetic type.
  bool isOfNumber = false;
  /// A `SizeOf` of a variable that is a pointer.
  bool isOfPointer = false;
  /// An integer that is then converted to a `float`.
  bool isMadeFloat = false;

  bool isDivision() const { return kind >= Kind::Divide && kind <= Kind::DivideToNearest; }
  /// The computation behind any variables.
  const Derivation &computation() const {
    return kind == Kind::Variable && left ? left->computation() : *this;
  }
};

/// A copy of `step` in which `flag` is set.
const Derivation *withFlag(Derivation step, bool Derivation::*flag);

/// Visits the steps of `roots`, outermost first and each once. `visit` says whether to go into one.
void walkDerivation(llvm::ArrayRef<const Derivation *> roots,
                    llvm::function_ref<bool(const Derivation &)> visit);

bool anyStep(llvm::ArrayRef<const Derivation *> roots,
             llvm::function_ref<bool(const Derivation &)> matches);

bool hasSizeOf(const Derivation *size);
/// The one factor of `bytes` that is a `sizeof`; null unless it is a product with just one.
const Derivation *unitOf(const Derivation *bytes);
/// Whether `bytes` is as in `n + 1 * sizeof(float)`: of two terms, only the constant one is scaled.
bool isScaledInPart(const Derivation *bytes, int64_t elementBytes);

/// Whether `bytes` comes of a 64-bit count or a widened product, with no 32-bit arithmetic after
/// it.
bool isCountedIn64Bits(const Derivation *bytes);

/// A division read as "so many pieces of `piece` for `extent` elements".
struct Rounding {
  enum class Direction { Down, Nearest, Up };

  const Derivation *division = nullptr;
  Expr extent;
  Expr piece;
  Direction direction = Direction::Down;
  /// The part of the dividend that is the extent, if it is one part.
  const Derivation *extentDerivation = nullptr;

  /// Whether `step` is written where this division is.
  bool isAt(const Derivation &step) const { return step.place && *step.place == *division->place; }
};

Rounding roundingOf(const Derivation &division);

/// The divisions that give `count`, without those inside their operands or that are exact:
/// by a `sizeof`, or of a tensor by its own sides.
std::vector<Rounding> roundingsIn(const Derivation *count);

} // namespace dcu
