// Nearly any 32-bit index overflows for some size. That is worth a warning only where the code
// shows that it expects such sizes.

#pragma once

#include "checks/support/CheckContext.h"

namespace dcu {

/// No device has more memory than this.
constexpr int64_t MaxBytes = int64_t{1} << 37;

inline int64_t limitOf(bool isSigned) { return isSigned ? INT32_MAX : int64_t{UINT32_MAX}; }

/// Explains that a value should be `reached`, after the witness that `finding` has.
void describeOverflow(Finding &finding, int64_t reached, bool isSigned);

/// Whether `sum` has a multiple of each term of `part`: by a constant, or by other factors too.
bool hasTermsOf(Expr sum, Expr part, bool allowsFactors = true);

class LargeData {
public:
  explicit LargeData(const Program &program);

  /// How the code shows that `index`, as `access` uses it, needs more than 32 bits, in words that
  /// end in "64"; null if it does not.
  const char *signFor(const LaunchView &view, const NarrowIndex &index, const Access &access) const;
  /// Whether the host multiplies all of `sizes`, and at least two, in 64 bits.
  bool areMultipliedWide(ExprSet sizes) const;
  /// The most that `size` can be once the host has cut it to 32 bits; empty if it does not.
  std::optional<int64_t> limitOnHost(Expr size) const;

private:
  const char *signOnHost(const LaunchView &view, const NarrowIndex &index,
                         const Access &access) const;
  /// A count of rows shows it by its parameter's type alone.
  bool hasWideCount(const Launch &launch, const Access &access, bool countsRows) const;
  bool countsRowsWide(const Launch &launch, Expr index) const;

  const Program &program;
  llvm::DenseMap<Expr, int64_t> cutSizes;
  /// The kernels of which some form multiplies a position by a size in 64 bits.
  std::set<Place> wideKernels;
  /// Of the kernels that multiply a position by a size, no fewer do so in 64 bits than only in 32.
  bool isWideTheRule = false;
};

} // namespace dcu
