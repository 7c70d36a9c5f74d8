#pragma once

#include "tool/options/Options.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace dcu {

/// Reads the arguments that follow the program's name.
llvm::Expected<Options> parseCommandLine(llvm::ArrayRef<const char *> words);

void printHelp(llvm::raw_ostream &out);

} // namespace dcu
