#pragma once

#include "analysis/model/Finding.h"
#include "analysis/model/Program.h"
#include "fixes/Syntax.h"

namespace dcu {

/// See `Mender::wait`.
std::optional<Fix> waitFix(const Syntax &syntax, const Program &program, const Site &reading,
                           const Site &launched, llvm::ArrayRef<HostEvent> events, size_t position);

} // namespace dcu
