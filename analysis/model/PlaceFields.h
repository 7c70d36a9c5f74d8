#pragma once

// The types that workers send and that a bundle stores too: a change here changes that format.

#include "analysis/model/Finding.h"
#include "support/Json.h"

namespace dcu {

DCU_FIELDS(Place, file, line, column, endLine, endColumn)
DCU_FIELDS(Note, place, message)

} // namespace dcu
