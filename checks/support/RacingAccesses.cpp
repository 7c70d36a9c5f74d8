#include "checks/support/RacingAccesses.h"

#include "analysis/obligations/witness/LaunchView.h"
#include "analysis/solver/Polynomial.h"
#include "checks/support/Lanes.h"

namespace dcu {
namespace {

/// Whether the data alone says which element it is, so that it can be any thread's.
bool isChosenByData(const Access &access) {
  const auto isDatum = [](Expr value) {
    return llvm::all_of(symbolsIn(value, trait::Thread | trait::DeviceCounter),
                        [](Expr symbol) { return symbol.has(trait::Unreadable); });
  };
  // A thread with no data of its own may take a constant.
  return isOfData(access.offset) && llvm::all_of(termsOf(access.offset), [&](Term term) {
           return llvm::all_of(choicesOf(term.atom), isDatum) &&
                  (term.atom.has(trait::Unreadable) || isDatum(term.atom));
         });
}

/// Whether the threads fill the array together and then only look things up in it, by an index that
/// has nothing of their own position in it.
bool readsTable(const KernelRun &run, const Access &read) {
  const auto isFound = [](Expr part) {
    return !part.has(trait::Thread) ||
           (part.has(trait::Unreadable) &&
            (isOfData(part) || part.symbol()->origin->reason == Reason::LoopCarried));
  };
  const auto writes = llvm::make_filter_range(run.accesses, [&](const Access &other) {
    return other.isWrite && other.buffer == read.buffer;
  });
  const auto fillsArray = [&](const Access &write) {
    return write.offset == run.threadIndex[0] * write.bytes &&
           read.buffer->bytes.is(write.offset.range().high + write.bytes);
  };
  if (read.isWrite || !read.buffer->hasReadableSize())
    return false;
  if (!read.offset.has(trait::Thread) && llvm::any_of(writes, fillsArray))
    return true;
  return read.buffer->kind == Buffer::Kind::Shared &&
         llvm::all_of(symbolsIn(read.offset, trait::Thread), isFound) &&
         llvm::all_of(writes, [&](const Access &write) {
           return write.order < read.order && write.offset.has(trait::Thread) &&
                  !write.offset.has(trait::Unreadable);
         });
}

/// What cannot be read of it is the same for all threads of a block.
bool isReadButForBlock(Expr expr) {
  return llvm::none_of(symbolsIn(expr, trait::Unreadable),
                       [](Expr value) { return value.has(trait::Thread); });
}

/// What cannot be read of `offset` is where the block's part starts, and no stride.
bool isReadButForStart(Expr offset) {
  return isReadButForBlock(offset) && llvm::none_of(monomialsOf(offset), [](Term term) {
           return !term.atom.symbol() && term.atom.has(trait::Unknown) &&
                  term.atom.has(trait::Thread | trait::DeviceCounter);
         });
}

/// The first look at a word that the same function then changes atomically, as by compare-and-swap.
bool startsAtomicLoop(const KernelRun &run, const Access &read) {
  return !read.isWrite && read.site->caller && llvm::any_of(run.accesses, [&](const Access &swap) {
    return swap.isAtomic && swap.order > read.order && swap.buffer == read.buffer &&
           swap.offset == read.offset && swap.site->caller == read.site->caller;
  });
}

/// Whether one chosen thread, or all of them, have set the variable that `access` uses.
bool usesWhatIsSetForAll(const KernelRun &run, const Access &access) {
  const auto picksThread = [](Expr test) {
    return test.op() == Op::IsZero && test.has(trait::Thread) && !test.has(trait::Unreadable);
  };
  return access.offset.isConstant() && llvm::any_of(run.accesses, [&](const Access &write) {
           return write.isWrite && !write.isAtomic && write.buffer == access.buffer &&
                  write.offset == access.offset &&
                  (!write.guard.has(trait::Thread) ||
                   llvm::any_of(conjunctsOf(write.guard), picksThread));
         });
}

/// What a thread has found in the data or been given by an atomic, and so says nothing of its rank.
bool isOfFindings(Expr test) {
  return llvm::all_of(symbolsIn(test, trait::Unreadable), [](Expr value) {
    const Reason reason = value.symbol()->origin->reason;
    return isOfData(value) || !value.has(trait::Thread) || reason == Reason::LoopCarried ||
           reason == Reason::OtherThread;
  });
}

/// The unknowns that `access` holds its threads' indices against.
ExprSet unknownLimitsOf(const Access &access) {
  ExprSet limits;
  for (const Expr test : conjunctsOf(access.guard))
    if (test.has(trait::Thread) && test.has(trait::Unknown) && isReadButForBlock(test))
      limits.set_union(symbolsIn(test, trait::Unknown));
  return limits;
}

/// A start that cannot be read, as of one half of a double buffer, has to be that of both. But a
/// read of a whole array may be shifted by a number in memory.
bool mayStartApart(const KernelRun &run, const Access &first, const Access &second) {
  const auto isAnywhere = [&](const Access &access) {
    return access.offset.has(trait::Unreadable) &&
           (isChosenByData(access) || readsTable(run, access));
  };
  const auto isShiftedRead = [](const Access &read, const Access &write) {
    return !read.isWrite && read.buffer->kind == Buffer::Kind::Shared &&
           !read.offset.has(trait::Unknown) && !write.offset.has(trait::Unreadable);
  };
  return (first.offset - second.offset).has(trait::Unreadable) && !isAnywhere(first) &&
         !isAnywhere(second) && !isShiftedRead(first, second) && !isShiftedRead(second, first);
}

/// They are in the two arms of a test that the whole block answers alike.
bool areInOppositeArms(const Access &first, const Access &second) {
  const llvm::SmallVector<Expr, 8> others = conjunctsOf(second.guard);
  return llvm::any_of(conjunctsOf(first.guard), [&](Expr test) {
    return test.has(trait::Unreadable) && !test.has(trait::Thread | trait::DeviceCounter) &&
           llvm::is_contained(others, !test);
  });
}

/// Whether the data may let each thread through on its own.
bool isUnderOwnData(const Access &access) { return !isReadButForBlock(access.guard); }

/// The data names a thread that `write` leaves out, and may well choose that one's element to read.
bool skipsChosenThread(const Access &write, const Access &read) {
  return read.offset.has(trait::Loaded) && llvm::any_of(conjunctsOf(write.guard), [](Expr test) {
           return test.op() == Op::IsNonZero && test.has(trait::Thread) &&
                  test.has(trait::Loaded) && isReadButForBlock(test);
         });
}

/// Whether the two are in different arrays that were carved out of one buffer, and meet only if a
/// count in memory is larger than those were made for.
bool mayBeInOwnArrays(const Access &a, const Access &b) {
  constexpr int64_t FewestElements = 16;
  const auto isCountedByData = [](const Access &access) {
    return llvm::any_of(conjunctsOf(access.guard), [](Expr test) {
      return test.has(trait::Thread) &&
             llvm::any_of(symbolsIn(test, trait::Loaded),
                          [](Expr count) { return !count.has(trait::Varying); });
    });
  };
  return std::abs((a.offset - b.offset).constantPart()) >= FewestElements * a.bytes &&
         (isCountedByData(a) || isCountedByData(b));
}

/// Whether the data chooses an element of one array that was carved out of a buffer, and `other` is
/// in another, which only data out of range would reach.
bool isOutOfDatasReach(const Access &chosen, const Access &other) {
  if (chosen.buffer->kind != Buffer::Kind::DynamicShared || !chosen.offset.has(trait::Unreadable) ||
      other.offset.has(trait::Varying))
    return false;
  return withoutTermsOf(other.offset - chosen.offset, trait::Varying | trait::Unreadable)
             .constant()
             .value_or(-1) < 0;
}

/// Whether every thread stores one value to one place, and so reads back what it stored itself.
bool readsWhatAllWrite(const Access &write, const Access &read) {
  return write.isWrite && !write.isAtomic && !read.isWrite && write.offset == read.offset &&
         write.value.exists() &&
         !write.value.has(trait::Thread | trait::DeviceCounter | trait::Unknown) &&
         !write.offset.has(trait::Thread) && !write.guard.has(trait::Thread | trait::Unreadable);
}

/// The threads past the end of the data take its last element, and all store that.
bool isClamped(const Access &write) {
  return write.value.exists() && write.value.has(trait::Unreadable) &&
         anyIn(write.offset, trait::Thread, [](Expr part) { return part.op() == Op::Min; });
}

/// If each group of threads has a slice of the array, and the data says how much of it is used,
/// that `access` stays inside its group's.
Expr staysInSlice(const Access &access) {
  const bool isCountedByData = llvm::any_of(conjunctsOf(access.guard), [](Expr test) {
    return test.op() == Op::IsNegative && test.has(trait::Loaded) && test.has(trait::DeviceCounter);
  });
  if (!isCountedByData || access.offset.has(trait::Unreadable))
    return 1;
  for (const Term term : termsOf(access.offset))
    if (const Expr inside = access.offset - term.atom * term.coefficient;
        term.coefficient > access.bytes && (term.atom.traits() & ~trait::Thread) == 0 &&
        (term.atom.op() == Op::Divide || term.atom.has(trait::thread(1))) &&
        inside.has(trait::DeviceCounter))
      return inside - inside.constantPart() < term.coefficient;
  return 1;
}

/// In a reduction whose lanes all read ahead, and where only each group's leader stores a result,
/// that `read` stays inside its group. What the others fetch from the next group goes nowhere.
Expr staysInGroup(const KernelRun &run, const Access &read) {
  if (read.isWrite)
    return 1;
  const Expr thread = run.threadIndex[0];
  const int64_t ahead = (read.offset - thread * read.bytes).constant().value_or(0) / read.bytes;
  if (ahead <= 0)
    return 1;
  Expr lane;
  for (const Access &store : run.accesses) {
    if (!store.isWrite || store.order < read.order || store.buffer == read.buffer ||
        store.buffer->kind == Buffer::Kind::Local)
      continue;
    const llvm::SmallVector<Expr, 8> tests = conjunctsOf(store.guard);
    const auto *leads = llvm::find_if(tests, [&](Expr test) {
      return test.op() == Op::IsZero && test.operand(0).op() == Op::Remainder &&
             test.operand(0).operand(0) == thread;
    });
    if (leads == tests.end())
      return 1;
    lane = leads->operand(0);
  }
  return lane.exists() && lane.operand(1).constant() > ahead ? lane + ahead < lane.operand(1) : 1;
}

/// A loop looks at a counter that it goes on to add to, as to leave early.
bool pollsCounter(const KernelRun &run, const Access &read, const Access &count) {
  const auto looksFirst = [&](const Loop &loop) {
    return llvm::any_of(run.accesses, [&](const Access &look) {
      return !look.isWrite && look.buffer == read.buffer && look.offset == read.offset &&
             look.order < count.order && isInLoop(look, loop);
    });
  };
  return !read.isWrite && count.accumulates && read.offset.isConstant() &&
         llvm::any_of(run.loops, [&](const Loop &loop) {
           return isInLoop(read, loop) && isInLoop(count, loop) && looksFirst(loop) &&
                  llvm::none_of(run.barriers,
                                [&](const Barrier &barrier) { return isInLoop(barrier, loop); });
         });
}

} // namespace

bool countsInPlace(const Access &write) {
  const Symbol *before = write.value.exists() && write.value.constantPart() != 0
                             ? (write.value - write.value.constantPart()).symbol()
                             : nullptr;
  return before && before->kind == Symbol::Kind::Loaded &&
         before->origin->detail == write.buffer->name &&
         llvm::is_contained(before->sources, write.offset);
}

Expr guardForRace(const KernelRun &run, const Access &access) {
  if ((access.offset.has(trait::Unreadable) && !isReadButForStart(access.offset) &&
       !isChosenByData(access) && !readsTable(run, access)) ||
      startsAtomicLoop(run, access))
    return 0;
  const Expr strict = guardForSomeData(access.guard);
  if (!strict.is(0))
    return strict && staysInSlice(access) && staysInGroup(run, access);
  // What a barrier is under is alike for the block. Any thread reads a table alike.
  const bool isAnyReader = !access.isWrite && readsTable(run, access);
  const bool isAnyUser = usesWhatIsSetForAll(run, access);
  llvm::SmallVector<Expr, 8> tests = conjunctsOf(access.guard);
  llvm::erase_if(tests, [&](Expr test) {
    return test.has(trait::Unreadable) &&
           (isAnyReader || (isAnyUser && isOfFindings(test)) ||
            (isOfData(test) && !test.has(trait::Loaded)) ||
            llvm::any_of(run.barriers, [&](const Barrier &barrier) {
              return llvm::is_contained(conjunctsOf(barrier.guard), test);
            }));
  });
  auto *others = llvm::partition(
      tests, [](Expr test) { return test.has(trait::Unknown) && isReadButForBlock(test); });
  return allOf({tests.begin(), others}) && guardForSomeData(allOf({others, tests.end()}));
}

bool isMeetingUpToData(const KernelRun &run, const Access &first, const Access &second,
                       bool isInOneIteration) {
  const bool areBothChosen = first.offset.has(trait::Unreadable) &&
                             second.offset.has(trait::Unreadable) &&
                             ((first.offset - second.offset).has(trait::Unreadable) ||
                              !isReadButForBlock(first.offset) || !first.offset.has(trait::Thread));
  // Both may be for one wavefront, whose size is not known.
  const ExprSet limits = unknownLimitsOf(first);
  const bool shareLimit =
      !limits.empty() && first.offset.has(trait::Thread) &&
      llvm::any_of(unknownLimitsOf(second), [&](Expr limit) { return limits.contains(limit); });
  const bool mayHaveMoved = !isInOneIteration && first.offset.has(trait::Unreadable) &&
                            second.offset.has(trait::Unreadable);
  return shareLimit || mayHaveMoved || (isInOneIteration && areInOppositeArms(first, second)) ||
         pollsCounter(run, first, second) || pollsCounter(run, second, first) ||
         skipsChosenThread(first, second) || skipsChosenThread(second, first) ||
         mayStartApart(run, first, second) || mayBeInOwnArrays(first, second) ||
         isOutOfDatasReach(first, second) || isOutOfDatasReach(second, first) ||
         (areBothChosen && !(&first == &second && countsInPlace(first))) ||
         (isUnderOwnData(first) && isUnderOwnData(second) && first.isWrite && second.isWrite);
}

bool isMeetingHarmless(const Access &first, const Access &second, bool isInOneIteration) {
  return (isInOneIteration && readsWhatAllWrite(first, second)) ||
         (&first == &second && isClamped(first));
}

} // namespace dcu
