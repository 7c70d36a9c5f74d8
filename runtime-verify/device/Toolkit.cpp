#include "runtime-verify/device/Toolkit.h"

#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

using llvm::StringRef;

/// DTK's default.
constexpr int64_t LeastLaunchBound = 256;

constexpr StringRef HipPrefixes[] = {
    "--offload-arch=", "--gpu-max-threads-per-block=", "-munsafe-fp-atomics",
    "-ffp-contract=", "-fgpu-flush-denormals"};
constexpr StringRef CudaPrefixes[] = {"-maxrregcount=", "--maxrregcount=", "--fmad=", "-fmad=",
                                      "--ftz=",         "-ftz=",           "--prec-", "-prec-"};

bool isSafe(StringRef flag) {
  return llvm::all_of(flag, [](char c) {
    return llvm::isAlnum(c) || !llvm::isASCII(c) || StringRef("-_=+.:/").contains(c);
  });
}

/// Makes one word of each flag that takes the next as its value.
std::vector<std::string> joined(llvm::ArrayRef<std::string> words) {
  std::vector<std::string> flags;
  for (size_t at = 0; at < words.size(); ++at) {
    const bool takesValue = llvm::is_contained({"-I", "-D", "-U", "-isystem", "-mllvm"}, words[at]);
    // The harness's host side is not the user's.
    if (words[at] == "-Xarch_host") {
      ++at;
      continue;
    }
    flags.push_back(words[at]);
    if (takesValue && at + 1 < words.size()) {
      flags.back() += words[at] == "-mllvm" ? "=" : "";
      flags.back() += words[++at];
    }
  }
  return flags;
}

std::vector<std::string> translate(Toolkit toolkit, StringRef flag) {
  const bool isHip = toolkit == Toolkit::Hip;
  if (flag.consume_front("-I"))
    return {"-I" + absolutePath(flag)};
  if (flag.consume_front("-isystem"))
    return {"-isystem", absolutePath(flag.ltrim('='))};
  // A name that is reserved picks a platform, and the toolkit has to do that.
  if (flag.starts_with("-D") || flag.starts_with("-U"))
    return flag.drop_front(2).starts_with("__") ? std::vector<std::string>{}
                                                : std::vector{flag.str()};
  if (llvm::is_contained({"-O0", "-O1", "-O2", "-O3"}, flag))
    return {flag.str()};
  if (llvm::is_contained({"-ffast-math", "--use_fast_math", "-use_fast_math"}, flag))
    return {isHip ? "-ffast-math" : "--use_fast_math"};
  if (isHip && flag.consume_front("-mllvm="))
    return {"-mllvm", flag.str()};
  const auto matches = [&](StringRef prefix) { return flag.starts_with(prefix); };
  if (isHip ? llvm::any_of(HipPrefixes, matches) : llvm::any_of(CudaPrefixes, matches))
    return {flag.str()};
  return {};
}

} // namespace

StringRef nameOf(Toolkit toolkit) { return toolkit == Toolkit::Hip ? "hip" : "cuda"; }

std::vector<std::string> flagsFor(Toolkit toolkit, const PreparedExperiment &prepared) {
  std::vector<std::string> flags{"-std=" + prepared.extract.standard};
  for (const std::string &flag : joined(prepared.commandFlags))
    if (const std::vector<std::string> words = translate(toolkit, flag);
        llvm::all_of(words, isSafe))
      llvm::append_range(flags, words);

  // run.sh prefers the architecture that the device reports to any of these.
  const Target &target = prepared.compile.target;
  const bool isNvidia = target.vendor == Target::Vendor::Nvidia;
  const auto namesArchitecture = [](StringRef flag) { return flag.starts_with("--offload-arch="); };
  if (toolkit == Toolkit::Hip && llvm::none_of(flags, namesArchitecture))
    flags.push_back("--offload-arch=" + (isNvidia ? Target().name : target.name));
  // The last one counts. A launch that is meant to show the bound keeps the project's own.
  const std::array<int64_t, 3> &block = prepared.experiment.block;
  if (toolkit == Toolkit::Hip && prepared.question != Question::Launch &&
      block[0] * block[1] * block[2] > LeastLaunchBound)
    flags.push_back("--gpu-max-threads-per-block=" + std::to_string(target.maxThreadsPerBlock));
  if (toolkit == Toolkit::Cuda && isNvidia)
    flags.push_back("-arch=" + target.name);
  return flags;
}

} // namespace dcu
