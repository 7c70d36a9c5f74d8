// The guarded build: runs the launch once and reports what the probes recorded.
#pragma once

namespace dcu_harness {

using dcu_probe::Address;
using dcu_probe::Range;
using dcu_probe::Stray;
using dcu_probe::Thread;
using dcu_probe::Totals;

/// Calls `visit(first, end)` with the threads of each wave of `width` lanes.
template <class Visit> void forEachWave(size_t width, Visit visit) {
  const size_t size = plan.blockThreads();
  for (size_t block = 0; block < plan.threads(); block += size)
    for (size_t first = 0; first < size; first += width)
      visit(block + first, block + (first + width < size ? first + width : size));
}

/// The arms that each thread took. The lanes of a wave are compared visit by visit.
struct Trace {
  const unsigned char *arms;
  size_t visits;

  /// The first visit at which the threads part, or `visits`.
  size_t firstSplit(size_t first, size_t end) const {
    for (size_t visit = 0; visit < visits; ++visit) {
      unsigned char seen = 0;
      for (size_t thread = first; thread < end; ++thread) {
        const unsigned char arm = arms[thread * visits + visit];
        if (arm && seen && arm != seen)
          return visit;
        seen = arm ? arm : seen;
      }
      if (!seen)
        break;
    }
    return visits;
  }

  size_t splitWaves(size_t width) const {
    size_t count = 0;
    forEachWave(width, [&](size_t first, size_t end) { count += firstSplit(first, end) < visits; });
    return count;
  }

  void reportFirstMask() const {
    char *mask = nullptr;
    forEachWave(plan.wave, [&](size_t first, size_t end) {
      const size_t visit = mask ? visits : firstSplit(first, end);
      if (visit == visits)
        return;
      char *next = mask = onHost<char>(plan.wave * 5);
      for (size_t thread = first; thread < first + plan.wave; ++thread)
        next += sprintf(next, "%d ", thread < end ? arms[thread * visits + visit] - 1 : -1);
      report("lane_arms=%s", mask);
    });
  }

  /// Sorts each block by the arms that its threads took. Equal threads keep their order.
  unsigned *groupedOrder() const {
    static Trace sorted;
    sorted = *this;
    const auto compare = [](const void *left, const void *right) {
      const size_t a = *(const size_t *)left;
      const size_t b = *(const size_t *)right;
      const int byArms =
          memcmp(sorted.arms + b * sorted.visits, sorted.arms + a * sorted.visits, sorted.visits);
      return byArms ? byArms : (a > b) - (a < b);
    };
    const unsigned *natural = naturalOrder();
    unsigned *order = onHost<unsigned>(plan.threads());
    size_t *threads = onHost<size_t>(plan.blockThreads());
    forEachWave(plan.blockThreads(), [&](size_t first, size_t end) {
      for (size_t thread = first; thread < end; ++thread)
        threads[thread - first] = thread;
      qsort(threads, end - first, sizeof *threads, compare);
      for (size_t thread = first; thread < end; ++thread)
        order[thread] = natural[threads[thread - first]];
    });
    return order;
  }
};

class Observer {
public:
  explicit Observer(const DcuDeviceProperties &device)
      : device(device), launcher(copiesToFill(device)) {
    setup.scratch = launcher.allocate<char>(dcu_probe::ScratchBytes);
    setup.totals = launcher.allocate<Totals>(1);
    setup.threads = launcher.allocate<Thread>(plan.threads());
  }

  void overrun() {
    run();
    const Thread *threads = download(setup.threads, plan.threads());
    size_t count = 0;
    for (size_t thread = 0; thread < plan.threads(); ++thread)
      count += threads[thread].overran;
    report("threads=%zu\nreached=%u\nobject_bytes=%llu", count, totals.reached, totals.objectBytes);
    report("first_byte=%lld", count ? (long long)(totals.lowestOffset - dcu_probe::Bias) : 0);
    report("last_byte=%lld", count ? (long long)(totals.highestOffset - dcu_probe::Bias) : 0);
  }

  void coverage() {
    const size_t elements = plan.buffers[plan.subject].bytes / plan.subjectElementBytes;
    setup.touched = launcher.allocate<unsigned char>(2 * elements + 2);
    run();
    const unsigned char *touched = download(setup.touched, 2 * elements);
    bool wasWritten = false;
    for (size_t element = 0; element < elements; ++element)
      wasWritten |= touched[2 * element + 1] != 0;
    long long first = -1;
    long long last = -1;
    size_t untouched = elements;
    for (size_t element = 0; element < elements; ++element)
      if (touched[2 * element + wasWritten]) {
        last = element;
        first = first < 0 ? last : first;
        --untouched;
      }
    report("elements=%zu\nuntouched=%zu", elements, untouched);
    report("first_touched=%lld\nlast_touched=%lld", first, last);
  }

  void laneUse() {
    run();
    const Thread *threads = download(setup.threads, plan.threads());
    const auto wavesInUse = [&](size_t width) {
      size_t count = 0;
      forEachWave(width, [&](size_t first, size_t end) {
        while (first < end && !threads[first].started)
          ++first;
        count += first < end;
      });
      return count;
    };
    report("threads=%zu\nwaves=%zu", wavesInUse(1), wavesInUse(plan.wave));
    report("device_waves=%zu", wavesInUse(device.warpSize));
  }

  void divergence() {
    constexpr size_t MostVisits = 255;
    constexpr size_t TraceBytes = 256 << 20;
    const size_t room = TraceBytes / (plan.threads() + 1) + 1;
    setup.keptVisits = room < MostVisits ? room : MostVisits;
    setup.arms = launcher.allocate<unsigned char>(plan.threads() * setup.keptVisits);
    setup.order = launcher.upload(naturalOrder(), plan.threads());
    const Trace trace = runTraced(1);
    const auto waves = [](size_t width) {
      return plan.blocks() * ((plan.blockThreads() + width - 1) / width);
    };
    report("split_waves=%zu\nwaves=%zu", trace.splitWaves(plan.wave), waves(plan.wave));
    report("device_split_waves=%zu", trace.splitWaves(device.warpSize));
    report("device_waves=%zu", waves(device.warpSize));
    trace.reportFirstMask();
    if (trace.splitWaves(plan.wave) != 0)
      rehearseTiming(trace);
  }

  void timing() {
    run();
    if (totals.diverted)
      fail("the kernel leaves its memory, so it is not safe to time without guards");
    clear(nullptr, 0);
  }

  void launch() {
    launcher.reset();
    const DCU_API(Error_t) status = launcher.tryToStart();
    if (status == DCU_API(Success))
      launcher.wait();
    else
      report("refusal=%s", DCU_API(GetErrorString)(status));
  }

  void output() {
    run();
    launcher.saveBuffers();
  }

  void anyFault() {
    setup.strays = launcher.allocate<Stray>(plan.accesses);
    run();
    const Stray *strays = download(setup.strays, plan.accesses);
    for (size_t access = 0; access < plan.accesses; ++access)
      if (strays[access].count)
        reportStray(access, strays[access]);
    if (plan.keepsBuffers)
      launcher.saveBuffers();
  }

  bool hasDiverted = false;

private:
  /// An address does not say where it came from, so it is taken for the nearest object's.
  void reportStray(size_t access, const Stray &stray) const {
    constexpr Address Near = 1 << 30;
    Range object = stray.array;
    long long buffer = -1;
    Address least = object.begin ? 0 : Near;
    const auto consider = [&](const Range &range, long long index) {
      const Address distance = stray.at < range.begin ? range.begin - stray.at
                               : stray.at > range.end ? stray.at - range.end
                                                      : 0;
      if (range.begin && distance < least) {
        least = distance;
        object = range;
        buffer = index;
      }
    };
    for (size_t at = 0; at < plan.bufferCount; ++at)
      consider(launcher.bufferRanges()[at], at);
    for (const Range &variable : totals.variables)
      consider(variable, -1);
    report("stray_%zu=%lld %lld %lld %llu %llu %llu", access, buffer,
           object.begin ? (long long)(object.end - object.begin) : -1,
           object.begin ? (long long)(stray.at - object.begin) : 0, stray.bytes,
           stray.thread / plan.blockThreads(), stray.thread % plan.blockThreads());
  }

  void run(unsigned copies = 1) {
    totals = Totals{~0ull};
    DCU_TRY(Memcpy, setup.totals, &totals, sizeof totals, DCU_API(MemcpyHostToDevice));
    DCU_TRY(Memset, setup.threads, 0, plan.threads() * sizeof(Thread));
    launcher.reset();
    launcher.start(copies);
    launcher.wait();
    totals = *download(setup.totals, 1);
    hasDiverted |= totals.diverted != 0;
  }

  Trace runTraced(unsigned copies) {
    const size_t bytes = plan.threads() * setup.keptVisits;
    DCU_TRY(Memset, setup.arms, 0, bytes);
    run(copies);
    return {download(setup.arms, bytes), setup.keptVisits};
  }

  /// Runs, under guard, the two launches that the timed build will run without.
  void rehearseTiming(const Trace &trace) {
    const unsigned *grouped = trace.groupedOrder();
    run(copiesToFill(device));
    setup.order = launcher.upload(grouped, plan.threads());
    const Trace regrouped = runTraced(copiesToFill(device));
    report("device_split_waves_when_grouped=%zu", regrouped.splitWaves(device.warpSize));
    if (!hasDiverted)
      clear(grouped, plan.threads());
  }

  static void clear(const unsigned *order, size_t count) {
    FILE *file = fopen(ClearanceFile, "wb");
    if (!file || (count && fwrite(order, sizeof *order, count, file) != count) || fclose(file))
      fail("the experiment's folder cannot be written");
  }

  const DcuDeviceProperties &device;
  Launcher launcher;
  dcu_probe::Setup &setup = launcher.setup;
  Totals totals{};
};

inline void runExperiment(const DcuDeviceProperties &device) {
  Observer observer(device);
  observer.DCU_QUESTION();
  report("diverted=%d\ndone=1", observer.hasDiverted);
}

} // namespace dcu_harness
