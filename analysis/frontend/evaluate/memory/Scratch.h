#pragma once

#include "analysis/model/Pool.h"

namespace dcu {

/// Owns the parts of values: locations, records and their supplies. They are most of what an
/// evaluation allocates, and the model that it leaves points to none. The innermost living one of a
/// thread is used.
class Scratch {
public:
  Scratch() : outer(std::exchange(innermost, this)) {}
  ~Scratch() { innermost = outer; }
  Scratch(const Scratch &) = delete;
  Scratch &operator=(const Scratch &) = delete;

  template <typename T> static T *keep(T value) { return innermost->pool.keep(std::move(value)); }

private:
  static inline thread_local Scratch *innermost = nullptr;
  Pool pool;
  Scratch *outer;
};

} // namespace dcu
