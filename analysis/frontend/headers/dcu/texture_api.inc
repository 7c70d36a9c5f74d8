// Arrays, textures and surfaces on the host: the part of api.inc that is about images.

enum __DCU_API(ChannelFormatKind) {
  __DCU_API(ChannelFormatKindSigned),
  __DCU_API(ChannelFormatKindUnsigned),
  __DCU_API(ChannelFormatKindFloat),
  __DCU_API(ChannelFormatKindNone)
};
enum __DCU_API(TextureAddressMode) {
  __DCU_API(AddressModeWrap),
  __DCU_API(AddressModeClamp),
  __DCU_API(AddressModeMirror),
  __DCU_API(AddressModeBorder)
};
enum __DCU_API(TextureFilterMode) { __DCU_API(FilterModePoint), __DCU_API(FilterModeLinear) };
enum __DCU_API(TextureReadMode) {
  __DCU_API(ReadModeElementType),
  __DCU_API(ReadModeNormalizedFloat)
};
enum __DCU_API(SurfaceBoundaryMode) {
  __DCU_API(BoundaryModeZero),
  __DCU_API(BoundaryModeClamp),
  __DCU_API(BoundaryModeTrap)
};
enum __DCU_API(ResourceType) {
  __DCU_API(ResourceTypeArray),
  __DCU_API(ResourceTypeMipmappedArray),
  __DCU_API(ResourceTypeLinear),
  __DCU_API(ResourceTypePitch2D)
};

typedef unsigned long long __DCU_API(TextureObject_t), __DCU_API(SurfaceObject_t);
struct __DCU_API(ChannelFormatDesc) {
  int x, y, z, w;
  __DCU_API(ChannelFormatKind) f;
};
struct __DCU_API(ResourceDesc) {
  __DCU_API(ResourceType) resType;
  union {
    struct {
      __DCU_API(Array_t) array;
    } array;
    struct {
      __DCU_API(MipmappedArray_t) mipmap;
    } mipmap;
    struct {
      void *devPtr;
      __DCU_API(ChannelFormatDesc) desc;
      size_t sizeInBytes;
    } linear;
    struct {
      void *devPtr;
      __DCU_API(ChannelFormatDesc) desc;
      size_t width, height, pitchInBytes;
    } pitch2D;
  } res;
};
struct __DCU_API(TextureDesc) {
  __DCU_API(TextureAddressMode) addressMode[3];
  __DCU_API(TextureFilterMode) filterMode, mipmapFilterMode;
  __DCU_API(TextureReadMode) readMode;
  int sRGB, normalizedCoords;
  unsigned maxAnisotropy;
  float borderColor[4], mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
};
struct __DCU_API(ResourceViewDesc);

template <class T> __DCU_API(ChannelFormatDesc) __DCU_API(CreateChannelDesc)();
__DCU_API(ChannelFormatDesc)
__DCU_API(CreateChannelDesc)(int x, int y, int z, int w, __DCU_API(ChannelFormatKind) kind);
__DCU_CALL(GetChannelDesc)(__DCU_API(ChannelFormatDesc) * format, __DCU_API(Array_const_t) array);
__DCU_CALL(MallocArray)(__DCU_API(Array_t) * array, const __DCU_API(ChannelFormatDesc) * format,
                        size_t width, size_t height = 0, unsigned flags = 0);
__DCU_CALL(Malloc3DArray)(__DCU_API(Array_t) * array, const __DCU_API(ChannelFormatDesc) * format,
                          __DCU_API(Extent) extent, unsigned flags = 0);
__DCU_CALL(MallocMipmappedArray)(__DCU_API(MipmappedArray_t) * array,
                                 const __DCU_API(ChannelFormatDesc) * format,
                                 __DCU_API(Extent) extent, unsigned levels, unsigned flags = 0);
__DCU_CALL(GetMipmappedArrayLevel)(__DCU_API(Array_t) * level, __DCU_API(MipmappedArray_t) array,
                                   unsigned index);
__DCU_CALL(ArrayGetInfo)(__DCU_API(ChannelFormatDesc) * format, __DCU_API(Extent) * extent,
                         unsigned *flags, __DCU_API(Array_t) array);
__DCU_CALL(FreeArray)(__DCU_API(Array_t) array);
__DCU_CALL(FreeMipmappedArray)(__DCU_API(MipmappedArray_t) array);
__DCU_CALL(MemcpyToArray)(__DCU_API(Array_t) to, size_t x, size_t y, const void *from, size_t bytes,
                          __DCU_API(MemcpyKind) kind);
__DCU_CALL(MemcpyFromArray)(void *to, __DCU_API(Array_const_t) from, size_t x, size_t y,
                            size_t bytes, __DCU_API(MemcpyKind) kind);
__DCU_CALL(Memcpy2DToArray)(__DCU_API(Array_t) to, size_t x, size_t y, const void *from,
                            size_t pitch, size_t widthBytes, size_t height,
                            __DCU_API(MemcpyKind) kind);
__DCU_CALL(Memcpy2DFromArray)(void *to, size_t pitch, __DCU_API(Array_const_t) from, size_t x,
                              size_t y, size_t widthBytes, size_t height,
                              __DCU_API(MemcpyKind) kind);
__DCU_CALL(CreateTextureObject)(__DCU_API(TextureObject_t) * texture,
                                const __DCU_API(ResourceDesc) * resource,
                                const __DCU_API(TextureDesc) * description,
                                const __DCU_API(ResourceViewDesc) * view);
__DCU_CALL(DestroyTextureObject)(__DCU_API(TextureObject_t) texture);
__DCU_CALL(CreateSurfaceObject)(__DCU_API(SurfaceObject_t) * surface,
                                const __DCU_API(ResourceDesc) * resource);
__DCU_CALL(DestroySurfaceObject)(__DCU_API(SurfaceObject_t) surface);

template <class... Arguments> __DCU_CALL(BindTexture)(const Arguments &...);
template <class... Arguments> __DCU_CALL(BindTexture2D)(const Arguments &...);
template <class... Arguments> __DCU_CALL(BindTextureToArray)(const Arguments &...);
template <class... Arguments> __DCU_CALL(BindSurfaceToArray)(const Arguments &...);
template <class Texture> __DCU_CALL(UnbindTexture)(const Texture &);
