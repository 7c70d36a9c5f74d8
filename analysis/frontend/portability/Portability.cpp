#include "analysis/frontend/portability/Portability.h"

#include "analysis/frontend/evaluate/source/NameTable.h"
#include "analysis/frontend/parse/GpuSource.h"
#include "analysis/frontend/portability/Counterparts.h"
#include "analysis/frontend/portability/TargetArms.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace dcu {
namespace {

using Kind = Unportable::Kind;

bool isNarrow(clang::QualType type) {
  return type->isSpecificBuiltinType(clang::BuiltinType::UInt) ||
         type->isSpecificBuiltinType(clang::BuiltinType::Int);
}

/// The user's functions by name, and the calls that are given a mask of 32 bits.
struct Declared : clang::DynamicRecursiveASTVisitor {
  bool VisitFunctionDecl(clang::FunctionDecl *function) override {
    std::vector<const clang::FunctionDecl *> &alike = functions[function->getNameAsString()];
    const bool isKernel = function->hasAttr<clang::CUDAGlobalAttr>();
    if (function->doesThisDeclarationHaveABody() &&
        (isKernel || function->hasAttr<clang::CUDADeviceAttr>()))
      (isKernel ? kernels : alike).push_back(function);
    return true;
  }

  bool VisitCallExpr(clang::CallExpr *call) override {
    if (call->getNumArgs() > 0 && isNarrow(call->getArg(0)->IgnoreParenImpCasts()->getType()))
      narrowCalls.push_back(call);
    return true;
  }

  bool VisitVarDecl(clang::VarDecl *variable) override {
    areVariablesNarrow.try_emplace(variable->getNameAsString(), true).first->second &=
        isNarrow(variable->getType());
    return true;
  }

  bool VisitNamespaceAliasDecl(clang::NamespaceAliasDecl *alias) override {
    if (alias->getNamespace()->getName() == "cooperative_groups")
      groupNamespaces.insert(alias->getName());
    return true;
  }

  llvm::StringMap<std::vector<const clang::FunctionDecl *>> functions;
  std::vector<const clang::FunctionDecl *> kernels;
  std::vector<const clang::CallExpr *> narrowCalls;
  llvm::StringMap<bool> areVariablesNarrow;
  llvm::StringSet<> groupNamespaces{"cooperative_groups"};
};

/// The first instruction in the strings that follow `asm`, with the rest of them.
std::string assemblyAfter(llvm::ArrayRef<Word> words) {
  std::string text;
  for (const Word &word : words.take_until(
           [](const Word &word) { return word.text.starts_with(":") || word.text == ")"; }))
    if (word.text.starts_with("\""))
      text += word.text.drop_front().drop_back();
  llvm::StringRef rest = text;
  while (rest.consume_front("\\n") || rest.consume_front("\\t") || rest.consume_front("{") ||
         rest.consume_front(" ") || (rest.starts_with(".reg") && rest.contains(';')))
    if (rest.starts_with(".reg"))
      rest = rest.split(';').second;
  return rest.str();
}

/// A header that is read by itself and does not compile so. Nothing says that a build uses it.
bool isLooseFragment(const ParsedPass &pass) {
  const clang::SourceManager &sources = pass.context->getSourceManager();
  return !pass.errors.empty() &&
         isHeaderPath(sources.getFilename(sources.getLocForStartOfFile(sources.getMainFileID())));
}

class Scan {
public:
  explicit Scan(const ParsedFile &parsed)
      : pass(parsed.device ? *parsed.device : parsed.host), isCuda(parsed.isCuda), words(pass),
        arms(pass, words, isCuda) {}

  Portability run() && {
    for (const Word &word : words.all())
      if (word.directive == "include" && word.text == "#" && arms.isCompiled(word.arm))
        readInclude(word);
    for (clang::Decl *declaration : pass.declarations)
      declared.TraverseDecl(declaration);
    for (const clang::CallExpr *call : declared.narrowCalls)
      narrowCalls[words.spelledAt(call->getCallee()->getExprLoc())] = call;
    for (const clang::FunctionDecl *function : declared.kernels) {
      kernel = function->getNameAsString();
      pending = {bodyOf(*function)};
      while (!pending.empty())
        read(pending.pop_back_val());
    }
    return std::move(result);
  }

private:
  llvm::ArrayRef<Word> bodyOf(const clang::FunctionDecl &function) const {
    return function.getBody() ? words.in(function.getBody()->getSourceRange())
                              : llvm::ArrayRef<Word>();
  }
  llvm::ArrayRef<Word> after(const Word &word) const {
    return words.all().drop_front(&word - words.all().data() + 1);
  }

  Unportable &add(Kind kind, const Word &at, llvm::StringRef name, llvm::StringRef replacement) {
    return result.unportable.emplace_back(kind, placeOf(*pass.context, at.location), name.str(),
                                          replacement.str(), kernel, Place(),
                                          arms.switchOf(at.arm).str());
  }

  void readInclude(const Word &hash) {
    const llvm::ArrayRef<Word> line = after(hash).drop_front().take_while(
        [](const Word &word) { return word.directive == "include" && word.text != "#"; });
    if (line.empty())
      return;
    const llvm::StringRef header =
        llvm::StringRef(line.front().text.begin(),
                        line.back().text.end() - line.front().text.begin())
            .trim("<>\"");
    const Library *library = libraryOf(header);
    // rocThrust and libhipcxx keep the names.
    if (library && isCuda)
      result.libraries.push_back({library->name.str(), library->counterpart.str(),
                                  placeOf(*pass.context, line.front().location)});
    if (const llvm::StringRef replacement = replacementOfHeader(header); !replacement.empty())
      add(Kind::Header, line.front(), header, replacement);
  }

  /// `code` is a function's body or a macro's.
  void read(llvm::ArrayRef<Word> code) {
    if (code.empty() || !seen.insert(code.data()).second)
      return;
    llvm::SmallDenseSet<unsigned, 4> armsMet{code.front().arm};
    // A fragment of `wmma` is named at every step, and one rewrite replaces them all.
    bool namesMatrices = false;
    for (const Word &word : code) {
      if (armsMet.insert(word.arm).second && arms.isLostByArchitecture(word.arm))
        readLostArm(word.arm, code);
      if (!arms.isCompiled(word.arm) || (!word.directive.empty() && word.directive != "define"))
        continue;
      if (word.text == "<<<")
        add(Kind::DeviceLaunch, word, "", "a second launch from the host");
      else if (declared.groupNamespaces.contains(word.text))
        readGroupFunction(after(word));
      else if (word.isIdentifier && !follow(word.text) &&
               (word.text != "wmma" || !std::exchange(namesMatrices, true)))
        readName(word);
    }
  }

  /// Returns whether `name` is the user's.
  bool follow(llvm::StringRef name) {
    bool isDefined = words.isDefinedIn(name, [&](unsigned arm) { return arms.isCompiled(arm); });
    for (const std::vector<Word> &definition : words.definitionsOf(name))
      if (const Word *first =
              definition.empty() ? nullptr : words.spelledAt(definition[0].location))
        pending.emplace_back(first, definition.size());
    if (const auto alike = declared.functions.find(name); alike != declared.functions.end()) {
      isDefined = true;
      for (const clang::FunctionDecl *function : alike->second)
        pending.push_back(bodyOf(*function));
    }
    return isDefined;
  }

  /// `rest` follows the name of the cooperative groups' namespace.
  void readGroupFunction(llvm::ArrayRef<Word> rest) {
    if (rest.size() < 2 || rest[0].text != "::")
      return;
    const std::string name = "cooperative_groups::" + rest[1].text.str();
    if (const llvm::StringRef replacement = replacementOfName(name, isCuda); !replacement.empty())
      add(Kind::Name, rest[1], name, replacement);
  }

  /// The tree lacks a call in an arm that only HIP takes, so its mask is judged by its spelling.
  bool isHiddenWithNarrowMask(const Word &name) const {
    const llvm::ArrayRef<Word> rest = after(name);
    if (!name.isHidden || rest.size() < 3 || rest[0].text != "(" || rest[2].text != ",")
      return false;
    const llvm::ArrayRef<std::vector<Word>> definitions = words.definitionsOf(rest[1].text);
    const Word &mask =
        definitions.size() == 1 && definitions[0].size() == 1 ? definitions[0][0] : rest[1];
    uint32_t value = 0;
    return !mask.text.rtrim("uU").getAsInteger(0, value) ||
           declared.areVariablesNarrow.lookup(mask.text);
  }

  void readName(const Word &word) {
    static const NameSet Assembly("asm __asm __asm__");
    static const NameSet Masked("__{shfl,shfl_up,shfl_down,shfl_xor,ballot,any,all,match_any,"
                                "match_all}_sync");
    if (Assembly.contains(word.text)) {
      const std::string text = assemblyAfter(after(word));
      if (const llvm::StringRef replacement = replacementOfAssembly(text); !replacement.empty())
        add(Kind::Assembly, word, llvm::getToken(text, " ;\\").first, replacement);
    } else if (const clang::CallExpr *call = narrowCalls.lookup(&word);
               Masked.contains(word.text) && (call || isHiddenWithNarrowMask(word))) {
      add(Kind::NarrowMask, word, word.text, "a mask of 64 bits").cause =
          call ? definitionOfMask(*call) : Place();
    } else if (const llvm::StringRef replacement = replacementOfName(word.text, isCuda);
               !replacement.empty()) {
      add(Kind::Name, word, word.text, replacement);
    }
  }

  Place definitionOfMask(const clang::CallExpr &call) const {
    const clang::Expr *mask = call.getArg(0)->IgnoreParenImpCasts();
    if (const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(mask))
      return placeOf(*pass.context, name->getDecl()->getLocation());
    const Word *literal = words.spelledAt(mask->getExprLoc());
    return literal && literal->directive == "define" ? placeOf(*pass.context, literal->location)
                                                     : Place();
  }

  /// The words of `code` that are in `arm` itself, or in an `#if` inside it.
  std::vector<Word> codeIn(unsigned arm, llvm::ArrayRef<Word> code) const {
    std::vector<Word> inside;
    llvm::copy_if(code, std::back_inserter(inside), [&](const Word &word) {
      return (word.directive.empty() || word.directive == "error") &&
             words.isWherever(Word{.arm = arm}, word);
    });
    return inside;
  }

  void readLostArm(unsigned arm, llvm::ArrayRef<Word> code) {
    static const NameSet GivesUp("assert static_assert printf abort __trap error throw");
    const std::vector<Word> lost = codeIn(arm, code);
    std::vector<Word> taken;
    for (const unsigned other : arms.alternativesTo(arm))
      if (arms.isCompiled(other))
        taken = codeIn(other, code);
    const llvm::ArrayRef<Word> test = words.allArms()[arm].directive;
    const Word &macro =
        *llvm::find_if(test, [](auto &word) { return word.text == "__CUDA_ARCH__"; });
    const auto countCode = [&](llvm::ArrayRef<Word> part) {
      return llvm::count_if(part, [](const Word &word) { return word.directive.empty(); });
    };
    // All but the braces.
    const bool isWholeBody = countCode(lost) + countCode(taken) + 2 == countCode(code);
    const bool stores = std::ranges::adjacent_find(lost, [](const Word &left, const Word &right) {
                          return left.text == "]" && right.text.ends_with("=") &&
                                 !llvm::is_contained({"==", "!=", "<=", ">="}, right.text);
                        }) != lost.end();
    const bool returns = llvm::any_of(lost, [](const Word &word) { return word.text == "return"; });
    const bool onlyHints = llvm::all_of(lost, [&](const Word &word) {
      return !word.isIdentifier || !replacementOfName(word.text, isCuda).empty();
    });
    const bool givesUp =
        taken.empty() || GivesUp.contains(taken.front().text) || taken.front().directive == "error";
    if (givesUp && !onlyHints && (isWholeBody || !taken.empty() || (stores && !returns)))
      add(Kind::DroppedArm, macro, "", "a test that also has defined(__HIP_DEVICE_COMPILE__)");
    else if (!taken.empty() && llvm::none_of(test, [](const Word &word) {
               return word.text.starts_with(">") || word.text.starts_with("<");
             }))
      add(Kind::HostArm, macro, "", "a test that also has defined(__HIP_DEVICE_COMPILE__)");
  }

  const ParsedPass &pass;
  const bool isCuda;
  const Words words;
  const TargetArms arms;
  Declared declared;
  llvm::DenseMap<const Word *, const clang::CallExpr *> narrowCalls;
  llvm::SmallVector<llvm::ArrayRef<Word>> pending;
  llvm::DenseSet<const Word *> seen;
  std::string kernel;
  Portability result;
};

} // namespace

Portability portabilityOf(const ParsedFile &parsed) {
  return parsed.target.vendor == Target::Vendor::Nvidia || isLooseFragment(parsed.host)
             ? Portability()
             : Scan(parsed).run();
}

} // namespace dcu
