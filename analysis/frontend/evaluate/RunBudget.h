#pragma once

#include "analysis/model/Budget.h"
#include "analysis/model/Launch.h"

#include "llvm/ADT/StringMap.h"

#include <map>

namespace dcu {

/// What the runs of each kernel, by its name, have spent. A check gives null if there is room, and
/// else the reason why not.
class RunBudget {
public:
  void spend(llvm::StringRef kernel, unsigned steps);
  /// The steps of `count` more runs, to go by those that it has had.
  size_t stepsOf(llvm::StringRef kernel, size_t count) const;
  /// A kernel that is cheap to evaluate gets more runs than `limit`.
  const Origin *checkCount(Limit limit, unsigned count, llvm::StringRef kernel) const;
  /// Counts `launch` among the forms of its place: dispatch over types and tiles makes hundreds.
  const Origin *checkRunOf(const Launch &launch);
  /// The same, for a launch that goes to another file.
  const Origin *checkSending(const Launch &launch);

private:
  struct Spent {
    unsigned runs = 0;
    unsigned steps = 0;
  };

  unsigned countForm(const Launch &launch) {
    return ++formsAt[{*launch.site->place, launch.kernelName}];
  }

  llvm::StringMap<Spent> spent;
  std::map<std::pair<Place, std::string>, unsigned> formsAt;
};

} // namespace dcu
