#pragma once

#include "analysis/summary/Rewriter.h"

namespace dcu {

/// A copy of `launch` and its run with `guesses` put in. The run has no branches.
Launch guessedCopyOf(const Launch &launch, Rewriter &guesses);

/// `launch`, with a division that rounds up for each count of blocks that code out of view makes
/// from a size, as in `blocksFor(n, blockSize)`. It is `launch` itself if there is none.
const Launch &withCountsRoundedUp(const Launch &launch);

/// Puts in the numbers of a template that nothing instantiates, where the kernel shows what they
/// are: by a default argument, or by using one as its block's length. Returns whether any was.
bool guessTemplateNumbers(const Launch &launch, Expr blockLength, Rewriter &guesses);

/// Whether it is a number in the parameter list of such a template.
bool isTemplateParameter(const Symbol &symbol);

} // namespace dcu
