#include <hip/hip_runtime.h>
#include <stdexcept>

#define GROUP 64
#define TURNS 4
#define PACK 2
typedef float2 packed;

template <typename T>
class Storage {
 public:
  explicit Storage(size_t count) : count_(count) {
    if (hipMalloc(&memory_, count * sizeof(T)) != hipSuccess) throw std::bad_alloc();
  }
  Storage(const Storage&) = delete;
  ~Storage() { (void)hipFree(memory_); }
  T* operator()() const { return memory_; }
  size_t count() const { return count_; }

 private:
  T* memory_ = nullptr;
  size_t count_;
};

static size_t quotientUp(size_t a, size_t b) { return 1 + (a - 1) / b; }
static bool divides(size_t b, size_t a) { return (a / b) * b == a; }

__global__ void __launch_bounds__(GROUP) timesPacked(int n, float gain, const packed* a, const packed* b, packed* c) {
  const int me = blockIdx.x * GROUP + threadIdx.x;
  const int workers = n / (PACK * TURNS);
  if (me < n / PACK) {
    for (int turn = 0; turn < TURNS; ++turn) {
      const int k = turn * workers + me;
      const packed u = a[k], v = b[k];  // expect: out-of-bounds warning
      c[k] = make_float2(gain * u.x * v.x, gain * u.y * v.y);
    }
  }
}

__global__ void __launch_bounds__(GROUP) timesPlain(int n, float gain, const float* a, const float* b, float* c) {
  for (int k = blockIdx.x * GROUP + threadIdx.x; k < n; k += gridDim.x * GROUP) c[k] = gain * a[k] * b[k];
}

hipError_t times(int n, float gain, const Storage<float>& a, const Storage<float>& b, const Storage<float>& c) {
  if (n <= 0) throw std::invalid_argument("no elements");
  if (a.count() < n || b.count() < n || c.count() < n) throw std::invalid_argument("short vector");
  if (divides(TURNS * PACK, n)) {
    const size_t groups = quotientUp(quotientUp(n, TURNS * PACK), GROUP);
    timesPacked<<<groups, GROUP>>>(n, gain, (const packed*)a(), (const packed*)b(), (packed*)c());
  } else {
    timesPlain<<<quotientUp(n, GROUP * TURNS), GROUP>>>(n, gain, a(), b(), c());
  }
  return hipGetLastError();
}
