#include "analysis/frontend/evaluate/source/NameTable.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

namespace dcu {
namespace {

void expand(llvm::SmallString<64> start, llvm::StringRef rest,
            llvm::function_ref<void(llvm::StringRef)> visit) {
  const auto [plain, braced] = rest.split('{');
  start += plain;
  if (braced.empty())
    return visit(start);
  const auto [alternatives, after] = braced.split('}');
  for (const llvm::StringRef alternative : llvm::split(alternatives, ','))
    expand({start, alternative}, after, visit);
}

} // namespace

void forEachName(llvm::StringRef names, llvm::function_ref<void(llvm::StringRef)> visit) {
  for (const llvm::StringRef name : llvm::split(names, ' '))
    expand({}, name, visit);
}

} // namespace dcu
