#include "analysis/model/Buffer.h"

namespace dcu {

llvm::SmallVector<std::pair<const Buffer *, Expr>, 2> Buffer::cases() const {
  if (!choice)
    return {{this, 1}};
  llvm::SmallVector<std::pair<const Buffer *, Expr>, 2> all;
  for (const auto &[buffer, holds] : choice->first->cases())
    all.emplace_back(buffer, choice->condition && holds);
  for (const auto &[buffer, holds] : choice->second->cases())
    all.emplace_back(buffer, !choice->condition && holds);
  return all;
}

llvm::SmallVector<const Buffer *, 2> Buffer::candidates() const {
  if (!choice)
    return {this};
  llvm::SmallVector<const Buffer *, 2> all = choice->first->candidates();
  all.append(choice->second->candidates());
  return all;
}

} // namespace dcu
