#include "analysis/obligations/witness/Coordinate.h"
#include "analysis/solver/Polynomial.h"
#include "analysis/solver/Tape.h"

namespace dcu {

std::optional<Coordinate> coordinateIn(Expr offset, const KernelRun &run, unsigned axis,
                                       int64_t piece, Traits within) {
  const Expr block = run.blockIndex[axis];
  if (!block.symbol() || piece <= 0)
    return std::nullopt;
  const int64_t perBlock = coefficientOf(offset, block).constant().value_or(0);
  if (perBlock == 0) {
    // A flat index that is taken apart again still grows through its quotient.
    for (const Term term : termsOf(offset)) {
      if (term.coefficient < 0 || term.atom.op() != Op::Divide ||
          !term.atom.has(trait::block(axis)) || !term.atom.operand(1).isConstant())
        continue;
      std::optional<Coordinate> inner = coordinateIn(term.atom.operand(0), run, axis, piece);
      if (inner)
        inner->sharing *= term.atom.operand(1).constantPart();
      return inner;
    }
    return std::nullopt;
  }
  if (perBlock < 0 || perBlock % piece != 0)
    return std::nullopt;

  const int64_t stride = perBlock / piece;
  Traits ownedElsewhere = 0;
  // Axes may be crossed, as in a transpose's `blockIdx.y * TILE + threadIdx.x`.
  const auto isWithinPiece = [&](int64_t step) {
    return step > 0 && step % stride == 0 && step < perBlock;
  };
  const bool hasOwnThreads = llvm::any_of(termsOf(offset), [&](Term term) {
    return term.atom.has(trait::thread(axis)) && isWithinPiece(term.coefficient);
  });
  for (unsigned other = 0; other < 3 && hasOwnThreads; ++other)
    if (other != axis && offset.has(trait::block(other)))
      ownedElsewhere |= trait::thread(other);
  Coordinate coordinate{block * piece, offset.constantPart() == 0};
  for (const Term term : termsOf(offset)) {
    if (term.atom == block)
      continue;
    if (term.atom.has(trait::block(axis)))
      return std::nullopt;
    coordinate.isUnshifted &= term.coefficient > 0;
    const bool isInPiece = (term.atom.traits() & ~(within & ~ownedElsewhere)) == 0;
    if (isInPiece && isWithinPiece(term.coefficient))
      coordinate.position = coordinate.position + term.atom * (term.coefficient / stride);
  }
  return coordinate;
}

std::optional<Coordinate> globalIndexIn(Expr offset, const KernelRun &run, unsigned axis,
                                        int64_t piece, int64_t extent) {
  const Expr block = run.blockIndex[axis];
  const Expr thread = run.threadIndex[axis];
  if (!block.symbol() || !thread.symbol() || offset.has(trait::Unreadable) || extent % piece == 0)
    return std::nullopt;
  const auto at = [&](int64_t blockIndex, int64_t threadIndex) {
    Assignment values;
    values[block] = blockIndex;
    values[thread] = threadIndex;
    return valueAt(offset, values);
  };
  const int64_t last = extent / piece;
  const bool followsOnlyTheSum = at(0, piece) == at(1, 0) && at(last, piece + 1) == at(last + 1, 1);
  const auto isPassed = [&](int64_t position) {
    return at(position / piece, position % piece) < at(last, piece - 1);
  };
  constexpr int64_t FarBlock = 1 << 16;
  const bool isClamped = at(last + FarBlock, 0) == at(last + 2 * FarBlock, 0);
  if (!followsOnlyTheSum || isClamped ||
      !llvm::all_of(std::array{int64_t{0}, extent / 2, extent - 1}, isPassed))
    return std::nullopt;
  return Coordinate{block * piece + thread};
}

ExprSet halosIn(const KernelRun &run, Expr position) {
  ExprSet halos;
  for (const Expr block : run.blockIndex)
    if (const Expr pitch = block.symbol() ? coefficientOf(position, block) : 0;
        pitch.constantPart() > 0 && pitch.traits() == trait::Input &&
        llvm::all_of(termsOf(pitch), [](Term term) { return term.coefficient < 0; }))
      halos.set_union(inputsIn(pitch));
  return halos;
}

bool isGlobalIndex(const Launch &launch, Expr index, unsigned axis) {
  const Expr thread = launch.run->threadIndex[axis], block = launch.run->blockIndex[axis];
  if (!thread.symbol() || !block.symbol())
    return false;
  const Expr perThread = coefficientOf(index, thread);
  return !perThread.is(0) && coefficientOf(index, block) == perThread * launch.block[axis].value;
}

Expr Layout::shift(Traits allowed) const {
  Expr sum = 0;
  for (const Term term : monomialsOf(rest))
    if (const Expr steps = exactQuotient(term.atom * term.coefficient, bytes).value_or(0);
        (steps.traits() & ~allowed) == 0)
      sum = sum + steps;
  return sum;
}

std::optional<Layout> layoutOf(Expr offset, Expr position) {
  const Expr bytes = polynomialQuotient(offset, position - position.constantPart());
  const Expr rest = offset - position * bytes;
  // The quotient and the remainder of one index by one count are two positions.
  Substitution apart;
  for (const Expr part : variablesOf(position))
    if (part.op() == Op::Divide || part.op() == Op::Remainder)
      apart.bind(rebuild(part.op() == Op::Divide ? Op::Remainder : Op::Divide, part.operands()), 0);
  const Expr others = apart(rest);
  const bool isApart = llvm::none_of(symbolsIn(position, trait::Varying),
                                     [&](Expr symbol) { return mentions(others, symbol); });
  const bool grows =
      !bytes.is(0) && !bytes.has(trait::Varying) &&
      llvm::all_of(monomialsOf(bytes), [](Term term) { return term.coefficient >= 0; });
  return isApart && grows ? std::optional(Layout{bytes, rest}) : std::nullopt;
}

Expr withAnyStrides(Expr offset) {
  constexpr int64_t AnyStride = 1 << 14;
  Substitution filled;
  for (const Expr stride : findIn(offset, trait::Unreadable, [](Expr part) {
         return !part.has(trait::Varying) && part.op() != Op::Sum && part.op() != Op::Product &&
                !part.isCondition();
       }))
    filled.bind(stride, AnyStride);
  return filled(offset);
}

Expr offsetFromArgument(const Launch &launch, const Access &access) {
  std::optional<Expr> base;
  launch.forEachArgument([&](const Argument &argument, const std::string &) {
    if (!base && argument.buffer == access.buffer)
      base = argument.number.value;
  });
  return access.offset - base.value_or(0);
}

bool isOfEarlierRound(Expr part) {
  return part.op() == Op::Or && llvm::any_of(part.operands(), [](Expr one) {
           return one.traits() == trait::DeviceCounter;
         });
}

bool limitsFromAbove(Expr part, Traits axes) {
  if (!part.has(axes) || part.op() == Op::IsNonZero)
    return false;
  if (isOfEarlierRound(part))
    return false;
  if (part.op() == Op::And || part.op() == Op::Or)
    return llvm::any_of(part.operands(), [&](Expr one) { return limitsFromAbove(one, axes); });
  return llvm::any_of(termsOf(part.operand(0)), [&](Term term) {
    if (!term.atom.has(axes) || term.atom.op() == Op::Remainder || term.atom.op() == Op::BitAnd)
      return false;
    return part.op() == Op::IsZero || term.coefficient > 0 ||
           !(term.atom.symbol() || term.atom.op() == Op::Product);
  });
}

bool anyLimits(Expr guard, Traits axes) {
  return llvm::any_of(conjunctsOf(guard), [&](Expr part) { return limitsFromAbove(part, axes); });
}

} // namespace dcu
