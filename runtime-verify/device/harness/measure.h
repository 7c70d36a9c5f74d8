// The timed build, which has no guards.
#pragma once

namespace dcu_harness {

constexpr int WarmUps = 2;
constexpr int MostRepeats = 21;
constexpr int LeastRepeats = 3;

inline double microsecondsNow() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

class Samples {
public:
  void add(double value) {
    int at = count++;
    for (; at > 0 && sorted[at - 1] > value; --at)
      sorted[at] = sorted[at - 1];
    sorted[at] = value;
  }

  double median() const { return sorted[count / 2]; }
  /// The interquartile range as a share of the median.
  double spread() const { return (sorted[count * 3 / 4] - sorted[count / 4]) / median(); }

private:
  double sorted[MostRepeats] = {};
  int count = 0;
};

/// Calls `round(isKept)` for the warm-ups, then for as many repeats as the time limit allows.
template <class Round> void repeat(Round round) {
  const double deadline = microsecondsNow() + plan.seconds * 1e6 / 4;
  int repeats = -WarmUps;
  for (; repeats < MostRepeats && (repeats < LeastRepeats || microsecondsNow() < deadline);
       ++repeats)
    round(repeats >= 0);
  report("repeats=%d", repeats);
}

inline unsigned *readGroupedOrder() {
  unsigned *order = onHost<unsigned>(plan.threads());
  FILE *file = fopen(ClearanceFile, "rb");
  if (!file || fread(order, sizeof *order, plan.threads(), file) != plan.threads())
    fail("the order of the lanes cannot be read");
  fclose(file);
  return order;
}

/// One binary runs all three variants in turn, so they differ only in a table and drift alike.
inline void timeBranch(Launcher &launcher, unsigned copies) {
  const unsigned *orders[] = {launcher.upload(naturalOrder(), plan.threads()),
                              launcher.upload(readGroupedOrder(), plan.threads()),
                              launcher.upload(naturalOrder(), plan.threads())};
  const char *names[] = {"split", "grouped", "control"};
  Samples samples[3];
  DCU_API(Event_t) before, after;
  DCU_TRY(EventCreate, &before);
  DCU_TRY(EventCreate, &after);
  repeat([&](bool isKept) {
    for (int variant = 0; variant < 3; ++variant) {
      launcher.setup.order = orders[variant];
      launcher.reset();
      DCU_TRY(EventRecord, before, nullptr);
      launcher.start(copies);
      DCU_TRY(EventRecord, after, nullptr);
      launcher.wait();
      float milliseconds = 0;
      DCU_TRY(EventElapsedTime, &milliseconds, before, after);
      if (isKept)
        samples[variant].add(milliseconds * 1e3);
    }
  });
  report("copies=%u\nbuffer_sets=%u", copies, launcher.setup.sets);
  for (int variant = 0; variant < 3; ++variant)
    report("%s_us=%.3f\n%s_spread=%.5f", names[variant], samples[variant].median(), names[variant],
           samples[variant].spread());
}

inline void timeLaunch(Launcher &launcher) {
  Samples unsynchronized, synchronized, idleWait;
  repeat([&](bool isKept) {
    launcher.reset();
    const double began = microsecondsNow();
    launcher.start();
    const double returned = microsecondsNow();
    launcher.wait();
    const double finished = microsecondsNow();
    launcher.wait();
    const double waitedAgain = microsecondsNow();
    if (!isKept)
      return;
    unsynchronized.add(returned - began);
    synchronized.add(finished - began);
    idleWait.add(waitedAgain - finished);
  });
  report("unsynchronized_us=%.3f", unsynchronized.median());
  report("synchronized_us=%.3f", synchronized.median());
  report("idle_wait_us=%.3f", idleWait.median());
}

inline void runExperiment(const DcuDeviceProperties &device) {
  Launcher launcher(copiesToFill(device));
  if (DCU_DIVERGENCE)
    timeBranch(launcher, copiesToFill(device));
  else
    timeLaunch(launcher);
  report("timed=1");
}

} // namespace dcu_harness
