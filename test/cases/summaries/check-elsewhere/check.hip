#include <hip/hip_runtime.h>
void requireWholeBlocks(int n) {
  if (n % 256 != 0) exit(1);
}
