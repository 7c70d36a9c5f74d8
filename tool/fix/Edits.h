#pragma once

#include "analysis/model/Finding.h"
#include "tool/lint/Sources.h"

namespace dcu {

/// An edit of a decoded text, in bytes.
struct Splice {
  size_t begin = 0;
  size_t end = 0;
  std::string text;

  bool operator==(const Splice &) const = default;
};

/// The edit's text, with the line ends that `source` has at its place.
std::string withLineEndsAt(const Edit &edit, const Source &source);

/// Empty if the place is not in `source`.
std::optional<Splice> spliceOf(const Edit &edit, const Source &source);

/// Whether the result of both would depend on their order.
bool collide(const Splice &a, const Splice &b);

/// Those at one offset stay in the order given.
void sortSplices(std::vector<Splice> &splices);

/// `splices` do not overlap.
std::string applySplices(llvm::StringRef text, std::vector<Splice> splices);

} // namespace dcu
