// `index-overflow`: an index is computed in 32 bits for data that the program sizes in 64.

#include "checks/Checks.h"
#include "checks/support/Evidence.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace dcu {
namespace {

/// Values for all of a size's inputs at once, for sizes that are products of more and more.
constexpr int64_t LargeInputs[] = {64, 300, 2000, 60000, 70000, 3000000000, 5000000000};
/// No device has more memory than this.
constexpr int64_t MaxBytes = int64_t{1} << 37;

/// The access whose address has `index` in it.
const Access *accessUsing(const KernelRun &run, const NarrowIndex &index) {
  const llvm::SmallVector<Term, 8> terms = termsOf(index.value);
  for (const Access &access : run.accesses)
    if (access.order > index.order && !access.buffer->isDeclaredArray() &&
        access.buffer->kind != Buffer::Kind::Surface && !access.offset.has(trait::Unreadable) &&
        llvm::all_of(terms, [&](Term term) {
          return llvm::any_of(termsOf(access.offset), [&](Term used) {
            return exactQuotient(used.atom, term.atom).has_value();
          });
        }))
      return &access;
  return nullptr;
}

/// The inputs that the program counts the accessed data by in 64 bits.
ExprSet wideSizesOf(const Launch &launch, const Access &access) {
  const Buffer &buffer = *access.buffer;
  if (buffer.bytes.exists())
    return buffer.sizedIn64Bits && !buffer.bytes.has(trait::Unreadable)
               ? symbolsIn(buffer.bytes, trait::Input)
               : ExprSet();
  ExprSet sizes;
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    const Expr count = argument.number.value;
    if (argument.kind == Argument::Kind::Integer && argument.elementBytes == sizeof(int64_t) &&
        count.symbol() && count.usualRange().high > LargestInput &&
        count.traits() == trait::Input && mentions(access.guard, count) && sizes.empty())
      sizes.insert(count);
  });
  return sizes;
}

/// The device takes this grid, and the arguments fit their own types.
Expr isLaunchable(const Launch &launch, const Target &target, const Scenario &scenario) {
  Expr fits = 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const int64_t side = scenario.valueOf(launch.block[axis].value).value_or(0);
    if (side < 1 || side > target.maxThreadsPerBlock)
      return 0;
    fits = fits && scenario(launch.grid[axis].value) <= maxBlocks(target, axis, side);
  }
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    if (argument.kind == Argument::Kind::Integer && argument.elementBytes == sizeof(int32_t) &&
        !argument.number.value.isConstant() && !argument.number.value.has(trait::Unreadable))
      fits = fits && scenario(argument.number.value) <= INT32_MAX;
  });
  return fits;
}

std::optional<Finding> checkIndex(CheckContext &context, const LaunchView &view,
                                  const NarrowIndex &index) {
  const Launch &launch = view.launch;
  const Access *access =
      index.value.has(trait::Unreadable) ? nullptr : accessUsing(*launch.run, index);
  const ExprSet sizes = access ? wideSizesOf(launch, *access) : ExprSet();
  if (sizes.empty() || view.doubts(index.value) || view.doubts(access->guard) ||
      view.scenarios().empty())
    return std::nullopt;
  const int64_t limit = index.isSigned ? INT32_MAX : int64_t{UINT32_MAX};
  const Expr bytes = access->buffer->bytes.exists() ? access->buffer->bytes : Expr(MaxBytes);
  for (const int64_t large : LargeInputs) {
    Assignment inputs = view.scenarios().front().inputs;
    for (const Expr size : sizes)
      inputs[size] = std::min(large, size.usualRange().high);
    const Scenario scenario(inputs);
    const Solution solution = context.solver.solve(
        isLaunchable(launch, context.program.target, scenario) &&
        scenario(view.isThread() && readableGuard(access->guard) && index.value > limit &&
                 index.value < MaxBytes && access->offset < bytes && bytes <= MaxBytes));
    const Assignment values = scenario.with(solution.values);
    const int64_t reached = valueAt(index.value, values).value_or(0);
    if (!solution || reached <= limit)
      continue;
    const std::string name = nameIn(launch, *access->buffer);
    Finding finding = findingAt(*index.site, launch);
    addInputs(finding.witness, sizes.getArrayRef(), values);
    finding.message =
        llvm::formatv("the index into '{0}' is {1} 32 bits, but the data is sized in 64", name,
                      index.isConversion ? "cut to" : "computed in");
    finding.explanation =
        llvm::formatv("{0}it should reach {1}, and '{2}' ends at {3}", withClause(finding.witness),
                      reached, index.isSigned ? "int" : "unsigned", limit);
    finding.advice =
        "convert to size_t before the first multiplication, and keep the index in 64 bits";
    finding.witness.emplace_back("index", reached);
    noteAllocation(finding, *access->buffer, name, "");
    return finding;
  }
  return std::nullopt;
}

} // namespace

void checkIndexOverflow(CheckContext &context) {
  std::set<Place> reported;
  for (const LaunchView *view : context.kernelRuns()) {
    const KernelRun &run = *view->launch.run;
    llvm::DenseSet<Expr> seen;
    for (const NarrowIndex &index : run.narrowIndices) {
      if (view->isStandIn() || reported.contains(*run.place) || !seen.insert(index.value).second)
        continue;
      if (std::optional<Finding> finding = checkIndex(context, *view, index)) {
        reported.insert(*run.place);
        context.report("index-overflow", std::move(*finding));
      }
    }
  }
}

} // namespace dcu
