// Making objects: initializers, constructors, closures and `new`.

#include "analysis/frontend/evaluate/Evaluator.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// A longer list is a table of data.
constexpr size_t MaxListedElements = 64;

/// `object` with the fields of `base` added.
Value withBase(Value object, const Value &base) {
  if (!base.is(Kind::Record))
    return object;
  if (!object.is(Kind::Record) || object.aggregate->members.empty())
    return base;
  for (const auto &[key, member] : base.aggregate->members)
    object = withMember(object, key, member);
  return object;
}

} // namespace

Value Evaluator::initialValue(const clang::Expr *initializer, clang::QualType type) {
  if (type->isReferenceType())
    return addressOf(initializer);
  // In a template, initializers have not been matched with the type yet.
  if (const auto *list = llvm::dyn_cast<clang::ParenListExpr>(initializer))
    return evaluateList(const_cast<clang::ParenListExpr *>(list)->exprs(), type);
  if (const auto *list = llvm::dyn_cast<clang::InitListExpr>(initializer);
      list && list->getType()->isVoidType())
    return evaluateList(list->inits(), type);
  if (initializer->isTypeDependent() && className(type) == "dim3")
    return evaluateList({initializer}, type);
  if (type->isArrayType() && !llvm::isa<clang::InitListExpr>(initializer->IgnoreImplicit()))
    return llvm::isa<clang::CXXConstructExpr>(initializer) ? Value{} : Value::opaque(anyThread);
  return evaluate(initializer);
}

Value Evaluator::dim3Of(clang::QualType type, llvm::ArrayRef<Value> sizes) {
  if (sizes.size() == 1 && sizes.front().is(Kind::Record))
    return sizes.front();
  Aggregate dim3;
  for (const clang::FieldDecl *field : type->getAsRecordDecl()->fields()) {
    const size_t axis = dim3.members.size();
    dim3.members.emplace_back(Key{field}, axis < sizes.size() ? sizes[axis] : Value::integer(1));
  }
  return Value::record(std::move(dim3));
}

Value Evaluator::evaluateList(llvm::ArrayRef<const clang::Expr *> items, clang::QualType type) {
  if (className(type) == "dim3") {
    llvm::SmallVector<Value, 3> sizes;
    for (const clang::Expr *item : items)
      sizes.push_back(evaluate(item));
    return dim3Of(type, sizes);
  }
  if (type->isArrayType()) {
    if (items.size() > MaxListedElements)
      return Value::opaque();
    Aggregate array{.origin = Arena::keep(Origin{Origin::Kind::Zero})};
    for (const clang::Expr *item : items)
      array.members.emplace_back(Key{nullptr, static_cast<int64_t>(array.members.size())},
                                 item ? initialValue(item, elementTypeOf(type)) : Value{});
    return Value::record(std::move(array));
  }
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  const bool isCopy = items.size() == 1 && items.front() &&
                      context.hasSameUnqualifiedType(items.front()->getType(), type);
  if (!record || isCopy) {
    if (items.empty())
      return freshValue(context, type, {Origin::Kind::Zero});
    return items.size() == 1 ? evaluate(items.front()) : unknownOf(type);
  }
  if (!record->hasDefinition() || !record->isAggregate() || record->isUnion()) {
    for (const clang::Expr *item : items)
      evaluate(item);
    return unknownOf(type);
  }

  // Default member initializers may use the members before them.
  const Value object = newVariable(Value::record({}));
  Value whole = Value::record({});
  for (size_t base = 0; base < record->getNumBases() && !items.empty(); ++base)
    whole = withBase(whole, evaluate(items.consume_front()));
  for (const clang::FieldDecl *field : record->fields()) {
    if (items.empty() || field->isUnnamedBitField())
      continue;
    const clang::Expr *item = items.consume_front();
    if (!item)
      continue;
    const Value outerSelf = frame->self;
    if (llvm::isa<clang::CXXDefaultInitExpr>(item)) {
      state.write(context, *object.location, whole);
      frame->self = object;
    }
    whole = withMember(whole, {field},
                       named(initialValue(item, field->getType()), nameOf(*field), nullptr));
    frame->self = outerSelf;
  }
  return whole;
}

Value Evaluator::construct(const clang::CXXConstructExpr &construction) {
  const clang::CXXConstructorDecl &constructor = *construction.getConstructor();
  const clang::QualType type = construction.getType();
  const bool isUser = index.isUser(constructor);
  if (constructor.isCopyOrMoveConstructor() &&
      (!isUser || !constructor.isUserProvided() || construction.isElidable()))
    return evaluate(construction.getArg(0));
  const Value blank = construction.requiresZeroInitialization()
                          ? freshValue(context, type, {Origin::Kind::Zero})
                          : Value::record({});
  if (constructor.isTrivial() || type->isArrayType())
    return blank;

  Call call{.expr = &construction, .callee = &constructor};
  for (unsigned position = 0; position < construction.getNumArgs(); ++position)
    call.arguments.push_back(operandFor(construction.getArg(position),
                                        position < constructor.getNumParams()
                                            ? constructor.getParamDecl(position)->getType()
                                            : clang::QualType()));
  if (!isUser)
    if (const std::optional<Value> object = constructLibraryObject(call, type))
      return *object;
  const Value object = newVariable(blank);
  call.self = {&construction, object, /*byReference=*/true, /*isWritable=*/true};
  dispatch(call);
  return state.read(context, *object.location, type);
}

void Evaluator::runInitializers(const clang::CXXConstructorDecl &constructor) {
  for (const clang::CXXCtorInitializer *initializer : constructor.inits()) {
    const clang::Expr *expr = initializer->getInit();
    if (!expr)
      continue;
    if (!initializer->isAnyMemberInitializer()) {
      const Value base = evaluate(expr);
      if (const Location *self = frame->self.location)
        state.write(context, *self, withBase(state.read(context, *self, {}), base));
      continue;
    }
    Value address = frame->self;
    if (const clang::IndirectFieldDecl *indirect = initializer->getIndirectMember())
      for (const clang::NamedDecl *link : indirect->chain().drop_back())
        address = fieldAddress(address, *llvm::cast<clang::FieldDecl>(link), *expr);
    const clang::FieldDecl &field = *initializer->getAnyMember();
    store(fieldAddress(address, field, *expr), initialValue(expr, field.getType()), field.getType(),
          *expr);
  }
}

Value Evaluator::evaluateLambda(const clang::LambdaExpr &lambda) {
  Aggregate closure{.closure = lambda.getLambdaClass()};
  for (const auto [field, initializer] :
       llvm::zip(lambda.getLambdaClass()->fields(), lambda.capture_inits()))
    if (initializer)
      closure.members.emplace_back(Key{field}, initialValue(initializer, field->getType()));
  return Value::record(std::move(closure));
}

Value Evaluator::evaluateNew(const clang::CXXNewExpr &allocation) {
  const std::optional<const clang::Expr *> length = allocation.getArraySize();
  const Expr count = length ? evaluate(*length).asInteger() : Expr(1);
  const std::optional<int64_t> bytes = sizeOf(context, allocation.getAllocatedType());
  const clang::FunctionDecl *allocator = allocation.getOperatorNew();
  if (onDevice || !bytes || allocation.getNumPlacementArgs() > 0)
    return Value::opaque(anyThread);
  Buffer buffer{.elementBytes = *bytes, .site = siteOf(allocation.getSourceRange())};
  // A class's own `operator new` may hand out managed memory.
  if (allocator && !index.isUser(*allocator)) {
    buffer.kind = Buffer::Kind::Pageable;
    buffer.bytes = count * *bytes;
  }
  const Value pointer = Value::pointer(Arena::keep(std::move(buffer)));
  if (!length && allocation.getInitializer())
    store(pointer, initialValue(allocation.getInitializer(), allocation.getAllocatedType()),
          allocation.getAllocatedType(), allocation);
  return pointer;
}

} // namespace dcu
