// Signs that the elements after a grid's last whole block are seen to in another way.
#pragma once

#include "analysis/model/Program.h"

#include <set>

namespace dcu {

/// The host works out where the tail of `rounding` is, or how long, for some other use.
bool hostSeesToTail(const Program &program, const Launch &launch, const Rounding &rounding);
/// Where else the host works out how many whole pieces there are.
std::set<Place> otherCountsOf(const Launch &launch, const Rounding &rounding);
/// Whether the kernel is given what is left of any size after whole `piece`s.
bool isForRemainder(const Launch &launch, Expr piece);

/// The kernel goes on in steps of the whole grid along `axis`.
bool stridesOverGrid(const KernelRun &run, unsigned axis);

} // namespace dcu
