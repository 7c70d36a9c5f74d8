#pragma once

#include "analysis/frontend/evaluate/host/HostMemory.h"
#include "analysis/frontend/evaluate/models/CallModels.h"

namespace dcu {

/// A family of models that allocate, or put events on the host's timeline.
class HostFamily : public ModelFamily {
public:
  HostFamily(const Tools &tools, HostRecorder &recorder) : ModelFamily(tools), recorder(recorder) {}

protected:
  /// The address of `buffer`, which `call` makes.
  Value allocated(const Call &call, Buffer buffer);
  /// `call` frees its first argument.
  void noteRelease(const Call &call, HostEvent::Kind kind);
  /// Makes a buffer, and stores its address through the first argument.
  const Buffer *allocate(const Call &call, Buffer::Kind kind, const Value &bytes);

  /// A function of the host's own library reads or writes what `operand` points to.
  void touchOnHost(const Call &call, const Call::Operand &operand, bool isWrite);

  HostRecorder &recorder;
};

/// The type that a pointer argument points to as the user wrote it, before casts to `void`.
clang::QualType writtenPointee(const Call::Operand &operand);
bool isStream(clang::QualType type);
/// Only code that the preprocessor leaves out names its stream, so this build is meant to do
/// without.
bool hasStreamForOtherBuilds(const SourceIndex &index, const clang::FunctionDecl &function);
Handle handleOf(const Value &value);

} // namespace dcu
