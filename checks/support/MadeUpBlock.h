// A kernel whose block is not in view still shows which blocks it is written for.

#pragma once

#include "checks/support/CheckContext.h"

namespace dcu {

/// The first scenario of `view` with a block of four or two wavefronts, or of the kernel's launch
/// bound. It has rows if the kernel uses them. Empty if the kernel's shared arrays are made for no
/// such block.
std::optional<Scenario> withMadeUpBlock(CheckContext &context, const LaunchView &view);

/// `scenario` with a block of four wavefronts or more. Empty unless an input sets the block, and
/// the host and the kernel's shared arrays allow that.
std::optional<Scenario> withWiderBlock(CheckContext &context, const LaunchView &view,
                                       const Scenario &scenario);

} // namespace dcu
