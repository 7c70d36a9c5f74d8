#pragma once

// The symbolic evaluator that host and device code share. It runs a function once over all of its
// paths, inlining calls, and tells a subclass about what matters on that side: memory accesses in
// a kernel, runtime calls on the host.
//
// Not modelled, and so unknown: the contents of device memory, floating-point arithmetic other
// than the host's exact quotients, recursion, virtual calls, exceptions that are caught, and the
// second and later rounds of a loop made with `goto`.

#include "analysis/frontend/evaluate/SourceIndex.h"
#include "analysis/frontend/evaluate/State.h"
#include "analysis/frontend/evaluate/Types.h"
#include "analysis/model/Arena.h"
#include "analysis/model/ExprWalk.h"
#include "analysis/model/KernelRun.h"
#include "analysis/model/Target.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

namespace dcu {

struct LoopShape;

/// A call with its arguments evaluated.
struct Call {
  struct Operand {
    const clang::Expr *expr = nullptr;
    /// The address, if it is passed by reference.
    Value value;
    bool byReference = false;
    /// The callee may write to what is referred or pointed to.
    bool isWritable = false;
  };

  const clang::Expr *expr = nullptr;
  /// Null if it is not known.
  const clang::FunctionDecl *callee = nullptr;
  llvm::StringRef name;
  /// The object of a method call, by reference.
  std::optional<Operand> self;
  llvm::SmallVector<Operand, 6> arguments;
  /// Where a call without an `expr` is, if it is in another file.
  const Site *site = nullptr;
};

class Evaluator {
public:
  Evaluator(SourceIndex &index, const Target &target, bool onDevice);
  virtual ~Evaluator() = default;

  bool ranOutOfSteps() const { return steps > MaxSteps; }
  unsigned stepsTaken() const { return steps; }
  bool hasEntered(const clang::FunctionDecl &function) const { return entered.contains(&function); }
  /// Where code was met that the compiler could not read; null if there was none.
  const Place *unreadCode() const { return firstUnread; }

protected:
  /// Expressions evaluated for one host function or one launch.
  static constexpr unsigned MaxSteps = 400000;
  static constexpr unsigned MaxCallDepth = 24;
  static constexpr unsigned MaxExpressionDepth = 1500;

  struct Exit {
    State state;
    Value result;
  };

  struct Frame {
    const clang::FunctionDecl *function = nullptr;
    Frame *caller = nullptr;
    unsigned depth = 0;
    const Site *callSite = nullptr;
    bool isUserCode = true;
    Value self;
    /// The address of each variable; for a reference, of what it refers to.
    llvm::SmallDenseMap<const clang::ValueDecl *, Value, 16> variables{};
    /// The variables in scope, in order.
    std::vector<const clang::VarDecl *> declared;
    std::vector<Exit> returns;
    llvm::SmallDenseMap<const clang::LabelDecl *, std::vector<State>, 1> gotos{};
    std::vector<State> *breaks = nullptr;
    std::vector<State> *continues = nullptr;
    /// The statement of the innermost block that is being run.
    const clang::Stmt *statement = nullptr;
    /// Jumps that stay inside this function or return from it.
    unsigned ownJumps = 0;
  };

  /// How much a subclass has recorded, by kind of record.
  using Checkpoint = llvm::SmallVector<size_t, 10>;

  // What differs between the host and the device.
  virtual Value loadFromBuffer(const Value &pointer, clang::QualType type,
                               const clang::Expr &at) = 0;
  virtual void storeToBuffer(const Value &pointer, const Value &value, clang::QualType type,
                             const clang::Expr &at) = 0;
  virtual Value fieldInBuffer(const Value &pointer, const clang::FieldDecl &field,
                              const clang::Expr &at) = 0;
  /// The address of a variable that is neither local nor constant.
  virtual Value staticAddress(const clang::VarDecl &variable) = 0;
  /// A value of this side's own, such as `threadIdx.x`.
  virtual std::optional<Value> builtinValue(const clang::Expr &) { return std::nullopt; }
  /// The result, if the callee is one that this side models.
  virtual std::optional<Value> callModelled(const Call &call) = 0;
  virtual bool isWorthInlining(const Call &, const clang::FunctionDecl &) { return true; }
  virtual void noteOpaqueCall(const Call &call) = 0;
  virtual void launch(const clang::CUDAKernelCallExpr &) {}
  /// The current path ends the program.
  virtual void abortPath() = 0;
  /// Unreadable code that uses `touched` may have ended the current path.
  virtual void mayHaveStopped(llvm::ArrayRef<Expr> touched) = 0;
  /// A value of `type` that the program's data decides, such as a count of lines in a file.
  virtual Value fromData(clang::QualType type, Expr dependency) {
    return unknownOf(type, dependency);
  }
  virtual Expr settle(Expr condition) { return condition; }
  /// `value` as the variable `name` gets it.
  virtual Value named(Value value, llvm::StringRef, const Place *) { return value; }
  virtual void noteDeclaration(const clang::DeclStmt &) {}
  virtual void noteArrayAccess(const Location &, bool, const clang::Expr &) {}
  virtual void noteIndex(const Value &, const clang::Expr &) {}
  virtual void noteRemainder(const Value &, const Value &, const Value &) {}
  virtual void noteConversion(Value &, clang::QualType, clang::QualType, const clang::Expr &) {}
  /// A shift that is done in 32 bits.
  virtual void noteNarrowShift(Expr, const clang::Expr &) {}
  virtual void noteInterval(int, int) {}
  virtual void noteBranch(const Branch &) {}
  virtual void noteLoop(Expr, const Checkpoint &) {}
  virtual void noteLoopStart(const Derivation &) {}
  virtual void forgetBuffer(const Buffer &) {}
  virtual Checkpoint checkpoint() const = 0;
  virtual void rollBack(const Checkpoint &to) = 0;
  /// Adds `condition` to the guard of all that was recorded since.
  virtual void restrictSince(const Checkpoint &since, Expr condition) = 0;

  // Expressions.cpp
  Value evaluate(const clang::Expr *expr);
  /// The address of an lvalue, or of a temporary that holds any other value.
  Value addressOf(const clang::Expr *expr);
  Expr conditionOf(const clang::Expr *expr, Marks *marks = nullptr);
  Expr truth(const Value &value);

  // Arithmetic.cpp
  Value arithmetic(clang::BinaryOperatorKind op, const Value &left, const Value &right,
                   clang::QualType type, const clang::Expr &at);
  Value convert(Value value, clang::QualType from, clang::QualType to, const clang::Expr &at);
  Value advance(const Value &pointer, const Value &count, clang::QualType element);
  Value derived(Derivation::Kind kind, Expr number, const Value &left, const Value &right) const;

  // Variables.cpp
  Value load(const Value &address, clang::QualType type, const clang::Expr &at);
  void store(const Value &address, const Value &value, clang::QualType type, const clang::Expr &at);
  Value fieldAddress(const Value &object, const clang::FieldDecl &field, const clang::Expr &at);
  Value newVariable(const Value &value, llvm::StringRef name = {});
  Value newStatic(const Value &value, llvm::StringRef name);
  Value declarationAddress(const clang::ValueDecl &declaration);
  /// Makes what `pointer` points to unknown.
  void forget(const Value &pointer);
  Value unknownOf(clang::QualType type, Expr dependency = {});
  const Site *siteOf(clang::SourceRange range, llvm::StringRef callee = {});

  // Construction.cpp
  Value initialValue(const clang::Expr *initializer, clang::QualType type);
  Value dim3Of(clang::QualType type, llvm::ArrayRef<Value> sizes);

  // Calls.cpp
  /// The operand's value, loaded if it is passed by reference.
  Value valueOf(const Call::Operand &operand);
  Value inlineCall(const Call &call, const clang::FunctionDecl &definition);
  /// Calls a closure or a function pointer that was handed to a library.
  std::optional<Value> callBack(const Value &callable, Call call);
  Call::Operand operandFor(const clang::Expr *expr, clang::QualType parameter);

  // Statements.cpp
  /// Runs `whenTrue` and `whenFalse` on the two sides of `condition`, and joins the results.
  Value fork(Expr condition, llvm::function_ref<Value()> whenTrue,
             llvm::function_ref<Value()> whenFalse);
  /// Ends the current path, for the rest of the function or else for good.
  void leave(bool forGood = false);
  /// Notes that some threads or paths have left.
  void countJump(bool forGood);

  SourceIndex &index;
  clang::ASTContext &context;
  const Target &target;
  std::deque<Value> initialStatics;
  State state;
  Frame outermost;
  Frame *frame = &outermost;
  /// On the device, an unknown that may differ from thread to thread.
  Expr anyThread;
  /// Running counts, from which a branch's arms get theirs.
  unsigned work = 0;
  unsigned constantStores = 0;

private:
  // Expressions.cpp
  Value evaluateRValue(const clang::Expr &expr);
  Value evaluateLValue(const clang::Expr &expr);
  Value evaluateLiteral(const clang::Expr &expr);
  Value evaluateCast(const clang::CastExpr &cast);
  Value reinterpret(const Value &pointer, clang::QualType from, clang::QualType to);
  Value decay(const Value &array, clang::QualType type);
  Value evaluateUnary(clang::UnaryOperatorKind op, const clang::Expr *operand,
                      const clang::Expr &at);
  Value evaluateBinary(clang::BinaryOperatorKind op, const clang::Expr *left,
                       const clang::Expr *right, const clang::Expr &at);
  Value evaluateLogical(bool isAnd, const clang::Expr *left, const clang::Expr *right);
  Value evaluateChoice(const clang::ConditionalOperator &choice, bool wantAddress);
  Value evaluateUnread(const clang::Expr &expr);
  /// These return the address of what they changed, and put its earlier value in `before`.
  Value assign(clang::BinaryOperatorKind op, const clang::Expr *left, const clang::Expr *right,
               const clang::Expr &at);
  Value increment(const clang::Expr *operand, int amount, const clang::Expr &at, Value &before);
  Value elementAddress(const clang::Expr *base, const clang::Expr *subscript);
  Value memberAddress(const clang::MemberExpr &member);

  // Arithmetic.cpp
  Value integerArithmetic(clang::BinaryOperatorKind op, const Value &left, const Value &right,
                          clang::QualType type, const clang::Expr &at);
  Value realArithmetic(clang::BinaryOperatorKind op, const Value &left, const Value &right,
                       const clang::Expr &at);
  Value pointerArithmetic(clang::BinaryOperatorKind op, const Value &left, const Value &right,
                          clang::QualType type);
  /// `(uintptr_t)pointer + bytes` as a pointer. Empty, with nothing evaluated, for any other form.
  std::optional<Value> evaluateByteAddress(const clang::Expr &integer);
  Expr isNonNullPointer(const Value &pointer);
  Marks marksAfter(clang::BinaryOperatorKind op, const Value &left, const Value &right);
  llvm::StringRef roundedUpText(const clang::Expr &division, Expr divisor) const;
  Value roundReal(const Value &real, Derivation::Kind direction) const;

  // Variables.cpp

  std::optional<Value> constantValue(const clang::VarDecl &variable);
  /// What the host reads at `at`, if that is an integer field of an object that is not tracked.
  std::optional<Value> lostField(clang::QualType type, const clang::Expr &at);
  void declare(const clang::VarDecl &variable);
  /// Runs the destructors of all but the first `count` variables in scope.
  void destroyDownTo(size_t count);
  void endScope(size_t count);
  void markUnread(clang::SourceRange range);
  void skipUnreadText(llvm::StringRef text, clang::SourceLocation at);

  // Construction.cpp
  Value construct(const clang::CXXConstructExpr &construction);
  Value evaluateList(llvm::ArrayRef<const clang::Expr *> items, clang::QualType type);
  Value evaluateLambda(const clang::LambdaExpr &lambda);
  Value evaluateNew(const clang::CXXNewExpr &allocation);
  void runInitializers(const clang::CXXConstructorDecl &constructor);

  // Calls.cpp: a call that returns a reference yields the address.
  Value evaluateCall(const clang::CallExpr &expr);
  Value evaluateDependentOperator(const clang::CXXOperatorCallExpr &expr);
  Call gatherCall(const clang::CallExpr &expr, const clang::FunctionDecl *callee);
  Value dispatch(Call &call);
  Value callLibrary(Call &call);
  Value callOpaque(const Call &call);
  /// Of a struct that a skipped function is given, only the fields that it writes become unknown.
  void forgetWhatIsWritten(const Call &call, const Call::Operand &operand);
  /// A statement such as `require(n % 64 == 0)` may be a check that stops the program.
  void doubtArguments(const Call &call, llvm::SmallVectorImpl<Expr> &integers);
  void fillOutputs(const Call &call);
  const clang::FunctionDecl *inlinableDefinition(const Call &call);
  void bindCaptures(const clang::CXXRecordDecl &closure, const clang::Expr &at);
  void bindParameters(const Call &call, const clang::FunctionDecl &definition);
  Value resultOf(const Call &call, const Value &value);

  // StandardLibrary.cpp
  std::optional<Value> callStandard(const Call &call);
  std::optional<Value> callMath(const Call &call);
  std::optional<Value> callChrono(const Call &call);

  // Containers.cpp
  std::optional<Value> constructLibraryObject(const Call &call, clang::QualType type);
  std::optional<Value> callLibraryMethod(const Call &call);
  std::optional<Value> callVectorMethod(const Call &call, const Value &vector);
  Value vectorOf(clang::QualType type, const Value &size, const clang::Expr &at);
  std::optional<Value> callAccessor(const Call &call, const Value &object);

  // Statements.cpp
  void execute(const clang::Stmt *statement);
  Value executeBlock(const clang::CompoundStmt &block);
  void executeIf(const clang::IfStmt &statement, std::optional<Branch> &branch);
  void executeSwitch(const clang::SwitchStmt &statement);
  void executeReturn(const clang::ReturnStmt &statement);
  void jumpTo(std::vector<State> *destination);
  Branch::Arm measureArm(Expr condition, llvm::function_ref<void()> run);

  // Loops.cpp
  class LoopRunner;
  void executeLoop(const clang::Stmt &loop);

  const bool onDevice;
  unsigned steps = 0;
  unsigned expressionDepth = 0;
  /// Counts jumps, so that a statement without any can restore the path that it began with.
  unsigned jumps = 0;
  /// The product of the trip counts of the loops being unrolled.
  unsigned unrolling = 1;
  const Place *firstUnread = nullptr;
  llvm::DenseSet<const clang::FunctionDecl *> entered;
  llvm::DenseMap<const clang::Decl *, Value> statics;
  llvm::DenseMap<const Buffer *, Expr> isNonNull;
  /// By call and source text, so that a second read gives the same until something is written.
  llvm::DenseMap<std::pair<const Site *, llvm::StringRef>, Expr> lostFields;
  llvm::DenseMap<const clang::Stmt *, const LoopShape *> loopShapes;
};

} // namespace dcu
