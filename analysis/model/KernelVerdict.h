#pragma once

// What is known of a kernel's accesses. It outlives the analysis, and holds only text and places.

#include "analysis/model/Place.h"
#include "analysis/model/Reason.h"

#include <string>
#include <vector>

namespace dcu {

/// Later is worse. Only a kernel can be `CompiledOut`.
enum class Bounds { CompiledOut, Proved, Conditional, Undecided, Faulty };

constexpr Bounds AccessVerdicts[] = {Bounds::Proved, Bounds::Conditional, Bounds::Faulty,
                                     Bounds::Undecided};

/// As reports spell it: `compiled-out`.
llvm::StringRef nameOf(Bounds bounds);

/// What keeps one or more accesses undecided.
struct Doubt {
  Reason reason = Reason::NotModelled;
  Place place;
  std::string message;
  /// How many it stands for.
  unsigned accesses = 1;
};

/// One access in the source, under its worst verdict in any launch or instantiation.
struct AccessVerdict {
  Place place;
  Bounds bounds = Bounds::Proved;
  /// Set if it is `Undecided`.
  Doubt gap;
  /// It has a finding that stands only if no file launches the kernel.
  bool isFaultyUnlessLaunched = false;
};

struct KernelVerdict {
  std::string name;
  /// Its name in its definition, which tells it from other kernels.
  Place place;
  unsigned firstLine = 0;
  /// The preprocessor removed some or all of it. That is its verdict if no access is left.
  bool isCompiledOut = false;
  /// False if a stand-in had to do, as no launch is in view.
  bool isLaunched = false;
  /// Sorted by place.
  std::vector<AccessVerdict> accesses;
  /// What the `Conditional` accesses need of the caller.
  std::vector<std::string> requirements;
  /// What the proofs take for granted.
  std::vector<std::string> assumptions;

  Bounds bounds() const;
  unsigned count(Bounds wanted) const;
  /// Null if there is no access there.
  const AccessVerdict *find(const Place &where) const;
  /// Those of the undecided accesses, once for each line.
  std::vector<Doubt> gaps() const;
  /// Keeps the worse of `access` and what is known of its place.
  void add(const AccessVerdict &access);
  /// Adds what another launch, instantiation or file shows of the same kernel.
  void add(const KernelVerdict &other);
};

} // namespace dcu
