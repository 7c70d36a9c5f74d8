#include "runtime-verify/device/Results.h"

#include "runtime-verify/experiment/Outputs.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace dcu {
namespace {

using llvm::formatv;
using llvm::StringRef;

/// Ratios of medians closer to 1 than this are not told from chance, however steady the runs.
constexpr double LeastNoise = 0.02;
constexpr size_t LongestCause = 300;

/// The line of a log that says most about a failure.
std::string causeIn(StringRef log) {
  for (const StringRef word : {"error:", "error ", "fatal", "fault", ""})
    for (const StringRef line : llvm::split(log, '\n'))
      if (line.contains_insensitive(word) && !line.trim().empty())
        return ": " + line.trim().take_front(LongestCause).str();
  return "";
}

/// Turns the harness's figures into an observation.
class Reader {
public:
  Reader(const Results &results, const PreparedExperiment &prepared)
      : results(results), prepared(prepared), wave(prepared.compile.target.wavefront) {
    observation.device = results.text("device");
  }

  void overrun() {
    observation.result = OverrunObservation{.threads = count("threads"),
                                            .reached = count("reached") != 0,
                                            .firstByte = integer("first_byte"),
                                            .lastByte = integer("last_byte"),
                                            .objectBytes = count("object_bytes")};
  }

  void coverage() {
    observation.result = CoverageObservation{.elements = count("elements"),
                                             .untouched = count("untouched"),
                                             .firstTouched = integer("first_touched"),
                                             .lastTouched = integer("last_touched")};
  }

  void laneUse() {
    observation.result = LaneObservation{.threads = count("threads"), .waves = count("waves")};
    if (deviceWave() == wave || count("device_waves") == 0)
      return;
    const double share = real("threads") / (real("device_waves") * real("device_wave"));
    observation.evidence.emplace_back("device_lane_utilization", share);
    noteOtherWave(formatv("the device itself used {0:P0} of its lanes", share));
  }

  void divergence() {
    DivergenceObservation seen{.splitWaves = count("split_waves"), .totalWaves = count("waves")};
    const std::string arms = results.text("lane_arms");
    for (const StringRef arm : llvm::split(StringRef(arms).trim(), ' '))
      if (!arm.empty() && arm.getAsInteger(10, seen.laneArms.emplace_back()))
        damaged = "lane_arms";
    if (deviceWave() != wave) {
      observation.evidence.emplace_back("device_split_waves", count("device_split_waves"));
      noteOtherWave(formatv("{0} of its own {1} waves split, and the times are its own",
                            count("device_split_waves"), count("device_waves")));
    }
    if (!results.text("timed").empty())
      addCost(seen);
    else if (seen.splitWaves > 0)
      assume("the branch was not timed: " +
             (count("diverted") != 0 ? "the kernel leaves its memory" : results.failure()));
    observation.result = std::move(seen);
  }

  void timing() {
    observation.result = TimingObservation{.unsynchronizedMicroseconds = real("unsynchronized_us"),
                                           .synchronizedMicroseconds = real("synchronized_us"),
                                           .idleWaitMicroseconds = real("idle_wait_us")};
    observation.evidence.emplace_back("repeats", count("repeats"));
    assume("the launch is timed alone with the host's clock, not with the program's own timer");
  }

  void launch() {
    const std::string refusal = results.text("refusal");
    observation.result = HazardObservation{
        !refusal.empty(), refusal.empty() ? "the device accepted the launch"
                                          : "the device refused the launch: " + refusal};
  }

  void output() {
    observation = compareOutputs(prepared, buffersIn("expected.bin"), buffersIn("buffers.bin"),
                                 "the simulator at 32 lanes and the device");
    observation.device = results.text("device");
  }

  void anyFault() {
    RunObservation seen{.output = results.contentOf("output.txt")};
    for (const auto [number, access] : llvm::enumerate(prepared.extract.accesses))
      if (const std::string name = "stray_" + std::to_string(number); !results.text(name).empty())
        seen.faults.push_back(stray(name, access));
    if (prepared.keepsBuffers)
      seen.buffers = buffersIn("buffers.bin");
    observation.result = std::move(seen);
    assume("a device checks bounds alone; the simulator also looks for races and the rest");
  }

  int64_t deviceWave() { return count("device_wave"); }
  void assume(std::string text) { observation.assumptions.push_back(std::move(text)); }

  Observation observation;
  /// The name of a figure that is missing or makes no sense.
  std::string damaged;

private:
  int64_t integer(StringRef name) {
    int64_t value = 0;
    if (StringRef(results.text(name)).getAsInteger(10, value) || !llvm::isInt<56>(value))
      damaged = name;
    return damaged.empty() ? value : 0;
  }

  int64_t count(StringRef name) {
    const int64_t value = integer(name);
    if (value < 0)
      damaged = name;
    return value;
  }

  double real(StringRef name) {
    double value = 0;
    if (!llvm::to_float(results.text(name), value) || results.text(name).empty() ||
        !std::isfinite(value) || value < 0)
      damaged = name;
    return value;
  }

  void noteOtherWave(const std::string &ownFigure) {
    observation.evidence.emplace_back("device_wave", deviceWave());
    assume(formatv("the device's wave is {0}, so its threads are counted in the target's waves of "
                   "{1}; {2}",
                   deviceWave(), wave, ownFigure));
  }

  void addCost(DivergenceObservation &seen) {
    if (real("grouped_us") == 0 || real("control_us") == 0)
      return assume("the launch is too short for the device's events to time");
    const double control = real("split_us") / real("control_us");
    const double spread = std::max(real("split_spread"), real("grouped_spread"));
    seen.slowdown = real("split_us") / real("grouped_us");
    seen.noise = std::max({LeastNoise, std::abs(control - 1), spread});
    llvm::append_range(observation.evidence, Evidence{{"split_us", real("split_us")},
                                                      {"grouped_us", real("grouped_us")},
                                                      {"control", std::round(control * 1e4) / 1e4},
                                                      {"spread", spread},
                                                      {"repeats", count("repeats")},
                                                      {"grid_copies", count("copies")}});
    if (count("copies") > 1)
      assume(formatv(
          "to fill the device, {0} copies of the grid were timed, on {1} sets of the buffers",
          count("copies"), count("buffer_sets")));
    if (count("device_split_waves_when_grouped") >= count("device_split_waves"))
      assume("grouping the lanes of each block splits no fewer of the device's waves");
  }

  std::vector<std::string> buffersIn(StringRef file) {
    const std::string all = results.contentOf(file);
    std::vector<std::string> buffers;
    StringRef rest = all;
    for (const PreparedExperiment::Buffer &buffer : prepared.buffers) {
      buffers.push_back(rest.take_front(buffer.bytes).str());
      rest = rest.substr(buffer.bytes);
      if (std::ssize(buffers.back()) != buffer.bytes)
        damaged = file;
    }
    return buffers;
  }

  Fault stray(const std::string &name, const Extract::Access &access) {
    Fault fault{.place = access.place, .writes = access.writes};
    int64_t buffer = -1;
    const std::string line = results.text(name);
    StringRef rest = line;
    for (int64_t *field :
         {&buffer, &fault.objectBytes, &fault.offset, &fault.bytes, &fault.block, &fault.thread}) {
      rest = rest.ltrim();
      if (rest.consumeInteger(10, *field) || buffer >= std::ssize(prepared.buffers))
        damaged = name;
    }
    fault.buffer = damaged.empty() && buffer >= 0 ? static_cast<int>(buffer) : -1;
    if (fault.objectBytes >= 0)
      fault.name = fault.buffer < 0 ? access.name : prepared.buffers[fault.buffer].name;
    return fault;
  }

  const Results &results;
  const PreparedExperiment &prepared;
  const int64_t wave;
};

} // namespace

Results::Results(std::string folder) : folder(std::move(folder)) {
  const std::string lines = contentOf("result.txt");
  for (const StringRef line : llvm::split(lines, '\n'))
    values.try_emplace(line.split('=').first, line.split('=').second.rtrim());
}

std::string Results::contentOf(StringRef name) const {
  return llvm::expectedToOptional(readFile((folder + "/" + name).str())).value_or("");
}

std::string Results::failure() const {
  if (values.contains("error"))
    return text("error");
  if (text("build_status") == "124")
    return "the compiler ran past its time limit";
  if (values.contains("build_status"))
    return "the compiler failed" + causeIn(contentOf("build.log"));
  if (values.contains("out_of_time"))
    return "the kernel did not end within the time limit";
  if (values.contains("exit_status"))
    return "the run ended with status " + text("exit_status") + causeIn(contentOf("run.log"));
  return "the run left no complete results";
}

llvm::Error Results::check() const {
  if (!values.contains("version"))
    return llvm::createStringError("the experiment has not been run");
  const std::string stamp = contentOf("stamp");
  if (stamp.empty() || !StringRef(contentOf("result.txt")).starts_with(stamp))
    return llvm::createStringError("the results are those of another experiment");
  return values.contains("done") ? llvm::Error::success() : llvm::createStringError(failure());
}

llvm::Expected<Observation> Results::observation(const PreparedExperiment &prepared) const {
  if (llvm::Error error = check())
    return error;
  const Question question = prepared.question;
  if (question == Question::Timing && !values.contains("timed"))
    return llvm::createStringError(failure());
  Reader reader(*this, prepared);
  if (question == Question::Overrun)
    reader.overrun();
  else if (question == Question::Coverage)
    reader.coverage();
  else if (question == Question::LaneUse)
    reader.laneUse();
  else if (question == Question::Divergence)
    reader.divergence();
  else if (question == Question::Launch)
    reader.launch();
  else if (question == Question::WaveSize)
    reader.output();
  else if (question == Question::AnyFault)
    reader.anyFault();
  else
    reader.timing();

  // Another vendor's device can show these faults, but cannot clear them.
  const auto *hazard = std::get_if<HazardObservation>(&reader.observation.result);
  if (hazard && !hazard->seen && reader.damaged.empty() && text("backend") == "cuda")
    return llvm::createStringError(hazard->summary + ", but that says nothing of a DCU");
  if (text("diverted") == "1" && question != Question::AnyFault)
    reader.assume("accesses far outside the kernel's memory were diverted to a scratch area");
  const std::string kernel = contentOf("kernel.h");
  const auto uses = [&](StringRef word) { return StringRef(kernel).contains(word); };
  if (reader.deviceWave() != prepared.compile.target.wavefront &&
      llvm::any_of(std::array{"warpSize", "__shfl", "__ballot"}, uses))
    reader.assume(formatv("the kernel's wave operations ran on {0} lanes, not the target's {1}",
                          reader.deviceWave(), prepared.compile.target.wavefront));
  if (!reader.damaged.empty())
    return llvm::createStringError("the results are damaged at '" + reader.damaged + "'");
  return std::move(reader.observation);
}

} // namespace dcu
