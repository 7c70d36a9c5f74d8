#include "runtime-verify/sim/observers/Printf.h"

#include "runtime-verify/sim/machine/Launch.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace dcu::sim {
namespace {

constexpr uint64_t WidestField = 999;

std::string stringAt(const Program &program, uint64_t pointer) {
  const uint64_t number = regionOf(pointer), offset = pointer - regionStart(number);
  if (number >= program.regions.size() || !program.regions[number].data)
    return "(?)";
  const Region &region = program.regions[number];
  return llvm::StringRef(reinterpret_cast<const char *>(region.data), region.size)
      .substr(offset)
      .split('\0')
      .first.str();
}

} // namespace

std::string formatPrintf(const Program &program, llvm::ArrayRef<uint64_t> arguments) {
  const auto next = [&] { return arguments.empty() ? 0 : arguments.consume_front(); };
  const std::string format = stringAt(program, next());
  std::string text;
  llvm::raw_string_ostream out(text);
  for (llvm::StringRef rest = format; !rest.empty();) {
    const auto take = [&](llvm::StringRef letters) {
      const llvm::StringRef taken = rest.take_front(rest.find_first_not_of(letters));
      rest = rest.drop_front(taken.size());
      return taken.str();
    };
    const auto takeNumber = [&]() -> std::string {
      uint64_t number = 0;
      if (rest.consume_front("*"))
        number = static_cast<uint32_t>(next());
      else if (rest.consumeInteger(10, number))
        return "";
      return std::to_string(std::min(number, WidestField));
    };
    out << rest.split('%').first;
    rest = rest.split('%').second;
    // The host's printf gets only a specifier that is put together here, never the user's.
    std::string specifier = "%" + take("-+ #0");
    specifier += takeNumber();
    if (rest.consume_front("."))
      specifier += "." + takeNumber();
    const std::string length = take("hlzjtL");
    const unsigned bits = length.empty() ? 32 : length == "h" ? 16 : length == "hh" ? 8 : 64;
    const llvm::StringRef kind = rest.take_front();
    rest = rest.substr(1);
    const auto print = [&](llvm::StringRef ending, auto value) {
      out << llvm::format((specifier + ending.str()).c_str(), value);
    };
    const auto isOneOf = [&](llvm::StringRef kinds) {
      return !kind.empty() && kinds.contains(kind);
    };
    if (isOneOf("di"))
      print("lld", static_cast<long long>(llvm::SignExtend64(next(), bits)));
    else if (isOneOf("uxXo"))
      print("ll" + kind.str(), static_cast<unsigned long long>(next() & lowBits(bits)));
    else if (isOneOf("fFeEgGaA"))
      print(kind, std::bit_cast<double>(next()));
    else if (kind == "c")
      print(kind, static_cast<int>(next()));
    else if (kind == "s")
      print(kind, stringAt(program, next()).c_str());
    else if (kind == "p")
      out << llvm::format_hex(next(), 0);
    else
      out << kind;
  }
  return text;
}

} // namespace dcu::sim
