#include "tool/report/CheckPages.h"

#include <string>

namespace dcu {
namespace {

llvm::StringRef pageNamed(llvm::StringRef wanted) {
  using Page = std::pair<llvm::StringRef, llvm::StringRef>;
  const std::initializer_list<Page> pages = {
#include "CheckPages.inc"
  };
  for (const auto &[name, text] : pages)
    if (name == wanted)
      return text;
  return "";
}

} // namespace

llvm::StringRef checkPage(const CheckInfo &check) { return pageNamed(check.name); }

llvm::StringRef checkSummary(const CheckInfo &check) {
  const std::string link = "/" + check.name.str() + ".md) | ";
  return pageNamed("checks").split(link).second.split(" |").first;
}

} // namespace dcu
