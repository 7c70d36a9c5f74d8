// Textures and surfaces. Only the host program can fill one, so every texel holds ones.
#ifdef __DCU_FETCH
namespace dcu_texture {

template <class T> __device__ auto ones(int) -> decltype(T().x, T()) {
  T texel;
  for (int part = 0; part < sizeof texel / sizeof texel.x; ++part)
    (&texel.x)[part] = 1;
  return texel;
}
template <class T> __device__ T ones(long) { return T(1); }

} // namespace dcu_texture

#define DCU_READ(name, Object)                                                                     \
  template <class T, class... Coordinates> __device__ T name(Object, Coordinates...) {             \
    return dcu_texture::ones<T>(0);                                                                \
  }                                                                                                \
  template <class T, class... Coordinates>                                                         \
  __device__ void name(T *result, Object, Coordinates...) {                                        \
    *result = dcu_texture::ones<T>(0);                                                             \
  }
#define DCU_FETCH(name)                                                                            \
  DCU_READ(name, hipTextureObject_t)                                                               \
  template <class T, int Dimensions, int ReadMode, class... Coordinates>                           \
  __device__ typename __dcu::Texel<T, ReadMode>::Type name(                                        \
      const texture<T, Dimensions, ReadMode> &, Coordinates...) {                                  \
    return dcu_texture::ones<typename __dcu::Texel<T, ReadMode>::Type>(0);                         \
  }
#define DCU_SURFACE(name)                                                                          \
  DCU_READ(name##read, hipSurfaceObject_t)                                                         \
  template <class T, class... Coordinates>                                                         \
  __device__ void name##write(T, hipSurfaceObject_t, Coordinates...) {}
DCU_FETCH(tex1Dfetch)
DCU_FETCH(tex1D)
DCU_FETCH(tex2D)
DCU_FETCH(tex3D)
DCU_FETCH(tex1DLod)
DCU_FETCH(tex2DLod)
DCU_FETCH(tex3DLod)
DCU_FETCH(tex2DGrad)
DCU_FETCH(tex2Dgather)
DCU_FETCH(tex1DLayered)
DCU_FETCH(tex2DLayered)
DCU_FETCH(texCubemap)
DCU_SURFACE(surf1D)
DCU_SURFACE(surf2D)
DCU_SURFACE(surf3D)
DCU_SURFACE(surf2DLayered)
#endif
