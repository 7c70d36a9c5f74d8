#pragma once

// What takes the place of NVIDIA's instructions, names, headers and libraries.

#include "llvm/ADT/StringRef.h"

namespace dcu {

/// Empty unless `assembly` is PTX.
llvm::StringRef replacementOfAssembly(llvm::StringRef assembly);

/// Empty for a name that HIP has. A HIP file that uses one of HIP's late additions shows that its
/// toolkit has it.
llvm::StringRef replacementOfName(llvm::StringRef name, bool isCuda);

/// Empty for a header that hipify renames, or that is not NVIDIA's.
llvm::StringRef replacementOfHeader(llvm::StringRef header);

struct Library {
  /// A glob.
  llvm::StringLiteral headers;
  llvm::StringLiteral name;
  /// Empty if there is none.
  llvm::StringLiteral counterpart;
};

/// Null if `header` is not of one of NVIDIA's libraries.
const Library *libraryOf(llvm::StringRef header);

} // namespace dcu
