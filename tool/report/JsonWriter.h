#pragma once

#include "tool/lint/LintResult.h"
#include "tool/lint/Text.h"

#include "llvm/Support/JSON.h"

namespace dcu {

/// An indented JSON stream with short ways to write what reports are made of.
class JsonWriter : public llvm::json::OStream {
public:
  explicit JsonWriter(llvm::raw_ostream &out) : OStream(out, /*IndentSize=*/2) {}

  /// For text that comes from the user, and so need not be UTF-8.
  void text(llvm::StringRef key, llvm::StringRef text) { attribute(key, validUtf8(text)); }

  void texts(llvm::StringRef key, llvm::ArrayRef<std::string> texts) {
    attributeArray(key, [&] {
      for (const std::string &text : texts)
        value(validUtf8(text));
    });
  }

  /// An array with an object for each of `items`, whose attributes `write` gives.
  template <typename Range, typename Write>
  void objects(llvm::StringRef key, const Range &items, Write write) {
    attributeArray(key, [&] {
      for (const auto &item : items)
        object([&] { write(item); });
    });
  }
};

/// The attributes of the native report that SARIF carries too.
void writeWitness(const Witness &witness, JsonWriter &json);
void writeVerification(const Verification &verification, JsonWriter &json);

} // namespace dcu
