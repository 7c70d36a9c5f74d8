#pragma once

// Library functions and classes are known by their whole qualified names, never by a part. A row
// lists names between spaces, with alternatives in braces as a shell has them:
// `{,std::}ato{i,l}` is `atoi atol std::atoi std::atol`.

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringSet.h"

namespace dcu {

void forEachName(llvm::StringRef names, llvm::function_ref<void(llvm::StringRef)> visit);

template <typename Entry> class NameTable {
public:
  NameTable(std::initializer_list<std::pair<llvm::StringRef, Entry>> rows) {
    for (const auto &row : rows)
      forEachName(row.first, [&](llvm::StringRef name) { entries.try_emplace(name, row.second); });
  }

  /// Null if no row has `name`.
  const Entry *find(llvm::StringRef name) const {
    const auto found = entries.find(name);
    return found == entries.end() ? nullptr : &found->second;
  }

private:
  llvm::StringMap<Entry> entries;
};

class NameSet {
public:
  explicit NameSet(llvm::StringRef row) {
    forEachName(row, [&](llvm::StringRef name) { names.insert(name); });
  }

  bool contains(llvm::StringRef name) const { return names.contains(name); }

private:
  llvm::StringSet<> names;
};

} // namespace dcu
