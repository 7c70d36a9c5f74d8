#pragma once

// Integer expressions over symbols, in a canonical form: polynomials are multiplied out and equal
// expressions are one node, so `y*w + x == x + w*y` is a pointer comparison. Values are
// mathematical integers with C's truncating division. A condition is an expression that is 0 or
// 1, with negation pushed down to its comparisons.

#include "analysis/model/Interval.h"
#include "analysis/model/Reason.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMapInfo.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>
#include <string>

namespace dcu {

class Expr;
struct Symbol;

enum class Op : uint8_t {
  Sum, ///< A constant plus weighted operands; a plain constant has no operands.
  Product,
  Symbol,
  Divide,
  Remainder,
  PowerOfTwo,
  Logarithm,
  BitAnd,
  BitOr,
  BitXor,
  Min,
  Max,
  Select,
  IsNegative,
  IsZero,
  IsNonZero,
  And,
  Or,
};

/// What an expression depends on, also by way of an unknown's sources.
using Traits = uint16_t;
namespace trait {
constexpr Traits thread(unsigned axis) { return 1U << axis; }
constexpr Traits block(unsigned axis) { return 8U << axis; }
constexpr Traits axis(unsigned axis) { return thread(axis) | block(axis); }
constexpr Traits Thread = 7;
constexpr Traits Block = 7 << 3;
constexpr Traits DeviceCounter = 1 << 6;
constexpr Traits HostCounter = 1 << 7;
constexpr Traits Input = 1 << 8;
constexpr Traits DeviceProperty = 1 << 9;
constexpr Traits Loaded = 1 << 10;
constexpr Traits Unknown = 1 << 11;
/// Always with `Unknown`.
constexpr Traits Lost = 1 << 12;
constexpr Traits Position = Thread | Block;
/// Not the same throughout one launch.
constexpr Traits Varying = Position | DeviceCounter;
constexpr Traits Unreadable = Loaded | Unknown;
} // namespace trait

struct ExprNode {
  Op op;
  Traits traits;
  /// Creation order, which sorts operands.
  unsigned id;
  /// Nodes in the expression if it were a tree, up to a cap.
  unsigned weight;
  /// Of its shape: the operation, the constant, the symbol, the operands and the coefficients.
  unsigned hash;
  int64_t constant;
  Interval range;
  Interval usualRange;
  const Symbol *symbol;
  llvm::ArrayRef<Expr> operands;
  llvm::ArrayRef<int64_t> coefficients;

  /// `!condition`, once it has been asked for.
  mutable const ExprNode *negation;

  /// The one node of this shape. Does not simplify.
  static const ExprNode *get(Op op, llvm::ArrayRef<Expr> operands,
                             llvm::ArrayRef<int64_t> coefficients = {}, int64_t constant = 0,
                             const Symbol *symbol = nullptr);

  /// Tells nodes apart by their shape.
  struct Shape : llvm::DenseMapInfo<const ExprNode *> {
    using DenseMapInfo::isEqual;
    static unsigned getHashValue(const ExprNode *node) { return node->hash; }
    static unsigned getHashValue(const ExprNode &node) { return node.hash; }
    static bool isEqual(const ExprNode &wanted, const ExprNode *node);
  };
};

class Expr {
public:
  /// No expression: see `exists`.
  Expr() = default;
  Expr(int64_t constant);
  Expr(int constant) : Expr(int64_t{constant}) {}
  explicit Expr(const ExprNode *node) : node(node) {}

  bool exists() const { return node != nullptr; }
  const ExprNode *get() const { return node; }
  Op op() const { return node->op; }
  unsigned id() const { return node->id; }
  Interval range() const { return node->range; }
  /// For the inputs that a witness may have. Nothing may be proved or simplified by it.
  Interval usualRange() const { return node->usualRange; }
  Traits traits() const { return node->traits; }
  bool has(Traits any) const { return (node->traits & any) != 0; }
  llvm::ArrayRef<Expr> operands() const { return node->operands; }
  Expr operand(unsigned index) const { return node->operands[index]; }
  /// Null unless this is a symbol.
  const Symbol *symbol() const { return node->symbol; }

  bool isConstant() const { return node->op == Op::Sum && node->operands.empty(); }
  bool is(int64_t value) const { return isConstant() && node->constant == value; }
  std::optional<int64_t> constant() const {
    return isConstant() ? std::optional(node->constant) : std::nullopt;
  }
  bool isCondition() const { return node->op >= Op::IsNegative; }
  /// What is added to the terms, when this is read as a sum.
  int64_t constantPart() const { return node->constant; }

  /// Identity, which is also equality of form. `equal` builds the comparison.
  bool operator==(const Expr &) const = default;

private:
  const ExprNode *node = nullptr;
};

/// The order of creation, in which operands are sorted.
inline bool isOlder(Expr a, Expr b) { return a.id() < b.id(); }

/// A size of a tensor, which has 64 bits however small it is.
struct TensorExtent {
  enum class Kind { Count, FirstSide, OtherSide };

  Kind kind = Kind::Count;
  /// Empty when the source has no name for it.
  std::string tensor;

  bool isSideOf(const std::optional<TensorExtent> &count) const {
    return kind != Kind::Count && count && count->kind == Kind::Count && !tensor.empty() &&
           count->tensor == tensor;
  }
};

struct Symbol {
  enum class Kind {
    Input,          ///< The program's user or caller chooses it.
    DeviceProperty, ///< An input that the device chooses.
    ThreadIndex,
    BlockIndex,
    DeviceCounter, ///< Iterations that a kernel's loop has finished.
    HostCounter,
    Loaded,  ///< Read from memory whose contents are not tracked.
    Unknown, ///< Not modelled. No finding may rest on it.
    Lost,    ///< An unknown that is a field, or an answer, of an object that was not followed.
  };

  Kind kind = Kind::Input;
  /// Empty when the source has no name for it.
  std::string name;
  Interval range;
  /// Of a position.
  unsigned axis = 0;
  /// What a loaded or unknown value was computed from.
  llvm::SmallVector<Expr, 2> sources;
  /// The value that a witness should try first.
  std::optional<int64_t> typical;
  /// An input that was counted in the data, and so may be bounded by the data's size.
  bool isCounted = false;
  std::optional<TensorExtent> extent;
  /// Why a loaded, unknown or lost value is not known. Null for the other kinds.
  const Origin *origin = nullptr;
  /// The part of an input's `range` that a witness keeps to, if it is not all of it.
  std::optional<Interval> usualRange;
  /// An input that a class keeps, which may hold it to rules of its own.
  bool isState = false;
};

/// Witnesses keep inputs and element counts below this.
constexpr int64_t LargestInput = int64_t{1} << 30;
/// The range of an input of 64 bits, which only `index-overflow` explores.
constexpr int64_t LargestWideInput = int64_t{1} << 38;

/// A new symbol, distinct from all others. It is a fatal error if it lacks its `origin`.
Expr makeSymbol(Symbol symbol);
Expr makeInput(std::string name, Interval range = {0, LargestInput});
/// An input of a type with these `values`, which witnesses keep small and at `least`.
Expr makeInputOfType(std::string name, Interval values, int64_t least = 0);
Expr makeCount(Interval values = {0, LargestInput}, int64_t least = 0);
Expr makeUnknown(const Origin *origin, llvm::ArrayRef<Expr> sources = {}, Interval range = {});
/// Gives a symbol that has no name the name of the variable that it is stored in.
void nameIfAnonymous(Expr symbol, llvm::StringRef name);

struct Term {
  int64_t coefficient;
  Expr atom;
};
/// Any expression as a sum, less its `constantPart`.
llvm::SmallVector<Term, 8> termsOf(Expr sum);
/// The same, with its constant as a multiple of the atom 1.
llvm::SmallVector<Term, 8> monomialsOf(Expr sum);
Expr sumOf(llvm::ArrayRef<Term> terms, int64_t constant = 0);
llvm::SmallVector<Expr, 4> factorsOf(Expr atom);
/// The factor of `symbol` in the terms of `sum` that are a multiple of it.
Expr coefficientOf(Expr sum, Expr symbol);

Expr operator+(Expr a, Expr b);
Expr operator-(Expr a, Expr b);
Expr operator-(Expr a);
Expr operator*(Expr a, Expr b);
Expr operator/(Expr a, Expr b);
Expr operator%(Expr a, Expr b);
Expr operator&(Expr a, Expr b);
Expr operator|(Expr a, Expr b);
Expr operator^(Expr a, Expr b);
Expr operator<<(Expr a, Expr bits);
Expr operator>>(Expr a, Expr bits);
/// The least `bits`, from 0 up, for which `1 << bits` is at least `a`.
Expr logarithm(Expr a);
Expr minimum(Expr a, Expr b);
Expr maximum(Expr a, Expr b);
Expr select(Expr condition, Expr whenTrue, Expr whenFalse);
/// `a*b - c*d`, with no node for either product: nodes are kept until the arena ends.
Expr differenceOfProducts(Expr a, Expr b, Expr c, Expr d);
/// The sum of the quotients of those terms of `a` that `divisor` divides.
Expr termwiseQuotient(Expr a, Term divisor);
/// `a / b` when `b` divides every term of `a` as a polynomial.
std::optional<Expr> exactQuotient(Expr a, Expr b);

Expr operator<(Expr a, Expr b);
inline Expr operator>(Expr a, Expr b) { return b < a; }
inline Expr operator<=(Expr a, Expr b) { return a < b + 1; }
inline Expr operator>=(Expr a, Expr b) { return b <= a; }
Expr equal(Expr a, Expr b);
/// `a != 0`
Expr truthOf(Expr a);
Expr operator!(Expr a);
Expr allOf(llvm::ArrayRef<Expr> conditions);
Expr anyOf(llvm::ArrayRef<Expr> conditions);
inline Expr operator&&(Expr a, Expr b) { return allOf({a, b}); }
inline Expr operator||(Expr a, Expr b) { return anyOf({a, b}); }
/// The conditions that all have to hold; none for `true`.
llvm::SmallVector<Expr, 8> conjunctsOf(Expr condition);

/// What `node`'s operation yields on operands in these ranges.
Interval rangeOf(const ExprNode &node, llvm::ArrayRef<Interval> operands);

} // namespace dcu

template <> struct llvm::DenseMapInfo<dcu::Expr> {
  using Pointer = DenseMapInfo<const dcu::ExprNode *>;
  static dcu::Expr getEmptyKey() { return dcu::Expr(Pointer::getEmptyKey()); }
  static dcu::Expr getTombstoneKey() { return dcu::Expr(Pointer::getTombstoneKey()); }
  static unsigned getHashValue(dcu::Expr expr) { return Pointer::getHashValue(expr.get()); }
  static bool isEqual(dcu::Expr a, dcu::Expr b) { return a == b; }
};
