#include "runtime-verify/experiment/Contents.h"

#include "runtime-verify/experiment/Npy.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <cmath>
#include <random>

namespace dcu {
namespace {

using Kind = Experiment::Contents::Kind;
using llvm::formatv;

/// Longer buffers repeat. A prime, so that they do not repeat in step with a block or a row.
constexpr int64_t MostRandomNumbers = 65521;
constexpr int64_t MostPatternBytes = int64_t{64} << 20;

template <typename Value>
void setPattern(PreparedExperiment::Buffer &buffer, int64_t most, Value valueAt) {
  const NumberType numbers = buffer.numbers;
  const int64_t count = std::clamp<int64_t>(buffer.bytes / numbers.bytes, 1, most);
  buffer.pattern = {std::vector<uint8_t>(count * numbers.bytes)};
  for (int64_t index = 0; index < count; ++index)
    numbers.write(valueAt(index), &buffer.pattern.bytes[index * numbers.bytes]);
}

/// Both ends come first, since faults are found there.
std::string setRange(PreparedExperiment::Buffer &buffer, double low, double high) {
  std::mt19937_64 random{1}; // NOLINT(bugprone-random-generator-seed)
  const bool isReal = buffer.numbers.isReal();
  setPattern(buffer, MostRandomNumbers, [&](int64_t index) {
    const long double step = random() * 0x1p-64L * (high - low + (isReal ? 0 : 1));
    return index < 2 ? (index == 0 ? low : high) : low + (isReal ? step : std::floor(step));
  });
  const auto text = [](double value) {
    return value == std::floor(value) ? formatv("{0:f0}", value).str()
                                      : formatv("{0}", llvm::format("%g", value)).str();
  };
  if (low == high)
    return formatv("'{0}' is filled with {1}", buffer.name, text(low));
  return formatv("'{0}' holds values from {1} to {2}", buffer.name, text(low), text(high));
}

llvm::Expected<std::string> setFile(PreparedExperiment::Buffer &buffer, const std::string &path) {
  llvm::Expected<NpyArray> array = readNpy(path);
  if (!array)
    return array.takeError();
  if (buffer.numbers.kind == NumberType::Kind::Mixed)
    buffer.numbers = array->numbers;
  const int64_t count = std::ssize(array->bytes) / array->numbers.bytes;
  if (buffer.hasMadeUpSize)
    buffer.bytes = std::max(buffer.bytes, count * buffer.numbers.bytes);
  setPattern(buffer, count, [&](int64_t index) {
    return array->numbers.read(&array->bytes[index * array->numbers.bytes]);
  });
  const int64_t room = buffer.bytes / buffer.numbers.bytes;
  const llvm::StringRef file = llvm::sys::path::filename(path);
  if (count == room)
    return formatv("'{0}' holds the numbers of {1}", buffer.name, file);
  return formatv(count < room ? "'{0}' has room for {1} numbers, so the {2} of {3} repeat"
                              : "'{0}' has room for only {1} of the {2} numbers of {3}",
                 buffer.name, room, count, file);
}

} // namespace

llvm::Expected<std::string> setContents(PreparedExperiment::Buffer &buffer,
                                        const Experiment::Contents &contents) {
  if (contents.kind == Kind::File)
    return setFile(buffer, contents.path);
  if (buffer.numbers.kind == NumberType::Kind::Mixed)
    return llvm::createStringError("the elements of '" + buffer.name +
                                   "' are not numbers of one type; fill it from a .npy file");
  if (contents.kind == Kind::Range)
    return setRange(buffer, contents.low, contents.high);
  setPattern(buffer, MostPatternBytes / buffer.numbers.bytes, [](int64_t index) { return index; });
  return formatv("'{0}' holds 0, 1, 2 and so on", buffer.name);
}

} // namespace dcu
