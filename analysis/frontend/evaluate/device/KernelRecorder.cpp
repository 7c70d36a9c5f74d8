#include "analysis/frontend/evaluate/device/KernelRecorder.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// Calls `visit` on each list of operations in `run`, in a fixed order.
template <typename Run, typename Visit> void forEachList(Run &run, Visit visit) {
  visit(run.accesses);
  visit(run.branches);
  visit(run.barriers);
  visit(run.waveOperations);
  visit(run.narrowIndices);
  visit(run.loops);
  visit(run.opaqueCallOrders);
}

} // namespace

Operation KernelRecorder::operationAt(const clang::Expr &at) {
  return {machine.siteOf(at.IgnoreParens()->getSourceRange()), state.path, nextOrder++};
}

Access &KernelRecorder::recordAccess(const Value &pointer, clang::QualType type,
                                     const clang::Expr &at) {
  return run.accesses.emplace_back(
      Access{operationAt(at), pointer.buffer, pointer.number, sizeOf(context, type).value_or(1)});
}

void KernelRecorder::recordBarrier(const clang::Expr &at) {
  run.barriers.push_back({operationAt(at)});
  ++epoch;
}

void KernelRecorder::noteArrayAccess(const Location &location, bool isWrite,
                                     const clang::Expr &at) {
  const Location *element = &location;
  while (element && !element->isElement())
    element = element->parent;
  if (!element)
    return;
  const int64_t elementBytes = element->elementBytes;
  Expr offset = element->key.index * elementBytes;
  for (; element->parent->isElement(); offset = offset + element->key.index * element->elementBytes)
    element = element->parent;
  const int64_t bytes = element->length * element->elementBytes;
  // An array of one element may be the old spelling of a flexible member.
  if (element->length <= 1 || bytes == 0 || offset.range().within({0, bytes - elementBytes}))
    return;
  const Buffer *&buffer = localArrays[{element->name.data(), bytes}];
  if (!buffer)
    buffer = Arena::keep(Buffer{Buffer::Kind::Local, element->name.str(), bytes, elementBytes});
  run.accesses.push_back({operationAt(at), buffer, offset, elementBytes, isWrite});
}

void KernelRecorder::abortPath() { machine.leave(/*forGood=*/true); }

void KernelRecorder::mayHaveStopped(const Origin *origin, llvm::ArrayRef<Expr> touched) {
  state.path = state.path && makeUnknown(origin, touched, {0, 1});
  machine.countJump(/*forGood=*/false);
}

Value KernelRecorder::named(Value value, llvm::StringRef name, const Place *definition) {
  if (!definition || !value.is(Kind::Integer))
    return value;
  value.marks.constant = definition;
  const auto isThis = [&](const NamedInteger &constant) { return constant.name == name; };
  if (llvm::none_of(run.constants, isThis))
    run.constants.push_back({name.str(), value.number, definition});
  return value;
}

void KernelRecorder::noteDeclaration(const clang::DeclStmt &statement) {
  const auto *body = llvm::dyn_cast<clang::CompoundStmt>(frame->function->getBody());
  if (frame->depth != 1 || !body || !llvm::is_contained(body->body(), &statement) ||
      !statement.getEndLoc().isFileID())
    return;
  Place place = *index.placeOf(statement.getSourceRange());
  const llvm::StringRef separator = index.separatorFor(statement.getBeginLoc());
  if (separator != " ")
    place.endColumn += index.trailingCommentLength(statement.getEndLoc());
  for (const clang::Decl *declaration : statement.decls()) {
    const auto *variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    const Value address = frame->variables.lookup(variable);
    if (!address.is(Kind::Address))
      continue;
    if (const Value value = state.read(context, *address.location, {}); value.is(Kind::Integer))
      run.integers.push_back(
          {nameOf(*variable).str(), value.number, Arena::keep(place), nextOrder, separator});
  }
}

void KernelRecorder::noteIndex(const Value &value, const clang::Expr &at) {
  const clang::Expr *narrowed = value.marks.narrowedAt;
  if (!narrowed || !value.is(Kind::Integer) || !value.number.has(trait::Block) ||
      !isInteger(at.getType()) || context.getIntWidth(at.getType()) != 32)
    return;
  run.narrowIndices.push_back({operationAt(*narrowed), value.number,
                               at.getType()->isSignedIntegerType(),
                               llvm::isa<clang::CastExpr>(narrowed)});
}

void KernelRecorder::noteConversion(Value &value, clang::QualType from, clang::QualType to,
                                    const clang::Expr &at) {
  const unsigned fromBits = context.getIntWidth(from);
  const unsigned toBits = context.getIntWidth(to);
  if (fromBits == 32 && toBits == 64) {
    if (const auto *conversion = llvm::dyn_cast<clang::CastExpr>(&at))
      noteIndex(value, *conversion->getSubExpr());
    value.marks.narrowedAt = nullptr;
  }
  if (fromBits != 64 || toBits > 32)
    return;
  value.marks.narrowedAt = value.number.has(trait::Block) ? &at : nullptr;
  if (const int ballot = std::exchange(value.marks.ballot, -1);
      ballot >= 0 && static_cast<size_t>(ballot) < run.waveOperations.size())
    run.waveOperations[ballot].narrowedAt = machine.siteOf(at.getSourceRange());
}

void KernelRecorder::noteRemainder(const Value &dividend, const Value &divisor, const Value &) {
  if (!dividend.number.has(trait::Varying))
    run.remainders.emplace_back(dividend.number, divisor.number);
}

void KernelRecorder::noteNarrowShift(Expr distance, const clang::Expr &at) {
  if (distance.has(trait::Thread) && frame->isUserCode)
    run.waveOperations.push_back({operationAt(at), WaveOperation::Kind::NarrowLaneBit, distance});
}

void KernelRecorder::noteBranch(const Branch &branch) {
  if (!frame->isUserCode)
    return;
  run.branches.emplace_back(branch).order = nextOrder++;
}

void KernelRecorder::noteLoop(Expr counter, const Checkpoint &start) {
  run.loops.push_back({counter, static_cast<unsigned>(start.back()), nextOrder});
  ++epoch;
}

Checkpoint KernelRecorder::checkpoint() const {
  Checkpoint sizes;
  forEachList(run, [&](const auto &list) { sizes.push_back(list.size()); });
  sizes.push_back(nextOrder);
  return sizes;
}

void KernelRecorder::rollBack(const Checkpoint &to) {
  const size_t *size = to.begin();
  forEachList(run, [&](auto &list) { list.resize(*size++); });
}

void KernelRecorder::restrictSince(const Checkpoint &since, Expr condition) {
  const size_t *size = since.begin();
  forEachList(run, [&](auto &list) {
    for (auto &entry : llvm::drop_begin(list, *size++))
      if constexpr (std::is_base_of_v<Operation, std::decay_t<decltype(entry)>>)
        entry.guard = entry.guard && condition;
  });
}

} // namespace dcu
