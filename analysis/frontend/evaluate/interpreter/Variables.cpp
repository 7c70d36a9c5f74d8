// Variables: declaring and finding them, and what unread text may do to them.

#include "analysis/frontend/evaluate/interpreter/Interpreter.h"
#include "analysis/frontend/evaluate/source/UnseenCalls.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// Whether what `tokens[first]` to `tokens[last]` name may be changed there.
bool isWrittenAt(llvm::ArrayRef<clang::Token> tokens, size_t first, size_t last) {
  using namespace clang::tok;
  return (first > 0 && tokens[first - 1].isOneOf(amp, plusplus, minusminus, greatergreater)) ||
         (last + 1 < tokens.size() &&
          tokens[last + 1].isOneOf(clang::tok::equal, plusequal, minusequal, starequal, slashequal,
                                   percentequal, ampequal, pipeequal, lesslessequal,
                                   greatergreaterequal, plusplus, minusminus, period));
}

bool isWholeArgument(llvm::ArrayRef<clang::Token> tokens, size_t position) {
  using namespace clang::tok;
  return position > 0 && position + 1 < tokens.size() &&
         tokens[position - 1].isOneOf(l_paren, comma) &&
         tokens[position + 1].isOneOf(r_paren, comma);
}

/// It is what a variable is declared with until its real value is known.
bool isPlaceholder(const Value &value) {
  if (value.is(Kind::Record))
    return !value.aggregate->supply && !value.aggregate->closure &&
           llvm::all_of(llvm::make_second_range(value.aggregate->members), isPlaceholder);
  return value.isNull() || (value.is(Kind::Integer) && value.number.isConstant() &&
                            value.number.range().within({-1, 1}));
}

const clang::FieldDecl *fieldNamed(const clang::CXXRecordDecl *record, const clang::Token &name) {
  if (!record || !record->hasDefinition() || !name.is(clang::tok::raw_identifier))
    return nullptr;
  for (const clang::FieldDecl *field : record->fields())
    if (nameOf(*field) == name.getRawIdentifier())
      return field;
  for (const clang::CXXBaseSpecifier &base : record->bases())
    if (const clang::FieldDecl *field = fieldNamed(base.getType()->getAsCXXRecordDecl(), name))
      return field;
  return nullptr;
}

/// What is neither an assignment nor a declaration may be a macro that returns.
bool mayJump(llvm::ArrayRef<clang::Token> tokens) {
  const auto isJump = [](const clang::Token &token) {
    return token.is(clang::tok::raw_identifier) &&
           isOneOf(token.getRawIdentifier(),
                   {"return", "break", "continue", "goto", "if", "for", "while"});
  };
  return llvm::any_of(tokens, isJump) || llvm::none_of(tokens, [](const clang::Token &token) {
           return token.is(clang::tok::equal);
         });
}

/// Its address, which is null if there is none, and its type. Of several variables with one name,
/// the one that was declared last is in scope.
std::pair<const Value *, clang::QualType> variableNamed(const Frame &frame, llvm::StringRef name) {
  const Value *address = nullptr;
  clang::QualType type;
  for (const auto &[declaration, candidate] : frame.variables)
    if (nameOf(*declaration) == name && candidate.is(Kind::Address) &&
        (!address || candidate.location->cell > address->location->cell)) {
      address = &candidate;
      type = declaration->getType().getNonReferenceType();
    }
  return {address, type};
}

} // namespace

Interpreter::Interpreter(const Tools &tools, CallModels &models, Side &side)
    : Part(tools.machine), memory(tools.memory), arithmetic(tools.arithmetic),
      effects(tools.effects), models(models), side(side), standard(tools), opaque(tools, models) {
  machine.callBack = [this](const Value &callable, Call call) {
    return callBack(callable, std::move(call));
  };
}

Value Interpreter::declarationAddress(const clang::ValueDecl &declaration) {
  if (const auto local = frame->variables.find(&declaration); local != frame->variables.end())
    return local->second;
  if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&declaration))
    return Value::function({{1, bodyBehind(*function)}});
  if (const auto *binding = llvm::dyn_cast<clang::BindingDecl>(&declaration))
    return binding->getBinding()
               ? addressOf(binding->getBinding())
               : Value::opaque(originHere(Reason::NotInstantiated), machine.anyThread);

  const clang::Decl *canonical = declaration.getCanonicalDecl();
  if (const auto known = statics.find(canonical); known != statics.end())
    return known->second;
  // An initializer that names its own variable finds this.
  statics[canonical] = Value::opaque(originHere(Reason::Uninitialized));
  const llvm::StringRef name = nameOf(declaration);
  Value address;
  const auto *variable = llvm::dyn_cast<clang::VarDecl>(&declaration);
  if (const auto *enumerator = llvm::dyn_cast<clang::EnumConstantDecl>(&declaration);
      enumerator && !enumerator->getDeclContext()->isDependentContext())
    address = memory.newStatic(effects.named(Value::constant(enumerator->getInitVal()), name,
                                             index.placeOf(declaration.getLocation())),
                               name);
  else if (const auto constant = variable ? constantValue(*variable) : std::nullopt)
    address = memory.newStatic(*constant, name);
  else if (variable && variable->hasGlobalStorage() && !variable->isInvalidDecl())
    address = side.staticAddress(*variable);
  else
    address = memory.newStatic(templateOrBrokenValue(declaration), name);
  return statics[canonical] = address;
}

Value Interpreter::templateOrBrokenValue(const clang::ValueDecl &declaration) {
  const llvm::StringRef name = nameOf(declaration);
  const Reason reason =
      declaration.isInvalidDecl() ? Reason::DidNotCompile : Reason::NotInstantiated;
  Value value = freshValue(context, declaration.getType(),
                           Supply::unknown(originHere(reason, name), {}, name.str()));
  const auto *parameter = llvm::dyn_cast<clang::NonTypeTemplateParmDecl>(&declaration);
  if (parameter && parameter->hasDefaultArgument() && value.is(Kind::Integer)) {
    Symbol withDefault = *value.number.symbol();
    withDefault.typical =
        evaluate(parameter->getDefaultArgument().getSourceExpression()).asInteger().constant();
    value.number = makeSymbol(std::move(withDefault));
  }
  return value;
}

std::optional<Value> Interpreter::constantValue(const clang::VarDecl &variable) {
  const clang::QualType type = variable.getType();
  const clang::VarDecl *definition = nullptr;
  const clang::Expr *initializer = variable.getAnyInitializer(definition);
  if (!initializer || variable.isInvalidDecl() || !type.isConstant(context) ||
      llvm::isa<clang::ParmVarDecl>(variable) || (machine.onDevice && type->isArrayType()))
    return std::nullopt;
  const bool isUser = index.isUser(variable);
  std::optional<Value> value;
  if (isInteger(type) && !initializer->isValueDependent())
    if (const clang::APValue *folded = definition->evaluateValue(); folded && folded->isInt())
      value = Value::constant(folded->getInt());
  if (!value || (isUser && !machine.onDevice)) {
    // The host wants to know how a constant was computed, as it may be a grid size.
    Frame own{.isUserCode = isUser};
    const llvm::SaveAndRestore inOwnFrame(frame, &own);
    const llvm::SaveAndRestore onEveryPath(state.path, Expr(1));
    const Value computed = initialValue(initializer, type);
    if (!value || (computed.is(Kind::Integer) && computed.number.isConstant()))
      value = computed;
  }
  return isUser ? effects.named(*value, nameOf(variable), index.placeOf(variable.getLocation()))
                : *value;
}

void Interpreter::declare(const clang::VarDecl &variable) {
  const clang::QualType type = variable.getType();
  const clang::Expr *initializer = variable.getInit();
  const bool isOpenArray =
      machine.onDevice && hasOpenLength(type) && !variable.hasExternalStorage();
  const bool isOpenConstant = machine.onDevice && type.isConstQualified() && initializer &&
                              initializer->isValueDependent() && !initializer->containsErrors();
  if ((variable.hasGlobalStorage() || variable.hasAttr<clang::CUDASharedAttr>()) && !isOpenArray &&
      !(isOpenConstant && isInteger(type)))
    return;
  const llvm::StringRef name = nameOf(variable);
  Value address;
  if (variable.isInvalidDecl()) {
    const Origin *unread = markUnread(variable.getSourceRange());
    if (llvm::isa_and_present<clang::DeclStmt>(frame->statement))
      effects.noteUnread(index.textOf(frame->statement->getSourceRange()));
    if (variable.getInit())
      evaluate(variable.getInit());
    address = memory.newVariable(Value::opaque(unread, machine.anyThread), name);
  } else if (isOpenArray) {
    if (initializer)
      initialValue(initializer, type);
    address = side.openArray(variable, bytesOf(type));
  } else if (isOpenConstant) {
    address = memory.newVariable(asTemplateConstant(initialValue(initializer, type), variable),
                                 name, type);
  } else if (type->isReferenceType()) {
    address = variable.getInit()
                  ? addressOf(variable.getInit())
                  : Value::opaque(originHere(Reason::Uninitialized), machine.anyThread);
  } else {
    if (const clang::VariableArrayType *array = context.getAsVariableArrayType(type))
      execute(array->getSizeExpr());
    const Value value = initializer ? initialValue(initializer, type) : Value{};
    address =
        memory.newVariable(effects.named(arithmetic.held(value, type), name, nullptr), name, type);
  }
  frame->declared.push_back(&variable);
  frame->variables[&variable] = address;
  if (const auto *decomposition = llvm::dyn_cast<clang::DecompositionDecl>(&variable))
    for (const clang::BindingDecl *binding : decomposition->flat_bindings())
      if (const clang::VarDecl *holder = binding->getHoldingVar())
        declare(*holder);
}

void Interpreter::destroyDownTo(size_t count) {
  for (size_t left = frame->declared.size(); left > count && !state.isDead(); --left) {
    const clang::VarDecl &variable = *frame->declared[left - 1];
    if (const auto *cleanup = variable.getAttr<clang::CleanupAttr>())
      skipHidden(cleanup->getFunctionDecl());
    const clang::CXXRecordDecl *record = variable.getType()->getAsCXXRecordDecl();
    if (!record || !record->hasDefinition() || !record->hasNonTrivialDestructor() ||
        variable.isNRVOVariable() || !index.isUser(*record))
      continue;
    Call call{.expr = variable.getInit(),
              .callee = record->getDestructor(),
              .self = Call::Operand{variable.getInit(), frame->variables.lookup(&variable), true}};
    const llvm::SaveAndRestore<const clang::Stmt *> noStatement(frame->statement, nullptr);
    if (call.expr && !call.expr->getType().isNull() && call.callee)
      dispatch(call);
  }
}

void Interpreter::endScope(size_t count) {
  destroyDownTo(count);
  for (const clang::VarDecl *variable : llvm::drop_begin(frame->declared, count))
    frame->variables.erase(variable);
  frame->declared.resize(count);
}

const Origin *Interpreter::markUnread(clang::SourceRange range) {
  return machine.skip(originAt(machine.siteOf(range), Reason::DidNotCompile));
}

void Interpreter::forgetIfBlank(const Value &address, const Origin *unread) {
  if (!address.is(Kind::Address))
    return;
  const Value value = state.read(context, *address.location, {});
  // In a loop, a 0 or a 1 is more likely its counter's.
  const bool isInLoop = unrolling > 1 || machine.openLoops > 0;
  if (value.is(Kind::Undefined) || (!isInLoop && isPlaceholder(value)))
    memory.forget(address, unread);
}

void Interpreter::skipUnreadText(llvm::StringRef text, clang::SourceLocation at) {
  const Origin *unread = markUnread(at);
  effects.noteUnread(text);
  const std::string terminated = text.str();
  clang::Lexer lexer({}, context.getLangOpts(), terminated.data(), terminated.data(),
                     terminated.data() + terminated.size());
  std::vector<clang::Token> tokens;
  for (bool done = false; !done;)
    done = lexer.LexFromRawLexer(tokens.emplace_back());

  const auto forgetField = [&](const Value &object, const clang::CXXRecordDecl *record,
                               size_t first, size_t last) {
    if (object.is(Kind::Address) && last < tokens.size() && isWrittenAt(tokens, first, last))
      if (const clang::FieldDecl *field = fieldNamed(record, tokens[last]))
        memory.forget(Value::address(object.location->field(field)), unread);
  };
  llvm::SmallVector<Expr, 4> touched{machine.anyThread};
  for (size_t position = 0; position < tokens.size(); ++position) {
    if (!tokens[position].is(clang::tok::raw_identifier))
      continue;
    const auto [address, type] = variableNamed(*frame, tokens[position].getRawIdentifier());
    if (!address) {
      const auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(frame->function);
      const bool isOwn =
          position == 0 || !tokens[position - 1].isOneOf(clang::tok::period, clang::tok::arrow);
      if (!method || !isOwn)
        continue;
      if (tokens[position].getRawIdentifier() == "this")
        forgetField(frame->self, method->getParent(), position, position + 2);
      else
        forgetField(frame->self, method->getParent(), position, position);
      continue;
    }
    const Value value = state.read(context, *address->location, {});
    if (value.is(Kind::Integer))
      touched.push_back(value.number);
    if (position + 2 < tokens.size() && tokens[position + 1].is(clang::tok::arrow))
      forgetField(value, type->getPointeeCXXRecordDecl(), position, position + 2);
    if (isWrittenAt(tokens, position, position))
      memory.forget(*address, unread);
    else if (isWholeArgument(tokens, position) && isChangeable(type))
      forgetIfBlank(*address, unread);
  }
  models.noteOpaque({.notFollowed = unread});
  if (!machine.onDevice || mayJump(tokens))
    effects.mayHaveStopped(unread, touched);
}

} // namespace dcu
