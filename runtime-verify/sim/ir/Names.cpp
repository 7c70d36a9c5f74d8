#include "runtime-verify/sim/ir/Names.h"

#include "llvm/Demangle/Demangle.h"

#include <cstdlib>

namespace dcu::sim {
namespace {

std::string take(char *allocated) {
  std::string text = allocated ? allocated : "";
  std::free(allocated);
  return text;
}

} // namespace

FunctionName demangleFunction(llvm::StringRef symbol) {
  const std::string text = symbol.str();
  llvm::ItaniumPartialDemangler demangler;
  if (!symbol.starts_with("_Z") || demangler.partialDemangle(text.c_str()))
    return {.base = text};
  return {take(demangler.getFunctionDeclContextName(nullptr, nullptr)),
          take(demangler.getFunctionBaseName(nullptr, nullptr)),
          take(demangler.getFunctionParameters(nullptr, nullptr))};
}

std::string demangleVariable(llvm::StringRef symbol) {
  const std::string name = llvm::demangle(symbol.split('.').first);
  return name.substr(name.rfind(':') + 1);
}

} // namespace dcu::sim
