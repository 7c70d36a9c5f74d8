// cuRAND and hipRAND in kernels. The numbers have the right distribution, but are not the libraries'.
#ifdef __DCU_RAND
namespace dcu_rand {

__DCU_HD inline unsigned long long scramble(unsigned long long bits) {
  for (int round = 0; round < 3; ++round)
    bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15;
  return bits;
}

template <class State> __DCU_HD unsigned next(State *state) {
  return scramble((unsigned long long)state->words[0] << 32 | ++state->words[1]) >> 32;
}

template <class State>
__DCU_HD void seed(unsigned long long seed, unsigned long long sequence, unsigned offset,
                   State *state) {
  *state = {{unsigned(scramble(scramble(seed + 1) + sequence) >> 32), offset}};
}
template <class Table, class State> __DCU_HD void seed(Table *table, unsigned offset, State *state) {
  seed(*table, 0, offset, state);
}

/// In (0, 1], also as a float.
template <class State> __DCU_HD double uniform(State *state) {
  return ((next(state) >> 8) + 1) / double(1 << 24);
}

template <class State> __DCU_HD double normal(State *state) {
  const double radius = __builtin_sqrt(-2 * __builtin_log(uniform(state)));
  return radius * __builtin_cos(6.283185307179586 * uniform(state));
}

template <class State> __DCU_HD double logNormal(State *state, double mean, double deviation) {
  return __builtin_exp(mean + deviation * normal(state));
}

template <class State> __DCU_HD unsigned poisson(State *state, double mean) {
  unsigned count = 0;
  while ((mean += __builtin_log(uniform(state))) > 0)
    ++count;
  return count;
}

} // namespace dcu_rand

#define DCU_DRAW(Result, name, ...)                                                                \
  template <class State, class... Parameters>                                                      \
  __DCU_HD Result name(State *state, Parameters... parameters) {                                   \
    return __VA_ARGS__;                                                                            \
  }
#define DCU_DRAWS(lib)                                                                             \
  template <class... Arguments> __DCU_HD void lib##_init(Arguments... arguments) {                 \
    dcu_rand::seed(arguments...);                                                                  \
  }                                                                                                \
  DCU_DRAW(unsigned, lib, DCU_ONE(next))                                                           \
  DCU_DRAW(uint4, lib##4, make_uint4(DCU_TWO(next), DCU_TWO(next)))                                \
  DCU_DRAW(unsigned, lib##_poisson, DCU_ONE(poisson))                                              \
  DCU_DRAW(float, lib##_uniform, DCU_ONE(uniform))                                                 \
  DCU_DRAW(float4, lib##_uniform4, make_float4(DCU_TWO(uniform), DCU_TWO(uniform)))                \
  DCU_DRAW(double, lib##_uniform_double, DCU_ONE(uniform))                                         \
  DCU_DRAW(double2, lib##_uniform2_double, make_double2(DCU_TWO(uniform)))                         \
  DCU_DRAW(float, lib##_normal, DCU_ONE(normal))                                                   \
  DCU_DRAW(float2, lib##_normal2, make_float2(DCU_TWO(normal)))                                    \
  DCU_DRAW(float4, lib##_normal4, make_float4(DCU_TWO(normal), DCU_TWO(normal)))                   \
  DCU_DRAW(double, lib##_normal_double, DCU_ONE(normal))                                           \
  DCU_DRAW(double2, lib##_normal2_double, make_double2(DCU_TWO(normal)))                           \
  DCU_DRAW(float, lib##_log_normal, DCU_ONE(logNormal))                                            \
  DCU_DRAW(double, lib##_log_normal_double, DCU_ONE(logNormal))
#define DCU_ONE(draw) dcu_rand::draw(state, parameters...)
#define DCU_TWO(draw) DCU_ONE(draw), DCU_ONE(draw)
DCU_DRAWS(hiprand)
DCU_DRAWS(curand)
template <class State> __DCU_HD void skipahead(unsigned long long count, State *state) {
  state->words[1] += count;
}
#endif
