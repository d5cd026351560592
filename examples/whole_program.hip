// A whole program. rhipcc compiles its device code, and finds from the launches which instances it needs.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <vector>

template <class T, class F> __global__ void transform(T *values, int count, F function) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = function(values[i]);
}

template <class T> bool scale(std::vector<T> &values, T factor) {
  T *device = nullptr;
  size_t bytes = values.size() * sizeof(T);
  if (hipMalloc(&device, bytes) != hipSuccess) return false;
  bool sent = hipMemcpy(device, values.data(), bytes, hipMemcpyHostToDevice) == hipSuccess;
  transform<<<(values.size() + 255) / 256, 256>>>(device, values.size(), [=] __device__(T x) { return x * factor; });
  bool received = hipMemcpy(values.data(), device, bytes, hipMemcpyDeviceToHost) == hipSuccess;
  return hipFree(device) == hipSuccess && sent && received;
}

int main() {
  std::vector<float> reals(1000, 1.5f);
  std::vector<int> counts(1000, 7);
  if (!scale(reals, 2.f) || !scale(counts, 3)) return 1;
  std::printf("%g %d\n", reals[0], counts[0]);
}
