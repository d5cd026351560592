// Descriptions of device memory.
#pragma once
#include <hip/hip_common.h>
#include <stddef.h>

typedef void *hipDeviceptr_t;
typedef struct hipArray *hipArray_t;

struct hipPitchedPtr {
  void *ptr;
  size_t pitch, xsize, ysize;
};
struct hipExtent {
  size_t width, height, depth;
};
struct hipPos {
  size_t x, y, z;
};
hipPitchedPtr make_hipPitchedPtr(void *, size_t, size_t, size_t);
hipExtent make_hipExtent(size_t, size_t, size_t);
hipPos make_hipPos(size_t, size_t, size_t);

enum hipMemcpyKind {
  hipMemcpyHostToHost = 0,
  hipMemcpyHostToDevice = 1,
  hipMemcpyDeviceToHost = 2,
  hipMemcpyDeviceToDevice = 3,
  hipMemcpyDefault = 4,
};
