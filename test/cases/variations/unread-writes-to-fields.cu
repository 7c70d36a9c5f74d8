// A statement that does not compile may still set the fields that it names.
#include <cuda_runtime.h>
#include <scan_library.h>

__global__ void clear(int *x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}

struct Counts {
  int kept = 0;
  int other = 0;
};
struct List : Counts {
  void count(int *flags) { library::scan<library::Exclusive>(flags, &kept); }
  void recount(int *flags) { library::scan<library::Exclusive>(flags, &this->kept); }
};
void countInto(List *list, int *flags) { library::scan<library::Exclusive>(flags, &list->kept); }

void byMethod(int *x) {
  List list;
  list.count(x);
  clear<<<(list.kept + 255) / 256, 256>>>(x, list.kept);
}
void byThis(int *x) {
  List list;
  list.recount(x);
  clear<<<(list.kept + 255) / 256, 256>>>(x, list.kept);
}
void byPointer(int *x) {
  List list;
  countInto(&list, x);
  clear<<<(list.kept + 255) / 256, 256>>>(x, list.kept);
}
void byAnotherField(int *x) {
  List list;
  countInto(&list, x);
  clear<<<(list.other + 255) / 256, 256>>>(x, list.other); // expect: launch-limits error
}
