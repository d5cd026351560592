// Sums an array: each wave adds by shuffles, and each block adds its waves' totals to the result.
#include <hip/hip_runtime.h>

template <class T> __device__ T wave_sum(T value) {
  for (int offset = warpSize / 2; offset > 0; offset /= 2) value += __shfl_down(value, offset);
  return value;
}

template <class T, int Threads> __global__ void __launch_bounds__(Threads) sum(T *total, const T *values, int count) {
  __shared__ T partial[Threads / warpSize];
  T own = 0;
  for (int i = blockIdx.x * Threads + threadIdx.x; i < count; i += gridDim.x * Threads) own += values[i];
  own = wave_sum(own);
  if (threadIdx.x % warpSize == 0) partial[threadIdx.x / warpSize] = own;
  __syncthreads();
  if (threadIdx.x == 0) {
    T block = 0;
    for (T part : partial) block += part;
    atomicAdd(total, block);
  }
}

template __global__ void sum<float, 256>(float *, const float *, int);
template __global__ void sum<int, 256>(int *, const int *, int);
