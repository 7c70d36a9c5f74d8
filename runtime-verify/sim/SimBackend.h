#pragma once

#include "runtime-verify/experiment/Backend.h"

#include <memory>

namespace dcu {

/// The back end that needs no device: it runs the kernel's LLVM IR in this process.
std::unique_ptr<Backend> makeSimBackend();

} // namespace dcu
