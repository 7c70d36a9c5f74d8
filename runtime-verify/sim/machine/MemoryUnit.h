#pragma once

#include "runtime-verify/sim/machine/Launch.h"
#include "runtime-verify/sim/machine/Observer.h"

#include <vector>

namespace dcu::sim {

/// Checks, reports and performs the accesses of one block at a time. It owns the block's shared
/// and private memory.
class MemoryUnit {
public:
  /// The instruction at hand, and who runs it.
  struct Issue {
    const Instruction &instruction;
    const WaveId &wave;
    LaneMask active;
  };

  MemoryUnit(const Program &program, const Launch &launch, Observer &observer);

  /// Zeroes shared and private memory, so that no result depends on which block ran before.
  void startBlock();

  void load(const Issue &issue, Register &pointer, Register &result);
  void store(const Issue &issue, Register &pointer, Register &value);
  void update(const Issue &issue, Register &pointer, const Register &b, const Register &c,
              Register &result);
  void copy(const Issue &issue, Register &to, Register &from, Register &length);
  void fill(const Issue &issue, Register &to, const Register &byte, Register &length);

private:
  struct Request {
    const uint64_t *pointers;
    uint64_t bytes;
    bool reads = false;
    bool writes = false;
    const uint64_t *stored = nullptr;
    const uint8_t *const *copied = nullptr;
  };
  struct Window;

  template <typename Perform>
  void forEachRegion(const Issue &issue, const Request &request, Perform perform);
  template <typename Perform> void forEachLength(const Issue &issue, Register &length, Perform);
  Window windowOn(const Access &access, const WaveId &wave);

  const Program &program;
  Observer &observer;
  uint8_t sharedFill;
  MaskOps masks = maskOps();
  std::vector<uint8_t> sharedMemory;
  std::vector<uint8_t> privateMemory;
};

} // namespace dcu::sim
