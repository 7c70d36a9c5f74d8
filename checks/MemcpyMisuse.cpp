// `memcpy-misuse`: a copy's direction or size, or a fill's value, does not fit its buffers.

#include "analysis/obligations/witness/LostSizes.h"
#include "analysis/solver/Polynomial.h"
#include "analysis/timeline/BufferStates.h"
#include "checks/Checks.h"
#include "checks/support/CopyOverrun.h"
#include "checks/support/ElementCounts.h"
#include "checks/support/Evidence.h"

#include "llvm/ADT/APInt.h"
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
  if (const Buffer *buffer = end.bySource ? end.bySource : end.buffer)
    noteAllocation(finding, *buffer, buffer->name, "");
  return finding;
}

std::optional<Finding> wrongDirection(const HostEvent &event, const End &end, Buffer::Kind memory) {
  const std::string &name = (end.bySource ? end.bySource : end.buffer)->name;
  const Direction direction = event.stated->direction;
  const bool isSource = &end == &event.stated->source;
  const bool saysDevice =
      direction == Direction::DeviceToDevice ||
      direction == (isSource ? Direction::DeviceToHost : Direction::HostToDevice);
  if (memory == Buffer::Kind::DeviceVariable)
    memory = Buffer::Kind::Device;
  if (direction == Direction::Default ||
      memory != (saysDevice ? Buffer::Kind::Pageable : Buffer::Kind::Device))
    return std::nullopt;
  Finding finding = errorAbout(event, end);
  finding.message =
      formatv("the copy's direction says that its {0} is on the {1}, but '{2}' is not",
              isSource ? "source" : "destination", saysDevice ? "device" : "host", name);
  finding.explanation = formatv("'{0}' is {1} memory; the destination is the first argument", name,
                                saysDevice ? "host" : "device");
  finding.advice =
      "put the direction or the order of the pointers right, or use the Default direction";
  // Another file may have put other memory there.
  if (end.bySource) {
    finding.severity = Severity::Warning;
    finding.confidence = Confidence::Likely;
  }
  return finding;
}

/// Whether a kernel works on `buffer` whenever `guard` holds. One that is not in view works on all
/// that it is given.
bool isUsedByKernel(const Timeline &timeline, const Buffer *buffer, Expr guard) {
  const auto isOfBuffer = [&](const auto &use) { return use.buffer == buffer; };
  return llvm::any_of(timeline.events, [&](const HostEvent &event) {
    const Launch *launch = event.launch;
    return launch && (guard.is(1) || (guard && event.guard) == guard) &&
           (launch->run ? llvm::any_of(launch->run->accesses, isOfBuffer)
                        : llvm::any_of(launch->arguments, isOfBuffer));
  });
}

/// Both pointers are the caller's, and kernels work on just the one that is said to be the host's.
std::optional<Finding> directionAgainstUse(const Timeline &timeline, const HostEvent &event) {
  const Transfer &transfer = *event.stated;
  const bool isToHost = transfer.direction == Direction::DeviceToHost;
  const End &host = isToHost ? transfer.destination : transfer.source;
  const End &device = isToHost ? transfer.source : transfer.destination;
  if ((!isToHost && transfer.direction != Direction::HostToDevice) || !host.buffer ||
      !device.buffer || !host.buffer->isCallers() || !device.buffer->isCallers() ||
      host.buffer->origin || device.buffer->origin ||
      !isUsedByKernel(timeline, host.buffer, event.guard) ||
      isUsedByKernel(timeline, device.buffer, 1))
    return std::nullopt;
  std::optional<Finding> finding = wrongDirection(event, host, Buffer::Kind::Device);
  finding->severity = Severity::Warning;
  finding->confidence = Confidence::Likely;
  return finding;
}

std::optional<Finding> offsetInBytes(const HostEvent &event, const End &end) {
  if (!end.isMovedByBytes)
    return std::nullopt;
  Finding finding = errorAbout(event, end);
  finding.severity = Severity::Warning;
  finding.confidence = Confidence::Likely;
  finding.message = "the pointer is advanced by bytes, where it counts elements";
  finding.explanation =
      formatv("an element has {0} bytes, so it goes {0} times too far", end.elementBytes);
  finding.advice = "add the count of elements, with no 'sizeof'";
  finding.witness = {{"element_bytes", end.elementBytes}};
  return finding;
}

std::optional<Finding> fillOfHostMemory(const HostEvent &event, const End &end,
                                        Buffer::Kind memory) {
  if (!event.fills() || memory != Buffer::Kind::Pageable)
    return std::nullopt;
  Finding finding = errorAbout(event, end);
  finding.message = formatv("the fill is given the host address of {0}", quotedName(*end.buffer));
  finding.explanation = "the runtime does not fill pageable host memory, so the call fails";
  finding.advice = "pass the device pointer itself, or use 'memset' for host memory";
  return finding;
}

/// Whether setting each byte of an element to the lowest of `value` gives `value`.
bool isOneByteRepeated(int64_t value, int64_t elementBytes) {
  const unsigned bits = elementBytes == 2 ? 16 : 32;
  return llvm::isInt<8>(value) || llvm::isUInt<8>(value) ||
         llvm::APInt(64, value).trunc(bits).isSplat(8);
}

std::optional<Finding> wrongFillValue(const HostEvent &event) {
  const Transfer &transfer = *event.stated;
  const Expr value = transfer.fill;
  if (!value.exists() || value.is(0))
    return std::nullopt;
  const bool isSwapped = transfer.bytes.value.is(0) && !transfer.bytes.derivation;
  if (!isSwapped && !transfer.isFillReal &&
      isOneByteRepeated(value.constant().value_or(0), transfer.destination.elementBytes))
    return std::nullopt;
  Finding finding = errorAbout(event, transfer.destination);
  finding.severity = Severity::Warning;
  if (isSwapped) {
    finding.message = "the fill has a size of 0, and sets nothing";
    finding.explanation = "the value comes before the size";
    finding.advice = "swap the two arguments";
  } else {
    finding.message = "the fill's value is not a byte";
    finding.explanation =
        "the call sets every byte to the value's lowest, so the elements get another value";
    finding.advice = "fill the elements in a kernel, or copy them from the host";
  }
  return finding;
}

std::optional<Finding> sizeOfNoBuffer(const HostEvent &event, const End &end) {
  const Quantity &bytes = event.stated->bytes;
  const Expr size = end.buffer->bytes;
  if (!bytes.derivation || bytes.derivation->kind != Derivation::Kind::SizeOf ||
      bytes.derivation->name.empty() ||
      (size.exists() ? (size > bytes.value).is(0)
                     : !bytes.derivation->isOfNumber &&
                           (!end.holdsNumbers || bytes.value.is(end.elementBytes))) ||
      (bytes.value.is(end.elementBytes) && !end.offset.is(0)))
    return std::nullopt;
  Finding finding = errorAbout(event, end);
  finding.severity = Severity::Warning;
  finding.message = formatv(bytes.derivation->isOfNumber
                                ? "the size is that of the number '{0}', not its value"
                                : "the size is that of the pointer '{0}', not of its buffer",
                            bytes.derivation->name);
  finding.explanation = "only the first bytes of the buffer are covered";
  finding.advice = "take the size from this buffer's own count and element type";
  return finding;
}

/// Numbers are copied to or from a pointer or a container itself, as in `&pointer`, by a count.
std::optional<Finding> addressOfHolder(const HostEvent &event, const End &end) {
  const Transfer &transfer = *event.stated;
  const End &other = &end == &transfer.source ? transfer.destination : transfer.source;
  const Derivation *unit = unitOf(transfer.bytes.derivation);
  if (!end.isOfHolder || end.buffer->kind != Buffer::Kind::Pageable || !other.holdsNumbers ||
      !unit || !unit->isOfNumber || transfer.bytes.value.isConstant())
    return std::nullopt;
  Finding finding = errorAbout(event, end);
  finding.severity = Severity::Warning;
  finding.confidence = Confidence::Likely;
  finding.message = formatv("the copy is given the address of '{0}' itself, not of its elements",
                            end.buffer->name);
  finding.explanation = formatv("only {0} bytes are there", end.elementBytes);
  finding.advice = "pass the pointer without '&', or the container's data()";
  return finding;
}

std::optional<Finding> pastTheEnd(Solver &solver, const Timeline &timeline, const HostEvent &event,
                                  const End &end) {
  const std::optional<CopyOverrun> overrun = overrunOf(solver, timeline, event, end);
  if (!overrun)
    return std::nullopt;
  const int64_t reached = valueAt(overrun->reach, overrun->values).value_or(0);
  const int64_t held = valueAt(overrun->size, overrun->values).value_or(0);
  Finding finding = errorAbout(event, end);
  if (!overrun->isProven) {
    finding.severity = Severity::Warning;
    finding.confidence = Confidence::Likely;
  }
  addInputs(finding.witness, {overrun->size, overrun->reach}, overrun->values);
  finding.message = formatv("the size goes past the end of '{0}'", end.buffer->name);
  finding.explanation = formatv("{0}the call reaches byte {1} of a buffer of {2}",
                                withClause(finding.witness), reached, held);
  finding.advice = "take the size from this buffer's own count and element type";
  finding.witness.insert(finding.witness.end(), {{"bytes", reached}, {"buffer_bytes", held}});
  return finding;
}

/// A wrapper takes its pointers as `void *`, and its caller's type is the buffer's.
End asDeclared(End end) {
  if (end.elementBytes == 0 && end.buffer->elementBytes > 0) {
    end.elementBytes = end.buffer->elementBytes;
    end.holdsNumbers = true;
  }
  return end;
}

std::optional<Finding> countForBytes(const Program &program, const Timeline &timeline,
                                     const HostEvent &event, const End &end) {
  const Transfer &transfer = *event.stated;
  const Expr count = transfer.bytes.value;
  const Derivation *size = transfer.bytes.derivation;
  // A quotient that comes out even may be a part of the bytes.
  const bool isScaled = hasSizeOf(size) || (size && size->isDivision() && count.op() != Op::Divide);
  const auto isCount = [&] {
    return end.buffer->bytes.exists()
               ? end.buffer->bytes == inTermsOf(end.buffer->bytes, count) * end.elementBytes
               : isCountOfElements(program, timeline, end, count);
  };
  if (!isScaledInPart(size, end.elementBytes) &&
      (end.elementBytes <= 1 || !end.offset.is(0) || count.is(0) || isScaled || !isCount()))
    return std::nullopt;
  Finding finding = errorAbout(event, end);
  finding.severity = Severity::Warning;
  finding.message =
      end.buffer->name.empty()
          ? "the size is a count of elements, not of bytes"
          : formatv("the size is the element count of '{0}', not its bytes", end.buffer->name)
                .str();
  finding.explanation =
      formatv("an element has {0} bytes, so only 1/{0} of the buffer is covered", end.elementBytes);
  finding.advice = "multiply the count by the size of an element";
  finding.witness = {{"element_bytes", end.elementBytes}};
  return finding;
}

std::optional<Finding> sizeOfOtherType(const HostEvent &event) {
  const Transfer &transfer = *event.stated;
  const Derivation *unit = unitOf(transfer.bytes.derivation);
  const End &end = transfer.destination;
  const auto isOfOtherType = [&](const End &one) {
    return (unit->isOfPointer ? one.elementBytes > 1 : unit->isOfNumber && one.holdsNumbers) &&
           one.elementBytes == end.elementBytes && !unit->value.is(one.elementBytes);
  };
  if (!unit || !isOfOtherType(end) || !(event.fills() || isOfOtherType(transfer.source)))
    return std::nullopt;
  // A count of halves or of words may be meant, unless it is that of a buffer's elements.
  const Expr count = transfer.bytes.value / unit->value;
  const auto isCounted = [&](const End &one) {
    return one.buffer && one.buffer->bytes == count * end.elementBytes;
  };
  const bool isUnsized =
      llvm::none_of(std::array{end.buffer, transfer.source.buffer},
                    [](const Buffer *buffer) { return buffer && buffer->bytes.exists(); });
  if (!unit->isOfPointer && !isCounted(end) && !isCounted(transfer.source) &&
      !(isUnsized && contentOf(count) == 1 && !count.isConstant()))
    return std::nullopt;
  Finding finding = errorAbout(event, end);
  finding.severity = Severity::Warning;
  finding.confidence = Confidence::Likely;
  finding.message = "the size is for elements of another type than the pointer's";
  finding.explanation = formatv("it counts {0} bytes for each, and an element has {1}",
                                unit->value.constantPart(), end.elementBytes);
  finding.advice = "take the size from this buffer's own count and element type";
  finding.witness = {{"element_bytes", end.elementBytes}};
  return finding;
}

std::optional<Finding> scaledTwice(const HostEvent &event) {
  const Transfer &transfer = *event.stated;
  const Derivation *product =
      transfer.bytes.derivation ? &transfer.bytes.derivation->computation() : nullptr;
  const auto isInBytes = [&](const Derivation *factor) {
    const Derivation *unit = unitOf(factor);
    return unit && unit->value.is(transfer.destination.elementBytes);
  };
  // An allocation with the same slip makes the call harmless.
  if (!product || product->kind != Derivation::Kind::Multiply ||
      transfer.destination.elementBytes <= 1 || !isInBytes(product->left) ||
      !isInBytes(product->right) ||
      llvm::all_of(
          std::array{transfer.destination.buffer, transfer.source.buffer},
          [&](const Buffer *buffer) { return buffer ? buffer->bytes.exists() : event.fills(); }))
    return std::nullopt;
  Finding finding = errorAbout(event, transfer.destination);
  finding.severity = Severity::Warning;
  finding.confidence = Confidence::Likely;
  finding.message = "a size in bytes is multiplied by the size of an element again";
  finding.explanation = formatv("an element has {0} bytes, so it goes {0} times too far",
                                transfer.destination.elementBytes);
  finding.advice = "take the size from this buffer's own count and element type";
  finding.witness = {{"element_bytes", transfer.destination.elementBytes}};
  return finding;
}

/// Both pitches are counts times one unit, and the width is a bare count.
bool isWidthWithoutUnit(const Transfer &transfer) {
  const auto factorsIn = [](const Quantity &length) {
    const Derivation *product = length.derivation ? &length.derivation->computation() : nullptr;
    return product && product->kind == Derivation::Kind::Multiply
               ? llvm::SmallVector<Expr, 2>{product->left->value, product->right->value}
               : llvm::SmallVector<Expr, 2>();
  };
  const Quantity &to = transfer.destination.pitch, &from = transfer.source.pitch;
  const Derivation *unit = unitOf(to.derivation);
  return transfer.bytes.value.symbol() && transfer.bytes.value.has(trait::Input) &&
         llvm::any_of(factorsIn(to), [&](Expr factor) {
           return llvm::is_contained(factorsIn(from), factor) && !factor.is(1) &&
                  factor != transfer.bytes.value &&
                  (unit ? unit->value == factor : to.value != from.value);
         });
}

/// A 2D copy takes its pitches and its width in bytes.
std::optional<Finding> rowsInElements(const HostEvent &event) {
  const Transfer &transfer = *event.stated;
  const Expr width = transfer.bytes.value;
  const auto isScaled = [](const Quantity &length) {
    return anyStep(length.derivation, [](const Derivation &step) {
      return step.kind == Derivation::Kind::SizeOf && !step.value.is(1);
    });
  };
  const bool lacksUnit = isWidthWithoutUnit(transfer);
  for (const End *end : {&transfer.destination, &transfer.source}) {
    const Expr pitch = end->pitch.value;
    const bool isPitchShort =
        end->elementBytes > 1 && width == pitch * end->elementBytes && isScaled(transfer.bytes);
    const bool isWidthShort = (end->elementBytes > 1 && pitch == width * end->elementBytes &&
                               isScaled(end->pitch) && !isScaled(transfer.bytes)) ||
                              lacksUnit;
    if (width.is(0) || !(isPitchShort || isWidthShort))
      continue;
    Finding finding = errorAbout(event, *end);
    finding.severity = isPitchShort ? Severity::Error : Severity::Warning;
    finding.message = isPitchShort ? "the copy's pitch counts elements, not bytes"
                                   : "the copy's width counts elements, not bytes";
    finding.explanation = isPitchShort ? "a row is wider than its pitch, so the call fails"
                                       : "only the start of each row is copied";
    finding.advice = "multiply the count by the size of an element";
    finding.witness = {{"element_bytes", end->elementBytes}};
    return finding;
  }
  return std::nullopt;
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

/// Both ends name one field, of two objects, and its one allocation is for the other end's.
bool isOfOtherEnd(const Transfer &transfer, const End &end) {
  const End &other = &end == &transfer.source ? transfer.destination : transfer.source;
  const Buffer *buffer = other.bySource ? other.bySource : other.buffer;
  return buffer && buffer->site && *buffer->site->place == *end.bySource->site->place;
}

std::optional<Finding> checkTransfer(CheckContext &context, const Timeline &timeline,
                                     const BufferStates &buffers, size_t position) {
  const HostEvent &event = timeline.events[position];
  const Transfer &transfer = *event.stated;
  std::optional<Finding> finding;
  for (const End *end : {&transfer.destination, &transfer.source}) {
    if (!finding && end->bySource && !testsMode(event.guard) && !isOfOtherEnd(transfer, *end))
      finding = wrongDirection(event, *end, end->bySource->kind);
    if (finding || !end->buffer)
      continue;
    const BufferState state = buffers.stateAt(*end->buffer, position);
    const Buffer::Kind memory = state.kind;
    if (state.allocation || end->isOfVariable || memory == Buffer::Kind::DeviceVariable ||
        !testsMode(event.guard))
      finding = wrongDirection(event, *end, memory);
    if (!finding)
      finding = fillOfHostMemory(event, *end, memory);
    if (!finding)
      finding = pastTheEnd(context.solver, timeline, event, *end);
    if (!finding)
      finding = sizeOfNoBuffer(event, *end);
    if (!finding)
      finding = addressOfHolder(event, *end);
    if (!finding)
      finding = offsetInBytes(event, *end);
  }
  if (!finding)
    finding = directionAgainstUse(timeline, event);
  if (transfer.rows.exists())
    return finding ? finding : rowsInElements(event);
  if (!finding)
    finding = wrongFillValue(event);
  if (!finding)
    finding = sizeOfOtherType(event);
  if (!finding)
    finding = scaledTwice(event);
  // A count is right if the other side holds just that many bytes.
  if (llvm::any_of(std::array{&transfer.destination, &transfer.source}, [&](const End *end) {
        return end->buffer &&
               (end->elementBytes == 1 || end->buffer->bytes == transfer.bytes.value);
      }))
    return finding;
  for (const End *end : {&transfer.destination, &transfer.source})
    if (std::optional<Finding> count =
            !finding && end->buffer
                ? countForBytes(context.program, timeline, event, asDeclared(*end))
                : std::nullopt;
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
              event.stated ? checkTransfer(context, timeline, buffers, position) : std::nullopt;
          finding && !context.solver.solve(event.condition).isImpossible())
        context.report("memcpy-misuse", std::move(*finding));
  }
}

} // namespace dcu
