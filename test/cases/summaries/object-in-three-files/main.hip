// The sizes pass through a constructor and a method of one file, to a launch in another.
#include "field.h"
int main() {
  Field field(1000);
  field.describe();
  field.relax();
}
