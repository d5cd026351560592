// The optimiser hoists 48 addresses of two words each out of the loop. -fremat puts them back beside their loads, and the
// kernel still computes the same.
// RUN: %clang -fcuda-is-device --offload-arch=gfx942 -S -emit-llvm %s -o %t.plain.ll
// RUN: %clang -fcuda-is-device --offload-arch=gfx942 -S -emit-llvm -fremat %s -o %t.remat.ll
// RUN: not grep cloned_ %t.plain.ll
// RUN: FileCheck %s < %t.remat.ll
// RUN: for kind in plain remat; do \
// RUN:   rhipcc run --offload-arch=gfx942 %t.$kind.ll --kernel crowded --grid 1 --block 8 \
// RUN:     --arg out:$kind.npy:512:uint32 --arg 8 --arg 5 || exit; \
// RUN: done
// RUN: cmp plain.npy remat.npy

#include <hip/hip_runtime.h>

// CHECK-LABEL: @crowded(
// CHECK: phi
// CHECK: [[ADDRESS:%cloned_.*]] = {{getelementptr|addrspacecast}}
// CHECK-NEXT: load volatile i32, {{.*}} [[ADDRESS]]
extern "C" __global__ void crowded(volatile unsigned *cells, unsigned stride, int rounds) {
  unsigned state = threadIdx.x + 1;
#pragma nounroll
  for (int round = 0; round < rounds; round++) {
#pragma unroll
    for (unsigned row = 0; row < 48; row++)
      cells[row * stride + threadIdx.x] = state = state * 31 + cells[row * stride + threadIdx.x] + row;
  }
}

// CHECK-LABEL: @roomy(
// CHECK-NOT: cloned_
extern "C" __global__ void roomy(volatile unsigned *cells, int rounds) {
  for (int round = 0; round < rounds; round++)
    cells[threadIdx.x] = round;
}
