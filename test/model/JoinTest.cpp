#include "analysis/summary/Join.h"

#include <gmock/gmock.h>

namespace dcu {
namespace {

class Summaries : public testing::Test {
protected:
  void SetUp() override {
    files["/p/launcher.hip"].definitions["run(int)"].launches = true;
    files["/p/main.hip"].hasMain = true;
    callFromMain().calls.encoded = {"a call"};
    callFromMain().isFromMain = true;
  }
  Use &callFromMain() { return files["/p/main.hip"].uses["run(int)"]; }

  Imports importsOf(const std::string &path) {
    const Imports none;
    std::vector<SummarizedFile> summarized;
    summarized.reserve(files.size());
    for (const auto &[name, summary] : files)
      summarized.push_back({name, &summary, &none});
    const UnreadFiles around{unread, [](const std::string &) { return "run(3);"; }};
    return joinSummaries(summarized, around).at(std::distance(files.begin(), files.find(path)));
  }
  Calls callsOfLauncher() { return importsOf("/p/launcher.hip").calls["run(int)"]; }

  std::map<std::string, FileSummary> files;
  std::vector<std::string> unread;
};

TEST_F(Summaries, CallsFromMainAreAllThatALauncherGets) {
  EXPECT_THAT(callsOfLauncher().encoded, testing::ElementsAre("a call"));
  EXPECT_TRUE(callsOfLauncher().areAll);
}

TEST_F(Summaries, AUseThatWasNotSentKeepsALauncherOpen) {
  files["/p/table.hip"].uses["run(int)"].calls.hasOthers = true;
  EXPECT_FALSE(callsOfLauncher().areAll);
}

TEST_F(Summaries, ALostArgumentKeepsALauncherOpen) {
  callFromMain().losesArguments = true;
  EXPECT_FALSE(callsOfLauncher().areAll);
}

TEST_F(Summaries, AnUnreadFileThatNamesALauncherKeepsItOpen) {
  unread = {"/q/far.cpp"};
  EXPECT_TRUE(callsOfLauncher().areAll);
  unread = {"/p/plain.cpp"};
  EXPECT_FALSE(callsOfLauncher().areAll);
}

TEST_F(Summaries, AnotherProgramsNamesakeIsNotCalled) {
  files["/q/main.hip"] = {.hasMain = true, .uses = {{"run(int)", {.calls = {{"another"}}}}}};
  EXPECT_THAT(callsOfLauncher().encoded, testing::ElementsAre("a call"));
}

TEST_F(Summaries, CallsGoOnlyWhereTheyLeadToALaunch) {
  files["/p/main.hip"].uses["step()"].calls.encoded = {"a call"};
  files["/p/step.hip"].definitions["step()"] = {};
  EXPECT_TRUE(importsOf("/p/step.hip").calls.empty());
  files["/p/step.hip"].definitions["step()"].callees = {"run(int)"};
  EXPECT_FALSE(importsOf("/p/step.hip").calls.empty());
}

TEST_F(Summaries, AFileHearsOfWritesToWhatItAssumes) {
  files["/p/main.hip"].assumedVariables = {"size", "width"};
  files["/p/main.hip"].writtenVariables = {"width"};
  files["/p/launcher.hip"].writtenVariables = {"size", "depth"};
  EXPECT_THAT(importsOf("/p/main.hip").changedVariables, testing::ElementsAre("size"));
}

} // namespace
} // namespace dcu
