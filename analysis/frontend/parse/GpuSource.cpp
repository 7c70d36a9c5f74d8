#include "analysis/frontend/parse/GpuSource.h"

#include "analysis/frontend/parse/SourceText.h"
#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace dcu {
namespace {

constexpr llvm::StringLiteral GpuExtensions[] = {".hip", ".cu", ".cuh", ".hiph"};
constexpr llvm::StringLiteral SourceExtensions[] = {".cpp", ".cc", ".cxx", ".c++", ".c"};
constexpr llvm::StringLiteral HeaderExtensions[] = {".h",   ".hpp",  ".hh", ".hxx",
                                                    ".cuh", ".hiph", ".inl"};
constexpr llvm::StringLiteral GpuWords[] = {"__global__",          "hipLaunchKernel",
                                            "cudaLaunchKernel",    "hipModuleLaunchKernel",
                                            "cuLaunchKernel",      "hipMalloc",
                                            "cudaMalloc",          "hipMemcpy",
                                            "hipEventElapsedTime", "cudaEventElapsedTime",
                                            "cudaMemcpy",          "hip_runtime.h"};

bool hasExtension(llvm::StringRef path, llvm::ArrayRef<llvm::StringLiteral> extensions) {
  return llvm::is_contained(extensions, llvm::sys::path::extension(path).lower());
}

bool hasLaunch(llvm::StringRef text) {
  for (const llvm::StringRef chevron : {"<<<", "<< <"})
    for (size_t at = text.find(chevron); at != llvm::StringRef::npos;
         at = text.find(chevron, at + 1)) {
      const llvm::StringRef statement = text.substr(at + chevron.size(), 2000).split(';').first;
      const llvm::StringRef closed = statement.split(">>").second.ltrim(' ');
      if (!statement.starts_with("<") && closed.starts_with(">") &&
          closed.ltrim("> \t\r\n\\").starts_with("("))
        return true;
    }
  return false;
}

/// Counts names like `hipMalloc`, and includes like `hip/hip_runtime.h` and `cuda_runtime.h`.
int countNames(llvm::StringRef text, llvm::StringRef prefix) {
  int count = 0;
  for (size_t at = text.find(prefix); at != llvm::StringRef::npos; at = text.find(prefix, at + 1)) {
    const llvm::StringRef rest = text.substr(at + prefix.size());
    const bool startsWord = at == 0 || !(llvm::isAlnum(text[at - 1]) || text[at - 1] == '_');
    count +=
        startsWord && !rest.empty() && (llvm::isUpper(rest[0]) || rest.starts_with("_runtime"));
  }
  return count;
}

int leadOfHip(llvm::StringRef text) { return countNames(text, "hip") - countNames(text, "cuda"); }

int leadOfHipInNeighbours(llvm::StringRef path, llvm::StringRef text) {
  int lead = 0;
  while (!(text = text.split("#include \"").second).empty()) {
    llvm::SmallString<256> header = llvm::sys::path::parent_path(path);
    llvm::sys::path::append(header, text.split('"').first);
    lead += leadOfHip(searchableText(header));
  }
  return lead;
}

} // namespace

bool isHeaderPath(llvm::StringRef path) { return hasExtension(path, HeaderExtensions); }

bool isCodePath(llvm::StringRef path) {
  return hasExtension(path, GpuExtensions) || hasExtension(path, SourceExtensions) ||
         isHeaderPath(path);
}

bool looksLikeGpuCode(llvm::StringRef path) {
  if (hasExtension(path, GpuExtensions))
    return true;
  if (!isCodePath(path))
    return false;
  // A damaged file counts by what it holds, and one that cannot be opened may hold anything. Both
  // are then reported as unread.
  const std::string text = searchableText(path);
  if (text.empty())
    return kindOf(path) == FileKind::Regular && llvm::errorToBool(readSource(path).takeError());
  const auto has = [&](llvm::StringRef word) { return llvm::StringRef(text).contains(word); };
  if (isHeaderPath(path))
    return has("__global__") || has("hipLaunchKernel") || hasLaunch(text);
  return hasLaunch(text) || llvm::any_of(GpuWords, has);
}

bool isHostLibrary(llvm::StringRef text) {
  constexpr size_t LeastBytes = 100000;
  return text.size() >= LeastBytes && countNames(text, "hip") + countNames(text, "cuda") == 0 &&
         !text.contains("__global__") && !text.contains("dim3") && !hasLaunch(text);
}

Dialect guessDialect(llvm::StringRef path, llvm::StringRef text) {
  if (hasExtension(path, {".hip", ".hiph"}))
    return Dialect::Hip;
  int lead = leadOfHip(text);
  if (lead == 0)
    lead = leadOfHipInNeighbours(path, text);
  if (lead == 0)
    return hasExtension(path, {".cu", ".cuh"}) ? Dialect::Cuda : Dialect::Hip;
  return lead > 0 ? Dialect::Hip : Dialect::Cuda;
}

} // namespace dcu
