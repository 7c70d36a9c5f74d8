#pragma once

#include "analysis/model/Launch.h"

namespace dcu {

/// A stream or an event.
struct Handle {
  /// Null for the null stream.
  const Buffer *object = nullptr;
  /// False if it could be any.
  bool isKnown = true;

  bool operator==(const Handle &) const = default;
  bool isNull() const { return isKnown && !object; }
  bool mayBe(Handle other) const { return !isKnown || !other.isKnown || object == other.object; }
};

/// A `hipMemcpy` or a `hipMemset`.
struct Transfer {
  enum class Direction { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Default };
  struct End {
    const Buffer *buffer = nullptr;
    Expr offset;
    /// Of the pointer as it is written in the call; 0 for `void`.
    int64_t elementBytes = 0;
    /// That pointer is to an arithmetic type.
    bool holdsNumbers = false;
    /// It is the address of a pointer to numbers, or of a vector.
    bool isOfHolder = false;
    /// The call itself takes the address of a variable.
    bool isOfVariable = false;
    /// It is advanced by a count times the size of its own elements.
    bool isMovedByBytes = false;
    /// What the one allocation in the file gives the field or the global that the call names.
    const Buffer *bySource = nullptr;
    /// From one row to the next, in a 2D copy.
    Quantity pitch;
  };

  End destination;
  /// Has no buffer in a `hipMemset`.
  End source;
  Quantity bytes;
  Direction direction = Direction::Default;
  /// In a 2D copy, how many rows there are of `bytes` each; else it does not exist.
  Expr rows;
  /// What a `hipMemset` fills with; else it does not exist.
  Expr fill;
  /// That is written as a real constant.
  bool isFillReal = false;
};

/// Something that the host does.
struct HostEvent {
  enum class Kind {
    Allocate,
    Register,    ///< Pins pageable memory.
    Unregister,  ///< It waits for the device.
    Free,        ///< Of device or pinned memory. It waits for the device.
    FreeInOrder, ///< Once `stream` gets there.
    FreeOnHost,
    Destroy, ///< Of a stream or an event.
    Read,    ///< The host reads through a pointer to device memory.
    Write,
    Fill,
    BlockingFill, ///< It waits for `stream`.
    BlockingCopy, ///< It waits for `stream`.
    AsyncCopy,
    Launch,
    LibraryCall,   ///< It queues work on a stream and returns, as a matrix product does.
    WaitForDevice, ///< For the current `device` only.
    WaitForStream,
    WaitForEvent,
    RecordEvent,
    StreamWaitsForEvent,
    BeginCapture,
    EndCapture,
    ReadClock,
    Interval,    ///< The clock read at `end` less the one at `start`.
    ElapsedTime, ///< From `event` to `endEvent`.
    CheckError,
    Opaque, ///< Code that is not in view: it may wait, and it may check for errors.
  };

  Kind kind = Kind::Opaque;
  const Site *site = nullptr;
  /// The branches that lead here.
  Expr guard;
  /// Those, and the checks that were passed on the way. Only copies, fills and accesses have it.
  /// For a free it is `guard`, and that the pointer is to `buffer`.
  Expr condition;
  /// What is allocated, registered, freed or accessed; null if that is not known.
  const Buffer *buffer = nullptr;
  /// Null for a copy or a fill that is not of one run of bytes.
  const Transfer *transfer = nullptr;
  /// That, or one by rows or to a symbol.
  const Transfer *stated = nullptr;
  /// For the runtime's allocation through a pointer to numbers, pointers or structs, its size.
  const Derivation *request = nullptr;
  bool isForStructs = false;
  /// For a free, some path to it has given the pointer no value.
  bool mayBeUnset = false;
  /// The number of the current device. Does not exist until the program chooses one.
  Expr device;
  Handle stream;
  Handle event;
  Handle endEvent;
  const Launch *launch = nullptr;
  /// Positions in the timeline: of two clock reads, or of the ends of a counted loop.
  size_t start = 0;
  size_t end = 0;

  /// How often the loops around it run it, where that is a constant; else 1.
  int64_t repeats = 1;

  bool isInLoop = false;
  /// Where in `buffer` the pointer that is freed points.
  Expr offset;

  /// The variable, or the part of one, that an allocation is stored in.
  struct Slot {
    /// Of the variable and the fields.
    std::string names;
    std::vector<Expr> indices;

    bool operator==(const Slot &) const = default;
  };
  Slot slot;

  /// The program looks at the status that the call returns.
  bool isStatusUsed = false;
  /// The function that allocates, frees or waits, a library's, or one that another file defines.
  std::string callee;
  /// For the latter, where it starts the work that it leaves running.
  const Place *startedAt = nullptr;

  bool startsKernel() const { return kind == Kind::Launch || kind == Kind::LibraryCall; }
  bool startsWork() const {
    return startsKernel() || kind == Kind::AsyncCopy || kind == Kind::Fill;
  }
  bool fills() const { return kind == Kind::Fill || kind == Kind::BlockingFill; }
  bool frees() const { return kind >= Kind::Free && kind <= Kind::Destroy; }
  bool waitsOnPurpose() const { return kind >= Kind::WaitForDevice && kind <= Kind::WaitForEvent; }
  /// It is there to copy, to fill or to free.
  bool waitsOnTheSide() const {
    return kind == Kind::BlockingCopy || kind == Kind::BlockingFill || kind == Kind::Free ||
           kind == Kind::Unregister;
  }
};

/// A size that the host holds in 32 bits, although it is made of more.
struct NarrowSize {
  enum class Use {
    Count,   ///< It is cut from 64 bits.
    Bytes,   ///< It is a 64-bit count times a `sizeof`, and is cut.
    Offset,  ///< It is a product that is added to a pointer into `buffer`.
    Widened, ///< It is a product that is converted to 64 bits.
  };

  const Site *site = nullptr;
  /// See `HostEvent::condition`.
  Expr condition;
  Expr value;
  bool isSigned = false;
  Use use = Use::Count;
  const Buffer *buffer = nullptr;
  /// That of the next event.
  size_t position = 0;
  /// What it is widened for is stored in 64 bits.
  bool isKeptWide = false;
  /// A cast or that store widens it, and no other operand.
  bool isWidenedOnPurpose = false;
};

/// What the host does with a buffer of the runtime's, other than through the runtime.
struct HostUse {
  enum class Kind {
    Read,
    Write,
    Show, ///< It is given to code that was not followed, and that only runs on the host.
    Lend, ///< It is given to other code that was not followed, which may keep, fill or free it.
    Keep, ///< Its address is stored where it may outlive the function.
  };

  Kind kind = Kind::Read;
  const Buffer *buffer = nullptr;
  Expr offset;
  const Site *site = nullptr;
  Expr guard;
  /// That of the next event.
  size_t position = 0;
};

/// What a function that no one in view calls does, with its calls inlined, in program order.
struct Timeline {
  bool isMain = false;
  /// Code that is not in view calls the function, as often as it likes.
  bool canRepeat = false;
  /// When the function returns. Does not exist if it was not followed to its end.
  Expr returns;

  std::vector<HostEvent> events;
  std::vector<HostUse> uses;
  std::vector<NarrowSize> narrowSizes;
  /// Products of sizes that the source takes care to compute in 64 bits.
  std::vector<Expr> wideProducts;
};

} // namespace dcu
