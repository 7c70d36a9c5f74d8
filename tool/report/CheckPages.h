#pragma once

#include "checks/Catalog.h"

namespace dcu {

/// The check's page from `docs/checks/`, which is built into the program.
llvm::StringRef checkPage(const CheckInfo &check);
/// What it finds, from the table in `docs/checks.md`, which is built in too.
llvm::StringRef checkSummary(const CheckInfo &check);

} // namespace dcu
