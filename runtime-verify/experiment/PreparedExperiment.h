#pragma once

#include "analysis/frontend/parse/CompileOptions.h"
#include "analysis/model/Experiment.h"
#include "runtime-verify/experiment/Numbers.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace dcu {

/// What a run has to observe.
enum class Question {
  Overrun,
  Coverage,
  LaneUse,
  Divergence,
  Timing,
  BarrierDivergence,
  SharedRace,
  Coalescing,
  WaveSize,
  Banks,
  /// Whether the device accepts the block.
  Launch,
  /// Every fault in every operation. The next four look among those for one kind at one line.
  AnyFault,
  GlobalRace,
  UnwrittenRead,
  Alignment,
  IdleLane,
};

/// Empty for a check whose findings no run can show.
std::optional<Question> questionFor(llvm::StringRef check);

/// Bytes in the device's layout, some of which are addresses that only a back end knows.
struct Image {
  struct Pointer {
    /// Where in `bytes` the eight bytes of the address go.
    int64_t at = 0;
    int buffer = 0;
    int64_t offset = 0;
  };

  std::vector<uint8_t> bytes;
  std::vector<Pointer> pointers;
};

/// A kernel and the declarations that it needs, as a translation unit without a host program.
///
/// It defines one kernel. The user's macros are expanded, so it needs no `-I` or `-D`. The runtime
/// header is the back end's to include first. `source` calls these `extern "C"` device functions,
/// which mark the flagged operation and change nothing:
///
///     void __dcu_access(const void *at, size_t bytes, const void *array, size_t arrayBytes);
///     void __dcu_branch(int arm);
///     void __dcu_reach();
///     void __dcu_enter(int call);
///     void __dcu_leave(int call);
///
/// `__dcu_access` precedes the flagged access. Its bounds are `array`, or if that is null, the
/// object that `at` was derived from. `__dcu_branch` precedes the flagged branch: `arm` is the
/// truth of an `if`'s condition, or counts a `switch`'s groups of labels from 0. `__dcu_reach`
/// precedes any other flagged call, such as a barrier. A mark counts only in a thread that has
/// entered, and not left, each of the calls `0 .. markedCalls - 1`.
struct Extract {
  struct Access {
    Place place;
    /// The text of what is indexed.
    std::string name;
    bool writes = false;
  };

  std::string source;
  /// A translation unit for each other file that defines device functions which the kernel calls.
  std::vector<std::string> linkedSources;
  /// For devices, the same in two parts: its `#include` lines, and the rest with every access
  /// guarded as `runtime-verify/device/harness/probes.h` describes.
  std::string includes;
  std::string guardedSource;
  unsigned markedCalls = 0;
  bool marksSwitch = false;
  /// The language standard, as `-std=` takes it.
  std::string standard = "c++17";
  /// The user's files, by the names that `source` has for them.
  std::map<std::string, std::string> files;
  /// The accesses that `guardedSource` numbers, under `Question::AnyFault`.
  std::vector<Access> accesses;
  /// Why no device can run it; empty if one can.
  std::string obstacleOnDevice;
};

/// An experiment with nothing left to choose, so that every back end runs the same launch.
struct PreparedExperiment {
  struct Buffer {
    std::string name;
    int64_t bytes = 0;
    int64_t elementBytes = 1;
    /// Repeated to fill the buffer; the last copy may be cut short. Never empty.
    Image pattern;
    NumberType numbers;
    /// Its allocation is not in view.
    bool hasMadeUpSize = true;
    bool hasMadeUpValues = true;
    bool holdsPointers = false;
    /// The buffer whose made-up pointers all lead to this one, or -1.
    int holder = -1;
  };

  /// A real number in an argument, whose value is made up.
  struct OpenReal {
    std::string name;
    size_t argument = 0;
    int64_t at = 0;
    NumberType type;
  };

  Question question = Question::Overrun;
  /// The launch shape and the subject. Its arguments and buffers are superseded by those below.
  Experiment experiment;
  /// Holds the target, whose wavefront the counts are for.
  CompileOptions compile;
  /// The flags that the user compiles the kernel's file with.
  std::vector<std::string> commandFlags;
  std::string kernelName;
  Extract extract;
  /// One for each parameter, of that parameter's size.
  std::vector<Image> arguments;
  /// The experiment's buffers at their own indices, then those made for unspecified pointers.
  std::vector<Buffer> buffers;
  /// The unit of the indices that are reported for the subject.
  int64_t subjectElementBytes = 1;
  /// The experiment's assumptions, and those made in preparing it.
  std::vector<std::string> assumptions;
  /// The integer arguments and variables whose values are made up.
  std::vector<std::string> guesses;
  std::vector<OpenReal> openReals;
  bool readsTextures = false;
  /// Every block has to run, and the buffers are wanted afterwards.
  bool keepsBuffers = false;
  /// For a device's answer to `Question::WaveSize`: the buffers after a run at 32 lanes.
  std::vector<std::string> expectedBuffers;

  /// The unit of a fault's indices.
  int64_t elementBytesOf(int buffer, int64_t otherwise) const {
    return buffer < 0 ? otherwise : buffers[buffer].elementBytes;
  }
};

/// Writes `image` over and over into `memory`. `addresses` holds the address of each buffer.
void fillWith(const Image &image, llvm::ArrayRef<uint64_t> addresses,
              llvm::MutableArrayRef<uint8_t> memory);

} // namespace dcu
