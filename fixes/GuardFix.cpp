#include "fixes/GuardFix.h"

#include "analysis/frontend/parse/KernelKey.h"
#include "analysis/obligations/witness/Coordinate.h"
#include "fixes/Bound.h"
#include "fixes/Insertion.h"
#include "fixes/StatementGuards.h"

#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

/// Where the kernel's own body has the access, or the call that leads to it.
const Place &placeInKernel(const Access &access, const Place &body) {
  for (const Site *site : chainOf(access.site))
    if (encloses(body, *site->place))
      return *site->place;
  return *access.site->place;
}

/// Whether threads of any number on `axis` make `access`, each at a place of its own.
bool followsUnguarded(const Access &access, unsigned axis) {
  return access.offset.has(trait::block(axis)) && access.offset.has(trait::Thread) &&
         !access.buffer->isShared() && !anyLimits(access.guard, trait::block(axis));
}

/// The guard for one definition of the kernel.
class GuardWriter {
public:
  GuardWriter(const Syntax &syntax, const clang::FunctionDecl &kernel, Solver &solver,
              llvm::ArrayRef<const LaunchView *> views, Traits axes)
      : syntax(syntax), kernel(kernel), solver(solver), views(views), axes(axes),
        body(syntax.placeOf(kernel.getBody()->getSourceRange())) {}

  std::optional<Fix> write() {
    for (unsigned axis = 0; axis < 3; ++axis)
      if ((axes & trait::axis(axis)) && !addAxis(axis))
        return std::nullopt;
    const auto statements = llvm::cast<clang::CompoundStmt>(kernel.getBody())->body();
    const clang::DeclStmt *last = nullptr;
    std::vector<const clang::Stmt *> rest;
    for (const clang::Stmt *statement : statements) {
      rest.push_back(statement);
      if (llvm::is_contained(llvm::map_range(indices, [](auto &one) { return one.statement; }),
                             statement)) {
        last = llvm::cast<clang::DeclStmt>(statement);
        rest.clear();
      }
    }
    const Place declared = syntax.placeOf(last->getSourceRange());
    const Place after{body.file, declared.endLine, declared.endColumn, body.endLine,
                      body.endColumn};
    if (!llvm::all_of(needed, [&](const Place &access) { return encloses(after, access); }))
      return std::nullopt;

    ThreadWork work(syntax, kernel, indices, axes, padding);
    const Work whole = work.of(kernel.getBody());
    const std::optional<Fix> leaving = earlyReturn(work, whole, *last, rest);
    if (leaving && leaving->isSafe())
      return finish(leaving);
    const std::optional<Fix> skipping = hasOneMeaning
                                            ? guardStatements(syntax, work, kernel, indices, rest,
                                                              llvm::join(inside, " && "), needed)
                                            : std::nullopt;
    if (whole.cooperates || (skipping && (skipping->isSafe() || whole.varies)))
      return finish(skipping);
    return finish(leaving);
  }

private:
  bool addAxis(unsigned axis) {
    const LaunchView &view = *views.front();
    const std::optional<ThreadIndex> index = findThreadIndex(syntax, kernel, view.launch, axis);
    const std::optional<std::string> bound =
        index ? nameOfBound(doubts, syntax, kernel, solver, views, axis) : std::nullopt;
    if (!bound)
      return false;
    indices.push_back({index->variable, index->statement, *bound});
    const std::string name = index->variable->getNameAsString();
    inside.push_back(name + " < " + *bound);
    outside.push_back(name + " >= " + *bound);
    hasOneMeaning &=
        countLocals(syntax, kernel, name) == 1 && countLocals(syntax, kernel, *bound) <= 1;
    for (const Access &access : view.launch.run->accesses)
      if (followsUnguarded(access, axis) && !fitsSpareThreads(view, access, axis))
        needed.insert(placeInKernel(access, body));
    for (const LaunchView *other : views)
      if (other->launch.run)
        noteOtherWork(*other, *index, axis);
    return true;
  }

  void noteOtherWork(const LaunchView &view, const ThreadIndex &index, unsigned axis) {
    const KernelRun &run = *view.launch.run;
    const std::optional<ThreadIndex> same = findThreadIndex(syntax, kernel, view.launch, axis);
    if (run.key == kernelKey(kernel) && (!same || same->variable != index.variable))
      doubts.doubt("'" + index.variable->getNameAsString() +
                   "' is not the thread's position in every launch");
    for (const Access &access : run.accesses)
      if (access.isWrite && followsUnguarded(access, axis) && fitsSpareThreads(view, access, axis))
        padding.insert(*access.site->place);
  }

  /// Whether the buffer has room for the spare threads, which may be there to fill it.
  bool fitsSpareThreads(const LaunchView &view, const Access &access, unsigned axis) const {
    const Expr bytes = access.buffer->bytes;
    const std::optional<Rounding> rounding = extentOfGrid(solver, view, axis);
    if (!bytes.exists() || !rounding || exactQuotient(bytes, rounding->extent))
      return false;
    return bytes.has(trait::Unreadable) ||
           !solver.solve(view.isThread() && access.guard && access.offset + access.bytes > bytes);
  }

  std::optional<Fix> earlyReturn(ThreadWork &work, const Work &whole, const clang::DeclStmt &anchor,
                                 llvm::ArrayRef<const clang::Stmt *> rest) const {
    Fix fix{"return from the threads past the end",
            insertAfter(syntax, anchor, "if (" + llvm::join(outside, " || ") + ") return;")};
    if (fix.edits.empty() || whole.cooperates)
      return std::nullopt;
    if (whole.varies)
      fix.doubt("another configuration of the kernel may need those threads");
    for (const clang::Stmt *statement : rest)
      if (const Work part = work.of(statement);
          part.usesPosition || part.limitsIndex || part.isDuty())
        fix.doubt("those threads may have work to do at " +
                  shortText(syntax.placeOf(statement->getSourceRange())));
    return fix;
  }

  std::optional<Fix> finish(std::optional<Fix> fix) const {
    if (fix && !doubts.isSafe())
      fix->risk = doubts.risk;
    return fix;
  }

  const Syntax &syntax;
  const clang::FunctionDecl &kernel;
  Solver &solver;
  llvm::ArrayRef<const LaunchView *> views;
  Traits axes;
  Place body;

  /// What speaks against a guard of either form.
  Fix doubts;
  std::vector<ThreadIndex> indices;
  std::vector<std::string> inside;
  std::vector<std::string> outside;
  /// No inner block declares the index's or the bound's name again.
  bool hasOneMeaning = true;
  /// The accesses that the guard has to cover.
  std::set<Place> needed;
  std::set<Place> padding;
};

} // namespace

Traits unguardedAxes(CheckContext &context, const LaunchView &view, const Access &access) {
  Traits axes = 0;
  for (unsigned axis = 0; axis < 3; ++axis)
    if (const std::optional<Rounding> rounding = extentOfGrid(context.solver, view, axis);
        rounding && followsUnguarded(access, axis) &&
        mayPass(context.solver, view, axis, rounding->extent))
      axes |= trait::axis(axis);
  return axes;
}

std::optional<Fix> guardFix(const Trees &trees, CheckContext &context, const LaunchView &view,
                            Traits axes) {
  const KernelRun &run = *view.launch.run;
  std::vector views{&view};
  std::vector launches{&view.launch};
  for (const LaunchView &other : context.launches())
    if (&other != &view && (other.launch.run ? *other.launch.run->place == *run.place
                                             : other.launch.kernelName == run.name)) {
      views.push_back(&other);
      launches.push_back(&other.launch);
    }

  // One text has to serve every instantiation, each with its own launches.
  std::optional<Fix> fix;
  for (const clang::FunctionDecl *kernel : definitionsOf(trees.device, run)) {
    std::vector<const LaunchView *> own = views;
    const auto first = llvm::find_if(own, [&](const LaunchView *one) {
      return one->launch.run && one->launch.run->key == kernelKey(*kernel) &&
             llvm::all_of(std::array{0U, 1U, 2U}, [&](unsigned axis) {
               return !(axes & trait::axis(axis)) || extentOfGrid(context.solver, *one, axis);
             });
    });
    if (first != own.end())
      std::iter_swap(own.begin(), first);
    const std::optional<Fix> same =
        GuardWriter(trees.device, *kernel, context.solver, own, axes).write();
    if (!same || (fix && fix->edits != same->edits))
      return std::nullopt;
    if (!fix || fix->isSafe())
      fix = same;
  }
  if (!fix)
    return std::nullopt;
  if (llvm::any_of(launches, [](const Launch *one) {
        return !one->run || !one->run->isComplete || one->guess;
      }))
    fix->doubt("a launch of the kernel was not followed to its end");
  doubtOtherLaunches(*fix, trees, launches);
  return fix;
}

} // namespace dcu
