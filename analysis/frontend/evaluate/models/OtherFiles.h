#pragma once

#include "analysis/frontend/evaluate/host/Crossing.h"
#include "analysis/frontend/evaluate/models/HostFamily.h"
#include "analysis/frontend/evaluate/models/OpaqueCalls.h"
#include "analysis/model/Summary.h"

namespace dcu {

/// Calls of the user's host functions that another file defines. Each is recorded for that file,
/// and has the effects that its summary gives.
class OtherFiles : public HostFamily {
public:
  OtherFiles(const Tools &tools, HostRecorder &recorder, HostMemory &memory, CallModels &models,
             const Imports &imports)
      : HostFamily(tools, recorder), hostMemory(memory), crossing(tools.machine, memory),
        opaque(tools, models), imports(imports) {}

  Value call(const Call &call);
  /// The object that `constructor` makes from any arguments, if its summary says.
  Result anyObjectFrom(const clang::CXXConstructorDecl &constructor);

private:
  bool isTimer(const std::string &key) const;
  Value readTimer(const Call &call, Value result, size_t firstEvent);
  std::optional<Outcome> outcomeOf(const std::string &key);
  /// `object` after `writes`. Where one is not known, it has what `fallback` has.
  Value afterWrites(Value object, const Value &fallback, clang::QualType type,
                    llvm::ArrayRef<unsigned> path, const Argument &written);

  HostMemory &hostMemory;
  Crossing crossing;
  OpaqueCalls opaque;
  const Imports &imports;
  /// For each variable that is used as a timer, the function that starts it and its last reading.
  llvm::DenseMap<const clang::Decl *, std::pair<const clang::FunctionDecl *, int>> timers;
};

} // namespace dcu
