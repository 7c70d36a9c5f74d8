#pragma once

// Turning a solution into what a finding shows: the witness, the notes and the experiment.

#include "analysis/model/Finding.h"
#include "analysis/model/Launch.h"
#include "analysis/obligations/Naming.h"
#include "analysis/solver/Solver.h"

namespace dcu {

/// A finding at `site`, with a note at each call on the way to it.
Finding findingAt(const Site &site);

/// The same for an operation of a kernel, with a note at the launch too.
Finding findingAt(const Site &site, const Launch &launch);

/// For a fault that a stand-in shows in any usual launch: one that is followed in another file has
/// the last word on it, but one that cannot be read has none.
void deferToLaunch(Finding &finding, const Launch &launch);
/// Notes at the launch and at the calls that lead to it, where the finding is not there already.
void noteLaunch(Finding &finding, const Launch &launch);
void noteAllocation(Finding &finding, const Buffer &buffer, const std::string &name,
                    const std::string &size);

/// "'d_in'", or "a buffer" if the host has no name for it.
std::string quotedName(const Buffer &buffer);
/// The definition of the one constant that sets the block's size; else not valid.
Place causeOfBlock(const Launch &launch);

/// The named inputs in `exprs`, or failing those the named constants that the grid came from.
Witness witnessOf(const Launch &launch, llvm::ArrayRef<Expr> exprs, const Assignment &values);
void addInputs(Witness &witness, llvm::ArrayRef<Expr> exprs, const Assignment &values);

/// Leaves out the sides of the launch that are inputs by themselves.
void dropMadeUpShape(Witness &witness, const Launch &launch);
/// "with n = 1000 and m = 3, " or nothing.
std::string withClause(const Witness &witness);
/// "256" or "16x16"; "?" for a side that is not known.
std::string shapeText(const std::array<Quantity, 3> &shape, const Assignment &values);
/// The index of the block in `values`: "3" or "(3, 1)".
std::string blockText(const Launch &launch, const Assignment &values);
/// "1 thread", "2 threads".
std::string counted(int64_t count, llvm::StringRef noun);
/// The launch with `values`. Empty if it has no kernel here, or a shape that cannot be read.
std::optional<Experiment> experimentOf(const Launch &launch, const Assignment &values,
                                       const Site *operation = nullptr,
                                       const Buffer *subject = nullptr);

} // namespace dcu
