// Synchronising a cooperative launch.
#pragma once
#include <rhipcc/device.h>

#define __RHIP_GRID_IS_VALID __rhip::grid_workspace
#define __RHIP_GRID_SYNC __rhip::sync_grid

namespace __rhip {
// For a cooperative launch, the driver leaves the address of two words in two registers. The second word is a counter.
__RHIP_DEVICE unsigned *grid_workspace() {
  unsigned high, low;
  __asm__("mov.u32 %0, %%envreg1; mov.u32 %1, %%envreg2;" : "=r"(high), "=r"(low));
  return (unsigned *)((unsigned long)high << 32 | low);
}

// The blocks together add 2^31 to the counter, so its top bit flips when the last of them arrives.
__RHIP_DEVICE_ROUTINE void sync_grid() {
  unsigned *workspace = grid_workspace();
  if (!workspace) __trap();
  __syncthreads();
  if ((threadIdx.x | threadIdx.y | threadIdx.z) == 0) {
    unsigned others = gridDim.x * gridDim.y * gridDim.z - 1, before, now;
    unsigned share = (blockIdx.x | blockIdx.y | blockIdx.z) == 0 ? 0x80000000u - others : 1;
    __asm__ volatile("atom.add.release.gpu.u32 %0, [%1], %2;" : "=r"(before) : "l"(workspace + 1), "r"(share) : "memory");
    do __asm__ volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(now) : "l"(workspace + 1) : "memory");
    while ((int)(before ^ now) >= 0);
  }
  __syncthreads();
}
}
