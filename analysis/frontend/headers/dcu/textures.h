// Reading textures and surfaces in a kernel, through objects and through the older references.
#pragma once

namespace __dcu {
/// Takes an enumerator of either runtime.
struct Setting {
  __DCU_HD Setting &operator=(int);
};
template <class T, int ReadMode> struct Texel {
  typedef T Type;
};
template <class T> struct Texel<T, hipReadModeNormalizedFloat> {
  template <class V> static auto widest(V *v, int) -> decltype(v->w, float4());
  template <class V> static auto widest(V *v, long) -> decltype(v->y, float2());
  static float widest(...);
  typedef decltype(widest((T *)nullptr, 0)) Type;
};
} // namespace __dcu

struct textureReference {
  int normalized;
  __dcu::Setting filterMode, addressMode[3];
};
template <class T, int Dimensions = 1, int ReadMode = hipReadModeElementType>
struct texture : textureReference {};

#define __DCU_FETCH(name)                                                                          \
  template <class T, class... Coordinates> __device__ T name(hipTextureObject_t, Coordinates...);  \
  template <class T, class... Coordinates>                                                         \
  __device__ void name(T *result, hipTextureObject_t, Coordinates...);                             \
  template <class T, int Dimensions, int ReadMode, class... Coordinates>                           \
  __device__ typename __dcu::Texel<T, ReadMode>::Type name(                                        \
      const texture<T, Dimensions, ReadMode> &, Coordinates...)
__DCU_FETCH(tex1Dfetch);
__DCU_FETCH(tex1D);
__DCU_FETCH(tex2D);
__DCU_FETCH(tex3D);
__DCU_FETCH(tex1DLod);
__DCU_FETCH(tex2DLod);
__DCU_FETCH(tex3DLod);
__DCU_FETCH(tex2DGrad);
__DCU_FETCH(tex2Dgather);
__DCU_FETCH(tex1DLayered);
__DCU_FETCH(tex2DLayered);
__DCU_FETCH(texCubemap);

#define __DCU_SURFACE(name)                                                                        \
  template <class T, class... Coordinates>                                                         \
  __device__ T name##read(hipSurfaceObject_t, Coordinates...);                                     \
  template <class T, class... Coordinates>                                                         \
  __device__ void name##read(T *result, hipSurfaceObject_t, Coordinates...);                       \
  template <class T, class... Coordinates>                                                         \
  __device__ void name##write(T value, hipSurfaceObject_t, Coordinates...)
__DCU_SURFACE(surf1D);
__DCU_SURFACE(surf2D);
__DCU_SURFACE(surf3D);
__DCU_SURFACE(surf2DLayered);
