#pragma once
#include <hip/hip_runtime.h>
class Field {
public:
  explicit Field(int cells);
  void describe();
  void widen();
  void relax();
private:
  int cells;
  int steps = 0;
  float *inner;
  float *all;
};
