// Texture references: variables that the host binds to memory, which stores a texture object in them.
#pragma once

#define hipTextureType1D 0x01
#define hipTextureType2D 0x02
#define hipTextureType3D 0x03
#define hipTextureTypeCubemap 0x0C
#define hipTextureType1DLayered 0xF1
#define hipTextureType2DLayered 0xF2
#define hipTextureTypeCubemapLayered 0xFC

enum hipChannelFormatKind {
  hipChannelFormatKindSigned, hipChannelFormatKindUnsigned, hipChannelFormatKindFloat, hipChannelFormatKindNone,
};
struct hipChannelFormatDesc {
  int x, y, z, w;
  hipChannelFormatKind f;
};
enum hipArray_Format {
  HIP_AD_FORMAT_UNSIGNED_INT8 = 1, HIP_AD_FORMAT_UNSIGNED_INT16, HIP_AD_FORMAT_UNSIGNED_INT32,
  HIP_AD_FORMAT_SIGNED_INT8 = 8, HIP_AD_FORMAT_SIGNED_INT16, HIP_AD_FORMAT_SIGNED_INT32,
  HIP_AD_FORMAT_HALF = 16, HIP_AD_FORMAT_FLOAT = 32,
};

struct textureReference {
  int normalized;
  hipTextureReadMode readMode;
  hipTextureFilterMode filterMode;
  hipTextureAddressMode addressMode[3];
  hipChannelFormatDesc channelDesc;
  int sRGB;
  unsigned maxAnisotropy;
  hipTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  hipTextureObject_t textureObject;
  int numChannels;
  hipArray_Format format;
};

// The compiler makes each variable of this type a device variable that only the host initialises.
template <class T, int Shape = hipTextureType1D, hipTextureReadMode Mode = hipReadModeElementType>
struct texture : textureReference {
  texture(int = 0, hipTextureFilterMode = hipFilterModePoint, hipTextureAddressMode = hipAddressModeClamp);
  texture(int, hipTextureFilterMode, hipTextureAddressMode, hipChannelFormatDesc);
};

namespace __rhip {
template <class T, hipTextureReadMode> struct fetched { typedef T type; };
template <class T> struct fetched<T, hipReadModeNormalizedFloat> { typedef float type; };
template <class T, unsigned Lanes> struct fetched<HIP_vector_type<T, Lanes>, hipReadModeNormalizedFloat> {
  typedef HIP_vector_type<float, Lanes> type;
};
}

#define __RHIP_FETCHED typename __rhip::fetched<T, Mode>::type
#define __RHIP_BY_REFERENCE(name, shape, Result)                                                   \
  template <class T, hipTextureReadMode Mode, class... Place>                                      \
  __RHIP_DEVICE Result name(const texture<T, hipTextureType##shape, Mode> &bound, Place... place) { \
    return name<Result>(bound.textureObject, place...);                                            \
  }
#define __RHIP_WITH_LEVELS(shape)                          \
  __RHIP_BY_REFERENCE(tex##shape, shape, __RHIP_FETCHED)   \
  __RHIP_BY_REFERENCE(tex##shape##Lod, shape, __RHIP_FETCHED)
#define __RHIP_WITH_GRADIENTS(shape) __RHIP_WITH_LEVELS(shape) __RHIP_BY_REFERENCE(tex##shape##Grad, shape, __RHIP_FETCHED)

namespace __rhip {
template <class T, hipTextureReadMode Mode> using gathered = HIP_vector_type<typename channels<__RHIP_FETCHED>::type, 4>;
}
#define __RHIP_GATHERED __rhip::gathered<T, Mode>

__RHIP_BY_REFERENCE(tex1Dfetch, 1D, __RHIP_FETCHED);
__RHIP_BY_REFERENCE(tex2Dgather, 2D, __RHIP_GATHERED);
__RHIP_WITH_GRADIENTS(1D);
__RHIP_WITH_GRADIENTS(2D);
__RHIP_WITH_GRADIENTS(3D);
__RHIP_WITH_GRADIENTS(1DLayered);
__RHIP_WITH_GRADIENTS(2DLayered);
__RHIP_WITH_LEVELS(Cubemap);
__RHIP_WITH_LEVELS(CubemapLayered);
