#include "tool/lint/Age.h"

#include "support/Files.h"

namespace dcu {
namespace {

std::string codeBetween(const Source &source, unsigned first, unsigned last) {
  std::string code;
  for (unsigned line = first; line <= last; ++line)
    code += codeOf(source.line(line));
  return code;
}

std::string codeAround(const Place &place, Sources &sources) {
  return place.valid() ? codeBetween(sources.get(place.file), place.line - 1, place.line + 1) : "";
}

} // namespace

FindingMarks::FindingMarks(llvm::ArrayRef<Candidate> candidates, Sources &sources,
                           const std::map<std::string, std::string> &formerPaths) {
  const auto nameOf = [&](const Place &place) {
    const std::string path = place.valid() ? realPath(place.file) : "";
    const auto former = formerPaths.find(path);
    return former == formerPaths.end() ? path : former->second;
  };
  std::map<std::tuple<Place, llvm::StringRef, Place>, Mark> distinct;
  for (const auto &[index, candidate] : llvm::enumerate(candidates)) {
    const Finding &finding = candidate.reported.finding;
    const Place &launch = finding.launch;
    const auto [entry, isNew] =
        distinct.try_emplace({finding.place, checkFamily(finding.check), launch});
    Mark &mark = entry->second;
    if (isNew)
      mark = {
          identityOf(finding, nameOf(finding.place), sources), nameOf(launch),
          codeBetween(sources.get(launch.file), launch.line, std::max(launch.line, launch.endLine)),
          codeAround(finding.place, sources) + codeAround(launch, sources)};
    mark.severity = std::max(mark.severity, finding.severity);
    mark.candidates.push_back(index);
  }
  llvm::append_range(marks, llvm::make_second_range(distinct));
}

void FindingMarks::compareWith(const FindingMarks &earlier,
                               llvm::MutableArrayRef<Candidate> candidates) const {
  const auto keyOf = [](const Mark &mark) {
    return std::tuple(mark.identity, mark.launchFile, mark.launchCode);
  };
  std::map<std::tuple<Identity, std::string, std::string>, std::vector<const Mark *>> unpaired;
  for (const Mark &mark : earlier.marks)
    unpaired[keyOf(mark)].push_back(&mark);
  for (const bool needsNeighbours : {true, false}) {
    for (const Mark &mark : marks) {
      std::vector<const Mark *> &alike = unpaired[keyOf(mark)];
      const auto partner = llvm::find_if(alike, [&](const Mark *old) {
        return old->severity >= mark.severity &&
               (!needsNeighbours || old->neighbours == mark.neighbours);
      });
      if (partner == alike.end() || candidates[mark.candidates.front()].isOld)
        continue;
      alike.erase(partner);
      for (const size_t index : mark.candidates)
        candidates[index].isOld = true;
    }
  }
}

} // namespace dcu
