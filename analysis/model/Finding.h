#pragma once

#include "analysis/model/Experiment.h"
#include "analysis/model/Place.h"

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace dcu {

enum class Severity { Note, Warning, Error };

/// `Proven` findings use a visible launch and a visible size; `Likely` ones infer the size. An
/// `Observed` one was seen in a run, and not in the source.
enum class Confidence { Likely, Proven, Observed };

/// What a finding means for a port, worst first.
enum class Effect { WillNotCompile, WrongResults, FailsToLaunch, Slow };

/// Named values, in the order that they are shown.
using Witness = std::vector<std::pair<std::string, int64_t>>;

struct Note {
  Place place;
  std::string message;
};

/// Replaces the text of `place`; an empty span inserts. Lines in `text` end in `\n`.
struct Edit {
  Place place;
  std::string text;

  bool operator==(const Edit &) const = default;
};

/// Edits that are applied together or not at all.
struct Fix {
  std::string message;
  std::vector<Edit> edits;
  /// Why it is unsafe: how it may change what the program does where that was right.
  std::string risk;
  /// By the file that defines them, the names through which other files can use the changed code.
  std::map<std::string, std::set<std::string>> exposedNames;
  /// The files whose launches were taken into account.
  std::set<std::string> usersSeen;

  bool isSafe() const { return risk.empty(); }
  /// Keeps the first reason.
  void doubt(std::string why) {
    if (isSafe())
      risk = std::move(why);
  }
  void include(const Fix &other) {
    edits.insert(edits.end(), other.edits.begin(), other.edits.end());
    doubt(other.risk);
    for (const auto &[file, names] : other.exposedNames)
      exposedNames[file].insert(names.begin(), names.end());
    usersSeen.insert(other.usersSeen.begin(), other.usersSeen.end());
  }
};

struct Finding {
  std::string check;
  Severity severity = Severity::Warning;
  Confidence confidence = Confidence::Likely;
  Place place;
  /// One line that says what is wrong.
  std::string message;
  /// The witness in words.
  std::string explanation;
  /// How to mend it, in words.
  std::string advice;
  std::string kernel;
  Witness witness;
  std::vector<Note> notes;
  std::vector<Fix> fixes;
  /// The launch that the finding rests on, if any. It is among the notes too.
  Place launch;
  /// Set when the finding holds only because no launch of this kernel is in view. It is dropped
  /// under `--subset`, or if any file has this in `FileReport::launchedKernels`.
  std::string unlessLaunched;
  /// It is dropped only for a launch that was followed into the kernel.
  bool holdsForUnreadLaunch = false;
  /// It holds only if a stream that the function finds is non-blocking. It is dropped if the files
  /// make blocking streams and no others.
  bool unlessStreamsBlock = false;
  /// Findings with the same `fault` are likely to be mended together, so only some are shown.
  std::string fault;
  /// Shown only if `NOLINT` hides all the others of its `fault`.
  bool isInReserve = false;
  std::optional<Experiment> experiment;
  /// Where one change would mend this finding and others, such as a constant's definition.
  Place cause;
  /// If it is empty, the engine fills in that of the check.
  std::optional<Effect> effect;
  /// Those on which it holds, if the file was analysed for more than one.
  std::vector<std::string> targets;
  /// For a picture of a wave that splits: the arm that each lane takes, or -1.
  std::vector<int> laneArms;
};

} // namespace dcu
