#include "checks/support/LargeData.h"

#include "analysis/solver/Polynomial.h"
#include "checks/support/Evidence.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

/// A block's position, or an index that the block has loaded, times a size.
bool isStart(Term term) {
  return term.atom.op() == Op::Product && term.atom.has(trait::Block | trait::Loaded) &&
         !term.atom.has(trait::DeviceProperty) &&
         llvm::any_of(term.atom.operands(), [](Expr factor) {
           return factor.has(trait::Input | trait::Loaded) && !factor.has(trait::Varying);
         });
}

bool hasStart(Expr value) { return llvm::any_of(termsOf(value), isStart); }

/// A row that a loop counts, or that the host names for the threads to share, times its length.
bool hasOtherRow(Expr value) {
  return llvm::any_of(termsOf(value), [&](Term term) {
    return term.atom.op() == Op::Product && term.atom.has(trait::Input) &&
           (term.atom.traits() & ~(trait::Input | trait::DeviceCounter | trait::HostCounter)) ==
               0 &&
           (term.atom.has(trait::DeviceCounter) || value.has(trait::Thread));
  });
}

/// A library gives 64 bits to every side of a tensor.
bool isOfTensor(Expr size) { return size.symbol()->extent.has_value(); }

/// The program's own declaration gives it 64 bits.
bool isDeclaredWide(Expr size) {
  return size.symbol() && size.range().high > UINT32_MAX && !isOfTensor(size);
}

/// It is not just that a factor is a `size_t` field, as the step of a matrix class is by habit.
bool isWidenedOnPurpose(const Launch &launch, Expr product) {
  return llvm::none_of(inputsIn(product), [&](Expr size) {
    return isDeclaredWide(size) && size.range().low >= 0 &&
           llvm::none_of(launch.arguments,
                         [&](const Argument &one) { return one.number.value == size; });
  });
}

/// A pitch in bytes has 64 bits because the runtime gives it so, and shows nothing.
bool hasWideStart(const Launch &launch, bool onPurpose = false) {
  const KernelRun &run = *launch.run;
  const auto isPitch = [&](Term start) {
    return llvm::any_of(run.accesses, [&](const Access &access) {
      return access.bytes > 1 && llvm::any_of(termsOf(access.offset), [&](Term term) {
               return term.atom == start.atom && term.coefficient == start.coefficient;
             });
    });
  };
  return llvm::any_of(run.wideProducts, [&](Expr product) {
    return llvm::any_of(termsOf(product), [&](Term term) {
      return isStart(term) && !isPitch(term) &&
             (!onPurpose || isWidenedOnPurpose(launch, term.atom));
    });
  });
}

/// Whether the kernel also multiplies a stride of `index` by a block's position, in 64 bits.
bool hasWideStride(const KernelRun &run, Expr index) {
  const ExprSet strides = inputsIn(index);
  return llvm::any_of(run.wideProducts, [&](Expr product) {
    return llvm::any_of(termsOf(product), [&](Term term) {
      return isStart(term) && term.atom.operands().size() == 2 &&
             llvm::any_of(term.atom.operands(), [&](Expr factor) {
               return strides.contains(factor) && coefficientOf(index, factor).has(trait::Loaded);
             });
    });
  });
}

/// A stride multiplies a block's index, and bounds nothing.
bool hasCutStride(const LaunchView &view, Expr index) {
  const ExprSet shaping = view.shapingInputs();
  const auto isStride = [&](Expr factor) {
    const ExprSet inputs = factor.has(trait::Varying) ? ExprSet() : inputsIn(factor);
    return inputs.size() == 1 && isDeclaredWide(inputs.front()) &&
           !shaping.contains(inputs.front()) &&
           llvm::none_of(view.launch.run->boundTests,
                         [&](const BoundTest &test) { return mentions(test.end, inputs.front()); });
  };
  return llvm::any_of(termsOf(index), [&](Term term) {
    return isStart(term) && term.atom.operands().size() == 2 &&
           llvm::any_of(term.atom.operands(), isStride);
  });
}

/// Whether a start in `index` is made only of numbers that had 64 bits.
bool hasCutSizes(const Launch &launch, Expr index) {
  return llvm::any_of(termsOf(index), [&](Term term) {
    if (!isStart(term))
      return false;
    if (term.atom.has(trait::Loaded))
      return llvm::any_of(symbolsIn(term.atom, trait::Loaded), isDeclaredWide);
    ExprSet sizes = inputsIn(term.atom);
    for (unsigned axis = 0; axis < 3; ++axis)
      if (term.atom.has(trait::block(axis)))
        sizes.set_union(inputsIn(launch.grid[axis].value));
    return llvm::all_of(sizes, isDeclaredWide);
  });
}

/// Whether a kernel is given `count` in 32 bits, or its blocks are counted from it in those.
bool reachesLaunch(const Timeline &timeline, Expr count) {
  const auto isNarrowUse = [&](const Derivation &step) {
    return step.right && !step.isWide && (step.left->value == count || step.right->value == count);
  };
  return llvm::any_of(timeline.events, [&](const HostEvent &event) {
    if (!event.launch)
      return false;
    bool isUsed = llvm::any_of(event.launch->grid, [&](const Quantity &side) {
      return side.value == count || anyStep(side.derivation, isNarrowUse);
    });
    event.launch->forEachArgument([&](const Argument &argument, const std::string &) {
      isUsed |= argument.kind == Argument::Kind::Integer &&
                (argument.number.value == count ? argument.elementBytes != sizeof(int64_t)
                                                : anyStep(argument.number.derivation, isNarrowUse));
    });
    return isUsed;
  });
}

bool isMultipleBySize(Expr product, Expr part) {
  const Expr factor = polynomialQuotient(product, part);
  return factor.has(trait::Input) && factor * part == product;
}

} // namespace

void describeOverflow(Finding &finding, int64_t reached, bool isSigned) {
  finding.explanation =
      llvm::formatv("{0}it should reach {1}, and '{2}' ends at {3}", withClause(finding.witness),
                    reached, isSigned ? "int" : "unsigned", limitOf(isSigned));
  finding.witness.emplace_back("index", reached);
}

bool hasTermsOf(Expr sum, Expr part, bool allowsFactors) {
  return llvm::all_of(termsOf(part), [&](Term term) {
    return llvm::any_of(termsOf(sum), [&](Term used) {
      return used.atom == term.atom || (allowsFactors && exactQuotient(used.atom, term.atom));
    });
  });
}

LargeData::LargeData(const Program &program) : program(program) {
  for (const Timeline &timeline : program.timelines)
    for (const NarrowSize &size : timeline.narrowSizes)
      if (size.use == NarrowSize::Use::Count && reachesLaunch(timeline, size.value))
        cutSizes.try_emplace(size.value, size.isSigned ? INT32_MAX : int64_t{UINT32_MAX});
  std::set<Place> multiplying;
  std::set<Place> widened;
  for (const Launch *launch : program.launches) {
    const KernelRun *run = launch->run;
    if (run && hasWideStart(*launch, /*onPurpose=*/true))
      widened.insert(*run->place);
    if (run && hasWideStart(*launch))
      wideKernels.insert(*run->place);
    else if (run && llvm::any_of(run->narrowIndices,
                                 [](const NarrowIndex &index) { return hasStart(index.value); }))
      multiplying.insert(*run->place);
  }
  multiplying.insert(wideKernels.begin(), wideKernels.end());
  isWideTheRule = !widened.empty() && 2 * widened.size() >= multiplying.size();
}

std::optional<int64_t> LargeData::limitOnHost(Expr size) const {
  const auto cut = cutSizes.find(size);
  return cut == cutSizes.end() ? std::nullopt : std::optional(cut->second);
}

bool LargeData::areMultipliedWide(ExprSet sizes) const {
  sizes.remove_if(
      [](Expr size) { return size.range().high == 1 || size.traits() != trait::Input; });
  return sizes.size() > 1 && llvm::any_of(program.timelines, [&](const Timeline &timeline) {
           return llvm::any_of(timeline.wideProducts, [&](Expr product) {
             return llvm::set_is_subset(sizes, inputsIn(product));
           });
         });
}

bool LargeData::hasWideCount(const Launch &launch, const Access &access, bool countsRows) const {
  bool found = false;
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    const Expr count = argument.number.value;
    found |= argument.kind == Argument::Kind::Integer && argument.elementBytes == sizeof(int64_t) &&
             count.symbol() && (countsRows || count.range().high > UINT32_MAX) &&
             count.traits() == trait::Input && mentions(access.guard, count) &&
             (countsRows || !limitOnHost(count));
  });
  return found;
}

/// The grid has a block for each row of a 64-bit count, so only the rows are known to fit.
bool LargeData::countsRowsWide(const Launch &launch, Expr index) const {
  const auto countsRows = [&](Expr part) {
    return part.op() == Op::Divide && part.operand(0).symbol() &&
           part.operand(0).range().high > UINT32_MAX && !limitOnHost(part.operand(0)) &&
           llvm::any_of(inputsIn(part.operand(1)), [&](Expr row) { return mentions(index, row); });
  };
  return llvm::any_of(llvm::seq(3U), [&](unsigned axis) {
    return index.has(trait::block(axis)) &&
           anyIn(launch.grid[axis].value, trait::Input, countsRows);
  });
}

const char *LargeData::signOnHost(const LaunchView &view, const NarrowIndex &index,
                                  const Access &access) const {
  if (!access.buffer->bytes.exists() && !index.value.has(trait::Loaded) &&
      areMultipliedWide(inputsIn(index.value)))
    return "the host multiplies the same sizes in 64";
  if (index.value.has(trait::block(0)) && !access.buffer->bytes.exists() &&
      llvm::any_of(roundingsIn(view.launch.grid[0].derivation), [&](const Rounding &count) {
        const ExprSet sizes = inputsIn(count.extent);
        return count.division->isWide && areMultipliedWide(sizes) &&
               llvm::none_of(sizes, isOfTensor);
      }))
    return "the data is sized in 64";
  if (hasCutStride(view, index.value))
    return "its stride comes from 64";
  if (hasCutSizes(view.launch, index.value))
    return "its factors come from 64";
  if (hasStart(index.value) && countsRowsWide(view.launch, index.value))
    return "the data is sized in 64";
  return nullptr;
}

const char *LargeData::signFor(const LaunchView &view, const NarrowIndex &index,
                               const Access &access) const {
  const Buffer &buffer = *access.buffer;
  // A template that is also launched with 64-bit indices has this form for the data that fits.
  if (wideKernels.contains(*view.launch.run->place) && !hasWideStart(view.launch))
    return nullptr;
  if (buffer.sizedIn64Bits || (!buffer.bytes.exists() && !index.value.has(trait::Loaded) &&
                               hasWideCount(view.launch, access, hasStart(index.value))))
    return "the data is sized in 64";
  // A product inside a wider one is one row or one plane, and is left narrow on purpose.
  const std::vector<Expr> &wide = view.launch.run->wideProducts;
  if (llvm::any_of(wide, [&](Expr product) {
        return (hasTermsOf(access.offset, product) || isMultipleBySize(product, index.value)) &&
               !hasTermsOf(index.value, product);
      }))
    return nullptr;
  Substitution inFixedBlock;
  for (const Quantity &side : view.launch.block)
    if (side.value.symbol() && !view.passedInputs().contains(side.value))
      inFixedBlock.bind(side.value, 1);
  const bool isProduct = hasStart(inFixedBlock(index.value));
  if (index.isKeptWide && !index.isConversion && (isProduct || hasOtherRow(index.value)))
    return "it is then kept in 64";
  if (llvm::any_of(wide, [&](Expr product) {
        return product.has(trait::Block) && hasTermsOf(index.value, product) &&
               (!index.isConversion || isWidenedOnPurpose(view.launch, product));
      }))
    return "the kernel computes the same product in 64 elsewhere";
  // What stands for an unknown has as many bits as it may need.
  if (const char *sign = view.launch.hasGuessedSizes ? nullptr : signOnHost(view, index, access))
    return sign;
  if (isProduct && index.value.has(trait::Loaded) && hasWideStride(*view.launch.run, index.value))
    return "the kernel computes other indices in 64";
  // What other indices show holds for the rows of data, and not for a table with an entry a block.
  if (!isProduct || index.value.has(trait::Loaded) || !access.offset.has(trait::Thread))
    return nullptr;
  if (hasWideStart(view.launch, /*onPurpose=*/true))
    return "the kernel computes other indices in 64";
  return isWideTheRule ? "the other kernels here compute theirs in 64" : nullptr;
}

} // namespace dcu
