#pragma once

// All that crosses from one file's analysis to another's. A file says what it defines and what it
// uses; the join answers with `Imports`, and the file is analysed again with them. Kernels and host
// functions go by their `kernelKey`, and variables by their qualified names.

#include "analysis/model/Place.h"

#include <map>
#include <set>
#include <vector>

namespace dcu {

/// What a host function gives its caller.
struct Gift {
  /// An encoded `Outcome`; empty if it would tell nothing.
  std::string outcome;
  /// Device work that may still be running when it returns; not valid if there is none.
  Place unwaitedWork;
  /// It reads a clock, and does nothing that could wait for the device.
  bool isTimer = false;

  bool operator==(const Gift &) const = default;
};

/// A kernel or a host function that other files can use.
struct Definition {
  bool isKernel = false;
  /// It launches, or is a kernel. So it needs its callers' arguments.
  bool launches = false;
  /// This file calls it, and so does not evaluate it for any arguments unless it is asked to.
  bool isCalledHere = false;
  /// The functions of other files that it may call.
  std::set<std::string> callees;
  /// The one of those that it returns after, with no wait in between.
  std::string lastCallee;
  Gift gift;
};

/// The calls of a host function, or the launches of a kernel, from outside its file.
struct Calls {
  /// Each an encoded `Launch`.
  std::vector<std::string> encoded;
  /// There are uses that are not among them.
  bool hasOthers = false;
  /// Only in `Imports`: a program's `main` leads to them, nothing else in the project uses the
  /// function, and no argument was lost on the way.
  bool areAll = false;

  bool operator==(const Calls &) const = default;
};

/// What a file does with a kernel or function that it only declares.
struct Use {
  Calls calls;
  bool isFromMain = false;
  bool losesArguments = false;
  /// What it returns or writes may go into a launch.
  bool needsOutcome = false;
  /// Its caller launches, so it matters whether it is a timer.
  bool isBesideLaunch = false;
  /// A timer runs around it.
  bool isTimed = false;
  /// It is a method of an object whose fields are relied on, so it matters that it is in view.
  bool mayChangeObject = false;
};

struct FileSummary {
  bool hasMain = false;
  std::map<std::string, Definition> definitions;
  std::map<std::string, Use> uses;
  /// Globals and fields that other files can name: those that it writes, but for fields in a
  /// constructor, and those whose value it takes to be what it saw.
  std::set<std::string> writtenVariables;
  std::set<std::string> assumedVariables;
};

/// What the rest of the project tells one file.
struct Imports {
  /// For its definitions.
  std::map<std::string, Calls> calls;
  /// For its uses.
  std::map<std::string, Gift> gifts;
  /// Those of its assumed variables that another file writes.
  std::set<std::string> changedVariables;
  /// The join gave up before it came to rest, so calls and gifts are left out.
  bool isCutShort = false;
  /// The run has no other file, so nothing will ask what its functions give.
  bool isAlone = false;

  bool operator==(const Imports &) const = default;
};

} // namespace dcu
