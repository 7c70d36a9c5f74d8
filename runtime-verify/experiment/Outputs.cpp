#include "runtime-verify/experiment/Outputs.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace dcu {
namespace {

using llvm::StringRef;

bool areClose(NumberType numbers, StringRef first, StringRef second, bool needsNormal) {
  const double tolerance = numbers.bytes == 8 ? 1e-11 : numbers.bytes == 4 ? 1e-4 : 2e-2;
  for (size_t at = 0; at < first.size(); at += numbers.bytes) {
    if (first.substr(at, numbers.bytes) == second.substr(at, numbers.bytes))
      continue;
    if (at + numbers.bytes > first.size())
      return false;
    const long double a = numbers.read(first.data() + at), b = numbers.read(second.data() + at);
    const bool areAlike =
        std::abs(a - b) <= tolerance * std::abs(a) || (std::isnan(a) && std::isnan(b));
    if (!areAlike || (needsNormal && !(std::abs(a) > 1e-30)))
      return false;
  }
  return true;
}

/// In a struct of mixed fields, an integer of ordinary size is tiny or NaN when read as a real.
bool agree(NumberType numbers, StringRef first, StringRef second) {
  using Kind = NumberType::Kind;
  if (first == second || numbers.isReal())
    return first == second || areClose(numbers, first, second, false);
  return numbers.kind == Kind::Mixed && (areClose({Kind::Real, 4}, first, second, true) ||
                                         areClose({Kind::Real, 8}, first, second, true));
}

/// Empty unless the element is one number.
std::string valuesOf(NumberType numbers, StringRef first, StringRef second) {
  if (numbers.kind == NumberType::Kind::Mixed || std::ssize(first) != numbers.bytes)
    return "";
  std::string text;
  llvm::raw_string_ostream(text) << llvm::format(
      numbers.isReal() ? " (%Lg and %Lg)" : " (%.0Lf and %.0Lf)", numbers.read(first.data()),
      numbers.read(second.data()));
  return text;
}

} // namespace

Observation compareOutputs(const PreparedExperiment &prepared, llvm::ArrayRef<std::string> first,
                           llvm::ArrayRef<std::string> second, StringRef runs) {
  int64_t differing = 0, firstIndex = 0;
  std::string firstBuffer, values;
  for (const auto [buffer, one, other] : llvm::zip(prepared.buffers, first, second)) {
    // Addresses differ between back ends.
    if (!buffer.pattern.pointers.empty() || one == other)
      continue;
    const size_t step = std::max(buffer.elementBytes, buffer.numbers.bytes);
    for (size_t at = 0; at < std::min(one.size(), other.size()); at += step) {
      const StringRef a = StringRef(one).substr(at, step), b = StringRef(other).substr(at, step);
      if (a.size() != b.size() || agree(buffer.numbers, a, b) || differing++)
        continue;
      firstBuffer = buffer.name;
      firstIndex = static_cast<int64_t>(at / step);
      values = valuesOf(buffer.numbers, a, b);
    }
  }
  if (!differing)
    return {.result = HazardObservation{false, runs.str() + " give the same output"},
            .evidence = {{"differing_elements", differing}}};
  return {
      .result = HazardObservation{true, llvm::formatv("{0} give different output in {1} "
                                                      "element{2}, first in {3}[{4}]{5}",
                                                      runs, differing, differing == 1 ? "" : "s",
                                                      firstBuffer, firstIndex, values)},
      .evidence = {
          {"differing_elements", differing}, {"buffer", firstBuffer}, {"first_index", firstIndex}}};
}

} // namespace dcu
