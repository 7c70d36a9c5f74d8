// Sets up a plan's memory and launches its kernel.
#pragma once

namespace dcu_harness {

/// Zeroed host memory that lasts as long as the process.
template <class Item> Item *onHost(size_t count) {
  Item *items = (Item *)calloc(count + 1, sizeof(Item));
  if (!items)
    fail("the host is out of memory");
  return items;
}

template <class Item> Item *download(const Item *items, size_t count) {
  Item *copy = onHost<Item>(count);
  DCU_TRY(Memcpy, copy, items, count * sizeof(Item), DCU_API(MemcpyDeviceToHost));
  return copy;
}

template <class... Parameters> void checkLayout(void (*)(Parameters...)) {
  const size_t sizes[] = {sizeof(Parameters)..., 0};
  for (size_t at = 0; at < sizeof...(Parameters); ++at)
    if (sizes[at] != plan.arguments[at].size)
      fail("this toolkit lays an argument out in another way than dcu-lint does");
}

class Launcher {
public:
  /// `copies` is the most grids that will be stacked.
  explicit Launcher(unsigned copies) {
    checkLayout(dcu_kernel());
    placeBuffers(copies);
    setup.subjectElementBytes = plan.subjectElementBytes;
    setup.sharedBytes = plan.sharedBytes;
    setup.markedCalls = (1 << plan.markedCalls) - 1;
    setup.gridZ = plan.grid[2];
    for (size_t at = 0; at < plan.argumentCount; ++at)
      arguments[at] = expand(plan.arguments[at], plan.arguments[at].size);
#ifdef __NVCC__
    if (plan.sharedBytes > 48 * 1024)
      DCU_TRY(FuncSetAttribute, (const void *)dcu_kernel(),
              cudaFuncAttributeMaxDynamicSharedMemorySize, (int)plan.sharedBytes);
#endif
  }

  /// Zeroed device memory, counted against the limit.
  template <class Item> Item *allocate(size_t count) {
    const size_t bytes = (count + 1) * sizeof(Item);
    if ((allocated += bytes) > plan.memoryBytes) {
      report("error=the run needs more than the limit of %zu MiB", plan.memoryBytes >> 20);
      _Exit(1);
    }
    void *memory = nullptr;
    DCU_TRY(Malloc, &memory, bytes);
    DCU_TRY(Memset, memory, 0, bytes);
    return (Item *)memory;
  }

  template <class Item> Item *upload(const Item *items, size_t count) {
    Item *copy = allocate<Item>(count);
    DCU_TRY(Memcpy, copy, items, count * sizeof(Item), DCU_API(MemcpyHostToDevice));
    return copy;
  }

  /// Gives the buffers their first contents again, and sends `setup`.
  void reset() {
    for (size_t at = 0; at < plan.bufferCount; ++at) {
      if (!contents[at])
        contents[at] = expand(plan.buffers[at].pattern, plan.buffers[at].bytes);
      DCU_TRY(Memcpy, (void *)buffers[at].begin, contents[at], plan.buffers[at].bytes,
              DCU_API(MemcpyHostToDevice));
    }
    char *firstSet = (char *)setup.arena.begin + Padding;
    for (size_t done = 1; done < setup.sets; done *= 2)
      DCU_TRY(Memcpy, firstSet + done * setup.setBytes, firstSet,
              (2 * done < setup.sets ? done : setup.sets - done) * setup.setBytes,
              DCU_API(MemcpyDeviceToDevice));
    DCU_TRY(MemcpyToSymbol, dcu_probe::setup, &setup, sizeof setup);
    wait();
  }

  /// Starts the kernel on `copies` stacked grids. An empty grid starts nothing.
  DCU_API(Error_t) tryToStart(unsigned copies = 1) {
    if (plan.threads() == 0)
      return DCU_API(Success);
    return DCU_API(LaunchKernel)(
        (const void *)dcu_kernel(), dim3(plan.grid[0], plan.grid[1], plan.grid[2] * copies),
        dim3(plan.block[0], plan.block[1], plan.block[2]), arguments, plan.sharedBytes, nullptr);
  }

  void start(unsigned copies = 1) { check(tryToStart(copies), "LaunchKernel"); }

  /// Writes the buffers to a file, one after another.
  void saveBuffers() const {
    FILE *file = fopen("buffers.bin", "wb");
    bool isWritten = file != nullptr;
    for (size_t at = 0; isWritten && at < plan.bufferCount; ++at) {
      const size_t bytes = plan.buffers[at].bytes;
      isWritten = fwrite(download((const char *)buffers[at].begin, bytes), 1, bytes, file) == bytes;
    }
    if (!isWritten || fclose(file))
      fail("the experiment's folder cannot be written");
  }

  const dcu_probe::Range *bufferRanges() const { return buffers; }

  static void wait() { check(DCU_API(DeviceSynchronize)(), "the kernel"); }

  dcu_probe::Setup setup{};

private:
  static constexpr size_t Padding = 4 << 20;

  /// The subject goes last, so that however far it is overrun, no other buffer is hit.
  void placeBuffers(unsigned copies) {
    constexpr size_t Alignment = 512;
    const size_t gap = copies > 1 ? 2 * Alignment : Padding;
    size_t size = Padding;
    for (const bool isSubject : {false, true})
      for (size_t at = 0; at < plan.bufferCount; ++at)
        if (((int)at == plan.subject) == isSubject) {
          buffers[at] = {size, size + plan.buffers[at].bytes};
          size = (buffers[at].end + gap) / Alignment * Alignment;
        }
    setup.setBytes = size - Padding;
    const size_t room = plan.memoryBytes / 4 / (setup.setBytes + 1);
    setup.sets = room < 1 ? 1 : room < copies ? room : copies;
    size = Padding + setup.sets * setup.setBytes + Padding;
    const dcu_probe::Address base = (dcu_probe::Address)allocate<char>(size);
    for (size_t at = 0; at < plan.bufferCount; ++at)
      buffers[at] = {base + buffers[at].begin, base + buffers[at].end};
    setup.arena = {base, base + size};
    setup.buffers = upload(buffers, plan.bufferCount);
    setup.bufferCount = plan.bufferCount;
    setup.subjectIsBuffer = plan.subject >= 0;
    if (setup.subjectIsBuffer)
      setup.subject = buffers[plan.subject];
  }

  /// `image` repeated over `size` bytes.
  char *expand(const Image &image, size_t size) const {
    char *bytes = onHost<char>(size + image.size);
    memcpy(bytes, image.bytes, image.size);
    for (size_t at = 0; at < image.pointerCount; ++at) {
      const Pointer &pointer = image.pointers[at];
      const dcu_probe::Address address = buffers[pointer.buffer].begin + pointer.offset;
      memcpy(bytes + pointer.at, &address, sizeof address);
    }
    for (size_t at = image.size; at < size; at += image.size)
      memcpy(bytes + at, bytes, image.size);
    return bytes;
  }

  size_t allocated = 0;
  dcu_probe::Range *buffers = onHost<dcu_probe::Range>(plan.bufferCount);
  char **contents = onHost<char *>(plan.bufferCount);
  void **arguments = onHost<void *>(plan.argumentCount);
};

/// How many stacked copies of the grid keep every multiprocessor busy for several rounds.
inline unsigned copiesToFill(const DcuDeviceProperties &device) {
  if (!DCU_DIVERGENCE || plan.threads() == 0)
    return 1;
  constexpr size_t Rounds = 16;
  constexpr size_t LongestZ = 65535;
  const size_t resident = (size_t)device.multiProcessorCount * device.maxThreadsPerMultiProcessor;
  const size_t copies = (Rounds * resident + plan.threads() - 1) / plan.threads();
  const size_t most = LongestZ / plan.grid[2];
  return copies < 1 || most < 1 ? 1 : copies < most ? copies : most;
}

/// The order in which the hardware numbers a block's threads.
inline unsigned *naturalOrder() {
  unsigned *order = onHost<unsigned>(plan.threads());
  for (size_t thread = 0; thread < plan.threads(); ++thread) {
    const unsigned inBlock = thread % plan.blockThreads();
    const unsigned row = inBlock / plan.block[0];
    order[thread] = inBlock % plan.block[0] | row % plan.block[1] << 10 | row / plan.block[1] << 20;
  }
  return order;
}

/// The guarded build writes this file when the launch is safe to run without guards. For a
/// branch, it holds the order that groups lanes by arm.
constexpr const char *ClearanceFile = "cleared.bin";

} // namespace dcu_harness
