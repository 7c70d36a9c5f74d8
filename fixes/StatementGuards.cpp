#include "fixes/StatementGuards.h"

#include "fixes/Insertion.h"

#include "clang/AST/StmtCXX.h"

namespace dcu {
namespace {

using llvm::dyn_cast;
using llvm::isa;

/// Whether control can leave or enter `node` other than at its ends.
bool jumps(const clang::Stmt &node, bool isInLoop = false, bool isInSwitch = false) {
  if (isa<clang::ReturnStmt, clang::GotoStmt, clang::LabelStmt>(node) ||
      (isa<clang::ContinueStmt>(node) && !isInLoop) ||
      (isa<clang::SwitchCase>(node) && !isInSwitch) ||
      (isa<clang::BreakStmt>(node) && !isInLoop && !isInSwitch))
    return true;
  isInLoop |= isa<clang::ForStmt, clang::WhileStmt, clang::DoStmt, clang::CXXForRangeStmt>(node);
  isInSwitch |= isa<clang::SwitchStmt>(node);
  return !isa<clang::LambdaExpr>(node) &&
         llvm::any_of(node.children(), [&](const clang::Stmt *child) {
           return child && jumps(*child, isInLoop, isInSwitch);
         });
}

class Guarder {
public:
  Guarder(const Syntax &syntax, ThreadWork &work, const std::string &condition)
      : syntax(syntax), work(work), condition(condition) {}

  /// `isChosen` says that only threads in some positions get here.
  void visit(const clang::Stmt *statement, bool isChosen = false) {
    const Work own = work.of(statement);
    hasChosenThreads |= own.usesPosition && jumps(*statement);
    if (!own.accessesElement && !own.usesMissing)
      return;
    if (const auto *declarations = dyn_cast<clang::DeclStmt>(statement))
      return visitDeclarations(*declarations);
    // What a thread that was chosen by its position adds to a total, it adds for its block.
    const bool isForBlock = own.writesCommon && (own.usesPosition || isChosen || hasChosenThreads);
    const bool isPrivate = !isForBlock && !own.cooperates && !own.varies && !own.isDuty() &&
                           !own.limitsIndex && (isa<clang::Expr>(statement) || !own.usesPosition);
    if (isPrivate && !isa<clang::CompoundStmt>(statement) && !jumps(*statement) &&
        cover(*statement, putUnder(syntax, *statement, condition)))
      return work.skip(*statement);
    if (const auto *assignment = dyn_cast<clang::BinaryOperator>(statement);
        assignment && assignment->isAssignmentOp() && fillIn(*assignment->getRHS()))
      return doubtValueAt(*statement);
    const auto bodies = bodiesOf(*statement);
    // What tests the index against a limit has a plan of its own for the spare threads.
    Work head;
    for (const clang::Stmt *part : statement->children())
      if (!llvm::is_contained(bodies, part))
        head.add(work.of(part));
    for (const clang::Stmt *part : statement->children())
      if (!head.limitsIndex && llvm::is_contained(bodies, part))
        visit(part, isChosen || head.usesPosition);
      else if (work.of(part).usesMissing)
        doubtValueAt(*part);
  }

  Fix fix{"skip the accesses in the threads past the end"};
  std::vector<Place> covered;

private:
  void visitDeclarations(const clang::DeclStmt &statement) {
    for (const clang::Decl *declaration : statement.decls()) {
      const auto *variable = dyn_cast<clang::VarDecl>(declaration);
      const clang::Expr *value = variable ? variable->getInit() : nullptr;
      if (!value)
        continue;
      const clang::QualType type = variable->getType();
      const bool keepsType =
          !type->getContainedAutoType() || !syntax.context.isPromotableIntegerType(type);
      if (variable->getInitStyle() == clang::VarDecl::CInit && type->isArithmeticType() &&
          keepsType)
        fillIn(*value);
      if (const Work own = work.of(value);
          own.usesMissing && (own.cooperates || own.varies || own.isDuty()))
        doubtValueAt(*value);
    }
  }

  /// Gives spare threads 0 in place of a `value` that is loaded from their element.
  bool fillIn(const clang::Expr &value) {
    const Work own = work.of(&value);
    const clang::Expr &written = *value.IgnoreImplicit();
    if (!own.accessesElement || own.cooperates || own.varies || own.limitsIndex || own.isDuty() ||
        !written.getType()->isArithmeticType() || isa<clang::InitListExpr>(written) ||
        !cover(value, zeroUnless(syntax, value, condition)))
      return false;
    work.skip(value);
    return true;
  }

  bool cover(const clang::Stmt &node, const std::vector<Edit> &edits) {
    llvm::append_range(fix.edits, edits);
    if (!edits.empty())
      covered.push_back(syntax.placeOf(node.getSourceRange()));
    return !edits.empty();
  }

  void doubtValueAt(const clang::Stmt &node) {
    fix.doubt("those threads have no element, and the value that stands in for it is used at " +
              shortText(syntax.placeOf(node.getSourceRange())));
  }

  const Syntax &syntax;
  ThreadWork &work;
  const std::string &condition;
  /// Threads in some positions have left.
  bool hasChosenThreads = false;
};

} // namespace

std::optional<Fix> guardStatements(const Syntax &syntax, ThreadWork &work,
                                   const clang::FunctionDecl &kernel,
                                   llvm::ArrayRef<ThreadIndex> indices,
                                   llvm::ArrayRef<const clang::Stmt *> statements,
                                   const std::string &condition, const std::set<Place> &needed) {
  // Skipping a statement changes what others use, also earlier ones in a loop.
  std::optional<Guarder> guarder;
  for (std::vector<Place> before; !guarder || before != guarder->covered;) {
    if (guarder)
      before = guarder->covered;
    guarder.emplace(syntax, work, condition);
    for (const clang::Stmt *statement : statements)
      guarder->visit(statement);
  }
  const auto isCovered = [&](const Place &access) {
    return llvm::any_of(guarder->covered, [&](const Place &one) { return encloses(one, access); });
  };
  if (guarder->covered.empty() || !llvm::all_of(needed, isCovered))
    return std::nullopt;
  const llvm::ArrayRef<Word> words = syntax.words.in(kernel.getSourceRange());
  for (const auto [word, next] : llvm::zip(words, words.drop_front()))
    if (word.isHidden &&
        (work.isMissing(word.text) || (next.text != "==" && next.text.ends_with("=") &&
                                       llvm::any_of(indices, [&](const ThreadIndex &index) {
                                         return index.variable->getName() == word.text;
                                       }))))
      guarder->fix.doubt("another configuration uses '" + word.text.str() + "' at " +
                         shortText(syntax.placeOf(word.location)));
  return guarder->fix;
}

} // namespace dcu
