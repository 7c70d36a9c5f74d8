#pragma once

#include "analysis/frontend/evaluate/models/HostFamily.h"

namespace dcu {

/// The HIP and CUDA runtimes but for launches, by their `runtimeName`. Calls succeed.
class RuntimeCalls : public HostFamily {
public:
  using HostFamily::HostFamily;

  /// Returns false if there is no model of `name`.
  bool call(const Call &call, llvm::StringRef name);
  /// What any function of the runtime returns.
  Value statusOf(const Call &call, llvm::StringRef name);
  /// A `hipDeviceProp_t`, which `call` yields.
  Value propertiesAs(clang::QualType type, const Call &call);
  /// Undefined unless `name` is that of a property or attribute that sizes launches.
  Value property(llvm::StringRef name);
  bool asksForWaveSize() const { return hasAskedForWaveSize; }

  /// How a copy or a fill is spelled.
  struct TransferForm {
    bool isFill = false;
    bool isAsync = false;
    /// Its first arguments are where to, where from or what, and how many bytes.
    bool isLinear = false;
    /// The direction that its name gives.
    std::optional<Transfer::Direction> direction;
    /// Where the source is among the arguments of a copy that is not linear; 0 if it has no
    /// pointer.
    unsigned source = 0;
    /// It has a pitch after each pointer, and a width and a height.
    bool hasRows = false;
    /// Which of its first two arguments is a variable on the device.
    std::optional<unsigned> symbol;
  };

private:
  template <Buffer::Kind Kind> void allocateMemory(const Call &call);
  void allocatePitched(const Call &call);
  void allocateVolume(const Call &call);
  void createObject(const Call &call);
  /// A texture or a surface.
  void createView(const Call &call);
  void releaseArray(const Call &call);
  void registerHostMemory(const Call &call);
  void unregisterHostMemory(const Call &call);
  void mapHostMemory(const Call &call);
  void getSymbolAddress(const Call &call);
  void setDevice(const Call &call);
  void release(const Call &call);
  void releaseInOrder(const Call &call);
  void createStream(const Call &call);
  void destroyStream(const Call &call);
  void destroy(const Call &call);
  void createEvent(const Call &call);
  void order(const Call &call, HostEvent::Kind kind);
  void transfer(const Call &call, const TransferForm &form);
  /// Null unless the argument names a variable on the device, of a known size.
  const Buffer *symbolAt(const Call &call, unsigned position);
  Transfer::End transferEnd(const Call &call, size_t position);
  /// These are null if the call does not tell.
  const Transfer *byRows(const Call &call, Transfer transfer);
  const Transfer *withSymbol(const Call &call, unsigned position);
  void getProperties(const Call &call);
  void getAttribute(const Call &call);
  void getBlockSize(const Call &call);
  void getActiveBlocks(const Call &call);

  llvm::StringMap<Value> deviceProperties;
  bool hasAskedForWaveSize = false;
};

} // namespace dcu
