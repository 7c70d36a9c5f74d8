#include "analysis/frontend/evaluate/KernelEvaluator.h"

#include "analysis/frontend/evaluate/Arguments.h"
#include "analysis/frontend/parse/KernelKey.h"

#include "clang/AST/Attr.h"
#include "clang/AST/RecordLayout.h"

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

/// Scratch types such as CUB's do not get their real size from bundled or missing headers.
bool isLibraryStorage(const SourceIndex &index, clang::QualType type) {
  const clang::CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition())
    return false;
  return (index.hasErrors() && !type->isArrayType()) ||
         llvm::any_of(record->bases(), [&](const clang::CXXBaseSpecifier &base) {
           const clang::CXXRecordDecl *inherited = base.getType()->getAsCXXRecordDecl();
           return inherited && index.isUser(*record) && index.isBundled(*inherited);
         });
}

Expr indexBelow(Symbol::Kind kind, llvm::StringRef variable, unsigned axis, Expr count,
                int64_t limit) {
  if (count.is(1))
    return 0;
  return makeSymbol({.kind = kind,
                     .name = (variable + "." + llvm::Twine("xyz"[axis])).str(),
                     .range = {0, std::clamp<int64_t>(count.range().high, 2, limit) - 1},
                     .axis = axis});
}

} // namespace

KernelEvaluator::KernelEvaluator(SourceIndex &index, const Target &target, const Launch &launch)
    : Evaluator(index, target, /*onDevice=*/true), launched(launch) {
  llvm::SmallVector<Expr, 6> positions{makeSymbol({.kind = Symbol::Kind::DeviceCounter})};
  for (unsigned axis = 0; axis < 3; ++axis) {
    run.threadIndex[axis] = indexBelow(Symbol::Kind::ThreadIndex, "threadIdx", axis,
                                       launch.block[axis].value, target.maxThreadsPerBlock);
    // Room for one more block keeps the guards that only it would meet from folding away.
    const bool isRounded = !roundingsIn(launch.grid[axis].derivation).empty();
    run.blockIndex[axis] =
        indexBelow(Symbol::Kind::BlockIndex, "blockIdx", axis,
                   launch.grid[axis].value + (isRounded ? 2 : 0), 2 * LargestInput);
    positions.append({run.threadIndex[axis], run.blockIndex[axis]});
  }
  anyThread = makeUnknown(positions);
}

KernelRun KernelEvaluator::evaluateKernel(const clang::FunctionDecl &kernel) {
  run.name = kernel.getNameAsString();
  run.key = kernelKey(kernel);
  run.place = index.placeOf(kernel.getLocation());
  readLaunchBound(kernel);
  Call call;
  for (const auto [parameter, argument] : llvm::zip(kernel.parameters(), launched.arguments)) {
    const Value value = fromArgument(context, argument, parameter->getType());
    call.arguments.push_back({.value = value});
    if (value.is(Kind::Integer) && !nameOf(*parameter).empty())
      run.integers.push_back({nameOf(*parameter).str(), value.number});
  }
  inlineCall(call, kernel);
  run.isComplete = !ranOutOfSteps() && !unreadCode();
  return std::move(run);
}

void KernelEvaluator::readLaunchBound(const clang::FunctionDecl &kernel) {
  const clang::Expr *bound = nullptr;
  if (const auto *attribute = kernel.getAttr<clang::AMDGPUFlatWorkGroupSizeAttr>())
    bound = attribute->getMax();
  if (const auto *attribute = kernel.getAttr<clang::CUDALaunchBoundsAttr>())
    bound = attribute->getMaxThreads();
  if (!bound)
    return;
  run.launchBoundPlace = index.placeOf(bound->getSourceRange());
  run.launchBound = evaluate(bound).asInteger().constant();
}

Operation KernelEvaluator::operationAt(const clang::Expr &at) {
  return {siteOf(at.IgnoreParens()->getSourceRange()), state.path, nextOrder++};
}

Access &KernelEvaluator::recordAccess(const Value &pointer, clang::QualType type,
                                      const clang::Expr &at) {
  return run.accesses.emplace_back(
      Access{operationAt(at), pointer.buffer, pointer.number, sizeOf(context, type).value_or(1)});
}

Value KernelEvaluator::loadFromBuffer(const Value &pointer, clang::QualType type,
                                      const clang::Expr &at) {
  recordAccess(pointer, type, at);
  const Origin origin{Origin::Kind::Loaded, pointer.buffer->name + "[...]", pointer.number};
  if (type.isNull() || !isInteger(type))
    return type.isNull() ? Value::opaque(pointer.number) : freshValue(context, type, origin);
  Value &known = loaded[pointer.buffer][pointer.number.id()];
  if (known.is(Kind::Undefined) || known.number.range() != valuesOf(context, type))
    known = freshValue(context, type, origin);
  return known;
}

void KernelEvaluator::storeToBuffer(const Value &pointer, const Value &value, clang::QualType type,
                                    const clang::Expr &at) {
  Access &access = recordAccess(pointer, type, at);
  access.isWrite = true;
  access.value = value.number;
  const bool isConstant =
      !value.is(Kind::Record) && (!value.number.exists() || value.number.isConstant());
  ++(isConstant && !value.marks.fromArgument ? constantStores : work);
  forgetBuffer(*pointer.buffer);
}

void KernelEvaluator::forgetBuffer(const Buffer &buffer) { loaded.erase(&buffer); }

Value KernelEvaluator::fieldInBuffer(const Value &pointer, const clang::FieldDecl &field,
                                     const clang::Expr &) {
  const clang::RecordDecl &record = *field.getParent();
  if (record.isInvalidDecl() || record.isDependentType() || !record.isCompleteDefinition())
    return Value::opaque(pointer.number);
  const uint64_t bits = context.getASTRecordLayout(&record).getFieldOffset(field.getFieldIndex());
  if (field.isBitField())
    return pointer;
  return Value::pointer(pointer.buffer, pointer.number + static_cast<int64_t>(bits / CHAR_BIT));
}

Value KernelEvaluator::staticAddress(const clang::VarDecl &variable) {
  const clang::QualType type = variable.getMostRecentDecl()->getType();
  Buffer buffer{.kind = Buffer::Kind::DeviceVariable,
                .name = nameOf(variable).str(),
                .elementBytes = sizeOf(context, context.getBaseElementType(type)).value_or(0),
                .site = Arena::keep(Site{index.placeOf(variable.getLocation())})};
  if (const std::optional<int64_t> bytes = sizeOf(context, type);
      bytes && (type->isArrayType() || !type->isDependentType()) && !isLibraryStorage(index, type))
    buffer.bytes = *bytes;
  if (!variable.hasAttr<clang::CUDASharedAttr>())
    return Value::pointer(Arena::keep(std::move(buffer)));

  buffer.kind = Buffer::Kind::Shared;
  if (variable.hasExternalStorage()) {
    // All `extern __shared__` arrays of a kernel are one.
    for (const Buffer *other : run.sharedArrays)
      if (other->kind == Buffer::Kind::DynamicShared)
        return Value::pointer(other);
    buffer.kind = Buffer::Kind::DynamicShared;
    buffer.bytes = launched.sharedBytes;
  }
  return Value::pointer(run.sharedArrays.emplace_back(Arena::keep(std::move(buffer))));
}

void KernelEvaluator::noteArrayAccess(const Location &location, bool isWrite,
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

void KernelEvaluator::noteOpaqueCall(const Call &call) {
  // A library's own classes, such as a block reduction, have barriers inside.
  const bool isPlainLibraryFunction =
      call.callee && !index.isUser(*call.callee) && !call.self &&
      !call.name.contains_insensitive("sync") && !call.name.contains_insensitive("barrier") &&
      call.callee->getDeclContext()->getRedeclContext()->isTranslationUnit();
  if (!isPlainLibraryFunction && !(call.callee && call.callee->isOverloadedOperator()) &&
      !llvm::isa_and_present<clang::CXXConversionDecl, clang::CXXConstructorDecl>(call.callee))
    run.opaqueCallOrders.push_back(nextOrder++);
}

void KernelEvaluator::abortPath() { leave(/*forGood=*/true); }

void KernelEvaluator::mayHaveStopped(llvm::ArrayRef<Expr> touched) {
  state.path = state.path && makeUnknown(touched, {0, 1});
  countJump(/*forGood=*/false);
}

Value KernelEvaluator::named(Value value, llvm::StringRef name, const Place *definition) {
  if (!definition || !value.is(Kind::Integer))
    return value;
  value.marks.constant = definition;
  const auto isThis = [&](const NamedInteger &constant) { return constant.name == name; };
  if (llvm::none_of(run.constants, isThis))
    run.constants.push_back({name.str(), value.number, definition});
  return value;
}

void KernelEvaluator::noteDeclaration(const clang::DeclStmt &statement) {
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

void KernelEvaluator::noteIndex(const Value &value, const clang::Expr &at) {
  const clang::Expr *narrowed = value.marks.narrowedAt;
  if (!narrowed || !value.is(Kind::Integer) || !value.number.has(trait::Block) ||
      !isInteger(at.getType()) || context.getIntWidth(at.getType()) != 32)
    return;
  run.narrowIndices.push_back({operationAt(*narrowed), value.number,
                               at.getType()->isSignedIntegerType(),
                               llvm::isa<clang::CastExpr>(narrowed)});
}

void KernelEvaluator::noteConversion(Value &value, clang::QualType from, clang::QualType to,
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
    run.waveOperations[ballot].narrowedAt = siteOf(at.getSourceRange());
}

void KernelEvaluator::noteRemainder(const Value &dividend, const Value &divisor, const Value &) {
  if (!dividend.number.has(trait::Varying))
    run.remainders.emplace_back(dividend.number, divisor.number);
}

void KernelEvaluator::noteNarrowShift(Expr distance, const clang::Expr &at) {
  if (distance.has(trait::Thread) && frame->isUserCode)
    run.waveOperations.push_back({operationAt(at), WaveOperation::Kind::NarrowLaneBit, distance});
}

void KernelEvaluator::noteBranch(const Branch &branch) {
  if (!frame->isUserCode)
    return;
  run.branches.emplace_back(branch).order = nextOrder++;
}

void KernelEvaluator::noteLoop(Expr counter, const Checkpoint &start) {
  run.loops.push_back({counter, static_cast<unsigned>(start.back()), nextOrder});
  loaded.clear();
}

Evaluator::Checkpoint KernelEvaluator::checkpoint() const {
  Checkpoint sizes;
  forEachList(run, [&](const auto &list) { sizes.push_back(list.size()); });
  sizes.push_back(nextOrder);
  return sizes;
}

void KernelEvaluator::rollBack(const Checkpoint &to) {
  const size_t *size = to.begin();
  forEachList(run, [&](auto &list) { list.resize(*size++); });
}

void KernelEvaluator::restrictSince(const Checkpoint &since, Expr condition) {
  const size_t *size = since.begin();
  forEachList(run, [&](auto &list) {
    for (auto &entry : llvm::drop_begin(list, *size++))
      if constexpr (std::is_base_of_v<Operation, std::decay_t<decltype(entry)>>)
        entry.guard = entry.guard && condition;
  });
}

} // namespace dcu
