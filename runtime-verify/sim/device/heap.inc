// The device's heap. Nothing is reused, so no allocation sees another's accesses.

namespace dcu_sim {

void *malloc(Size bytes) {
  alignas(16) static char heap[64 << 20];
  static Size used;
  const Size start = __atomic_fetch_add(&used, (bytes + 15) / 16 * 16, 0);
  return start <= sizeof heap && bytes <= sizeof heap - start ? heap + start : nullptr;
}
void free(void *) {}

} // namespace dcu_sim

void *operator new(Size bytes) { return dcu_sim::malloc(bytes); }
void *operator new[](Size bytes) { return dcu_sim::malloc(bytes); }
void operator delete(void *) noexcept {}
void operator delete[](void *) noexcept {}
void operator delete(void *, Size) noexcept {}
void operator delete[](void *, Size) noexcept {}
