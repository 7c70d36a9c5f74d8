#include "field.h"
void Field::widen() { hipMalloc(&inner, cells * sizeof(float)); }
