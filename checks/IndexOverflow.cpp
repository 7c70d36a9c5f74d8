// `index-overflow`: a size that the code accepts makes an index or a count pass its 32 bits.

#include "analysis/solver/Prover.h"
#include "checks/Checks.h"
#include "checks/support/Evidence.h"
#include "checks/support/Threshold.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace dcu {
namespace {

using llvm::formatv;

constexpr llvm::StringLiteral Name = "index-overflow";
/// No device has more memory than this.
constexpr int64_t MaxBytes = int64_t{1} << 37;
/// Indices of one kernel that are looked at for a note.
constexpr unsigned MaxTries = 3;

int64_t limitOf(bool isSigned) { return isSigned ? INT32_MAX : int64_t{UINT32_MAX}; }

/// Whether `sum` has a multiple of each term of `part`: by a constant, or by other factors too.
bool hasTermsOf(Expr sum, Expr part, bool allowsFactors = true) {
  return llvm::all_of(termsOf(part), [&](Term term) {
    return llvm::any_of(termsOf(sum), [&](Term used) {
      return used.atom == term.atom || (allowsFactors && exactQuotient(used.atom, term.atom));
    });
  });
}

/// The access whose address has `index` in it.
const Access *accessUsing(const KernelRun &run, const NarrowIndex &index) {
  for (const Access &access : run.accesses)
    if (access.order > index.order && !access.buffer->isDeclaredArray() &&
        access.buffer->kind != Buffer::Kind::Surface && hasTermsOf(access.offset, index.value))
      return &access;
  return nullptr;
}

bool isCutOnHost(const Program &program, Expr size) {
  return llvm::any_of(program.timelines, [&](const Timeline &timeline) {
    return llvm::any_of(timeline.narrowSizes, [&](const NarrowSize &narrow) {
      return narrow.use == NarrowSize::Use::Count && narrow.value == size;
    });
  });
}

/// Whether the host multiplies all of `sizes`, and at least two, in 64 bits.
bool areMultipliedWide(const Program &program, ExprSet sizes) {
  sizes.remove_if(
      [](Expr size) { return size.range().high == 1 || size.traits() != trait::Input; });
  return sizes.size() > 1 && llvm::any_of(program.timelines, [&](const Timeline &timeline) {
           return llvm::any_of(timeline.wideProducts, [&](Expr product) {
             return llvm::set_is_subset(sizes, inputsIn(product));
           });
         });
}

void describeOverflow(Finding &finding, int64_t reached, bool isSigned) {
  finding.explanation =
      formatv("{0}it should reach {1}, and '{2}' ends at {3}", withClause(finding.witness), reached,
              isSigned ? "int" : "unsigned", limitOf(isSigned));
  finding.witness.emplace_back("index", reached);
}

class IndexCheck {
public:
  IndexCheck(CheckContext &context, const LaunchView &view, const NarrowIndex &index,
             const Access &access)
      : context(context), view(view), launch(view.launch), index(index), access(access) {}

  /// How the code shows that it expects data of more than 32 bits; null if it does not.
  const char *signOfLargeData() const {
    const Buffer &buffer = *access.buffer;
    if (buffer.sizedIn64Bits || (!buffer.bytes.exists() && hasWideCount()))
      return "the data is sized in 64";
    // A product inside a wider one is one row or one plane, and is left narrow on purpose.
    const std::vector<Expr> &wide = launch.run->wideProducts;
    if (llvm::any_of(wide, [&](Expr product) {
          return hasTermsOf(access.offset, product) && !hasTermsOf(index.value, product);
        }))
      return nullptr;
    if (index.isKeptWide && !index.isConversion && isProductOfSizes())
      return "it is then kept in 64";
    if (llvm::any_of(wide, [&](Expr product) {
          return product.has(trait::Block) && hasTermsOf(index.value, product);
        }))
      return "the kernel computes the same product in 64 elsewhere";
    if (!buffer.bytes.exists() && areMultipliedWide(context.program, inputsIn(index.value)))
      return "the host multiplies the same sizes in 64";
    return hasCutStride() ? "its stride comes from 64" : nullptr;
  }

  std::optional<Finding> find(const char *sign) {
    const int64_t limit = limitOf(index.isSigned);
    const Expr runs = view.isThread() && readableGuard(access.guard) && readableGuard(index.guard);
    // A check that cannot be read is unlikely to refuse the sizes that the code is made for.
    const bool isDoubted = !sign && (view.doubts(index.value) || view.doubts(access.guard));
    if (runs.is(0) || isDoubted || view.scenarios().empty())
      return std::nullopt;
    const std::optional<Expr> most =
        Prover().upperBound(runs && areNotNegative(), index.value, [](Expr part) {
          return !part.has(trait::Varying | trait::HostCounter);
        });
    if (!most)
      return std::nullopt;
    const std::optional<Scenario> failing =
        smallestFailing(context.solver, view.scenarios().front(),
                        sizesAmong(launch, inputsIn(*most)), view.happens(), *most > limit);
    const Expr bytes = access.buffer->hasReadableSize() ? access.buffer->bytes : Expr(MaxBytes);
    const Solution solution =
        failing ? context.solver.solve(isLaunchable(*failing) &&
                                       (*failing)(runs && index.value > limit &&
                                                  index.value * access.bytes < bytes &&
                                                  bytes <= MaxBytes))
                : Solution{};
    if (!solution)
      return std::nullopt;
    if (std::string text = atMostText(launch, *most, limit); !text.empty())
      context.require(launch, std::move(text));
    const Assignment values = failing->with(solution.values);
    const std::string name = nameIn(launch, *access.buffer);
    Finding finding = findingAt(*index.site, launch);
    finding.severity = sign ? Severity::Warning : Severity::Note;
    addInputs(finding.witness, *most, values);
    finding.message = formatv("the index into '{0}' is {1} 32 bits, but {2}", name,
                              index.isConversion ? "cut to" : "computed in",
                              sign ? sign : "nothing limits the sizes that it is made of");
    describeOverflow(finding, valueAt(index.value, values).value_or(0), index.isSigned);
    finding.advice =
        "convert to size_t before the first multiplication, and keep the index in 64 bits";
    noteAllocation(finding, *access.buffer, name, "");
    return finding;
  }

private:
  Expr areNotNegative() const {
    Expr signs = 1;
    for (const Expr input : view.inputs())
      signs = signs && input >= input.usualRange().low;
    return signs;
  }

  bool isProductOfSizes() const {
    return llvm::any_of(termsOf(index.value), [](Term term) {
      return term.atom.op() == Op::Product && term.atom.has(trait::Block) &&
             term.atom.has(trait::Input) && !term.atom.has(trait::DeviceProperty);
    });
  }

  bool hasWideCount() const {
    bool found = false;
    launch.forEachArgument([&](const Argument &argument, const std::string &) {
      const Expr count = argument.number.value;
      found |= argument.kind == Argument::Kind::Integer &&
               argument.elementBytes == sizeof(int64_t) && count.symbol() &&
               count.usualRange().high > LargestInput && count.traits() == trait::Input &&
               mentions(access.guard, count) && !isCutOnHost(context.program, count);
    });
    return found;
  }

  /// A stride multiplies a block's index, and bounds nothing.
  bool hasCutStride() const {
    const ExprSet shaping = view.shapingInputs();
    const auto isBound = [&](Expr input) {
      return llvm::any_of(launch.run->boundTests,
                          [&](const BoundTest &test) { return mentions(test.end, input); });
    };
    return llvm::any_of(inputsIn(index.value), [&](Expr input) {
      return input.range().high > UINT32_MAX && !shaping.contains(input) && !isBound(input) &&
             !input.symbol()->isExtent && llvm::any_of(termsOf(index.value), [&](Term term) {
               return term.atom.has(trait::Block) && mentions(term.atom, input) &&
                      inputsIn(term.atom).size() == 1;
             });
    });
  }

  /// The device takes this grid, and the arguments fit their own types.
  Expr isLaunchable(const Scenario &scenario) const {
    const Target &target = context.program.target;
    Expr fits = scenario(launch.threadsPerBlock()) <= int64_t{target.maxThreadsPerBlock};
    for (unsigned axis = 0; axis < 3; ++axis) {
      const int64_t side =
          std::max<int64_t>(scenario.valueOf(launch.block[axis].value).value_or(1), 1);
      fits = fits && scenario(launch.grid[axis].value) <= maxBlocks(target, axis, side);
    }
    launch.forEachArgument([&](const Argument &argument, const std::string &) {
      const Expr value = argument.number.value;
      if (argument.kind == Argument::Kind::Integer && !value.isConstant() &&
          !value.has(trait::Unreadable) &&
          (argument.elementBytes == sizeof(int32_t) || isCutOnHost(context.program, value)))
        fits = fits && scenario(value) <= INT32_MAX;
    });
    return fits;
  }

  CheckContext &context;
  const LaunchView &view;
  const Launch &launch;
  const NarrowIndex &index;
  const Access &access;
};

std::optional<Finding> checkKernel(CheckContext &context, const LaunchView &view, bool wantsNote) {
  const KernelRun &run = *view.launch.run;
  llvm::DenseSet<Expr> seen;
  std::optional<Finding> note;
  unsigned tries = wantsNote ? 0 : MaxTries;
  for (const NarrowIndex &index : run.narrowIndices) {
    const bool mayOverflow =
        !index.value.has(trait::Unreadable) && index.value.range().high > limitOf(index.isSigned);
    const Access *access =
        mayOverflow && seen.insert(index.value).second ? accessUsing(run, index) : nullptr;
    // A buffer that the host sizes in 32 bits cannot be that large.
    if (!access || (access->buffer->bytes.exists() &&
                    access->buffer->kind != Buffer::Kind::Unseen && !access->buffer->sizedIn64Bits))
      continue;
    IndexCheck check(context, view, index, *access);
    if (const char *sign = check.signOfLargeData()) {
      if (std::optional<Finding> finding = check.find(sign))
        return finding;
    } else if (!note && tries++ < MaxTries) {
      note = check.find(nullptr);
    }
  }
  return note;
}

/// The first launch that is given `size`, as a count or in a pointer.
const Launch *launchUsing(const Timeline &timeline, const NarrowSize &size, const Argument *&used) {
  for (const HostEvent &event : timeline.events) {
    if (!event.launch)
      continue;
    event.launch->forEachArgument([&](const Argument &argument, const std::string &) {
      const bool isUse =
          size.use == NarrowSize::Use::Count
              ? argument.kind == Argument::Kind::Integer && argument.number.value == size.value &&
                    argument.elementBytes == sizeof(int32_t)
              : argument.buffer && (!size.buffer || size.buffer == argument.buffer) &&
                    hasTermsOf(argument.number.value, size.value,
                               /*allowsFactors=*/size.use == NarrowSize::Use::Offset);
      used = !used && isUse ? &argument : used;
    });
    if (used)
      return event.launch;
  }
  return nullptr;
}

std::optional<Finding> checkHost(CheckContext &context, const Timeline &timeline,
                                 const NarrowSize &size) {
  const Argument *argument = nullptr;
  if (size.value.has(trait::Unreadable))
    return std::nullopt;
  const Launch *launch = launchUsing(timeline, size, argument);
  const bool isSizedWide = size.use == NarrowSize::Use::Offset &&
                           areMultipliedWide(context.program, inputsIn(size.value));
  // Where the pointer goes may not have been followed.
  for (const HostEvent &event : llvm::drop_begin(timeline.events, size.position))
    launch = launch || !isSizedWide || size.buffer ? launch : event.launch;
  if (!launch)
    return std::nullopt;
  const LaunchView &view = context.viewOf(*launch);
  const Buffer *buffer = argument ? argument->buffer : nullptr;
  const int64_t limit = limitOf(size.isSigned);
  const std::optional<Expr> most = Prover().upperBound(
      view.happens(), size.value, [](Expr part) { return !part.has(trait::HostCounter); });
  if (!most || (view.doubts(size.value) && !isSizedWide) || view.scenarios().empty() ||
      (buffer && buffer->bytes.exists() && buffer->kind != Buffer::Kind::Unseen &&
       !buffer->sizedIn64Bits))
    return std::nullopt;
  const std::optional<Scenario> failing =
      smallestFailing(context.solver, view.scenarios().front(),
                      sizesAmong(*launch, inputsIn(*most)), view.happens(), *most > limit);
  const Solution solution =
      failing ? context.solver.solve((*failing)(view.happens() && size.value > limit)) : Solution{};
  if (!solution)
    return std::nullopt;
  if (std::string text = atMostText(*launch, *most, limit); !text.empty())
    context.require(*launch, std::move(text));
  const Assignment values = failing->with(solution.values);
  Finding finding = findingAt(*size.site, *launch);
  const bool expectsMore =
      isSizedWide || (buffer && (buffer->sizedIn64Bits || size.use == NarrowSize::Use::Widened));
  finding.severity = expectsMore ? Severity::Warning : Severity::Note;
  addInputs(finding.witness, *most, values);
  const bool isOffset = size.use != NarrowSize::Use::Count;
  const std::string name = argument ? "'" + argument->name + "'" : "the data";
  finding.message = isOffset ? "the offset into " + name + " is computed in 32 bits"
                             : "a count of 64 bits is cut to 32 on its way to " + name;
  describeOverflow(finding, valueAt(size.value, values).value_or(0), size.isSigned);
  finding.advice = isOffset ? "convert to size_t before the first multiplication"
                            : "keep the count in 64 bits, or check that it fits first";
  if (buffer)
    noteAllocation(finding, *buffer, argument->name, "");
  return finding;
}

} // namespace

void checkIndexOverflow(CheckContext &context) {
  // One finding a kernel: its indices have their types in common.
  llvm::MapVector<Place, Finding, std::map<Place, unsigned>> worst;
  for (const LaunchView *view : context.kernelRuns()) {
    const Place &kernel = *view->launch.run->place;
    const auto known = worst.find(kernel);
    if (view->isStandIn() || (known != worst.end() && known->second.severity != Severity::Note))
      continue;
    if (std::optional<Finding> finding = checkKernel(context, *view, known == worst.end()))
      worst[kernel] = std::move(*finding);
  }
  for (auto &[kernel, finding] : worst)
    context.report(Name, std::move(finding));
  for (const Timeline &timeline : context.program.timelines)
    for (const NarrowSize &size : timeline.narrowSizes)
      if (std::optional<Finding> finding = checkHost(context, timeline, size))
        context.report(Name, std::move(*finding));
}

} // namespace dcu
