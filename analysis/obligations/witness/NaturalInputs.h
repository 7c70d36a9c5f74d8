#pragma once

// Witnesses come from a few natural choices of the program's inputs (1000, 1001, 1024, unequal
// sides), bent as little as the host's own checks demand. A fault that shows only at n = 0 or at a
// block of 3 is a broken precondition more often than a bug, and fixing the inputs first also
// makes what is left to solve linear.

#include "analysis/solver/Solver.h"

#include "llvm/ADT/DenseMap.h"

namespace dcu {

struct InputProblem {
  ExprSet inputs;
  /// Inputs that are a block's side by themselves.
  ExprSet blockSides;
  /// Inputs that a block's side is a multiple of, which are most likely the wave's size.
  ExprSet waveSizes;
  /// Inputs that are a side of the launch by themselves, on an axis that the kernel does not use.
  ExprSet unusedSides;
  /// Inputs that are taken off a size, as a filter's width is, or say how often it is halved, and
  /// so are small.
  ExprSet margins;
  /// Inputs that only choose what the kernel does, with the values that it tests them for.
  llvm::DenseMap<Expr, llvm::SmallSetVector<int64_t, 4>> modes{};
  /// Must be satisfiable with the chosen values.
  Expr condition;
  /// Holds where sizes that have a default are given instead, as under `argc == 3`.
  Expr areGiven = 1;
  /// Holds where the launch has the shared memory that it asks for. Such inputs are tried first.
  Expr fitsDevice = 1;
  /// Counts of bytes or threads, which should stay small enough for a real device.
  llvm::SmallVector<Expr, 8> sizes;
  /// The inputs are sides of an image or a matrix, so smaller ones make a launch of a usual size.
  bool isMultiDimensional = false;
  int64_t wavefront = 0;
};

/// Distinct assignments of all the inputs, the most natural first.
std::vector<Assignment> naturalInputs(const InputProblem &problem, Solver &solver);

/// `start` with each of `lowered` as small as the condition lets it be, from `least` up.
Assignment withLeastValues(const InputProblem &problem, Assignment start, const ExprSet &lowered,
                           int64_t least);

} // namespace dcu
