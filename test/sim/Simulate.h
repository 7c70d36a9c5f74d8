#pragma once

#include "analysis/frontend/parse/CompileOptions.h"
#include "runtime-verify/sim/machine/Launch.h"

#include <random>
#include <string>
#include <vector>

namespace dcu::sim {

/// Options under which all tests share one precompiled header.
CompileOptions testOptions();

/// Returns the error's text, or "" if the kernel ran to its end.
std::string compileAndRun(const std::string &source, const Launch &launch, const Limits &limits);

template <typename T> void pass(Launch &launch, const T &value) {
  const auto *bytes = reinterpret_cast<const uint8_t *>(&value);
  launch.arguments.emplace_back(bytes, bytes + sizeof value);
}

template <typename T> void pass(Launch &launch, std::vector<T> &buffer) {
  pass(launch, pointerTo(launch.buffers.size()));
  launch.buffers.push_back(
      {"buffer", {reinterpret_cast<uint8_t *>(buffer.data()), buffer.size() * sizeof(T)}});
}

/// Runs the one kernel in `source`. A vector is passed as a pointer to its elements.
template <typename... Arguments>
std::string simulate(const std::string &source, Launch launch, Arguments &&...arguments) {
  (pass(launch, arguments), ...);
  return compileAndRun(source, launch, {.workers = 3});
}

inline Launch shape(int64_t blocks, int64_t threads) {
  return {.grid = {blocks, 1, 1}, .block = {threads, 1, 1}};
}

/// Whole numbers from `low` to `high`, so that sums of reals are exact in any order.
template <typename T> std::vector<T> seeded(size_t count, int low, int high, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::vector<T> values(count);
  for (T &value : values)
    value = static_cast<T>(low + static_cast<int>(random() % (high - low + 1)));
  return values;
}

} // namespace dcu::sim
