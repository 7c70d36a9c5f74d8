#pragma once

#include "runtime-verify/sim/machine/Observer.h"

#include "llvm/ADT/Hashing.h"

#include <set>

namespace dcu::sim {

/// Sums up all that a run leaves behind, without reading the parts of buffers that it left alone.
class OutputObserver final : public CopiedObserver<OutputObserver> {
public:
  void accessed(const WaveId &wave, const Access &access) override;
  void printed(llvm::ArrayRef<uint64_t> arguments) override;
  void add(const OutputObserver &other) { *this = other; }

  /// After a run on one host thread. Empty if it wrote to a variable, which ends with the run.
  std::optional<size_t> digest(const Launch &launch) const;

private:
  /// Each is a buffer and the number of a chunk in it.
  std::set<std::pair<int, uint64_t>> written;
  llvm::hash_code events{0};
  bool writesVariable = false;
};

} // namespace dcu::sim
