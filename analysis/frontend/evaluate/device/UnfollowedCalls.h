#pragma once

#include "analysis/frontend/evaluate/device/KernelRecorder.h"

namespace dcu {

/// The object in `&object`; null for any other operand.
const clang::Expr *addressedObject(const Call::Operand &operand);

/// Records what a call that is neither modelled nor followed may access, for the reason `origin`.
void recordAccessesOfUnfollowed(const Call &call, const Origin *origin, Machine &machine,
                                KernelRecorder &recorder);

} // namespace dcu
