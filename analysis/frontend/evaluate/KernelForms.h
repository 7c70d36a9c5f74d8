#pragma once

#include "analysis/frontend/evaluate/source/SourceIndex.h"

#include <map>

namespace dcu {

/// A kernel that can be evaluated: a function, an instantiation, or a template itself.
struct KernelForm {
  const clang::FunctionDecl *definition;
  SourceIndex *index;
  const Place *place;

  llvm::StringRef name() const;
  /// The template that it is made from; else itself.
  KernelForm pattern() const;
};

/// The kernels that a file defines, by their `kernelKey`.
class KernelForms {
public:
  /// A later pass replaces the kernels of an earlier one.
  void collect(SourceIndex &index);

  auto begin() const { return forms.begin(); }
  auto end() const { return forms.end(); }
  /// Null if there is none.
  const KernelForm *find(const std::string &key) const;
  const KernelForm *firstAt(const Place &place) const;
  std::vector<KernelForm> named(llvm::StringRef name) const;
  /// The keys of the `extern "C"` kernels, which a program may load from a module by name.
  const std::map<std::string, std::string> &keysByPlainName() const { return plainNames; }

private:
  llvm::MapVector<std::string, KernelForm, std::map<std::string, unsigned>> forms;
  std::map<std::string, std::string> plainNames;
};

} // namespace dcu
