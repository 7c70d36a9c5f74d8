#pragma once

#include "analysis/frontend/parse/Parse.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace dcu::test {

using Lines = std::vector<unsigned>;
using Strings = std::vector<std::string>;

/// What is left of a `ParsedFile` once its trees are gone.
struct Outcome {
  /// Empty unless the file failed.
  std::string failure;
  ParsedFile file;
  Lines errorLines;
  Lines lostLaunchLines;
  /// The user's declarations as Clang prints them, without blanks.
  std::string hostCode;
  std::string deviceCode;
};

/// A folder of source files that lasts for one test.
class Project : public testing::Test {
protected:
  void SetUp() override;
  void TearDown() override;

  std::string pathOf(const std::string &name) const { return root + "/" + name; }
  std::string write(const std::string &name, const std::string &text) const;
  Outcome parse(const std::string &name) const;
  Outcome parse(const std::string &name, const std::string &text) const;
  /// The file must compile with no complaint, and keep `launches` launches.
  void expectClean(const std::string &name, const std::string &text, unsigned launches) const;

  std::string root;
  CompileOptions options{.cacheDirectory = DCU_LINT_TEST_CACHE};
};

inline testing::AssertionResult has(llvm::StringRef text, llvm::StringRef part) {
  if (text.contains(part))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no '" << part.str() << "' in: " << text.str();
}

} // namespace dcu::test
