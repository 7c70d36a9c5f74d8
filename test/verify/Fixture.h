#pragma once

#include "runtime-verify/device/Toolkit.h"
#include "runtime-verify/experiment/Backend.h"
#include "runtime-verify/experiment/Verdict.h"

#include <gtest/gtest.h>

namespace dcu {

/// Builds an experiment by hand, so that these tests do not depend on the analysis.
class ExperimentTest : public testing::Test {
protected:
  using Argument = Experiment::Argument;

  ExperimentTest();
  ~ExperimentTest() override;

  /// Writes a file in the test's folder and returns its path.
  std::string write(const std::string &name, const std::string &text);
  /// The program, and the key of its kernel. `%` in the key stands for the file's path.
  void program(const std::string &source, const std::string &key);
  /// The first place where the program has `text`.
  Place placeOf(const std::string &text) const;
  void launch(int64_t blocks, int64_t threads);
  /// A new buffer of four-byte elements. The first is the subject.
  Argument buffer(const std::string &name, int64_t elements);
  static Argument integer(int64_t value, const std::string &name = "");
  static Argument record(std::vector<Argument> fields);

  PreparedExperiment prepared(Question question);
  /// Why the experiment cannot be prepared.
  std::string refusal(Question question);

  /// Puts the CPU stand-in for hipcc first on PATH, for the rest of the test.
  static void useStandIn();
  /// The verdict of the `hip` back end with that stand-in.
  Verdict run(Question question);
  /// What the real compiler says if it cannot build the harness; empty if it can.
  std::string buildErrors(Toolkit toolkit, Question question);

  std::string folder;
  std::string source;
  Experiment experiment;
  CompileOptions options;
  RunLimits limits;

private:
  std::string originalPath;
};

/// A figure of a verdict, or -1e9 if it is not there.
double figure(const Verdict &verdict, const std::string &name);

bool contains(const std::string &text, const std::string &part);

} // namespace dcu
