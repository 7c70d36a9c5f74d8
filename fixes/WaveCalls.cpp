#include "fixes/WaveCalls.h"

#include "checks/support/LaneGroups.h"

#include "clang/Basic/SourceManager.h"

namespace dcu {
namespace {

using Kind = WaveOperation::Kind;

bool isOfKind(llvm::StringRef written, Kind kind) {
  // PyTorch's WARP_SHFL_DOWN takes what __shfl_down takes, and so on.
  const std::string plain = written.consume_front("WARP_") ? "__" + written.lower() : written.str();
  llvm::StringRef name = plain;
  name.consume_back("_sync");
  switch (kind) {
  case Kind::Ballot:
    return name == "__ballot" || name == "__activemask";
  case Kind::Vote:
    return name == "__any" || name == "__all" || name.starts_with("__match_") ||
           name.starts_with("__reduce_");
  case Kind::Shuffle:
    return name == "__shfl";
  case Kind::ShuffleUp:
    return name == "__shfl_up";
  case Kind::ShuffleDown:
    return name == "__shfl_down";
  default:
    return kind == Kind::ShuffleXor && name == "__shfl_xor";
  }
}

/// Splits the words after the call's name. Returns whether they are its arguments, one for one.
bool readArguments(const Words &words, WaveCall &call) {
  llvm::ArrayRef<Word> rest = words.all().drop_front(call.name - words.all().data() + 1);
  if (rest.empty() || rest.consume_front().text != "(")
    return false;
  const Word *start = rest.data();
  int depth = 0;
  for (const Word &word : rest) {
    if (word.directive != call.name->directive || word.text == "__VA_ARGS__")
      return false;
    if (depth == 0 && (word.text == "," || word.text == ")") && start != &word)
      call.arguments.emplace_back(std::exchange(start, &word + 1), &word);
    if (depth == 0 && word.text == ")") {
      call.close = &word;
      return std::ssize(call.arguments) ==
             llvm::count_if(call.expr->arguments(), [](const clang::Expr *argument) {
               return !llvm::isa<clang::CXXDefaultArgExpr>(argument);
             });
    }
    depth +=
        llvm::StringRef("([{").contains(word.text) - llvm::StringRef(")]}").contains(word.text);
  }
  return false;
}

/// `warpSize`, or the library's macro that stands for it, such as C10_WARP_SIZE.
const Word *wordOfWarpSize(const Syntax &syntax, const clang::Expr &expr) {
  if (plainNameOf(*llvm::cast<clang::DeclRefExpr>(expr).getDecl()) != "warpSize")
    return nullptr;
  clang::SourceLocation location = expr.getExprLoc();
  while (location.isMacroID() && !syntax.words.spelledAt(location))
    location = syntax.sources.getImmediateMacroCallerLoc(location);
  return syntax.words.spelledAt(location);
}

} // namespace

bool WaveCall::hasFullNarrowMask() const {
  if (!hasMask() || !operation->mask.exists())
    return false;
  const clang::QualType type = expr->getArg(0)->IgnoreParenImpCasts()->getType();
  return operation->mask.is(int64_t{UINT32_MAX}) ||
         (operation->mask.is(-1) && type->isSpecificBuiltinType(clang::BuiltinType::Int));
}

llvm::ArrayRef<const clang::Expr *> WaveCalls::expressionsAt(const Place &place) {
  const auto [entry, isNew] = expressions.try_emplace(place);
  if (isNew)
    entry->second = syntax.expressionsAt(place);
  return entry->second;
}

std::optional<std::vector<WaveCall>> WaveCalls::of(const KernelRun &run) {
  std::vector<WaveCall> calls;
  for (const WaveOperation &operation : run.waveOperations) {
    if (!isWrittenByUser(operation) || operation.kind == Kind::Sync ||
        operation.kind == Kind::NarrowLaneBit ||
        (operation.kind == Kind::Collective && operation.width.exists()))
      continue;
    bool isFound = false;
    for (const clang::Expr *expression : expressionsAt(*operation.site->place)) {
      const auto *expr = llvm::dyn_cast<clang::CallExpr>(expression);
      if (!expr || !isOfKind(calleeNameOf(*expr), operation.kind))
        continue;
      WaveCall call{&operation, expr, syntax.words.spelledAt(expr->getCallee()->getExprLoc())};
      if (!call.name || !readArguments(syntax.words, call))
        return std::nullopt;
      isFound = true;
      const auto known = std::ranges::find(calls, call.name, &WaveCall::name);
      if (known == calls.end())
        calls.push_back(std::move(call));
      // An instantiation has the types that its pattern lacks.
      else if (known->expr->isInstantiationDependent())
        known->expr = expr;
    }
    if (!isFound)
      return std::nullopt;
  }
  return calls;
}

std::vector<const Word *> WaveCalls::warpSizesOf(const KernelRun &run) {
  std::vector<const Word *> found;
  for (const Site *read : run.warpSizeReads)
    for (const clang::Expr *expression : expressionsAt(*read->place))
      if (const Word *word = llvm::isa<clang::DeclRefExpr>(expression)
                                 ? wordOfWarpSize(syntax, *expression)
                                 : nullptr;
          word && !llvm::is_contained(found, word) &&
          !(syntax.words.all().end() - word > 2 && word[1].text == "-" && word[2].text == "32"))
        found.push_back(word);
  return found;
}

Edit WaveCalls::replace(llvm::ArrayRef<Word> words, std::string text) const {
  return {syntax.placeOf({words.front().location, words.back().location}), std::move(text)};
}

} // namespace dcu
