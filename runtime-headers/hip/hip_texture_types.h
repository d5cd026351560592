// Texture and surface objects, on GPUs that have image hardware.
#pragma once
#include <hip/driver_types.h>
#include <hip/hip_vector_types.h>
#include <rhipcc/amd/libraries.h>

typedef struct __hip_texture *hipTextureObject_t;
typedef struct __hip_surface *hipSurfaceObject_t;

enum hipTextureReadMode { hipReadModeElementType, hipReadModeNormalizedFloat };
enum hipTextureFilterMode { hipFilterModePoint, hipFilterModeLinear };
enum hipTextureAddressMode { hipAddressModeWrap, hipAddressModeClamp, hipAddressModeMirror, hipAddressModeBorder };
enum hipSurfaceBoundaryMode { hipBoundaryModeZero, hipBoundaryModeTrap, hipBoundaryModeClamp };

#ifdef __HIP_NO_IMAGE_SUPPORT
#define __RHIP_HAS_IMAGES false
#else
#define __RHIP_HAS_IMAGES true
#endif

// An object points to a 12-word image descriptor, which a sampler descriptor follows.
#define __RHIP_DESCRIPTOR __RHIP_CONSTANT_SPACE unsigned *
#define __RHIP_IMAGE(object) ((__RHIP_DESCRIPTOR)(unsigned long)object)
#define __RHIP_SAMPLED(object) __RHIP_IMAGE(object), __RHIP_IMAGE(object) + 12
#define __RHIP_TEXEL float4::Native_vec_

namespace __rhip {
// The hardware reads and writes four 32-bit channels, whatever the element type is.
template <class T> struct texel {
  static_assert(__RHIP_HAS_IMAGES || sizeof(T) == 0, "this GPU has no texture or surface hardware");
  static_assert(kind<T>::number && sizeof(T) <= 4, "a channel must be a float or an integer of at most 32 bits");
  static __RHIP_DEVICE_MEMBER T read(__RHIP_TEXEL channels, unsigned lane = 0) {
    float bits = channels[lane];
    if constexpr (__is_same(T, float)) return bits;
    else return __builtin_bit_cast(int, bits);
  }
  static __RHIP_DEVICE_MEMBER __RHIP_TEXEL write(T value) {
    if constexpr (__is_same(T, float)) return __RHIP_TEXEL{value, 0, 0, 0};
    else return __RHIP_TEXEL{__builtin_bit_cast(float, (int)value), 0, 0, 0};
  }
};
template <class T, unsigned Lanes> struct texel<HIP_vector_type<T, Lanes>> {
  static __RHIP_DEVICE_MEMBER HIP_vector_type<T, Lanes> read(__RHIP_TEXEL channels) {
    HIP_vector_type<T, Lanes> value;
    for (unsigned lane = 0; lane < Lanes; ++lane) value.data[lane] = texel<T>::read(channels, lane);
    return value;
  }
  static __RHIP_DEVICE_MEMBER __RHIP_TEXEL write(HIP_vector_type<T, Lanes> value) {
    __RHIP_TEXEL channels = {0, 0, 0, 0};
    for (unsigned lane = 0; lane < Lanes; ++lane) channels[lane] = texel<T>::write(value.data[lane])[0];
    return channels;
  }
};
}

#define __RHIP_UNWRAP(...) __VA_ARGS__
#define __RHIP_TEXTURE(name, routine, signature, parameters, ...)                                 \
  __RHIP_EXTERN __RHIP_TEXEL __ockl_image_##routine(__RHIP_DESCRIPTOR, __RHIP_UNWRAP signature);  \
  template <class T> __RHIP_DEVICE T name(hipTextureObject_t texture, __RHIP_UNWRAP parameters) { \
    return __rhip::texel<T>::read(__ockl_image_##routine(__VA_ARGS__));                           \
  }                                                                                               \
  template <class T> __RHIP_DEVICE void name(T *out, hipTextureObject_t texture, __RHIP_UNWRAP parameters) { \
    *out = __rhip::texel<T>::read(__ockl_image_##routine(__VA_ARGS__));                           \
  }
#define __RHIP_SAMPLE(name, routine, signature, parameters, ...)                                  \
  __RHIP_TEXTURE(name, routine, (__RHIP_DESCRIPTOR, __RHIP_UNWRAP signature), parameters, __RHIP_SAMPLED(texture), __VA_ARGS__)
#define __RHIP_POINT_2 float2::Native_vec_
#define __RHIP_POINT_4 float4::Native_vec_

__RHIP_TEXTURE(tex1Dfetch, load_1Db, (int), (int x), __RHIP_IMAGE(texture), x);
__RHIP_SAMPLE(tex1D, sample_1D, (float), (float x), x);
__RHIP_SAMPLE(tex2D, sample_2D, (__RHIP_POINT_2), (float x, float y), make_float2(x, y).data);
__RHIP_SAMPLE(tex3D, sample_3D, (__RHIP_POINT_4), (float x, float y, float z), make_float4(x, y, z, 0).data);
__RHIP_SAMPLE(tex1DLayered, sample_1Da, (__RHIP_POINT_2), (float x, int layer), make_float2(x, layer).data);
__RHIP_SAMPLE(tex2DLayered, sample_2Da, (__RHIP_POINT_4), (float x, float y, int layer), make_float4(x, y, layer, 0).data);
__RHIP_SAMPLE(texCubemap, sample_CM, (__RHIP_POINT_4), (float x, float y, float z), make_float4(x, y, z, 0).data);
__RHIP_SAMPLE(texCubemapLayered, sample_CMa, (__RHIP_POINT_4), (float x, float y, float z, int layer),
              make_float4(x, y, z, layer).data);
__RHIP_SAMPLE(tex1DLod, sample_lod_1D, (float, float), (float x, float level), x, level);
__RHIP_SAMPLE(tex2DLod, sample_lod_2D, (__RHIP_POINT_2, float), (float x, float y, float level), make_float2(x, y).data, level);
__RHIP_SAMPLE(tex3DLod, sample_lod_3D, (__RHIP_POINT_4, float), (float x, float y, float z, float level),
              make_float4(x, y, z, 0).data, level);

// A surface's x is in bytes. An element is as large as T, which has to match the surface's format.
#define __RHIP_SURFACE(name, shape, Point, parameters, ...)                                               \
  __RHIP_EXTERN __RHIP_TEXEL __ockl_image_load_##shape(__RHIP_DESCRIPTOR, Point);                         \
  __RHIP_EXTERN void __ockl_image_store_##shape(__RHIP_DESCRIPTOR, Point, __RHIP_TEXEL);                  \
  template <class T> __RHIP_DEVICE void name##read(T *out, hipSurfaceObject_t surface, __RHIP_UNWRAP parameters) { \
    x /= (int)sizeof(T);                                                                                  \
    *out = __rhip::texel<T>::read(__ockl_image_load_##shape(__RHIP_IMAGE(surface), Point{__VA_ARGS__}));  \
  }                                                                                                       \
  template <class T> __RHIP_DEVICE void name##write(T value, hipSurfaceObject_t surface, __RHIP_UNWRAP parameters) { \
    x /= (int)sizeof(T);                                                                                  \
    __ockl_image_store_##shape(__RHIP_IMAGE(surface), Point{__VA_ARGS__}, __rhip::texel<T>::write(value)); \
  }
__RHIP_SURFACE(surf1D, 1D, int, (int x), x);
__RHIP_SURFACE(surf2D, 2D, int2::Native_vec_, (int x, int y), x, y);
__RHIP_SURFACE(surf3D, 3D, int4::Native_vec_, (int x, int y, int z), x, y, z, 0);
__RHIP_SURFACE(surf1DLayered, 1Da, int2::Native_vec_, (int x, int layer), x, layer);
__RHIP_SURFACE(surf2DLayered, 2Da, int4::Native_vec_, (int x, int y, int layer), x, y, layer, 0);
