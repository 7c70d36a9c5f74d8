#include "checks/support/SizeLimits.h"

#include "checks/support/Evidence.h"
#include "checks/support/Lanes.h"
#include "checks/support/Threshold.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

using llvm::formatv;

/// With so few items for each row of blocks, the rows count a batch and not an image's side.
constexpr int64_t FewItemsPerRow = 8;

bool isSpreadOverBlocks(const Launch &launch, Expr size) {
  return llvm::any_of(launch.grid, [&](const Quantity &side) {
    return llvm::any_of(roundingsIn(side.derivation), [&](const Rounding &rounding) {
      return rounding.extent == size && rounding.piece.constant().value_or(0) > FewItemsPerRow;
    });
  });
}

/// Two launchers' sizes are two inputs, and are told to be alike only by their names.
bool isAlike(Expr a, Expr b) {
  return a == b || (a.symbol() && b.symbol() && !a.symbol()->name.empty() &&
                    a.symbol()->name == b.symbol()->name);
}

/// What `side` is the lesser of, with a constant; else it does not exist.
Expr cappedIn(Expr side) {
  if (side.op() != Op::Min || side.operands().size() != 2 ||
      side.operand(0).isConstant() == side.operand(1).isConstant())
    return {};
  return side.operand(side.operand(0).isConstant() ? 1 : 0);
}

/// What the newest NVIDIA devices give a block that asks for more than the static limit.
constexpr int64_t NvidiaOptInSharedBytes = int64_t{227} * 1024;

int64_t declaredSharedBytesOf(const Launch &launch) {
  return sharedBytesOf(launch) - launch.sharedBytes.constant().value_or(0);
}

class SizeLimits {
public:
  SizeLimits(CheckContext &context, const LaunchView &view)
      : context(context), view(view), launch(view.launch), target(context.program.target) {}

  std::vector<Finding> find() {
    std::vector<Finding> found;
    for (const std::optional<Finding> &one : {inBlock(), inFittedBlock(), inDepth(), inGrid(1),
                                              inGrid(2), inSharedMemory(), emptyGrid()})
      if (one && (one->severity != Severity::Note || !launch.hasGuessedSizes))
        add(*one, found);
    return found;
  }

private:
  /// A place shows one warning, so the further limits that are passed there are its notes.
  static void add(const Finding &finding, std::vector<Finding> &found) {
    const auto earlier = llvm::find_if(found, [&](const Finding &other) {
      return other.place == finding.place && other.severity == Severity::Warning;
    });
    if (earlier == found.end())
      found.push_back(finding);
    else if (finding.severity == Severity::Warning)
      earlier->notes.push_back({finding.place, finding.message});
  }

  bool isReadable(Expr value) const {
    const ExprSet sizes = sizesAmong(launch, inputsIn(value));
    const auto holdsToDevice = [&](Expr test) {
      return test.has(trait::DeviceProperty) &&
             llvm::any_of(sizes, [&](Expr size) { return mentions(test, size); });
    };
    // A cap that the kernel is not told of is a setting, or what the device allows.
    const bool isCapped = value.op() == Op::Min && llvm::any_of(value.operands(), [&](Expr cap) {
                            return cap.symbol() && !view.passedInputs().contains(cap);
                          });
    return value.has(trait::Input) && !isCapped &&
           llvm::none_of(conjunctsOf(launch.condition), holdsToDevice) &&
           !value.has(trait::Unreadable | trait::DeviceProperty) && !view.doubts(value) &&
           !view.scenarios().empty();
  }

  std::optional<Finding> pastLimit(Expr value, const ExprSet &sizes, int64_t limit,
                                   const char *valueName) {
    const std::optional<Scenario> failing = smallestFailing(
        context.solver, view.scenarios().front(), sizes, view.happens(), value > limit);
    if (!failing)
      return std::nullopt;
    if (std::string text = atMostText(launch, value, limit);
        !text.empty() && !launch.hasGuessedSizes)
      context.require(launch, std::move(text));
    return failedLaunch(value, *failing, valueName);
  }

  Finding failedLaunch(Expr value, const Scenario &failing, const char *valueName) const {
    Finding finding = findingAt(*launch.site, launch);
    finding.severity = Severity::Note;
    addInputs(finding.witness, value, failing.inputs);
    const int64_t reached = failing.valueOf(value).value_or(0);
    finding.explanation = formatv("{0}it is {1}: the launch fails, and the kernel does not run",
                                  withClause(finding.witness), reached);
    finding.witness.emplace_back(valueName, reached);
    return finding;
  }

  /// The kernel takes `size` a block at a time, so it is ready for more than a block.
  bool loopsOver(Expr size) const {
    return launch.run && llvm::equal(inputsIn(launch.block[0].value), llvm::ArrayRef(size)) &&
           llvm::any_of(launch.run->boundTests, [&](const BoundTest &test) {
             const bool isOfVectors = test.end.op() == Op::Divide &&
                                      test.end.operand(1).isConstant() && mentions(test.end, size);
             return (test.end == size || isOfVectors) && test.position.has(trait::thread(0)) &&
                    test.position.has(trait::DeviceCounter) && mentions(test.position, size);
           });
  }

  /// The side of a caller's tensor that nothing checks, and that the block walks over in a loop.
  bool isAnyRow(Expr size) const {
    return launch.run && size.symbol()->extent && !mentions(launch.condition, size) &&
           llvm::any_of(launch.run->boundTests, [&](const BoundTest &test) {
             return test.end == size && test.position.has(trait::Thread) &&
                    test.position.has(trait::DeviceCounter);
           });
  }

  /// The host caps the block at the most that it can be, so it expects a larger `size`.
  bool outgrowsBlock(Expr size) const {
    return cappedIn(launch.block[0].value) == size &&
           launch.block[0].value.range().high == target.maxThreadsPerBlock;
  }

  /// The one block is all of the data, where the kernel is written for a grid with spare threads.
  bool isForManyBlocks(Expr size) const {
    return launch.run && launch.run->readsBlockSize && launch.threadsPerBlock() == size &&
           llvm::all_of(launch.grid, [](const Quantity &side) { return side.value.is(1); }) &&
           llvm::any_of(launch.run->boundTests, [&](const BoundTest &test) {
             return test.end == size && test.position == launch.run->threadIndex[0];
           });
  }

  /// The grid is made for a caller's `size` that takes several blocks, though the block grows with
  /// it too. A program may count its work in a block size that its user sets.
  bool isDividedByBlock(Expr size) const {
    return launch.hasUnseenCallers &&
           llvm::any_of(roundingsIn(launch.grid[0].derivation), [&](const Rounding &rounding) {
             return rounding.piece == launch.block[0].value && mentions(rounding.extent, size) &&
                    llvm::set_is_subset(inputsIn(rounding.extent), inputsIn(rounding.piece));
           });
  }

  /// It is the first side of a tensor, or has a whole grid to itself in another launch.
  bool countsItems(Expr size) const {
    const Symbol *symbol = size.symbol();
    if (!symbol || size.traits() != trait::Input || launch.hasGuessedSizes)
      return false;
    return symbol->extent ? symbol->extent->kind != TensorExtent::Kind::OtherSide
                          : llvm::any_of(context.program.launches, [&](const Launch *other) {
                              return (other->grid[1].value * other->grid[2].value).is(1) &&
                                     isSpreadOverBlocks(*other, size);
                            });
  }

  /// Whether the rows that `count` is for on `axis` may well be millions, and no image's side.
  bool mayHaveManyRows(const Rounding &count, unsigned axis) const {
    const bool foldsSides = llvm::any_of(termsOf(count.extent), [&](Term term) {
      return sizesAmong(launch, inputsIn(term.atom)).size() > 1 &&
             (term.atom.op() == Op::Product || term.atom.op() == Op::Divide);
    });
    const bool isAllOfData =
        sizesAmong(launch, inputsIn(launch.grid[0].value * launch.grid[3 - axis].value)).empty() &&
        !launch.grid[0].value.has(trait::Unreadable);
    const bool isCappedElsewhere = llvm::any_of(context.program.launches, [&](const Launch *other) {
      return llvm::any_of(llvm::drop_begin(other->grid), [](const Quantity &side) {
        return cappedIn(side.value).exists() && side.value.range().high >= INT16_MAX;
      });
    });
    return countsItems(count.extent) ||
           count.piece.constant().value_or(INT32_MAX) <= FewItemsPerRow || foldsSides ||
           isAllOfData || isCappedElsewhere;
  }

  /// The block counts pieces of the data, and the grid has the shape of one piece.
  bool isSwappedWithGrid() const {
    Expr piece = 1;
    for (const auto [blocks, threads] : llvm::zip(launch.grid, launch.block)) {
      const auto dividesByGrid = [&](const Rounding &rounding) {
        return rounding.piece == blocks.value &&
               ((rounding.division->value - threads.value).isConstant() ||
                cappedIn(threads.value) == rounding.division->value);
      };
      if (llvm::any_of(roundingsIn(threads.derivation), dividesByGrid))
        piece = piece * blocks.value;
      else if (!threads.value.is(1))
        return false;
    }
    return piece.range().high > FewItemsPerRow &&
           (piece.isConstant() || piece.range().high <= target.maxThreadsPerBlock);
  }

  std::optional<Finding> inBlock() {
    const Expr threads = launch.threadsPerBlock();
    if (threads.range().high <= target.maxThreadsPerBlock || !isReadable(threads))
      return std::nullopt;
    // A number that only shapes the block is a setting, whose limit its user knows.
    ExprSet sizes = sizesAmong(launch, inputsIn(threads));
    const bool isSwapped = isSwappedWithGrid();
    sizes.remove_if([&](Expr size) { return !isSwapped && !view.passedInputs().contains(size); });
    std::optional<Finding> finding =
        pastLimit(threads, sizes, target.maxThreadsPerBlock, "block_threads");
    if (!finding)
      return finding;
    finding->message = formatv("the block grows with the data, and can have more than {0} threads",
                               target.maxThreadsPerBlock);
    finding->advice =
        "use a block of a fixed size with more blocks or a loop, or check the size first";
    const auto isMeantToBeLarge = [&](Expr size) {
      return loopsOver(size) || isForManyBlocks(size) || isDividedByBlock(size) ||
             llvm::any_of(context.program.launches, [&](const Launch *any) {
               const Expr capped = cappedIn(any->block[0].value);
               return isSpreadOverBlocks(*any, size) || (capped.exists() && isAlike(capped, size));
             });
    };
    // Each side may well be small, and their product not.
    const bool isProduct = llvm::count_if(launch.block, [&](const Quantity &side) {
                             return llvm::any_of(choicesOf(side.value), [&](Expr size) {
                               return sizes.contains(size) && size.range().high > UINT32_MAX;
                             });
                           }) > 1;
    if (isProduct || isSwapped || llvm::any_of(sizes, isMeantToBeLarge))
      finding->severity = Severity::Warning;
    return finding;
  }

  /// The host works out how many rows of some length fill the largest block, but rounds that up.
  std::optional<Finding> inFittedBlock() {
    const Expr threads = launch.threadsPerBlock();
    const int64_t limit = target.maxThreadsPerBlock;
    if (!isReadable(threads))
      return std::nullopt;
    for (const Quantity &side : launch.block) {
      for (const Rounding &rows : roundingsIn(side.derivation)) {
        if (rows.direction != Rounding::Direction::Up || !rows.extent.is(limit))
          continue;
        const Expr fails = view.happens() && threads > limit;
        for (const int64_t size : {100, 96, 768, 1000}) {
          Assignment inputs = view.scenarios().front().inputs;
          for (const Expr input : inputsIn(rows.piece))
            inputs[input] = size;
          const Scenario scenario(inputs);
          if (!context.solver.solve(scenario(fails)))
            continue;
          Finding finding = failedLaunch(threads, scenario, "block_threads");
          finding.severity = Severity::Warning;
          finding.message = formatv(
              "the rows of the block are rounded up, so it can have more than {0} threads", limit);
          finding.advice = "round the count of rows down";
          return finding;
        }
      }
    }
    return std::nullopt;
  }

  /// The host gives z the threads that the other sides leave, which are many for small data.
  std::optional<Finding> inDepth() {
    const Expr depth = launch.block[2].value;
    const int64_t limit = maxBlockDepth(target);
    if (depth.range().high <= limit || limit >= target.maxThreadsPerBlock || depth.symbol() ||
        !isReadable(depth) || divisorsIn(depth).empty())
      return std::nullopt;
    const Scenario small = view.lowering(view.scenarios().front(), divisorsIn(depth), 3);
    if (small.valueOf(depth).value_or(0) <= limit || !view.admits(small))
      return std::nullopt;
    Finding finding = failedLaunch(depth, small, "blockDim.z");
    finding.severity = Severity::Warning;
    finding.message =
        formatv("for small data, the block can have more than {0} threads along z", limit);
    finding.advice = "cap this side, or put it on x or y";
    return finding;
  }

  std::optional<Finding> inSharedMemory() {
    const Expr bytes = launch.sharedBytes;
    const int64_t limit = sharedLimitFor(launch, context.program) - declaredSharedBytesOf(launch);
    if (!bytes.exists() || bytes.range().high <= limit || !isReadable(bytes))
      return std::nullopt;
    // A size of the block meets the block's own limit first.
    ExprSet sizes = sizesAmong(launch, inputsIn(bytes));
    sizes.remove_if([&](Expr size) {
      return !view.passedInputs().contains(size) ||
             (mentions(launch.threadsPerBlock(), size) && !outgrowsBlock(size));
    });
    std::optional<Finding> finding = pastLimit(bytes, sizes, limit, "shared_bytes");
    if (!finding)
      return finding;
    finding->message = formatv(
        "the dynamic shared memory grows with the data, and can be more than {0} bytes", limit);
    finding->advice = "take the data in tiles of a fixed size, or check the size first";
    if (llvm::any_of(sizes, [&](Expr size) {
          return isSpreadOverBlocks(launch, size) || isAnyRow(size) ||
                 (outgrowsBlock(size) && limit <= target.sharedBytesPerBlock);
        }))
      finding->severity = Severity::Warning;
    return finding;
  }

  /// A helper that divides for many launches is not at fault, but the call of it is.
  const Place &placeOf(const Rounding &count) const {
    const Site *call = count.extentDerivation ? count.extentDerivation->call : nullptr;
    return call && !llvm::is_contained(chainOf(launch.site), call) ? *call->place
                                                                   : *count.division->place;
  }

  std::optional<Finding> inGrid(unsigned axis) {
    const Quantity &blocks = launch.grid[axis];
    const int64_t limit = maxBlocks(target, axis, 1);
    if (limit > UINT16_MAX || blocks.value.range().high <= limit || !isReadable(blocks.value))
      return std::nullopt;
    const std::string name = formatv("gridDim.{0}", "xyz"[axis]);
    std::optional<Finding> finding =
        pastLimit(blocks.value, sizesAmong(launch, inputsIn(blocks.value)), limit, name.c_str());
    if (!finding)
      return finding;
    finding->message =
        formatv("the grid grows with the data along {0}, and can have more than {1} blocks",
                "xyz"[axis], limit);
    finding->advice = "put this count on x, or cap it and loop over the rest in the kernel";
    std::vector<Rounding> counts = roundingsIn(blocks.derivation);
    // A quotient of two sizes is a size, and no count of blocks.
    llvm::erase_if(counts, [&](const Rounding &rounding) {
      return !rounding.piece.isConstant() && llvm::none_of(launch.block, [&](const Quantity &side) {
        return !side.value.is(1) && exactQuotient(rounding.piece, side.value);
      });
    });
    if (llvm::all_of(counts, [&](const Rounding &count) { return mayHaveManyRows(count, axis); }))
      finding->severity = Severity::Warning;
    if (!counts.empty() && counts.front().division->place) {
      finding->place = placeOf(counts.front());
      finding->notes.clear();
      noteLaunch(*finding, launch);
    }
    return finding;
  }

  /// Another launch is skipped when `size` is 0.
  bool isExpectedToBeZero(Expr size) const {
    const std::array tests{size > 0, truthOf(size)};
    const auto excludesZero = [&](Expr test) { return llvm::is_contained(tests, test); };
    return !size.symbol()->isState &&
           llvm::any_of(context.program.launches, [&](const Launch *other) {
             return llvm::any_of(conjunctsOf(other->condition), excludesZero);
           });
  }

  /// A tensor with a side of 0 has no elements either, and the host has tested those.
  bool isKeptOutByCount(Expr side) const {
    const std::optional<TensorExtent> &extent = side.symbol()->extent;
    return extent && llvm::any_of(symbolsIn(launch.condition, trait::Input), [&](Expr count) {
             return extent->isSideOf(count.symbol()->extent) &&
                    Substitution(count, 0)(launch.condition).is(0);
           });
  }

  std::optional<Finding> emptyGrid() {
    const Expr blocks = launch.grid[0].value * launch.grid[1].value * launch.grid[2].value;
    if (blocks.range().low > 0 || launch.hasGuessedSizes || !isReadable(blocks))
      return std::nullopt;
    for (const Expr size : sizesAmong(launch, inputsIn(blocks))) {
      // Nobody runs a program for no data, but a caller or a filter may have none.
      Assignment inputs = view.scenarios().front().inputs;
      inputs[size] = 0;
      const Scenario empty(inputs);
      // A test of `last - first` keeps out no data, which is `last == first`.
      const bool isBackwards =
          mentions(view.happens(), size) &&
          llvm::any_of(roundingsIn(launch.grid[0].derivation), [&](const Rounding &rounding) {
            return empty.valueOf(rounding.extent).value_or(0) < 0;
          });
      if (!(launch.hasUnseenCallers || size.symbol()->isCounted) || size.symbol()->name.empty() ||
          isKeptOutByCount(size) || isBackwards || !empty(blocks).is(0) ||
          !context.solver.solve(empty(view.happens())))
        continue;
      context.require(launch, size.symbol()->name + " >= 1");
      Finding finding = findingAt(*launch.site, launch);
      finding.severity = isExpectedToBeZero(size) ? Severity::Warning : Severity::Note;
      finding.witness = {{size.symbol()->name, 0}};
      finding.message = "the grid has no blocks when there is no data";
      finding.explanation = withClause(finding.witness) +
                            "the launch fails, and sets an error that a later check reports";
      finding.advice = formatv("skip the launch when '{0}' is 0", size.symbol()->name);
      return finding;
    }
    return std::nullopt;
  }

  CheckContext &context;
  const LaunchView &view;
  const Launch &launch;
  const Target &target;
};

} // namespace

int64_t maxBlockDepth(const Target &target) {
  constexpr int64_t OnNvidia = 64;
  return target.vendor == Target::Vendor::Nvidia ? OnNvidia : target.maxThreadsPerBlock;
}

int64_t sharedLimitFor(const Launch &launch, const Program &program) {
  const Target &target = program.target;
  const bool mayOptIn = target.vendor == Target::Vendor::Nvidia && program.maySetKernelAttributes &&
                        declaredSharedBytesOf(launch) <= target.sharedBytesPerBlock;
  return mayOptIn ? NvidiaOptInSharedBytes : target.sharedBytesPerBlock;
}

std::vector<Finding> limitsOnSizes(CheckContext &context, const LaunchView &view) {
  return SizeLimits(context, view).find();
}

} // namespace dcu
