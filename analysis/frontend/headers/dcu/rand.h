// hipRAND and cuRAND, on the host and in kernels.
#pragma once

#include <dcu/library.h>

#define __DCU_RAND_STATE(lib, name)                                                                \
  typedef struct lib##State##name {                                                                \
    unsigned words[12];                                                                            \
  } lib##State##name##_t
#define __DCU_RAND_DRAW(Result, name)                                                              \
  template <class State, class... Parameters> __DCU_HD Result name(State *, Parameters...)
#define __DCU_RAND(lib, LIB)                                                                       \
  enum lib##Status{LIB##_STATUS_SUCCESS,                                                           \
                   LIB##_STATUS_VERSION_MISMATCH,                                                  \
                   LIB##_STATUS_NOT_INITIALIZED,                                                   \
                   LIB##_STATUS_ALLOCATION_FAILED,                                                 \
                   LIB##_STATUS_TYPE_ERROR,                                                        \
                   LIB##_STATUS_OUT_OF_RANGE,                                                      \
                   LIB##_STATUS_LENGTH_NOT_MULTIPLE,                                               \
                   LIB##_STATUS_DOUBLE_PRECISION_REQUIRED,                                         \
                   LIB##_STATUS_LAUNCH_FAILURE,                                                    \
                   LIB##_STATUS_PREEXISTING_FAILURE,                                               \
                   LIB##_STATUS_INITIALIZATION_FAILED,                                             \
                   LIB##_STATUS_ARCH_MISMATCH,                                                     \
                   LIB##_STATUS_INTERNAL_ERROR};                                                   \
  enum lib##RngType{                                                                               \
      LIB##_RNG_PSEUDO_DEFAULT, LIB##_RNG_PSEUDO_XORWOW,  LIB##_RNG_PSEUDO_MRG32K3A,               \
      LIB##_RNG_PSEUDO_MTGP32,  LIB##_RNG_PSEUDO_MT19937, LIB##_RNG_PSEUDO_PHILOX4_32_10,          \
      LIB##_RNG_QUASI_DEFAULT,  LIB##_RNG_QUASI_SOBOL32,  LIB##_RNG_QUASI_SOBOL64};                \
  typedef lib##Status lib##Status_t;                                                               \
  typedef struct lib##Generator_st *lib##Generator_t;                                              \
  typedef unsigned lib##DirectionVectors32_t[32];                                                  \
  typedef unsigned long long lib##DirectionVectors64_t[64];                                        \
  __DCU_RAND_STATE(lib, XORWOW);                                                                   \
  __DCU_RAND_STATE(lib, MRG32k3a);                                                                 \
  __DCU_RAND_STATE(lib, Philox4_32_10);                                                            \
  __DCU_RAND_STATE(lib, Mtgp32);                                                                   \
  __DCU_RAND_STATE(lib, Sobol32);                                                                  \
  __DCU_RAND_STATE(lib, Sobol64);                                                                  \
  typedef lib##StateXORWOW lib##State, lib##State_t;                                               \
  template <class... Arguments> __DCU_HD void lib##_init(Arguments...);                            \
  __DCU_RAND_DRAW(unsigned, lib);                                                                  \
  __DCU_RAND_DRAW(uint4, lib##4);                                                                  \
  __DCU_RAND_DRAW(unsigned, lib##_poisson);                                                        \
  __DCU_RAND_DRAW(float, lib##_uniform);                                                           \
  __DCU_RAND_DRAW(float4, lib##_uniform4);                                                         \
  __DCU_RAND_DRAW(double, lib##_uniform_double);                                                   \
  __DCU_RAND_DRAW(double2, lib##_uniform2_double);                                                 \
  __DCU_RAND_DRAW(float, lib##_normal);                                                            \
  __DCU_RAND_DRAW(float2, lib##_normal2);                                                          \
  __DCU_RAND_DRAW(float4, lib##_normal4);                                                          \
  __DCU_RAND_DRAW(double, lib##_normal_double);                                                    \
  __DCU_RAND_DRAW(double2, lib##_normal2_double);                                                  \
  __DCU_RAND_DRAW(float, lib##_log_normal);                                                        \
  __DCU_RAND_DRAW(double, lib##_log_normal_double);                                                \
  __DCU_TAKES_ANYTHING(lib##Status, lib##CreateGenerator);                                         \
  __DCU_TAKES_ANYTHING(lib##Status, lib##CreateGeneratorHost);                                     \
  __DCU_TAKES_ANYTHING(lib##Status, lib##DestroyGenerator);                                        \
  __DCU_TAKES_ANYTHING(lib##Status, lib##SetStream);                                               \
  __DCU_TAKES_ANYTHING(lib##Status, lib##SetPseudoRandomGeneratorSeed);                            \
  __DCU_TAKES_ANYTHING(lib##Status, lib##SetGeneratorOffset);                                      \
  __DCU_TAKES_ANYTHING(lib##Status, lib##Generate);                                                \
  __DCU_TAKES_ANYTHING(lib##Status, lib##GenerateUniform);                                         \
  __DCU_TAKES_ANYTHING(lib##Status, lib##GenerateUniformDouble);                                   \
  __DCU_TAKES_ANYTHING(lib##Status, lib##GenerateNormal);                                          \
  __DCU_TAKES_ANYTHING(lib##Status, lib##GenerateNormalDouble)

__DCU_RAND(hiprand, HIPRAND);
__DCU_RAND(curand, CURAND);
template <class State> __DCU_HD void skipahead(unsigned long long count, State *);
