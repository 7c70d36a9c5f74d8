#pragma once

#include "runtime-verify/sim/machine/Program.h"

#include <bit>

namespace dcu::sim {

/// A thread's access, as it is remembered.
struct Touch {
  /// Threads of several waves have read.
  static constexpr uint16_t Several = 0xffff;
  /// Threads of several waves have stored the same value.
  static constexpr uint16_t Agreed = 0xfffe;

  /// Numbers the stretches between barriers, through all blocks; 0 for no access.
  uint32_t interval = 0;
  uint16_t thread = 0;
  LineId line : 15 = 0;
  uint16_t isAtomic : 1 = 0;
};

/// The latest write and a read of each part of a region. The parts are as large as its accesses
/// allow, and take memory only near those that were touched.
class Shadow {
public:
  struct Cell {
    Touch write, read;
  };

  /// Makes the parts fit every offset and length whose bits are among `bits`.
  void fit(uint64_t bits) {
    const unsigned wanted = std::countr_zero(bits);
    if (wanted >= shift)
      return;
    const std::vector<std::vector<Cell>> coarse = std::exchange(pages, {});
    const unsigned split = std::exchange(shift, wanted) - wanted;
    for (uint64_t page = 0; page < coarse.size(); ++page)
      for (uint64_t part = 0; part < coarse[page].size() << split; ++part)
        at((page * PageCells << split) + part) = coarse[page][part >> split];
  }

  /// A part has `1 << partShift()` bytes.
  unsigned partShift() const { return shift; }

  Cell &at(uint64_t part) {
    if (part / PageCells >= pages.size() || pages[part / PageCells].empty()) [[unlikely]] {
      pages.resize(std::max<size_t>(pages.size(), part / PageCells + 1));
      pages[part / PageCells].resize(PageCells);
    }
    return pages[part / PageCells][part % PageCells];
  }

private:
  static constexpr uint64_t PageCells = 256;

  unsigned shift = 3;
  std::vector<std::vector<Cell>> pages;
};

} // namespace dcu::sim
