#pragma once

// Cases of an access that can be read, where the access as a whole cannot. They give witnesses,
// never proofs.

#include "analysis/model/KernelRun.h"

namespace dcu {

/// Null unless a loop round `access` carries an unknown into it, whose start can be read.
const Access *inFirstRound(const KernelRun &run, const Access &access);

/// An access whose index is made of data, each piece of which the kernel tests or clamps.
struct WithFreeData {
  /// It has a counter for each piece, which runs as far as the kernel lets that.
  const Access *access = nullptr;
  /// What the offset grows by when each is one more.
  Expr step;
};
std::optional<WithFreeData> withFreeData(const Access &access);

} // namespace dcu
