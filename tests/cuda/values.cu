// The CUDA device API gives the documented values. Each kernel takes one block of 64 threads, which is two warps.
#include <assert.h>
#include <cooperative_groups/reduce.h>
#include <cuComplex.h>
#include <cuda/std/array>
#include <cuda/std/complex>
#include <cuda/std/tuple>
#include <cuda_fp4.h>
#include <mma.h>
#include <nv/target>

namespace cg = cooperative_groups;

static_assert(alignof(float2) == 8 && alignof(double4) == 16 && sizeof(char3) == 3 && warpSize == 32, "");

// Keeps a value from being folded.
template <class T> __device__ T opaque(T value) {
  volatile T kept = value;
  return kept;
}

__global__ void warps() {
  int t = threadIdx.x, lane = t % 32, first = t - lane;
  assert(__shfl_sync(~0u, t, 3) == first + 3);
  assert(__shfl_down_sync(0xffffffff, 1.5 * t, 4) == 1.5 * (lane < 28 ? t + 4 : t));
  assert(__shfl_up_sync(~0u, (long long)t << 33, 1, 8) == (long long)(t % 8 ? t - 1 : t) << 33);
  assert((float)__shfl_xor_sync(~0u, __int2half_rn(t), 16) == (t ^ 16));
  assert(__ballot_sync(~0u, t < 36) == (first ? 0xfu : ~0u));
  assert(__all_sync(~0u, t < 36) == !first && __any_sync(~0u, t == 40) == !!first);
  assert(__match_any_sync(~0u, t / 8) == 0xffu << (lane & 24));
  assert(__reduce_add_sync(~0u, t) == 32 * first + 496);
  if (lane % 2) assert(__ballot_sync(0xaaaaaaaa, lane < 4) == 0xa);
}

__global__ void groups() {
  int t = threadIdx.x;
  auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  assert(tile.meta_group_rank() == t / 8 && tile.ballot(t % 8 < 2) == 3);
  assert(cg::reduce(tile, t, cg::plus<int>()) == 8 * (t & ~7) + 28);
  assert(cg::reduce(tile, 1.0f * t, cg::greater<float>()) == (t | 7));
  assert(cg::exclusive_scan(tile, 2) == 2 * (t % 8));
  assert(tile.shfl(make_int3(t, 0, -t), 1).z == -(t & ~7) - 1);
  assert(cg::invoke_one_broadcast(tile, [&](int scale) { return scale * t; }, 2) == 2 * (t & ~7));
  auto odd = cg::binary_partition(tile, t % 2);
  assert(odd.size() == 4 && odd.thread_rank() == t % 8 / 2);
}

__device__ unsigned counters[4];
__global__ void atomics() {
  atomicAdd(&counters[0], 2);
  atomicMax_block(&counters[1], threadIdx.x << 26);
  atomicInc_system(&counters[2], 9);
  atomicSub(&counters[3], 1);
  __syncthreads();
  assert(counters[0] == 128 && counters[1] == 63u << 26 && counters[2] == 4 && counters[3] == -64u);
}

__global__ void numbers() {
  assert(min(opaque(-1), 2u) == 2 && max(opaque(1.5f), 1.0) == 1.5 && __ffs(opaque(0)) - 1 < 0);
  assert(sizeof(rsqrt(4.0f)) == 4 && cuCabsf(make_cuComplex(opaque(3e30f), 4e30f)) < 6e30f);
  assert(__vaddus4(opaque(0xff7f0100), 0x02010101) == 0xff800201 && __vavgs2(opaque(0xfffd0003), 0) == 0xfffe0002);
  assert(__vcmplts4(opaque(0x80017f00), 0) == 0xff000000 && __vabsss2(opaque(0x8000ffff)) == 0x7fff0001);
  assert(__funnelshift_l(opaque(0xa0000000), 1, 36) == 0x1a && __funnelshift_rc(opaque(1), 7, 40) == 7);
  assert(__byte_perm(opaque(0x03020100), 0x07060504, 0x0f41) == 0x00070401);

  __half nan = CUDART_NAN_FP16, one = __half_raw{0x3c00};
  assert((float)one == 1 && !__hne(nan, one) && __hneu(nan, one) && __hisinf(-CUDART_INF_FP16) == -1);
  assert(__hgt2_mask(__floats2half2_rn(opaque(2.f), 0), __half2half2(one)) == 0xffff);
  assert(__bfloat16_as_ushort(__float2bfloat16_ru(opaque(1.001f))) == 0x3f81);
  assert(__bfloat16_as_ushort(__ll2bfloat16_rn(opaque((1ll << 60) + (1ll << 52) + 1))) == 0x5d81);
  assert(__bfloat162short_rz(__nv_bfloat16(opaque(1e9f))) == 32767);

  assert(__nv_fp8_e4m3(opaque(1e9f)).__x == 0x7e && __nv_cvt_float_to_fp8(opaque(1e9f), __NV_NOSAT, __NV_E5M2) == 0x7c);
  for (int code = threadIdx.x; code < 0x7c; code += 64) {
    __nv_fp8_e4m3 narrow;
    __nv_fp8_e5m2 wide;
    narrow.__x = wide.__x = code | 0x80;
    assert(__nv_fp8_e4m3((float)narrow).__x == narrow.__x && __nv_fp8_e5m2((float)wide).__x == wide.__x);
  }
  assert((float)__nv_fp8_e4m3(opaque(17.f)) == 16 && (float)__nv_fp8_e4m3(opaque(448.f)) == 448);

  assert(__nv_fp4x2_e2m1(make_float2(opaque(2.5f), -100)).__x == 0xf4 && (float)__nv_fp4_e2m1(opaque(0.74f)) == 0.5f);
  assert(__nv_cvt_float_to_fp6(opaque(-0.3f), __NV_E2M3, cudaRoundZero) == 0x22 && (float)__nv_fp6_e3m2(opaque(27)) == 28);
  assert(__nv_fp8_e8m0(opaque((1 << 24) + 1)).__x == 152 && __nv_cvt_float_to_e8m0(opaque(-7.f), __NV_NOSAT, cudaRoundZero) == 129);
  assert(__ffma2_rn(make_float2(opaque(2), 3), make_float2(4, 5), make_float2(1, 1)).y == 16 && __nv_bswap16(opaque(0x102)) == 0x201);

  assert(((float4)__nv_fp8x4_e4m3(make_float4(1, 2, opaque(3), 4))).z == 3);

  int chosen = 0;
  NV_IF_TARGET(NV_IS_DEVICE, (chosen += 1, chosen += 2;));
  NV_IF_ELSE_TARGET(NV_IS_HOST, (no such code;), chosen += 4;)
  NV_DISPATCH_TARGET(NV_IS_HOST, (chosen = 0;), NV_PROVIDES_SM_70, (chosen += 8;), NV_ANY_TARGET, (chosen = 0;))
  NV_DISPATCH_TARGET(NV_PROVIDES_SM_120, (chosen = 0;))
  assert(chosen == 15);
}

// The host lays these out as libcu++ does.
__global__ void library() {
  using namespace cuda::std;
  complex<float> z(opaque(3), 4);
  static_assert(alignof(complex<float>) == 8 && is_same_v<decltype(conj(2.f * z / z)), complex<float>>);
  assert(cuda::std::abs(z) == 5 && z * conj(z) == 25.f);

  array<int, 3> elided = {1, opaque(2), 3}, braced = {{1, 2, 3}};
  auto [one, two, three] = elided;
  assert(elided == braced && get<2>(braced) == three && two == 2);

  tuple<char, double, short> values('a', opaque(1.5), 7), other = make_tuple('b', 1, 2);
  assert(sizeof values == 24 && *(char *)&values == 'a' && values < other);
  auto [letter, real, number] = values;
  tie(letter, ignore, number) = other;
  other = values;
  assert(letter == 'b' && real == 1.5 && number == 2 && get<2>(other) == 7);
}
