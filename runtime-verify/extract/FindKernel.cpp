#include "runtime-verify/extract/FindKernel.h"

#include "analysis/frontend/parse/KernelKey.h"
#include "analysis/frontend/parse/Parse.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dcu {
namespace {

using namespace clang;

/// The function with this key in `declaration`: a plain one, an instantiation or a bare template.
const FunctionDecl *findIn(const Decl &declaration, llvm::StringRef key) {
  llvm::SmallVector<const Decl *> members;
  if (const auto *function = dyn_cast<FunctionDecl>(&declaration)) {
    const bool runsOnDevice =
        function->hasAttr<CUDAGlobalAttr>() || function->hasAttr<CUDADeviceAttr>();
    const bool matches =
        runsOnDevice && (kernelKey(*function) == key ||
                         (function->isExternC() && function->getNameAsString() == key));
    return matches ? function->getDefinition() : nullptr;
  }
  if (const auto *function = dyn_cast<FunctionTemplateDecl>(&declaration))
    llvm::append_range(members, function->specializations());
  else if (const auto *record = dyn_cast<ClassTemplateDecl>(&declaration))
    llvm::append_range(members, record->specializations());
  else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(declaration))
    llvm::append_range(members, cast<DeclContext>(declaration).decls());
  if (const auto *generic = dyn_cast<RedeclarableTemplateDecl>(&declaration))
    members.push_back(generic->getTemplatedDecl());
  for (const Decl *member : members)
    if (const FunctionDecl *kernel = findIn(*member, key))
      return kernel;
  return nullptr;
}

/// A template's first instantiation, or else the template.
const FunctionDecl *instantiated(const FunctionDecl *kernel) {
  if (const FunctionTemplateDecl *generic = kernel->getDescribedFunctionTemplate())
    for (const FunctionDecl *instance : generic->specializations())
      if (instance->isTemplateInstantiation() && instance->getDefinition())
        return instance->getDefinition();
  return kernel;
}

} // namespace

const FunctionDecl *findKernel(const ParsedPass &pass, llvm::StringRef key) {
  for (const Decl *declaration : pass.declarations)
    if (const FunctionDecl *kernel = findIn(*declaration, key))
      return instantiated(kernel);
  return nullptr;
}

MadeUpInstances madeUpInstances(const FunctionDecl &kernel) {
  const FunctionTemplateDecl *generic = kernel.getDescribedFunctionTemplate();
  if (!generic || kernel.getDeclContext()->isDependentContext())
    return {};
  MadeUpInstances made;
  std::vector<std::string> arguments;
  for (const NamedDecl *parameter : *generic->getTemplateParameters()) {
    const auto *type = dyn_cast<TemplateTypeParmDecl>(parameter);
    const auto *value = dyn_cast<NonTypeTemplateParmDecl>(parameter);
    if ((type && type->hasDefaultArgument()) || (value && value->hasDefaultArgument()))
      break;
    if (parameter->isParameterPack() || !(type || (value && value->getType()->isIntegerType())))
      return {};
    arguments.emplace_back(type ? "float" : value->getType()->isBooleanType() ? "true" : "4");
    if (value)
      made.guesses.push_back(value->getNameAsString());
  }
  PrintingPolicy policy = kernel.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string name;
  llvm::raw_string_ostream out(name);
  kernel.printQualifiedName(out, policy);
  const auto add = [&](llvm::ArrayRef<std::string> chosen) {
    if (std::string text = name + "<" + llvm::join(chosen, ", ") + ">";
        !llvm::is_contained(made.names, text))
      made.names.push_back(std::move(text));
  };
  add(arguments);
  for (std::string &argument : arguments)
    if (argument == "float") {
      const llvm::SaveAndRestore<std::string> asIndex(argument, "int");
      add(arguments);
    }
  std::ranges::replace(arguments, std::string("float"), std::string("int"));
  add(arguments);
  std::ranges::replace(arguments, std::string("int"), std::string("unsigned"));
  add(arguments);
  return made;
}

} // namespace dcu
