// How the maths libraries are declared. The analysis does not look into their calls, so any
// arguments will do: what matters is that the statement around the call compiles.
#pragma once

#include <dcu/bfloat16.h>
#include <dcu/complex.h>

#define __DCU_TAKES_ANYTHING(Result, name) template <class... Arguments> Result name(Arguments...)

enum hipDataType {
  HIP_R_32F,
  HIP_R_64F,
  HIP_R_16F,
  HIP_R_8I,
  HIP_C_32F,
  HIP_C_64F,
  HIP_C_16F,
  HIP_C_8I,
  HIP_R_8U,
  HIP_C_8U,
  HIP_R_32I,
  HIP_C_32I,
  HIP_R_32U,
  HIP_C_32U,
  HIP_R_16BF
};
enum cudaDataType {
  CUDA_R_32F,
  CUDA_R_64F,
  CUDA_R_16F,
  CUDA_R_8I,
  CUDA_C_32F,
  CUDA_C_64F,
  CUDA_C_16F,
  CUDA_C_8I,
  CUDA_R_8U,
  CUDA_C_8U,
  CUDA_R_32I,
  CUDA_C_32I,
  CUDA_R_32U,
  CUDA_C_32U,
  CUDA_R_16BF,
  CUDA_R_8F_E4M3 = 28,
  CUDA_R_8F_E5M2
};
typedef cudaDataType cudaDataType_t;
typedef cudaDataType cublasDataType_t;
