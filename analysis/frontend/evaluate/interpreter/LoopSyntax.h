#pragma once

// What the syntax of a loop says about how to run it.

#include "analysis/frontend/evaluate/interpreter/LoopShape.h"
#include "analysis/frontend/evaluate/source/SourceIndex.h"

namespace dcu {

bool hasCall(const clang::Stmt *node);
bool contains(const clang::Stmt *node, const clang::Stmt *part);
bool names(const clang::Stmt *node, const clang::VarDecl *variable);

/// Whether a host loop reads sizes or pointers from a table, as one that divides an allocation
/// among many arrays does, and calls nothing but the program's own small functions.
bool walksTable(const LoopShape &loop, SourceIndex &index);
/// Whether all that it does is set the integers of an array, by a formula.
bool fillsTable(const LoopShape &loop, bool onDevice);

} // namespace dcu
