#include "tool/report/CheckPages.h"

namespace dcu {

llvm::StringRef checkPage(const CheckInfo &check) {
  using Page = std::pair<llvm::StringRef, llvm::StringRef>;
  const std::initializer_list<Page> pages = {
#include "CheckPages.inc"
  };
  for (const auto &[name, text] : pages)
    if (name == check.name)
      return text;
  return check.summary;
}

} // namespace dcu
