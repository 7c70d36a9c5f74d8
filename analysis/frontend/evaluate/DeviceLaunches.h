#pragma once

// The launches that kernels make, which may go on without end. Each kernel gets one launch that
// stands for all of them. It keeps what they agree in and what no thread of a parent decides.

#include "analysis/model/Launch.h"

#include "llvm/ADT/SetVector.h"

#include <map>

namespace dcu {

class DeviceLaunches {
public:
  void add(const Launch &launch);
  /// A launch that stands for more than it did when it was last given; null if there is none.
  Launch *takeWidened();

private:
  /// With the reason for what is unknown in it.
  std::map<std::string, std::pair<Launch, const Origin *>> byKernel;
  llvm::SetVector<const Launch *> widened;
};

} // namespace dcu
