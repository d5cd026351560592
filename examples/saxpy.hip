// y = a * x + y, with one thread for each element.
//
//   rhipcc -fcuda-is-device --offload-arch=gfx942 examples/saxpy.hip -o saxpy.hsaco
//
// A host program loads saxpy.hsaco with hipModuleLoad, finds "saxpy" with hipModuleGetFunction and starts it with
// hipModuleLaunchKernel.

#include <hip/hip_runtime.h>

extern "C" __global__ void saxpy(int n, float a, const float *__restrict__ x, float *__restrict__ y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    y[i] = a * x[i] + y[i];
  }
}
