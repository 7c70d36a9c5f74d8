#pragma once

// What the tests that hold the analysis against the simulator share.

#include "engine/Engine.h"
#include "runtime-verify/sim/Kernel.h"

#include <bit>
#include <stdexcept>

namespace dcu::agreement {

CompileOptions options();

constexpr const char *GeneratedPath = DCU_LINT_TEST_CACHE "-generated.hip";

/// The report of the bounds and grid checks if the file at `GeneratedPath` had this text.
FileReport analyzeText(const std::string &text);

/// What DCU_LINT_SEEDS says, as in `1-500`, or else these.
std::pair<unsigned, unsigned> seedsOr(unsigned first, unsigned last);

/// Watches every access, whatever the analyser has flagged.
struct AnyOverrun final : sim::CopiedObserver<AnyOverrun> {
  AnyOverrun() = default;
  void accessed(const sim::WaveId &, const sim::Access &access) override {
    seen |= access.outOfBounds != 0;
  }
  void add(const AnyOverrun &other) { seen |= other.seen; }
  bool seen = false;
};

template <typename T> T orThrow(llvm::Expected<T> value) {
  if (!value)
    throw std::runtime_error(llvm::toString(value.takeError()));
  return std::move(*value);
}

template <typename T> std::vector<uint8_t> bytesOf(T value) {
  const auto bytes = std::bit_cast<std::array<uint8_t, sizeof value>>(value);
  return {bytes.begin(), bytes.end()};
}

/// Passes `buffer` as the next argument.
template <typename T> void pass(sim::Launch &launch, std::vector<T> &buffer) {
  launch.arguments.push_back(bytesOf(sim::pointerTo(launch.buffers.size())));
  launch.buffers.push_back(
      {"buffer", {reinterpret_cast<uint8_t *>(buffer.data()), buffer.size() * sizeof(T)}});
}

} // namespace dcu::agreement
