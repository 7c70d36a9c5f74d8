#include "analysis/frontend/portability/TargetArms.h"

#include "analysis/frontend/evaluate/source/NameTable.h"

#include "llvm/ADT/StringSwitch.h"

namespace dcu {
namespace {

/// Empty if it cannot be told.
using Number = std::optional<int64_t>;

constexpr llvm::StringLiteral Architecture = "__CUDA_ARCH__";
constexpr int64_t NewArchitecture = 900;
/// Conditions are short; one that is nested deeper is not read.
constexpr unsigned MaxNesting = 32;

bool isNvidiaMacro(llvm::StringRef name) {
  static const NameSet Names("__CUDA_ARCH{,_LIST}__ __NVCC__ __HIP_PLATFORM_{NVIDIA,NVCC}__ "
                             "CUDA{,RT}_VERSION __CUDACC_VER_{MAJOR,MINOR}__ __NVPTX__");
  return Names.contains(name);
}

bool isHipMacro(llvm::StringRef name) {
  static const NameSet Names("__HIP_PLATFORM_{AMD,HCC}__ __HIP{,CC}__ USE_ROCM "
                             "__HIP_DEVICE_COMPILE__ __AMD{GCN,GPU}__");
  return Names.contains(name);
}

int precedenceOf(llvm::StringRef op) {
  return llvm::StringSwitch<int>(op)
      .Case("||", 1)
      .Case("&&", 2)
      .Cases({"==", "!=", "<", ">", "<=", ">="}, 3)
      .Default(0);
}

Number apply(llvm::StringRef op, Number a, Number b) {
  if (op == "||" && (a.value_or(0) != 0 || b.value_or(0) != 0))
    return 1;
  if (op == "&&" && (a == 0 || b == 0))
    return 0;
  if (!a || !b)
    return std::nullopt;
  return llvm::StringSwitch<bool>(op)
      .Case("==", a == b)
      .Case("!=", a != b)
      .Case("<", a < b)
      .Case(">", a > b)
      .Case("<=", a <= b)
      .Case(">=", a >= b)
      .Default(op == "&&");
}

} // namespace

/// The value of one directive's condition, on the target or else on a new NVIDIA device.
class TargetArms::Condition {
public:
  Condition(const TargetArms &arms, unsigned arm, bool onNvidia)
      : arms(arms), arm(arm), onNvidia(onNvidia) {}

  Number value() {
    const llvm::ArrayRef<Word> line = arms.words.allArms()[arm].directive;
    const llvm::StringRef kind = line.front().directive;
    rest = line.drop_front(2);
    if (kind == "else")
      return 1;
    if (kind.ends_with("def"))
      return apply(kind.ends_with("ndef") ? "==" : "!=", isDefined(take()), 0);
    const Number whole = binary(1);
    return rest.empty() ? whole : std::nullopt;
  }

private:
  llvm::StringRef take() { return rest.empty() ? "" : rest.consume_front().text; }
  bool take(llvm::StringRef text) {
    return !rest.empty() && rest.front().text == text && !take().empty();
  }

  Number binary(int least) {
    Number left = operand();
    while (!rest.empty() && precedenceOf(rest.front().text) >= least) {
      const llvm::StringRef op = take();
      left = apply(op, left, binary(precedenceOf(op) + 1));
    }
    return left;
  }

  Number operand() {
    if (++nesting > MaxNesting)
      return std::nullopt;
    Number result;
    if (take("!")) {
      result = apply("==", operand(), 0);
    } else if (take("(")) {
      result = binary(1);
      take(")");
    } else if (take("defined")) {
      const bool isEnclosed = take("(");
      result = isDefined(take());
      if (isEnclosed)
        take(")");
    } else {
      result = valueOf(take());
    }
    --nesting;
    return result;
  }

  const std::vector<Word> *definitionOf(llvm::StringRef name) const {
    for (const std::vector<Word> &definition : arms.words.definitionsOf(name))
      if (definition.empty() ||
          (definition.front().arm < arms.states.size() && arms.isCompiled(definition.front().arm)))
        return &definition;
    return nullptr;
  }

  Number isDefined(llvm::StringRef name) const {
    if (isNvidiaMacro(name) || isHipMacro(name))
      return isNvidiaMacro(name) == onNvidia;
    // hipify renames it, unless the code already tells the two compilers apart.
    if (name == "__CUDACC__")
      return onNvidia || (arms.isCuda && !arms.knowsOfHip(arm));
    return arms.words.isDefinedIn(
        name, [&](unsigned where) { return where < arms.states.size() && arms.isCompiled(where); });
  }

  Number valueOf(llvm::StringRef word) const {
    if (int64_t number = 0; !word.rtrim("uUlL").getAsInteger(0, number))
      return number;
    if (isDefined(word) == 0)
      return 0;
    if (word == Architecture)
      return NewArchitecture;
    const std::vector<Word> *definition = definitionOf(word);
    if (int64_t number = 0;
        definition && definition->size() == 1 && !definition->front().text.getAsInteger(0, number))
      return number;
    return isHipMacro(word) ? Number(1) : std::nullopt;
  }

  const TargetArms &arms;
  const unsigned arm;
  const bool onNvidia;
  llvm::ArrayRef<Word> rest;
  unsigned nesting = 0;
};

TargetArms::TargetArms(const ParsedPass &pass, const Words &words, bool isCuda)
    : words(words), isCuda(isCuda), states(1) {
  for (const Words::Arm &arm : words.allArms().drop_front()) {
    const auto number = static_cast<unsigned>(states.size());
    const bool isSkipped = llvm::any_of(pass.skipped, [&](clang::SourceRange range) {
      return range.getBegin() < arm.start && arm.start < range.getEnd();
    });
    const Number holds =
        dependsOnVendor(number) ? Condition(*this, number, false).value() : Number(!isSkipped);
    const bool wasSettled = arm.previous != 0 && states[arm.previous].isSettled;
    llvm::StringRef userSwitch = ownSwitchOf(number);
    for (const unsigned around : {arm.previous, arm.outer})
      userSwitch = userSwitch.empty() ? switchOf(around) : userSwitch;
    states.push_back({isCompiled(arm.outer) && !wasSettled && holds.value_or(0) != 0,
                      wasSettled || holds != 0, userSwitch});
  }
}

bool TargetArms::dependsOnVendor(unsigned arm) const {
  const Words::Arm &own = words.allArms()[arm];
  const auto isVendors = [&](const Word &word) {
    return isNvidiaMacro(word.text) || isHipMacro(word.text) || word.text == "__CUDACC__" ||
           words.isDefinedIn(word.text, [&](unsigned where) {
             return where < states.size() && !isCompiled(where);
           });
  };
  return llvm::any_of(own.directive, isVendors) ||
         (own.previous != 0 && dependsOnVendor(own.previous));
}

bool TargetArms::knowsOfHip(unsigned arm) const {
  std::vector<unsigned> related = alternativesTo(arm);
  for (; arm != 0; arm = words.allArms()[arm].previous != 0 ? words.allArms()[arm].previous
                                                            : words.allArms()[arm].outer)
    related.push_back(arm);
  return llvm::any_of(related, [&](unsigned one) {
    return llvm::any_of(words.allArms()[one].directive,
                        [](const Word &word) { return isHipMacro(word.text); });
  });
}

llvm::StringRef TargetArms::ownSwitchOf(unsigned arm) const {
  for (const Word &word : llvm::ArrayRef(words.allArms()[arm].directive).drop_front(2))
    if (word.isIdentifier && word.text != "defined" && !word.text.starts_with("_") &&
        !isNvidiaMacro(word.text) && words.definitionsOf(word.text).empty())
      return word.text;
  return "";
}

std::vector<unsigned> TargetArms::alternativesTo(unsigned arm) const {
  std::vector<unsigned> later;
  const llvm::ArrayRef<Words::Arm> arms = words.allArms();
  for (unsigned next = arm + 1; next < arms.size() && arms[arm].hasSibling; ++next)
    if (arms[next].previous == arm)
      arm = later.emplace_back(next);
  return later;
}

bool TargetArms::isLostByArchitecture(unsigned arm) const {
  const Words::Arm &own = words.allArms()[arm];
  return own.previous == 0 && isCompiled(own.outer) && !states[arm].isSettled &&
         llvm::any_of(own.directive, [](const Word &word) { return word.text == Architecture; }) &&
         !knowsOfHip(arm) && Condition(*this, arm, true).value().value_or(0) != 0;
}

} // namespace dcu
