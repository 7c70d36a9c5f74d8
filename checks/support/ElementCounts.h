#pragma once

#include "analysis/model/Program.h"

namespace dcu {

/// Whether the code shows that `count`, which a transfer of `timeline` is given for the bytes of
/// `end`, counts elements. This is for a buffer whose allocation is not in view.
bool isCountOfElements(const Program &program, const Timeline &timeline, const Transfer::End &end,
                       Expr count);

} // namespace dcu
