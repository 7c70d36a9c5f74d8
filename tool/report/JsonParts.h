#pragma once

#include "support/Json.h"
#include "tool/report/Report.h"

namespace dcu {

/// An array of what `convert` makes of each of `items`.
template <typename Range, typename Convert>
OrderedJson listOf(const Range &items, Convert convert) {
  OrderedJson list = OrderedJson::array();
  for (const auto &item : items)
    list.push_back(convert(item));
  return list;
}

OrderedJson reportJson(const Report &report);
OrderedJson placeJson(const Report &report, const Place &given);
OrderedJson portJson(const Report &report);

/// The parts of the native report that SARIF carries too.
OrderedJson witnessJson(const Witness &witness);
OrderedJson verificationJson(const Verification &verification);

} // namespace dcu
