// The parts of the CUDA device API that need a GPU's own hardware or driver, and so are only compiled.
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda_bf16.h>
#include <cuda_pipeline.h>
#include <math_constants.h>
#include <mma.h>

__global__ void images(cudaTextureObject_t texture, cudaSurfaceObject_t surface, float4 *out) {
  out[0] = tex2D<float4>(texture, 0.5f, 1.5f);
  out[1].x = tex1Dfetch<int>(texture, 3) + tex3DLod<uchar2>(texture, 1, 2, 3, 4).y + tex2DLayered<float>(texture, 1, 2, 3);
  surf2Dwrite(out[2], surface, 16, 1);
  surf3Dwrite(surf1Dread<short>(surface, 2, cudaBoundaryModeZero), surface, 2, 3, 4);
#ifdef __NVPTX__
  out[3] = tex2Dgather<float4>(texture, 1, 2, 3);
  out[4] = texCubemapLayeredGrad<float4>(texture, 1, 2, 3, 4, out[5], out[6]);
#endif
}

__global__ void memory(float4 *wide, half2 *halves, nv_bfloat16 *brains, double *reals, char *bytes) {
  __shared__ float4 staged[32];
  __pipeline_memcpy_async(&staged[threadIdx.x], wide, 16);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __stcs(wide, __ldg(wide + 1));
  __stcg(wide + 2, __ldcv(wide + 3));
  __stwt(bytes, __ldcg(bytes + 1));
  atomicAdd(halves, h2exp(__hfma2_relu(__ldg(halves + 1), halves[2], __hmax2(halves[3], h2floor(halves[4])))));
  atomicAdd(brains, hsqrt(__hmul_rn(__ldca(brains + 1), brains[2])));
  atomicAdd_system(reals, staged[0].x);
  atomicMin_block((unsigned long long *)reals, clock64());
  atomicCAS((unsigned short *)bytes, 1, 2);
  cooperative_groups::this_grid().sync();
  free(malloc(__dp4a(bytes[0], bytes[1], __vimax3_s32_relu(1, bytes[2], 3))));
  printf("%d %f %s\n", __mul24(bytes[0], 3), reals[1], "text");
}

#ifdef __NVPTX__
using namespace nvcuda::wmma;
template <int K, class T> __device__ void packed(const void *factors, int *sums) {
  fragment<matrix_a, 8, 8, K, T, row_major> a;
  fragment<matrix_b, 8, 8, K, T, col_major> b;
  fragment<accumulator, 8, 8, K, int> c;
  fill_fragment(a, 1);
  load_matrix_sync(b, factors, K);
  fill_fragment(c, 0);
  if constexpr (K == 128) bmma_sync(c, a, b, c);
  else mma_sync(c, a, b, c);
  store_matrix_sync(sums, c, 8, mem_row_major);
}
__global__ void bits(const void *factors, int *sums) {
  packed<32, experimental::precision::s4>(factors, sums);
  packed<128, experimental::precision::b1>(factors, sums + 64);
}
#endif

#if __CUDA_ARCH__ >= 900
__global__ void __cluster_dims__(2) clusters(int4 *wide, const __grid_constant__ int4 limits) {
  __shared__ int4 staged[8];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  auto cluster = cooperative_groups::this_cluster();
  init(&barrier, 1);
  cuda::device::memcpy_async_tx(staged, wide, cuda::aligned_size_t<16>(sizeof staged), barrier);
  barrier.wait(cuda::device::barrier_arrive_tx(barrier, 1, sizeof staged));
  cluster.sync();
  wide[1] = atomicCAS(wide, *cluster.map_shared_rank(staged, 1), atomicExch_system(wide + 2, limits));
  wide->x = cluster.thread_rank() + cooperative_groups::this_grid().cluster_rank() + __isGridConstant(&limits);
  __prof_trigger(1);
}
#endif

template <class T> __device__ T math(T x, T y) {
  T s, c;
  int n;
  sincos(x, &s, &c);
  return s + c + pow(x, y) + exp10(x) + lgamma(x) + atan2(x, y) + normcdf(x) + rcbrt(x) + frexp(x, &n) + ldexp(y, n) +
         remquo(x, y, &n) + modf(x, &s) + round(x) + lrint(y) + ilogb(x) + sqrt(x) + fmod(x, y);
}
__global__ void maths(float *f, double *d) {
  f[0] = math(f[0], f[1]) + __fadd_rd(f[2], CUDART_PI_F) + __powf(f[3], f[4]) + __float2int_ru(f[5]) + __frsqrt_rn(f[6]);
  d[0] = math(d[0], d[1]) + __ddiv_rz(d[2], d[3]) + __ull2double_rd(d[4]);
}
