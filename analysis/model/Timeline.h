#pragma once

#include "analysis/model/Launch.h"

namespace dcu {

/// A stream or an event.
struct Handle {
  /// Null for the null stream.
  const Buffer *object = nullptr;
  /// False if it could be any.
  bool isKnown = true;

  bool isNull() const { return isKnown && !object; }
  bool mayBe(Handle other) const { return !isKnown || !other.isKnown || object == other.object; }
};

/// Something that the host does.
struct HostEvent {
  enum class Kind {
    Launch,
    AsyncCopy,
    LibraryCall, ///< It queues work on a stream and returns, as a matrix product does.
    WaitForDevice,
    WaitForStream, ///< Also a copy that blocks on `stream`.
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
  Expr guard;
  Handle stream;
  Handle event;
  Handle endEvent;
  const Launch *launch = nullptr;
  /// Positions in the timeline.
  size_t start = 0;
  size_t end = 0;
  /// For a wait: it is a copy or a free, which waits on the side.
  bool isIncidental = false;
  /// The program looks at the status that the call returns.
  bool isStatusUsed = false;
  /// The name of a library's function, or of one that another file defines.
  std::string callee;
  /// For the latter, its `Timeline::functionKey`.
  std::string calleeKey;

  bool startsKernel() const { return kind == Kind::Launch || kind == Kind::LibraryCall; }
};

/// A `hipMemcpy` or a `hipMemset`.
struct Transfer {
  enum class Direction { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, Default };
  struct End {
    const Buffer *buffer = nullptr;
    Expr offset;
    /// Of the pointer as it is written in the call; 0 for `void`.
    int64_t elementBytes = 0;
  };

  const Site *site = nullptr;
  Expr condition;
  End destination;
  /// Has no buffer in a `hipMemset`.
  End source;
  Quantity bytes;
  Direction direction = Direction::Default;
};

/// The host reads or writes through a pointer to device memory.
struct HostAccess {
  const Site *site = nullptr;
  Expr condition;
  const Buffer *buffer = nullptr;
  bool isWrite = false;
};

/// What a function that no one in view calls does, with its calls inlined, in program order.
struct Timeline {
  bool isMain = false;
  /// The function's name and parameter types, if other files can call it.
  std::string functionKey;
  /// It calls `hipHostRegister`, so some of its pageable memory is within reach of kernels.
  bool registersHostMemory = false;
  std::vector<HostEvent> events;
  std::vector<Transfer> transfers;
  std::vector<HostAccess> hostAccesses;
};

} // namespace dcu
