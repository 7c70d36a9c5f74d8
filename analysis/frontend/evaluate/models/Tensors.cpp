#include "analysis/frontend/evaluate/models/Tensors.h"

#include "analysis/frontend/evaluate/models/Vectors.h"

namespace dcu {
namespace {

using Kind = Value::Kind;

// The keys of `Supply::methodResults`.
constexpr llvm::StringLiteral Count = "numel";
/// A list of all sizes, if the code gave one.
constexpr llvm::StringLiteral Sizes = "sizes";
/// Another tensor, or its list of sizes, that has the same shape.
constexpr llvm::StringLiteral Like = "like";
/// Why the sizes that the code gave it are not known.
constexpr llvm::StringLiteral Unread = "unread";

Supply *inputSupplyOf(const Value &object) {
  Supply *supply = object.is(Kind::Record) ? object.aggregate->supply : nullptr;
  return supply && supply->kind == Supply::Kind::Input ? supply : nullptr;
}

Supply &shapeOf(Supply &tensor) {
  Supply *other = inputSupplyOf(tensor.methodResults.lookup(Like));
  return other ? shapeOf(*other) : tensor;
}

Value answerOf(Supply &shape, const std::string &key, const std::string &question,
               TensorExtent::Kind kind) {
  constexpr Interval AnySize{0, 2 * LargestWideInput - 1};
  const Value unread = shape.methodResults.lookup(Unread);
  Value &answer = shape.methodResults[key];
  if (answer.is(Kind::Undefined) && unread.origin)
    answer = Value::integer(makeUnknown(unread.origin, {}, AnySize));
  if (answer.is(Kind::Undefined))
    answer = Value::integer(makeSymbol({.kind = Symbol::Kind::Input,
                                        .name = shape.name.empty() ? "" : shape.name + question,
                                        .range = AnySize,
                                        .extent = TensorExtent{kind, shape.name},
                                        .usualRange = Interval{0, LargestWideInput}}));
  return answer;
}

Value countOf(Supply &tensor) {
  return answerOf(shapeOf(tensor), Count.str(), ".numel()", TensorExtent::Kind::Count);
}

std::optional<Value> sizeAlong(Supply &tensor, const Value &axis) {
  if (!axis.is(Kind::Integer))
    return std::nullopt;
  Supply &shape = shapeOf(tensor);
  const Value list = shape.methodResults.lookup(Sizes);
  const std::string question = ".size(" + toString(axis.number) + ")";
  if (!list.is(Kind::Record) || !axis.number.isConstant())
    return answerOf(shape, question, question,
                    axis.number.is(0) ? TensorExtent::Kind::FirstSide
                                      : TensorExtent::Kind::OtherSide);
  const Members &sizes = list.aggregate->members;
  const auto rank = static_cast<int64_t>(sizes.size());
  const Value *size =
      sizes.find({nullptr, axis.number + (axis.number.constantPart() < 0 ? rank : 0)});
  return size ? std::optional(*size) : std::nullopt;
}

/// Empty unless `list` holds sizes. One of -1 stands for what the others leave.
std::optional<Expr> productOf(const Value &list) {
  if (!list.is(Kind::Record) || inputSupplyOf(list))
    return std::nullopt;
  Expr product = 1;
  for (const auto &[key, size] : list.aggregate->members) {
    if (key.field || !size.is(Kind::Integer) || size.number.is(-1))
      return std::nullopt;
    product = product * size.number;
  }
  return list.aggregate->members.empty() ? std::nullopt : std::optional(product);
}

Value recordOf(Supply *supply) { return Value::record({.supply = supply}); }

} // namespace

Tensors::Result Tensors::call(const Call &call) {
  static const NameTable<Result (Tensors::*)(const Call &)> Models{
      {"at::{empty,zeros,ones,full,rand,randn} at::Tensor::new_{empty,full,ones,zeros} "
       "at::Tensor::{view,reshape}",
       &Tensors::make},
      {"at::{empty,zeros,ones,full,rand}_like at::Tensor::{contiguous,clone,detach,to,toType,cuda}",
       &Tensors::makeLike},
      {"at::Tensor::numel", &Tensors::count},
      {"at::Tensor::size", &Tensors::size},
      {"at::Tensor::sizes", &Tensors::sizes},
      {"c10::ArrayRef::operator[]", &Tensors::sizeInList},
      {"at::Tensor::{,mutable_,const_}data_ptr at::Tensor::data", &Tensors::data},
      {"at::Tensor::{resize,resize_as,squeeze,unsqueeze,transpose}_", &Tensors::resize},
      {"at::cuda::detail::canUse32BitIndexMath", &Tensors::fitsIn32Bits}};
  const auto *model = Models.find(call.qualifiedName);
  return model ? (this->**model)(call) : std::nullopt;
}

Tensors::Result Tensors::construct(const Call &call, clang::QualType type) {
  if (index.qualifiedNameOf(type) != "c10::ArrayRef" || call.arguments.size() != 1)
    return std::nullopt;
  const Value given = argument(call, 0);
  if (given.is(Kind::Integer))
    return Value::record({.members = {{Key{nullptr, 0}, given}}});
  const clang::Expr &source = *call.arguments.front().expr;
  const clang::QualType element = templateType(type, 0);
  if (className(source.getType()) == "vector" && isInteger(element)) {
    const Result list = listOf(given, memory, element, source);
    return list && productOf(*list) ? list : Value::opaque(originOf(call, Reason::NotModelled));
  }
  const bool isList = className(source.getType()) == "initializer_list";
  return isList && productOf(given) ? Result(given) : std::nullopt;
}

Supply *Tensors::subjectOf(const Call &call) {
  return inputSupplyOf(call.self ? memory.load(call.self->value, {}, *call.self->expr)
                                 : argument(call, 0));
}

Tensors::Result Tensors::make(const Call &call) {
  if (call.arguments.empty() || className(call.arguments.front().expr->getType()) != "ArrayRef")
    return std::nullopt;
  const Value list = argument(call, 0);
  Supply *tensor = Scratch::keep(Supply::input());
  if (const std::optional<Expr> product = productOf(list)) {
    tensor->methodResults[Sizes] = list;
    tensor->methodResults[Count] = Value::integer(*product);
  } else if (const Supply *sizes = inputSupplyOf(list);
             sizes && sizes->methodResults.contains(Like)) {
    tensor->methodResults[Like] = list;
  } else if (list.origin) {
    tensor->methodResults[Unread] = list;
  }
  makers[tensor] = machine.siteOf(call.expr->getSourceRange());
  return recordOf(tensor);
}

Tensors::Result Tensors::makeLike(const Call &call) {
  Supply *original = subjectOf(call);
  if (!original)
    return std::nullopt;
  Supply *tensor = Scratch::keep(Supply::input());
  tensor->methodResults[Like] = recordOf(&shapeOf(*original));
  if (!call.self)
    makers[tensor] = machine.siteOf(call.expr->getSourceRange());
  return recordOf(tensor);
}

Tensors::Result Tensors::count(const Call &call) {
  Supply *tensor = subjectOf(call);
  return tensor ? Result(countOf(*tensor)) : std::nullopt;
}

Tensors::Result Tensors::size(const Call &call) {
  Supply *tensor = subjectOf(call);
  return tensor ? sizeAlong(*tensor, argument(call, 0)) : std::nullopt;
}

Tensors::Result Tensors::sizes(const Call &call) {
  Supply *tensor = subjectOf(call);
  if (!tensor)
    return std::nullopt;
  Value &list = tensor->methodResults["list"];
  if (list.is(Kind::Undefined)) {
    list = recordOf(
        Scratch::keep(Supply::input(tensor->name.empty() ? "" : tensor->name + ".sizes()")));
    list.aggregate->supply->methodResults[Like] = recordOf(tensor);
  }
  return list;
}

Tensors::Result Tensors::sizeInList(const Call &call) {
  Supply *list = subjectOf(call);
  const Result size = list && list->methodResults.contains(Like)
                          ? sizeAlong(*list, argument(call, 0))
                          : std::nullopt;
  return size ? Result(memory.resultOf(call, *size)) : std::nullopt;
}

Tensors::Result Tensors::data(const Call &call) {
  Supply *tensor = subjectOf(call);
  const clang::QualType element = elementTypeOf(call.expr->getType());
  if (!tensor || element.isNull())
    return std::nullopt;
  const int64_t unit = element->isVoidType() ? 0 : sizeOf(context, element).value_or(0);
  const Value count = countOf(*tensor);
  // PyTorch refuses any type but the tensor's own, so only one of these buffers is real.
  Value &pointer = tensor->methodResults["data" + std::to_string(unit)];
  if (pointer.is(Kind::Undefined)) {
    Buffer buffer{.name = tensor->name,
                  .elementBytes = unit,
                  .site = makers.lookup(tensor),
                  .isTensor = true};
    // A caller's tensor may be a view, whose elements are further apart.
    if (unit > 0)
      (buffer.site ? buffer.bytes : buffer.askedBytes) = count.number * unit;
    pointer = Value::pointer(Arena::keep(std::move(buffer)));
  }
  return pointer;
}

Tensors::Result Tensors::resize(const Call &call) {
  Supply *tensor = subjectOf(call);
  if (!tensor)
    return std::nullopt;
  const Value count = countOf(*tensor);
  // The tensors that were made like it keep its old shape.
  const bool isModel = llvm::any_of(llvm::make_first_range(makers), [&](Supply *other) {
    return other != tensor && &shapeOf(*other) == tensor;
  });
  if (isModel)
    llvm::for_each(makers, [](auto &made) { made.second = nullptr; });
  makers.erase(tensor);
  tensor->methodResults.clear();
  if (!call.name.starts_with("resize"))
    tensor->methodResults[Count] = count;
  return recordOf(tensor);
}

Tensors::Result Tensors::fitsIn32Bits(const Call &call) {
  Supply *tensor = subjectOf(call);
  return tensor ? Result(Value::integer(countOf(*tensor).number <= argument(call, 1).asInteger() &&
                                        makeInput({}, {0, 1})))
                : std::nullopt;
}

} // namespace dcu
