// The types that the HIP and the CUDA runtime share here. Being the same types lets a port's
// `typedef hipStream_t cudaStream_t` compile, and one `<<<>>>` take either stream.
#pragma once

#define __DCU_ERROR(name, value) hipError##name = value, cudaError##name = value
enum hipError_t {
  hipSuccess = 0,
  cudaSuccess = 0,
  __DCU_ERROR(InvalidValue, 1),
  __DCU_ERROR(MemoryAllocation, 2),
  __DCU_ERROR(InitializationError, 3),
  __DCU_ERROR(InvalidConfiguration, 9),
  __DCU_ERROR(InvalidPitchValue, 12),
  __DCU_ERROR(InvalidSymbol, 13),
  __DCU_ERROR(InvalidDevicePointer, 17),
  __DCU_ERROR(InvalidMemcpyDirection, 21),
  __DCU_ERROR(InsufficientDriver, 35),
  __DCU_ERROR(MissingConfiguration, 52),
  __DCU_ERROR(InvalidDeviceFunction, 98),
  __DCU_ERROR(NoDevice, 100),
  __DCU_ERROR(InvalidDevice, 101),
  __DCU_ERROR(PeerAccessUnsupported, 217),
  __DCU_ERROR(InvalidResourceHandle, 400),
  __DCU_ERROR(NotReady, 600),
  __DCU_ERROR(IllegalAddress, 700),
  __DCU_ERROR(LaunchOutOfResources, 701),
  __DCU_ERROR(PeerAccessAlreadyEnabled, 704),
  __DCU_ERROR(PeerAccessNotEnabled, 705),
  __DCU_ERROR(SetOnActiveProcess, 708),
  __DCU_ERROR(Assert, 710),
  __DCU_ERROR(HostMemoryAlreadyRegistered, 712),
  __DCU_ERROR(HostMemoryNotRegistered, 713),
  __DCU_ERROR(LaunchFailure, 719),
  __DCU_ERROR(CooperativeLaunchTooLarge, 720),
  __DCU_ERROR(NotSupported, 801),
  __DCU_ERROR(GraphExecUpdateFailure, 910),
  __DCU_ERROR(Unknown, 999),
  hipErrorOutOfMemory = 2,
  hipErrorNotInitialized = 3,
  hipErrorDeinitialized = 4,
  cudaErrorCudartUnloading = 4,
  hipErrorNoBinaryForGpu = 209,
  cudaErrorNoKernelImageForDevice = 209,
  hipErrorInvalidHandle = 400,
  hipErrorNotFound = 500,
};
typedef hipError_t cudaError_t, cudaError;

#define CUstream_st ihipStream_t
#define CUevent_st ihipEvent_t
typedef struct ihipStream_t *hipStream_t, *cudaStream_t;
typedef struct ihipEvent_t *hipEvent_t, *cudaEvent_t;
typedef struct ihipGraph *hipGraph_t, *cudaGraph_t;
typedef struct hipGraphNode *hipGraphNode_t, *cudaGraphNode_t;
typedef struct hipGraphExec *hipGraphExec_t, *cudaGraphExec_t;
typedef struct ihipMemPoolHandle_t *hipMemPool_t, *cudaMemPool_t;

#define hipStreamLegacy ((hipStream_t)1)
#define hipStreamPerThread ((hipStream_t)2)
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

// Flags are macros because programs pass `hipStreamDefault` as a null stream, and test them with
// `#ifdef`.
#define hipStreamDefault 0
#define hipStreamNonBlocking 1
#define hipEventDefault 0
#define hipEventBlockingSync 1
#define hipEventDisableTiming 2
#define hipEventInterprocess 4
#define hipEventWaitDefault 0
#define hipHostAllocDefault 0
#define hipHostAllocPortable 1
#define hipHostAllocMapped 2
#define hipHostAllocWriteCombined 4
#define hipHostRegisterDefault 0
#define hipHostRegisterPortable 1
#define hipHostRegisterMapped 2
#define hipHostRegisterIoMemory 4
#define hipHostRegisterReadOnly 8
#define hipMemAttachGlobal 1
#define hipMemAttachHost 2
#define hipMemAttachSingle 4
#define hipDeviceScheduleAuto 0
#define hipDeviceScheduleSpin 1
#define hipDeviceScheduleYield 2
#define hipDeviceScheduleBlockingSync 4
#define hipDeviceMapHost 8
#define hipDeviceLmemResizeToMax 16
#define hipArrayDefault 0
#define hipArrayLayered 1
#define hipArraySurfaceLoadStore 2
#define hipArrayCubemap 4
#define hipArrayTextureGather 8
#define hipOccupancyDefault 0
#define hipIpcMemLazyEnablePeerAccess 1
#define hipCpuDeviceId (-1)
#define hipInvalidDeviceId (-2)
#define hipTextureType1D 1
#define hipTextureType2D 2
#define hipTextureType3D 3
#define hipTextureTypeCubemap 0x0C
#define hipTextureType1DLayered 0xF1
#define hipTextureType2DLayered 0xF2
#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1
#define cudaEventDefault 0
#define cudaEventBlockingSync 1
#define cudaEventDisableTiming 2
#define cudaEventInterprocess 4
#define cudaEventWaitDefault 0
#define cudaHostAllocDefault 0
#define cudaHostAllocPortable 1
#define cudaHostAllocMapped 2
#define cudaHostAllocWriteCombined 4
#define cudaHostRegisterDefault 0
#define cudaHostRegisterPortable 1
#define cudaHostRegisterMapped 2
#define cudaHostRegisterIoMemory 4
#define cudaHostRegisterReadOnly 8
#define cudaMemAttachGlobal 1
#define cudaMemAttachHost 2
#define cudaMemAttachSingle 4
#define cudaDeviceScheduleAuto 0
#define cudaDeviceScheduleSpin 1
#define cudaDeviceScheduleYield 2
#define cudaDeviceScheduleBlockingSync 4
#define cudaDeviceMapHost 8
#define cudaDeviceLmemResizeToMax 16
#define cudaArrayDefault 0
#define cudaArrayLayered 1
#define cudaArraySurfaceLoadStore 2
#define cudaArrayCubemap 4
#define cudaArrayTextureGather 8
#define cudaOccupancyDefault 0
#define cudaIpcMemLazyEnablePeerAccess 1
#define cudaCpuDeviceId (-1)
#define cudaInvalidDeviceId (-2)
#define cudaTextureType1D 1
#define cudaTextureType2D 2
#define cudaTextureType3D 3
#define cudaTextureTypeCubemap 0x0C
#define cudaTextureType1DLayered 0xF1
#define cudaTextureType2DLayered 0xF2
#define hipHostMallocDefault 0
#define hipHostMallocPortable 1
#define hipHostMallocMapped 2
#define hipHostMallocWriteCombined 4
#define hipHostMallocNumaUser 0x20000000
#define hipHostMallocCoherent 0x40000000
#define hipHostMallocNonCoherent 0x80000000
#define hipDeviceMallocDefault 0
#define hipDeviceMallocFinegrained 1
#define hipEventDisableSystemFence 0x20000000
#define hipEventReleaseToDevice 0x40000000
#define hipEventReleaseToSystem 0x80000000
