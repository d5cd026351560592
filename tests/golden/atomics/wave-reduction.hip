// When all lanes add to one address, DPP sums the wave in registers and one lane does the atomic.
// RUN: %clang -fcuda-is-device --offload-arch=gfx90a -munsafe-fp-atomics -mllvm -amdgpu-atomic-optimizer-strategy=DPP \
// RUN:   -S %s -o - | FileCheck %s --check-prefixes=CHECK,WAVE64 --implicit-check-not=_atomic_
// RUN: %clang -fcuda-is-device --offload-arch=gfx942 -munsafe-fp-atomics -mllvm -amdgpu-atomic-optimizer-strategy=DPP \
// RUN:   -S %s -o - | FileCheck %s --check-prefixes=CHECK,WAVE64 --implicit-check-not=_atomic_
// RUN: %clang -fcuda-is-device --offload-arch=gfx1100 -munsafe-fp-atomics -mllvm -amdgpu-atomic-optimizer-strategy=DPP \
// RUN:   -S %s -o - | FileCheck %s --check-prefixes=CHECK,WAVE32 --implicit-check-not=_atomic_
// RUN: %clang -fcuda-is-device --offload-arch=gfx1200 -munsafe-fp-atomics -mllvm -amdgpu-atomic-optimizer-strategy=DPP \
// RUN:   -S %s -o - | FileCheck %s --check-prefixes=CHECK,WAVE32 --implicit-check-not=_atomic_

#include <hip/hip_runtime.h>

// CHECK-LABEL: {{^}}one_address:
// CHECK: _dpp {{.*}} row_shr:1
// CHECK: _dpp {{.*}} row_shr:2
// CHECK: _dpp {{.*}} row_shr:4
// CHECK: _dpp {{.*}} row_shr:8
// WAVE64: _dpp {{.*}} row_bcast:15
// WAVE64: _dpp {{.*}} row_bcast:31
// WAVE32: v_permlanex16_b32
// CHECK: s_cbranch_execz
// CHECK: global_atomic_add_f32
// CHECK: v_readfirstlane_b32
// CHECK: s_endpgm
extern "C" __global__ void one_address(float *total, float *data) {
  data[threadIdx.x] = atomicAdd(total, data[threadIdx.x]);
}

// CHECK-LABEL: {{^}}an_address_for_each_lane:
// CHECK-NOT: _dpp
// CHECK: global_atomic_add_f32
// CHECK-NOT: _dpp
// CHECK: s_endpgm
extern "C" __global__ void an_address_for_each_lane(float *totals, float *data) {
  data[threadIdx.x] = atomicAdd(&totals[threadIdx.x], data[threadIdx.x]);
}
