#include "analysis/frontend/evaluate/models/Containers.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

clang::QualType objectType(const Call &call) {
  const clang::QualType type = call.self->expr->IgnoreImpCasts()->getType();
  return type->isPointerType() ? type->getPointeeType() : type;
}

/// The user's one constructor that takes so many arguments; else null.
const clang::CXXConstructorDecl *soleConstructorFor(const clang::CXXRecordDecl &record,
                                                    size_t count) {
  const auto fits = [&](const clang::CXXConstructorDecl *one) {
    return !one->isCopyOrMoveConstructor() && one->getNumParams() == count;
  };
  return llvm::count_if(record.ctors(), fits) == 1 ? *llvm::find_if(record.ctors(), fits) : nullptr;
}

} // namespace

std::optional<Value> Containers::construct(const Call &call, clang::QualType type) {
  if (index.qualifiedNameOf(type) == "std::optional" && call.arguments.size() == 1 &&
      isInteger(templateType(type, 0)) && isInteger(call.arguments.front().expr->getType()))
    return valueAs(call.arguments.front(), templateType(type, 0));
  return vectors.isVector(type) ? Result(vectors.construct(call, type)) : std::nullopt;
}

/// A smart pointer is held as the pointer itself. A caller's gets one when it is first asked for.
std::optional<Value> Containers::callPointer(const Call &call, const Value &held) {
  const clang::OverloadedOperatorKind op = call.callee->getOverloadedOperator();
  clang::QualType element = templateType(objectType(call), 0);
  element = element.isNull() || !element->isArrayType() ? element : elementTypeOf(element);
  if (call.name == "reset" && call.arguments.size() == 1 && argument(call, 0).pointsIntoBuffer()) {
    effects.noteKept(argument(call, 0));
    memory.store(call.self->value, argument(call, 0), {}, *call.expr);
    return Value{};
  }
  Value pointer = held;
  if (Supply *supply = held.is(Kind::Record) ? held.aggregate->supply : nullptr;
      supply && supply->kind == Supply::Kind::Input && !supply->isAnyElement && !element.isNull()) {
    Value &given = supply->methodResults["pointer"];
    if (given.is(Kind::Undefined))
      given = freshValue(context, context.getPointerType(element), Supply::input(supply->name));
    pointer = given;
  }
  if (!pointer.is(Kind::Pointer))
    return callAccessor(call, held);
  if (call.name == "get" || op == clang::OO_Arrow || op == clang::OO_Star)
    return pointer;
  return op == clang::OO_Subscript ? Result(memory.advance(pointer, argument(call, 0), element))
                                   : std::nullopt;
}

std::optional<Value> Containers::callAccessor(const Call &call, const Value &object) {
  Supply *supply = object.is(Kind::Record) ? object.aggregate->supply : nullptr;
  const clang::QualType type = call.expr->getType();
  const bool isSubscript = call.callee->getOverloadedOperator() == clang::OO_Subscript;
  if (!supply || supply->kind != Supply::Kind::Input || call.self->isWritable ||
      type->isVoidType() || (call.callee->hasBody() && index.isBundled(*call.callee)))
    return std::nullopt;
  // A position in a file is a number in a wrapper.
  if (llvm::isa<clang::CXXConversionDecl>(call.callee) && className(objectType(call)) == "fpos")
    return memory.fromData(type, originOf(call));
  if (call.name.empty() && !isSubscript)
    return std::nullopt;
  std::string question = isSubscript ? "[" : "." + call.name.str() + "(";
  for (const Call::Operand &argument : call.arguments) {
    const Value value = memory.valueOf(argument);
    const auto *text =
        llvm::dyn_cast<clang::StringLiteral>(argument.expr->IgnoreUnlessSpelledInSource());
    if (!value.is(Kind::Integer) && !(text && text->isOrdinary()))
      return std::nullopt;
    question += &argument == call.arguments.begin() ? "" : ", ";
    question += text ? '"' + text->getString().str() + '"' : toString(value.number);
  }
  question += isSubscript ? "]" : ")";
  Value &answer = supply->methodResults[question + type.getAsString()];
  if (answer.is(Kind::Undefined))
    answer = freshValue(context, type,
                        Supply::input(supply->name.empty() ? "" : supply->name + question));
  return memory.resultOf(call, answer);
}

std::optional<Value> Containers::callIterator(const Call &call, const Value &pointer) {
  const clang::OverloadedOperatorKind op = call.callee->getOverloadedOperator();
  if (!pointer.pointsIntoBuffer())
    return std::nullopt;
  if (op == clang::OO_Star)
    return pointer;
  if (op != clang::OO_PlusPlus || !call.arguments.empty())
    return std::nullopt;
  memory.store(
      call.self->value,
      memory.advance(pointer, Value::integer(1), elementTypeOf(templateType(objectType(call), 0))),
      {}, *call.expr);
  return call.self->value;
}

/// An `optional` that is known to hold a number is held as that number.
std::optional<Value> Containers::callOptional(const Call &call, const Value &content) {
  const clang::OverloadedOperatorKind op = call.callee->getOverloadedOperator();
  if (op == clang::OO_Equal && isInteger(call.arguments.front().expr->getType()))
    return callWrapper(call, content);
  if (!content.is(Kind::Integer)) {
    Supply *supply = content.is(Kind::Record) ? content.aggregate->supply : nullptr;
    if (!supply || supply->kind != Supply::Kind::Input ||
        (op != clang::OO_Star && op != clang::OO_Arrow && call.name != "value"))
      return callAccessor(call, content);
    Value &given = supply->methodResults["value"];
    if (given.is(Kind::Undefined))
      given = freshValue(context, templateType(objectType(call), 0), Supply::input(supply->name));
    return memory.newVariable(given);
  }
  if (op == clang::OO_Star || call.name == "value")
    return call.self->value;
  if (call.name == "has_value" || llvm::isa<clang::CXXConversionDecl>(call.callee))
    return Value::integer(1);
  return call.name == "value_or" ? Result(content) : std::nullopt;
}

std::optional<Value> Containers::callMaker(const Call &call) {
  static const NameSet Makers("std::make_{unique,shared}");
  const clang::QualType type = Makers.contains(call.qualifiedName)
                                   ? templateType(call.expr->getType(), 0)
                                   : clang::QualType();
  const clang::CXXRecordDecl *record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  const clang::CXXConstructorDecl *constructor =
      record && record->hasDefinition() && index.isUser(*record)
          ? soleConstructorFor(*record, call.arguments.size())
          : nullptr;
  if (!constructor)
    return std::nullopt;
  const Value object = Value::pointer(Arena::keep(
      Buffer{.kind = Buffer::Kind::Pageable, .site = machine.siteOf(call.expr->getSourceRange())}));
  memory.store(object, Value::record({}), type, *call.expr);
  Call construction = call;
  construction.self = {call.expr, object, /*byReference=*/true, /*isWritable=*/true};
  return machine.callBack(Value::function({{1, constructor}}), construction) ? Result(object)
                                                                             : std::nullopt;
}

bool Containers::copiesFromDevice(const Call &call) const {
  static const NameSet Copies("thrust::host_vector::{host_vector,operator=}");
  return call.callee && call.arguments.size() == 1 &&
         Copies.contains(index.qualifiedNameOf(*call.callee)) &&
         className(call.arguments.front().expr->IgnoreImpCasts()->getType()) == "device_vector";
}

/// A list is held as its items.
std::optional<Value> Containers::callList(const Call &call, const Value &list) {
  const std::optional<int64_t> bytes = sizeOf(context, templateType(objectType(call), 0));
  if (!list.is(Kind::Record) || list.aggregate->members.empty() ||
      list.aggregate->members.begin()->first.field || !call.self->value.is(Kind::Address) ||
      !bytes || (list.aggregate->supply && list.aggregate->supply->kind != Supply::Kind::Zero))
    return std::nullopt;
  const auto length = static_cast<int64_t>(list.aggregate->members.size());
  if (call.name == "size")
    return Value::integer(length);
  return Value::address(
      call.self->value.location->element(call.name == "end" ? length : 0, length, *bytes));
}

std::optional<Value> Containers::callFunction(const Call &call, const Value &function) {
  if (call.callee->getOverloadedOperator() == clang::OO_Call)
    return machine.callBack(function, call);
  // What a library's container holds is not followed to its call.
  const Location *holder = call.self->value.location;
  return holder && !holder->parent && holder->name.empty() ? std::nullopt
                                                           : callWrapper(call, function);
}

std::optional<Value> Containers::callWrapper(const Call &call, const Value &) {
  if (call.callee->getOverloadedOperator() != clang::OO_Equal)
    return std::nullopt;
  memory.store(call.self->value, argument(call, 0), {}, *call.expr);
  return call.self->value;
}

std::optional<Value> Containers::callMethod(const Call &call) {
  static const NameTable<Result (Containers::*)(const Call &, const Value &)> Classes{
      {"std::{unique,shared}_ptr", &Containers::callPointer},
      {"std::initializer_list", &Containers::callList},
      {"std::function", &Containers::callFunction},
      {"std::optional", &Containers::callOptional},
      {"__gnu_cxx::__normal_iterator", &Containers::callIterator},
      {"std::chrono::duration", &Containers::callWrapper}};
  if (!call.callee || llvm::isa<clang::CXXConstructorDecl>(call.callee))
    return std::nullopt;
  const clang::QualType type = objectType(call);
  const Value object = memory.load(call.self->value, type, *call.self->expr);
  if (vectors.isVector(type))
    return vectors.callMethod(call, object, type);
  if (const auto *model = Classes.find(index.qualifiedNameOf(type)))
    return (this->**model)(call, object);
  // Other wrappers, such as Thrust's `device_ptr`, are held as the pointer too.
  const clang::OverloadedOperatorKind op = call.callee->getOverloadedOperator();
  if (object.is(Kind::Pointer) &&
      (call.name == "get" || op == clang::OO_Arrow || op == clang::OO_Star))
    return object;
  if (object.is(Kind::Pointer) && op == clang::OO_Plus && className(type) == "device_ptr")
    return memory.advance(object, argument(call, 0), templateType(type, 0));
  return callAccessor(call, object);
}

} // namespace dcu
