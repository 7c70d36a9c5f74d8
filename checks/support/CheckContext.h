#pragma once

#include "analysis/model/Finding.h"
#include "analysis/model/Program.h"
#include "analysis/obligations/Obligations.h"
#include "analysis/obligations/witness/LaunchView.h"
#include "checks/support/Mender.h"

#include <deque>
#include <map>

namespace dcu {

/// What a check is given, and where it puts its findings.
class CheckContext {
public:
  CheckContext(const Program &program, Mender &mender);

  const Program &program;
  Mender &mender;
  Obligations obligations{program};
  Solver solver;
  /// What `withMadeUpBlock` has found.
  std::map<const LaunchView *, std::optional<Scenario>> madeUpBlocks;

  /// Every launch, with or without a kernel in this file.
  const std::deque<LaunchView> &launches() const { return views; }
  /// The launches that have a kernel here, once for each different run of it.
  llvm::ArrayRef<const LaunchView *> kernelRuns() const { return distinctRuns; }
  /// Those, and then their copies that have `Launch::hasGuessedSizes`.
  llvm::ArrayRef<const LaunchView *> kernelRunsAndGuesses() const { return runsAndGuesses; }
  /// `view`, or if some of its launch cannot be read, the copy of `withUnknownsAsInputs`.
  const LaunchView &forAnyUnknowns(const LaunchView &view);
  const LaunchView &viewOf(const Launch &launch) const { return *viewsByLaunch.lookup(&launch); }

  /// Keeps the first of the most severe findings that a check has for one place and launch.
  void report(llvm::StringRef check, Finding finding);
  /// See `Finding::isInReserve`.
  void reportInReserve(llvm::StringRef check, Finding finding);
  bool hasReported(llvm::StringRef check, const Place &place) const;
  /// Adds to what the kernel of `launch` requires of its callers.
  void require(const Launch &launch, std::string condition);
  /// The verdicts, with those requirements.
  std::vector<KernelVerdict> kernels() const;
  std::vector<Finding> takeFindings() { return std::move(findings); }

private:
  std::deque<LaunchView> views;
  std::vector<const LaunchView *> distinctRuns;
  std::deque<LaunchView> guesses;
  std::vector<const LaunchView *> runsAndGuesses;
  llvm::DenseMap<const Launch *, const LaunchView *> viewsByLaunch;
  llvm::DenseMap<const LaunchView *, const LaunchView *> readableViews;
  std::vector<Finding> findings;
  std::map<Place, KernelVerdict> required;
};

} // namespace dcu
