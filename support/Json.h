#pragma once

// Reading and writing JSON. This header is slow to compile: include it from .cpp files only.
//
// A type that is stored or sent lists its members once, in its own namespace:
//
//     DCU_FIELDS(Place, file, line, column, endLine, endColumn)
//
// It is then an object with the keys `file` to `end_column`. The list is a structured binding, so
// it does not compile while a member is missing from it.

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <optional>
#include <utility>
#include <variant>

template <typename T> struct nlohmann::adl_serializer<std::optional<T>> {
  template <typename J> static void to_json(J &json, const std::optional<T> &value) {
    if (value)
      json = *value;
  }
  template <typename J> static void from_json(const J &json, std::optional<T> &value) {
    value.reset();
    if (!json.is_null())
      json.get_to(value.emplace());
  }
};

/// The index of the alternative, and its value.
template <typename... T> struct nlohmann::adl_serializer<std::variant<T...>> {
  template <typename J> static void to_json(J &json, const std::variant<T...> &value) {
    std::visit([&](const auto &held) { json = J::array({value.index(), held}); }, value);
  }
  template <typename J> static void from_json(const J &json, std::variant<T...> &value) {
    size_t index = 0;
    ((json.at(0) == index++ ? void(value = json.at(1).template get<T>()) : void()), ...);
  }
};

namespace dcu {

/// Has its keys sorted. Input is read into this one, which nests to any depth without recursion
/// as long as it is not copied or printed.
using Json = nlohmann::json;
/// Has its keys in the order in which they were added.
using OrderedJson = nlohmann::ordered_json;

/// `json` indented, with a final line end, and with U+FFFD for the bytes that are not UTF-8.
template <typename J> std::string printJson(const J &json) {
  return json.dump(2, ' ', /*ensure_ascii=*/false, J::error_handler_t::replace) + '\n';
}

llvm::Expected<Json> parseJson(llvm::StringRef text);

/// Calls `read`, and makes an error of what it throws on JSON of the wrong shape.
llvm::Error catchJsonFault(llvm::function_ref<void()> read);

template <typename T> llvm::Expected<T> fromJson(const Json &json) {
  T value{};
  if (llvm::Error error = catchJsonFault([&] { json.get_to(value); }))
    return error;
  return value;
}

std::string packJson(const Json &json);
llvm::Expected<Json> unpackJson(llvm::StringRef bytes);

/// `value` for another process of the same build: MessagePack, in which a path need not be UTF-8,
/// and a checksum.
template <typename T> std::string pack(const T &value) { return packJson(Json(value)); }

template <typename T> llvm::Expected<T> unpack(llvm::StringRef bytes) {
  llvm::Expected<Json> json = unpackJson(bytes);
  if (!json)
    return json.takeError();
  return fromJson<T>(*json);
}

/// The keys of the members that `list` names, with commas between them.
std::vector<std::string> keysOf(llvm::StringRef list);

/// The library cuts a number down to its type without a word.
template <typename T> bool fits(const Json &number) {
  if (number.is_number_unsigned())
    return std::in_range<T>(number.get<uint64_t>());
  const bool isWhole = number.is_number_integer() ||
                       (number.is_number_float() && std::abs(number.get<double>()) < 0x1p53 &&
                        number == number.get<int64_t>());
  return isWhole && std::in_range<T>(number.get<int64_t>());
}

template <typename T> void readField(const Json &object, const std::string &key, T &field) {
  const Json &value = object.at(key);
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    if (!fits<T>(value))
      throw std::range_error("'" + key + "' must be a whole number in range");
  } else if constexpr (std::is_same_v<T, std::string>) {
    if (!value.is_string())
      throw std::range_error("'" + key + "' must be text");
  }
  value.get_to(field);
}

template <typename J, typename... T>
void writeFields(J &object, const std::string *key, const T &...fields) {
  ((object[*key++] = fields), ...);
}

template <typename... T> void readFields(const Json &object, const std::string *key, T &...fields) {
  (readField(object, *key++, fields), ...);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define DCU_FIELDS(Type, ...)                                                                      \
  template <typename J> void to_json(J &jsonObject, const Type &wholeValue) {                      \
    static const std::vector<std::string> Keys = ::dcu::keysOf(#__VA_ARGS__);                      \
    const auto &[__VA_ARGS__] = wholeValue;                                                        \
    ::dcu::writeFields(jsonObject, Keys.data(), __VA_ARGS__);                                      \
  }                                                                                                \
  template <typename J> void from_json(const J &jsonObject, Type &wholeValue) {                    \
    static const std::vector<std::string> Keys = ::dcu::keysOf(#__VA_ARGS__);                      \
    auto &[__VA_ARGS__] = wholeValue;                                                              \
    ::dcu::readFields(jsonObject, Keys.data(), __VA_ARGS__);                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)

} // namespace dcu
