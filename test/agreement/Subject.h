#pragma once

#include "test/agreement/Formula.h"

#include <array>
#include <vector>

namespace dcu::agreement {

/// A generated kernel and its launch. Most have one small slip, and only a run tells whether that
/// does harm. Every kernel takes
///
///     (float *data, float *other, const int *table, int a, int b, int c, int d, int k)
///
/// The formulas are in the sizes `a` to `d` and the offset `k`, which the host has the same names
/// for.
struct Subject {
  enum class Host {
    Allocates, ///< From sizes that are its parameters.
    Constant,  ///< The same, from constants.
    Passes,    ///< Its caller has allocated.
    Absent
  };

  std::string name;
  std::string kernel;
  std::string launcher;
  Host host = Host::Allocates;

  /// The host launches only if this holds.
  std::string check = "1";
  std::array<std::string, 3> grid{"1", "1", "1"};
  std::array<std::string, 3> block{"1", "1", "1"};
  std::string sharedBytes = "0";
  /// In elements, by name.
  std::map<std::string, std::string> lengths{{"data", "1"}, {"other", "1"}, {"table", "64"}};
  /// The values to run it with. They keep to what a proof assumes: no size is negative, no divisor
  /// is zero, and nothing overflows.
  std::vector<Values> trials;
};

/// The device functions that the kernels call.
extern const char *const Helpers;

Subject generateSubject(unsigned seed);

} // namespace dcu::agreement
