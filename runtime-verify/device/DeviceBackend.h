#pragma once

#include "runtime-verify/device/Toolkit.h"
#include "runtime-verify/experiment/Backend.h"

#include <memory>

namespace dcu {

/// Whether this machine has the device files of the toolkit's driver. It costs no compilation.
bool hasDriver(Toolkit toolkit);

/// The `hip` or `cuda` back end, once a device has run an empty kernel; or why none did.
/// `launcher` is the words to put before each program that needs the device. Copies of the back
/// end in forked children may compile side by side, and take turns on the device.
llvm::Expected<std::unique_ptr<Backend>> makeDeviceBackend(Toolkit toolkit,
                                                           const CompileOptions &compile,
                                                           std::vector<std::string> launcher);

} // namespace dcu
