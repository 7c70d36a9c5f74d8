#include "analysis/frontend/evaluate/KernelList.h"

#include "analysis/frontend/parse/CompiledOut.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

#include <map>

namespace dcu {
namespace {

KernelVerdict entryFor(const ParsedFile &parsed, const clang::FunctionDecl &kernel) {
  const clang::ASTContext &context = kernel.getASTContext();
  const clang::FunctionDecl *pattern = kernel.getTemplateInstantiationPattern();
  const clang::FunctionDecl &written = pattern ? *pattern : kernel;
  const clang::FunctionTemplateDecl *generic = written.getDescribedFunctionTemplate();
  const Place name = placeOf(context, kernel.getLocation());
  const Place start = placeOf(context, generic ? generic->getBeginLoc() : written.getBeginLoc());
  const ParsedPass &pass = &context == parsed.host.context ? parsed.host : *parsed.device;
  return {.name = kernel.getNameAsString(),
          .place = name,
          .firstLine = start.file == name.file ? std::min(start.line, name.line) : name.line,
          .isCompiledOut =
              written.getBody() && hasCompiledOutCode(pass, written.getBody()->getSourceRange())};
}

} // namespace

std::vector<KernelVerdict> listKernels(const ParsedFile &parsed,
                                       llvm::ArrayRef<const clang::FunctionDecl *> definitions) {
  std::map<Place, KernelVerdict> kernels;
  for (const clang::FunctionDecl *definition : definitions)
    if (const Place place = placeOf(definition->getASTContext(), definition->getLocation());
        !kernels.contains(place))
      kernels[place] = entryFor(parsed, *definition);
  const ParsedPass &pass = parsed.device ? *parsed.device : parsed.host;
  for (const Place &start : parsed.lostKernels) {
    KernelVerdict kernel = kernelAt(pass, start);
    kernel.add(AccessVerdict{
        start, Bounds::Undecided, {Reason::DidNotCompile, start, "the kernel did not compile"}});
    kernels.try_emplace(kernel.place, kernel);
  }
  for (const KernelVerdict &kernel : compiledOutKernels(pass))
    kernels.try_emplace(kernel.place, kernel);
  const auto entries = llvm::make_second_range(kernels);
  return {entries.begin(), entries.end()};
}

} // namespace dcu
