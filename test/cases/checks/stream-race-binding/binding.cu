#include <torch/extension.h>

void launchTwice(float *x, int n);
void twice(torch::Tensor x) { launchTwice(static_cast<float *>(x.data_ptr()), x.numel()); }
