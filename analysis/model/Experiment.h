#pragma once

#include "analysis/model/Place.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace dcu {

/// One concrete launch that shows a finding: all that `verify` needs to run it.
struct Experiment {
  /// What the elements of a buffer are filled with.
  struct Contents {
    enum class Kind { Any, Range, Iota, File };

    Kind kind = Kind::Any;
    /// Both ends of a `Range` are in it.
    double low = 0;
    double high = 0;
    /// Of a `.npy` file.
    std::string path;
  };

  struct Buffer {
    /// The kernel parameter that it is first passed as (`c`, `fine.base`).
    std::string name;
    int64_t bytes = 0;
    int64_t elementBytes = 1;
    /// No allocation is in view: the size is what the threads inside the grid's extent use.
    bool inferred = false;
    Contents contents;
    /// The program has not written to it by the time of the launch.
    bool isUnwritten = false;
  };

  struct Argument {
    /// The value of an `Unspecified` argument does not matter to the finding; `verify` picks a
    /// benign one of the parameter's type. So it does for a field that a `Record` leaves out.
    enum class Kind { Unspecified, Integer, Real, Pointer, Record };

    Kind kind = Kind::Unspecified;
    /// The parameter or field name; an array element's index; a lambda's captured variable.
    std::string name;
    /// The value of an `Integer`, or a `Pointer`'s byte offset into its buffer.
    int64_t integer = 0;
    double real = 0;
    /// Index into `buffers`, or -1 for a null `Pointer`.
    int buffer = -1;
    /// Inherited fields stand beside a `Record`'s own.
    std::vector<Argument> fields;
  };

  /// The file to compile to get the kernel's definition.
  std::string file;
  /// Names the kernel in that file: see `kernelKey`.
  std::string kernelKey;
  /// Tells this launch from the others that the analysis saw.
  std::string launchKey;

  std::array<int64_t, 3> grid{1, 1, 1};
  std::array<int64_t, 3> block{1, 1, 1};
  int64_t dynamicSharedBytes = 0;
  /// One for each of the kernel's parameters.
  std::vector<Argument> arguments;
  std::vector<Buffer> buffers;

  /// The flagged device operation: an access (`c[tid]`), or an `if` or `switch` from its keyword
  /// to the end of its condition. Invalid for findings about host code.
  Place operation;
  /// The calls that lead from the kernel to `operation`, outermost first.
  std::vector<Place> callPath;
  /// The buffer that is overrun or left partly unprocessed; -1 for an array of the kernel's own.
  int subjectBuffer = -1;
  /// That buffer's or array's name.
  std::string subjectName;
  bool isWrite = false;
  /// The subject's elements past the data, which no grid is meant to reach.
  int64_t spareElements = 0;
  /// Later blocks work on earlier elements of the subject.
  bool descends = false;

  /// What the analysis had to assume, in words.
  std::vector<std::string> assumptions;
  /// The names whose values here the program may never have.
  std::vector<std::string> guesses;
  /// Why a run could show nothing; empty if it can.
  std::string obstacle;
};

} // namespace dcu
