#pragma once

#include "analysis/frontend/parse/Parse.h"
#include "runtime-verify/experiment/PreparedExperiment.h"
#include "runtime-verify/extract/Reach.h"
#include "runtime-verify/extract/TokenText.h"

namespace dcu {

/// The host program does not run, so a device variable that it fills with a constant gets that as
/// its initialiser. The others are zero. Both go into the assumptions of `prepared`.
std::vector<TokenEdits::Wrap> initializeVariables(const ParsedPass &pass, const Reach &reach,
                                                  const TokenText &tokens,
                                                  PreparedExperiment &prepared);

} // namespace dcu
