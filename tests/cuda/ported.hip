// HIP source for an NVIDIA GPU.
#include <hip/hip_bf16.h>
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

__global__ void __launch_bounds__(128, 2) ported(float4 *v, half *h, __hip_bfloat16 *b, hipTextureObject_t texture) {
  v[0] = 2.f * v[1] + tex1D<float4>(texture, sqrtf(v[2].x));
  atomicMax(&v[3].x, __shfl_down(v[4].y, 1) + __popcll(__ballot(v[5].z > 0)));
  unsafeAtomicAdd(&v[6].x, cooperative_groups::tiled_partition<4>(cooperative_groups::this_thread_block()).shfl(1.f, 2));
  h[0] = hsin(__shfl_xor(h[1], 1));
  b[0] = b[1] * b[2];
}
