#pragma once

#include "runtime-verify/experiment/PreparedExperiment.h"

#include "llvm/Support/Error.h"

#include <functional>
#include <memory>

namespace dcu::sim {

using BufferMemory = std::unique_ptr<uint8_t, std::function<void(uint8_t *)>>;

/// `size` bytes that hold `pattern` over and over. Those of a large buffer take time and memory
/// only where they are touched.
llvm::Expected<BufferMemory> makeBuffer(size_t size, const Image &pattern,
                                        llvm::ArrayRef<uint64_t> addresses);

} // namespace dcu::sim
