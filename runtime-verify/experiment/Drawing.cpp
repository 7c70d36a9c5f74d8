#include "runtime-verify/experiment/Drawing.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include <algorithm>
#include <set>

namespace dcu {
namespace {

constexpr int64_t BufferWidth = 40;
constexpr int64_t WidestSpill = 24;
constexpr size_t LanesInGroup = 8;
constexpr size_t MostArms = 8;

std::string spillBar(int64_t spilled, int64_t elements) {
  const double width = static_cast<double>(spilled) * BufferWidth /
                       static_cast<double>(std::max<int64_t>(1, elements));
  return std::string(static_cast<size_t>(std::clamp<double>(width, 1, WidestSpill)), 'X');
}

std::string rangeOf(int64_t first, int64_t last) {
  return std::to_string(first) + (first == last ? "" : ".." + std::to_string(last));
}

std::string padded(std::string text, size_t width) {
  text.resize(std::max(text.size(), width), ' ');
  return text;
}

} // namespace

std::vector<std::string> drawSpill(int64_t elements, int64_t first, int64_t last) {
  std::string bar;
  std::string labels;
  if (first < 0) {
    labels = rangeOf(first, std::min<int64_t>(last, -1));
    bar = spillBar(-first, elements);
    const size_t width = std::max(bar.size(), labels.size());
    bar.insert(0, width - bar.size(), ' ');
    labels.insert(0, width - labels.size(), ' ');
  }
  const std::string end = elements > 1 ? std::to_string(elements - 1) : "";
  bar += "[" + std::string(BufferWidth, '=') + "]";
  labels += " " + padded(elements > 0 ? "0" : "empty", BufferWidth - end.size()) + end;
  if (last >= elements) {
    bar += spillBar(last - elements + 1, elements);
    labels += " " + rangeOf(std::max(first, elements), last);
  }
  return {bar, llvm::StringRef(labels).rtrim().str()};
}

std::vector<std::string> drawLanes(llvm::ArrayRef<int> laneArms, bool isSwitch) {
  std::set<int> taken(laneArms.begin(), laneArms.end());
  taken.erase(-1);
  std::vector<int> arms(taken.begin(), taken.end());
  if (!isSwitch)
    std::ranges::reverse(arms);
  constexpr size_t LabelWidth = 7;
  std::string ruler = padded("lane", LabelWidth);
  for (size_t lane = 0; lane < laneArms.size(); lane += LanesInGroup)
    ruler += padded(std::to_string(lane), LanesInGroup + 1);
  std::vector<std::string> lines{llvm::StringRef(ruler).rtrim().str()};
  for (const int arm : llvm::ArrayRef(arms).take_front(MostArms)) {
    const std::string ifLabel = arm != 0 ? "then" : "else";
    std::string line = padded(isSwitch ? "arm " + std::to_string(arm + 1) : ifLabel, LabelWidth);
    for (size_t lane = 0; lane < laneArms.size(); ++lane) {
      line += laneArms[lane] == arm ? 'X' : '.';
      line.append(lane % LanesInGroup == LanesInGroup - 1, ' ');
    }
    lines.push_back(line + " " + std::to_string(llvm::count(laneArms, arm)));
  }
  if (arms.size() > MostArms)
    lines.push_back("and " + std::to_string(arms.size() - MostArms) + " more arms");
  return lines;
}

} // namespace dcu
