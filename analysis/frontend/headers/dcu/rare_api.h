// The rest of HIP 6's runtime API. The analysis has no model of most of these calls, so they take
// any arguments, and may write through any pointer among them.
#pragma once

typedef struct hipUUID_t {
  char bytes[16];
} hipUUID;
typedef void *hipExternalMemory_t, *hipExternalSemaphore_t;
typedef struct ihipMemGenericAllocationHandle *hipMemGenericAllocationHandle_t;
typedef struct hipUserObject *hipUserObject_t;
typedef const struct hipMipmappedArray *hipMipmappedArray_const_t;

enum hipDeviceP2PAttr {
  hipDevP2PAttrPerformanceRank,
  hipDevP2PAttrAccessSupported,
  hipDevP2PAttrNativeAtomicSupported,
  hipDevP2PAttrHipArrayAccessSupported
};
enum hipFunction_attribute {
  HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
  HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
  HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES,
  HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,
  HIP_FUNC_ATTRIBUTE_NUM_REGS,
  HIP_FUNC_ATTRIBUTE_PTX_VERSION,
  HIP_FUNC_ATTRIBUTE_BINARY_VERSION,
  HIP_FUNC_ATTRIBUTE_CACHE_MODE_CA,
  HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
};
enum hipPointer_attribute {
  HIP_POINTER_ATTRIBUTE_CONTEXT = 1,
  HIP_POINTER_ATTRIBUTE_MEMORY_TYPE,
  HIP_POINTER_ATTRIBUTE_DEVICE_POINTER,
  HIP_POINTER_ATTRIBUTE_HOST_POINTER,
  HIP_POINTER_ATTRIBUTE_P2P_TOKENS,
  HIP_POINTER_ATTRIBUTE_SYNC_MEMOPS,
  HIP_POINTER_ATTRIBUTE_BUFFER_ID,
  HIP_POINTER_ATTRIBUTE_IS_MANAGED,
  HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
  HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR = 11,
  HIP_POINTER_ATTRIBUTE_RANGE_SIZE
};
enum hipMemRangeAttribute {
  hipMemRangeAttributeReadMostly = 1,
  hipMemRangeAttributePreferredLocation,
  hipMemRangeAttributeAccessedBy,
  hipMemRangeAttributeLastPrefetchLocation,
  hipMemRangeAttributeCoherencyMode = 100
};
enum hipGraphNodeType {
  hipGraphNodeTypeKernel,
  hipGraphNodeTypeMemcpy,
  hipGraphNodeTypeMemset,
  hipGraphNodeTypeHost,
  hipGraphNodeTypeGraph,
  hipGraphNodeTypeEmpty,
  hipGraphNodeTypeWaitEvent,
  hipGraphNodeTypeEventRecord
};
enum hipGraphInstantiateFlags { hipGraphInstantiateFlagAutoFreeOnLaunch = 1 };
enum hipStreamUpdateCaptureDependenciesFlags {
  hipStreamAddCaptureDependencies,
  hipStreamSetCaptureDependencies
};
enum hipJitOption { hipJitOptionMaxRegisters, hipJitOptionThreadsPerBlock };
enum hipMemLocationType { hipMemLocationTypeInvalid, hipMemLocationTypeDevice };
enum hipMemAllocationType { hipMemAllocationTypeInvalid, hipMemAllocationTypePinned };
enum hipMemAllocationHandleType { hipMemHandleTypeNone, hipMemHandleTypePosixFileDescriptor };
enum hipMemAccessFlags {
  hipMemAccessFlagsProtNone,
  hipMemAccessFlagsProtRead,
  hipMemAccessFlagsProtReadWrite = 3
};
enum hipMemAllocationGranularity_flags {
  hipMemAllocationGranularityMinimum,
  hipMemAllocationGranularityRecommended
};
#define hipStreamWaitValueGte 0
#define hipStreamWaitValueEq 1
#define hipStreamWaitValueAnd 2
#define hipStreamWaitValueNor 3

struct hipMemLocation {
  hipMemLocationType type;
  int id;
};
struct hipMemAccessDesc {
  hipMemLocation location;
  hipMemAccessFlags flags;
};
struct hipMemAllocationProp {
  hipMemAllocationType type;
  hipMemAllocationHandleType requestedHandleType;
  hipMemLocation location;
};
struct hipMemPoolProps {
  hipMemAllocationType allocType;
  hipMemAllocationHandleType handleTypes;
  hipMemLocation location;
  size_t maxSize;
};
struct hipMemAllocNodeParams {
  hipMemPoolProps poolProps;
  const hipMemAccessDesc *accessDescs;
  size_t accessDescCount, bytesize;
  void *dptr;
};
struct hipLaunchParams {
  void *func;
  dim3 gridDim, blockDim;
  void **args;
  size_t sharedMem;
  hipStream_t stream;
};

hipError_t hipExtLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                              size_t sharedBytes, hipStream_t stream, hipEvent_t start,
                              hipEvent_t stop, int flags);
const char *hipApiName(uint32_t id);
const char *hipKernelNameRef(hipFunction_t function);
const char *hipKernelNameRefByPtr(const void *kernel, hipStream_t stream);
int hipGetStreamDeviceId(hipStream_t stream);

#define __DCU_RARE(name) template <class... Arguments> hipError_t hip##name(Arguments...)
__DCU_RARE(Array3DCreate);
__DCU_RARE(Array3DGetDescriptor);
__DCU_RARE(ArrayCreate);
__DCU_RARE(ArrayDestroy);
__DCU_RARE(ArrayGetDescriptor);
__DCU_RARE(BindTextureToMipmappedArray);
__DCU_RARE(ConfigureCall);
__DCU_RARE(CtxDisablePeerAccess);
__DCU_RARE(CtxEnablePeerAccess);
__DCU_RARE(CtxGetApiVersion);
__DCU_RARE(CtxGetCacheConfig);
__DCU_RARE(CtxGetCurrent);
__DCU_RARE(CtxGetDevice);
__DCU_RARE(CtxGetFlags);
__DCU_RARE(CtxGetSharedMemConfig);
__DCU_RARE(CtxPopCurrent);
__DCU_RARE(CtxPushCurrent);
__DCU_RARE(CtxSetCacheConfig);
__DCU_RARE(CtxSetCurrent);
__DCU_RARE(CtxSetSharedMemConfig);
__DCU_RARE(DestroyExternalMemory);
__DCU_RARE(DestroyExternalSemaphore);
__DCU_RARE(DeviceComputeCapability);
__DCU_RARE(DeviceGetByPCIBusId);
__DCU_RARE(DeviceGetCacheConfig);
__DCU_RARE(DeviceGetGraphMemAttribute);
__DCU_RARE(DeviceGetMemPool);
__DCU_RARE(DeviceGetP2PAttribute);
__DCU_RARE(DeviceGetSharedMemConfig);
__DCU_RARE(DeviceGetUuid);
__DCU_RARE(DeviceGraphMemTrim);
__DCU_RARE(DevicePrimaryCtxGetState);
__DCU_RARE(DevicePrimaryCtxRelease);
__DCU_RARE(DevicePrimaryCtxReset);
__DCU_RARE(DevicePrimaryCtxRetain);
__DCU_RARE(DevicePrimaryCtxSetFlags);
__DCU_RARE(DeviceSetGraphMemAttribute);
__DCU_RARE(DeviceSetMemPool);
__DCU_RARE(DrvGetErrorName);
__DCU_RARE(DrvGetErrorString);
__DCU_RARE(DrvGraphAddMemFreeNode);
__DCU_RARE(DrvGraphAddMemcpyNode);
__DCU_RARE(DrvGraphAddMemsetNode);
__DCU_RARE(DrvGraphExecMemcpyNodeSetParams);
__DCU_RARE(DrvGraphExecMemsetNodeSetParams);
__DCU_RARE(DrvGraphMemcpyNodeGetParams);
__DCU_RARE(DrvGraphMemcpyNodeSetParams);
__DCU_RARE(DrvMemcpy2DUnaligned);
__DCU_RARE(DrvMemcpy3D);
__DCU_RARE(DrvMemcpy3DAsync);
__DCU_RARE(DrvPointerGetAttributes);
__DCU_RARE(ExtGetLastError);
__DCU_RARE(ExtGetLinkTypeAndHopCount);
__DCU_RARE(ExtHostAlloc);
__DCU_RARE(ExtLaunchMultiKernelMultiDevice);
__DCU_RARE(ExtModuleLaunchKernel);
__DCU_RARE(ExtStreamCreateWithCUMask);
__DCU_RARE(ExtStreamGetCUMask);
__DCU_RARE(ExternalMemoryGetMappedBuffer);
__DCU_RARE(ExternalMemoryGetMappedMipmappedArray);
__DCU_RARE(FuncGetAttribute);
__DCU_RARE(GetFuncBySymbol);
__DCU_RARE(GetProcAddress);
__DCU_RARE(GetTextureAlignmentOffset);
__DCU_RARE(GetTextureObjectResourceDesc);
__DCU_RARE(GetTextureObjectResourceViewDesc);
__DCU_RARE(GetTextureObjectTextureDesc);
__DCU_RARE(GetTextureReference);
__DCU_RARE(GraphAddBatchMemOpNode);
__DCU_RARE(GraphAddChildGraphNode);
__DCU_RARE(GraphAddDependencies);
__DCU_RARE(GraphAddEventRecordNode);
__DCU_RARE(GraphAddEventWaitNode);
__DCU_RARE(GraphAddExternalSemaphoresSignalNode);
__DCU_RARE(GraphAddExternalSemaphoresWaitNode);
__DCU_RARE(GraphAddMemAllocNode);
__DCU_RARE(GraphAddMemFreeNode);
__DCU_RARE(GraphAddMemcpyNodeFromSymbol);
__DCU_RARE(GraphAddMemcpyNodeToSymbol);
__DCU_RARE(GraphAddNode);
__DCU_RARE(GraphBatchMemOpNodeGetParams);
__DCU_RARE(GraphBatchMemOpNodeSetParams);
__DCU_RARE(GraphChildGraphNodeGetGraph);
__DCU_RARE(GraphDebugDotPrint);
__DCU_RARE(GraphDestroyNode);
__DCU_RARE(GraphEventRecordNodeGetEvent);
__DCU_RARE(GraphEventRecordNodeSetEvent);
__DCU_RARE(GraphEventWaitNodeGetEvent);
__DCU_RARE(GraphEventWaitNodeSetEvent);
__DCU_RARE(GraphExecBatchMemOpNodeSetParams);
__DCU_RARE(GraphExecChildGraphNodeSetParams);
__DCU_RARE(GraphExecEventRecordNodeSetEvent);
__DCU_RARE(GraphExecEventWaitNodeSetEvent);
__DCU_RARE(GraphExecExternalSemaphoresSignalNodeSetParams);
__DCU_RARE(GraphExecExternalSemaphoresWaitNodeSetParams);
__DCU_RARE(GraphExecGetFlags);
__DCU_RARE(GraphExecHostNodeSetParams);
__DCU_RARE(GraphExecMemcpyNodeSetParams);
__DCU_RARE(GraphExecMemcpyNodeSetParams1D);
__DCU_RARE(GraphExecMemcpyNodeSetParamsFromSymbol);
__DCU_RARE(GraphExecMemcpyNodeSetParamsToSymbol);
__DCU_RARE(GraphExecMemsetNodeSetParams);
__DCU_RARE(GraphExecNodeSetParams);
__DCU_RARE(GraphExternalSemaphoresSignalNodeGetParams);
__DCU_RARE(GraphExternalSemaphoresSignalNodeSetParams);
__DCU_RARE(GraphExternalSemaphoresWaitNodeGetParams);
__DCU_RARE(GraphExternalSemaphoresWaitNodeSetParams);
__DCU_RARE(GraphGetEdges);
__DCU_RARE(GraphGetRootNodes);
__DCU_RARE(GraphHostNodeGetParams);
__DCU_RARE(GraphHostNodeSetParams);
__DCU_RARE(GraphInstantiateWithParams);
__DCU_RARE(GraphKernelNodeCopyAttributes);
__DCU_RARE(GraphKernelNodeGetAttribute);
__DCU_RARE(GraphKernelNodeGetParams);
__DCU_RARE(GraphKernelNodeSetAttribute);
__DCU_RARE(GraphKernelNodeSetParams);
__DCU_RARE(GraphMemAllocNodeGetParams);
__DCU_RARE(GraphMemFreeNodeGetParams);
__DCU_RARE(GraphMemcpyNodeGetParams);
__DCU_RARE(GraphMemcpyNodeSetParams);
__DCU_RARE(GraphMemcpyNodeSetParams1D);
__DCU_RARE(GraphMemcpyNodeSetParamsFromSymbol);
__DCU_RARE(GraphMemcpyNodeSetParamsToSymbol);
__DCU_RARE(GraphMemsetNodeGetParams);
__DCU_RARE(GraphMemsetNodeSetParams);
__DCU_RARE(GraphNodeFindInClone);
__DCU_RARE(GraphNodeGetDependencies);
__DCU_RARE(GraphNodeGetDependentNodes);
__DCU_RARE(GraphNodeGetEnabled);
__DCU_RARE(GraphNodeGetType);
__DCU_RARE(GraphNodeSetEnabled);
__DCU_RARE(GraphNodeSetParams);
__DCU_RARE(GraphReleaseUserObject);
__DCU_RARE(GraphRemoveDependencies);
__DCU_RARE(GraphRetainUserObject);
__DCU_RARE(GraphicsSubResourceGetMappedArray);
__DCU_RARE(HccModuleLaunchKernel);
__DCU_RARE(HostGetFlags);
__DCU_RARE(ImportExternalMemory);
__DCU_RARE(ImportExternalSemaphore);
__DCU_RARE(LaunchByPtr);
__DCU_RARE(LaunchCooperativeKernelMultiDevice);
__DCU_RARE(MemAddressFree);
__DCU_RARE(MemAddressReserve);
__DCU_RARE(MemAllocHost);
__DCU_RARE(MemAllocPitch);
__DCU_RARE(MemCreate);
__DCU_RARE(MemExportToShareableHandle);
__DCU_RARE(MemGetAccess);
__DCU_RARE(MemGetAddressRange);
__DCU_RARE(MemGetAllocationGranularity);
__DCU_RARE(MemGetAllocationPropertiesFromHandle);
__DCU_RARE(MemImportFromShareableHandle);
__DCU_RARE(MemMap);
__DCU_RARE(MemMapArrayAsync);
__DCU_RARE(MemPoolCreate);
__DCU_RARE(MemPoolExportPointer);
__DCU_RARE(MemPoolExportToShareableHandle);
__DCU_RARE(MemPoolGetAccess);
__DCU_RARE(MemPoolImportFromShareableHandle);
__DCU_RARE(MemPoolImportPointer);
__DCU_RARE(MemPoolSetAccess);
__DCU_RARE(MemPtrGetInfo);
__DCU_RARE(MemRangeGetAttribute);
__DCU_RARE(MemRangeGetAttributes);
__DCU_RARE(MemRelease);
__DCU_RARE(MemRetainAllocationHandle);
__DCU_RARE(MemSetAccess);
__DCU_RARE(MemUnmap);
__DCU_RARE(Memcpy2DArrayToArray);
__DCU_RARE(Memcpy2DFromArrayAsync);
__DCU_RARE(Memcpy2DToArrayAsync);
__DCU_RARE(MemcpyAtoA);
__DCU_RARE(MemcpyAtoD);
__DCU_RARE(MemcpyAtoH);
__DCU_RARE(MemcpyAtoHAsync);
__DCU_RARE(MemcpyDtoA);
__DCU_RARE(MemcpyHtoA);
__DCU_RARE(MemcpyHtoAAsync);
__DCU_RARE(MemcpyParam2D);
__DCU_RARE(MemcpyParam2DAsync);
__DCU_RARE(Memset3DAsync);
__DCU_RARE(MemsetD16Async);
__DCU_RARE(MemsetD8Async);
__DCU_RARE(MipmappedArrayCreate);
__DCU_RARE(MipmappedArrayDestroy);
__DCU_RARE(MipmappedArrayGetLevel);
__DCU_RARE(ModuleGetTexRef);
__DCU_RARE(ModuleLaunchCooperativeKernel);
__DCU_RARE(ModuleLaunchCooperativeKernelMultiDevice);
__DCU_RARE(ModuleLoadDataEx);
__DCU_RARE(ModuleOccupancyMaxActiveBlocksPerMultiprocessor);
__DCU_RARE(ModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags);
__DCU_RARE(ModuleOccupancyMaxPotentialBlockSize);
__DCU_RARE(ModuleOccupancyMaxPotentialBlockSizeWithFlags);
__DCU_RARE(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags);
__DCU_RARE(PointerGetAttribute);
__DCU_RARE(PointerSetAttribute);
__DCU_RARE(SetValidDevices);
__DCU_RARE(SetupArgument);
__DCU_RARE(SignalExternalSemaphoresAsync);
__DCU_RARE(StreamBatchMemOp);

__DCU_RARE(StreamGetCaptureInfo);
__DCU_RARE(StreamGetCaptureInfo_v2);
__DCU_RARE(StreamGetDevice);
__DCU_RARE(StreamGetPriority);
__DCU_RARE(StreamUpdateCaptureDependencies);
__DCU_RARE(StreamWaitValue32);
__DCU_RARE(StreamWaitValue64);
__DCU_RARE(StreamWriteValue32);
__DCU_RARE(StreamWriteValue64);
__DCU_RARE(TexObjectCreate);
__DCU_RARE(TexObjectDestroy);
__DCU_RARE(TexObjectGetResourceDesc);
__DCU_RARE(TexObjectGetResourceViewDesc);
__DCU_RARE(TexObjectGetTextureDesc);
__DCU_RARE(TexRefGetAddress);
__DCU_RARE(TexRefGetAddressMode);
__DCU_RARE(TexRefGetArray);
__DCU_RARE(TexRefGetBorderColor);
__DCU_RARE(TexRefGetFilterMode);
__DCU_RARE(TexRefGetFlags);
__DCU_RARE(TexRefGetFormat);
__DCU_RARE(TexRefGetMaxAnisotropy);
__DCU_RARE(TexRefGetMipMappedArray);
__DCU_RARE(TexRefGetMipmapFilterMode);
__DCU_RARE(TexRefGetMipmapLevelBias);
__DCU_RARE(TexRefGetMipmapLevelClamp);
__DCU_RARE(TexRefSetAddress);
__DCU_RARE(TexRefSetAddress2D);
__DCU_RARE(TexRefSetAddressMode);
__DCU_RARE(TexRefSetArray);
__DCU_RARE(TexRefSetBorderColor);
__DCU_RARE(TexRefSetFilterMode);
__DCU_RARE(TexRefSetFlags);
__DCU_RARE(TexRefSetFormat);
__DCU_RARE(TexRefSetMaxAnisotropy);
__DCU_RARE(TexRefSetMipmapFilterMode);
__DCU_RARE(TexRefSetMipmapLevelBias);
__DCU_RARE(TexRefSetMipmapLevelClamp);
__DCU_RARE(TexRefSetMipmappedArray);
__DCU_RARE(ThreadExchangeStreamCaptureMode);
__DCU_RARE(UserObjectCreate);
__DCU_RARE(UserObjectRelease);
__DCU_RARE(UserObjectRetain);
__DCU_RARE(WaitExternalSemaphoresAsync);
