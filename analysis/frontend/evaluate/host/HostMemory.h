#pragma once

#include "analysis/frontend/evaluate/host/HostRecorder.h"
#include "analysis/frontend/evaluate/memory/Memory.h"

namespace dcu {

/// The host follows what it puts in the buffers that it can reach, as it does for variables.
class HostMemory : public Memory {
public:
  HostMemory(Machine &machine, HostRecorder &recorder)
      : Memory(machine, recorder), recorder(recorder) {}

  /// These reach what `pointer` points to without the program doing so.
  Value peek(const Value &pointer, clang::QualType type);
  void poke(const Value &pointer, const Value &value);

  Value fromData(clang::QualType type, const Origin *origin, Expr dependency) override;
  void forgetBuffer(const Buffer &buffer, const Origin *origin) override;
  Value heldIn(const Buffer &buffer) override { return state.cell(contentsOf(buffer).cell); }
  Value addressOfContents(const Buffer &buffer) override {
    return Value::address(&contentsOf(buffer));
  }
  void fillBuffer(const Buffer &buffer, const Value &elements) override {
    newContents(buffer, elements);
  }
  void forgetManaged(const Origin *origin) override;

private:
  Value loadFromBuffer(const Value &pointer, clang::QualType type, const clang::Expr &at) override;
  void storeToBuffer(const Value &pointer, const Value &value, clang::QualType type,
                     const clang::Expr &at) override;
  Value fieldInBuffer(const Value &pointer, const clang::FieldDecl &field,
                      const clang::Expr &at) override;
  /// Where the host's view of a buffer's contents is kept.
  const Location &contentsOf(const Buffer &buffer);
  const Location &newContents(const Buffer &buffer, const Value &value);
  const Location &locationOf(const Value &pointer);
  /// Returns false, and notes the access, if the host cannot reach this memory.
  bool isReachable(const Buffer &buffer, bool isWrite, const clang::Expr &at);
  /// Contents are kept by offset, which says nothing of numbers of another size that overlap.
  void noteWidth(const Buffer &buffer, clang::QualType type);

  HostRecorder &recorder;
  llvm::DenseMap<const Buffer *, const Location *> contents;
  llvm::DenseMap<const Buffer *, int64_t> widths;
  /// Those with `contents`.
  std::vector<const Buffer *> managed;
};

/// The address of a host variable as the runtime and kernels see it: in a buffer of its own.
Value pointerTo(const Location &location);

} // namespace dcu
