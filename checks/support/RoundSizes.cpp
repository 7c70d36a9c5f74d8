#include "checks/support/RoundSizes.h"

#include "analysis/obligations/witness/Coordinate.h"
#include "checks/support/Evidence.h"
#include "checks/support/Tail.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

using Step = Derivation::Kind;

struct Formula {
  std::string text;
  bool hasParameter = false;
};

/// A product in terms of the parameters of the function that `launcher` calls.
std::optional<Formula> formulaOf(const Derivation *step, const Site &launcher) {
  if (!step)
    return std::nullopt;
  if (step->call == &launcher)
    return Formula{step->name.str(), true};
  if (step->kind == Step::Variable && step->left)
    return formulaOf(step->left, launcher);
  if (step->kind != Step::Multiply)
    return anyStep(step, [&](const Derivation &part) { return part.call == &launcher; })
               ? std::nullopt
               : std::optional(Formula{toString(step->value)});
  const std::optional<Formula> left = formulaOf(step->left, launcher);
  const std::optional<Formula> right = formulaOf(step->right, launcher);
  if (!left || !right)
    return std::nullopt;
  return Formula{left->text + " * " + right->text, left->hasParameter || right->hasParameter};
}

/// An access that each thread makes at its own position along `axis`.
const Access *accessAtPosition(const Launch &launch, unsigned axis, int64_t piece,
                               bool isUnguarded) {
  for (const Access &access : launch.run->accesses) {
    if (access.buffer->isDeclaredArray() ||
        (isUnguarded && anyLimits(access.guard, trait::block(axis))))
      continue;
    if (const std::optional<Coordinate> coordinate =
            coordinateIn(offsetFromArgument(launch, access), *launch.run, axis, piece);
        coordinate && coordinate->position.has(trait::Thread))
      return &access;
  }
  return nullptr;
}

/// The kernel guards an index with this size, and another launch rounds it up.
bool isElsewhereTakenAsUneven(const Program &program, const Launch &launch, int64_t extent) {
  return llvm::any_of(launch.run->boundTests, [&](const BoundTest &test) {
    const int64_t end = test.end.constant().value_or(0);
    return test.isOfArgument && end > 0 && extent % end == 0 && test.position.has(trait::Block) &&
           llvm::any_of(program.launches, [&](const Launch *other) {
             return llvm::any_of(roundingsIn(other->grid[0].derivation), [&](const Rounding &up) {
               return up.direction == Rounding::Direction::Up && up.extent.isConstant() &&
                      up.extent.constantPart() % end == 0;
             });
           });
  });
}

/// `roundUp(n, a) / b` as a rounding of `n` down to `a * b`.
Rounding flattened(Rounding rounding) {
  if (rounding.direction != Rounding::Direction::Down || !rounding.extentDerivation ||
      !rounding.extentDerivation->computation().isDivision())
    return rounding;
  const Rounding inner = roundingOf(rounding.extentDerivation->computation());
  rounding.extent = inner.extent;
  rounding.piece = rounding.piece * inner.piece;
  rounding.extentDerivation = inner.extentDerivation;
  return rounding;
}

} // namespace

std::vector<Finding> roundSizeNotes(CheckContext &context, const LaunchView &view,
                                    Rounding::Direction direction) {
  const Launch &launch = view.launch;
  const bool isUp = direction == Rounding::Direction::Up;
  std::vector<Finding> notes;
  for (unsigned axis = 0; axis < 3 && launch.site && launch.site->caller; ++axis) {
    for (const Rounding &rounding :
         llvm::map_to_vector(roundingsIn(launch.grid[axis].derivation), flattened)) {
      const int64_t extent = rounding.extent.constant().value_or(0);
      const int64_t piece = rounding.piece.constant().value_or(0);
      if (rounding.direction != direction || !rounding.division->place || extent <= 0 ||
          piece <= 1 || extent % piece != 0 || !launch.grid[axis].value.is(extent / piece) ||
          stridesOverGrid(*launch.run, axis) || hostSeesToTail(context.program, launch, rounding))
        continue;
      const std::optional<Formula> size =
          formulaOf(rounding.extentDerivation, *launch.site->caller);
      const Access *access =
          size && size->hasParameter ? accessAtPosition(launch, axis, piece, isUp) : nullptr;
      if (!access)
        continue;
      const std::string needed = llvm::formatv("'{0}' is a multiple of {1}", size->text, piece);
      context.require(launch, needed);
      Finding &note = notes.emplace_back(isUp ? findingAt(*access->site)
                                              : Finding{.place = *rounding.division->place});
      noteLaunch(note, launch);
      note.severity = !isUp && isElsewhereTakenAsUneven(context.program, launch, extent)
                          ? Severity::Warning
                          : Severity::Note;
      note.message = "this is right only if " + needed;
      note.explanation = llvm::formatv("it is {0} here; for {1}, {2} '{3}'", extent, extent + 1,
                                       isUp ? "spare threads would go past the end of"
                                            : "no thread would take the last element of",
                                       nameIn(launch, *access->buffer));
      note.advice =
          isUp ? "guard the index in the kernel, or check the size before the launch"
               : "round the grid up and guard the index, or check the size before the launch";
      note.witness = {{"size", extent}, {"multiple_of", piece}};
    }
  }
  return notes;
}

} // namespace dcu
