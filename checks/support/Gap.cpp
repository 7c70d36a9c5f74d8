#include "checks/support/Gap.h"

#include "analysis/model/Arena.h"
#include "analysis/obligations/witness/Coordinate.h"
#include "analysis/obligations/witness/GridExtent.h"
#include "analysis/obligations/witness/TestedAccess.h"
#include "checks/support/Evidence.h"
#include "checks/support/Tail.h"

namespace dcu {
namespace {

constexpr int64_t MaxVectorLength = 16;

/// A size that the kernel reads from device memory is taken to be the one that the host divided.
Expr withoutLoadedLimits(Expr guard) {
  llvm::SmallVector<Expr, 8> parts = conjunctsOf(guard);
  llvm::erase_if(parts, [](Expr part) {
    const ExprSet loads = symbolsIn(part, trait::Unreadable);
    return part.op() == Op::IsNegative && loads.size() == 1 &&
           loads.front().traits() == trait::Loaded &&
           coefficientOf(part.operand(0), loads.front()).is(-1);
  });
  return allOf(parts);
}

bool hasPart(Expr whole, Expr part) {
  return anyIn(whole, part.traits(), [&](Expr one) { return one == part; });
}

class GapFinder {
public:
  GapFinder(CheckContext &context, const LaunchView &view)
      : program(context.program), solver(context.solver), view(view), launch(view.launch),
        run(*view.launch.run) {}

  std::optional<Gap> inGrid(unsigned axis, const Rounding &rounding) {
    // `count / columns` counts rows, and is exact by what its operands mean.
    const bool isBlockOfWork = llvm::any_of(launch.block, [&](const Quantity &side) {
      return exactQuotient(rounding.piece, side.value).value_or(rounding.piece).isConstant() ||
             (rounding.piece.op() == Op::Divide && rounding.piece.operand(0) == side.value);
    });
    if (!isBlockOfWork || !isCandidate(rounding) || stridesOverGrid(run, axis))
      return std::nullopt;
    for (const Scenario &scenario : view.scenarios()) {
      const int64_t extent = scenario.valueOf(rounding.extent).value_or(0);
      const int64_t piece = scenario.valueOf(rounding.piece).value_or(0);
      const std::optional<int64_t> blocks = scenario.valueOf(launch.grid[axis].value);
      if (piece <= 1 || !blocks || extent % piece == 0 || readsPackedGroups(scenario, axis, piece))
        continue;
      Gap gap{rounding,
              &scenario,
              extent,
              extent / piece * piece,
              nullptr,
              axis,
              blocks != extent / piece};
      if (!gap.isFlattened)
        gap.access = accessLeftOut(scenario, axis, extent, piece);
      else if (extent > piece && *blocks % (extent / piece) == 0)
        gap.access = writeThatStopsShort(scenario, gap);
      if (gap.access || (!gap.isFlattened && guardsUnreadWork(axis, rounding)))
        return gap;
    }
    return std::nullopt;
  }

  std::optional<Gap> inVectorCount(const Rounding &rounding) {
    const int64_t lanes = rounding.piece.constant().value_or(0);
    if (!isCandidate(rounding) || lanes < 2 || lanes > MaxVectorLength)
      return std::nullopt;
    for (const Access *access : subjects()) {
      const int64_t element = access->buffer->elementBytes;
      const Expr perThread = coefficientOf(access->offset, run.threadIndex[0]);
      const bool isVector = perThread.is(lanes * element) && (access->bytes > element || lanes > 2);
      const Expr bytes = access->buffer->bytes;
      if (!isVector || (bytes.exists() && bytes != rounding.extent * element))
        continue;
      if (std::optional<Gap> gap = afterLastPiece(rounding, *access, element))
        return gap->access ? gap : std::nullopt;
    }
    return std::nullopt;
  }

  /// The kernel works through `size / piece` pieces of a row, or of all the data.
  std::optional<Gap> inKernel(const SizeQuotient &quotient) {
    const Expr count = quotient.size / quotient.piece;
    if (count.op() != Op::Divide)
      return std::nullopt;
    for (const Access *access : subjects()) {
      const int64_t element = elementBytesOf(launch, *access->buffer, access->bytes);
      if (!hasPart(access->guard, count) || !expectsRemainder(quotient, *access, element))
        continue;
      const Rounding rounding{Arena::keep(Derivation{.kind = Derivation::Kind::Divide,
                                                     .value = count,
                                                     .place = quotient.site->place}),
                              quotient.size, quotient.piece};
      std::optional<Gap> gap =
          isCandidate(rounding) ? afterLastPiece(rounding, *access, element) : std::nullopt;
      if (!gap)
        continue;
      gap->isInKernel = true;
      return gap->access ? gap : std::nullopt;
    }
    return std::nullopt;
  }

private:
  /// A row is often known to hold whole vectors. It is not known to hold a share for each thread,
  /// nor whole tiles where the grid rounds it up to them; and flat data may have any length.
  bool expectsRemainder(const SizeQuotient &quotient, const Access &access, int64_t element) const {
    const Expr count = quotient.size / quotient.piece;
    const auto isShare = [&](Expr thread) {
      return thread.symbol() && coefficientOf(access.offset, thread) == count * element;
    };
    const bool isFlat =
        !view.testsRoundness() && llvm::any_of(run.boundTests, [&](const BoundTest &test) {
          return test.end == count && isGlobalIndex(launch, test.position) &&
                 offsetFromArgument(launch, access) == test.position * access.bytes;
        });
    const bool isOfFixedGrid =
        quotient.piece.isConstant() && quotient.piece == launch.grid[0].value;
    return isFlat || llvm::any_of(run.threadIndex, isShare) ||
           (isOfFixedGrid && isShare(run.blockIndex[0])) ||
           isGridRoundedUp(launch, quotient.size, quotient.piece);
  }

  /// Empty unless `access` gets to the end of the last whole piece. The gap has no `access` if the
  /// element after that is reached too.
  std::optional<Gap> afterLastPiece(const Rounding &rounding, const Access &access,
                                    int64_t element) {
    for (const Scenario &scenario : view.scenarios()) {
      const int64_t extent = scenario.valueOf(rounding.extent).value_or(0);
      const int64_t piece = scenario.valueOf(rounding.piece).value_or(0);
      const Expr base = scenario(access.offset - offsetFromArgument(launch, access));
      const int64_t covered = piece > 0 ? extent / piece * piece : 0;
      if (covered != extent && covered != 0 &&
          isReached(scenario, access, base + (covered - 1) * element))
        return Gap{rounding, &scenario, extent, covered,
                   isReached(scenario, access, base + covered * element) ? nullptr : &access};
    }
    return std::nullopt;
  }

  bool isCandidate(const Rounding &rounding) const {
    const Expr division = rounding.extent + rounding.piece;
    return rounding.direction != Rounding::Direction::Up && rounding.division->place &&
           !division.has(trait::Unreadable) && !rounding.extent.has(trait::DeviceProperty) &&
           !view.doubtsUneven(division) &&
           !llvm::is_contained(run.remainders, std::pair(rounding.extent, rounding.piece)) &&
           !hostSeesToTail(program, launch, rounding);
  }

  /// The accesses to the kernel's arguments, writes first.
  std::vector<const Access *> subjects() const {
    std::vector<const Access *> accesses;
    for (const bool writes : {true, false})
      for (const Access &access : run.accesses)
        if (access.isWrite == writes && !access.buffer->isDeclaredArray() &&
            !withAnyStrides(access.offset).has(trait::Unreadable))
          accesses.push_back(&access);
    return accesses;
  }

  /// Each block unpacks one record, as of quantised data, so the data comes in whole pieces.
  bool readsPackedGroups(const Scenario &scenario, unsigned axis, int64_t piece) const {
    return llvm::any_of(run.accesses, [&](const Access &access) {
      if (access.isWrite || access.buffer->kind != Buffer::Kind::Unseen ||
          access.buffer->elementBytes != 0)
        return false;
      const std::optional<int64_t> stride =
          coefficientOf(scenario(access.offset), run.blockIndex[axis]).constant();
      return stride.value_or(0) % piece != 0;
    });
  }

  const Access *accessLeftOut(const Scenario &scenario, unsigned axis, int64_t extent,
                              int64_t piece) {
    bool mayReachTail = launch.hasGuessedSizes;
    for (const Access *access :
         launch.hasGuessedSizes ? std::vector<const Access *>() : subjects()) {
      const auto thread = threadOfExtraBlock(scenario, *access, axis, extent, piece);
      const auto offset =
          thread ? valueAt(scenario(withAnyStrides(access->offset)), *thread) : std::nullopt;
      if (offset && !isReached(scenario, *access, *offset, isInRowOf(*thread, axis)))
        return access;
      // Data that is only read may have other readers.
      mayReachTail = offset && access->isWrite;
      if (mayReachTail)
        break;
    }
    // Work that goes to a total or a table shows its extent only in the guard.
    if (loopsOverBlocks(scenario, axis))
      return nullptr;
    ExprSet tried;
    for (const Access &access : run.accesses) {
      if (!access.isWrite || access.buffer->isDeclaredArray())
        continue;
      for (const Expr limit : conjunctsOf(access.guard))
        if (tried.insert(limit) && endsInBlock(scenario, limit, axis, extent / piece) &&
            (!mayReachTail || guardsAllWrites(limit, axis)))
          return &access;
    }
    return nullptr;
  }

  /// The kernel has a thread for each element up to the extent, and either what they do was not
  /// resolved, or nothing tells its bound from the extent.
  bool guardsUnreadWork(unsigned axis, const Rounding &rounding) const {
    // Two sizes that were lost may be one, and so may one that is loaded.
    const auto mayBeExtent = [&](const BoundTest &test) {
      return test.end != rounding.extent && test.position.has(trait::block(axis)) &&
             isPlainSize(test.end) && isPlainSize(rounding.extent) &&
             !mentions(rounding.extent, factorsOf(test.end).front()) &&
             (launch.hasGuessedSizes || test.end.has(trait::Loaded));
    };
    const auto isOfExtent = [&](const BoundTest &test) {
      return test.end == rounding.extent || mayBeExtent(test);
    };
    const auto test = llvm::find_if(run.boundTests, isOfExtent);
    if (llvm::count_if(run.boundTests, isOfExtent) != 1 || test->isAsserted ||
        (run.readsGridSize & trait::block(axis)) != 0 ||
        test->position != run.blockIndex[axis] * rounding.piece + run.threadIndex[axis])
      return false;
    bool works = !run.unresolvedAccesses.empty();
    for (const Access &access : run.accesses) {
      if (!access.isWrite || access.buffer->isDeclaredArray())
        continue;
      if (access.offset.has(trait::axis(axis)) && !access.offset.has(trait::Unreadable) &&
          !(mayBeExtent(*test) && isUnder(access, *test)))
        return false;
      works |= access.order > test->order;
    }
    return works;
  }

  /// A write that is guarded by `position < extent`, where no position gets past what is covered.
  const Access *writeThatStopsShort(const Scenario &scenario, const Gap &gap) {
    const auto reaches = [&](Expr position, int64_t least) {
      return solver.solve(scenario(view.isThread()) && position >= least);
    };
    ExprSet tried;
    for (const Access &access : run.accesses) {
      for (const Expr limit : conjunctsOf(access.guard)) {
        if (!access.isWrite || access.buffer->isDeclaredArray() || limit.op() != Op::IsNegative ||
            !limit.has(trait::block(*gap.axis)) ||
            limit.has(trait::Unreadable | trait::DeviceCounter) || !tried.insert(limit))
          continue;
        const Expr position = scenario(limit.operand(0)) + gap.extent;
        if (position.constantPart() == 0 && reaches(position, gap.covered - 1) &&
            reaches(position, gap.covered).isImpossible() && guardsAllWrites(limit, *gap.axis))
          return &access;
      }
    }
    return nullptr;
  }

  /// Whether a loop in the kernel takes steps of a block or more.
  bool loopsOverBlocks(const Scenario &scenario, unsigned axis) const {
    const auto stepsFar = [&](Expr part) {
      if (!part.has(trait::block(axis)) || !part.has(trait::DeviceCounter) ||
          part.has(trait::Unreadable))
        return false;
      const Expr test = scenario(part);
      if (test.op() != Op::IsNegative)
        return !test.isConstant();
      const int64_t perBlock = coefficientOf(test.operand(0), run.blockIndex[axis]).constantPart();
      return llvm::any_of(symbolsIn(test, trait::DeviceCounter), [&](Expr counter) {
        return std::abs(coefficientOf(test.operand(0), counter).constantPart()) >=
               std::abs(perBlock);
      });
    };
    return llvm::any_of(run.accesses, [&](const Access &access) {
      return llvm::any_of(conjunctsOf(access.guard), stepsFar);
    });
  }

  /// Whether `limit` lets some threads of `block` through, but not all, and none of the next.
  bool endsInBlock(const Scenario &scenario, Expr limit, unsigned axis, int64_t block) {
    if (limit.op() != Op::IsNegative || limit.has(trait::Unreadable | trait::HostCounter) ||
        !limitsFromAbove(limit, trait::block(axis)))
      return false;
    const auto inBlock = [&](int64_t index, Expr condition) {
      return solver.solve(scenario(view.isThreadOfAnyBlock(axis) && condition) &&
                          equal(run.blockIndex[axis], index));
    };
    return inBlock(block, limit) && inBlock(block, !limit) &&
           inBlock(block + 1, limit).isImpossible();
  }

  bool guardsAllWrites(Expr limit, unsigned axis) const {
    return llvm::all_of(run.accesses, [&](const Access &access) {
      return !access.isWrite || access.buffer->isDeclaredArray() ||
             !access.offset.has(trait::axis(axis) | trait::DeviceCounter) ||
             llvm::is_contained(conjunctsOf(access.guard), limit);
    });
  }

  /// A thread of a block after the last that would do useful work.
  std::optional<Assignment> threadOfExtraBlock(const Scenario &scenario, const Access &access,
                                               unsigned axis, int64_t extent, int64_t piece) {
    const std::optional<Coordinate> coordinate = coordinateIn(
        scenario(withAnyStrides(offsetFromArgument(launch, access))), run, axis, piece);
    const Expr bytes = access.buffer->bytes;
    if (!coordinate)
      return std::nullopt;
    const Expr fits = access.buffer->hasReadableSize() && !access.offset.has(trait::Unreadable)
                          ? access.offset + access.bytes <= bytes
                          : Expr(1);
    Expr works =
        scenario(view.isThreadOfAnyBlock(axis) &&
                 readableGuard(withoutTestsOfReals(withoutLoadedLimits(access.guard))) && fits) &&
        equal(run.blockIndex[axis], extent / piece) && coordinate->position < extent;
    for (const Expr counter : symbolsIn(works, trait::HostCounter))
      works = works && equal(counter, 0);
    const Solution solution = solver.solve(works);
    return solution ? std::optional(solution.values) : std::nullopt;
  }

  /// The position is that of `thread` on the axes other than `axis`.
  Expr isInRowOf(const Assignment &thread, unsigned axis) const {
    Expr isSame = 1;
    for (unsigned other = 0; other < 3; ++other)
      if (other != axis)
        isSame = isSame && equal(run.blockIndex[other], thread.lookup(run.blockIndex[other])) &&
                 equal(run.threadIndex[other], thread.lookup(run.threadIndex[other]));
    return isSame;
  }

  /// Whether the launch may do to the byte at `offset` what `like` does. Strides that are inputs
  /// make rows overlap by chance, so `like` itself counts only `within` one row.
  bool isReached(const Scenario &scenario, const Access &like, Expr offset, Expr within = 1) {
    return llvm::any_of(run.accesses, [&](const Access &access) {
      if (access.buffer != like.buffer || access.isWrite != like.isWrite)
        return false;
      const Expr start = withAnyStrides(access.offset);
      const Expr covers = start <= offset && offset < start + access.bytes;
      const bool isLike =
          (access.offset - like.offset).isConstant() && !like.buffer->bytes.exists();
      return !solver
                  .solve(
                      scenario(view.isThread() && access.guard && covers && (isLike ? within : 1)))
                  .isImpossible();
    });
  }

  const Program &program;
  Solver &solver;
  const LaunchView &view;
  const Launch &launch;
  const KernelRun &run;
};

} // namespace

std::vector<Gap> gapsIn(CheckContext &context, const LaunchView &view) {
  GapFinder finder(context, view);
  std::vector<Gap> gaps;
  std::vector<Rounding> counts;
  for (unsigned axis = 0; axis < 3; ++axis) {
    for (const Rounding &rounding : roundingsIn(view.launch.grid[axis].derivation)) {
      if (std::optional<Gap> gap = finder.inGrid(axis, rounding))
        gaps.push_back(*gap);
      llvm::append_range(counts, roundingsIn(rounding.division->left));
    }
  }
  if (!gaps.empty())
    return gaps;
  view.launch.forEachArgument([&](const Argument &argument, const std::string &) {
    if (argument.kind == Argument::Kind::Integer)
      llvm::append_range(counts, roundingsIn(argument.number.derivation));
  });
  for (const Rounding &count : counts)
    if (const std::optional<Gap> gap =
            view.launch.hasGuessedSizes ? std::nullopt : finder.inVectorCount(count))
      return {*gap};
  ExprSet tried;
  for (const SizeQuotient &quotient : view.launch.run->quotients)
    if (const std::optional<Gap> gap =
            !view.isStandIn() && tried.insert(quotient.size / quotient.piece)
                ? finder.inKernel(quotient)
                : std::nullopt)
      return {*gap};
  return {};
}

} // namespace dcu
