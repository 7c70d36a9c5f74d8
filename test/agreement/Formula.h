#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <map>
#include <string>

namespace dcu::agreement {

using Values = std::map<std::string, int64_t>;

/// The value of an integer expression of C, with `min` and `max`. Throws `std::domain_error` on a
/// division by zero, and `std::runtime_error` on text or a name that it does not know.
int64_t evaluate(llvm::StringRef text, const Values &values);

} // namespace dcu::agreement
