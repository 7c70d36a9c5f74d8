// hipBLAS, cuBLAS and rocBLAS.
#pragma once

#include <dcu/library.h>

#define __DCU_BLAS_TYPES(lib, LIB)                                                                 \
  typedef struct lib##Context *lib##Handle_t;                                                      \
  typedef struct lib##LtContext *lib##LtHandle_t;                                                  \
  enum lib##Status_t{LIB##_STATUS_SUCCESS,        LIB##_STATUS_NOT_INITIALIZED,                    \
                     LIB##_STATUS_ALLOC_FAILED,   LIB##_STATUS_INVALID_VALUE,                      \
                     LIB##_STATUS_MAPPING_ERROR,  LIB##_STATUS_EXECUTION_FAILED,                   \
                     LIB##_STATUS_INTERNAL_ERROR, LIB##_STATUS_NOT_SUPPORTED,                      \
                     LIB##_STATUS_ARCH_MISMATCH,  LIB##_STATUS_LICENSE_ERROR};                     \
  enum lib##Operation_t{LIB##_OP_N, LIB##_OP_T, LIB##_OP_C};                                       \
  enum lib##FillMode_t{LIB##_FILL_MODE_LOWER, LIB##_FILL_MODE_UPPER, LIB##_FILL_MODE_FULL};        \
  enum lib##DiagType_t{LIB##_DIAG_NON_UNIT, LIB##_DIAG_UNIT};                                      \
  enum lib##SideMode_t{LIB##_SIDE_LEFT, LIB##_SIDE_RIGHT};                                         \
  enum lib##PointerMode_t{LIB##_POINTER_MODE_HOST, LIB##_POINTER_MODE_DEVICE};                     \
  enum lib##Math_t{LIB##_DEFAULT_MATH, LIB##_TENSOR_OP_MATH, LIB##_PEDANTIC_MATH,                  \
                   LIB##_TF32_TENSOR_OP_MATH};                                                     \
  enum lib##GemmAlgo_t{LIB##_GEMM_DEFAULT, LIB##_GEMM_DEFAULT_TENSOR_OP};                          \
  enum lib##ComputeType_t {                                                                        \
    LIB##_COMPUTE_16F, LIB##_COMPUTE_32F, LIB##_COMPUTE_32F_FAST_16F, LIB##_COMPUTE_32F_FAST_16BF, \
        LIB##_COMPUTE_32F_FAST_TF32, LIB##_COMPUTE_64F, LIB##_COMPUTE_32I                          \
  }
__DCU_BLAS_TYPES(hipblas, HIPBLAS);
__DCU_BLAS_TYPES(cublas, CUBLAS);
enum hipblasDatatype_t {
  HIPBLAS_R_16F,
  HIPBLAS_R_32F,
  HIPBLAS_R_64F,
  HIPBLAS_C_32F,
  HIPBLAS_C_64F,
  HIPBLAS_R_8I,
  HIPBLAS_R_32I,
  HIPBLAS_R_16B
};
typedef unsigned short hipblasHalf;
const char *hipblasStatusToString(hipblasStatus_t);
const char *cublasGetStatusString(cublasStatus_t);

typedef long hipblasStride;

typedef unsigned short rocblas_half;
typedef int rocblas_int;
typedef long rocblas_stride;
typedef struct _rocblas_handle *rocblas_handle;
enum rocblas_status {
  rocblas_status_success,
  rocblas_status_invalid_handle,
  rocblas_status_not_implemented,
  rocblas_status_invalid_pointer,
  rocblas_status_invalid_size,
  rocblas_status_memory_error,
  rocblas_status_internal_error
};
enum rocblas_operation {
  rocblas_operation_none = 111,
  rocblas_operation_transpose,
  rocblas_operation_conjugate_transpose
};
enum rocblas_pointer_mode { rocblas_pointer_mode_host, rocblas_pointer_mode_device };
const char *rocblas_status_to_string(rocblas_status);

#define __DCU_BLAS(name)                                                                           \
  __DCU_TAKES_ANYTHING(hipblasStatus_t, hipblas##name);                                            \
  __DCU_TAKES_ANYTHING(cublasStatus_t, cublas##name)
#define __DCU_ROCBLAS(name) __DCU_TAKES_ANYTHING(rocblas_status, rocblas_##name)
#define __DCU_BLAS_ROUTINE(name)                                                                   \
  __DCU_BLAS(S##name);                                                                             \
  __DCU_BLAS(D##name);                                                                             \
  __DCU_BLAS(C##name);                                                                             \
  __DCU_BLAS(Z##name);                                                                             \
  __DCU_BLAS(H##name);                                                                             \
  __DCU_ROCBLAS(s##name);                                                                          \
  __DCU_ROCBLAS(d##name)

__DCU_BLAS(Create);
__DCU_BLAS(Destroy);
__DCU_BLAS(LtCreate);
__DCU_BLAS(LtDestroy);
__DCU_BLAS(SetStream);
__DCU_BLAS(GetStream);
__DCU_BLAS(GetMathMode);
__DCU_BLAS(GetPointerMode);
__DCU_BLAS(SetMathMode);
__DCU_BLAS(SetPointerMode);
__DCU_BLAS(SetWorkspace);
__DCU_BLAS(SetVector);
__DCU_BLAS(GetVector);
__DCU_BLAS(SetMatrix);
__DCU_BLAS(GetMatrix);
__DCU_BLAS(GemmEx);
__DCU_BLAS(SgemmEx);
__DCU_BLAS(GemmBatchedEx);
__DCU_BLAS(GemmStridedBatchedEx);
__DCU_BLAS(DotEx);
__DCU_BLAS(Isamax);
__DCU_BLAS(Idamax);
__DCU_BLAS(Isamin);
__DCU_BLAS(Idamin);
__DCU_ROCBLAS(create_handle);
__DCU_ROCBLAS(destroy_handle);
__DCU_ROCBLAS(set_stream);
__DCU_ROCBLAS(set_pointer_mode);
__DCU_BLAS_ROUTINE(asum);
__DCU_BLAS_ROUTINE(axpy);
__DCU_BLAS_ROUTINE(copy);
__DCU_BLAS_ROUTINE(dot);
__DCU_BLAS_ROUTINE(nrm2);
__DCU_BLAS_ROUTINE(scal);
__DCU_BLAS_ROUTINE(swap);
__DCU_BLAS_ROUTINE(gemv);
__DCU_BLAS_ROUTINE(ger);
__DCU_BLAS_ROUTINE(geam);
__DCU_BLAS_ROUTINE(gemm);
__DCU_BLAS_ROUTINE(gemmBatched);
__DCU_BLAS_ROUTINE(gemmStridedBatched);
__DCU_BLAS_ROUTINE(syrk);
__DCU_BLAS_ROUTINE(trsm);
__DCU_BLAS_ROUTINE(trsmBatched);
__DCU_BLAS_ROUTINE(getrfBatched);
__DCU_BLAS_ROUTINE(getriBatched);
