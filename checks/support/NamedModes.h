#pragma once

#include "analysis/model/Timeline.h"

namespace dcu {

/// `question`, where each input that the function tests for three or more values has one of those.
/// Such tests have named all the modes that there are.
Expr forNamedModes(const Timeline &timeline, Expr question);

} // namespace dcu
