// nvcuda::wmma agrees with a plain product. The kernel takes one block of 64 threads; each warp has its own result.
#include <assert.h>
#include <mma.h>

using namespace nvcuda::wmma;

template <int M, int N, class T, class Sum> __device__ void multiply() {
  __shared__ __align__(32) T a[M * 16], b[16 * N];
  __shared__ __align__(32) Sum c[2][M * N];
  for (int i = threadIdx.x; i < M * 16; i += 64) a[i] = (T)(i % 7 - 3);
  for (int i = threadIdx.x; i < N * 16; i += 64) b[i] = (T)(i % 5 - 2);
  __syncthreads();
  int warp = threadIdx.x / 32;
  fragment<matrix_a, M, N, 16, T, row_major> left;
  fragment<matrix_b, M, N, 16, T, col_major> right;
  fragment<accumulator, M, N, 16, Sum> sum;
  fill_fragment(sum, warp);
  load_matrix_sync(left, a, 16);
  load_matrix_sync(right, b, 16);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(c[warp], sum, N, mem_row_major);
  __syncthreads();
  for (int i = threadIdx.x % 32; i < M * N; i += 32) {
    int wanted = warp;
    for (int k = 0; k < 16; ++k) wanted += (int)a[i / N * 16 + k] * (int)b[i % N * 16 + k];
    assert(c[warp][i] == wanted);
  }
}

__global__ void matrices() {
  multiply<16, 16, half, float>();
  multiply<32, 8, signed char, int>();
}
