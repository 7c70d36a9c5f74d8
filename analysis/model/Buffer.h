#pragma once

#include "analysis/model/Expr.h"
#include "analysis/model/Site.h"

namespace dcu {

/// Something that a pointer points into. Streams, events and loaded kernels are buffers with no
/// bytes, which gives their handles an identity.
struct Buffer {
  enum class Kind {
    Unseen, ///< The caller's, or from code that is not in view.
    Device,
    Managed,
    Pinned,
    Pageable,
    Shared,
    DynamicShared,
    Local,
    DeviceVariable,
    Surface, ///< Its offsets are coordinates, packed into one number.
    Stream,
    NonBlockingStream,
    Event,
    ModuleFunction, ///< A kernel that is loaded at run time, by its `name`.
  };

  Kind kind = Kind::Unseen;
  std::string name;
  /// Does not exist unless the allocation is in view.
  Expr bytes;
  /// Of the type that the host declared it with; 0 if there is none.
  int64_t elementBytes = 0;
  /// The allocation or the declaration.
  const Site *site = nullptr;
  /// The size was computed in 64 bits from a 64-bit count or a widened product.
  bool sizedIn64Bits = false;
  /// Stands for one of several others, so it may be the same as they are.
  bool isEither = false;
  /// Set if this only stands for whatever a pointer that was not followed points to.
  const Origin *origin = nullptr;

  /// The bytes that were asked of an allocator which is out of view. No proof may rest on it.
  Expr askedBytes;

  /// Set if this is `first` where `condition` holds, and `second` elsewhere.
  struct Choice {
    Expr condition;
    const Buffer *first = nullptr;
    const Buffer *second = nullptr;
  };
  std::optional<Choice> choice;

  /// A pointer to it was merged with one to another of its size, so its uses may be the other's.
  bool isInterchanged = false;
  /// A PyTorch tensor's, which the library works on in its current stream.
  bool isTensor = false;

  /// What the declaration of a shared array asks of its start; 0 if that is not known.
  int64_t alignment = 0;

  /// The buffers that this may be, and when; just itself if it is no `choice`.
  llvm::SmallVector<std::pair<const Buffer *, Expr>, 2> cases() const;
  /// The buffers of its `cases`.
  llvm::SmallVector<const Buffer *, 2> candidates() const;
  bool isCallers() const { return kind == Kind::Unseen && !site && !choice; }
  bool hasReadableSize() const { return bytes.exists() && !bytes.has(trait::Unreadable); }
  bool isShared() const { return kind == Kind::Shared || kind == Kind::DynamicShared; }
  /// An array that the device code declares.
  bool isDeclaredArray() const {
    return isShared() || kind == Kind::Local || kind == Kind::DeviceVariable;
  }
};

} // namespace dcu
