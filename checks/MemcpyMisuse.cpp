// `memcpy-misuse`: a copy's direction or size does not fit its buffers.

#include "analysis/timeline/BufferStates.h"
#include "checks/Checks.h"
#include "checks/support/Evidence.h"

#include "llvm/Support/FormatVariadic.h"

namespace dcu {
namespace {

using llvm::formatv;
using Direction = Transfer::Direction;
using End = Transfer::End;

Finding errorAbout(const HostEvent &event, const End &end) {
  Finding finding = findingAt(*event.site);
  finding.severity = Severity::Error;
  finding.confidence = Confidence::Proven;
  noteAllocation(finding, *end.buffer, end.buffer->name, "");
  return finding;
}

std::optional<Finding> wrongDirection(const HostEvent &event, const End &end, Buffer::Kind memory) {
  const Direction direction = event.transfer->direction;
  const bool isSource = &end == &event.transfer->source;
  const bool saysDevice =
      direction == Direction::DeviceToDevice ||
      direction == (isSource ? Direction::DeviceToHost : Direction::HostToDevice);
  if (direction == Direction::Default ||
      memory != (saysDevice ? Buffer::Kind::Pageable : Buffer::Kind::Device))
    return std::nullopt;
  Finding finding = errorAbout(event, end);
  finding.message = formatv(
      "the copy's direction says that its {0} is on the {1}, but '{2}' is not",
      isSource ? "source" : "destination", saysDevice ? "device" : "host", end.buffer->name);
  finding.explanation = formatv("'{0}' is {1} memory; the destination is the first argument",
                                end.buffer->name, saysDevice ? "host" : "device");
  finding.advice =
      "put the direction or the order of the pointers right, or use the Default direction";
  return finding;
}

std::optional<Finding> fillOfHostMemory(const HostEvent &event, const End &end,
                                        Buffer::Kind memory) {
  if ((event.kind != HostEvent::Kind::Fill && event.kind != HostEvent::Kind::BlockingFill) ||
      memory != Buffer::Kind::Pageable)
    return std::nullopt;
  Finding finding = errorAbout(event, end);
  finding.message = formatv("the fill is given the host address of {0}", quotedName(*end.buffer));
  finding.explanation = "the runtime does not fill pageable host memory, so the call fails";
  finding.advice = "pass the device pointer itself, or use 'memset' for host memory";
  return finding;
}

std::optional<Finding> sizeOfPointer(const HostEvent &event, const End &end) {
  const Quantity &bytes = event.transfer->bytes;
  const Expr size = end.buffer->bytes;
  if (!bytes.derivation || bytes.derivation->kind != Derivation::Kind::SizeOf ||
      bytes.derivation->name.empty() || !size.exists() || (size > bytes.value).is(0) ||
      (bytes.value.is(end.elementBytes) && !end.offset.is(0)))
    return std::nullopt;
  Finding finding = errorAbout(event, end);
  finding.severity = Severity::Warning;
  finding.message =
      formatv("the size is that of the pointer '{0}', not of its buffer", bytes.derivation->name);
  finding.explanation = "only the first bytes of the buffer are covered";
  finding.advice = "take the size from this buffer's own count and element type";
  return finding;
}

std::optional<Finding> pastTheEnd(Solver &solver, const HostEvent &event, const End &end) {
  const Transfer &transfer = *event.transfer;
  const Expr size = end.buffer->bytes;
  const Expr reach = end.offset + transfer.bytes.value;
  if (!size.exists() || size.has(trait::Unreadable) || reach.has(trait::Unreadable) ||
      (reach > size).is(0))
    return std::nullopt;
  // With an input on one side only, it is the caller who keeps the two in step.
  const ExprSet sizing = symbolsIn(size, trait::Input);
  const ExprSet reaching = symbolsIn(reach, trait::Input);
  const HostCondition host(event.condition, inputsIn(reach + size * 2));
  // A buffer that is laid out in whole groups is meant for counts that fill them.
  const bool isGrouped =
      !findIn(size, trait::Input,
              [&](Expr part) { return part.op() == Op::Divide && !mentions(reach, part); })
           .empty() &&
      sizing.size() > 1;
  if (isGrouped || host.doubts(reach) || reaching.size() != sizing.size() ||
      !llvm::all_of(reaching, [&](Expr input) { return sizing.contains(input); }))
    return std::nullopt;
  InputProblem problem{.inputs = host.inputs, .condition = host.readable, .sizes = {size}};
  problem.inputs.remove_if([](Expr input) { return input.has(trait::HostCounter); });
  for (const Assignment &inputs : naturalInputs(problem, solver)) {
    const Scenario scenario(inputs);
    const Solution solution = solver.solve(scenario(host.readable && reach > size && size > 0));
    if (!solution)
      continue;
    const Assignment values = scenario.with(solution.values);
    const int64_t reached = valueAt(reach, values).value_or(0);
    const int64_t held = valueAt(size, values).value_or(0);
    Finding finding = errorAbout(event, end);
    addInputs(finding.witness, {size, reach}, values);
    finding.message = formatv("the size goes past the end of '{0}'", end.buffer->name);
    finding.explanation = formatv("{0}the call reaches byte {1} of a buffer of {2}",
                                  withClause(finding.witness), reached, held);
    finding.advice = "take the size from this buffer's own count and element type";
    finding.witness.insert(finding.witness.end(), {{"bytes", reached}, {"buffer_bytes", held}});
    return finding;
  }
  return std::nullopt;
}

std::optional<Finding> countForBytes(const HostEvent &event, const End &end) {
  const Transfer &transfer = *event.transfer;
  const Expr count = transfer.bytes.value;
  const bool isScaled = anyStep(transfer.bytes.derivation, [](const Derivation &step) {
    return step.kind == Derivation::Kind::SizeOf || step.isDivision();
  });
  if (end.elementBytes <= 1 || !end.offset.is(0) || count.is(0) || isScaled ||
      end.buffer->bytes != count * end.elementBytes)
    return std::nullopt;
  Finding finding = errorAbout(event, end);
  finding.severity = Severity::Warning;
  finding.message =
      formatv("the size is the element count of '{0}', not its bytes", end.buffer->name);
  finding.explanation =
      formatv("an element has {0} bytes, so only 1/{0} of the buffer is covered", end.elementBytes);
  finding.advice = "multiply the count by the size of an element";
  finding.witness = {{"element_bytes", end.elementBytes}};
  return finding;
}

/// A function that takes either kind of memory is told which one by such a value.
bool testsMode(Expr guard) {
  return llvm::any_of(conjunctsOf(guard), [](Expr test) {
    return test.op() == Op::IsZero || test.op() == Op::IsNonZero ||
           (test.symbol() && test.range().high == 1);
  });
}

/// Whether another transfer goes on where the one of `bytes` at the start of `buffer` ends.
bool isContinued(const Timeline &timeline, const Buffer *buffer, Expr bytes) {
  return llvm::any_of(timeline.events, [&](const HostEvent &other) {
    return other.transfer &&
           llvm::any_of(
               std::array{&other.transfer->destination, &other.transfer->source},
               [&](const End *end) { return end->buffer == buffer && end->offset == bytes; });
  });
}

std::optional<Finding> checkTransfer(Solver &solver, const Timeline &timeline,
                                     const BufferStates &buffers, size_t position) {
  const HostEvent &event = timeline.events[position];
  const Transfer &transfer = *event.transfer;
  std::optional<Finding> finding;
  for (const End *end : {&transfer.destination, &transfer.source}) {
    if (finding || !end->buffer)
      continue;
    const BufferState state = buffers.stateAt(*end->buffer, position);
    const Buffer::Kind memory = state.kind;
    if (state.allocation || !testsMode(event.guard))
      finding = wrongDirection(event, *end, memory);
    if (!finding)
      finding = fillOfHostMemory(event, *end, memory);
    if (!finding)
      finding = pastTheEnd(solver, event, *end);
    if (!finding)
      finding = sizeOfPointer(event, *end);
  }
  // A count is right if the other side holds just that many bytes.
  if (llvm::any_of(std::array{&transfer.destination, &transfer.source}, [&](const End *end) {
        return end->buffer &&
               (end->elementBytes == 1 || end->buffer->bytes == transfer.bytes.value);
      }))
    return finding;
  for (const End *end : {&transfer.destination, &transfer.source})
    if (std::optional<Finding> count =
            !finding && end->buffer ? countForBytes(event, *end) : std::nullopt;
        count && !isContinued(timeline, end->buffer, transfer.bytes.value))
      finding = std::move(count);
  return finding;
}

} // namespace

void checkMemcpyMisuse(CheckContext &context) {
  for (const Timeline &timeline : context.program.timelines) {
    const BufferStates buffers(timeline);
    for (const auto [position, event] : llvm::enumerate(timeline.events))
      if (std::optional<Finding> finding =
              event.transfer ? checkTransfer(context.solver, timeline, buffers, position)
                             : std::nullopt;
          finding && !context.solver.solve(event.condition).isImpossible())
        context.report("memcpy-misuse", std::move(*finding));
  }
}

} // namespace dcu
