#pragma once

// What `verify` sends between its processes and keeps in a bundle's manifest.

#include "runtime-verify/experiment/PreparedExperiment.h"
#include "tool/lint/LintResult.h"

#include "llvm/Support/JSON.h"

namespace dcu {

/// A JSON string, with bytes that are not UTF-8 replaced.
llvm::json::Value jsonText(llvm::StringRef text);

llvm::json::Value encode(const Verification &verification);
/// The files and the findings as the reports show them, without fixes or experiments.
llvm::json::Value encode(const LintResult &result);
/// Only what it takes to judge the experiment's results.
llvm::json::Value encode(const PreparedExperiment &prepared);

/// False if `value` is not what `encode` writes.
bool decode(const llvm::json::Value &value, Verification &verification);
bool decode(const llvm::json::Value &value, LintResult &result);
bool decode(const llvm::json::Value &value, PreparedExperiment &prepared);

} // namespace dcu
