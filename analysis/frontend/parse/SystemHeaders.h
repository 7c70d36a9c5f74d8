#pragma once

#include <string>
#include <vector>

namespace dcu {

/// The folders of the C and C++ libraries' headers and of Clang's own, in search order. Empty if
/// there is no C++ library.
///
/// If the environment sets `DCU_LINT_SYSROOT`, they are that folder's copies of the ones that
/// dcu-lint was built with. That is for machines that have no compiler.
const std::vector<std::string> &systemIncludeFolders();

} // namespace dcu
