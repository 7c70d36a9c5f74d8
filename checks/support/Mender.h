#pragma once

#include "analysis/model/Finding.h"

#include "llvm/ADT/ArrayRef.h"

namespace dcu {

class CheckContext;
class LaunchView;
struct Access;
struct Gap;
struct HostEvent;
struct Site;

/// Writes the fixes for a check, which sees no source. Each function gives one fix, or none.
class Mender {
public:
  virtual ~Mender() = default;

  /// Keeps the threads past the end of the data on `axis` from making `access`.
  virtual std::vector<Fix> guard(CheckContext &context, const LaunchView &view,
                                 const Access &access, unsigned axis) = 0;
  /// Rounds up the block counts that leave `gaps`, with a guard if the kernel lacks one.
  virtual std::vector<Fix> roundUp(CheckContext &context, const LaunchView &view,
                                   llvm::ArrayRef<Gap> gaps) = 0;
  /// Waits for the work that `launched` starts before `reading`, a call in the same function.
  /// That is before `events[position]`.
  virtual std::vector<Fix> wait(CheckContext &context, const Site &reading, const Site &launched,
                                llvm::ArrayRef<HostEvent> events, size_t position) = 0;
  /// Makes all that the kernel does across lanes right for waves of either size.
  virtual std::vector<Fix> suitWaves(CheckContext &context, const LaunchView &view) = 0;
  /// Declares the kernel's largest block.
  virtual std::vector<Fix> declareBound(CheckContext &context, const LaunchView &view) = 0;
};

} // namespace dcu
