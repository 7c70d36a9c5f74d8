// hipFFT and cuFFT.
#pragma once

#include <dcu/library.h>

#define __DCU_FFT(lib, LIB)                                                                        \
  enum lib##Result{LIB##_SUCCESS,      LIB##_INVALID_PLAN,  LIB##_ALLOC_FAILED,                    \
                   LIB##_INVALID_TYPE, LIB##_INVALID_VALUE, LIB##_INTERNAL_ERROR,                  \
                   LIB##_EXEC_FAILED,  LIB##_SETUP_FAILED,  LIB##_INVALID_SIZE};                   \
  enum lib##Type{LIB##_R2C, LIB##_C2R, LIB##_C2C, LIB##_D2Z, LIB##_Z2D, LIB##_Z2Z};                \
  enum { LIB##_FORWARD = -1, LIB##_INVERSE = 1, LIB##_BACKWARD = 1 };                              \
  typedef lib##Result lib##Result_t;                                                               \
  typedef int lib##Handle;                                                                         \
  typedef float lib##Real;                                                                         \
  typedef double lib##DoubleReal;                                                                  \
  typedef float2 lib##Complex;                                                                     \
  typedef double2 lib##DoubleComplex;                                                              \
  __DCU_TAKES_ANYTHING(lib##Result, lib##Create);                                                  \
  __DCU_TAKES_ANYTHING(lib##Result, lib##Destroy);                                                 \
  __DCU_TAKES_ANYTHING(lib##Result, lib##SetStream);                                               \
  __DCU_TAKES_ANYTHING(lib##Result, lib##Plan1d);                                                  \
  __DCU_TAKES_ANYTHING(lib##Result, lib##Plan2d);                                                  \
  __DCU_TAKES_ANYTHING(lib##Result, lib##Plan3d);                                                  \
  __DCU_TAKES_ANYTHING(lib##Result, lib##PlanMany);                                                \
  __DCU_TAKES_ANYTHING(lib##Result, lib##ExecR2C);                                                 \
  __DCU_TAKES_ANYTHING(lib##Result, lib##ExecC2R);                                                 \
  __DCU_TAKES_ANYTHING(lib##Result, lib##ExecC2C);                                                 \
  __DCU_TAKES_ANYTHING(lib##Result, lib##ExecD2Z);                                                 \
  __DCU_TAKES_ANYTHING(lib##Result, lib##ExecZ2D);                                                 \
  __DCU_TAKES_ANYTHING(lib##Result, lib##ExecZ2Z)

__DCU_FFT(hipfft, HIPFFT);
__DCU_FFT(cufft, CUFFT);
