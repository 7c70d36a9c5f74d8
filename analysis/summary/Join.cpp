#include "analysis/summary/Join.h"

#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace dcu {
namespace {

using Distance = std::pair<size_t, size_t>;

/// `scale` of `ns::scale<int>(float *)`.
llvm::StringRef plainName(llvm::StringRef key) {
  const llvm::StringRef name = key.take_front(key.find_first_of("<("));
  return name.substr(name.rfind(':') + 1);
}

class Join {
public:
  Join(llvm::ArrayRef<SummarizedFile> files, const UnreadFiles &unread)
      : files(files), unread(unread), imports(files.size()) {
    for (const auto [position, file] : llvm::enumerate(files)) {
      for (const auto &[key, definition] : file.summary->definitions)
        definers[key].push_back({position, &definition});
      for (const std::string &variable : file.summary->writtenVariables)
        writers[variable].push_back(position);
      if (file.summary->hasMain)
        mains.push_back(position);
    }
  }

  std::vector<Imports> run() && {
    for (const auto [user, file] : llvm::enumerate(files))
      hasUseForOutcomes.push_back(!file.summary->hasMain || leadsToLaunch(user));
    for (const auto [user, file] : llvm::enumerate(files)) {
      for (const auto &[key, use] : file.summary->uses)
        if (const Defined *defined = resolve(user, key)) {
          give(user, key, use, *defined);
          send(user, key, use, *defined);
        }
      for (const std::string &variable : file.summary->assumedVariables)
        if (llvm::any_of(writers.lookup(variable), [&](size_t writer) {
              return writer != user && mayBeLinked(user, writer);
            }))
          imports[user].changedVariables.insert(variable);
    }
    for (auto &[defined, callers] : gathered)
      deliver(defined.first, defined.second, std::move(callers));
    return std::move(imports);
  }

private:
  struct Defined {
    size_t file;
    const Definition *definition;
  };
  struct Callers {
    Calls calls;
    bool isFromMain = false;
    bool losesArguments = false;
    /// From the definition to the farthest of them.
    Distance reach;
  };

  Distance distance(size_t from, size_t to) const {
    return folderDistance(files[from].path, files[to].path);
  }

  /// How many folders up from `file` the first one with a `main` under it is.
  size_t stepsToProgram(size_t file) const {
    size_t steps = SIZE_MAX;
    for (const size_t main : mains)
      steps = std::min(steps, distance(file, main).first);
    return steps;
  }

  /// Two files are of different programs if each has a `main` that is nearer than the other file.
  bool mayBeLinked(size_t a, size_t b) const {
    return !(files[a].summary->hasMain && files[b].summary->hasMain) &&
           (stepsToProgram(a) >= distance(a, b).first || stepsToProgram(b) >= distance(b, a).first);
  }

  bool isNamedByUnread(llvm::StringRef key, bool asKernel,
                       llvm::function_ref<bool(const std::string &)> isNear) const {
    return llvm::any_of(unread.paths, [&](const std::string &path) {
      const llvm::StringRef text = isNear(path) ? unread.textOf(path) : "";
      return text.contains(plainName(key)) && (!asKernel || text.contains("__global__"));
    });
  }

  const Defined *resolve(size_t user, const std::string &key) const {
    const auto candidates = definers.find(key);
    if (candidates == definers.end())
      return nullptr;
    const auto away = [&](const Defined &one) { return distance(user, one.file); };
    const Defined &nearest = *llvm::min_element(
        candidates->second, [&](const Defined &a, const Defined &b) { return away(a) < away(b); });
    const bool isKernel = nearest.definition->isKernel;
    const bool isTied = llvm::count_if(candidates->second, [&](const Defined &other) {
                          return away(other) == away(nearest);
                        }) > 1;
    // A host function's name in a file beside its definition is that of another caller.
    const auto isRival = [&](const std::string &path) {
      const Distance rival = folderDistance(files[user].path, path);
      return isKernel ? rival <= away(nearest) : rival < away(nearest);
    };
    if (isTied || (!isKernel && !mayBeLinked(user, nearest.file)) ||
        isNamedByUnread(key, isKernel, isRival))
      return nullptr;
    return &nearest;
  }

  /// Whether `accept` holds for `start`, or for a function that `next` leads to from it.
  template <typename Next, typename Accept>
  bool reaches(const Defined &start, Next next, Accept accept) const {
    llvm::SmallVector<const Defined *, 8> found{&start};
    for (size_t position = 0; position < found.size(); ++position) {
      const Defined &defined = *found[position];
      if (accept(*defined.definition))
        return true;
      for (const std::string &key : next(*defined.definition))
        if (const Defined *callee = resolve(defined.file, key);
            callee && !llvm::is_contained(found, callee))
          found.push_back(callee);
    }
    return false;
  }

  bool launchesThrough(const Defined &defined) const {
    return reaches(defined, std::mem_fn(&Definition::callees), std::mem_fn(&Definition::launches));
  }

  bool leadsToLaunch(size_t user) const {
    const FileSummary &summary = *files[user].summary;
    return llvm::any_of(llvm::make_second_range(summary.definitions),
                        std::mem_fn(&Definition::launches)) ||
           llvm::any_of(summary.uses, [&](const auto &use) {
             const Defined *defined =
                 use.second.isBesideLaunch ? nullptr : resolve(user, use.first);
             return use.second.isBesideLaunch || (defined && launchesThrough(*defined));
           });
  }

  void give(size_t user, const std::string &key, const Use &use, const Defined &defined) {
    // A gift meets the need that asked for it, and must stay all the same.
    const auto earlier = files[user].imports->gifts.find(key);
    const bool hadOutcome =
        earlier != files[user].imports->gifts.end() && !earlier->second.outcome.empty();
    Gift gift;
    if ((use.needsOutcome && hasUseForOutcomes[user]) || hadOutcome)
      gift.outcome = defined.definition->gift.outcome;
    gift.isTimer = use.isBesideLaunch && defined.definition->gift.isTimer;
    if (use.isTimed)
      reaches(
          defined, [](const Definition &caller) { return std::array{caller.lastCallee}; },
          [&](const Definition &last) {
            return (gift.unwaitedWork = last.gift.unwaitedWork).valid();
          });
    if (gift != Gift{} || use.mayChangeObject)
      imports[user].gifts[key] = std::move(gift);
  }

  void send(size_t user, const std::string &key, const Use &use, const Defined &defined) {
    if (!launchesThrough(defined))
      return;
    Callers &callers = gathered[{defined.file, key}];
    llvm::append_range(callers.calls.encoded, use.calls.encoded);
    callers.calls.hasOthers |= use.calls.hasOthers;
    callers.isFromMain |= use.isFromMain;
    callers.losesArguments |= use.losesArguments;
    callers.reach = std::max(callers.reach, distance(defined.file, user));
  }

  void deliver(size_t definer, const std::string &key, Callers callers) {
    const Definition &definition = files[definer].summary->definitions.at(key);
    Calls &calls = callers.calls;
    if (!definition.isKernel) {
      calls.hasOthers |= isNamedByUnread(key, /*asKernel=*/false, [&](const std::string &path) {
        return folderDistance(files[definer].path, path).first <= callers.reach.first;
      });
      calls.areAll = callers.isFromMain && !callers.losesArguments && !calls.hasOthers;
    }
    // Without a call to evaluate, a function that has been evaluated for any caller has no news.
    if (!calls.encoded.empty() || (calls.hasOthers && definition.isCalledHere))
      imports[definer].calls[key] = std::move(calls);
  }

  llvm::ArrayRef<SummarizedFile> files;
  const UnreadFiles &unread;
  std::vector<Imports> imports;
  llvm::StringMap<std::vector<Defined>> definers;
  llvm::StringMap<std::vector<size_t>> writers;
  std::vector<size_t> mains;
  /// A `main` that leads to no launch is not worth analysing again for what its callees give.
  std::vector<bool> hasUseForOutcomes;
  std::map<std::pair<size_t, std::string>, Callers> gathered;
};

} // namespace

std::vector<Imports> joinSummaries(llvm::ArrayRef<SummarizedFile> files,
                                   const UnreadFiles &unread) {
  return Join(files, unread).run();
}

} // namespace dcu
