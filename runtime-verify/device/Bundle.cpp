#include "runtime-verify/device/Bundle.h"

#include "runtime-verify/device/Toolkit.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <map>

namespace dcu {
namespace {

using llvm::formatv;
using llvm::StringRef;
using Files = std::map<std::string, std::string>;

constexpr size_t MostPatternBytes = 32 << 20;

constexpr std::pair<const char *, const char *> HarnessFiles[] = {
#include "HarnessFiles.inc"
};

llvm::Error writeFiles(StringRef folder, const Files &files) {
  for (const auto &[name, text] : files) {
    const std::string path = (folder + "/" + name).str();
    const StringRef parent = llvm::sys::path::parent_path(path);
    if (const std::error_code error = llvm::sys::fs::create_directories(parent))
      return llvm::createStringError(parent + ": " + error.message());
    if (llvm::Error error = replaceFile(path, text))
      return error;
  }
  return llvm::Error::success();
}

/// The member of the harness's `Observer` that answers the question.
StringRef observerFor(Question question) {
  switch (question) {
  case Question::Overrun:
    return "overrun";
  case Question::Coverage:
    return "coverage";
  case Question::LaneUse:
    return "laneUse";
  case Question::Divergence:
    return "divergence";
  case Question::Timing:
    return "timing";
  case Question::Launch:
    return "launch";
  case Question::WaveSize:
    return "output";
  case Question::AnyFault:
    return "anyFault";
  default:
    return "";
  }
}

/// Writes experiment.h: see harness/plan.h.
class PlanWriter {
public:
  std::string write(const PreparedExperiment &prepared, const RunLimits &limits) {
    std::string arguments;
    for (const Image &argument : prepared.arguments)
      arguments += "  " + initializerOf(argument) + ",\n";
    std::string buffers;
    for (const PreparedExperiment::Buffer &buffer : prepared.buffers)
      buffers +=
          "  {" + std::to_string(buffer.bytes) + ", " + initializerOf(buffer.pattern) + "},\n";
    const Experiment &launch = prepared.experiment;
    const auto axes = [](const std::array<int64_t, 3> &size) {
      return formatv("{{{0}, {1}, {2}}", size[0], size[1], size[2]).str();
    };
    return formatv("#define DCU_QUESTION {0}\n#define DCU_DIVERGENCE {1}\n\n",
                   observerFor(prepared.question), int{prepared.question == Question::Divergence})
               .str() +
           "namespace dcu_harness {\n" + tables + "const Image arguments[] = {\n" + arguments +
           "  {}};\nconst Buffer buffers[] = {\n" + buffers + "  {}};\n" +
           formatv(
               "const Plan plan = {{{0}, {1}, {2}, arguments, {3}, buffers, {4}, {5}, {6}, {7}, "
               "{8}, {9}, {10}, {11}, {12}};\n}\n",
               axes(launch.grid), axes(launch.block), launch.dynamicSharedBytes,
               prepared.arguments.size(), prepared.buffers.size(), launch.subjectBuffer,
               prepared.subjectElementBytes, prepared.compile.target.wavefront,
               prepared.extract.markedCalls, limits.time.count(), limits.memoryBytes,
               prepared.extract.accesses.size(), prepared.keepsBuffers)
               .str();
  }

private:
  std::string initializerOf(const Image &image) {
    constexpr size_t BytesInLine = 24;
    const std::string number = std::to_string(images++);
    tables += "const char bytes" + number + "[] = \"";
    for (size_t at = 0; at < image.bytes.size(); ++at)
      tables +=
          (at % BytesInLine == 0 && image.bytes.size() > BytesInLine ? "\"\n  \"\\x" : "\\x") +
          llvm::toHex(llvm::ArrayRef(image.bytes[at]));
    tables += "\";\nconst Pointer pointers" + number + "[] = {";
    for (const Image::Pointer &pointer : image.pointers)
      tables += formatv("{{{0}, {1}, {2}}, ", pointer.at, pointer.buffer, pointer.offset);
    tables += "{}};\n";
    return formatv("{{bytes{0}, {1}, pointers{0}, {2}}", number, image.bytes.size(),
                   image.pointers.size());
  }

  std::string tables;
  unsigned images = 0;
};

/// run.sh begins the results with the stamp, which ties them to these very files.
void addFlagsAndStamp(const PreparedExperiment &prepared, Files &files) {
  for (const Toolkit toolkit : {Toolkit::Hip, Toolkit::Cuda})
    files[(nameOf(toolkit) + ".flags").str()] =
        llvm::join(flagsFor(toolkit, prepared), "\n") + "\n";
  const std::string all = llvm::join(llvm::make_second_range(files), "\n");
  files["stamp"] = formatv("version={0}\nstamp={1:x-}\n", BundleVersion, llvm::xxh3_64bits(all));
}

} // namespace

bool deviceCanAnswer(Question question) { return !observerFor(question).empty(); }

llvm::Error writeHarness(StringRef bundle) {
  Files files;
  for (const auto &[name, text] : HarnessFiles)
    files[(StringRef(name) == "run.sh" ? "" : "harness/") + std::string(name)] = text;
  return writeFiles(bundle, files);
}

llvm::Error writeExperiment(StringRef folder, const PreparedExperiment &prepared,
                            const RunLimits &limits) {
  if (!deviceCanAnswer(prepared.question))
    return llvm::createStringError("only the simulator can observe this; use --backend=sim");
  if (!prepared.extract.obstacleOnDevice.empty())
    return llvm::createStringError(prepared.extract.obstacleOnDevice);
  for (const PreparedExperiment::Buffer &buffer : prepared.buffers)
    if (buffer.pattern.bytes.size() > MostPatternBytes)
      return llvm::createStringError("the contents of '" + buffer.name +
                                     "' are too large to compile into a harness");
  Files files{{"experiment.h", PlanWriter().write(prepared, limits)},
              {"libraries.h", prepared.extract.includes},
              {"kernel.h", prepared.extract.guardedSource}};
  if (prepared.question == Question::Divergence || prepared.question == Question::Timing)
    files["needs-timing"] = "";
  if (prepared.question == Question::WaveSize)
    files["expected.bin"] = llvm::join(prepared.expectedBuffers, "");
  addFlagsAndStamp(prepared, files);
  return writeFiles(folder, files);
}

llvm::Error writeDeviceCheck(StringRef folder, const CompileOptions &compile) {
  Files files;
  addFlagsAndStamp({.compile = compile, .extract = {.standard = "c++14"}}, files);
  return writeFiles(folder, files);
}

} // namespace dcu
