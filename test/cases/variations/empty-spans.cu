__global__ void clear(float *x, unsigned n) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}

void all(float *x, unsigned count) {
  if (count)
    clear<<<(count + 127) / 128, 128>>>(x, count);
}
void tail(float *x, unsigned count, unsigned first) {
  const unsigned rest = count - first;
  if (rest)
    clear<<<(rest + 127) / 128, 128>>>(x + first, rest);
}
void unchecked(float *x, unsigned count) {
  clear<<<(count + 127) / 128, 128>>>(x, count); // expect: launch-limits note
}
void halfChecked(float *x, float *y, unsigned count) {
  if (count)
    clear<<<(count + 127) / 128, 128>>>(x, count);
  clear<<<(count + 127) / 128, 128>>>(y, count); // expect: launch-limits warning
}
