#pragma once

// Which accesses a race can be claimed of, where data has a say in them.

#include "analysis/model/Program.h"

namespace dcu {

/// Whether `write` adds a constant to its own element. Nobody counts where no two threads meet.
bool countsInPlace(const Access &write);

/// When `access` is made, for a race: the tests that cannot be read are taken to pass where it
/// matters little which threads do. It is false if the guard or the address says too little.
Expr guardForRace(const KernelRun &run, const Access &access);

/// Whether the data may be such that two of its own choices never meet, or just one thread passes.
bool isMeetingUpToData(const KernelRun &run, const Access &first, const Access &second,
                       bool isInOneIteration);

/// Whether the threads that meet in the two accesses store one value, which any order keeps.
bool isMeetingHarmless(const Access &first, const Access &second, bool isInOneIteration);

} // namespace dcu
