#pragma once

#include "llvm/ADT/StringRef.h"

namespace dcu {

/// Which compiler's macros a file expects. The HIP and the CUDA API are there in both.
enum class Dialect { Hip, Cuda };

/// Whether a file found in a folder should be linted: by its extension (`.hip`, `.cu`, `.cuh`),
/// or for other C and C++ files by what it holds. Case does not matter in the extension.
bool looksLikeGpuCode(llvm::StringRef path);

/// Whether a header's `text` is so long, with no word of the GPU, that it is taken for a library
/// which was copied into the project, such as an option parser.
bool isHostLibrary(llvm::StringRef text);

/// Whether the extension is that of a C, C++, HIP or CUDA source or header.
bool isCodePath(llvm::StringRef path);

/// Whether the extension is a header's.
bool isHeaderPath(llvm::StringRef path);

/// The dialect of a file whose compile command is not known. Most HIP code is in `.cu` and `.cpp`
/// files, so the text counts for more than the extension.
Dialect guessDialect(llvm::StringRef path, llvm::StringRef text);

} // namespace dcu
