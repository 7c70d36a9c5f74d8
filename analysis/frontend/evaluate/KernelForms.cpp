#include "analysis/frontend/evaluate/KernelForms.h"

#include "analysis/frontend/evaluate/source/Types.h"
#include "analysis/frontend/parse/KernelKey.h"

namespace dcu {

llvm::StringRef KernelForm::name() const { return nameOf(*definition); }

KernelForm KernelForm::pattern() const {
  const clang::FunctionDecl *generic = definition->getTemplateInstantiationPattern();
  return {generic ? generic : definition, index, place};
}

void KernelForms::collect(SourceIndex &index) {
  for (const clang::FunctionDecl *function : index.functions())
    if (isKernel(*function) && !function->isInvalidDecl())
      forms[kernelKey(*function)] = {function, &index, index.placeOf(function->getLocation())};
  for (const auto &[key, form] : forms)
    if (form.definition->isExternC())
      plainNames[form.name().str()] = key;
}

const KernelForm *KernelForms::find(const std::string &key) const {
  const auto found = forms.find(key);
  return found == forms.end() ? nullptr : &found->second;
}

const KernelForm *KernelForms::firstAt(const Place &place) const {
  for (const auto &[key, form] : forms)
    if (*form.place == place)
      return &form;
  return nullptr;
}

std::vector<KernelForm> KernelForms::named(llvm::StringRef name) const {
  std::vector<KernelForm> found;
  for (const auto &[key, form] : forms)
    if (form.name() == name)
      found.push_back(form);
  return found;
}

} // namespace dcu
