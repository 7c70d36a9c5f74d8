#include "runtime-verify/experiment/Numbers.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/Support/MathExtras.h"

#include <bit>
#include <cmath>
#include <cstring>

namespace dcu {
namespace {

const llvm::fltSemantics &smallFormatOf(NumberType type) {
  return type.kind == NumberType::Kind::Real ? llvm::APFloat::IEEEhalf() : llvm::APFloat::BFloat();
}

uint64_t bitsOf(NumberType type, long double value) {
  if (!type.isReal()) {
    const long double size = std::isfinite(value) ? std::min(std::abs(value), 0x1p64L - 1) : 0;
    return value < 0 ? -static_cast<uint64_t>(size) : static_cast<uint64_t>(size);
  }
  if (type.bytes == 8)
    return std::bit_cast<uint64_t>(static_cast<double>(value));
  if (type.bytes == 4)
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  llvm::APFloat small(static_cast<double>(value));
  bool isInexact = false;
  small.convert(smallFormatOf(type), llvm::APFloat::rmNearestTiesToEven, &isInexact);
  return small.bitcastToAPInt().getZExtValue();
}

} // namespace

long double NumberType::read(const void *at) const {
  uint64_t bits = 0;
  std::memcpy(&bits, at, bytes);
  if (kind == Kind::Signed)
    return llvm::SignExtend64(bits, bytes * 8);
  if (!isReal())
    return bits;
  if (bytes == 8)
    return std::bit_cast<double>(bits);
  if (bytes == 4)
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return llvm::APFloat(smallFormatOf(*this), llvm::APInt(16, bits)).convertToFloat();
}

void NumberType::write(long double value, void *at) const {
  const uint64_t bits = bitsOf(*this, value);
  std::memcpy(at, &bits, bytes);
}

} // namespace dcu
