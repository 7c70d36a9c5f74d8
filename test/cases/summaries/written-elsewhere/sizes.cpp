#include <vector>

void growFirst(std::vector<int> &sizes) { sizes[0] = 9; }
void setBoth(int &last, int &first) {
  first = 8;
  last = 9;
}
