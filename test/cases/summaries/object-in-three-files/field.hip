#include "field.h"
Field::Field(int count) : cells(count) {
  hipMalloc(&inner, (count - 2) * sizeof(float));
  hipMalloc(&all, count * sizeof(float));
}
void Field::describe() { printf("step %d\n", ++steps); }
