// Variables: declaring, finding, reading and writing them.

#include "analysis/frontend/evaluate/Evaluator.h"

#include "clang/AST/Attr.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

bool fitsType(const Value &value, clang::QualType type) {
  if (type.isNull() || type->isDependentType())
    return !value.is(Kind::Undefined);
  if (isInteger(type))
    return value.is(Kind::Integer);
  // Durations and time points are held as their count.
  if (type->isRecordType() || type->isArrayType())
    return true;
  return !value.is(Kind::Undefined) && !value.is(Kind::Record) && !value.is(Kind::Integer);
}

bool isInArray(const Location *location) {
  for (; location; location = location->parent)
    if (location->isElement())
      return true;
  return false;
}

/// Whether the variable at `tokens[position]` may be changed there.
bool isWrittenAt(llvm::ArrayRef<clang::Token> tokens, size_t position) {
  using namespace clang::tok;
  return (position > 0 &&
          tokens[position - 1].isOneOf(amp, plusplus, minusminus, greatergreater)) ||
         (position + 1 < tokens.size() &&
          tokens[position + 1].isOneOf(clang::tok::equal, plusequal, minusequal, starequal,
                                       slashequal, percentequal, ampequal, pipeequal, lesslessequal,
                                       greatergreaterequal, plusplus, minusminus, period));
}

} // namespace

Evaluator::Evaluator(SourceIndex &index, const Target &target, bool onDevice)
    : index(index), context(index.context()), target(target), state(initialStatics),
      onDevice(onDevice) {}

Value Evaluator::unknownOf(clang::QualType type, Expr dependency) {
  Origin origin{.dependency = jointDependency(dependency, anyThread)};
  return type.isNull() ? Value::opaque(origin.dependency)
                       : freshValue(context, type, std::move(origin));
}

const Site *Evaluator::siteOf(clang::SourceRange range, llvm::StringRef callee) {
  // What happens inside a library is reported at the user's call.
  if (!frame->isUserCode && frame->callSite)
    return frame->callSite;
  Site site{index.placeOf(range), frame->callSite};
  if (!callee.empty())
    site.callee = Arena::keep(callee.str());
  if (const clang::Stmt *statement = frame->statement;
      !onDevice && statement && statement->getBeginLoc().isFileID() &&
      llvm::isa<clang::Expr, clang::DeclStmt, clang::ReturnStmt>(statement)) {
    site.statement = index.placeOf(statement->getSourceRange());
    site.separator = index.separatorFor(statement->getBeginLoc());
  }
  return Arena::keep(site);
}

Value Evaluator::newVariable(const Value &value, llvm::StringRef name) {
  return Value::address(Arena::keep(Location{.cell = state.pushCell(value), .name = name}));
}

Value Evaluator::newStatic(const Value &value, llvm::StringRef name) {
  initialStatics.push_back(value);
  return Value::address(
      Arena::keep(Location{.cell = -static_cast<int>(initialStatics.size()), .name = name}));
}

std::optional<Value> Evaluator::lostField(clang::QualType type, const clang::Expr &at) {
  const clang::Expr *read = at.IgnoreParenImpCasts();
  const auto *element = llvm::dyn_cast<clang::ArraySubscriptExpr>(read);
  const auto *member =
      llvm::dyn_cast<clang::MemberExpr>(element ? element->getBase()->IgnoreParenImpCasts() : read);
  if (onDevice || !member || !isInteger(type) ||
      !llvm::isa<clang::FieldDecl>(member->getMemberDecl()) || member->getType()->isPointerType())
    return std::nullopt;
  const llvm::StringRef text = index.textOf(read->getSourceRange());
  const auto fresh = [&] {
    const llvm::StringRef name =
        text.contains(nameOf(*member->getMemberDecl())) ? text : nameOf(*member->getMemberDecl());
    return makeSymbol({Symbol::Kind::Lost, name.str(), valuesOf(context, type)});
  };
  if (text.empty() || read->HasSideEffects(context))
    return Value::integer(fresh());
  Expr &known = lostFields[{frame->callSite, text}];
  if (!known.exists())
    known = fresh();
  return Value::integer(known);
}

Value Evaluator::load(const Value &address, clang::QualType type, const clang::Expr &at) {
  if (address.pointsIntoBuffer())
    return loadFromBuffer(address, type, at);
  if (!address.is(Kind::Address))
    return lostField(type, at).value_or(unknownOf(type, address.number));
  noteArrayAccess(*address.location, /*isWrite=*/false, at);
  const Value value = state.read(context, *address.location, type);
  if (fitsType(value, type) && !(value.is(Kind::Opaque) && address.location->parent))
    return value;
  if (isInteger(type) && isFilledWithInput(value)) {
    const Value number =
        freshValue(context, type, {Origin::Kind::Input, address.location->name.str()});
    state.write(context, *address.location, number);
    return number;
  }
  Value unknown = lostField(type, at).value_or(unknownOf(type, value.number));
  unknown.marks = value.marks;
  // A second read of the variable has to give the same.
  if (!address.location->parent && unknown.is(Kind::Integer))
    state.setCell(address.location->cell, unknown);
  return unknown;
}

void Evaluator::store(const Value &address, const Value &value, clang::QualType type,
                      const clang::Expr &at) {
  lostFields.clear();
  if (address.pointsIntoBuffer()) {
    storeToBuffer(address, value, type, at);
    return;
  }
  if (!address.is(Kind::Address)) {
    ++work;
    return;
  }
  const Location &location = *address.location;
  noteArrayAccess(location, /*isWrite=*/true, at);
  // Arrays of reals hold data. They read as unknown whether or not it is kept.
  if (!type.isNull() && type->isFloatingType() && !value.marks.holdsClock() &&
      isInArray(&location)) {
    const Value known = state.read(context, location, type);
    if (!known.is(Kind::Real) && !known.marks.holdsClock())
      return;
  }
  // The sides of a `dim3` or an `int2` go by the name of the whole.
  const bool isSide = !onDevice && location.key.field && location.name.size() == 1 &&
                      !location.parent->name.empty();
  const llvm::StringRef name =
      isSide ? *Arena::keep((location.parent->name + "." + location.name).str()) : location.name;
  state.write(context, location, named(value, name, nullptr));
}

Value Evaluator::fieldAddress(const Value &object, const clang::FieldDecl &field,
                              const clang::Expr &at) {
  if (object.is(Kind::Address))
    return Value::address(object.location->field(&field));
  return object.pointsIntoBuffer() ? fieldInBuffer(object, field, at)
                                   : Value::opaque(object.number);
}

void Evaluator::forget(const Value &pointer) {
  lostFields.clear();
  if (pointer.pointsIntoBuffer())
    forgetBuffer(*pointer.buffer);
  if (!pointer.is(Kind::Address))
    return;
  const Location *location = pointer.location;
  while (location->isElement())
    location = location->parent;
  const Value before = state.read(context, *location, {});
  // Numbers may have been adjusted, which is unknown. A blank object was filled, which is data.
  const bool isFilled =
      !onDevice && before.is(Kind::Record) && !before.aggregate->closure && !holdsIntegers(before);
  state.write(context, *location,
              isFilled ? freshValue(context, {}, {Origin::Kind::Input, location->name.str()})
                       : Value::opaque(jointDependency(before.number, anyThread)));
}

Value Evaluator::declarationAddress(const clang::ValueDecl &declaration) {
  if (const auto local = frame->variables.find(&declaration); local != frame->variables.end())
    return local->second;
  if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&declaration))
    return Value::function({{1, function}});
  if (const auto *binding = llvm::dyn_cast<clang::BindingDecl>(&declaration))
    return binding->getBinding() ? addressOf(binding->getBinding()) : Value::opaque(anyThread);

  const clang::Decl *canonical = declaration.getCanonicalDecl();
  if (const auto known = statics.find(canonical); known != statics.end())
    return known->second;
  // An initializer that names its own variable finds this.
  statics[canonical] = Value::opaque();
  const llvm::StringRef name = nameOf(declaration);
  Value address;
  const auto *variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
  if (const auto *enumerator = llvm::dyn_cast<clang::EnumConstantDecl>(&declaration);
      enumerator && !enumerator->getDeclContext()->isDependentContext())
    address = newStatic(named(Value::constant(enumerator->getInitVal()), name,
                              index.placeOf(declaration.getLocation())),
                        name);
  else if (const auto constant = variable ? constantValue(*variable) : std::nullopt)
    address = newStatic(*constant, name);
  else if (variable && variable->hasGlobalStorage() && !variable->isInvalidDecl())
    address = staticAddress(*variable);
  else
    address = newStatic(freshValue(context, declaration.getType(), {}), name);
  return statics[canonical] = address;
}

std::optional<Value> Evaluator::constantValue(const clang::VarDecl &variable) {
  const clang::QualType type = variable.getType();
  const clang::VarDecl *definition = nullptr;
  const clang::Expr *initializer = variable.getAnyInitializer(definition);
  if (!initializer || variable.isInvalidDecl() || !type.isConstant(context) ||
      llvm::isa<clang::ParmVarDecl>(variable) || (onDevice && type->isArrayType()))
    return std::nullopt;
  const bool isUser = index.isUser(variable);
  std::optional<Value> value;
  if (isInteger(type) && !initializer->isValueDependent())
    if (const clang::APValue *folded = definition->evaluateValue(); folded && folded->isInt())
      value = Value::constant(folded->getInt());
  if (!value || (isUser && !onDevice)) {
    // The host wants to know how a constant was computed, as it may be a grid size.
    Frame own{.isUserCode = isUser};
    const llvm::SaveAndRestore inOwnFrame(frame, &own);
    const llvm::SaveAndRestore onEveryPath(state.path, Expr(1));
    const Value computed = initialValue(initializer, type);
    if (!value || (computed.is(Kind::Integer) && computed.number.isConstant()))
      value = computed;
  }
  return isUser ? named(*value, nameOf(variable), index.placeOf(variable.getLocation())) : *value;
}

void Evaluator::declare(const clang::VarDecl &variable) {
  if (variable.hasGlobalStorage() || variable.hasAttr<clang::CUDASharedAttr>())
    return;
  const clang::QualType type = variable.getType();
  const llvm::StringRef name = nameOf(variable);
  Value address;
  if (variable.isInvalidDecl()) {
    markUnread(variable.getSourceRange());
    if (variable.getInit())
      evaluate(variable.getInit());
    address = newVariable(Value::opaque(anyThread), name);
  } else if (type->isReferenceType()) {
    address = variable.getInit() ? addressOf(variable.getInit()) : Value::opaque(anyThread);
  } else {
    const Value value = variable.getInit() ? initialValue(variable.getInit(), type) : Value{};
    address = newVariable(named(value, name, nullptr), name);
  }
  frame->declared.push_back(&variable);
  frame->variables[&variable] = address;
  if (const auto *decomposition = llvm::dyn_cast<clang::DecompositionDecl>(&variable))
    for (const clang::BindingDecl *binding : decomposition->flat_bindings())
      if (const clang::VarDecl *holder = binding->getHoldingVar())
        declare(*holder);
}

void Evaluator::destroyDownTo(size_t count) {
  for (size_t left = frame->declared.size(); left > count && !state.isDead(); --left) {
    const clang::VarDecl &variable = *frame->declared[left - 1];
    const clang::CXXRecordDecl *record = variable.getType()->getAsCXXRecordDecl();
    if (!record || !record->hasDefinition() || !record->hasNonTrivialDestructor() ||
        variable.isNRVOVariable() || !index.isUser(*record))
      continue;
    Call call{.expr = variable.getInit(),
              .callee = record->getDestructor(),
              .self = Call::Operand{variable.getInit(), frame->variables.lookup(&variable), true}};
    const llvm::SaveAndRestore<const clang::Stmt *> noStatement(frame->statement, nullptr);
    if (call.expr && call.callee)
      dispatch(call);
  }
}

void Evaluator::endScope(size_t count) {
  destroyDownTo(count);
  for (const clang::VarDecl *variable : llvm::drop_begin(frame->declared, count))
    frame->variables.erase(variable);
  frame->declared.resize(count);
}

void Evaluator::markUnread(clang::SourceRange range) {
  if (!firstUnread)
    firstUnread = siteOf(range)->place;
}

void Evaluator::skipUnreadText(llvm::StringRef text, clang::SourceLocation at) {
  markUnread(at);
  const std::string terminated = text.str();
  clang::Lexer lexer({}, context.getLangOpts(), terminated.data(), terminated.data(),
                     terminated.data() + terminated.size());
  std::vector<clang::Token> tokens;
  for (bool done = false; !done;)
    done = lexer.LexFromRawLexer(tokens.emplace_back());

  llvm::SmallVector<Expr, 4> touched{anyThread};
  for (size_t position = 0; position < tokens.size(); ++position) {
    if (!tokens[position].is(clang::tok::raw_identifier))
      continue;
    // Of several variables with one name, the one that was declared last is in scope.
    const Value *address = nullptr;
    for (const auto &[declaration, candidate] : frame->variables)
      if (nameOf(*declaration) == tokens[position].getRawIdentifier() &&
          candidate.is(Kind::Address) &&
          (!address || candidate.location->cell > address->location->cell))
        address = &candidate;
    if (!address)
      continue;
    if (const Value value = state.read(context, *address->location, {}); value.is(Kind::Integer))
      touched.push_back(value.number);
    if (isWrittenAt(tokens, position))
      forget(*address);
  }
  noteOpaqueCall({});
  mayHaveStopped(touched);
}

} // namespace dcu
