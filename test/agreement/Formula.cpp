#include "test/agreement/Formula.h"

#include "llvm/ADT/StringExtras.h"

#include <stdexcept>

namespace dcu::agreement {
namespace {

struct Operator {
  llvm::StringRef spelling;
  int precedence;
  int64_t (*apply)(int64_t, int64_t);
};

int64_t divisor(int64_t value) { return value ? value : throw std::domain_error("division by 0"); }

#define OPERATOR(symbol, precedence, right)                                                        \
  {#symbol, precedence, [](int64_t a, int64_t b) -> int64_t { return a symbol right; }}
/// A spelling comes before those that it starts with.
constexpr Operator Operators[] = {
    OPERATOR(||, 1, b),          OPERATOR(&&, 2, b),         OPERATOR(|, 3, b),  OPERATOR(^, 4, b),
    OPERATOR(&, 5, b),           OPERATOR(==, 6, b),         OPERATOR(!=, 6, b), OPERATOR(<<, 8, b),
    OPERATOR(>>, 8, b),          OPERATOR(<=, 7, b),         OPERATOR(>=, 7, b), OPERATOR(<, 7, b),
    OPERATOR(>, 7, b),           OPERATOR(+, 9, b),          OPERATOR(-, 9, b),  OPERATOR(*, 10, b),
    OPERATOR(/, 10, divisor(b)), OPERATOR(%, 10, divisor(b))};

class Parser {
public:
  Parser(llvm::StringRef text, const Values &values) : text(text), rest(text), values(values) {}

  int64_t whole() {
    const int64_t value = choice();
    return rest.trim().empty() ? value : throw failure();
  }

private:
  std::runtime_error failure() const {
    return std::runtime_error(("cannot read '" + text + "' at '" + rest + "'").str());
  }
  bool take(llvm::StringRef token) { return (rest = rest.ltrim()).consume_front(token); }
  int64_t choiceBefore(llvm::StringRef token) {
    const int64_t value = choice();
    return take(token) ? value : throw failure();
  }

  int64_t choice() {
    const int64_t condition = binary(1);
    if (!take("?"))
      return condition;
    const int64_t first = choiceBefore(":");
    const int64_t second = choice();
    return condition ? first : second;
  }

  int64_t binary(int least) {
    for (int64_t value = operand();;) {
      const Operator *next = llvm::find_if(
          Operators, [&](const Operator &one) { return rest.ltrim().starts_with(one.spelling); });
      if (next == std::end(Operators) || next->precedence < least)
        return value;
      take(next->spelling);
      value = next->apply(value, binary(next->precedence + 1));
    }
  }

  int64_t operand() {
    if (take("("))
      return choiceBefore(")");
    if (take("-"))
      return -operand();
    if (take("!"))
      return !operand();
    if (int64_t number = 0; !rest.consumeInteger(10, number))
      return number;
    const llvm::StringRef name =
        rest.take_while([](char c) { return llvm::isAlnum(c) || c == '.'; });
    rest = rest.drop_front(name.size());
    if ((name == "min" || name == "max") && take("(")) {
      const int64_t first = choiceBefore(",");
      const int64_t second = choiceBefore(")");
      return name == "min" ? std::min(first, second) : std::max(first, second);
    }
    const auto known = values.find(name.str());
    return known != values.end() ? known->second : throw failure();
  }

  llvm::StringRef text;
  llvm::StringRef rest;
  const Values &values;
};

} // namespace

int64_t evaluate(llvm::StringRef text, const Values &values) {
  return Parser(text, values).whole();
}

} // namespace dcu::agreement
