#pragma once

// Objects and the pointers to them. Variables live in the machine's `State` and are the same on
// both sides. What a buffer holds is left to a subclass: the host follows it, and a kernel records
// each access to it.

#include "analysis/frontend/evaluate/Effects.h"
#include "analysis/frontend/evaluate/Machine.h"

namespace dcu {

class Memory : protected Part {
public:
  Memory(Machine &machine, Effects &effects) : Part(machine), effects(effects) {}
  virtual ~Memory() = default;

  Value newVariable(const Value &value, llvm::StringRef name = {}, clang::QualType type = {});
  Value newStatic(const Value &value, llvm::StringRef name);
  /// See `Location::isForeign`.
  Value newForeignObject(clang::QualType type, const Origin *origin);

  Value load(const Value &address, clang::QualType type, const clang::Expr &at);
  void store(const Value &address, const Value &value, clang::QualType type, const clang::Expr &at);
  /// Makes what `pointer` points to unknown.
  void forget(const Value &pointer, const Origin *origin);
  /// The operand's value, loaded if it is passed by reference.
  Value valueOf(const Call::Operand &operand);
  /// `value` as `call` yields it: a call that returns a reference yields an address.
  Value resultOf(const Call &call, const Value &value);

  Value fieldAddress(const Value &object, const clang::FieldDecl &field, const clang::Expr &at);
  Value advance(const Value &pointer, const Value &count, clang::QualType element);
  Value decay(const Value &array, clang::QualType type);
  Value reinterpret(const Value &pointer, clang::QualType from, clang::QualType to);
  /// A pointer to the same bytes as `pointer`, which is the address of a variable or a part of one,
  /// for use as another type than its own `type`.
  virtual Value viewBytesOf(const Value &pointer, clang::QualType type);

  /// A value of `type` that the program's data decides, such as a count of lines in a file.
  virtual Value fromData(clang::QualType type, const Origin *origin, Expr dependency = {}) {
    return machine.unknownOf(type, origin, dependency);
  }
  virtual void forgetBuffer(const Buffer &buffer, const Origin *origin) = 0;
  /// All the elements of a buffer, and those of a new one. Only the host follows them.
  virtual Value heldIn(const Buffer &) { return {}; }
  virtual Value addressOfContents(const Buffer &) { return {}; }
  virtual void fillBuffer(const Buffer &, const Value & /*elements*/) {}
  /// A kernel reaches managed memory without being given it: by name, or through other memory.
  virtual void forgetManaged(const Origin *) {}

protected:
  /// The size of the `element` that `pointer` points to, which tells more in a template.
  std::optional<int64_t> sizeAt(const Value &pointer, clang::QualType element) const;
  virtual Value loadFromBuffer(const Value &pointer, clang::QualType type,
                               const clang::Expr &at) = 0;
  virtual void storeToBuffer(const Value &pointer, const Value &value, clang::QualType type,
                             const clang::Expr &at) = 0;
  virtual Value fieldInBuffer(const Value &pointer, const clang::FieldDecl &field,
                              const clang::Expr &at) = 0;
  /// What `part` of a variable holds, if that is not known but is the program's data.
  virtual std::optional<Value> dataAt(const Location & /*part*/, clang::QualType,
                                      const clang::Expr &) {
    return std::nullopt;
  }

private:
  /// The host follows what one buffer holds, but not what either of two does.
  bool isFollowed(const Value &pointer) const {
    return pointer.pointsIntoBuffer() && (machine.onDevice || !pointer.buffer->choice);
  }
  /// What a read at `at` gives where only `known` is there, or points there.
  Value unknownRead(const Value &known, Reason reason, clang::QualType type, const clang::Expr &at);

  Effects &effects;
  /// By call and source text, so that a second read gives the same until something is written.
  llvm::DenseMap<std::pair<const Site *, llvm::StringRef>, Expr> lostFields;
};

} // namespace dcu
