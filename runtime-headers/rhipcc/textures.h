// Texture and surface objects: their types in the language being compiled, and the vendor's functions on them.
#pragma once
#include <vector_types.h>

#ifndef __CUDA__
struct __hip_texture;
struct __hip_surface;
#endif
namespace __rhip {
#ifdef __CUDA__
typedef unsigned long long texture_object;
typedef unsigned long long surface_object;
#else
typedef ::__hip_texture *texture_object;
typedef ::__hip_surface *surface_object;
#endif

// The type of each channel of a number or a vector.
template <class T, bool = kind<T>::number> struct channels { typedef T type; };
template <class T> struct channels<T, false> { typedef decltype(T::x) type; };
}

#if defined(__CUDA__) || defined(__NVPTX__)
typedef __rhip::texture_object cudaTextureObject_t;
typedef __rhip::surface_object cudaSurfaceObject_t;
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureAddressMode { cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder };
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
#endif

#define __RHIP_UNWRAP(...) __VA_ARGS__
#ifdef __NVPTX__
#include <rhipcc/nvidia/textures.h>
#else
#include <rhipcc/amd/textures.h>
#endif
