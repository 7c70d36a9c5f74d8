#include "test/agreement/Harness.h"

#include "support/Overlay.h"

namespace dcu::agreement {

CompileOptions options() { return {.cacheDirectory = DCU_LINT_TEST_CACHE}; }

FileReport analyzeText(const std::string &text) {
  const Overlay overlay({{GeneratedPath, text}});
  return analyzeFile({.path = GeneratedPath,
                      .compile = options(),
                      .checks = {"missing-bounds-check", "out-of-bounds", "grid-floor-division"}});
}

std::pair<unsigned, unsigned> seedsOr(unsigned first, unsigned last) {
  if (const char *range = std::getenv("DCU_LINT_SEEDS")) {
    const auto [from, to] = llvm::StringRef(range).split('-');
    if (from.getAsInteger(10, first) || to.getAsInteger(10, last) || first > last)
      throw std::runtime_error("DCU_LINT_SEEDS is not of the form 1-500");
  }
  return {first, last};
}

} // namespace dcu::agreement
