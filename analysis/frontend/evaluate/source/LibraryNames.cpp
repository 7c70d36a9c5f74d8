#include "analysis/frontend/evaluate/source/LibraryNames.h"

#include "analysis/frontend/evaluate/source/NameTable.h"

#include "llvm/ADT/StringExtras.h"

namespace dcu {

llvm::StringRef runtimeName(llvm::StringRef function) {
  if (function.consume_front("hip") || function.consume_front("cuda"))
    return !function.empty() && llvm::isUpper(function.front()) && !function.contains(':')
               ? function
               : "";
  static const NameSet Alike("cu{Stream,Event}{Create,Destroy,Synchronize,Query} "
                             "cu{EventRecord,EventElapsedTime,StreamWaitEvent,ModuleGetFunction} "
                             "cuMemcpy{HtoD,DtoH,DtoD}{,Async} cuMemsetD{8,32}{,Async}");
  static const NameTable<llvm::StringRef> Renamed{{"cuMemAlloc", "Malloc"},
                                                  {"cuMemAllocManaged", "MallocManaged"},
                                                  {"cuMem{AllocHost,HostAlloc}", "MallocHost"},
                                                  {"cuMemFree", "Free"},
                                                  {"cuMemFreeHost", "FreeHost"},
                                                  {"cuCtxSynchronize", "DeviceSynchronize"},
                                                  {"cuCtxDestroy", "DeviceReset"},
                                                  {"cuLaunchKernel", "ModuleLaunchKernel"}};
  if (Alike.contains(function))
    return function.drop_front(2);
  const llvm::StringRef *same = Renamed.find(function);
  return same ? *same : "";
}

bool isArrayClass(llvm::StringRef name) {
  return name == "std::array" || name == "cuda::std::array";
}

bool isLaunchFunction(llvm::StringRef function) {
  static const NameSet Names(
      "Launch{Kernel,KernelEx,KernelGGL,CooperativeKernel} {Module,Ext}LaunchKernel");
  return Names.contains(runtimeName(function));
}

bool isClockFunction(llvm::StringRef function) {
  static const NameSet Names(
      "{std,boost}::chrono::{steady,system,high_resolution}_clock::now {,std::}{clock,time} "
      "gettimeofday clock_gettime timespec_get omp_get_wtime MPI_Wtime __rdtsc{,p} "
      "__builtin_{ia32_rdtsc,readcyclecounter} QueryPerformanceCounter");
  return Names.contains(function);
}

bool queuesDeviceWork(llvm::StringRef function) {
  static const NameSet Names(
      "{hip,cu}blas{S,D,C,Z,H}{gemm,gemv}{,Batched,StridedBatched}{,_v2} "
      "{hip,cu}blas{S,D,C,Z}{geam,axpy,symm,syrk,syrkx,herk,herkx,trmm,trsm,gemm3m}{,_v2} "
      "{hip,cu}blas{S,D,C,Z}{trsm,getrf,getri,getrs,geqrf,gels}Batched "
      "{hip,cu}blas{Gemm,GemmBatched,GemmStridedBatched,Sgemm,Cgemm,Axpy}Ex{,_v2} "
      "{hip,cu}blasLtMatmul rocblas_{s,d,c,z,h,}{gemm,gemv}{,_batched,_strided_batched}{,_ex} "
      "rocblas_{s,d,c,z}{geam,axpy,symm,syrk,herk,trmm,trsm}{,_batched,_strided_batched} "
      "{hip,cu}fftExec{R2C,C2R,C2C,D2Z,Z2D,Z2Z} {hip,cu}fftXtExec rocfft_execute "
      "{hip,cu}randGenerate{,Char,Short,LongLong,Poisson} "
      "{hip,cu}randGenerate{Uniform,Normal,LogNormal}{,Double,Half} "
      "rocrand_generate{,_char,_short,_long_long,_poisson} "
      "rocrand_generate_{uniform,normal,log_normal}{,_double,_half} "
      "{hip,cu}sparse{SpMV,SpMM,SDDMM} rocsparse_{spmv,spmm,sddmm} cusparseLtMatmul "
      "{hip,cu}dnn{Convolution,ConvolutionBiasActivation,Activation,Pooling,Softmax}Forward "
      "{hip,cu}dnn{Dropout,LRNCrossChannel,RNN,MultiHeadAttn}Forward "
      "{hip,cu}dnn{Activation,Pooling,Softmax,Dropout,LRNCrossChannel,BatchNormalization}Backward "
      "{hip,cu}dnnConvolutionBackward{Data,Filter,Bias} {hip,cu}dnnRNNBackward{Data,Weights} "
      "{hip,cu}dnn{BatchNormalization,RNN}Forward{Training,Inference} "
      "nccl{AllReduce,Reduce,ReduceScatter,Broadcast,Bcast,AllGather,Gather,AllToAll,AlltoAll}");
  return Names.contains(function);
}

} // namespace dcu
