#include "tool/options/Names.h"

#include "checks/Catalog.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

namespace dcu {
namespace {

/// With no more choices than this, an error lists them all.
constexpr size_t FewChoices = 5;

llvm::ArrayRef<std::string> severityNames() {
  static const std::string Names[] = {"note", "warning", "error"};
  return Names;
}

/// A name that holds what was typed is nearer than any that does not: `timing`, `async-timing`.
std::pair<bool, unsigned> distance(llvm::StringRef typed, llvm::StringRef valid) {
  return {!valid.contains_insensitive(typed), valid.edit_distance_insensitive(typed)};
}

bool globMatches(llvm::StringRef glob, llvm::StringRef name) {
  const auto pattern = llvm::expectedToOptional(llvm::GlobPattern::create(glob));
  return pattern && pattern->match(name);
}

llvm::SmallVector<llvm::StringRef> itemsOf(llvm::StringRef list) {
  llvm::SmallVector<llvm::StringRef> items;
  llvm::SplitString(list, items, ", \t\r\n");
  return items;
}

} // namespace

llvm::Error unknownName(llvm::StringRef kind, llvm::StringRef name,
                        llvm::ArrayRef<std::string> valid) {
  const llvm::StringRef bare = name.trim('*');
  const auto *nearest = llvm::min_element(valid, [&](llvm::StringRef a, llvm::StringRef b) {
    return distance(bare, a) < distance(bare, b);
  });
  const std::string choices =
      valid.size() <= FewChoices ? " (one of " + llvm::join(valid, ", ") + ")" : "";
  return llvm::createStringError("unknown " + kind + " '" + name + "'; did you mean '" + *nearest +
                                 "'?" + choices);
}

llvm::Error parseTargets(llvm::StringRef list, std::vector<Target> &targets) {
  llvm::SmallVector<llvm::StringRef> names = itemsOf(list);
  if (names.empty())
    names.push_back(list);
  for (const llvm::StringRef name : names) {
    const std::optional<Target> target = findTarget(name);
    if (!target)
      return unknownName("target", name, targetNames());
    if (std::ranges::count(targets, target->name, &Target::name) == 0)
      targets.push_back(*target);
  }
  return llvm::Error::success();
}

void setTargets(CompileOptions &compile, llvm::ArrayRef<Target> targets) {
  if (targets.empty())
    return;
  compile.target = targets.front();
  compile.otherTargets = targets.drop_front();
}

llvm::Error parseSeverity(llvm::StringRef name, Severity &result) {
  return parseChoice("severity", name, severityNames(), result);
}

llvm::StringRef severityName(Severity severity) {
  return severityNames()[static_cast<size_t>(severity)];
}

std::vector<std::string> checkNames() {
  std::vector<std::string> names;
  for (const CheckInfo &check : checkCatalog())
    names.emplace_back(check.name);
  return names;
}

llvm::Expected<std::vector<std::string>> checksMatching(llvm::StringRef glob) {
  std::vector<std::string> names = checkNames();
  llvm::erase_if(names, [&](llvm::StringRef name) { return !globMatches(glob, name); });
  if (names.empty())
    return unknownName("check", glob, checkNames());
  return names;
}

llvm::Error parseCheckList(llvm::StringRef list, CheckSwitches &switches) {
  for (llvm::StringRef item : itemsOf(list)) {
    const bool on = !item.consume_front("-");
    llvm::Expected<std::vector<std::string>> names = checksMatching(item);
    if (!names)
      return names.takeError();
    for (const std::string &name : *names)
      switches[name] = on;
  }
  return llvm::Error::success();
}

bool checkListSelects(llvm::StringRef list, llvm::StringRef check) {
  bool selected = false;
  for (llvm::StringRef item : itemsOf(list)) {
    const bool on = !item.consume_front("-");
    if (globMatches(item, check))
      selected = on;
  }
  return selected;
}

} // namespace dcu
