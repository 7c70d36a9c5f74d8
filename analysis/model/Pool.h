#pragma once

#include "llvm/Support/Allocator.h"

#include <type_traits>
#include <utility>
#include <vector>

namespace dcu {

/// Objects of any type that end together.
class Pool {
public:
  Pool() = default;
  ~Pool() {
    for (const auto &[object, destroy] : destructors)
      destroy(object);
  }
  Pool(const Pool &) = delete;
  Pool &operator=(const Pool &) = delete;

  template <typename T> T *keep(T value) {
    T *kept = new (memory.Allocate<T>()) T(std::move(value));
    if constexpr (!std::is_trivially_destructible_v<T>)
      destructors.emplace_back(kept, [](void *object) { static_cast<T *>(object)->~T(); });
    return kept;
  }

  llvm::BumpPtrAllocator memory;

private:
  std::vector<std::pair<void *, void (*)(void *)>> destructors;
};

} // namespace dcu
