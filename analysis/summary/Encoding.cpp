// The model is a graph and JSON is a tree. So what is pointed to is written once, in a table, and
// a pointer is its position there.

#include "analysis/summary/Encoding.h"

#include "analysis/model/Arena.h"
#include "analysis/model/ExprWalk.h"
#include "analysis/model/PlaceFields.h"

#include "llvm/Support/SaveAndRestore.h"

namespace dcu {
namespace {

struct Table {
  Json objects = Json::array();
  /// While writing: the position of each object, and of each symbol by its age.
  llvm::DenseMap<const void *, size_t> positions;
  std::map<unsigned, size_t> symbols;
  /// While reading: what has been made of each.
  std::vector<const void *> made;

  Json write(const void *object, llvm::function_ref<Json()> contents) {
    if (!object)
      return nullptr;
    if (!positions.contains(object)) {
      objects.push_back(contents());
      positions[object] = objects.size() - 1;
    }
    return positions[object];
  }

  const void *read(const Json &position, llvm::function_ref<const void *(const Json &)> make) {
    if (position.is_null())
      return nullptr;
    const void *&object = made.at(position.get<size_t>());
    return object ? object : object = make(objects.at(position.get<size_t>()));
  }
};

/// The library's conversions take no context.
thread_local Table *table = nullptr;

struct Node {
  Op op;
  int64_t constant;
  std::optional<Symbol> symbol;
  std::vector<Expr> operands;
  std::vector<int64_t> coefficients;
};

} // namespace
} // namespace dcu

template <typename T>
  requires std::is_class_v<T>
struct nlohmann::adl_serializer<const T *> {
  static void to_json(dcu::Json &json, const T *object) {
    json = dcu::table->write(object, [&] { return dcu::Json(*object); });
  }
  static void from_json(const dcu::Json &json, const T *&object) {
    object = static_cast<const T *>(dcu::table->read(
        json, [](const dcu::Json &contents) { return dcu::Arena::keep(contents.get<T>()); }));
  }
};

template <> struct nlohmann::adl_serializer<const dcu::KernelRun *> {
  static void to_json(dcu::Json &, const dcu::KernelRun *) {}
  static void from_json(const dcu::Json &, const dcu::KernelRun *&) {}
};

template <> struct nlohmann::adl_serializer<llvm::StringRef> {
  static void to_json(dcu::Json &json, llvm::StringRef text) { json = text.str(); }
  static void from_json(const dcu::Json &json, llvm::StringRef &text) {
    text = *dcu::Arena::keep(json.get<std::string>());
  }
};

template <> struct nlohmann::adl_serializer<dcu::Expr> {
  static void to_json(dcu::Json &json, dcu::Expr expr);
  static void from_json(const dcu::Json &json, dcu::Expr &expr);
};

// As `DCU_FIELDS`, but by position: a graph has many small objects, whose keys would be most of it.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define DCU_ROW(Type, ...)                                                                         \
  template <typename J> void to_json(J &row, const Type &whole) {                                  \
    const auto &[__VA_ARGS__] = whole;                                                             \
    std::apply([&](const auto &...parts) { (row.push_back(J(parts)), ...); },                      \
               std::tie(__VA_ARGS__));                                                             \
  }                                                                                                \
  template <typename J> void from_json(const J &row, Type &whole) {                                \
    auto &[__VA_ARGS__] = whole;                                                                   \
    size_t next = 0;                                                                               \
    std::apply([&](auto &...parts) { (row.at(next++).get_to(parts), ...); },                       \
               std::tie(__VA_ARGS__));                                                             \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace dcu {

DCU_ROW(Interval, low, high)
DCU_ROW(Site, place, caller, callee)
DCU_ROW(Origin, reason, site, detail)
DCU_ROW(TensorExtent, kind, tensor)
DCU_ROW(Symbol, kind, name, range, axis, sources, typical, isCounted, extent, origin, usualRange,
        isState)
DCU_ROW(Buffer::Choice, condition, first, second)
DCU_ROW(Buffer, kind, name, bytes, elementBytes, site, sizedIn64Bits, isEither, origin, askedBytes,
        choice, isInterchanged, isTensor, alignment)
DCU_ROW(Derivation, kind, value, left, right, name, place, isWide, call, isMeantUp, isOfNumber,
        isOfPointer, isMadeFloat)
DCU_ROW(Quantity, value, derivation)
DCU_ROW(Argument, kind, name, number, real, buffer, elementBytes, fields, origin, isNull)
DCU_ROW(Launch, site, kernelName, kernelKey, grid, block, sharedBytes, arguments, constants,
        templateNumbers, condition, tailUses, run, notFollowed, guess, hasUnseenCallers,
        hasGuessedSizes, mayBeForOtherWaves, isForUnreadLaunch)
DCU_ROW(Outcome::Write, parameter, path, value)
DCU_ROW(Outcome, parameters, writes, result, condition, guess)

namespace {

DCU_ROW(Node, op, constant, symbol, operands, coefficients)

template <typename T> std::string encodeGraph(const T &root) {
  Table written;
  const llvm::SaveAndRestore current(table, &written);
  Json whole{{"root", root}, {"symbols", Json::array()}};
  for (const auto &[age, position] : written.symbols)
    whole["symbols"].push_back(position);
  whole["objects"] = std::move(written.objects);
  return packJson(whole);
}

template <typename T> llvm::Expected<T> decodeGraph(llvm::StringRef bytes) {
  llvm::Expected<Json> whole = unpackJson(bytes);
  if (!whole)
    return whole.takeError();
  Table read;
  const llvm::SaveAndRestore current(table, &read);
  T root;
  if (llvm::Error error = catchJsonFault([&] {
        read.objects = std::move(whole->at("objects"));
        read.made.resize(read.objects.size());
        // Witnesses list inputs in the order in which they were made.
        whole->at("symbols").get<std::vector<Expr>>();
        whole->at("root").get_to(root);
      }))
    return error;
  return root;
}

} // namespace

std::string encode(const Launch &launch) { return encodeGraph(launch); }
std::string encode(const Outcome &outcome) { return encodeGraph(outcome); }

llvm::Expected<Launch> decodeLaunch(llvm::StringRef bytes) { return decodeGraph<Launch>(bytes); }
llvm::Expected<Outcome> decodeOutcome(llvm::StringRef bytes) { return decodeGraph<Outcome>(bytes); }

} // namespace dcu

void nlohmann::adl_serializer<dcu::Expr>::to_json(dcu::Json &json, dcu::Expr expr) {
  json = dcu::table->write(expr.get(), [&] {
    return dcu::Json(dcu::Node{expr.op(), expr.constantPart(),
                               expr.symbol() ? std::optional(*expr.symbol()) : std::nullopt,
                               expr.operands(), expr.get()->coefficients});
  });
  if (expr.exists() && expr.symbol())
    dcu::table->symbols[expr.id()] = json;
}

void nlohmann::adl_serializer<dcu::Expr>::from_json(const dcu::Json &json, dcu::Expr &expr) {
  const void *made = dcu::table->read(json, [](const dcu::Json &contents) {
    const auto node = contents.get<dcu::Node>();
    return (node.symbol ? makeSymbol(*node.symbol)
                        : rebuild(node.op, node.operands, node.coefficients, node.constant))
        .get();
  });
  expr = dcu::Expr(static_cast<const dcu::ExprNode *>(made));
}
