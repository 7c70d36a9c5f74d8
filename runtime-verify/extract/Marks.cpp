#include "runtime-verify/extract/Marks.h"

#include "analysis/frontend/parse/Parse.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/Sequence.h"

#include <set>

namespace dcu {
namespace {

using namespace clang;
using Access = Sites::Access;

constexpr llvm::StringLiteral Definitions = R"(#ifndef DCU_MARKS_ARE_DEFINED
extern "C" {
__device__ void __dcu_access(const void *at, size_t bytes, const void *array, size_t arrayBytes);
__device__ void __dcu_branch(int arm);
__device__ void __dcu_reach();
__device__ void __dcu_enter(int call);
__device__ void __dcu_leave(int call);
}
#define DCU_INLINE __host__ __device__ inline __attribute__((always_inline)) constexpr
#define DCU_AT_RUN_TIME(call) if (!__builtin_is_constant_evaluated()) call
#endif
namespace dcu_mark {
template <class Value> DCU_INLINE Value *access(Value *at) {
  DCU_AT_RUN_TIME(__dcu_access((const void *)at, sizeof(Value), nullptr, 0));
  return at;
}
template <class Value, class Array> DCU_INLINE Value *access(Value *at, Array *array) {
  DCU_AT_RUN_TIME(__dcu_access((const void *)at, sizeof(Value), (const void *)array, sizeof(Array)));
  return at;
}
DCU_INLINE bool branch(bool taken) {
  DCU_AT_RUN_TIME(__dcu_branch(taken));
  return taken;
}
// Cases holds the lowest value, the highest value and the arm of each label.
template <int Otherwise, long long... Cases, class Value> DCU_INLINE Value choose(Value value) {
  const long long cases[] = {Cases..., 0};
  int arm = Otherwise;
  for (unsigned at = 0; at < sizeof...(Cases); at += 3)
    arm = cases[at] <= (long long)value && (long long)value <= cases[at + 1] ? cases[at + 2] : arm;
  DCU_AT_RUN_TIME(__dcu_branch(arm));
  return value;
}
DCU_INLINE void reach() { DCU_AT_RUN_TIME(__dcu_reach()); }
DCU_INLINE void enter(int call) { DCU_AT_RUN_TIME(__dcu_enter(call)); }
DCU_INLINE void leave(int call) { DCU_AT_RUN_TIME(__dcu_leave(call)); }
template <class Value> DCU_INLINE Value leave(int call, Value &&result) {
  leave(call);
  return static_cast<Value &&>(result);
}
}
)";

/// The probes keep a thread's open calls in one byte.
constexpr unsigned MostMarkedCalls = 8;

bool startsAt(const Place &a, const Place &b) {
  return a.line == b.line && a.column == b.column && a.file == b.file;
}

/// Keeps the sites that satisfy `test`, unless none does.
template <typename Site, typename Test> void prefer(std::vector<const Site *> &sites, Test test) {
  if (llvm::any_of(sites, [&](const Site *site) { return test(*site); }))
    std::erase_if(sites, [&](const Site *site) { return !test(*site); });
}

/// `Otherwise, Cases...` for `dcu_mark::choose`. Labels with no statement between are one arm.
std::string armsOf(const SwitchStmt &choice, const ASTContext &ast) {
  std::vector<const SwitchCase *> labels;
  for (const SwitchCase *at = choice.getSwitchCaseList(); at; at = at->getNextSwitchCase())
    labels.push_back(at);
  const auto valueOf = [&](const Expr *bound) {
    return "(long long)" +
           std::to_string(bound->EvaluateKnownConstInt(ast).extOrTrunc(64).getZExtValue()) + "ull";
  };
  std::string cases;
  std::optional<int> otherwise;
  int arm = 0;
  for (const SwitchCase *label : llvm::reverse(labels)) {
    if (const auto *valued = dyn_cast<CaseStmt>(label))
      cases += ", " + valueOf(valued->getLHS()) + ", " +
               valueOf(valued->getRHS() ? valued->getRHS() : valued->getLHS()) + ", " +
               std::to_string(arm);
    else
      otherwise = arm;
    arm += !isa<SwitchCase>(label->getSubStmt());
  }
  return std::to_string(otherwise.value_or(arm)) + cases;
}

class Marker {
public:
  Marker(const Experiment &experiment, const Sites &sites, const TokenText &tokens)
      : experiment(experiment), sites(sites), tokens(tokens) {}

  bool markAccess() {
    std::vector<const Access *> found;
    for (const Access &access : sites.accesses)
      if (llvm::any_of(placesOf(access),
                       [&](auto &at) { return startsAt(at, experiment.operation); }))
        found.push_back(&access);
    // Several start at one place in `p[i][j]`, and all in one macro's body have the same place.
    prefer(found, [&](auto &at) { return llvm::is_contained(placesOf(at), experiment.operation); });
    prefer(found, [&](auto &at) { return names(at.span, experiment.subjectName); });
    prefer(found, [&](auto &at) { return (at.use == Access::Use::Write) == experiment.isWrite; });
    for (const Access *access : found)
      wrapAccess(*access);
    return !found.empty();
  }

  bool markBranch() {
    for (const Sites::Site<Stmt> &site : sites.branches) {
      if (!startsAt(placeIn(*site.function, site.node->getBeginLoc()), experiment.operation))
        continue;
      marks.marksSwitch = isa<SwitchStmt>(site.node);
      if (const auto *choice = dyn_cast<SwitchStmt>(site.node))
        wrapCondition(site, *choice,
                      "dcu_mark::choose<" + armsOf(*choice, site.function->getASTContext()) + ">");
      else if (const auto *test = cast<IfStmt>(site.node); !test->isConstexpr())
        wrapCondition(site, *test, "dcu_mark::branch");
    }
    return !marks.wraps.empty();
  }

  bool markCall() {
    for (const Sites::Site<CallExpr> *call : callsAt(experiment.operation))
      wrap(*call, call->span, "(dcu_mark::reach(), ", ")");
    return !marks.wraps.empty();
  }

  /// Marks the calls on the path whose callee is called from elsewhere too.
  void markPath() {
    for (const Place &place : llvm::reverse(experiment.callPath)) {
      const std::set<const FunctionDecl *> callees = std::exchange(holders, {});
      const auto leadsOn = [&](const Sites::Site<CallExpr> &call) {
        const FunctionDecl *callee = call.node->getDirectCallee();
        return callee && callees.contains(callee->getDefinition());
      };
      std::vector<const Sites::Site<CallExpr> *> calls = callsAt(place);
      std::erase_if(calls, [&](const auto *call) { return !leadsOn(*call); });
      if (calls.empty() || marks.markedCalls == MostMarkedCalls)
        return;
      const bool isOnly = llvm::count_if(sites.calls, leadsOn) == std::ssize(calls);
      for (const Sites::Site<CallExpr> *call : calls) {
        holders.insert(call->function);
        if (!isOnly)
          wrapCall(*call, std::to_string(marks.markedCalls));
      }
      marks.markedCalls += !isOnly;
    }
  }

  OperationMarks marks;

private:
  static Place placeIn(const FunctionDecl &function, SourceRange range) {
    return placeOf(function.getASTContext(), range);
  }

  static std::vector<Place> placesOf(const Access &access) {
    std::vector<Place> places{placeIn(*access.function, access.node->getSourceRange())};
    for (const Expr *alias : access.aliases)
      places.push_back(placeIn(*access.function, alias->getSourceRange()));
    return places;
  }

  bool names(TokenSpan span, llvm::StringRef name) const {
    return llvm::any_of(llvm::seq_inclusive(span.first, span.last),
                        [&](unsigned index) { return tokens.spelling(index) == name; });
  }

  std::vector<const Sites::Site<CallExpr> *> callsAt(const Place &place) const {
    const auto where = [](auto &call) {
      return placeIn(*call.function, call.node->getSourceRange());
    };
    std::vector<const Sites::Site<CallExpr> *> found;
    for (const Sites::Site<CallExpr> &call : sites.calls)
      if (startsAt(where(call), place))
        found.push_back(&call);
    prefer(found, [&](auto &call) { return where(call) == place; });
    return found;
  }

  template <typename Site>
  void wrap(const Site &site, TokenSpan span, std::string before, std::string after) {
    holders.insert(site.function);
    if (wrapped.insert(span).second)
      marks.wraps.push_back({span, std::move(before), std::move(after)});
  }

  void wrapAccess(const Access &access) {
    const Expr *array = experiment.subjectBuffer < 0 ? access.array : nullptr;
    const auto arraySpan = array ? tokens.spanOf(array->getSourceRange()) : std::nullopt;
    const std::string bounds = arraySpan ? ", &(" + tokens.plain(*arraySpan) + ")" : "";
    if (access.isPointer)
      wrap(access, access.span, "dcu_mark::access(", ")");
    else
      wrap(access, access.span, "(*dcu_mark::access(&(", ")" + bounds + "))");
    const ASTContext &ast = access.function->getASTContext();
    const QualType type = (array ? array : access.node)->getType();
    const QualType element =
        ast.getBaseElementType(access.isPointer ? type->getPointeeType() : type);
    marks.elementBytes = std::max<int64_t>(1, ast.getTypeSizeInChars(element).getQuantity());
  }

  template <typename Branch>
  void wrapCondition(const Sites::Site<Stmt> &site, const Branch &branch, const std::string &mark) {
    const std::string open = mark + (std::is_same_v<Branch, IfStmt> ? "(!!(" : "((");
    if (const VarDecl *variable = branch.getConditionVariable()) {
      if (const std::optional<TokenSpan> span = tokens.spanOf(variable->getSourceRange()))
        wrap(site, *span, "", "; " + open + variable->getName().str() + "))");
    } else if (const auto span = tokens.spanOf(branch.getCond()->getSourceRange())) {
      wrap(site, *span, open, "))");
    }
  }

  void wrapCall(const Sites::Site<CallExpr> &call, const std::string &number) {
    const std::string enter = "(dcu_mark::enter(" + number + "), ";
    if (call.node->getType()->isVoidType())
      wrap(call, call.span, enter, ", dcu_mark::leave(" + number + "))");
    else
      wrap(call, call.span, "dcu_mark::leave(" + number + ", " + enter, "))");
  }

  const Experiment &experiment;
  const Sites &sites;
  const TokenText &tokens;
  /// The functions that hold the latest marks.
  std::set<const FunctionDecl *> holders;
  std::set<TokenSpan> wrapped;
};

} // namespace

llvm::StringRef markDefinitions() { return Definitions; }

llvm::Expected<OperationMarks> markOperation(Question question, const Experiment &experiment,
                                             const Sites &sites, const TokenText &tokens) {
  Marker marker(experiment, sites, tokens);
  bool found = true;
  switch (question) {
  case Question::Overrun:
  case Question::SharedRace:
  case Question::Coalescing:
  case Question::Banks:
    found = marker.markAccess();
    break;
  case Question::Divergence:
    found = marker.markBranch();
    break;
  case Question::BarrierDivergence:
    found = marker.markCall();
    break;
  case Question::WaveSize:
    marker.markCall();
    break;
  default:
    break;
  }
  if (!found)
    return llvm::createStringError("the operation at line %u is not one that a probe can watch",
                                   experiment.operation.line);
  marker.markPath();
  return std::move(marker.marks);
}

} // namespace dcu
