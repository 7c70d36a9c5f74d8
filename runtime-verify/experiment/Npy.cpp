#include "runtime-verify/experiment/Npy.h"

#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Regex.h"

namespace dcu {
namespace {

using Kind = NumberType::Kind;

constexpr llvm::StringLiteral Magic = "\x93NUMPY";

} // namespace

llvm::Expected<NpyArray> readNpy(const std::string &path) {
  const auto refuse = [&](const char *why) { return llvm::createStringError(path + ": " + why); };
  llvm::Expected<std::string> file = readFile(path);
  if (!file)
    return file.takeError();
  llvm::StringRef rest = *file;
  if (!rest.consume_front(Magic) || rest.size() < 6)
    return refuse("not a .npy file");
  const bool isShort = rest.front() == 1;
  const size_t length = isShort ? llvm::support::endian::read16le(rest.data() + 2)
                                : llvm::support::endian::read32le(rest.data() + 2);
  rest = rest.drop_front(isShort ? 4 : 6);
  const llvm::StringRef header = rest.take_front(length);
  llvm::SmallVector<llvm::StringRef> type, shape;
  if (!llvm::Regex("'descr': *'[<|=]([biu][1248]|f[248])'").match(header, &type) ||
      !llvm::Regex("'shape': *\\(([0-9, ]*)\\)").match(header, &shape))
    return refuse("the array is not one of little-endian integers or reals");
  if (llvm::Regex("'fortran_order': *True").match(header))
    return refuse("the array is in Fortran order; save numpy.ascontiguousarray of it");
  const Kind kind = type[1][0] == 'f'   ? Kind::Real
                    : type[1][0] == 'i' ? Kind::Signed
                                        : Kind::Unsigned;
  const NumberType numbers{kind, type[1][1] - '0'};
  uint64_t bytes = numbers.bytes;
  for (const llvm::StringRef side : llvm::split(shape[1], ','))
    if (uint64_t count = 0; !side.trim().getAsInteger(10, count))
      bytes = llvm::SaturatingMultiply(bytes, count);
  if (bytes == 0 || rest.substr(length).size() < bytes)
    return refuse("the array is empty, or the file is cut short");
  return NpyArray{numbers, rest.substr(length, bytes).str()};
}

std::string printNpy(NpyArray array) {
  const size_t count = array.bytes.size() / array.numbers.bytes;
  array.bytes.resize(count * array.numbers.bytes);
  if (array.numbers.kind == Kind::BrainFloat) {
    NpyArray wide{{Kind::Real, 4}, std::string(count * 4, 0)};
    for (size_t index = 0; index < count; ++index)
      wide.numbers.write(array.numbers.read(&array.bytes[index * 2]), &wide.bytes[index * 4]);
    return printNpy(std::move(wide));
  }
  const char letter = array.numbers.isReal() ? 'f' : array.numbers.kind == Kind::Signed ? 'i' : 'u';
  // The data starts at a multiple of 64.
  constexpr char HeaderBytes = 118;
  std::string header =
      llvm::formatv("{{'descr': '{0}{1}{2}', 'fortran_order': False, 'shape': ({3},), }",
                    array.numbers.bytes == 1 ? '|' : '<', letter, array.numbers.bytes, count);
  header.resize(HeaderBytes - 1, ' ');
  return Magic.str() + std::string{1, 0, HeaderBytes, 0} + header + "\n" + array.bytes;
}

} // namespace dcu
