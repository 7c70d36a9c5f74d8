// Execution of statements other than loops.

#include "analysis/frontend/evaluate/interpreter/Interpreter.h"
#include "analysis/frontend/evaluate/interpreter/Wrapping.h"
#include "analysis/frontend/evaluate/source/Launching.h"

#include "analysis/frontend/evaluate/memory/Paths.h"

#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dcu {
namespace {

using clang::Stmt;
using llvm::cast;
using llvm::dyn_cast;

/// The statement that `statement` only annotates.
const Stmt *bare(const Stmt *statement) {
  while (const auto *attributed = llvm::dyn_cast_or_null<clang::AttributedStmt>(statement))
    statement = attributed->getSubStmt();
  return statement;
}

/// The `if` of an `else if`, with or without braces around it.
const clang::IfStmt *chainedIf(const Stmt *elseBranch) {
  const auto *block = llvm::dyn_cast_or_null<clang::CompoundStmt>(elseBranch);
  return llvm::dyn_cast_or_null<clang::IfStmt>(block && block->size() == 1 ? block->body_front()
                                                                           : elseBranch);
}

bool endsInJump(const Stmt *statement) {
  if (const auto *block = dyn_cast<clang::CompoundStmt>(statement))
    return !block->body_empty() && endsInJump(block->body_back());
  return llvm::isa<clang::ReturnStmt, clang::ContinueStmt>(statement);
}

/// Whether evaluation would go on after `handler`.
bool mayResume(const clang::CXXCatchStmt &handler, bool isInRoot) {
  const Stmt *last = cast<clang::CompoundStmt>(handler.getHandlerBlock())->body_back();
  if (const auto *expr = llvm::dyn_cast_or_null<clang::Expr>(last))
    last = expr->IgnoreImplicit();
  const auto *call = llvm::dyn_cast_or_null<clang::CallExpr>(last);
  return !llvm::isa_and_present<clang::CXXThrowExpr>(last) &&
         !(isInRoot && llvm::isa_and_present<clang::ReturnStmt>(last)) &&
         !(call && call->getDirectCallee() && call->getDirectCallee()->isNoReturn());
}

/// Whether `assembly` does no more than make its own wave wait, or hold the compiler back.
bool onlySchedules(llvm::StringRef assembly) {
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::SplitString(assembly, lines, "\n;");
  return llvm::all_of(lines, [](llvm::StringRef line) {
    return isOneOf(llvm::getToken(line).first, {"", "s_waitcnt", "s_nop", "s_setprio", "s_sleep"});
  });
}

Expr matches(const clang::ASTContext &context, const clang::CaseStmt &label, Expr value) {
  const auto constant = [&](const clang::Expr *expr) {
    clang::Expr::EvalResult result;
    return !expr->isValueDependent() && expr->EvaluateAsInt(result, context)
               ? Value::constant(result.Val.getInt()).number
               : makeUnknown(originHere(Reason::NotInstantiated));
  };
  const Expr low = constant(label.getLHS());
  const clang::QualType type = label.getLHS()->getType();
  const unsigned bits = isInteger(type) ? context.getIntWidth(type) : 0;
  return label.getRHS() ? value >= low && value <= constant(label.getRHS())
                        : compareIn(bits, type->isUnsignedIntegerOrEnumerationType(), clang::BO_EQ,
                                    value, low);
}

/// After a syntax error, the parser drops tokens until it can go on. This gives the stretches of a
/// statement in which that can have happened, those in its inner blocks aside.
void forEachGap(const Stmt &statement,
                llvm::function_ref<void(clang::SourceLocation, clang::SourceLocation)> visit) {
  if (isa<clang::Expr, clang::CompoundStmt>(statement))
    return;
  clang::SourceLocation previousEnd;
  for (const Stmt *part : statement.children())
    if (part) {
      visit(previousEnd, part->getBeginLoc());
      forEachGap(*part, visit);
      previousEnd = part->getEndLoc();
    }
  visit(previousEnd, statement.getEndLoc());
}

} // namespace

void Interpreter::jumpTo(std::vector<State> *destination) {
  if (destination)
    destination->push_back(state);
  machine.leave();
}

void Interpreter::arriveAt(const clang::LabelStmt &label) {
  for (const State &arriving : std::exchange(frame->gotos[label.getDecl()], {}))
    state.join(arriving);
}

Value Interpreter::fork(Expr condition, llvm::function_ref<Value()> whenTrue,
                        llvm::function_ref<Value()> whenFalse) {
  const Expr path = state.path;
  const Expr truePath = path && condition;
  const Expr falsePath = path && !condition;
  if (truePath.is(0) || falsePath.is(0))
    return truePath.is(0) ? whenFalse() : whenTrue();

  const unsigned jumpsBefore = machine.jumps;
  State other = state;
  state.path = shortened(truePath);
  const Value first = whenTrue();
  std::swap(state, other);
  // Temporaries of the two sides must not share cells.
  state.popTo(std::max(state.stackSize(), other.stackSize()));
  state.path = shortened(falsePath);
  const Value second = whenFalse();

  Value result = other.isDead() ? second : first;
  if (!other.isDead() && !state.isDead())
    result = merge(condition, first, second);
  const Expr passed = other.isDead() ? !condition : condition;
  const bool isTest = other.isDead() != state.isDead();
  other.join(state);
  state = std::move(other);
  if (isTest && !machine.onDevice)
    state.settleChoices(passed);
  if (machine.jumps == jumpsBefore && !state.isDead())
    state.path = path;
  return result;
}

void Interpreter::execute(const Stmt *statement) {
  statement = bare(statement);
  if (!statement || machine.ranOutOfSteps())
    return;
  if (state.isDead() && !llvm::isa<clang::LabelStmt>(statement))
    return machine.ruleOut(statement);
  if (const auto *expr = dyn_cast<clang::Expr>(statement)) {
    // A discarded lvalue, such as the result of an assignment, is not read.
    if (expr->isGLValue() && !expr->isTypeDependent())
      addressOf(expr);
    else
      evaluate(expr);
    return;
  }
  const llvm::SaveAndRestore here(frame->node, statement);
  machine.reach(statement);
  switch (statement->getStmtClass()) {
  case Stmt::CompoundStmtClass:
    executeBlock(*cast<clang::CompoundStmt>(statement));
    break;
  case Stmt::DeclStmtClass:
    for (const clang::Decl *declaration : cast<clang::DeclStmt>(statement)->decls())
      if (const auto *variable = dyn_cast<clang::VarDecl>(declaration))
        declare(*variable);
      else if (const auto *assertion = dyn_cast<clang::StaticAssertDecl>(declaration))
        assumeCompiles(*assertion);
    break;
  case Stmt::IfStmtClass: {
    std::optional<Branch> branch;
    executeIf(*cast<clang::IfStmt>(statement), branch);
    if (branch)
      effects.noteBranch(*branch);
    break;
  }
  case Stmt::SwitchStmtClass:
    executeSwitch(*cast<clang::SwitchStmt>(statement));
    break;
  case Stmt::ForStmtClass:
  case Stmt::WhileStmtClass:
  case Stmt::DoStmtClass:
  case Stmt::CXXForRangeStmtClass:
    executeLoop(*statement);
    break;
  case Stmt::ReturnStmtClass:
    executeReturn(*cast<clang::ReturnStmt>(statement));
    break;
  case Stmt::BreakStmtClass:
    jumpTo(frame->breaks);
    break;
  case Stmt::ContinueStmtClass:
    jumpTo(frame->continues);
    break;
  case Stmt::GotoStmtClass:
    jumpTo(&frame->gotos[cast<clang::GotoStmt>(statement)->getLabel()]);
    break;
  case Stmt::IndirectGotoStmtClass:
    machine.skip(originHere(Reason::NotModelled, "a computed goto"));
    break;
  case Stmt::LabelStmtClass:
    arriveAt(*cast<clang::LabelStmt>(statement));
    execute(cast<clang::LabelStmt>(statement)->getSubStmt());
    break;
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    execute(cast<clang::SwitchCase>(statement)->getSubStmt());
    break;
  case Stmt::CXXTryStmtClass:
    execute(cast<clang::CXXTryStmt>(statement)->getTryBlock());
    for (const Stmt *handler : llvm::drop_begin(statement->children()))
      if (mayLaunch(index, handler))
        machine.skip(originHere(Reason::NotModelled, "a launch after a catch"));
      else if (mayResume(*cast<clang::CXXCatchStmt>(handler), frame->depth == 1))
        effects.noteGuess(originHere(Reason::NotModelled, "a launch after a catch"));
    break;
  case Stmt::GCCAsmStmtClass:
    executeAssembly(*cast<clang::GCCAsmStmt>(statement));
    break;
  default:
    break;
  }
}

Value Interpreter::executeBlock(const clang::CompoundStmt &block) {
  const size_t stackSize = state.stackSize();
  const size_t declared = frame->declared.size();
  const llvm::SaveAndRestore outerStatement(frame->statement);
  // After `if (c) { ...; return; }` the rest of the block is the other arm.
  std::vector<Branch> open;
  clang::SourceLocation previousEnd = block.getLBracLoc();
  const auto skipUnreadBetween = [&](clang::SourceLocation after, clang::SourceLocation before) {
    if (!index.hasErrors() || state.isDead())
      return;
    if (const std::string text = index.droppedCode().between(after, before); !text.empty())
      skipUnreadText(text, after);
  };
  const auto skipUnreadUpTo = [&](clang::SourceLocation next) {
    skipUnreadBetween(previousEnd, next);
  };

  Value last;
  for (clang::Stmt *const &statement : block.body()) {
    if (index.hasErrors()) {
      skipUnreadUpTo(statement->getBeginLoc());
      forEachGap(*statement, skipUnreadBetween);
      previousEnd = statement->getEndLoc();
    }
    if (executeGotoLoop({&statement, block.body_end()})) {
      previousEnd = block.body_back()->getEndLoc();
      break;
    }
    const auto *expr = dyn_cast<clang::Expr>(statement);
    frame->statement = expr ? expr->IgnoreImplicit() : statement;
    const auto *guard = dyn_cast<clang::IfStmt>(statement);
    std::optional<Branch> branch;
    if (guard && !guard->getElse() && endsInJump(guard->getThen()) && !state.isDead())
      executeIf(*guard, branch);
    else if (expr && statement == block.body_back() && !expr->isGLValue() && !state.isDead())
      last = evaluate(expr);
    else
      execute(statement);
    if (branch && branch->arms.size() == 2) {
      branch->arms.back().work -= machine.work;
      branch->arms.back().constantStores -= machine.constantStores;
      open.push_back(std::move(*branch));
    }
  }
  skipUnreadUpTo(block.getRBracLoc());
  for (Branch &branch : open) {
    branch.arms.back().work += machine.work;
    branch.arms.back().constantStores += machine.constantStores;
    effects.noteBranch(branch);
  }
  endScope(declared);
  state.popTo(stackSize);
  return last;
}

Branch::Arm Interpreter::measureArm(Expr condition, llvm::function_ref<void()> run) {
  const unsigned workBefore = machine.work;
  const unsigned storesBefore = machine.constantStores;
  run();
  return {condition, machine.work - workBefore, machine.constantStores - storesBefore};
}

void Interpreter::executeIf(const clang::IfStmt &statement, std::optional<Branch> &branch,
                            Expr remaining) {
  execute(statement.getInit());
  execute(statement.getConditionVariableDeclStmt());
  if (!statement.getCond())
    return;
  Marks marks;
  const Expr condition = conditionOf(statement.getCond(), &marks);
  const llvm::SaveAndRestore<const Stmt *> unbraced(frame->statement, nullptr);
  // Uniform conditions at the head of a chain do not belong to the branch that splits a wave.
  if (!branch && machine.onDevice && condition.has(trait::Thread))
    branch = Branch{{machine.siteOf({statement.getIfLoc(), statement.getRParenLoc()}), state.path}};
  const bool isRecorded = branch.has_value();
  if (isRecorded)
    branch->usesArgument |= marks.fromArgument;
  const auto runArm = [&](Expr taken, const Stmt *body) {
    const Branch::Arm arm = measureArm(remaining && taken, [&] { execute(body); });
    if (isRecorded)
      branch->arms.push_back(arm);
    return Value{};
  };
  const auto runElse = [&] {
    const clang::IfStmt *next = chainedIf(statement.getElse());
    if (!next || state.isDead())
      return runArm(!condition, statement.getElse());
    executeIf(*next, branch, isRecorded ? shortened(remaining && !condition) : 1);
    return Value{};
  };
  if (condition.isConstant())
    machine.ruleOut(condition.is(0) ? statement.getThen() : statement.getElse());
  fork(condition, [&] { return runArm(condition, statement.getThen()); }, runElse);
}

void Interpreter::executeSwitch(const clang::SwitchStmt &statement) {
  execute(statement.getInit());
  execute(statement.getConditionVariableDeclStmt());
  const Value subject = evaluate(statement.getCond());
  const Expr value = subject.asInteger();
  llvm::SmallDenseMap<const clang::SwitchCase *, Expr> conditions;
  llvm::SmallVector<Expr, 8> mismatches;
  bool hasDefault = false;
  for (const clang::SwitchCase *label = statement.getSwitchCaseList(); label;
       label = label->getNextSwitchCase()) {
    const auto *valued = dyn_cast<clang::CaseStmt>(label);
    hasDefault |= !valued;
    if (valued)
      mismatches.push_back(!(conditions[label] = side.settle(matches(context, *valued, value))));
  }
  const Expr noMatch = shortened(allOf(mismatches));

  const State entry = state;
  const size_t declared = frame->declared.size();
  const unsigned jumpsBefore = machine.jumps;
  const auto enter = [&](Expr condition) {
    State arriving = entry;
    arriving.path = entry.path && condition;
    arriving.join(state);
    state = std::move(arriving);
  };
  Branch branch{{machine.siteOf({statement.getSwitchLoc(), statement.getRParenLoc()}), entry.path}};
  branch.usesArgument = subject.marks.fromArgument;
  std::vector<State> breaks;
  const llvm::SaveAndRestore inSwitch(frame->breaks, &breaks);
  const llvm::SaveAndRestore outerStatement(frame->statement);
  const Stmt *body = statement.getBody();
  const auto *block = llvm::dyn_cast_or_null<clang::CompoundStmt>(body);
  state.path = 0;
  size_t labelsMet = 0;
  for (const Stmt *part : block ? llvm::ArrayRef<const Stmt *>(block->body_begin(), block->size())
                                : llvm::ArrayRef(body)) {
    Expr labels = 0;
    for (; llvm::isa_and_present<clang::SwitchCase>(part);
         part = cast<clang::SwitchCase>(part)->getSubStmt(), ++labelsMet)
      labels = labels || conditions.lookup_or(cast<clang::SwitchCase>(part), noMatch);
    if (!labels.is(0)) {
      enter(labels);
      branch.arms.push_back({labels});
    }
    frame->statement = part;
    const Branch::Arm done = measureArm(1, [&] { execute(part); });
    if (!branch.arms.empty()) {
      branch.arms.back().work += done.work;
      branch.arms.back().constantStores += done.constantStores;
    }
  }
  if (labelsMet != conditions.size() + hasDefault)
    machine.skip(originHere(Reason::NotModelled, "a case label inside another statement"));

  machine.jumps -= breaks.size();
  frame->ownJumps -= breaks.size();
  state.joinAll(std::move(breaks));
  if (!hasDefault) {
    State unmatched = entry;
    unmatched.path = entry.path && noMatch;
    state.join(unmatched);
    branch.arms.push_back({noMatch});
  }
  if (machine.jumps == jumpsBefore && !state.isDead())
    state.path = entry.path;
  endScope(declared);
  state.popTo(entry.stackSize());
  if (value.has(trait::Thread))
    effects.noteBranch(branch);
}

void Interpreter::executeAssembly(const clang::GCCAsmStmt &statement) {
  if (statement.getNumOutputs() == 0 && onlySchedules(statement.getAsmString()))
    return;
  if (isOneOf(llvm::StringRef(statement.getAsmString()).trim(" \t\n;"), {"trap", "s_trap 2"}))
    return effects.abortPath();
  const Origin *origin = originHere(Reason::InlineAssembly);
  llvm::SmallVector<Value, 8> operands;
  for (const clang::Expr *output : statement.outputs())
    operands.push_back(machine.unknownOf(output->getType(), origin));
  for (const clang::Expr *input : statement.inputs()) {
    // An operand in memory is not read before the instruction.
    const bool isInMemory = input->isGLValue() && !input->isTypeDependent();
    if (isInMemory)
      addressOf(input);
    operands.push_back(isInMemory ? Value{} : evaluate(input));
  }
  models.runAssembly(statement, operands);
  for (const auto [output, value] : llvm::zip(statement.outputs(), operands))
    memory.store(addressOf(output), value, output->getType(), *output);
  // PTX writes an address in brackets. AMD's has a pointer for an operand, or says that it uses
  // memory.
  const auto isPointer = [](const clang::Expr *input) { return input->getType()->isPointerType(); };
  bool usesMemory = llvm::any_of(statement.inputs(), isPointer) ||
                    llvm::StringRef(statement.getAsmString()).contains("[%");
  for (unsigned clobber = 0; clobber < statement.getNumClobbers(); ++clobber)
    usesMemory |= statement.getClobber(clobber) == "memory" && statement.getNumInputs() > 0;
  if (usesMemory)
    effects.noteUnresolved(Value::opaque(origin), statement);
  models.noteOpaque({.notFollowed = origin});
}

void Interpreter::executeReturn(const clang::ReturnStmt &statement) {
  Value result;
  if (const clang::Expr *expr = statement.getRetValue(); expr && frame->function)
    result = initialValue(expr, frame->function->getReturnType());
  destroyDownTo(0);
  if (state.isDead())
    return;
  frame->returns.push_back({state, result});
  machine.leave();
}

} // namespace dcu
