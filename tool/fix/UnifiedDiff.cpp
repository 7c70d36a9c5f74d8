#include "tool/fix/UnifiedDiff.h"

#include "llvm/ADT/ArrayRef.h"

namespace dcu {
namespace {

constexpr size_t ContextLines = 3;

/// Each with its LF. To `patch`, nothing else ends a line.
std::vector<std::string> linesOf(llvm::StringRef text) {
  std::vector<std::string> lines;
  for (; !text.empty(); text = text.substr(lines.back().size()))
    lines.emplace_back(text.take_front(std::min(text.find('\n'), text.size()) + 1));
  return lines;
}

/// Old lines from `first` up to `last`, and what replaces them.
struct Change {
  size_t first = 0;
  size_t last = 0;
  std::vector<std::string> added;
};

void dropUnchangedEnds(Change &change, llvm::ArrayRef<std::string> old) {
  while (change.first < change.last && !change.added.empty() &&
         old[change.last - 1] == change.added.back()) {
    --change.last;
    change.added.pop_back();
  }
  while (change.first < change.last && !change.added.empty() &&
         old[change.first] == change.added.front()) {
    ++change.first;
    change.added.erase(change.added.begin());
  }
}

/// Widens the splices to whole lines, and merges those that share a line.
std::vector<Change> changesOf(llvm::StringRef text, llvm::ArrayRef<std::string> old,
                              llvm::ArrayRef<Splice> splices) {
  const auto lineEnd = [&](size_t offset) {
    return std::min(text.find('\n', offset), text.size() - 1) + 1;
  };
  std::vector<Change> changes;
  while (!splices.empty()) {
    const size_t begin = text.take_front(splices.front().begin).rfind('\n') + 1;
    size_t end = lineEnd(splices.front().end);
    std::vector<Splice> local;
    for (; !splices.empty() && (splices.front().begin < end || end == text.size());
         splices = splices.drop_front()) {
      const Splice &splice = splices.front();
      end = lineEnd(splice.end);
      local.push_back({splice.begin - begin, splice.end - begin, splice.text});
    }
    const size_t first = text.take_front(begin).count('\n');
    Change change{first, first + linesOf(text.slice(begin, end)).size(),
                  linesOf(applySplices(text.slice(begin, end), std::move(local)))};
    dropUnchangedEnds(change, old);
    if (change.first < change.last || !change.added.empty())
      changes.push_back(std::move(change));
  }
  return changes;
}

void addLines(std::string &body, char mark, llvm::ArrayRef<std::string> lines) {
  for (const std::string &line : lines)
    body += mark + line + (line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
}

std::string rangeText(size_t first, size_t count) {
  return std::to_string(count == 0 ? first : first + 1) + "," + std::to_string(count);
}

/// `shift` is how many lines the earlier hunks have added.
std::string hunkOf(llvm::ArrayRef<Change> changes, llvm::ArrayRef<std::string> old,
                   ptrdiff_t &shift) {
  const size_t first = changes.front().first - std::min(changes.front().first, ContextLines);
  const size_t last = std::min(changes.back().last + ContextLines, old.size());
  const ptrdiff_t shiftBefore = shift;
  std::string body;
  size_t next = first;
  for (const Change &change : changes) {
    addLines(body, ' ', old.slice(next, change.first - next));
    addLines(body, '-', old.slice(change.first, change.last - change.first));
    addLines(body, '+', change.added);
    shift += std::ssize(change.added) - static_cast<ptrdiff_t>(change.last - change.first);
    next = change.last;
  }
  addLines(body, ' ', old.slice(next, last - next));
  return "@@ -" + rangeText(first, last - first) + " +" +
         rangeText(first + shiftBefore, last - first + shift - shiftBefore) + " @@\n" + body;
}

} // namespace

std::string diffHunks(llvm::StringRef text, std::vector<Splice> splices) {
  sortSplices(splices);
  const std::vector<std::string> old = linesOf(text);
  const std::vector<Change> changes = changesOf(text, old, splices);
  std::string hunks;
  ptrdiff_t shift = 0;
  for (llvm::ArrayRef<Change> rest = changes; !rest.empty();) {
    size_t count = 1;
    while (count < rest.size() && rest[count].first <= rest[count - 1].last + 2 * ContextLines)
      ++count;
    hunks += hunkOf(rest.take_front(count), old, shift);
    rest = rest.drop_front(count);
  }
  return hunks;
}

} // namespace dcu
