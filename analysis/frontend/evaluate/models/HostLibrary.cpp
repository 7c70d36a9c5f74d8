#include "analysis/frontend/evaluate/models/HostLibrary.h"

#include "analysis/frontend/evaluate/source/LibraryNames.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

/// Text can hold a sign.
Value parsedAs(clang::QualType type) {
  const bool isSigned = type->isSignedIntegerType();
  return Value::integer(makeInputOfType({}, {isSigned ? -LargestInput : 0, LargestInput}));
}

} // namespace

HostLibrary::Result HostLibrary::call(const Call &call) {
  static const NameTable<Result (HostLibrary::*)(const Call &)> Models{
      {"ato{i,l,ll} strto{l,ul,ll,ull} std::sto{i,l,ul,ll,ull}", &HostLibrary::parseInteger},
      {"strlen ftell{,o} lseek rand random "
       "{std,std::experimental,boost}::filesystem::file_size",
       &HostLibrary::inputInteger},
      {"atof strto{d,f} std::sto{d,f}", &HostLibrary::inputReal},
      {"{,f,s}scanf MPI_Get_count", &HostLibrary::scan},
      {"MPI_Comm_{size,rank}", &HostLibrary::askForRanks},
      {"MPI_Bcast", &HostLibrary::broadcast},
      {"{,std::,std::basic_istream::}operator>>", &HostLibrary::extract},
      {"{,f}read std::basic_istream::read", &HostLibrary::read},
      {"{,f}write", &HostLibrary::write},
      {"malloc calloc aligned_alloc memalign", &HostLibrary::allocateBytes},
      {"posix_memalign", &HostLibrary::allocateAligned},
      {"free", &HostLibrary::release}};
  if (isClockFunction(call.qualifiedName))
    return readClock(call);
  static const NameSet Makers("{hip,cu}{blas,blasLt,sparse,dnn,solverDn}Create{,_v2} "
                              "{hip,cu}fft{Create,Plan1d,Plan2d,Plan3d,PlanMany} "
                              "{hip,cu}randCreateGenerator roc{blas,sparse}_create_handle");
  static const NameSet Enders("{hip,cu}{blas,blasLt,sparse,dnn,solverDn}Destroy{,_v2} "
                              "{hip,cu}fftDestroy "
                              "{hip,cu}randDestroyGenerator roc{blas,sparse}_destroy_handle");
  if (const bool makes = Makers.contains(call.qualifiedName);
      makes || Enders.contains(call.qualifiedName)) {
    // A library may wait for the device when it makes or ends its handle.
    recorder.addEvent(HostEvent::Kind::Opaque, call.expr);
    if (makes)
      allocate(call, Buffer::Kind::Unseen, {});
    else
      noteRelease(call, HostEvent::Kind::Destroy);
    return Value::integer(0);
  }
  const auto *model = Models.find(call.qualifiedName);
  return model ? (this->**model)(call) : std::nullopt;
}

Value HostLibrary::readClock(const Call &call) {
  const Marks marks{.clockRead = static_cast<int>(recorder.timeline.events.size())};
  recorder.addEvent(HostEvent::Kind::ReadClock, call.expr);
  const auto reading = [&](clang::QualType type) {
    Value value =
        isInteger(type) ? machine.unknownOf(type, originOf(call)) : Value::opaque(originOf(call));
    value.marks = marks;
    return value;
  };
  for (const Call::Operand &operand : call.arguments) {
    const clang::QualType type = elementTypeOf(operand.expr->getType());
    if (!operand.isWritable || operand.value.isNull() || type.isNull())
      continue;
    const clang::RecordDecl *record = type->getAsRecordDecl();
    if (!record) {
      memory.store(operand.value, reading(type), type, *operand.expr);
      continue;
    }
    for (const clang::FieldDecl *field : record->fields())
      memory.store(memory.fieldAddress(operand.value, *field, *operand.expr),
                   reading(field->getType()), field->getType(), *operand.expr);
  }
  const bool returnsStatus = isOneOf(call.name, {"gettimeofday", "clock_gettime"});
  return returnsStatus ? Value::integer(0) : reading(call.expr->getType());
}

HostLibrary::Result HostLibrary::inputInteger(const Call &) {
  return Value::integer(makeInput({}));
}

HostLibrary::Result HostLibrary::parseInteger(const Call &call) {
  return parsedAs(call.expr->getType());
}

HostLibrary::Result HostLibrary::inputReal(const Call &) { return Value::real(makeInput({}), 1); }

void HostLibrary::fillArguments(const Call &call, bool asBytes) {
  for (const Call::Operand &operand : call.arguments) {
    const clang::QualType written = operand.expr->IgnoreParenCasts()->getType();
    const clang::QualType type = operand.byReference ? written : elementTypeOf(written);
    if (!operand.isWritable)
      continue;
    if (operand.value.is(Kind::Address) && isInteger(type) && !written->isArrayType()) {
      memory.store(operand.value, parsedAs(type), type, *operand.expr);
    } else if (operand.value.is(Kind::Address) && !asBytes && !type.isNull() &&
               type->isRealFloatingType() && !operand.value.location->parent) {
      memory.store(operand.value, *inputReal(call), type, *operand.expr);
    } else if (operand.value.is(Kind::Address) && asBytes) {
      // The object's type may be hidden behind `void *`, so it becomes data of any type.
      const Location *whole = operand.value.location;
      while (whole->isElement())
        whole = whole->parent;
      state.write(context, *whole, freshValue(context, {}, Supply::input(whole->name.str())));
    } else {
      if (operand.value.pointsIntoBuffer())
        recorder.addUse(HostUse::Kind::Write, operand.value, call.expr);
      touchOnHost(call, operand, /*isWrite=*/true);
      memory.forget(operand.value, originOf(call));
    }
  }
}

HostLibrary::Result HostLibrary::scan(const Call &call) {
  fillArguments(call, /*asBytes=*/false);
  return unknownResult(call);
}

HostLibrary::Result HostLibrary::askForRanks(const Call &call) {
  constexpr int64_t MostRanks = 1 << 20;
  const int64_t least = call.name == "MPI_Comm_size" ? 1 : 0;
  output(call, 1,
         Value::integer(makeSymbol(
             {.kind = Symbol::Kind::Input, .range = {least, MostRanks}, .typical = 3 * least})));
  return Value::integer(0);
}

/// What the root has from its input is as free on the other ranks.
HostLibrary::Result HostLibrary::broadcast(const Call &call) {
  const Value pointer = argument(call, 0);
  if (!pointer.is(Kind::Address) || pointer.location->isElement())
    return std::nullopt;
  const Value own = state.read(context, *pointer.location, {});
  if (own.is(Kind::Integer) && !own.number.has(trait::Input))
    return std::nullopt;
  fillArguments(call, /*asBytes=*/true);
  recorder.addEvent(HostEvent::Kind::Opaque, nullptr);
  return Value::integer(0);
}

HostLibrary::Result HostLibrary::extract(const Call &call) {
  fillArguments(call, /*asBytes=*/false);
  return Value::opaque(originOf(call));
}

HostLibrary::Result HostLibrary::read(const Call &call) {
  fillArguments(call, /*asBytes=*/true);
  if (call.arguments.size() < 3)
    return unknownResult(call);
  // All or nothing, so that a test of the count casts no doubt on the size.
  return Value::integer(select(truthOf(makeInput({}, {0, 1})), argument(call, 2).asInteger(), 0));
}

HostLibrary::Result HostLibrary::write(const Call &call) {
  for (const Call::Operand &operand : call.arguments)
    touchOnHost(call, operand, /*isWrite=*/false);
  return call.arguments.size() >= 3 && isInteger(call.expr->getType()) ? Result(argument(call, 2))
                                                                       : std::nullopt;
}

HostLibrary::Result HostLibrary::allocateBytes(const Call &call) {
  if (call.arguments.empty())
    return std::nullopt;
  Expr bytes = memory.valueOf(call.arguments.back()).asInteger();
  if (call.name == "calloc")
    bytes = bytes * argument(call, 0).asInteger();
  return allocated(call, {.kind = Buffer::Kind::Pageable,
                          .bytes = bytes,
                          .site = machine.siteOf(call.expr->getSourceRange())});
}

HostLibrary::Result HostLibrary::allocateAligned(const Call &call) {
  allocate(call, Buffer::Kind::Pageable, argument(call, 2));
  return Value::integer(0);
}

HostLibrary::Result HostLibrary::release(const Call &call) {
  noteRelease(call, HostEvent::Kind::FreeOnHost);
  return Value{};
}

} // namespace dcu
