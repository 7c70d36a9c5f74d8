#pragma once

// Why an access is undecided, in the user's terms.

#include "analysis/model/KernelVerdict.h"
#include "analysis/model/Launch.h"

namespace dcu {

AccessVerdict undecidedAt(const Place &place, Reason reason, std::string message);

/// The access at `place` is undecided because `subject`, such as "the index", is unknown for the
/// reason of `origin`.
AccessVerdict gapAt(const Place &place, const std::string &subject, const Origin &origin);

/// Blames the unknown that is most likely to have stopped the proof of `access`, if there is one.
std::optional<AccessVerdict> gapFromUnknowns(const Launch &launch, const Access &access);

} // namespace dcu
