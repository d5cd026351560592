// Texture and surface objects.
#pragma once
#include <hip/driver_types.h>
#include <rhipcc/textures.h>

typedef __rhip::texture_object hipTextureObject_t;
typedef __rhip::surface_object hipSurfaceObject_t;

enum hipTextureReadMode { hipReadModeElementType, hipReadModeNormalizedFloat };
enum hipTextureFilterMode { hipFilterModePoint, hipFilterModeLinear };
enum hipTextureAddressMode { hipAddressModeWrap, hipAddressModeClamp, hipAddressModeMirror, hipAddressModeBorder };
enum hipSurfaceBoundaryMode { hipBoundaryModeZero, hipBoundaryModeTrap, hipBoundaryModeClamp };

#if !defined(__CUDA__) && !defined(__NVPTX__)
#include <rhipcc/hip/texture_references.h>
#endif
