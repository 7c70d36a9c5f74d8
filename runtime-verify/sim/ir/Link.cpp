#include "runtime-verify/sim/ir/Link.h"

#include "runtime-verify/sim/ir/Names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

namespace dcu::sim {
namespace {

/// Keeps the library's definitions from clashing with the user's.
constexpr llvm::StringLiteral LibraryScope = "dcu_sim";

struct Definition {
  llvm::Function *function;
  std::string parameters;
};

std::string qualified(llvm::StringRef scope, llvm::StringRef base) {
  if (!scope.consume_front(LibraryScope) && scope == "std")
    scope = "";
  scope.consume_front("::");
  return (scope + "::" + base).str();
}

/// What IR does not say about a list of parameters.
struct Flavour {
  /// The parameters name no class, so their machine types say all but the sign.
  bool isPlain = true;
  bool isUnsigned = false;
};

Flavour flavourOf(llvm::StringRef parameters) {
  static constexpr llvm::StringLiteral Keywords[] = {"bool",   "char",     "const", "double",
                                                     "float",  "int",      "long",  "short",
                                                     "signed", "unsigned", "void",  "volatile"};
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(parameters, words, "(), *&");
  return {
      llvm::all_of(words, [](llvm::StringRef word) { return llvm::is_contained(Keywords, word); }),
      parameters.starts_with("(unsigned")};
}

const Definition *choose(llvm::ArrayRef<Definition> overloads, const llvm::Function &declaration,
                         llvm::StringRef parameters) {
  const Flavour wanted = flavourOf(parameters);
  const Definition *best = nullptr;
  for (const Definition &overload : overloads) {
    if (overload.function->getFunctionType() != declaration.getFunctionType())
      continue;
    if (overload.parameters == parameters)
      return &overload;
    const Flavour offered = flavourOf(overload.parameters);
    if (wanted.isPlain && offered.isPlain && (!best || offered.isUnsigned == wanted.isUnsigned))
      best = &overload;
  }
  return best;
}

/// Drops an ending that picks an atomic's scope or a rounding mode.
llvm::StringRef generalName(llvm::StringRef base) {
  const auto [stem, ending] = base.rsplit('_');
  return llvm::is_contained({"block", "system", "rn", "rz", "ru", "rd"}, ending) ? stem : base;
}

} // namespace

llvm::Error linkDefinitions(llvm::Module &module, std::unique_ptr<llvm::Module> library) {
  llvm::StringMap<std::vector<Definition>> definitions;
  for (llvm::Function &function : *library)
    if (!function.isDeclaration() && function.getName().contains(LibraryScope) &&
        function.hasExternalLinkage()) {
      FunctionName name = demangleFunction(function.getName());
      definitions[qualified(name.scope, name.base)].push_back(
          {&function, std::move(name.parameters)});
    }

  for (llvm::Function *declaration : llvm::to_vector(llvm::make_pointer_range(module))) {
    if (!declaration->isDeclaration() || declaration->isIntrinsic())
      continue;
    const FunctionName name = demangleFunction(declaration->getName());
    const Definition *definition = nullptr;
    for (const llvm::StringRef base : {llvm::StringRef(name.base), generalName(name.base)})
      if (!definition)
        definition =
            choose(definitions[qualified(name.scope, base)], *declaration, name.parameters);
    if (definition)
      declaration->replaceAllUsesWith(
          module
              .getOrInsertFunction(definition->function->getName(), declaration->getFunctionType())
              .getCallee());
  }

  if (llvm::NamedMDNode *flags = library->getModuleFlagsMetadata())
    flags->eraseFromParent();
  library->setDataLayout(module.getDataLayout());
  if (llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded))
    return llvm::createStringError("the device definitions could not be linked to the kernel");
  return llvm::Error::success();
}

} // namespace dcu::sim
