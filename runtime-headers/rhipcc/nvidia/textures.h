// Reading textures, and reading and writing surfaces.
#pragma once

// The hardware gives four 32-bit channels, whatever the element type is.
#define __RHIP_CHANNELS(form, type, rest, Channel, constraint, ...)                                  \
  {                                                                                                  \
    Channel c[4];                                                                                    \
    __asm__(form ".v4." type rest                                                                    \
            : "=" constraint(c[0]), "=" constraint(c[1]), "=" constraint(c[2]), "=" constraint(c[3]) \
            : "l"(texture), __VA_ARGS__);                                                            \
    for (unsigned lane = 0; lane < sizeof(T) / sizeof(Element); ++lane) ((Element *)out)[lane] = c[lane]; \
  }
#define __RHIP_READ_TEXEL(form, rest, ...)                                                           \
  {                                                                                                  \
    typedef typename __rhip::channels<T>::type Element;                                              \
    static_assert(sizeof(Element) <= 4, "a channel must be a float or an integer of at most 32 bits"); \
    if constexpr (__is_same(Element, float)) __RHIP_CHANNELS(form, "f32", rest, float, "f", __VA_ARGS__) \
    else if constexpr ((Element)-1 < 0) __RHIP_CHANNELS(form, "s32", rest, int, "r", __VA_ARGS__)    \
    else __RHIP_CHANNELS(form, "u32", rest, unsigned, "r", __VA_ARGS__)                              \
  }
#define __RHIP_TEXTURE(name, form, rest, parameters, ...)                                            \
  template <class T> __RHIP_DEVICE void name(T *out, __rhip::texture_object texture, __RHIP_UNWRAP parameters) \
      __RHIP_READ_TEXEL(form, rest, __VA_ARGS__)                                                     \
  template <class T> __RHIP_DEVICE T name(__rhip::texture_object texture, __RHIP_UNWRAP parameters) { \
    T value, *out = &value;                                                                          \
    __RHIP_READ_TEXEL(form, rest, __VA_ARGS__)                                                       \
    return value;                                                                                    \
  }
__RHIP_TEXTURE(tex1Dfetch, "tex.1d", ".s32 {%0, %1, %2, %3}, [%4, {%5}];",
               (int x), "r"(x));
__RHIP_TEXTURE(tex1D, "tex.1d", ".f32 {%0, %1, %2, %3}, [%4, {%5}];",
               (float x), "f"(x));
__RHIP_TEXTURE(tex1DLod, "tex.level.1d", ".f32 {%0, %1, %2, %3}, [%4, {%5}], %6;",
               (float x, float level), "f"(x), "f"(level));
__RHIP_TEXTURE(tex1DGrad, "tex.grad.1d", ".f32 {%0, %1, %2, %3}, [%4, {%5}], {%6}, {%7};",
               (float x, float dx, float dy), "f"(x), "f"(dx), "f"(dy));
__RHIP_TEXTURE(tex2D, "tex.2d", ".f32 {%0, %1, %2, %3}, [%4, {%5, %6}];",
               (float x, float y), "f"(x), "f"(y));
__RHIP_TEXTURE(tex2DLod, "tex.level.2d", ".f32 {%0, %1, %2, %3}, [%4, {%5, %6}], %7;",
               (float x, float y, float level), "f"(x), "f"(y), "f"(level));
__RHIP_TEXTURE(tex2DGrad, "tex.grad.2d", ".f32 {%0, %1, %2, %3}, [%4, {%5, %6}], {%7, %8}, {%9, %10};",
               (float x, float y, float2 dx, float2 dy), "f"(x), "f"(y), "f"(dx.x), "f"(dx.y), "f"(dy.x), "f"(dy.y));
__RHIP_TEXTURE(tex3D, "tex.3d", ".f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}];",
               (float x, float y, float z), "f"(x), "f"(y), "f"(z));
__RHIP_TEXTURE(tex3DLod, "tex.level.3d", ".f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}], %8;",
               (float x, float y, float z, float level), "f"(x), "f"(y), "f"(z), "f"(level));
__RHIP_TEXTURE(tex3DGrad, "tex.grad.3d", ".f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}], {%8, %9, %10, %10}, {%11, %12, %13, %13};",
               (float x, float y, float z, float4 dx, float4 dy), "f"(x), "f"(y), "f"(z), "f"(dx.x), "f"(dx.y), "f"(dx.z), "f"(dy.x), "f"(dy.y), "f"(dy.z));
__RHIP_TEXTURE(tex1DLayered, "tex.a1d", ".f32 {%0, %1, %2, %3}, [%4, {%5, %6}];",
               (float x, int layer), "r"(layer), "f"(x));
__RHIP_TEXTURE(tex1DLayeredLod, "tex.level.a1d", ".f32 {%0, %1, %2, %3}, [%4, {%5, %6}], %7;",
               (float x, int layer, float level), "r"(layer), "f"(x), "f"(level));
__RHIP_TEXTURE(tex1DLayeredGrad, "tex.grad.a1d", ".f32 {%0, %1, %2, %3}, [%4, {%5, %6}], {%7}, {%8};",
               (float x, int layer, float dx, float dy), "r"(layer), "f"(x), "f"(dx), "f"(dy));
__RHIP_TEXTURE(tex2DLayered, "tex.a2d", ".f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}];",
               (float x, float y, int layer), "r"(layer), "f"(x), "f"(y));
__RHIP_TEXTURE(tex2DLayeredLod, "tex.level.a2d", ".f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}], %8;",
               (float x, float y, int layer, float level), "r"(layer), "f"(x), "f"(y), "f"(level));
__RHIP_TEXTURE(tex2DLayeredGrad, "tex.grad.a2d", ".f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}], {%8, %9}, {%10, %11};",
               (float x, float y, int layer, float2 dx, float2 dy), "r"(layer), "f"(x), "f"(y), "f"(dx.x), "f"(dx.y), "f"(dy.x), "f"(dy.y));
__RHIP_TEXTURE(texCubemap, "tex.cube", ".f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}];",
               (float x, float y, float z), "f"(x), "f"(y), "f"(z));
__RHIP_TEXTURE(texCubemapLod, "tex.level.cube", ".f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}], %8;",
               (float x, float y, float z, float level), "f"(x), "f"(y), "f"(z), "f"(level));
__RHIP_TEXTURE(texCubemapGrad, "tex.grad.cube", ".f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %7}], {%8, %9, %10, %10}, {%11, %12, %13, %13};",
               (float x, float y, float z, float4 dx, float4 dy), "f"(x), "f"(y), "f"(z), "f"(dx.x), "f"(dx.y), "f"(dx.z), "f"(dy.x), "f"(dy.y), "f"(dy.z));
__RHIP_TEXTURE(texCubemapLayered, "tex.acube", ".f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %8}];",
               (float x, float y, float z, int layer), "r"(layer), "f"(x), "f"(y), "f"(z));
__RHIP_TEXTURE(texCubemapLayeredLod, "tex.level.acube", ".f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %8}], %9;",
               (float x, float y, float z, int layer, float level), "r"(layer), "f"(x), "f"(y), "f"(z), "f"(level));
__RHIP_TEXTURE(texCubemapLayeredGrad, "tex.grad.acube", ".f32 {%0, %1, %2, %3}, [%4, {%5, %6, %7, %8}], {%9, %10, %11, %11}, {%12, %13, %14, %14};",
               (float x, float y, float z, int layer, float4 dx, float4 dy), "r"(layer), "f"(x), "f"(y), "f"(z), "f"(dx.x), "f"(dx.y), "f"(dx.z), "f"(dy.x), "f"(dy.y), "f"(dy.z));

#define __RHIP_GATHER(channel) \
  __RHIP_READ_TEXEL("tld4." channel ".2d", ".f32 {%0, %1, %2, %3}, [%4, {%5, %6}];", "f"(x), "f"(y))
template <class T> __RHIP_DEVICE void tex2Dgather(T *out, __rhip::texture_object texture, float x, float y, int channel = 0) {
  if (channel == 1) __RHIP_GATHER("g")
  else if (channel == 2) __RHIP_GATHER("b")
  else if (channel == 3) __RHIP_GATHER("a")
  else __RHIP_GATHER("r")
}
template <class T> __RHIP_DEVICE T tex2Dgather(__rhip::texture_object texture, float x, float y, int channel = 0) {
  T value;
  tex2Dgather(&value, texture, x, y, channel);
  return value;
}

// A surface is addressed in bytes, and an element moves as bits. %4 is the surface, and the coordinates follow it.
#define __RHIP_SURFACE_READ(form, data, place, constraint, ...)                                      \
  __asm__ volatile("suld.b." form " " data ", " place ";"                                            \
                   : "=" constraint(c[0]), "=" constraint(c[1]), "=" constraint(c[2]), "=" constraint(c[3]) \
                   : "l"(surface), __VA_ARGS__ : "memory")
#define __RHIP_SURFACE_WRITE(form, data, place, constraint, ...)                                     \
  __asm__ volatile("sust.b." form " " place ", " data ";"                                            \
                   : : constraint(c[0]), constraint(c[1]), constraint(c[2]), constraint(c[3]), "l"(surface), __VA_ARGS__ \
                   : "memory")
#define __RHIP_IN_MODE(access, form, ...)                                   \
  {                                                                         \
    if (mode == cudaBoundaryModeZero) access(form ".zero", __VA_ARGS__);    \
    else if (mode == cudaBoundaryModeClamp) access(form ".clamp", __VA_ARGS__); \
    else access(form ".trap", __VA_ARGS__);                                 \
  }
#define __RHIP_BY_SIZE(access, shape, place, ...)                                                             \
  if constexpr (sizeof(T) == 1) __RHIP_IN_MODE(access, shape ".b8", "{%0}", place, "h", __VA_ARGS__)          \
  else if constexpr (sizeof(T) == 2) __RHIP_IN_MODE(access, shape ".b16", "{%0}", place, "h", __VA_ARGS__)    \
  else if constexpr (sizeof(T) == 4) __RHIP_IN_MODE(access, shape ".b32", "{%0}", place, "r", __VA_ARGS__)    \
  else if constexpr (sizeof(T) == 8) __RHIP_IN_MODE(access, shape ".v2.b32", "{%0, %1}", place, "r", __VA_ARGS__) \
  else __RHIP_IN_MODE(access, shape ".v4.b32", "{%0, %1, %2, %3}", place, "r", __VA_ARGS__)
#define __RHIP_REGISTERS                                                                               \
  static_assert(sizeof(T) <= 16 && (sizeof(T) & (sizeof(T) - 1)) == 0, "an element has 1, 2, 4, 8 or 16 bytes"); \
  decltype(__rhip::surface_register<sizeof(T)>()) c[4] = {}
namespace __rhip {
template <unsigned Size> __RHIP_DEVICE auto surface_register() {
  if constexpr (Size < 4) return (short)0;
  else return 0;
}
}
#define __RHIP_SURFACE_AT(parameters) \
  __rhip::surface_object surface, __RHIP_UNWRAP parameters, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap
#define __RHIP_SURFACE(name, shape, place, parameters, ...)                                 \
  template <class T> __RHIP_DEVICE void name##read(T *out, __RHIP_SURFACE_AT(parameters)) { \
    __RHIP_REGISTERS;                                                                       \
    __RHIP_BY_SIZE(__RHIP_SURFACE_READ, shape, place, __VA_ARGS__)                          \
    __builtin_memcpy(out, c, sizeof(T));                                                    \
  }                                                                                         \
  template <class T> __RHIP_DEVICE T name##read(__RHIP_SURFACE_AT(parameters)) {            \
    __RHIP_REGISTERS;                                                                       \
    __RHIP_BY_SIZE(__RHIP_SURFACE_READ, shape, place, __VA_ARGS__)                          \
    T value;                                                                                \
    __builtin_memcpy(&value, c, sizeof(T));                                                 \
    return value;                                                                           \
  }                                                                                         \
  template <class T> __RHIP_DEVICE void name##write(T value, __RHIP_SURFACE_AT(parameters)) { \
    __RHIP_REGISTERS;                                                                       \
    __builtin_memcpy(c, &value, sizeof(T));                                                 \
    __RHIP_BY_SIZE(__RHIP_SURFACE_WRITE, shape, place, __VA_ARGS__)                         \
  }
__RHIP_SURFACE(surf1D, "1d", "[%4, {%5}]", (int x), "r"(x));
__RHIP_SURFACE(surf2D, "2d", "[%4, {%5, %6}]", (int x, int y), "r"(x), "r"(y));
__RHIP_SURFACE(surf3D, "3d", "[%4, {%5, %6, %7, %7}]", (int x, int y, int z), "r"(x), "r"(y), "r"(z));
__RHIP_SURFACE(surf1DLayered, "a1d", "[%4, {%5, %6}]", (int x, int layer), "r"(layer), "r"(x));
__RHIP_SURFACE(surf2DLayered, "a2d", "[%4, {%5, %6, %7, %7}]", (int x, int y, int layer), "r"(layer), "r"(x), "r"(y));
// The faces of a cube are layers.
__RHIP_SURFACE(surfCubemap, "a2d", "[%4, {%5, %6, %7, %7}]", (int x, int y, int face), "r"(face), "r"(x), "r"(y));
__RHIP_SURFACE(surfCubemapLayered, "a2d", "[%4, {%5, %6, %7, %7}]", (int x, int y, int face), "r"(face), "r"(x), "r"(y));
