#pragma once

#include "checks/support/Mender.h"

#include <memory>

namespace dcu {

struct FileReport;
struct ParsedFile;
struct CompileOptions;

/// A mender for the findings of `parsed`. It indexes the syntax when the first fix is asked for.
/// Files that it has to read besides are added to those of `report`.
std::unique_ptr<Mender> makeMender(const ParsedFile &parsed, const CompileOptions &options,
                                   FileReport &report);

} // namespace dcu
