#include "fixes/Bound.h"

#include "fixes/Users.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

using Kind = Derivation::Kind;

bool isLiteral(const Derivation *step) { return !step || step->kind == Kind::Leaf; }

/// Whether two equal numbers would still be equal if the program's constants were others.
bool haveOneOrigin(const Derivation *a, const Derivation *b) {
  if (isLiteral(a) || isLiteral(b) || a->value != b->value)
    return false;
  if (a == b || (!a->name.empty() && a->name == b->name))
    return true;
  if (!a->name.empty() || !b->name.empty())
    return (!a->name.empty() && haveOneOrigin(a->left, b)) ||
           (!b->name.empty() && haveOneOrigin(a, b->left));
  const auto match = [](const Derivation *left, const Derivation *right) {
    return (isLiteral(left) && isLiteral(right)) || haveOneOrigin(left, right);
  };
  return a->kind == b->kind && match(a->left, b->left) && match(a->right, b->right);
}

/// A name that the kernel has for a number of the host's.
struct Candidate {
  std::string name;
  /// Null for a constant.
  const clang::ParmVarDecl *parameter = nullptr;
  Quantity constant;

  std::optional<Quantity> in(const Launch &launch) const {
    if (!parameter)
      return constant;
    const unsigned position = parameter->getFunctionScopeIndex();
    if (position >= launch.arguments.size() ||
        launch.arguments[position].kind != Argument::Kind::Integer)
      return std::nullopt;
    return launch.arguments[position].number;
  }
};

bool isExtentByDesign(const Syntax &syntax, const Candidate &candidate, const Launch &launch,
                      const Rounding &rounding) {
  const std::optional<Quantity> given = candidate.in(launch);
  if (!given || given->value != rounding.extent)
    return false;
  // A parameter that nothing reads has no other meaning.
  const bool isSpelledOut = candidate.parameter && syntax.usesOf(*candidate.parameter).empty() &&
                            (isLiteral(given->derivation) || isLiteral(rounding.extentDerivation));
  return !given->value.isConstant() || isSpelledOut ||
         haveOneOrigin(given->derivation, rounding.extentDerivation);
}

/// How the body of `kernel` can write the macro or the constant of `step`.
std::optional<std::string> spell(const Syntax &syntax, const clang::FunctionDecl &kernel,
                                 const Derivation &step) {
  const clang::SourceLocation start = syntax.sources.getExpansionLoc(kernel.getLocation());
  const Word &user = syntax.words.in(start).front();
  const auto isDefinition = [&](const Word &word) {
    if (word.text != step.name)
      return false;
    const Place place = syntax.placeOf(word.location);
    // A header cannot count on what the files that include it define.
    return place.file == step.place->file && place.line == step.place->line &&
           syntax.sources.isBeforeInTranslationUnit(word.location, start) &&
           (!isInHeader(syntax, kernel) ||
            syntax.sources.isWrittenInSameFile(word.location, start));
  };
  const Word *definition = llvm::find_if(syntax.words.all(), isDefinition);
  if (definition == syntax.words.all().end())
    return std::nullopt;
  if (definition->directive == "define") {
    // `i >= N` must not take `N` apart, as it would `1 << 10 | 1` or `a ? b : c`.
    const bool isLoose = llvm::any_of(syntax.words.definitionAfter(*definition), [](auto &word) {
      return llvm::is_contained({"?", "|", "&", "^"}, word.text);
    });
    if (!syntax.words.isSteadyMacro(step.name))
      return std::nullopt;
    return isLoose ? "(" + step.name.str() + ")" : step.name.str();
  }
  const std::vector<const clang::NamedDecl *> named = syntax.declarationsNamed(step.name);
  const auto own = llvm::find_if(named, [&](const clang::NamedDecl *one) {
    return one->getLocation() == definition->location;
  });
  if (own == named.end() || !syntax.words.isWherever(*definition, user))
    return std::nullopt;
  const auto *variable = llvm::dyn_cast<clang::VarDecl>(*own);
  const clang::DeclContext *scope = (*own)->getDeclContext()->getRedeclContext();
  if (!scope->isFileContext() ||
      (variable && !variable->isUsableInConstantExpressions(syntax.context)))
    return std::nullopt;
  const bool isShadowed = llvm::any_of(named, [&](const clang::NamedDecl *other) {
    const clang::DeclContext *around = other->getDeclContext();
    return other != *own && (around->Encloses(&kernel) || kernel.Encloses(around));
  });
  if (!isShadowed && scope->Encloses(&kernel))
    return step.name.str();
  if ((*own)->isInAnonymousNamespace())
    return std::nullopt;
  return "::" + (*own)->getQualifiedNameAsString();
}

std::vector<Candidate> candidatesFor(const Syntax &syntax, const clang::FunctionDecl &kernel,
                                     const Launch &launch, const Rounding &rounding) {
  std::vector<Candidate> candidates;
  for (const clang::ParmVarDecl *parameter : kernel.parameters()) {
    const Candidate candidate{plainNameOf(*parameter).str(), parameter};
    const std::optional<Quantity> given = candidate.in(launch);
    if (given && given->value == rounding.extent && !candidate.name.empty() &&
        !parameter->isParameterPack() && syntax.isOnlyRead(*parameter))
      candidates.push_back(candidate);
  }
  const Derivation *source = rounding.extentDerivation;
  if (const Derivation *step = source ? &source->computation() : nullptr;
      step && step->kind == Kind::Constant)
    if (const std::optional<std::string> name = spell(syntax, kernel, *step))
      candidates.push_back({*name, nullptr, {step->value, step}});
  return candidates;
}

} // namespace

std::optional<Rounding> extentOfGrid(Solver &solver, const LaunchView &view, unsigned axis) {
  const Quantity &blocks = view.launch.grid[axis];
  const std::vector<Rounding> roundings = roundingsIn(blocks.derivation);
  if (roundings.size() != 1 || roundings.front().piece != view.launch.block[axis].value ||
      !solver
           .solve(view.happens() && roundings.front().division->value >= 0 &&
                  blocks.value > roundings.front().division->value + 1)
           .isImpossible())
    return std::nullopt;
  return roundings.front();
}

bool mayPass(Solver &solver, const LaunchView &view, unsigned axis, Expr limit) {
  const Expr threads = view.launch.grid[axis].value * view.launch.block[axis].value;
  return !solver.solve(view.happens() && limit >= 0 && threads > limit).isImpossible();
}

std::optional<std::string> nameOfBound(Fix &fix, const Syntax &syntax,
                                       const clang::FunctionDecl &kernel, Solver &solver,
                                       llvm::ArrayRef<const LaunchView *> views, unsigned axis) {
  const Launch &launch = views.front()->launch;
  const std::optional<Rounding> rounding = extentOfGrid(solver, *views.front(), axis);
  if (!rounding)
    return std::nullopt;
  const auto dissenter = [&](const Candidate &candidate) -> const Launch * {
    for (const LaunchView *view : views) {
      const std::optional<Rounding> own = extentOfGrid(solver, *view, axis);
      const std::optional<Quantity> given = candidate.in(view->launch);
      if (!(own && isExtentByDesign(syntax, candidate, view->launch, *own)) &&
          (view == views.front() || !given || mayPass(solver, *view, axis, given->value)))
        return &view->launch;
    }
    return nullptr;
  };
  const auto rank = [&](const Candidate &candidate) {
    const Derivation *source = rounding->extentDerivation;
    return std::tuple(!dissenter(candidate), candidate.parameter != nullptr,
                      source && source->name == candidate.name);
  };
  std::vector<Candidate> candidates = candidatesFor(syntax, kernel, launch, *rounding);
  llvm::sort(candidates, [&](const auto &a, const auto &b) { return rank(a) > rank(b); });
  // Two parameters that are equal in every launch in view may not be in the next.
  if (candidates.empty() || (candidates.size() > 1 && rank(candidates[0]) == rank(candidates[1])))
    return std::nullopt;
  const Candidate &best = candidates.front();
  if (const Launch *other = dissenter(best); other == &launch)
    fix.doubt(llvm::formatv("'{0}' may equal the length only by chance", best.name));
  else if (other)
    fix.doubt(llvm::formatv("'{0}' may not be the length in the launch at {1}", best.name,
                            shortText(other->site ? *other->site->place : *launch.run->place)));
  return best.name;
}

size_t countLocals(const Syntax &syntax, const clang::FunctionDecl &kernel, llvm::StringRef name) {
  return llvm::count_if(syntax.declarationsNamed(name), [&](const clang::NamedDecl *one) {
    return kernel.Encloses(one->getDeclContext());
  });
}

} // namespace dcu
