#include "analysis/frontend/evaluate/StandIn.h"

#include "analysis/frontend/evaluate/memory/Arguments.h"
#include "analysis/frontend/evaluate/source/DependentNames.h"
#include "analysis/frontend/evaluate/source/Types.h"
#include "analysis/frontend/parse/KernelKey.h"
#include "analysis/model/Arena.h"

#include "clang/AST/DeclTemplate.h"

namespace dcu {
namespace {

constexpr int64_t TypicalBlockSize = 256;

void forgetBuffers(Argument &argument) {
  if (const Buffer *buffer = argument.buffer) {
    argument.buffer = Arena::keep(Buffer{.name = buffer->name});
    argument.number = {0};
    argument.elementBytes = 0;
  }
  llvm::for_each(argument.fields, forgetBuffers);
}

std::vector<Expr> templateNumbersOf(const clang::FunctionDecl &form) {
  std::vector<Expr> numbers;
  if (const clang::TemplateArgumentList *given = form.getTemplateSpecializationArgs())
    for (const clang::TemplateArgument &argument : given->asArray())
      numbers.push_back(argument.getKind() == clang::TemplateArgument::Integral
                            ? Expr(argument.getAsIntegral().getExtValue())
                            : Expr());
  return numbers;
}

} // namespace

Launch *standInFor(const clang::FunctionDecl &kernel) {
  Launch launch{.kernelName = kernel.getNameAsString(),
                .kernelKey = kernelKey(kernel),
                .sharedBytes = makeUnknown(originHere(Reason::NoLaunch)),
                .condition = 1};
  for (unsigned axis = 0; axis < 3; ++axis) {
    const auto size = [&](const std::string &variable, int64_t limit, int64_t typical) {
      return Quantity{makeSymbol({.kind = Symbol::Kind::Input,
                                  .name = variable + "." + "xyz"[axis],
                                  .range = {1, limit},
                                  .typical = axis == 0 ? typical : 1})};
    };
    launch.grid[axis] = size("gridDim", LargestInput, 4);
    launch.block[axis] = size("blockDim", 1024, TypicalBlockSize);
  }
  const clang::ASTContext &context = kernel.getASTContext();
  for (const clang::ParmVarDecl *parameter : kernel.parameters()) {
    const std::string name = nameOf(*parameter).str();
    const clang::QualType type = evaluatedTypeOf(*parameter);
    launch.arguments.push_back(toArgument(context, freshValue(context, type, Supply::input(name)),
                                          type, name, [](const Location &) { return Value{}; }));
  }
  return Arena::keep(std::move(launch));
}

Launch *launchOfTemplate(const Launch &launch, const clang::FunctionDecl &form) {
  Launch open = launch;
  if (!form.isDependentContext())
    open.templateNumbers = templateNumbersOf(form);
  open.guess = originAt(launch.site, Reason::NotInstantiated, launch.kernelName);
  open.sharedBytes = makeUnknown(open.guess);
  llvm::for_each(open.arguments, forgetBuffers);
  return Arena::keep(std::move(open));
}

} // namespace dcu
