#pragma once

#include "analysis/frontend/evaluate/interpreter/Interpreter.h"

namespace dcu {

/// A library may call the functions among the arguments of `call`, and may keep the pointers that
/// they hold. What those can change is no longer known.
void lendToLibrary(const Call &call, Machine &machine, Memory &memory, Side &side);

/// Any of the functions that `function` may be is called, and not followed.
void skipCallees(const Value &function, Side &side);

/// Makes the integer variables unknown that `value`, or a field of it, may be used to change.
void forgetTargets(const Value &value, clang::QualType type, Memory &memory, const Origin *origin);

} // namespace dcu
