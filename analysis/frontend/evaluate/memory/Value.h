#pragma once

// What the evaluator knows about a C++ object. Values are small, immutable and cheap to copy;
// their parts live in a `Scratch`. An lvalue is the value of a pointer to it.

#include "analysis/frontend/evaluate/memory/Scratch.h"
#include "analysis/model/Buffer.h"
#include "analysis/model/Derivation.h"

#include "clang/AST/TypeBase.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/iterator.h"

namespace clang {
class CXXRecordDecl;
class FieldDecl;
class FunctionDecl;
} // namespace clang

namespace dcu {

struct Aggregate;

/// Selects a field, or else an element.
struct Key {
  const clang::FieldDecl *field = nullptr;
  Expr index;

  bool operator==(const Key &) const = default;
};

/// A variable, or a part of one.
struct Location {
  /// Null for a whole variable.
  const Location *parent = nullptr;
  Key key;
  /// Cells from 0 up are on the stack; those below 0 live as long as the program.
  int cell = 0;
  llvm::StringRef name;
  /// For an element: the array's length (0 if not known) and the element's size. A declared
  /// variable has its size too.
  int64_t length = 0;
  int64_t elementBytes = 0;
  /// A whole variable that stands for an object which other names may reach too, and so keeps
  /// nothing that is written to it.
  bool isForeign = false;

  const Location *field(const clang::FieldDecl *declaration) const;
  const Location *element(Expr index, int64_t length = 0, int64_t elementBytes = 0) const;
  bool isElement() const { return parent && !key.field; }
};

/// What a value was computed from, apart from its number.
struct Marks {
  /// The timeline position of the clock read that it holds, with the sign that it has here.
  int clockRead = -1;
  /// The position of the ballot that it holds, among the wave operations.
  int ballot = -1;
  /// That of the shuffle whose result it is, as yet untouched.
  int shuffle = -1;
  int8_t clockSign = 1;
  bool fromArgument = false;
  /// A bit for each axis whose block index went into it as 0, as the launch has one thread there.
  uint8_t idleAxes = 0;
  /// Some path to here has given its variable no value.
  bool mayBeUnset = false;
  /// An unknown pointer that is an offset from null on every path.
  bool isOffNull = false;
  /// The size of `T`, if it is a `T *` of a template that was given a pointer of a known type.
  uint16_t unit = 0;
  /// The definition of a named constant that went into it.
  const Place *constant = nullptr;
  /// The last 32-bit multiplication or narrowing that went into it.
  const clang::Expr *narrowedAt = nullptr;
  /// Numbers do not wrap here. If this exists, the machine has the same number only where it holds.
  Expr fits;

  bool holdsClock() const { return clockRead >= 0; }
};

/// The integers on either side of a real number; they are equal if it is whole.
struct Rounded {
  Expr floor;
  Expr ceiling;
  /// Otherwise it is a NaN, and the two mean nothing.
  Expr isNumber;
};

struct Callee {
  Expr condition;
  const clang::FunctionDecl *function;
  /// See `Launch::templateNumbers`.
  std::vector<Expr> templateNumbers{};
};

struct Value {
  enum class Kind : uint8_t {
    Undefined, ///< Never assigned. Merges to whatever the other path has.
    Opaque,    ///< `number`, if it exists, stands for what it depends on.
    Integer,
    Real,    ///< Exactly `number / denominator`. Only the host has these.
    Pointer, ///< `number` bytes into `buffer`; null without one.
    Address, ///< Of `location`.
    Record,  ///< A struct, an array or a closure.
    Function,
  };

  Kind kind = Kind::Undefined;
  Expr number;
  Expr denominator;
  const Derivation *derivation = nullptr;
  const Buffer *buffer = nullptr;
  const Location *location = nullptr;
  const Aggregate *aggregate = nullptr;
  const std::vector<Callee> *callees = nullptr;
  /// Why it is `Opaque`.
  const Origin *origin = nullptr;
  /// The variables that an `Opaque` pointer is known to perhaps point into.
  const std::vector<const Location *> *targets = nullptr;
  /// Of an `Opaque` real, in a kernel that converts reals to integers.
  const Rounded *rounded = nullptr;
  /// When a pointer or an address is null instead. Does not exist if it never is.
  Expr nullIf;
  Marks marks;

  static Value opaque(const Origin *origin, Expr dependency = {}) {
    return {.kind = Kind::Opaque, .number = dependency, .origin = origin};
  }
  static Value integer(Expr number) { return {Kind::Integer, number}; }
  static Value constant(const llvm::APSInt &number);
  static Value real(Expr numerator, Expr denominator) {
    return {Kind::Real, numerator, denominator};
  }
  static Value pointer(const Buffer *buffer, Expr offset = 0) {
    return {.kind = Kind::Pointer, .number = offset, .buffer = buffer};
  }
  static Value address(const Location *location) {
    return {.kind = Kind::Address, .location = location};
  }
  static Value record(Aggregate aggregate);
  static Value function(std::vector<Callee> callees);

  bool is(Kind wanted) const { return kind == wanted; }
  bool isNull() const { return is(Kind::Pointer) && !buffer; }
  bool pointsIntoBuffer() const { return is(Kind::Pointer) && buffer; }
  /// The integer, or an unknown that depends on what this does.
  Expr asInteger() const;
  /// Why what is made of this is unknown: for this value's own reason, or else for `reason`, here.
  const Origin *originOr(Reason reason) const;
};

/// PTX takes such a pointer as a number, so an integer may hold it.
inline bool isSharedAddress(const Value &value) {
  return value.pointsIntoBuffer() && value.buffer->isShared() && !value.nullIf.exists();
}

inline bool isExact(const Value &value) {
  return value.is(Value::Kind::Integer) || value.is(Value::Kind::Real);
}

/// The written members of a record, in the order of their last writes. Copies share one log of
/// writes, and each sees as much of it as there was, so setting one field does not copy the others.
class Members {
public:
  using Member = std::pair<Key, Value>;

  Members() = default;
  Members(std::initializer_list<Member> members) {
    for (const auto &[key, value] : members)
      set(key, value);
  }

  /// Null if it has not been written.
  const Value *find(Key key) const;
  void set(Key key, const Value &value);
  /// The same with a member of another record, which both then have.
  void share(const Member &member);
  bool empty() const { return length == 0; }
  size_t size() const { return all().size(); }
  using Iterator = llvm::pointee_iterator<const Member *const *>;
  Iterator begin() const { return all().begin(); }
  Iterator end() const { return all().end(); }

private:
  struct Log;
  llvm::ArrayRef<const Member *> all() const;

  Log *log = nullptr;
  size_t length = 0;
  mutable const std::vector<const Member *> *listed = nullptr;
};

/// Supplies the members of a record that nothing has written.
struct Supply {
  enum class Kind { Zero, Input, Loaded, Unknown };

  static Supply zero() { return Supply(Kind::Zero, nullptr); }
  static Supply input(std::string name = {}) {
    return Supply(Kind::Input, nullptr, std::move(name));
  }
  static Supply elementsOf(const Buffer &buffer) {
    Supply elements = input(buffer.name);
    elements.keyStep = std::max<int64_t>(buffer.elementBytes, 1);
    return elements;
  }
  static Supply loaded(const Origin *origin, std::string name, Expr address) {
    return Supply(Kind::Loaded, origin, std::move(name), address);
  }
  static Supply unknown(const Origin *origin, Expr dependency = {}, std::string name = {}) {
    return Supply(Kind::Unknown, origin, std::move(name), dependency);
  }
  /// The same source of values, which has supplied nothing yet.
  Supply renamed(std::string newName) const;

  Kind kind;
  /// Null for zeros and inputs.
  const Origin *origin;
  std::string name;
  Expr dependency;
  bool fromArgument = false;
  /// It is an element at an index that is not constant. Its pointers and handles may be those of
  /// any other element, so only its numbers are supplied.
  bool isAnyElement = false;
  /// Its element 0 is called `name[0]`, where that of a pointer goes by the pointer's name.
  bool isArray = false;
  /// The keys of a buffer's elements are byte offsets, so many apart.
  int64_t keyStep = 1;
  /// What was supplied before, so that a second read agrees with the first.
  Members supplied;
  llvm::StringMap<Value> methodResults;

private:
  explicit Supply(Kind kind, const Origin *origin, std::string name = {}, Expr dependency = {})
      : kind(kind), origin(origin), name(std::move(name)), dependency(dependency) {}
};

struct Aggregate {
  Members members;
  /// Without one, other members are undefined.
  Supply *supply = nullptr;
  const clang::CXXRecordDecl *closure = nullptr;
};

/// A value of `type` about which only its source is known.
Value freshValue(const clang::ASTContext &context, clang::QualType type, Supply supply);

/// `type` is that of the member; it may be null if that is a record or an array.
Value memberOf(const clang::ASTContext &context, const Value &record, Key key,
               clang::QualType type);
Value withMember(const Value &record, Key key, const Value &member);
/// Whether it is a record of inputs that nothing has written to.
bool isFilledWithInput(const Value &value);
/// Whether it is an integer other than 0, or one has been written to a member.
bool holdsIntegers(const Value &value);
/// The field called `name`, if it has been written.
Value fieldNamed(const Value &record, llvm::StringRef name);

/// Why what is made of both is unknown: see `Value::originOr`.
const Origin *jointOrigin(const Value &a, const Value &b, Reason reason);
/// Something that depends on all that `a` and `b` do.
Expr jointDependency(Expr a, Expr b);
/// Both conditions, where one that does not exist always holds.
Expr jointFit(Expr a, Expr b);
Marks jointMarks(const Marks &a, const Marks &b);
/// A leaf if the value has no history.
const Derivation *derivationOf(const Value &value);

bool isSame(const Value &a, const Value &b);
Value merge(Expr condition, const Value &whenTrue, const Value &whenFalse);
Value mapNumbers(const Value &value, llvm::function_ref<Expr(Expr)> map);

} // namespace dcu
