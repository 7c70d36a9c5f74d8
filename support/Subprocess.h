#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <limits>
#include <string>

namespace dcu {

struct Subprocess {
  /// The first is looked for on the PATH. No shell reads them.
  std::vector<std::string> words;
  /// By default, the working folder.
  std::string folder;
  std::string input;
  double seconds = std::numeric_limits<double>::infinity();
};

struct SubprocessResult {
  int status = 0;
  std::string output;
  std::string errors;
};

/// Runs another program to its end. If its time is up, or this process is interrupted or killed,
/// it is stopped, with all that it has started. It leaves no file behind.
llvm::Expected<SubprocessResult> runSubprocess(const Subprocess &command);

} // namespace dcu
