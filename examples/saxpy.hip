// y = a * x + y, as a whole HIP program. rhipcc compiles the kernel and skips the host code:
//
//   rhipcc -fcuda-is-device --offload-arch=gfx942 examples/saxpy.hip -o saxpy.hsaco

#include <hip/hip_runtime.h>

#include <cstdio>
#include <vector>

extern "C" __global__ void saxpy(int n, float a, const float *__restrict__ x, float *__restrict__ y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    y[i] = a * x[i] + y[i];
  }
}

int main() {
  constexpr int n = 1 << 20;
  constexpr int block = 256;
  constexpr size_t bytes = n * sizeof(float);
  std::vector<float> x(n, 1.0f), y(n, 2.0f);

  float *device_x, *device_y;
  if (hipMalloc(&device_x, bytes) != hipSuccess || hipMalloc(&device_y, bytes) != hipSuccess ||
      hipMemcpy(device_x, x.data(), bytes, hipMemcpyHostToDevice) != hipSuccess ||
      hipMemcpy(device_y, y.data(), bytes, hipMemcpyHostToDevice) != hipSuccess) {
    std::fputs("cannot copy the vectors to the GPU\n", stderr);
    return 1;
  }
  saxpy<<<(n + block - 1) / block, block>>>(n, 3.0f, device_x, device_y);
  if (hipMemcpy(y.data(), device_y, bytes, hipMemcpyDeviceToHost) != hipSuccess) {
    std::fputs("the kernel failed\n", stderr);
    return 1;
  }
  std::printf("y[0] = %g\n", y[0]);
}
