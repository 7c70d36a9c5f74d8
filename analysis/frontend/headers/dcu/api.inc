// The runtime API that HIP and CUDA spell alike. Included once for each, with `__DCU_API` adding
// the prefix.

#define __DCU_CALL(name) hipError_t __DCU_API(name)
// The calls that CUDA's dynamic parallelism also has.
#define __DCU_ANYWHERE(name) __DCU_HD hipError_t __DCU_API(name)

enum __DCU_API(MemcpyKind) {
  __DCU_API(MemcpyHostToHost) = 0,
  __DCU_API(MemcpyHostToDevice) = 1,
  __DCU_API(MemcpyDeviceToHost) = 2,
  __DCU_API(MemcpyDeviceToDevice) = 3,
  __DCU_API(MemcpyDefault) = 4
};
enum __DCU_API(MemoryType) {
  __DCU_API(MemoryTypeUnregistered),
  __DCU_API(MemoryTypeHost),
  __DCU_API(MemoryTypeDevice),
  __DCU_API(MemoryTypeManaged)
};
enum __DCU_API(MemoryAdvise) {
  __DCU_API(MemAdviseSetReadMostly) = 1,
  __DCU_API(MemAdviseUnsetReadMostly),
  __DCU_API(MemAdviseSetPreferredLocation),
  __DCU_API(MemAdviseUnsetPreferredLocation),
  __DCU_API(MemAdviseSetAccessedBy),
  __DCU_API(MemAdviseUnsetAccessedBy)
};
enum __DCU_API(FuncCache) {
  __DCU_API(FuncCachePreferNone),
  __DCU_API(FuncCachePreferShared),
  __DCU_API(FuncCachePreferL1),
  __DCU_API(FuncCachePreferEqual)
};
enum __DCU_API(SharedMemConfig) {
  __DCU_API(SharedMemBankSizeDefault),
  __DCU_API(SharedMemBankSizeFourByte),
  __DCU_API(SharedMemBankSizeEightByte)
};
enum __DCU_API(FuncAttribute) {
  __DCU_API(FuncAttributeMaxDynamicSharedMemorySize) = 8,
  __DCU_API(FuncAttributePreferredSharedMemoryCarveout) = 9
};
enum __DCU_API(Limit) {
  __DCU_API(LimitStackSize),
  __DCU_API(LimitPrintfFifoSize),
  __DCU_API(LimitMallocHeapSize),
  __DCU_API(LimitDevRuntimeSyncDepth),
  __DCU_API(LimitDevRuntimePendingLaunchCount),
  __DCU_API(LimitMaxL2FetchGranularity),
  __DCU_API(LimitPersistingL2CacheSize)
};
enum __DCU_API(ComputeMode) {
  __DCU_API(ComputeModeDefault),
  __DCU_API(ComputeModeExclusive),
  __DCU_API(ComputeModeProhibited),
  __DCU_API(ComputeModeExclusiveProcess)
};
enum __DCU_API(StreamCaptureMode) {
  __DCU_API(StreamCaptureModeGlobal),
  __DCU_API(StreamCaptureModeThreadLocal),
  __DCU_API(StreamCaptureModeRelaxed)
};
enum __DCU_API(StreamCaptureStatus) {
  __DCU_API(StreamCaptureStatusNone),
  __DCU_API(StreamCaptureStatusActive),
  __DCU_API(StreamCaptureStatusInvalidated)
};
enum __DCU_API(MemPoolAttr) {
  __DCU_API(MemPoolAttrReleaseThreshold) = 4,
  __DCU_API(MemPoolAttrReservedMemCurrent),
  __DCU_API(MemPoolAttrReservedMemHigh),
  __DCU_API(MemPoolAttrUsedMemCurrent),
  __DCU_API(MemPoolAttrUsedMemHigh)
};

struct __DCU_DEVICE_PROPERTIES {
  char name[256], gcnArchName[256];
  struct {
    char bytes[16];
  } uuid;
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerBlockOptin,
      sharedMemPerMultiprocessor, maxSharedMemoryPerMultiProcessor, reservedSharedMemPerBlock,
      memPitch, textureAlignment, texturePitchAlignment, surfaceAlignment;
  int warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3], multiProcessorCount,
      maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, regsPerBlock, regsPerMultiprocessor;
  int major, minor, gcnArch, asicRevision, clockRate, clockInstructionRate, memoryClockRate,
      memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize, accessPolicyMaxWindowSize, pciBusID,
      pciDeviceID, pciDomainID;
  int computeMode, integrated, canMapHostMemory, concurrentKernels, deviceOverlap, asyncEngineCount,
      unifiedAddressing, managedMemory, concurrentManagedAccess, pageableMemoryAccess,
      directManagedMemAccessFromHost, cooperativeLaunch, cooperativeMultiDeviceLaunch,
      kernelExecTimeoutEnabled, ECCEnabled, tccDriver, isMultiGpuBoard, isLargeBar,
      streamPrioritiesSupported, computePreemptionSupported, memoryPoolsSupported,
      hostNativeAtomicSupported;
  int maxTexture1D, maxTexture1DLinear, maxTexture2D[2], maxTexture2DLinear[3], maxTexture3D[3],
      maxTexture1DLayered[2], maxTexture2DLayered[3];
};
struct __DCU_API(FuncAttributes) {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA,
      maxDynamicSharedSizeBytes, preferredShmemCarveout;
};
struct __DCU_API(Extent) {
  size_t width, height, depth;
};
struct __DCU_API(Pos) {
  size_t x, y, z;
};
struct __DCU_API(PitchedPtr) {
  void *ptr;
  size_t pitch, xsize, ysize;
};
typedef struct __DCU_API(Array) * __DCU_API(Array_t);
typedef const struct __DCU_API(Array) * __DCU_API(Array_const_t);
typedef struct __DCU_API(MipmappedArray) * __DCU_API(MipmappedArray_t);
struct __DCU_API(Memcpy3DParms) {
  __DCU_API(Array_t) srcArray, dstArray;
  __DCU_API(Pos) srcPos, dstPos;
  __DCU_API(PitchedPtr) srcPtr, dstPtr;
  __DCU_API(Extent) extent;
  __DCU_API(MemcpyKind) kind;
};
struct __DCU_API(IpcMemHandle_t) {
  char reserved[64];
};
struct __DCU_API(IpcEventHandle_t) {
  char reserved[64];
};
typedef void (*__DCU_API(HostFn_t))(void *);
typedef void (*__DCU_API(StreamCallback_t))(hipStream_t, hipError_t, void *);
struct __DCU_API(KernelNodeParams) {
  void *func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
};
struct __DCU_API(MemsetParams) {
  void *dst;
  size_t pitch;
  unsigned value, elementSize;
  size_t width, height;
};
struct __DCU_API(HostNodeParams) {
  __DCU_API(HostFn_t) fn;
  void *userData;
};

__DCU_HD const char *__DCU_API(GetErrorString)(hipError_t error);
__DCU_HD const char *__DCU_API(GetErrorName)(hipError_t error);
__DCU_ANYWHERE(GetLastError)();
__DCU_ANYWHERE(PeekAtLastError)();

__DCU_ANYWHERE(DeviceSynchronize)();
__DCU_CALL(DeviceReset)();
__DCU_ANYWHERE(GetDevice)(int *device);
__DCU_CALL(SetDevice)(int device);
__DCU_ANYWHERE(GetDeviceCount)(int *count);
__DCU_CALL(GetDeviceProperties)(__DCU_DEVICE_PROPERTIES *properties, int device);
__DCU_CALL(ChooseDevice)(int *device, const __DCU_DEVICE_PROPERTIES *properties);
__DCU_CALL(SetDeviceFlags)(unsigned flags);
__DCU_CALL(GetDeviceFlags)(unsigned *flags);
__DCU_CALL(DeviceGetPCIBusId)(char *id, int length, int device);
__DCU_CALL(DeviceSetLimit)(__DCU_API(Limit) limit, size_t value);
__DCU_CALL(DeviceGetLimit)(size_t *value, __DCU_API(Limit) limit);
__DCU_CALL(DeviceSetCacheConfig)(__DCU_API(FuncCache) config);
__DCU_CALL(DeviceSetSharedMemConfig)(__DCU_API(SharedMemConfig) config);
__DCU_CALL(DeviceCanAccessPeer)(int *can, int device, int peer);
__DCU_CALL(DeviceEnablePeerAccess)(int peer, unsigned flags);
__DCU_CALL(DeviceDisablePeerAccess)(int peer);
__DCU_CALL(DeviceGetStreamPriorityRange)(int *least, int *greatest);
__DCU_CALL(DriverGetVersion)(int *version);
__DCU_CALL(RuntimeGetVersion)(int *version);
__DCU_CALL(ProfilerStart)();
__DCU_CALL(ProfilerStop)();

__DCU_CALL(StreamCreate)(hipStream_t *stream);
__DCU_ANYWHERE(StreamCreateWithFlags)(hipStream_t *stream, unsigned flags);
__DCU_CALL(StreamCreateWithPriority)(hipStream_t *stream, unsigned flags, int priority);
__DCU_ANYWHERE(StreamDestroy)(hipStream_t stream);
__DCU_CALL(StreamSynchronize)(hipStream_t stream);
__DCU_CALL(StreamQuery)(hipStream_t stream);
__DCU_CALL(StreamGetFlags)(hipStream_t stream, unsigned *flags);
__DCU_ANYWHERE(StreamWaitEvent)(hipStream_t stream, hipEvent_t event, unsigned flags = 0);
__DCU_CALL(StreamAddCallback)(hipStream_t stream, __DCU_API(StreamCallback_t) callback, void *data,
                              unsigned flags);
__DCU_CALL(StreamAttachMemAsync)(hipStream_t stream, void *pointer, size_t bytes = 0,
                                 unsigned flags = 4);
__DCU_CALL(LaunchHostFunc)(hipStream_t stream, __DCU_API(HostFn_t) function, void *data);

__DCU_CALL(EventCreate)(hipEvent_t *event);
__DCU_CALL(EventCreate)(hipEvent_t *event, unsigned flags);
__DCU_ANYWHERE(EventCreateWithFlags)(hipEvent_t *event, unsigned flags);
__DCU_ANYWHERE(EventDestroy)(hipEvent_t event);
__DCU_ANYWHERE(EventRecord)(hipEvent_t event, hipStream_t stream = 0);
__DCU_CALL(EventRecordWithFlags)(hipEvent_t event, hipStream_t stream = 0, unsigned flags = 0);
__DCU_CALL(EventSynchronize)(hipEvent_t event);
__DCU_CALL(EventQuery)(hipEvent_t event);
__DCU_CALL(EventElapsedTime)(float *milliseconds, hipEvent_t start, hipEvent_t stop);

__DCU_ANYWHERE(Malloc)(void **pointer, size_t bytes);
template <class T> __DCU_ANYWHERE(Malloc)(T **pointer, size_t bytes);
__DCU_CALL(MallocManaged)(void **pointer, size_t bytes, unsigned flags = 1);
template <class T> __DCU_CALL(MallocManaged)(T **pointer, size_t bytes, unsigned flags = 1);
__DCU_CALL(MallocHost)(void **pointer, size_t bytes, unsigned flags = 0);
template <class T> __DCU_CALL(MallocHost)(T **pointer, size_t bytes, unsigned flags = 0);
__DCU_CALL(HostAlloc)(void **pointer, size_t bytes, unsigned flags = 0);
template <class T> __DCU_CALL(HostAlloc)(T **pointer, size_t bytes, unsigned flags = 0);
__DCU_CALL(MallocPitch)(void **pointer, size_t *pitch, size_t widthBytes, size_t height);
template <class T>
__DCU_CALL(MallocPitch)(T **pointer, size_t *pitch, size_t widthBytes, size_t height);
__DCU_CALL(MallocAsync)(void **pointer, size_t bytes, hipStream_t stream);
template <class T> __DCU_CALL(MallocAsync)(T **pointer, size_t bytes, hipStream_t stream);
__DCU_CALL(MallocFromPoolAsync)(void **pointer, size_t bytes, hipMemPool_t pool,
                                hipStream_t stream);
template <class T>
__DCU_CALL(MallocFromPoolAsync)(T **pointer, size_t bytes, hipMemPool_t pool, hipStream_t stream);
__DCU_CALL(HostGetDevicePointer)(void **device, void *host, unsigned flags);
template <class T> __DCU_CALL(HostGetDevicePointer)(T **device, void *host, unsigned flags);
__DCU_CALL(Malloc3D)(__DCU_API(PitchedPtr) * pointer, __DCU_API(Extent) extent);
__DCU_ANYWHERE(Free)(void *pointer);
__DCU_CALL(FreeHost)(void *pointer);
__DCU_CALL(FreeAsync)(void *pointer, hipStream_t stream);
__DCU_CALL(HostRegister)(void *pointer, size_t bytes, unsigned flags);
__DCU_CALL(HostUnregister)(void *pointer);
__DCU_CALL(MemGetInfo)(size_t *free, size_t *total);
__DCU_CALL(MemPrefetchAsync)(const void *pointer, size_t bytes, int device, hipStream_t stream = 0);
__DCU_CALL(MemAdvise)(const void *pointer, size_t bytes, __DCU_API(MemoryAdvise) advice,
                      int device);
__DCU_CALL(DeviceGetDefaultMemPool)(hipMemPool_t *pool, int device);
__DCU_CALL(MemPoolSetAttribute)(hipMemPool_t pool, __DCU_API(MemPoolAttr) attribute, void *value);
__DCU_CALL(MemPoolGetAttribute)(hipMemPool_t pool, __DCU_API(MemPoolAttr) attribute, void *value);
__DCU_CALL(MemPoolTrimTo)(hipMemPool_t pool, size_t bytes);
__DCU_CALL(MemPoolDestroy)(hipMemPool_t pool);
__DCU_CALL(IpcGetMemHandle)(__DCU_API(IpcMemHandle_t) * handle, void *pointer);
__DCU_CALL(IpcOpenMemHandle)(void **pointer, __DCU_API(IpcMemHandle_t) handle, unsigned flags);
__DCU_CALL(IpcCloseMemHandle)(void *pointer);
__DCU_CALL(IpcGetEventHandle)(__DCU_API(IpcEventHandle_t) * handle, hipEvent_t event);
__DCU_CALL(IpcOpenEventHandle)(hipEvent_t *event, __DCU_API(IpcEventHandle_t) handle);

__DCU_CALL(Memcpy)(void *to, const void *from, size_t bytes, __DCU_API(MemcpyKind) kind);
__DCU_ANYWHERE(MemcpyAsync)(void *to, const void *from, size_t bytes, __DCU_API(MemcpyKind) kind,
                            hipStream_t stream = 0);
__DCU_CALL(MemcpyPeer)(void *to, int toDevice, const void *from, int fromDevice, size_t bytes);
__DCU_CALL(MemcpyPeerAsync)(void *to, int toDevice, const void *from, int fromDevice, size_t bytes,
                            hipStream_t stream = 0);
__DCU_CALL(Memcpy2D)(void *to, size_t toPitch, const void *from, size_t fromPitch,
                     size_t widthBytes, size_t height, __DCU_API(MemcpyKind) kind);
__DCU_CALL(Memcpy2DAsync)(void *to, size_t toPitch, const void *from, size_t fromPitch,
                          size_t widthBytes, size_t height, __DCU_API(MemcpyKind) kind,
                          hipStream_t stream = 0);
__DCU_CALL(Memcpy3D)(const __DCU_API(Memcpy3DParms) * parameters);
__DCU_CALL(Memcpy3DAsync)(const __DCU_API(Memcpy3DParms) * parameters, hipStream_t stream = 0);
template <class T>
__DCU_CALL(MemcpyToSymbol)(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                           __DCU_API(MemcpyKind) kind = __DCU_API(MemcpyHostToDevice));
template <class T>
__DCU_CALL(MemcpyToSymbolAsync)(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                                __DCU_API(MemcpyKind) kind = __DCU_API(MemcpyHostToDevice),
                                hipStream_t stream = 0);
template <class T>
__DCU_CALL(MemcpyFromSymbol)(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                             __DCU_API(MemcpyKind) kind = __DCU_API(MemcpyDeviceToHost));
template <class T>
__DCU_CALL(MemcpyFromSymbolAsync)(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                  __DCU_API(MemcpyKind) kind = __DCU_API(MemcpyDeviceToHost),
                                  hipStream_t stream = 0);
template <class T> __DCU_CALL(GetSymbolAddress)(void **pointer, const T &symbol);
template <class T> __DCU_CALL(GetSymbolSize)(size_t *bytes, const T &symbol);
__DCU_CALL(Memset)(void *to, int value, size_t bytes);
__DCU_ANYWHERE(MemsetAsync)(void *to, int value, size_t bytes, hipStream_t stream = 0);
__DCU_CALL(Memset2D)(void *to, size_t pitch, int value, size_t widthBytes, size_t height);
__DCU_CALL(Memset2DAsync)(void *to, size_t pitch, int value, size_t widthBytes, size_t height,
                          hipStream_t stream = 0);
__DCU_CALL(Memset3D)(__DCU_API(PitchedPtr) to, int value, __DCU_API(Extent) extent);

template <class Kernel>
__DCU_CALL(LaunchKernel)(Kernel kernel, dim3 grid, dim3 block, void **arguments,
                         size_t sharedBytes = 0, hipStream_t stream = 0);
template <class Kernel>
__DCU_CALL(LaunchCooperativeKernel)(Kernel kernel, dim3 grid, dim3 block, void **arguments,
                                    size_t sharedBytes = 0, hipStream_t stream = 0);
__DCU_CALL(FuncSetAttribute)(const void *kernel, __DCU_API(FuncAttribute) attribute, int value);
template <class T>
__DCU_CALL(FuncSetAttribute)(T *kernel, __DCU_API(FuncAttribute) attribute, int value);
__DCU_CALL(FuncGetAttributes)(__DCU_API(FuncAttributes) * attributes, const void *kernel);
template <class T> __DCU_CALL(FuncGetAttributes)(__DCU_API(FuncAttributes) * attributes, T *kernel);
__DCU_CALL(FuncSetCacheConfig)(const void *kernel, __DCU_API(FuncCache) config);
template <class T> __DCU_CALL(FuncSetCacheConfig)(T *kernel, __DCU_API(FuncCache) config);
__DCU_CALL(FuncSetSharedMemConfig)(const void *kernel, __DCU_API(SharedMemConfig) config);
template <class T> __DCU_CALL(FuncSetSharedMemConfig)(T *kernel, __DCU_API(SharedMemConfig) config);
template <class Kernel>
__DCU_CALL(OccupancyMaxActiveBlocksPerMultiprocessor)(int *blocks, Kernel kernel, int blockSize,
                                                      size_t sharedBytes);
template <class Kernel>
__DCU_CALL(OccupancyMaxPotentialBlockSize)(int *gridSize, int *blockSize, Kernel kernel,
                                           size_t sharedBytes = 0, int blockSizeLimit = 0);

__DCU_CALL(StreamBeginCapture)(hipStream_t stream, __DCU_API(StreamCaptureMode) mode);
__DCU_CALL(StreamBeginCaptureToGraph)(hipStream_t stream, hipGraph_t graph, const hipGraphNode_t *after,
                                      const void *edges, size_t count,
                                      __DCU_API(StreamCaptureMode) mode);
__DCU_CALL(StreamEndCapture)(hipStream_t stream, hipGraph_t *graph);
__DCU_CALL(StreamIsCapturing)(hipStream_t stream, __DCU_API(StreamCaptureStatus) * status);
__DCU_CALL(GraphCreate)(hipGraph_t *graph, unsigned flags);
__DCU_CALL(GraphClone)(hipGraph_t *clone, hipGraph_t graph);
__DCU_CALL(GraphDestroy)(hipGraph_t graph);
__DCU_CALL(GraphGetNodes)(hipGraph_t graph, hipGraphNode_t *nodes, size_t *count);
__DCU_CALL(GraphInstantiate)(hipGraphExec_t *executable, hipGraph_t graph,
                             hipGraphNode_t *errorNode, char *log, size_t logBytes);
__DCU_CALL(GraphInstantiate)(hipGraphExec_t *executable, hipGraph_t graph,
                             unsigned long long flags = 0);
__DCU_CALL(GraphInstantiateWithFlags)(hipGraphExec_t *executable, hipGraph_t graph,
                                      unsigned long long flags);
__DCU_CALL(GraphLaunch)(hipGraphExec_t executable, hipStream_t stream);
__DCU_CALL(GraphUpload)(hipGraphExec_t executable, hipStream_t stream);
__DCU_CALL(GraphExecDestroy)(hipGraphExec_t executable);
__DCU_CALL(GraphExecKernelNodeSetParams)(hipGraphExec_t executable, hipGraphNode_t node,
                                         const __DCU_API(KernelNodeParams) * parameters);
#define __DCU_ADD_NODE(kind, ...)                                                                  \
  __DCU_CALL(GraphAdd##kind)(hipGraphNode_t * node, hipGraph_t graph, const hipGraphNode_t *after, \
                             size_t afterCount, ##__VA_ARGS__)
__DCU_ADD_NODE(EmptyNode);
__DCU_ADD_NODE(KernelNode, const __DCU_API(KernelNodeParams) *);
__DCU_ADD_NODE(MemcpyNode, const __DCU_API(Memcpy3DParms) *);
__DCU_ADD_NODE(MemcpyNode1D, void *, const void *, size_t, __DCU_API(MemcpyKind));
__DCU_ADD_NODE(MemsetNode, const __DCU_API(MemsetParams) *);
__DCU_ADD_NODE(HostNode, const __DCU_API(HostNodeParams) *);

enum __DCU_API(GraphExecUpdateResult) {
  __DCU_API(GraphExecUpdateSuccess),
  __DCU_API(GraphExecUpdateError)
};
template <class... Results>
__DCU_CALL(GraphExecUpdate)(hipGraphExec_t executable, hipGraph_t graph, Results...);

enum __DCU_API(GraphicsMapFlags) {
  __DCU_API(GraphicsMapFlagsNone),
  __DCU_API(GraphicsMapFlagsReadOnly),
  __DCU_API(GraphicsMapFlagsWriteDiscard)
};
typedef struct __DCU_API(GraphicsResource) * __DCU_API(GraphicsResource_t);
__DCU_CALL(GraphicsGLRegisterBuffer)(__DCU_API(GraphicsResource_t) * resource, unsigned buffer,
                                     unsigned flags);
__DCU_CALL(GraphicsResourceSetMapFlags)(__DCU_API(GraphicsResource_t) resource, unsigned flags);
__DCU_CALL(GraphicsUnregisterResource)(__DCU_API(GraphicsResource_t) resource);
__DCU_CALL(GraphicsMapResources)(int count, __DCU_API(GraphicsResource_t) * resources,
                                 hipStream_t stream = 0);
__DCU_CALL(GraphicsUnmapResources)(int count, __DCU_API(GraphicsResource_t) * resources,
                                   hipStream_t stream = 0);
__DCU_CALL(GraphicsResourceGetMappedPointer)(void **pointer, size_t *bytes,
                                             __DCU_API(GraphicsResource_t) resource);

#include <dcu/texture_api.inc>

#undef __DCU_API
#undef __DCU_DEVICE_PROPERTIES
