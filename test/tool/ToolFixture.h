#pragma once

#include "support/Files.h"
#include "tool/Driver.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <gtest/gtest.h>

namespace dcu {

/// Runs the tool in a folder of its own, with an analysis that each test scripts.
class ToolTest : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> created;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("dcu-tool", created));
    folder = realPath(created);
    previousFolder = absolutePath(".");
    ASSERT_FALSE(llvm::sys::fs::set_current_path(folder));
    services.analyzer.analyze = [this](const AnalysisRequest &request) {
      return reports[pathInside(request.path, folder)->str()];
    };
    services.analyzer.prepare = [this](llvm::ArrayRef<const AnalysisRequest *> requests) {
      for (const AnalysisRequest *request : requests)
        analysed += pathInside(request->path, folder)->str() + " ";
    };
  }

  void TearDown() override {
    EXPECT_FALSE(llvm::sys::fs::set_current_path(previousFolder));
    EXPECT_FALSE(llvm::sys::fs::remove_directories(folder));
  }

  /// Writes a file, and returns the report that its analysis will give.
  FileReport &write(const std::string &name, llvm::StringRef text = "__global__ void k();\n") {
    const std::string path = absolutePath(name);
    EXPECT_FALSE(llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path)));
    llvm::cantFail(replaceFile(path, text));
    return reports[name];
  }

  static std::string read(llvm::StringRef name) { return llvm::cantFail(readFile(name)); }

  static Place at(llvm::StringRef name, unsigned line, unsigned column = 1, unsigned length = 1) {
    return {absolutePath(name), line, column, line, column + length};
  }

  static Finding finding(Place place, std::string check = "out-of-bounds",
                         Severity severity = Severity::Warning) {
    return {.check = std::move(check),
            .severity = severity,
            .place = std::move(place),
            .message = "wrong"};
  }

  int run(std::vector<const char *> arguments) {
    arguments.insert(arguments.begin(), "--cache-dir=.cache");
    out.clear();
    errors.clear();
    analysed.clear();
    llvm::raw_string_ostream outStream(out);
    llvm::raw_string_ostream errorStream(errors);
    return runTool(arguments, services, outStream, errorStream);
  }

  /// The `file:line:column: severity` of each finding in the text report.
  std::string headlines() const {
    std::string result;
    for (llvm::StringRef rest = out; !rest.empty(); rest = rest.split('\n').second)
      if (const llvm::StringRef line = rest.split('\n').first; line.contains(": wrong ["))
        result += line.split(": wrong [").first.str() + "\n";
    return result;
  }

  Services services;
  std::map<std::string, FileReport> reports;
  std::string out;
  std::string errors;
  /// The files that the last run did not find in the cache, each followed by a space.
  std::string analysed;

private:
  std::string folder;
  std::string previousFolder;
};

inline testing::AssertionResult has(const std::string &text, llvm::StringRef part) {
  if (llvm::StringRef(text).contains(part))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no '" << part.str() << "' in:\n" << text;
}

} // namespace dcu
