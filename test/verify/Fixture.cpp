#include "test/verify/Fixture.h"

#include "runtime-verify/device/Bundle.h"
#include "runtime-verify/device/Results.h"
#include "runtime-verify/experiment/Judge.h"
#include "runtime-verify/extract/Prepare.h"
#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

namespace dcu {
namespace {

void runScript(const std::string &bundle, std::vector<llvm::StringRef> options) {
  const std::string script = bundle + "/run.sh";
  options.insert(options.begin(), {"sh", script});
  llvm::sys::ExecuteAndWait("/bin/sh", options);
}

} // namespace

ExperimentTest::ExperimentTest() : originalPath(getenv("PATH")) {
  llvm::SmallString<64> made;
  EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("verify 'test' $(x)", made));
  folder = made.str();
  options.cacheDirectory = DCU_LINT_TEST_CACHE;
}

ExperimentTest::~ExperimentTest() {
  setenv("PATH", originalPath.c_str(), 1);
  EXPECT_FALSE(llvm::sys::fs::remove_directories(folder));
}

std::string ExperimentTest::write(const std::string &name, const std::string &text) {
  std::string path = folder + "/" + name;
  EXPECT_EQ(toString(replaceFile(path, text)), "");
  return path;
}

void ExperimentTest::program(const std::string &text, const std::string &key) {
  source = "#include <hip/hip_runtime.h>\n" + text;
  experiment.file = write("program.hip", source);
  experiment.kernelKey = key;
  for (size_t at = 0; (at = experiment.kernelKey.find('%')) != std::string::npos;)
    experiment.kernelKey.replace(at, 1, experiment.file);
}

Place ExperimentTest::placeOf(const std::string &text) const {
  const size_t at = source.find(text);
  EXPECT_NE(at, std::string::npos) << text;
  const llvm::StringRef before = llvm::StringRef(source).take_front(at);
  const unsigned line = before.count('\n') + 1;
  const unsigned column = at - before.rfind('\n');
  return {experiment.file, line, column, line, static_cast<unsigned>(column + text.size())};
}

void ExperimentTest::launch(int64_t blocks, int64_t threads) {
  experiment.grid[0] = blocks;
  experiment.block[0] = threads;
}

Experiment::Argument ExperimentTest::buffer(const std::string &name, int64_t elements) {
  if (experiment.buffers.empty()) {
    experiment.subjectBuffer = 0;
    experiment.subjectName = name;
  }
  experiment.buffers.push_back({name, elements * 4, 4});
  return {.kind = Argument::Kind::Pointer,
          .name = name,
          .buffer = static_cast<int>(experiment.buffers.size() - 1)};
}

Experiment::Argument ExperimentTest::integer(int64_t value, const std::string &name) {
  return {.kind = Argument::Kind::Integer, .name = name, .integer = value};
}

Experiment::Argument ExperimentTest::record(std::vector<Argument> fields) {
  return {.kind = Argument::Kind::Record, .fields = std::move(fields)};
}

PreparedExperiment ExperimentTest::prepared(Question question) {
  llvm::Expected<PreparedExperiment> result = prepare(question, experiment, options);
  if (!result)
    throw std::runtime_error(toString(result.takeError()));
  return *result;
}

std::string ExperimentTest::refusal(Question question) {
  return toString(prepare(question, experiment, options).takeError());
}

void ExperimentTest::useStandIn() {
  const std::string path = DCU_LINT_SOURCE_DIR "/test/verify/host-toolkit/bin:";
  setenv("PATH", (path + getenv("PATH")).c_str(), 1);
}

Verdict ExperimentTest::run(Question question) {
  useStandIn();
  const PreparedExperiment ready = prepared(question);
  EXPECT_EQ(toString(writeHarness(folder)), "");
  if (llvm::Error error = writeExperiment(folder + "/1", ready, limits))
    return {.reason = toString(std::move(error))};
  runScript(folder, {"--backend", "hip", "--arch", "gfx906"});
  llvm::Expected<Observation> observation = Results(folder + "/1").observation(ready);
  return observation ? judge(ready, *observation)
                     : Verdict{.reason = toString(observation.takeError())};
}

std::string ExperimentTest::buildErrors(Toolkit toolkit, Question question) {
  EXPECT_EQ(toString(writeHarness(folder)), "");
  EXPECT_EQ(toString(writeExperiment(folder + "/1", prepared(question), limits)), "");
  runScript(folder, {"--backend", nameOf(toolkit), "--step", "build"});
  if (llvm::sys::fs::can_execute(folder + "/1/guarded"))
    return "";
  return Results(folder + "/1").failure() + "\n" +
         llvm::expectedToOptional(readFile(folder + "/1/build.log")).value_or("");
}

double figure(const Verdict &verdict, const std::string &name) {
  for (const auto &[key, value] : verdict.evidence)
    if (key == name)
      return std::holds_alternative<int64_t>(value) ? static_cast<double>(std::get<int64_t>(value))
                                                    : std::get<double>(value);
  ADD_FAILURE() << "no '" << name << "': " << verdict.reason;
  return -1e9;
}

bool contains(const std::string &text, const std::string &part) {
  return text.find(part) != std::string::npos;
}

} // namespace dcu
