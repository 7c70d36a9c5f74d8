#pragma once

#include "analysis/frontend/evaluate/Machine.h"
#include "analysis/frontend/evaluate/source/Releases.h"
#include "analysis/model/Timeline.h"

namespace dcu {

/// Writes a timeline's `uses`: who reads, borrows and keeps each buffer.
class Custody : private Part {
public:
  Custody(Machine &machine, Timeline &timeline, Releases &releases)
      : Part(machine), timeline(timeline), releases(releases) {}

  /// `buffer` is made on this timeline.
  void noteMade(const Buffer &buffer) { made.insert(&buffer); }
  bool isMadeHere(const Buffer &buffer) const { return made.contains(&buffer); }
  /// Notes `kind` for each of the buffers that `value` leads to.
  void addUse(HostUse::Kind kind, const Value &value, const clang::Expr *at);
  void noteLent(const Value &value, bool staysOnHost, const clang::Expr &at);
  void noteStored(const Value &address, const Value &value);
  /// The pointers that are in what `source` points to go to the device.
  void noteCopied(const Value &source);
  /// What `value` leads to goes wherever `holder` does.
  void noteHeld(const Value &value, const Buffer &holder);
  /// Code that does not compile may do anything with the variables that it names.
  void noteUnread(llvm::StringRef text);

  /// A number that stands for `buffer`, for the handles and addresses whose type is an integer.
  Value numberFor(const Buffer &buffer, clang::QualType type, const Origin *origin);
  /// `value`, or the pointer that it stands for.
  Value resolved(const Value &value) const;

  /// A stand-in for what the field or the global that `pointer` names holds, if the file shows
  /// how that is allocated; else null.
  const Buffer *bufferBySource(const clang::Expr &pointer);

  /// Nothing has written to `tensor` yet.
  void noteBlank(const Value &tensor);
  /// `pointer` is to the elements of `tensor`. Returns whether they are still blank.
  bool noteElements(const Value &tensor, const Value &pointer);

  /// At the end of `root`: a field or a global keeps nothing if the program is seen to lose what is
  /// in it. `globals` has the variable of each static cell.
  void dropCarelessKeepers(const clang::FunctionDecl &root,
                           const llvm::DenseMap<int, const clang::VarDecl *> &globals);

private:
  /// The field that a buffer is in, or else the static cell.
  struct Slot {
    const clang::FieldDecl *field = nullptr;
    int cell = 0;

    bool operator==(const Slot &) const = default;
  };
  struct Reached {
    Value value;
    Slot slot;
  };
  /// A buffer in a variable or an allocation that the function itself can lose.
  struct Holding {
    const Buffer *buffer = nullptr;
    const Buffer *holder = nullptr;
    int cell = -1;
    Slot slot;

    bool operator==(const Holding &) const = default;
  };

  /// The pointers that `value` leads to. With `mayBeLost`, a value that is not known leads to
  /// those that it may be.
  llvm::SmallVector<Reached, 4> reachedFrom(const Value &value, Slot slot, bool mayBeLost);
  void addPartsOf(const Reached &whole, llvm::SmallVectorImpl<Reached> &pending);
  void addLostIn(const Reached &unknown, llvm::SmallVectorImpl<Reached> &pending) const;
  void addUses(HostUse::Kind kind, const Value &value, Slot slot, const clang::Expr *at);
  bool isHandedOn(const Buffer &buffer) const;
  /// Where `holds`, one of the places that kept `buffer` does so no longer.
  void dropKeeper(const Buffer &buffer, Expr holds);
  void noteCapacity(const Location &place, Expr size);
  /// Whether another call of `root` puts a new buffer in `keeper` without releasing this one: it
  /// is only working memory, or it grows.
  bool isMadeAgain(const Buffer &buffer, Releases::Keeper keeper, const clang::FunctionDecl &root);

  Timeline &timeline;
  Releases &releases;
  llvm::SmallSetVector<const Buffer *, 8> made;
  /// One for each of the timeline's uses, and maybe more from a round that was undone.
  std::vector<Slot> slots;
  std::vector<Holding> holdings;
  /// The tests of a size against a variable that is then set from it, as a capacity is.
  llvm::DenseSet<Expr> outgrown;
  llvm::DenseMap<Expr, const Buffer *> numbers;
  /// With the buffers that each has been seen as, and where.
  llvm::DenseMap<const Supply *, llvm::SmallVector<std::pair<const Buffer *, Expr>, 2>> tensors;
  llvm::DenseSet<const Supply *> blankTensors;
};

/// Empty unless `expr` calls a function by its name.
llvm::StringRef calleeOf(SourceIndex &index, const clang::Expr &expr);

} // namespace dcu
