#pragma once

#include "support/Json.h"
#include "tool/lint/LintResult.h"

namespace dcu {

/// An array of what `convert` makes of each of `items`.
template <typename Range, typename Convert>
OrderedJson listOf(const Range &items, Convert convert) {
  OrderedJson list = OrderedJson::array();
  for (const auto &item : items)
    list.push_back(convert(item));
  return list;
}

/// The parts of the native report that SARIF carries too.
OrderedJson witnessJson(const Witness &witness);
OrderedJson verificationJson(const Verification &verification);

} // namespace dcu
