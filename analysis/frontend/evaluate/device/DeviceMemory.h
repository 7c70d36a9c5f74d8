#pragma once

#include "analysis/frontend/evaluate/device/KernelRecorder.h"
#include "analysis/frontend/evaluate/memory/Memory.h"

#include <map>

namespace dcu {

/// A kernel records each access to a buffer, and does not follow what buffers hold.
class DeviceMemory : public Memory {
public:
  DeviceMemory(Machine &machine, KernelRecorder &recorder)
      : Memory(machine, recorder), recorder(recorder) {}

  void forgetBuffer(const Buffer &buffer, const Origin *origin) override;
  /// Notes the range of the integers in `variable`, if it is a constant table, and says whether it
  /// is.
  bool noteTable(const Buffer &buffer, const clang::VarDecl &variable);

  /// `buffer` is a variable of `type` that no thread can change.
  void noteContents(const Buffer &buffer, clang::QualType type, const Value &value) {
    contents[&buffer] = {type, value};
  }

private:
  Value loadFromBuffer(const Value &pointer, clang::QualType type, const clang::Expr &at) override;
  void storeToBuffer(const Value &pointer, const Value &value, clang::QualType type,
                     const clang::Expr &at) override;
  Value fieldInBuffer(const Value &pointer, const clang::FieldDecl &field,
                      const clang::Expr &at) override;
  Value viewBytesOf(const Value &pointer, clang::QualType type) override;
  std::optional<Value> dataAt(const Location &part, clang::QualType type,
                              const clang::Expr &at) override;
  /// The pointer of `type` that `at` loads, from a `place` that may depend on the thread.
  Value loadedPointer(clang::QualType type, const Origin *origin, Expr place,
                      const clang::Expr &at);

  KernelRecorder &recorder;
  /// The type of the elements of each constant table, and their range.
  llvm::DenseMap<const Buffer *, std::pair<clang::QualType, Interval>> tables;
  llvm::DenseMap<const Buffer *, std::pair<clang::QualType, Value>> contents;
  /// The variable that each view is of. A store through the view makes it unknown.
  llvm::DenseMap<const Buffer *, const Location *> viewed;
  /// So that a value that is tested and then used is one value. Bit-fields share their offset.
  llvm::DenseMap<const Buffer *, std::map<std::pair<unsigned, const clang::FieldDecl *>, Value>>
      loaded;
  /// The same for the tables in a kernel's arguments, by the way to the entry.
  std::map<std::pair<const Aggregate *, std::vector<const void *>>, Value> entries;
  /// Where the pointer to each buffer was loaded from, if threads may have different ones.
  llvm::DenseMap<const Buffer *, Expr> placesOfRows;
  /// The recorder's epoch, for which `loaded` holds.
  unsigned loadedEpoch = 0;
};

} // namespace dcu
