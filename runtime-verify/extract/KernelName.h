#pragma once

// Names a kernel's instantiation from outside the host function that launched it. A template
// argument that is local to that function, such as a lambda, is redefined at namespace scope with
// the same layout.

#include "runtime-verify/extract/Reach.h"
#include "runtime-verify/extract/TokenText.h"

#include "llvm/Support/Error.h"

#include <string>

namespace dcu {

/// Source text that defines the kernel's local types, then a host function `dcu_kernel` that
/// returns the kernel's address.
llvm::Expected<std::string> instantiationOf(const Reach &reach, const TokenText &tokens,
                                            const TokenEdits &edits);

} // namespace dcu
