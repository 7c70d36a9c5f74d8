#pragma once

#include "test/agreement/Subject.h"

#include "llvm/Support/FormatVariadic.h"

#include <random>

namespace dcu::agreement {

using Text = std::string;

template <typename... Parts> Text format(const Text &pattern, const Parts &...parts) {
  return llvm::formatv(/*Validate=*/false, pattern.c_str(), parts...);
}

/// A subject that is being written. No expression may make two choices, as compilers order operands
/// differently.
class Draft {
public:
  /// The `slip` with the number `slipping` goes wrong.
  Draft(unsigned seed, int slipping) : random(seed), slipping(slipping), slipSeed(seed) {}

  int below(size_t count) { return static_cast<int>(random() % count); }
  bool oneIn(int count) { return below(count) == 0; }
  template <typename T = Text> T pick(const std::vector<T> &options) {
    return options[below(options.size())];
  }
  /// Takes nothing from `random`, so that the rest is as in the program without a slip.
  template <typename T = Text>
  T slip(const std::type_identity_t<T> &right, const std::vector<T> &wrong) {
    return slips++ == slipping ? wrong[std::mt19937(slipSeed + 1)() % wrong.size()] : right;
  }

  template <typename... Parts> void line(const Text &pattern, const Parts &...parts) {
    body += Text(2 * open + 2, ' ') + format(pattern, parts...) + "\n";
  }
  template <typename... Parts> void enter(const Text &pattern, const Parts &...parts) {
    line(pattern + " {{", parts...);
    closers.emplace_back("}");
    ++open;
  }
  void leave() {
    --open;
    line("{0}", closers.back());
    closers.pop_back();
  }
  /// What follows runs only if `condition` holds.
  void guard(const Text &condition);
  /// Reads or writes `array[index]`.
  void access(const Text &array, const Text &index);
  Text indexType();

  Subject subject;
  Text body;
  /// What ends each open block.
  std::vector<Text> closers;
  size_t open = 0;
  /// The innermost loop can be left by `continue` without skipping its step.
  bool isInLoop = false;
  /// Sizes are divisors, and so at least 1.
  bool divides = false;
  bool dependsOnSizes = true;
  /// How many of the sizes are in use.
  int rank = 1;
  int slips = 0;

private:
  std::mt19937 random;
  int slipping;
  unsigned slipSeed;
};

/// An array of rank 1 to 4, with a way to cover each of its sides.
void writeGridKernel(Draft &draft);
/// Shared and local arrays, and vectors.
void writeBlockKernel(Draft &draft);
/// A random expression as the index, into an array that just holds its values, or just does not.
void writeExpressionKernel(Draft &draft);

} // namespace dcu::agreement
