#include "analysis/model/Target.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

struct Product {
  llvm::StringLiteral name;
  llvm::StringLiteral architecture;
};

constexpr Product Products[] = {
    {"Z100", "gfx906"},  {"Z100L", "gfx906"},  {"K100", "gfx926"},  {"K100_AI", "gfx928"},
    {"BW100", "gfx936"}, {"BW1000", "gfx936"}, {"BW150", "gfx936"}, {"BW1100", "gfx938"},
};
constexpr llvm::StringLiteral HygonArchitectures[] = {"gfx906", "gfx926", "gfx928", "gfx92a",
                                                      "gfx936", "gfx938", "gfx946", "gfx948"};
constexpr llvm::StringLiteral AmdWave64[] = {"gfx803", "gfx900", "gfx908", "gfx90a",
                                             "gfx940", "gfx941", "gfx942", "gfx950"};
constexpr llvm::StringLiteral AmdWave32[] = {"gfx1010", "gfx1030", "gfx1100", "gfx1200"};
constexpr llvm::StringLiteral CommonNvidia[] = {"sm_60", "sm_70", "sm_75",  "sm_80", "sm_86",
                                                "sm_89", "sm_90", "sm_100", "sm_120"};
constexpr int64_t NvidiaStaticSharedBytes = 49152;
constexpr int64_t Gfx950SharedBytes = int64_t{160} * 1024;
constexpr unsigned Gfx950Banks = 64;

bool isAmdWave32(llvm::StringRef name) {
  const bool family =
      name.consume_front("gfx10") || name.consume_front("gfx11") || name.consume_front("gfx12");
  return family && (name.empty() || (name.size() == 2 && llvm::all_of(name, llvm::isHexDigit)));
}

bool isNvidia(llvm::StringRef name) {
  unsigned version = 0;
  if (!name.consume_front("sm_") || name.consumeInteger(10, version))
    return false;
  return version >= 20 && version < 200 && (name.empty() || name == "a" || name == "f");
}

} // namespace

bool runsInLockstep(const Target &target) {
  constexpr unsigned Volta = 70;
  llvm::StringRef name = target.name;
  unsigned version = 0;
  return !name.consume_front("sm_") || name.consumeInteger(10, version) || version < Volta;
}

std::optional<Target> findTarget(llvm::StringRef name) {
  Target target{.name = name.split(':').first.lower(), .chosenByUser = true};
  std::string product = target.name;
  llvm::replace(product, '-', '_');
  for (const Product &known : Products)
    if (known.name.equals_insensitive(product))
      target.name = known.architecture;

  if (llvm::is_contained(HygonArchitectures, target.name))
    return target;
  target.vendor = Target::Vendor::Amd;
  if (target.name == "gfx950") {
    target.sharedBytesPerBlock = Gfx950SharedBytes;
    target.banks = Gfx950Banks;
  }
  if (llvm::is_contained(AmdWave64, target.name))
    return target;
  target.wavefront = 32;
  if (isAmdWave32(target.name))
    return target;
  if (!isNvidia(target.name))
    return std::nullopt;
  target.vendor = Target::Vendor::Nvidia;
  target.sharedBytesPerBlock = NvidiaStaticSharedBytes;
  return target;
}

std::optional<ComputeUnit> computeUnitOf(const Target &target) {
  if (target.wavefront != Target().wavefront)
    return std::nullopt;
  return ComputeUnit{.sharedBytes = target.sharedBytesPerBlock};
}

std::vector<Target> dcuTargets() {
  std::vector<Target> targets;
  for (const llvm::StringRef name : HygonArchitectures)
    targets.push_back({.name = name.str()});
  return targets;
}

std::vector<std::string> targetNames() {
  std::vector<std::string> names(std::begin(HygonArchitectures), std::end(HygonArchitectures));
  for (const Product &product : Products)
    names.emplace_back(product.name);
  names.insert(names.end(), std::begin(AmdWave64), std::end(AmdWave64));
  names.insert(names.end(), std::begin(AmdWave32), std::end(AmdWave32));
  names.insert(names.end(), std::begin(CommonNvidia), std::end(CommonNvidia));
  return names;
}

} // namespace dcu
