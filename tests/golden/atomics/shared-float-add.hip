// A float add in shared memory is one LDS instruction, with the constant part of the address as its offset.
// RUN: %clang -fcuda-is-device --offload-arch=gfx803 -S %s -o - | FileCheck %s
// RUN: %clang -fcuda-is-device --offload-arch=gfx942 -S %s -o - | FileCheck %s
// RUN: %clang -fcuda-is-device --offload-arch=gfx1010 -S %s -o - | FileCheck %s
// RUN: %clang -fcuda-is-device --offload-arch=gfx803 -mllvm -global-isel -S %s -o - | FileCheck %s
// RUN: %clang -fcuda-is-device --offload-arch=gfx942 -mllvm -global-isel -S %s -o - | FileCheck %s
// RUN: %clang -fcuda-is-device --offload-arch=gfx1010 -mllvm -global-isel -S %s -o - | FileCheck %s

// The flag does choose the other selector.
// RUN: %clang -fcuda-is-device --offload-arch=gfx942 -mllvm -global-isel -mllvm -stop-after=irtranslator -S %s -o - \
// RUN:   | grep -c G_ATOMICRMW_FADD | grep -x 3

#include <hip/hip_runtime.h>

// CHECK-LABEL: {{^}}result_used:
// CHECK-NOT: ds_cmp
// CHECK: ds_add_rtn_f32 v{{[0-9]+}}, v{{[0-9]+}}, v{{[0-9]+}} offset:512{{$}}
// CHECK-NOT: ds_cmp
// CHECK: s_endpgm
extern "C" __global__ void result_used(float *data) {
  __shared__ float bins[2048];
  data[threadIdx.x] = atomicAdd(&bins[threadIdx.x + 128], data[threadIdx.x]);
}

// CHECK-LABEL: {{^}}result_unused:
// CHECK-NOT: ds_cmp
// CHECK: ds_add_f32 v{{[0-9]+}}, v{{[0-9]+}} offset:256{{$}}
// CHECK-NOT: ds_cmp
// CHECK: s_endpgm
extern "C" __global__ void result_unused(float *data) {
  __shared__ float bins[2048];
  atomicAdd(&bins[threadIdx.x + 64], data[threadIdx.x]);
  __syncthreads();
  data[threadIdx.x] = bins[threadIdx.x];
}

// CHECK-LABEL: {{^}}through_the_builtin:
// CHECK: ds_add_rtn_f32 v{{[0-9]+}}, v{{[0-9]+}}, v{{[0-9]+}} offset:40{{$}}
extern "C" __global__ void through_the_builtin(float *data) {
  __shared__ float bins[2048];
  auto *bin = (__attribute__((address_space(3))) float *)&bins[threadIdx.x + 10];
  data[threadIdx.x] = __builtin_amdgcn_ds_faddf(bin, data[threadIdx.x], 0, 0, false);
}
