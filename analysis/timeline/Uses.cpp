#include "analysis/timeline/Uses.h"

#include "analysis/model/ExprWalk.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

#include <set>

namespace dcu {
namespace {

/// The host's tests that decide which of several buffers the launch is given.
ExprSet choicesOfBuffers(const Launch &launch) {
  ExprSet tests;
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    if (argument.buffer)
      for (const auto &[buffer, holds] : argument.buffer->cases())
        tests.insert_range(conjunctsOf(holds));
  });
  return tests;
}

void addUsesBy(const HostEvent &event, size_t position, BufferUses &uses) {
  const BufferUse common{position, event.site, event.guard, &event};
  if (const Transfer *transfer = event.transfer)
    for (const Transfer::End *end : {&transfer->source, &transfer->destination}) {
      if (!end->buffer)
        continue;
      BufferUse &use = uses[end->buffer].emplace_back(common);
      use.isWrite = end == &transfer->destination;
      use.offset = end->offset;
      use.bytes = transfer->bytes.value;
    }
  if (!event.launch || !event.launch->run)
    return;
  const ExprSet choices = choicesOfBuffers(*event.launch);
  std::set<std::tuple<const Buffer *, const ExprNode *, bool>> seen;
  for (const Access &access : event.launch->run->accesses) {
    if (access.buffer->isDeclaredArray() ||
        !seen.insert({access.buffer, access.offset.get(), access.isWrite}).second)
      continue;
    BufferUse &use = uses[access.buffer].emplace_back(common);
    use.access = &access;
    // A kernel that is given one of two buffers uses each only on the host's path that chose it.
    for (const Expr test : conjunctsOf(access.guard))
      if (choices.contains(test) || (test.traits() == trait::Input && test.op() != Op::IsNegative))
        use.guard = use.guard && test;
    use.isWrite = access.isWrite;
    use.offset = access.offset;
    use.bytes = access.bytes;
  }
}

/// Whether `event` may write to memory that the model does not name.
bool reachesAnything(const HostEvent &event) {
  if (const Launch *launch = event.launch)
    return !launch->run || !launch->run->unresolvedAccesses.empty() ||
           !launch->run->skipped.empty() || !launch->run->isComplete ||
           launch->run->hasUsesForOtherBuilds ||
           llvm::any_of(launch->run->quietAccesses,
                        [](const Access &access) {
                          return access.isWrite && !access.buffer->isDeclaredArray();
                        }) ||
           llvm::any_of(launch->run->accesses, [](const Access &access) {
             return access.isWrite && access.buffer->kind == Buffer::Kind::Unseen &&
                    !access.buffer->isCallers();
           });
  return event.kind == HostEvent::Kind::Opaque || event.startsKernel();
}

bool losesTrack(const HostEvent &event) {
  // What is captured runs when its graph does.
  if (event.kind == HostEvent::Kind::BeginCapture)
    return true;
  const auto isUnknown = [](const Buffer *buffer) {
    return !buffer || buffer->choice || buffer->origin;
  };
  const bool writes =
      event.kind >= HostEvent::Kind::Fill && event.kind <= HostEvent::Kind::AsyncCopy;
  return writes && event.transfer &&
         event.transfer->direction != Transfer::Direction::DeviceToHost &&
         isUnknown(event.transfer->destination.buffer);
}

} // namespace

BufferUses usesIn(const Timeline &timeline) {
  BufferUses uses;
  llvm::ArrayRef<HostUse> ofHost = timeline.uses;
  for (size_t position = 0; position <= timeline.events.size(); ++position) {
    for (; !ofHost.empty() && ofHost.front().position <= position; ofHost = ofHost.drop_front())
      if (const HostUse &use = ofHost.front(); use.kind <= HostUse::Kind::Show)
        uses[use.buffer].push_back({.position = position,
                                    .site = use.site,
                                    .guard = use.guard,
                                    .isWrite = use.kind == HostUse::Kind::Write,
                                    .offset = use.offset,
                                    .bytes = 1});
    if (position < timeline.events.size())
      addUsesBy(timeline.events[position], position, uses);
  }
  return uses;
}

bool isLentToLibrary(const HostUse &use) {
  static const llvm::Regex Names("^((hip|cu|roc)(blas|fft|rand|sparse|solver|dnn)|miopen|nccl|MPI_|"
                                 "(cub|hipcub|rocprim|thrust)::|(hip|cuda|cu)Mem(cpy|set)|"
                                 "(hip|cuda)(Stream|Graph))");
  // A long program asks about the same few callees for each of its buffers.
  thread_local llvm::StringMap<bool> answers;
  if (use.kind != HostUse::Kind::Lend || !use.site || !use.site->callee)
    return false;
  const auto [answer, isNew] = answers.try_emplace(*use.site->callee);
  if (isNew)
    answer->second = Names.match(answer->first());
  return answer->second;
}

size_t firstUnseenUse(const Timeline &timeline, const Buffer &buffer) {
  size_t lent = timeline.events.size() + 1;
  size_t kept = lent;
  bool isKeptOutside = false;
  for (const HostUse &use : timeline.uses)
    if (use.buffer == &buffer && use.kind >= HostUse::Kind::Show) {
      size_t &first = use.kind == HostUse::Kind::Keep ? kept : lent;
      first = std::min(first, use.position);
      isKeptOutside |= use.kind == HostUse::Kind::Keep && (!use.guard.is(0) || use.site);
    }
  bool isAllocated = false;
  for (const auto [position, event] :
       llvm::enumerate(llvm::ArrayRef(timeline.events).take_front(lent))) {
    isAllocated |= event.buffer == &buffer;
    // Other code cannot reach the function's own arrays and structs unless it is lent them.
    bool isGiven = position >= kept && (event.kind != HostEvent::Kind::Opaque || isKeptOutside);
    if (event.launch)
      event.launch->forEachArgument([&](const Argument &argument, const std::string &) {
        isGiven |=
            (argument.buffer && llvm::is_contained(argument.buffer->candidates(), &buffer)) ||
            (argument.kind == Argument::Kind::Unknown && argument.origin &&
             argument.origin->reason != Reason::RealNumber &&
             !isOutOfView(argument.origin->reason));
      });
    if (isAllocated && (losesTrack(event) || (isGiven && reachesAnything(event))))
      return position;
  }
  return lent;
}

bool isDeliberate(Expr condition) {
  return !condition.has(trait::Unreadable | trait::HostCounter) &&
         llvm::none_of(inputsIn(condition),
                       [](Expr input) { return input.symbol()->name.empty(); });
}

std::optional<CountedLoop> CountedLoop::around(const HostEvent &event) {
  CountedLoop loop{.start = event.start, .end = event.end};
  if (event.end == 0 || event.kind == HostEvent::Kind::Interval)
    return std::nullopt;
  for (const Expr symbol : symbolsIn(event.guard, trait::HostCounter))
    if (!symbol.has(trait::Unreadable) &&
        (!loop.counter.exists() || symbol.id() > loop.counter.id()))
      loop.counter = symbol;
  return loop.counter.exists() ? std::optional(loop) : std::nullopt;
}

bool CountedLoop::holds(Expr guard) const { return mentions(guard, counter); }

Expr CountedLoop::inRound(Expr guard, int64_t round) const {
  const bool varies = llvm::any_of(symbolsIn(guard, trait::Unreadable | trait::Input),
                                   [&](Expr symbol) { return symbol.id() > counter.id(); });
  return varies ? Expr(0) : Substitution(counter, round)(guard);
}

} // namespace dcu
