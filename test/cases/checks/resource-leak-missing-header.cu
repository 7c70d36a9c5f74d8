// A macro from a header that is missing hides neither an allocation nor a release.
#include <cuda_runtime.h>
#include <site_checks.h>

void losesIt() {
  float *x;
  CHECKED(cudaMalloc(&x, 1024)); // expect: resource-leak warning
  CHECKED(cudaMemset(x, 0, 1024));
}

void releasesIt() {
  float *x, *y;
  CHECKED(cudaMalloc(&x, 1024));
  CHECKED(cudaMalloc(&y, 1024));
  CHECKED(cudaFree(x));
  DISPOSE(y);
}

void losesItBesideUnknownTypes(int n) {
  Matrix rows(n);
  float *x;
  CHECKED(cudaMalloc(&x, 1024)); // expect: resource-leak warning
}

void givesItToAnUnknownType() {
  float *x;
  CHECKED(cudaMalloc(&x, 1024));
  Owner owner(x);
}
