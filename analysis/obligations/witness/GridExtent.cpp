#include "analysis/obligations/witness/GridExtent.h"

#include "analysis/obligations/witness/Coordinate.h"

namespace dcu {
namespace {

/// The extent that a stand-in launch of 4 blocks of 256 is taken to be made for.
constexpr int64_t StandInExtent = 1000;

/// `guard` without its choices that a thread passes by being far enough along `axis`.
Expr withoutOpenEnds(Expr guard, unsigned axis) {
  const auto isLowerLimit = [&](Expr test) {
    return test.op() == Op::IsNegative && test.has(trait::block(axis)) &&
           !limitsFromAbove(test, trait::block(axis));
  };
  llvm::SmallVector<Expr, 8> parts = conjunctsOf(guard);
  llvm::erase_if(parts, [&](Expr part) {
    return part.op() == Op::Or && llvm::any_of(part.operands(), isLowerLimit);
  });
  return allOf(parts);
}

class ExtentCheck {
public:
  ExtentCheck(Solver &solver, const LaunchView &view, const Access &access)
      : solver(solver), view(view), launch(view.launch), run(*view.launch.run), access(access) {}

  std::optional<Overrun> find() {
    if (!access.offset.has(trait::Block) || withAnyStrides(access.offset).has(trait::Unknown) ||
        view.doubtsGrid() || isGridSwapped())
      return std::nullopt;
    if (view.isStandIn() && (!isUnguardedAlongX() || !hasSpareThreads()))
      return std::nullopt;
    for (unsigned axis = 0; axis < 3; ++axis) {
      const Expr guard =
          access.offset.has(trait::block(axis)) ? readableGuardOn(access.guard, axis) : 0;
      if (guard.is(0) || view.doubtsUneven(guard))
        continue;
      for (const Scenario &scenario : view.scenarios()) {
        std::optional<Overrun> overrun = pastExtent(scenario, axis, guard, trait::Thread);
        // The block may walk over its piece in a loop.
        if (!overrun && access.offset.has(trait::DeviceCounter) && !view.isStandIn() &&
            !anyLimits(guard, trait::block(axis)))
          overrun = pastExtent(scenario, axis, guard, trait::Thread | trait::DeviceCounter);
        if (overrun)
          return overrun;
      }
    }
    return std::nullopt;
  }

private:
  /// Nothing holds a thread back, or only the tests of its rows do.
  bool isUnguardedAlongX() const {
    const auto testsRow = [&](const BoundTest *test) {
      return test->isOfArgument && isGlobalIndex(launch, test->position, 1) &&
             llvm::is_contained(conjunctsOf(access.guard), test->position < test->end);
    };
    return !access.guard.has(trait::Varying) ||
           (!access.guard.has(trait::axis(0) | trait::DeviceCounter) &&
            llvm::any_of(view.sizeTests(), testsRow) &&
            llvm::none_of(run.boundTests,
                          [](const BoundTest &test) { return test.position.has(trait::axis(0)); }));
  }

  /// A kernel that also takes the block for a row and the thread for its column has no spare ones.
  bool hasSpareThreads() const {
    return isGlobalIndex(launch, access.offset) &&
           llvm::none_of(run.accesses, [&](const Access &other) {
             return !coefficientOf(other.offset, run.threadIndex[0]).is(0) &&
                    !coefficientOf(other.offset, run.blockIndex[0]).is(0) &&
                    !isGlobalIndex(launch, other.offset);
           });
  }

  ExprSet limitsOn(unsigned axis) const {
    ExprSet limits;
    for (const Expr part : conjunctsOf(access.guard))
      if (limitsFromAbove(part, trait::block(axis)))
        limits.set_union(inputsIn(part));
    return limits;
  }

  /// The rows are as long as the guard on their axis says, or have a pitch, and the grid counts
  /// that length on the other axis. Its extents are then not those of the data's axes.
  bool isGridSwapped() const {
    const std::array limits{limitsOn(0), limitsOn(1)};
    const auto isCountedAcross = [&](unsigned axis) {
      const ExprSet &row = limits[axis];
      return row.size() == 1 && !mentions(launch.grid[axis].value, row.front()) &&
             mentions(launch.grid[1 - axis].value, row.front());
    };
    const auto isInOffset = [&](Expr size) { return mentions(access.offset, size); };
    const auto hasRowsAlongY = [&](const Access &one) {
      return run.blockIndex[0].symbol() &&
             mentions(coefficientOf(one.offset, run.blockIndex[0]), limits[1].front());
    };
    if (isCountedAcross(1) && llvm::any_of(run.accesses, hasRowsAlongY))
      return true;
    return isCountedAcross(0) && (isInOffset(limits[0].front()) ||
                                  llvm::none_of(inputsIn(launch.grid[0].value), isInOffset));
  }

  /// Whether the guard on `axis` compares with the extent of another axis instead.
  bool guardsWithOtherExtent(const Scenario &scenario, unsigned axis, const Extent &extent) const {
    const ExprSet limits = limitsOn(axis);
    for (unsigned other = 0; other < 3; ++other)
      if (const std::optional<Extent> theirs = extentOf(view, scenario, other);
          theirs && limits.size() == 1 && theirs->symbolic == limits.front() &&
          !mentions(extent.symbolic, limits.front()))
        return true;
    return false;
  }

  /// Whether each guard on `axis` is for another array, of which the kernel takes a part from some
  /// start on, where the rows of this one are as long as the grid's extent.
  bool guardsLargerArray(unsigned axis, const Extent &extent) const {
    const auto spacesRows = [](Expr side, const Access &one) {
      return side.symbol() && coefficientOf(one.offset, side).has(trait::Position);
    };
    const auto isOfLarger = [&](const BoundTest &test) {
      return !mentions(access.offset, test.end) &&
             llvm::any_of(run.accesses, [&](const Access &other) {
               return other.buffer != access.buffer && spacesRows(test.end, other) &&
                      llvm::any_of(termsOf(offsetFromArgument(launch, other)), [&](Term start) {
                        return start.atom.traits() == trait::Input &&
                               coefficientOf(other.offset, run.threadIndex[axis])
                                   .is(start.coefficient);
                      });
             });
    };
    return llvm::any_of(inputsIn(extent.symbolic),
                        [&](Expr side) { return spacesRows(side, access); }) &&
           llvm::all_of(conjunctsOf(access.guard), [&](Expr part) {
             return !limitsFromAbove(part, trait::block(axis)) ||
                    llvm::any_of(run.boundTests, [&](const BoundTest &test) {
                      return part == (test.position < test.end) && isOfLarger(test);
                    });
           });
  }

  /// `guard` without its choices that every thread passes, as `x < w || y < h` may be.
  Expr withoutIdleChoices(const Scenario &scenario, Expr guard) {
    llvm::SmallVector<Expr, 8> parts = conjunctsOf(guard);
    llvm::erase_if(parts, [&](Expr part) {
      return part.op() == Op::Or && !part.has(trait::DeviceCounter) &&
             llvm::all_of(part.operands(), [](Expr way) { return way.has(trait::Block); }) &&
             solver.solve(scenario(view.isThread() && !part)).isImpossible();
    });
    return allOf(parts);
  }

  /// Whether the threads that share a `position` have one element each of its row.
  static bool isShareOf(Expr position, Expr offset) {
    return llvm::any_of(termsOf(position), [&](Term term) {
      return term.atom.op() == Op::Divide && term.atom.has(trait::Thread) &&
             anyIn(offset, trait::Thread,
                   [&](Expr part) { return part == term.atom.operand(0) % term.atom.operand(1); });
    });
  }

  /// Whether each guard on `axis` names the extent, but counts blocks in other steps than the grid.
  bool testsAnotherIndex(const Scenario &scenario, unsigned axis, const Extent &extent) const {
    const Expr offset = scenario(access.offset);
    return llvm::all_of(conjunctsOf(access.guard), [&](Expr part) {
      return !limitsFromAbove(part, trait::block(axis)) ||
             llvm::any_of(run.boundTests, [&](const BoundTest &test) {
               const Expr position = scenario(test.position);
               const Expr step = coefficientOf(position, run.blockIndex[axis]);
               const Expr perThread = coefficientOf(position, run.threadIndex[axis]);
               return part == (test.position < test.end) && test.end == extent.symbolic &&
                      position.has(trait::Thread) && step.isConstant() && step.constantPart() > 0 &&
                      step.constantPart() < extent.piece &&
                      (perThread.is(0)
                           ? !isShareOf(position, offset) && !layoutOf(offset, position)
                           : step * coefficientOf(offset, run.threadIndex[axis]) !=
                                 coefficientOf(offset, run.blockIndex[axis]) * perThread);
             });
    });
  }

  /// If each thread takes several elements of the extent and the guard tests only its first, how
  /// far past that one the access is. Else 0.
  int64_t stepsPastTest(const Scenario &scenario, unsigned axis, const Extent &extent,
                        Expr position, Expr offset) const {
    const std::optional<Layout> layout = layoutOf(offset, position);
    const int64_t bytes = layout ? layout->bytes.constant().value_or(0) : 0;
    if (bytes <= 0 || (access.buffer->hasReadableSize() && !launch.hasGuessedSizes) ||
        (layout->rest.traits() & ~(axis == 0 ? 0 : trait::axis(0))) != 0)
      return 0;
    const bool countsLanes = !access.buffer->askedBytes.exists() && !view.testsRoundness();
    const int64_t ahead =
        (layout->rest.constantPart() + (countsLanes ? access.bytes - 1 : 0)) / bytes;
    const int64_t step = coefficientOf(position, run.threadIndex[axis]).constant().value_or(0);
    const int64_t round = step * scenario.valueOf(launch.block[axis].value).value_or(0);
    const auto testsFirst = [&](Expr part) {
      return llvm::any_of(run.boundTests, [&](const BoundTest &test) {
        return part == (test.position < test.end) && test.end == extent.symbolic &&
               scenario(test.position) == position;
      });
    };
    llvm::SmallVector<Expr, 8> parts = conjunctsOf(access.guard);
    llvm::erase_if(parts, [&](Expr part) {
      return !part.has((trait::Position & ~layout->rest.traits()) | trait::Unknown) &&
             !testsDivisibility(part, trait::Input | trait::Loaded);
    });
    const bool isOwn =
        ahead > 0 && ahead < extent.piece && round > 0 && (ahead < step || ahead % round == 0);
    return isOwn && parts.size() == 1 && testsFirst(parts.front()) ? ahead : 0;
  }

  /// The offset from the first element of an extent such as `last - first`.
  Expr fromStartOf(Expr extent) const {
    const Expr offset = offsetFromArgument(launch, access);
    for (const Term term : termsOf(extent))
      if (term.coefficient == -1 && coefficientOf(offset, term.atom).is(access.bytes))
        return offset - term.atom * access.bytes;
    return offset;
  }

  /// `n / b + 1` rounds `n + 1` up as well as `n`, and an allocator may have been asked for that.
  bool mayHaveOneMore(unsigned axis) const {
    const Quantity &blocks = launch.grid[axis];
    return llvm::any_of(roundingsIn(blocks.derivation), [&](const Rounding &rounding) {
      const Expr asked = access.buffer->askedBytes;
      if (asked.exists() && !access.buffer->isTensor)
        return asked == (rounding.extent + 1) * access.bytes;
      return (blocks.value == rounding.extent / rounding.piece + 1 ||
              blocks.value == (rounding.extent + rounding.piece) / rounding.piece);
    });
  }

  /// Whether the threads `inside` the extent reach exactly as far as a bound in the guard, which so
  /// is the buffer's length, and the others go further.
  bool passesItsOwnBound(const Scenario &scenario, Expr runs, Expr inside) {
    const Expr element = scenario(offsetFromArgument(launch, access)) / access.bytes;
    return !element.has(trait::Unreadable) &&
           llvm::any_of(run.boundTests, [&](const BoundTest &test) {
             const Expr end = scenario(test.end);
             if (!test.isOfArgument || test.end.has(trait::Unreadable) || test.end.isConstant() ||
                 isShareOf(test.position, access.offset) ||
                 !llvm::is_contained(conjunctsOf(access.guard), test.position < test.end))
               return false;
             return solver.solve(runs && element >= end) &&
                    solver.solve(runs && inside && element >= end).isImpossible() &&
                    solver.solve(runs && inside && equal(element, end - 1));
           });
  }

  /// Whether the allocation holds the grid's extents and nothing more.
  bool isDense(const Scenario &scenario) const {
    Expr bytes = access.bytes;
    for (unsigned axis = 0; axis < 3; ++axis)
      if (const std::optional<Extent> extent = extentOf(view, scenario, axis))
        bytes = bytes * extent->length;
    return scenario(access.buffer->bytes) == bytes;
  }

  /// Rows whose length cannot be read may be padded to whole blocks.
  bool mayEndInPitch(const Scenario &scenario, unsigned axis) const {
    return access.buffer->bytes.exists() && access.offset.has(trait::Unreadable) &&
           !coefficientOf(access.offset, run.blockIndex[axis]).has(trait::Unreadable) &&
           !isDense(scenario);
  }

  std::optional<Overrun> pastExtent(const Scenario &scenario, unsigned axis, Expr guard,
                                    Traits within) {
    if (mayEndInPitch(scenario, axis))
      return std::nullopt;
    const std::optional<Extent> extent = extentOf(view, scenario, axis);
    if (!extent)
      return std::nullopt;
    const Expr offset = scenario(withAnyStrides(fromStartOf(extent->symbolic)));
    std::optional<Coordinate> coordinate = coordinateIn(offset, run, axis, extent->piece, within);
    if ((!coordinate || coordinate->sharing > 1) &&
        scenario.valueOf(launch.block[axis].value) == extent->piece)
      if (const std::optional<Coordinate> global =
              globalIndexIn(offset, run, axis, extent->piece, extent->length))
        coordinate = global;
    // An index by the block alone counts blocks, whatever the grid was divided by.
    if (!coordinate || !coordinate->position.has(within))
      return std::nullopt;
    const int64_t ahead = stepsPastTest(scenario, axis, *extent, coordinate->position, offset);
    const Expr position = coordinate->position + ahead;
    const Expr limit = scenario(extent->symbolic);
    const Expr runs = scenario(view.isThread() && guard);
    const Solution solution =
        solver.solve(runs && position >= (limit + coordinate->sharing - 1) / coordinate->sharing *
                                             coordinate->sharing);
    // Blocks that overlap, as tiles with a halo do, have more threads than their piece.
    if (!solution ||
        solver.solve(runs && position - run.blockIndex[axis] * extent->piece >= extent->piece))
      return std::nullopt;
    if (anyLimits(withoutOpenEnds(withoutIdleChoices(scenario, guard), axis), trait::block(axis))) {
      // A guard that lets many through knows something about the buffer that the grid does not.
      // An extent that is itself rounded down may have a partial element after it.
      const bool isWhole =
          !anyIn(extent->symbolic, trait::Input, [](Expr part) { return part.op() == Op::Divide; });
      const bool isOffByOne = isWhole && solver.solve(runs && position > limit).isImpossible() &&
                              solver.solve(scenario(view.isThread()) && position > limit);
      const bool isWrong =
          coordinate->isUnshifted &&
          ((isOffByOne && !mayHaveOneMore(axis)) || guardsWithOtherExtent(scenario, axis, *extent));
      if (!isWrong && !testsAnotherIndex(scenario, axis, *extent) &&
          !guardsLargerArray(axis, *extent) && ahead == 0 &&
          !passesItsOwnBound(scenario, runs, position < limit))
        return std::nullopt;
    }
    const bool isGuarded = llvm::any_of(conjunctsOf(guard), [&](Expr part) {
      return limitsFromAbove(part, trait::block(axis)) ||
             (limitsFromAbove(part, position.traits() & trait::Thread) && part.has(trait::Input));
    });
    return Overrun{.access = &access,
                   .basis =
                       view.isStandIn() ? Overrun::Basis::NoLaunch : Overrun::Basis::GridExtent,
                   .threads = runs && position >= limit,
                   .values = scenario.with(solution.values),
                   .reach = position,
                   .limit = valueAt(limit, solution.values).value_or(0),
                   .isGuarded = isGuarded,
                   .axis = axis};
  }

  Solver &solver;
  const LaunchView &view;
  const Launch &launch;
  const KernelRun &run;
  const Access &access;
};

/// If each block along `axis` walks over its own piece of a matrix's rows, the length of one.
std::optional<int64_t> bytesPerRow(Solver &solver, const LaunchView &view, const Scenario &scenario,
                                   const Access &access, unsigned axis, const Extent &extent) {
  const Expr offset = scenario(access.offset), block = view.launch.run->blockIndex[axis];
  const int64_t tile = block.symbol() ? coefficientOf(offset, block).constant().value_or(0) : 0;
  if (extent.piece <= 0 || tile % extent.piece != 0 || tile / extent.piece <= access.bytes)
    return std::nullopt;
  const Expr first = scenario(view.isThread() && readableGuard(access.guard)) && equal(block, 0);
  const int64_t row = tile / extent.piece;
  if (solver.solve(first && (offset < 0 || offset >= tile + row / 2)).isImpossible())
    return row;
  return std::nullopt;
}

int64_t inferredBytes(Solver &solver, const LaunchView &view, const Scenario &scenario,
                      const Buffer &buffer, const std::array<int64_t, 3> &missingBlocks) {
  const KernelRun &run = *view.launch.run;
  int64_t bytes = 0;
  for (const Access &access : run.accesses) {
    if (access.buffer != &buffer || access.offset.has(trait::Unreadable))
      continue;
    Expr inside = scenario(view.isThread() && readableGuard(access.guard));
    const Expr relative = scenario(offsetFromArgument(view.launch, access));
    int64_t most = INT64_MAX;
    for (unsigned axis = 0; axis < 3; ++axis) {
      const std::optional<Extent> extent = extentOf(view, scenario, axis);
      if (const auto row =
              extent ? bytesPerRow(solver, view, scenario, access, axis, *extent) : std::nullopt)
        most = *row * extent->length;
      const std::optional<Coordinate> coordinate =
          extent ? coordinateIn(relative, run, axis, extent->piece) : std::nullopt;
      if (!coordinate && missingBlocks[axis] == 0)
        continue;
      // A grid that was rounded down has no block for the end of the extent.
      const Expr blocks = scenario(view.launch.grid[axis].value);
      inside = Substitution(run.blockIndex[axis] < blocks, 1)(inside);
      inside = inside &&
               (missingBlocks[axis] == 0 ? coordinate->position < extent->length
                                         : run.blockIndex[axis] < blocks + missingBlocks[axis]);
    }
    const Expr offset = scenario(access.offset);
    if (const Solution some = solver.solve(inside))
      bytes = std::max(
          bytes,
          std::min(most,
                   valueAt(offset, solver.minimize(inside, -offset, some).values).value_or(0) +
                       access.bytes));
  }
  return bytes;
}

} // namespace

std::optional<Extent> extentOf(const LaunchView &view, const Scenario &scenario, unsigned axis) {
  const Launch &launch = view.launch;
  if (view.isStandIn())
    return axis == 0 ? std::optional(Extent{StandInExtent, StandInExtent,
                                            scenario.valueOf(launch.block[0].value).value_or(1)})
                     : std::nullopt;
  const std::optional<int64_t> blocks = scenario.valueOf(launch.grid[axis].value);
  for (const Rounding &rounding : roundingsIn(launch.grid[axis].derivation)) {
    const std::optional<int64_t> length = scenario.valueOf(rounding.extent);
    const std::optional<int64_t> piece = scenario.valueOf(rounding.piece);
    if (blocks && length && piece && !rounding.extent.has(trait::DeviceProperty) &&
        *length >= (*blocks - 1) * *piece && *length < (*blocks + 1) * *piece)
      return Extent{rounding.extent, *length, *piece};
  }
  return std::nullopt;
}

std::optional<Overrun> overrunPastExtent(Solver &solver, const LaunchView &view,
                                         const Access &access) {
  return ExtentCheck(solver, view, access).find();
}

void noteUnreadStride(const KernelRun &run, const Access &access, Experiment &experiment) {
  const auto isUnread = [&](Expr block) {
    return block.symbol() && coefficientOf(access.offset, block).has(trait::Unreadable);
  };
  if (llvm::any_of(run.blockIndex, isUnread))
    experiment.obstacle = "the index has a stride that the analysis could not read";
}

void inferSubjectSize(Solver &solver, const LaunchView &view, const Assignment &values,
                      const Buffer &subject, Experiment &experiment,
                      const std::array<int64_t, 3> &missingBlocks) {
  if (experiment.subjectBuffer < 0 || !experiment.buffers[experiment.subjectBuffer].inferred)
    return;
  Assignment inputs = values;
  inputs.remove_if(
      [](const auto &value) { return value.first.has(trait::Varying | trait::Loaded); });
  Experiment::Buffer &buffer = experiment.buffers[experiment.subjectBuffer];
  buffer.bytes = inferredBytes(solver, view, Scenario(inputs), subject, missingBlocks);
}

bool isGridRoundedUp(const Launch &launch, Expr extent, Expr piece) {
  return llvm::any_of(launch.grid, [&](const Quantity &side) {
    return llvm::any_of(roundingsIn(side.derivation), [&](const Rounding &rounding) {
      return rounding.direction == Rounding::Direction::Up && rounding.extent == extent &&
             rounding.piece == piece;
    });
  });
}

} // namespace dcu
