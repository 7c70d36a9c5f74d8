#include "analysis/frontend/parse/Macros.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

constexpr llvm::StringLiteral HipMacros = R"(
#define __HIP_PLATFORM_AMD__ 1
#define __HIP_PLATFORM_HCC__ 1
)";
constexpr llvm::StringLiteral CudaMacros = R"(
#undef __HIP__
#undef __HIPCC__
#undef __HIP_DEVICE_COMPILE__
#undef __AMDGCN__
#undef __AMDGPU__
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 4
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#define __CUDACC_EXTENDED_LAMBDA__ 1
#include <dcu/cuda_version.h>
)";
/// The macros of the processors that the device pass really compiles for.
constexpr llvm::StringLiteral StandInProcessorMacros = R"(
#undef __gfx906__
#undef __GFX9__
#undef __gfx1030__
#undef __GFX10__
)";
/// Volta: it has the `_sync` functions, and code for it needs little inline PTX.
constexpr unsigned DefaultCudaArchitecture = 700;

constexpr llvm::StringLiteral HipDeviceMacros[] = {"__HIP_DEVICE_COMPILE__", "__gfx", "__GFX"};
constexpr llvm::StringLiteral CudaDeviceMacros[] = {"__CUDA_ARCH__", "__gfx", "__GFX"};

std::string deviceMacros(const Flags &flags, Dialect dialect, const Target &target) {
  std::string text = StandInProcessorMacros.str();
  unsigned cudaArchitecture = flags.cudaArchitecture.value_or(DefaultCudaArchitecture);
  if (llvm::StringRef number = target.name; number.consume_front("gfx")) {
    text += "#define __" + target.name + "__ 1\n";
    text += "#define __GFX" + number.take_front(number.starts_with("1") ? 2 : 1).str() + "__ 1\n";
  } else if (number.consume_front("sm_") && !number.consumeInteger(10, cudaArchitecture)) {
    cudaArchitecture *= 10;
  }
  if (dialect == Dialect::Cuda)
    text += "#define __CUDA_ARCH__ " + std::to_string(cudaArchitecture) + "\n";
  return text;
}

std::string directiveFor(const Flags::Macro &macro) {
  const llvm::StringRef text = llvm::StringRef(macro.text).split('\n').first;
  const auto [name, value] = text.split('=');
  // An assertion tells the analysis what the author relies on, in a release build too.
  if (name == "NDEBUG")
    return {};
  if (macro.undefine)
    return ("#undef " + name + "\n").str();
  // The blank line stops a final backslash from taking in the next directive.
  return ("#define " + name + " " + (text.contains('=') ? value : "1") + "\n\n").str();
}

/// The start of the line around `offset`, with the lines that it continues.
size_t lineStart(llvm::StringRef text, size_t offset) {
  size_t start = text.rfind('\n', offset) + 1;
  while (start > 0 && text.take_front(start - 1).rtrim("\r").ends_with("\\"))
    start = text.rfind('\n', start - 1) + 1;
  return start;
}

} // namespace

std::string commandLineHeader(const Flags &flags, Dialect dialect, const Target &target,
                              Pass pass) {
  std::string text = (dialect == Dialect::Hip ? HipMacros : CudaMacros).str();
  if (pass == Pass::Device)
    text += deviceMacros(flags, dialect, target);
  for (const Flags::Macro &macro : flags.macros)
    text += directiveFor(macro);
  for (const std::string &header : flags.forcedIncludes)
    text += "#include \"" + header + "\"\n";
  return text;
}

std::vector<const char *> directivesNaming(llvm::StringRef text, llvm::StringRef macro) {
  std::vector<const char *> starts;
  for (size_t at = text.find(macro); at != llvm::StringRef::npos; at = text.find(macro, at + 1))
    if (const llvm::StringRef line = text.substr(lineStart(text, at));
        line.ltrim(" \t").starts_with("#"))
      starts.push_back(line.data());
  return starts;
}

bool isTestedIn(llvm::StringRef text, llvm::StringRef macro) {
  return !directivesNaming(text, macro).empty();
}

bool testsDeviceMacro(llvm::StringRef text, Dialect dialect) {
  return llvm::any_of(dialect == Dialect::Hip ? HipDeviceMacros : CudaDeviceMacros,
                      [&](llvm::StringRef macro) { return isTestedIn(text, macro); });
}

} // namespace dcu
