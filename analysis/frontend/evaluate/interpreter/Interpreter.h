#pragma once

// Runs a function once over all of its paths, by its syntax, and inlines what it calls. It knows no
// library by name and records nothing itself.
//
// Not modelled, and so unknown: the contents of device memory, floating-point arithmetic other
// than the host's exact quotients, the result of recursion, virtual calls, exceptions that are
// caught, and a `goto` into a block.

#include "analysis/frontend/evaluate/interpreter/AnyCall.h"
#include "analysis/frontend/evaluate/models/OpaqueCalls.h"
#include "analysis/frontend/evaluate/models/StandardLibrary.h"

namespace dcu {

struct LoopShape;

/// What the interpreter leaves to the host or the device.
class Side {
public:
  virtual ~Side() = default;

  /// The address of a variable that is neither local nor constant.
  virtual Value staticAddress(const clang::VarDecl &variable) = 0;
  /// That of an array of the device's whose size depends on a template's parameters.
  virtual Value openArray(const clang::VarDecl &, Expr /*bytes*/) { return {}; }
  /// Null if the call is to be inlined; else why not.
  virtual const Origin *objectionTo(const Call &, const clang::FunctionDecl &) { return nullptr; }
  /// A call of the user's function is not followed into its body.
  virtual void noteSkipped(const Call &) {}
  /// Code that is not followed has the function's address, and may call it now or later.
  virtual void noteLent(const clang::FunctionDecl &) {}
  /// The condition that stands for one which the program tests.
  virtual Expr settle(Expr condition) { return condition; }
};

class Interpreter : private Part {
public:
  Interpreter(const Tools &tools, CallModels &models, Side &side);

  Value inlineCall(const Call &call, const clang::FunctionDecl &definition);
  /// Runs the function on arguments that are unknown for the reason `origin`.
  void run(const AnyCall &call, const Origin *origin);
  Value evaluate(const clang::Expr *expr);
  Value initialValue(const clang::Expr *initializer, clang::QualType type);
  Value declarationAddress(const clang::ValueDecl &declaration);
  const llvm::SetVector<const clang::FunctionDecl *> &enteredFunctions() const { return entered; }
  bool hasEntered(const clang::FunctionDecl &function) const { return entered.contains(&function); }

private:
  // Expressions.cpp
  /// The address of an lvalue, or of a temporary that holds any other value.
  Value addressOf(const clang::Expr *expr);
  Expr conditionOf(const clang::Expr *expr, Marks *marks = nullptr);
  /// Null if there is budget left for the expression that has just been entered.
  const Origin *overBudget();
  Value evaluateRValue(const clang::Expr &expr);
  Value valueOfLValue(const clang::Expr &expr);
  Value evaluateLValue(const clang::Expr &expr);
  Value evaluateLiteral(const clang::Expr &expr);
  Value evaluateCast(const clang::CastExpr &cast);
  /// `(uintptr_t)pointer + bytes` as a pointer. Empty, with nothing evaluated, for any other form.
  std::optional<Value> evaluateByteAddress(const clang::Expr &integer);
  Value evaluateUnary(clang::UnaryOperatorKind op, const clang::Expr *operand,
                      const clang::Expr &at);
  Value evaluateBinary(clang::BinaryOperatorKind op, const clang::Expr *left,
                       const clang::Expr *right, const clang::Expr &at);
  Value evaluateLogical(bool isAnd, const clang::Expr *left, const clang::Expr *right);
  Value evaluateChoice(const clang::ConditionalOperator &choice, bool wantAddress);
  Value evaluateUnread(const clang::Expr &expr);
  /// These return the address of what they changed, and also give its new or its earlier value.
  Value assign(clang::BinaryOperatorKind op, const clang::Expr *left, const clang::Expr *right,
               const clang::Expr &at, Value &stored);
  Value increment(const clang::Expr *operand, int amount, const clang::Expr &at, Value &before);
  Value elementAddress(const clang::Expr *base, const clang::Expr *subscript);
  /// Empty, with nothing evaluated, unless it is an `UntypedElement` in device code.
  std::optional<Value> untypedElementAddress(const clang::Expr &expr);
  Value memberAddress(const clang::MemberExpr &member);

  // Variables.cpp
  Value templateOrBrokenValue(const clang::ValueDecl &declaration);
  std::optional<Value> constantValue(const clang::VarDecl &variable);
  void declare(const clang::VarDecl &variable);
  /// Runs the destructors of all but the first `count` variables in scope.
  void destroyDownTo(size_t count);
  void endScope(size_t count);
  const Origin *markUnread(clang::SourceRange range);
  /// A call that could not be read may take the variable by reference, and set it.
  void forgetIfBlank(const Value &address, const Origin *unread);
  void skipUnreadText(llvm::StringRef text, clang::SourceLocation at);

  // Templates.cpp
  Value templateConstant(clang::QualType type, llvm::StringRef name) const;
  /// If the compiler works out `value` and it is not short, a constant with the variable's name.
  Value asTemplateConstant(const Value &value, const clang::VarDecl &variable);
  std::optional<Value> dependentConstant(const clang::Expr &name);
  void gatherTemplateArguments(Call &call, const clang::OverloadExpr &name);
  /// See `onlyKernelNamedBy`.
  std::optional<Value> kernelNamedBy(const clang::OverloadExpr &name,
                                     std::optional<unsigned> parameters = {});
  void bindTemplateParameters(const Call &call, const clang::FunctionDecl &definition);
  void assumeCompiles(const clang::StaticAssertDecl &assertion);
  /// Also of a type that `hasOpenLength`.
  Expr bytesOf(clang::QualType type);

  // Construction.cpp
  Value construct(const clang::CXXConstructExpr &construction);
  Value evaluateList(llvm::ArrayRef<const clang::Expr *> items, clang::QualType type);
  Value evaluateLambda(const clang::LambdaExpr &lambda);
  /// `function` runs here with no call in the text, and is not followed. It may be null.
  void skipHidden(const clang::FunctionDecl *function);
  Value evaluateNew(const clang::CXXNewExpr &allocation);
  void runInitializers(const clang::CXXConstructorDecl &constructor);

  // Calls.cpp: a call that returns a reference yields the address.
  Value evaluateCall(const clang::CallExpr &expr);
  void evaluateLaunch(const clang::CUDAKernelCallExpr &expr);
  Value evaluateDependentOperator(const clang::CXXOperatorCallExpr &expr);
  Call::Operand operandFor(const clang::Expr *expr, clang::QualType parameter);
  Call gatherCall(const clang::CallExpr &expr, const clang::FunctionDecl *callee);
  Value dispatch(Call &call);
  Value callLibrary(Call &call);
  std::optional<Value> callBack(const Value &callable, Call call);
  /// If there is none, but the callee has a body, sets `call.notFollowed`.
  const clang::FunctionDecl *inlinableDefinition(Call &call);
  void bindCaptures(const clang::CXXRecordDecl &closure, const clang::Expr &at);
  void bindParameters(const Call &call, const clang::FunctionDecl &definition);

  // Statements.cpp
  void execute(const clang::Stmt *statement);
  Value executeBlock(const clang::CompoundStmt &block);
  /// `remaining` holds where no earlier arm of `branch` is taken.
  void executeIf(const clang::IfStmt &statement, std::optional<Branch> &branch, Expr remaining = 1);
  void executeSwitch(const clang::SwitchStmt &statement);
  void executeReturn(const clang::ReturnStmt &statement);
  void executeAssembly(const clang::GCCAsmStmt &statement);
  /// Runs `whenTrue` and `whenFalse` on the two sides of `condition`, and joins the results.
  Value fork(Expr condition, llvm::function_ref<Value()> whenTrue,
             llvm::function_ref<Value()> whenFalse);
  void jumpTo(std::vector<State> *destination);
  void arriveAt(const clang::LabelStmt &label);
  Branch::Arm measureArm(Expr condition, llvm::function_ref<void()> run);

  // Loops.cpp
  class LoopRunner;
  void executeLoop(const clang::Stmt &loop);
  /// Returns false, with nothing run, unless the `rest` of a block is one: see `shapeOfGotoLoop`.
  bool executeGotoLoop(llvm::ArrayRef<clang::Stmt *> rest);

  Memory &memory;
  Arithmetic &arithmetic;
  Effects &effects;
  CallModels &models;
  Side &side;
  StandardLibrary standard;
  OpaqueCalls opaque;

  unsigned expressionDepth = 0;
  /// The product of the trip counts of the loops being unrolled.
  unsigned unrolling = 1;
  llvm::SetVector<const clang::FunctionDecl *> entered;
  llvm::DenseMap<const clang::Decl *, Value> statics;
  /// By the values that they stand for, which several functions may work out.
  llvm::DenseMap<Expr, Value> templateConstants;
  llvm::StringMap<Value> undeclaredNames;
  llvm::DenseMap<const clang::Stmt *, const LoopShape *> loopShapes;
};

} // namespace dcu
