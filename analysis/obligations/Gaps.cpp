#include "analysis/obligations/Gaps.h"

#include "analysis/obligations/Naming.h"

#include "llvm/Support/Path.h"

namespace dcu {
namespace {

std::string causeOf(const Origin &origin) {
  const std::string quoted = origin.detail.empty() ? "" : " '" + origin.detail + "'";
  const std::string aside = origin.detail.empty() ? "" : " (" + origin.detail + ")";
  switch (origin.reason) {
  case Reason::LoadedIndex:
    return "depends on a value that is read from memory";
  case Reason::CallOutOfView:
    return "depends on " + (quoted.empty() ? "a call" : "a call of" + quoted) +
           " that was not followed";
  case Reason::DidNotCompile:
    return "depends on code that did not compile";
  case Reason::Budget:
    return "is past a limit of the analysis" + aside;
  case Reason::LoopCarried:
    return "is changed by a loop in a way that has no formula";
  case Reason::RealNumber:
    return "is computed in floating point";
  case Reason::UnknownPointer:
    return "comes through a pointer whose target is not known";
  case Reason::InlineAssembly:
    return "depends on inline assembly";
  case Reason::OtherThread:
    return "is the result of a shuffle, a vote or an atomic";
  case Reason::Wraps:
    return "may not fit its type";
  case Reason::Uninitialized:
    return "may be read before it is set";
  case Reason::SetElsewhere:
    return "may be set by code that was not followed" + aside;
  case Reason::NotInstantiated:
    return "depends on a template that nothing instantiates";
  case Reason::NoLaunch:
    return "depends on a launch, and none is in view";
  case Reason::NotModelled:
  case Reason::NoProof:
  case Reason::Dependency:
    break;
  }
  return "depends on something that is not modelled" + aside;
}

/// The origin of the first unknown in `expr`. Data is to blame before what was done with it.
const Origin *originIn(Expr expr) {
  const Origin *first = nullptr;
  ExprSet symbols = symbolsIn(expr, trait::Unreadable);
  for (size_t next = 0; next < symbols.size(); ++next) {
    const Symbol &symbol = *symbols[next].symbol();
    if (symbol.kind == Symbol::Kind::Loaded)
      return symbol.origin;
    if (!first && symbol.origin && symbol.origin->reason != Reason::Dependency)
      first = symbol.origin;
    for (const Expr source : symbol.sources)
      if (source.has(trait::Loaded))
        symbols.set_union(symbolsIn(source, trait::Loaded));
  }
  return first;
}

/// The tests on the way to `access` that are about a thread index or a counter in its offset.
Expr limitsOf(const Launch &launch, const Access &access) {
  const ExprSet positions = symbolsIn(access.offset, trait::Varying | trait::HostCounter);
  llvm::SmallVector<Expr, 8> tests = conjunctsOf(access.guard && launch.condition);
  for (unsigned axis = 0; axis < 3; ++axis)
    tests.append({launch.run->threadIndex[axis] < launch.block[axis].value,
                  launch.run->blockIndex[axis] < launch.grid[axis].value});
  llvm::erase_if(tests, [&](Expr test) {
    return !test.has(trait::Unreadable) ||
           llvm::none_of(symbolsIn(test, trait::Varying | trait::HostCounter),
                         [&](Expr symbol) { return positions.contains(symbol); });
  });
  return allOf(tests);
}

} // namespace

AccessVerdict undecidedAt(const Place &place, Reason reason, std::string message) {
  return {place, Bounds::Undecided, {reason, place, std::move(message)}};
}

AccessVerdict gapAt(const Place &place, const std::string &subject, const Origin &origin) {
  std::string message = subject + " " + causeOf(origin);
  if (const Place *source = origin.site ? origin.site->place : nullptr;
      source && source->valid() && (source->line != place.line || source->file != place.file))
    message += ", at " + llvm::sys::path::filename(source->file).str() + ":" +
               std::to_string(source->line);
  return undecidedAt(place, origin.reason, std::move(message));
}

std::optional<AccessVerdict> gapFromUnknowns(const Launch &launch, const Access &access) {
  const Buffer &buffer = *access.buffer;
  const std::string name = "'" + nameIn(launch, buffer) + "'";
  const std::pair<std::string, const Origin *> suspects[] = {
      {"the index into " + name, originIn(access.offset)},
      {"the buffer behind " + name, buffer.origin},
      {"the size of " + name, buffer.bytes.exists() ? originIn(buffer.bytes) : nullptr},
      {"the limit of the index into " + name, originIn(limitsOf(launch, access))}};
  for (const auto &[subject, origin] : suspects)
    if (origin)
      return gapAt(*access.site->place, subject, *origin);
  return std::nullopt;
}

} // namespace dcu
