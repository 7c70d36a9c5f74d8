#pragma once

#include "analysis/frontend/evaluate/memory/Value.h"

#include "llvm/ADT/IntrusiveRefCntPtr.h"

#include <array>

namespace dcu {

/// A row of values whose copies share the pages that neither has written. Every branch copies the
/// state and changes little of it.
class Cells {
public:
  size_t size() const { return length; }
  const Value &operator[](size_t index) const {
    return pages[index / PageSize]->values[index % PageSize];
  }

  void set(size_t index, const Value &value) {
    llvm::IntrusiveRefCntPtr<Page> &page = pages[index / PageSize];
    if (page->UseCount() > 1)
      page = new Page(*page);
    page->values[index % PageSize] = value;
  }

  void push(const Value &value) {
    if (length % PageSize == 0)
      pages.emplace_back(new Page);
    set(length++, value);
  }

  /// New cells are undefined.
  void resize(size_t size) {
    while (length < size)
      push({});
    length = size;
    pages.truncate((size + PageSize - 1) / PageSize);
  }

  /// If so, both have the same value there.
  bool sharesPageAt(size_t index, const Cells &other) const {
    return index < length && index < other.length &&
           pages[index / PageSize] == other.pages[index / PageSize];
  }

private:
  static constexpr size_t PageSize = 8;
  struct Page : llvm::RefCountedBase<Page> {
    std::array<Value, PageSize> values;
  };

  llvm::SmallVector<llvm::IntrusiveRefCntPtr<Page>, 0> pages;
  size_t length = 0;
};

} // namespace dcu
