#pragma once

#include "checks/Catalog.h"

namespace dcu {

/// The check's page from `docs/checks/`, which is built into the program.
llvm::StringRef checkPage(const CheckInfo &check);

} // namespace dcu
