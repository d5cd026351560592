// Numbers each block's part of an array backwards, through shared memory. It has a race unless FIXED is defined:
// docs/running.md shows how to find it.
#include <hip/hip_runtime.h>

__global__ void reverse(int *values) {
  __shared__ int tile[256];
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = index;
#ifdef FIXED
  __syncthreads();
#endif
  values[index] = tile[blockDim.x - 1 - threadIdx.x];
}
