#include "analysis/frontend/evaluate/models/BulkAccesses.h"

#include "analysis/frontend/evaluate/source/NameTable.h"
#include "analysis/frontend/evaluate/source/Types.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dcu {
namespace {

Expr anyCount() {
  return makeSymbol({.kind = Symbol::Kind::DeviceCounter, .range = {0, LargestWideInput}});
}

bool isAddress(const Call::Operand &operand) {
  return !elementTypeOf(typeOf(*operand.expr)).isNull();
}

} // namespace

BulkAccesses::Result BulkAccesses::call(const Call &call) {
  static const NameSet Copies("{,std::,__builtin_}mem{cpy,move}");
  static const NameSet Fills("{,std::,__builtin_}memset");
  const bool copies = Copies.contains(call.qualifiedName);
  if (call.arguments.size() != 3 || !(copies || Fills.contains(call.qualifiedName)))
    return std::nullopt;
  const Expr count = argument(call, 2).asInteger();
  if (copies)
    useBytes(call.arguments[1], count, /*isWrite=*/false);
  useBytes(call.arguments[0], count, /*isWrite=*/true);
  ++machine.work;
  return argument(call, 0);
}

bool BulkAccesses::noteBounds(const Call &call) {
  static const NameSet Copies("{cuda,cooperative_groups}::memcpy_async __pipeline_memcpy_async");
  const llvm::SaveAndRestore quietly(recorder.isQuiet, true);
  if (Copies.contains(call.qualifiedName))
    return noteAsyncCopy(call);
  if (call.qualifiedName == "nvcuda::wmma::load_matrix_sync")
    return noteMatrix(call, 0, 1);
  return call.qualifiedName == "nvcuda::wmma::store_matrix_sync" && noteMatrix(call, 1, 0);
}

bool BulkAccesses::noteAsyncCopy(const Call &call) {
  // A group may come first, and a barrier or a pipeline last.
  const llvm::ArrayRef<Call::Operand> given = llvm::ArrayRef(call.arguments).drop_until(isAddress);
  if (given.size() < 3 || !isAddress(given[1]))
    return false;
  Value count = memory.valueOf(given[2]);
  if (count.is(Value::Kind::Record))
    count = fieldNamed(count, "value");
  if (!count.is(Value::Kind::Integer))
    return false;
  useBytes(given[1], count.number, /*isWrite=*/false);
  useBytes(given[0], count.number, /*isWrite=*/true);
  ++machine.work;
  return true;
}

bool BulkAccesses::noteMatrix(const Call &call, size_t fragmentAt, size_t pointerAt) {
  if (call.arguments.size() != 4)
    return false;
  const auto *fragment = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(
      call.arguments[fragmentAt].expr->getType()->getAsCXXRecordDecl());
  Value pointer = argument(call, pointerAt);
  if (!fragment || !index.isBundled(*fragment) || !pointer.pointsIntoBuffer())
    return false;
  const clang::TemplateArgumentList &shape = fragment->getTemplateArgs();
  const auto side = [&](unsigned at) { return Value::constant(shape[at].getAsIntegral()).number; };
  const llvm::StringRef use = className(shape[0].getAsType());
  const Expr rows = side(use == "matrix_b" ? 3 : 1);
  const Expr columns = side(use == "matrix_a" ? 3 : 2);
  const llvm::StringRef layout = className(shape[5].getAsType());
  const Expr isByRows =
      layout.empty() ? !argument(call, 3).asInteger() : Expr(layout == "row_major" ? 1 : 0);
  const clang::Expr &at = *call.arguments[pointerAt].expr;
  const std::optional<int64_t> bytes = sizeOf(context, elementTypeOf(typeOf(at)));
  if (!bytes)
    return false;

  const Expr line = anyCount();
  const Expr inLine = anyCount();
  const llvm::SaveAndRestore keptPath(state.path);
  state.path = state.path && line < select(isByRows, rows, columns) &&
               inLine < select(isByRows, columns, rows);
  pointer.number = pointer.number + (line * argument(call, 2).asInteger() + inLine) * *bytes;
  recorder.recordAccess(pointer, {.bytes = *bytes, .isWrite = pointerAt == 0}, at);
  memory.forget(call.arguments.front().value, originOf(call));
  ++machine.work;
  return true;
}

void BulkAccesses::useBytes(const Call::Operand &operand, Expr count, bool isWrite) {
  const clang::Expr &at = *operand.expr->IgnoreParenCasts();
  clang::QualType element = elementTypeOf(typeOf(at));
  if (!element.isNull() && element->isVoidType())
    element = {};
  Value pointer = memory.valueOf(operand);
  if (pointer.is(Value::Kind::Address))
    pointer = memory.viewBytesOf(pointer, element);
  if (!pointer.pointsIntoBuffer()) {
    recorder.noteUnresolved(pointer, *operand.expr);
    return;
  }
  // A length that varies is a loop over the bytes.
  const llvm::SaveAndRestore keptPath(state.path);
  if (!count.isConstant()) {
    const Expr byte = anyCount();
    pointer.number = pointer.number + byte;
    state.path = state.path && byte < count;
  }
  if (!count.is(0))
    recorder.recordAccess(pointer, {.bytes = count.constant().value_or(1), .isWrite = isWrite}, at);
  if (isWrite)
    memory.forget(pointer, originHere(Reason::NotModelled, "a store as another type"));
}

} // namespace dcu
