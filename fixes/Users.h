#pragma once

// Who else depends on the code that a fix changes.

#include "analysis/model/Finding.h"
#include "analysis/model/Launch.h"
#include "fixes/Syntax.h"

namespace dcu {

/// The trees of the file that is analysed.
struct Trees {
  const Syntax &host;
  /// The same as `host` in a file that needs no device pass.
  const Syntax &device;
  bool hasLostLaunches = false;
};

/// The definitions of the kernel that `run` is of: one for each instantiation of a template.
std::vector<const clang::FunctionDecl *> definitionsOf(const Syntax &syntax, const KernelRun &run);

/// Whether `launch` is made at `place`, or by way of a call there.
bool isMadeAt(const Launch &launch, const Place &place);

/// Makes `fix` unsafe if code that only another configuration compiles names `declaration`.
void doubtHiddenUses(Fix &fix, const Syntax &syntax, const clang::NamedDecl &declaration);

/// Makes `fix` unsafe if the file may launch the kernel in other ways than `launches`.
void doubtOtherLaunches(Fix &fix, const Trees &trees, llvm::ArrayRef<const Launch *> launches);

/// Records in `fix` the names by which other files can reach `function`.
void expose(Fix &fix, const Syntax &syntax, const clang::FunctionDecl &function);

/// Whether other files can include `declaration`.
bool isInHeader(const Syntax &syntax, const clang::Decl &declaration);

} // namespace dcu
