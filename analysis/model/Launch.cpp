#include "analysis/model/Launch.h"

#include "llvm/ADT/STLExtras.h"

namespace dcu {
namespace {

void visitTree(const Argument &argument, const std::string &name,
               llvm::function_ref<void(const Argument &, const std::string &)> visit) {
  visit(argument, name);
  for (const Argument &field : argument.fields)
    visitTree(field, name + "." + field.name, visit);
}

} // namespace

void Launch::forEachArgument(
    llvm::function_ref<void(const Argument &, const std::string &)> visit) const {
  for (const Argument &argument : llvm::concat<const Argument>(arguments, constants))
    visitTree(argument, argument.name, visit);
}

std::string Launch::key() const {
  std::string key = kernelKey;
  for (const Site *step : chainOf(site))
    key += "@" + std::to_string(step->place->line) + ":" + std::to_string(step->place->column);
  return key;
}

} // namespace dcu
