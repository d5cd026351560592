// Texture and surface objects, on GPUs that have image hardware.
#pragma once
#include <rhipcc/amd/libraries.h>

#ifdef __HIP_NO_IMAGE_SUPPORT
#define __RHIP_HAS_IMAGES false
#else
#define __RHIP_HAS_IMAGES true
#endif

// An object points to a 12-word image descriptor, which a sampler descriptor follows.
#define __RHIP_DESCRIPTOR __RHIP_CONSTANT_SPACE unsigned *
#define __RHIP_IMAGE(object) ((__RHIP_DESCRIPTOR)(unsigned long)object)
#define __RHIP_SAMPLED(object) __RHIP_IMAGE(object), __RHIP_IMAGE(object) + 12
#define __RHIP_TEXEL __rhip::float_4

namespace __rhip {
typedef float float_2 __attribute__((ext_vector_type(2)));
typedef float float_4 __attribute__((ext_vector_type(4)));
typedef int int_2 __attribute__((ext_vector_type(2)));
typedef int int_4 __attribute__((ext_vector_type(4)));

// The hardware reads and writes four 32-bit channels, whatever the element type is.
template <class T, bool = kind<T>::number> struct texel {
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
template <class Vector> struct texel<Vector, false> {
  typedef typename channels<Vector>::type T;
  static constexpr unsigned lanes = sizeof(Vector) / sizeof(T);
  static __RHIP_DEVICE_MEMBER Vector read(__RHIP_TEXEL channels) {
    Vector value;
    for (unsigned lane = 0; lane < lanes; ++lane) (&value.x)[lane] = texel<T>::read(channels, lane);
    return value;
  }
  static __RHIP_DEVICE_MEMBER __RHIP_TEXEL write(Vector value) {
    __RHIP_TEXEL channels = {0, 0, 0, 0};
    for (unsigned lane = 0; lane < lanes; ++lane) channels[lane] = texel<T>::write((&value.x)[lane])[0];
    return channels;
  }
};
}

#define __RHIP_TEXTURE(name, routine, signature, parameters, ...)                                 \
  __RHIP_EXTERN __RHIP_TEXEL __ockl_image_##routine(__RHIP_DESCRIPTOR, __RHIP_UNWRAP signature);  \
  template <class T> __RHIP_DEVICE T name(__rhip::texture_object texture, __RHIP_UNWRAP parameters) { \
    return __rhip::texel<T>::read(__ockl_image_##routine(__VA_ARGS__));                           \
  }                                                                                               \
  template <class T> __RHIP_DEVICE void name(T *out, __rhip::texture_object texture, __RHIP_UNWRAP parameters) { \
    *out = __rhip::texel<T>::read(__ockl_image_##routine(__VA_ARGS__));                           \
  }
#define __RHIP_SAMPLE(name, routine, signature, parameters, ...)                                  \
  __RHIP_TEXTURE(name, routine, (__RHIP_DESCRIPTOR, __RHIP_UNWRAP signature), parameters, __RHIP_SAMPLED(texture), __VA_ARGS__)
#define __RHIP_POINT_2 __rhip::float_2
#define __RHIP_POINT_4 __rhip::float_4

__RHIP_TEXTURE(tex1Dfetch, load_1Db, (int), (int x), __RHIP_IMAGE(texture), x);
__RHIP_SAMPLE(tex1D, sample_1D, (float), (float x), x);
__RHIP_SAMPLE(tex2D, sample_2D, (__RHIP_POINT_2), (float x, float y), (__RHIP_POINT_2{x, y}));
__RHIP_SAMPLE(tex3D, sample_3D, (__RHIP_POINT_4), (float x, float y, float z), (__RHIP_POINT_4{x, y, z, 0}));
__RHIP_SAMPLE(tex1DLayered, sample_1Da, (__RHIP_POINT_2), (float x, int layer), (__RHIP_POINT_2{x, (float)layer}));
__RHIP_SAMPLE(tex2DLayered, sample_2Da, (__RHIP_POINT_4), (float x, float y, int layer), (__RHIP_POINT_4{x, y, (float)layer, 0}));
__RHIP_SAMPLE(texCubemap, sample_CM, (__RHIP_POINT_4), (float x, float y, float z), (__RHIP_POINT_4{x, y, z, 0}));
__RHIP_SAMPLE(texCubemapLayered, sample_CMa, (__RHIP_POINT_4), (float x, float y, float z, int layer),
              (__RHIP_POINT_4{x, y, z, (float)layer}));
__RHIP_SAMPLE(tex1DLod, sample_lod_1D, (float, float), (float x, float level), x, level);
__RHIP_SAMPLE(tex2DLod, sample_lod_2D, (__RHIP_POINT_2, float), (float x, float y, float level), (__RHIP_POINT_2{x, y}), level);
__RHIP_SAMPLE(tex3DLod, sample_lod_3D, (__RHIP_POINT_4, float), (float x, float y, float z, float level),
              (__RHIP_POINT_4{x, y, z, 0}), level);
__RHIP_SAMPLE(tex1DLayeredLod, sample_lod_1Da, (__RHIP_POINT_2, float), (float x, int layer, float level),
              (__RHIP_POINT_2{x, (float)layer}), level);
__RHIP_SAMPLE(tex2DLayeredLod, sample_lod_2Da, (__RHIP_POINT_4, float), (float x, float y, int layer, float level),
              (__RHIP_POINT_4{x, y, (float)layer, 0}), level);
__RHIP_SAMPLE(texCubemapLod, sample_lod_CM, (__RHIP_POINT_4, float), (float x, float y, float z, float level),
              (__RHIP_POINT_4{x, y, z, 0}), level);
__RHIP_SAMPLE(texCubemapLayeredLod, sample_lod_CMa, (__RHIP_POINT_4, float), (float x, float y, float z, int layer, float level),
              (__RHIP_POINT_4{x, y, z, (float)layer}), level);

// dx and dy say how far the coordinates move from one pixel to the next, which chooses the level.
#define __RHIP_SLOPES_2 (__RHIP_POINT_2{dx.x, dx.y}), (__RHIP_POINT_2{dy.x, dy.y})
__RHIP_SAMPLE(tex1DGrad, sample_grad_1D, (float, float, float), (float x, float dx, float dy), x, dx, dy);
__RHIP_SAMPLE(tex2DGrad, sample_grad_2D, (__RHIP_POINT_2, __RHIP_POINT_2, __RHIP_POINT_2),
              (float x, float y, float2 dx, float2 dy), (__RHIP_POINT_2{x, y}), __RHIP_SLOPES_2);
__RHIP_SAMPLE(tex3DGrad, sample_grad_3D, (__RHIP_POINT_4, __RHIP_POINT_4, __RHIP_POINT_4),
              (float x, float y, float z, float4 dx, float4 dy), (__RHIP_POINT_4{x, y, z, 0}),
              (__RHIP_POINT_4{dx.x, dx.y, dx.z, 0}), (__RHIP_POINT_4{dy.x, dy.y, dy.z, 0}));
__RHIP_SAMPLE(tex1DLayeredGrad, sample_grad_1Da, (__RHIP_POINT_2, float, float), (float x, int layer, float dx, float dy),
              (__RHIP_POINT_2{x, (float)layer}), dx, dy);
__RHIP_SAMPLE(tex2DLayeredGrad, sample_grad_2Da, (__RHIP_POINT_4, __RHIP_POINT_2, __RHIP_POINT_2),
              (float x, float y, int layer, float2 dx, float2 dy), (__RHIP_POINT_4{x, y, (float)layer, 0}), __RHIP_SLOPES_2);

// One channel of each of the four texels that a linear filter would blend.
__RHIP_EXTERN __RHIP_TEXEL __ockl_image_gather4r_2D(__RHIP_DESCRIPTOR, __RHIP_DESCRIPTOR, __RHIP_POINT_2);
__RHIP_EXTERN __RHIP_TEXEL __ockl_image_gather4g_2D(__RHIP_DESCRIPTOR, __RHIP_DESCRIPTOR, __RHIP_POINT_2);
__RHIP_EXTERN __RHIP_TEXEL __ockl_image_gather4b_2D(__RHIP_DESCRIPTOR, __RHIP_DESCRIPTOR, __RHIP_POINT_2);
__RHIP_EXTERN __RHIP_TEXEL __ockl_image_gather4a_2D(__RHIP_DESCRIPTOR, __RHIP_DESCRIPTOR, __RHIP_POINT_2);
template <class T> __RHIP_DEVICE T tex2Dgather(__rhip::texture_object texture, float x, float y, int channel = 0) {
  __RHIP_POINT_2 at = {x, y};
  return __rhip::texel<T>::read(channel == 0   ? __ockl_image_gather4r_2D(__RHIP_SAMPLED(texture), at)
                                : channel == 1 ? __ockl_image_gather4g_2D(__RHIP_SAMPLED(texture), at)
                                : channel == 2 ? __ockl_image_gather4b_2D(__RHIP_SAMPLED(texture), at)
                                               : __ockl_image_gather4a_2D(__RHIP_SAMPLED(texture), at));
}
template <class T> __RHIP_DEVICE void tex2Dgather(T *out, __rhip::texture_object texture, float x, float y, int channel = 0) {
  *out = tex2Dgather<T>(texture, x, y, channel);
}

// A surface's x is in bytes. An element is as large as T, which has to match the surface's format.
// The hardware reads zero and drops writes outside a surface, so CUDA's clamping mode stops the kernel.
#ifdef __CUDA__
#define __RHIP_BOUNDARY , cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap
#define __RHIP_ELEMENT_INDEX if (mode == cudaBoundaryModeClamp) __builtin_trap(); x /= (int)sizeof(T)
#else
#define __RHIP_BOUNDARY
#define __RHIP_ELEMENT_INDEX x /= (int)sizeof(T)
#endif
#define __RHIP_SURFACE(name, shape, signature, parameters, ...)                                           \
  __RHIP_EXTERN __RHIP_TEXEL __ockl_image_load_##shape(__RHIP_DESCRIPTOR, __RHIP_UNWRAP signature);       \
  __RHIP_EXTERN void __ockl_image_store_##shape(__RHIP_DESCRIPTOR, __RHIP_UNWRAP signature, __RHIP_TEXEL); \
  template <class T> __RHIP_DEVICE void name##read(T *out, __rhip::surface_object surface, __RHIP_UNWRAP parameters __RHIP_BOUNDARY) { \
    __RHIP_ELEMENT_INDEX;                                                                                 \
    *out = __rhip::texel<T>::read(__ockl_image_load_##shape(__RHIP_IMAGE(surface), __VA_ARGS__));         \
  }                                                                                                       \
  template <class T> __RHIP_DEVICE T name##read(__rhip::surface_object surface, __RHIP_UNWRAP parameters __RHIP_BOUNDARY) { \
    __RHIP_ELEMENT_INDEX;                                                                                 \
    return __rhip::texel<T>::read(__ockl_image_load_##shape(__RHIP_IMAGE(surface), __VA_ARGS__));         \
  }                                                                                                       \
  template <class T> __RHIP_DEVICE void name##write(T value, __rhip::surface_object surface, __RHIP_UNWRAP parameters __RHIP_BOUNDARY) { \
    __RHIP_ELEMENT_INDEX;                                                                                 \
    __ockl_image_store_##shape(__RHIP_IMAGE(surface), __VA_ARGS__, __rhip::texel<T>::write(value)); \
  }
__RHIP_SURFACE(surf1D, 1D, (int), (int x), x);
__RHIP_SURFACE(surf2D, 2D, (__rhip::int_2), (int x, int y), __rhip::int_2{x, y});
__RHIP_SURFACE(surf3D, 3D, (__rhip::int_4), (int x, int y, int z), __rhip::int_4{x, y, z, 0});
__RHIP_SURFACE(surf1DLayered, 1Da, (__rhip::int_2), (int x, int layer), __rhip::int_2{x, layer});
__RHIP_SURFACE(surf2DLayered, 2Da, (__rhip::int_4), (int x, int y, int layer), __rhip::int_4{x, y, layer, 0});
__RHIP_SURFACE(surfCubemap, CM, (__rhip::int_2, int), (int x, int y, int face), __rhip::int_2{x, y}, face);
#ifdef __CUDA__
__RHIP_SURFACE(surfCubemapLayered, CMa, (__rhip::int_4, int), (int x, int y, int layerFace),
               __rhip::int_4{x, y, layerFace / 6, 0}, layerFace % 6);
#else
__RHIP_SURFACE(surfCubemapLayered, CMa, (__rhip::int_4, int), (int x, int y, int face, int layer),
               __rhip::int_4{x, y, layer, 0}, face);
#endif
