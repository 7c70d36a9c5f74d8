#include "analysis/model/KernelVerdict.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace dcu {
namespace {

void addNew(std::vector<std::string> &texts, const std::vector<std::string> &more) {
  for (const std::string &text : more)
    if (!llvm::is_contained(texts, text))
      texts.push_back(text);
}

} // namespace

llvm::StringRef nameOf(Bounds bounds) {
  constexpr llvm::StringRef Names[] = {"compiled-out", "proved", "conditional", "undecided",
                                       "faulty"};
  return Names[static_cast<size_t>(bounds)];
}

Bounds KernelVerdict::bounds() const {
  Bounds worst = isCompiledOut ? Bounds::CompiledOut : Bounds::Proved;
  for (const AccessVerdict &access : accesses)
    worst = std::max(worst, access.bounds);
  return worst;
}

unsigned KernelVerdict::count(Bounds wanted) const {
  return llvm::count_if(accesses, [&](const AccessVerdict &one) { return one.bounds == wanted; });
}

const AccessVerdict *KernelVerdict::find(const Place &where) const {
  const auto known =
      llvm::partition_point(accesses, [&](const AccessVerdict &one) { return one.place < where; });
  return known != accesses.end() && known->place == where ? &*known : nullptr;
}

std::vector<Doubt> KernelVerdict::gaps() const {
  std::map<std::tuple<llvm::StringRef, unsigned, llvm::StringRef>, size_t> positions;
  std::vector<Doubt> found;
  for (const AccessVerdict &access : accesses) {
    if (access.bounds != Bounds::Undecided)
      continue;
    const Doubt &gap = access.gap;
    const auto [known, isNew] =
        positions.try_emplace({gap.place.file, gap.place.line, gap.message}, found.size());
    if (isNew)
      found.push_back(gap);
    else
      ++found[known->second].accesses;
  }
  return found;
}

void KernelVerdict::add(const AccessVerdict &access) {
  const auto known = llvm::partition_point(
      accesses, [&](const AccessVerdict &other) { return other.place < access.place; });
  if (known == accesses.end() || known->place != access.place) {
    accesses.insert(known, access);
    return;
  }
  const bool isFaultyUnlessLaunched =
      known->isFaultyUnlessLaunched || access.isFaultyUnlessLaunched;
  if (access.bounds > known->bounds)
    *known = access;
  known->isFaultyUnlessLaunched = isFaultyUnlessLaunched;
}

void KernelVerdict::add(const KernelVerdict &other) {
  isLaunched |= other.isLaunched;
  for (const AccessVerdict &access : other.accesses)
    add(access);
  addNew(requirements, other.requirements);
  addNew(assumptions, other.assumptions);
}

} // namespace dcu
