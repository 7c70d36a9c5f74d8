#pragma once

// What library calls do. Each family of models is a `NameTable` from qualified names to its
// functions, so a new API is a new row. A model may decline a call, which is then inlined or
// opaque.

#include "analysis/frontend/evaluate/interpreter/Arithmetic.h"
#include "analysis/frontend/evaluate/source/NameTable.h"

namespace dcu {

/// The models of one side, as the interpreter sees them.
class CallModels {
public:
  virtual ~CallModels() = default;

  /// The result, if the callee is modelled.
  virtual std::optional<Value> call(const Call &call) = 0;
  /// The object, if this constructor of a library's class is modelled.
  virtual std::optional<Value> construct(const Call &, clang::QualType) { return std::nullopt; }
  /// What a copy of `value` holds, which the library or the compiler makes.
  virtual Value copyOf(const Value &value, clang::QualType, const clang::Expr &) { return value; }
  /// A value of this side's own, such as `threadIdx.x`.
  virtual std::optional<Value> builtinValue(const clang::Expr &) { return std::nullopt; }
  /// What a field of a library's struct holds, whichever object it is in.
  virtual std::optional<Value> valueOfField(const clang::FieldDecl &) { return std::nullopt; }
  virtual void launch(const clang::CUDAKernelCallExpr &, const LaunchShape &,
                      llvm::ArrayRef<Value> /*arguments*/) {}
  /// `operands` are the outputs, which are unknown unless it sets them, and then the inputs.
  virtual void runAssembly(const clang::GCCAsmStmt &, llvm::MutableArrayRef<Value> /*operands*/) {}
  /// Where the elements of `container` are, whose class is not in view.
  virtual const Buffer *elementsOf(llvm::StringRef /*container*/, const Origin *) {
    return nullptr;
  }
  /// `call` is neither modelled nor followed. Assembly and unread text are calls with no `expr`.
  virtual void noteOpaque(const Call &call) = 0;
};

/// All that a model may act on.
struct Tools {
  Machine &machine;
  Memory &memory;
  Arithmetic &arithmetic;
  Effects &effects;
};

/// A family of models.
class ModelFamily : protected Part {
public:
  explicit ModelFamily(const Tools &tools)
      : Part(tools.machine), memory(tools.memory), arithmetic(tools.arithmetic),
        effects(tools.effects) {}

protected:
  using Result = std::optional<Value>;

  /// Undefined if the call has no such argument.
  Value argument(const Call &call, size_t position) {
    return position < call.arguments.size() ? memory.valueOf(call.arguments[position]) : Value{};
  }
  /// A library that forwards a number converts it where no cast shows.
  Value valueAs(const Call::Operand &operand, clang::QualType type) {
    const Value value = memory.valueOf(operand);
    const clang::QualType given = operand.expr->getType().getUnqualifiedType();
    return given->isArithmeticType() && type->isArithmeticType()
               ? arithmetic.convert(value, given, type, *operand.expr)
               : value;
  }
  /// Stores through the pointer that is argument `position`.
  void output(const Call &call, size_t position, const Value &value) {
    if (position < call.arguments.size())
      memory.store(argument(call, position), value, {}, *call.arguments[position].expr);
  }
  /// For what `call` yields or writes, beyond what its model says.
  static const Origin *originOf(const Call &call, Reason reason = Reason::CallOutOfView) {
    return call.notFollowed ? call.notFollowed : originHere(reason, call.qualifiedName);
  }
  Value unknownResult(const Call &call, Reason reason = Reason::CallOutOfView) {
    return machine.unknownOf(call.expr->getType(), originOf(call, reason));
  }

  Memory &memory;
  Arithmetic &arithmetic;
  Effects &effects;
};

} // namespace dcu
