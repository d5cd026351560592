// The size of a grid or a block.
#pragma once
#include <rhipcc/base.h>

struct dim3 {
  unsigned x, y, z;
  __RHIP_MEMBER constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
#ifdef __CUDA__
  __RHIP_MEMBER constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __RHIP_MEMBER constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
};
