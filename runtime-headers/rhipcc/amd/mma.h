// nvcuda::wmma through shuffles: right on every AMD GPU, but without its matrix instructions.
// A lane holds one row of A, one column of B, and every (32 / N)th element of that column of the result.
#pragma once

namespace __rhip {
template <class Use, int M, int N, int K, class T> struct share {
  static_assert(32 % M == 0 && 32 % N == 0 && M * N >= 32, "wmma has no fragment of this shape");
  static_assert(stored_as<T>::packed == 1, "wmma's elements of fewer than 8 bits need an NVIDIA GPU");
  static constexpr int count = __is_same(Use, nvcuda::wmma::accumulator) ? M * N / 32 : K;
};
}

#define __RHIP_RESULT_ROW(i) (__RHIP_WARP_LANE / N + 32 / N * i)
#define __RHIP_RESULT_AT(i) \
  (layout == mem_row_major ? __RHIP_RESULT_ROW(i) * stride + __RHIP_WARP_LANE % N : __RHIP_WARP_LANE % N * stride + __RHIP_RESULT_ROW(i))

namespace nvcuda {
namespace wmma {
template <class Use, int M, int N, int K, class T, class Layout>
__RHIP_DEVICE void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &part, const typename __rhip::stored_as<T>::type *from,
                                    unsigned stride) {
  constexpr bool is_a = __is_same(Use, matrix_a);
  unsigned line = __RHIP_WARP_LANE % (is_a ? M : N);
  for (int k = 0; k < K; ++k) part.x[k] = from[is_a == __RHIP_IS_COLUMN_MAJOR ? k * stride + line : line * stride + k];
}
template <int M, int N, int K, class T>
__RHIP_DEVICE void load_matrix_sync(fragment<accumulator, M, N, K, T> &part, const T *from, unsigned stride, layout_t layout) {
  for (int i = 0; i < M * N / 32; ++i) part.x[i] = from[__RHIP_RESULT_AT(i)];
}
template <int M, int N, int K, class T>
__RHIP_DEVICE void store_matrix_sync(T *to, const fragment<accumulator, M, N, K, T> &part, unsigned stride, layout_t layout) {
  for (int i = 0; i < M * N / 32; ++i) to[__RHIP_RESULT_AT(i)] = part.x[i];
}
template <int M, int N, int K, class D, class T, class LayoutA, class LayoutB, class C>
__RHIP_DEVICE void mma_sync(fragment<accumulator, M, N, K, D> &d, const fragment<matrix_a, M, N, K, T, LayoutA> &a,
                            const fragment<matrix_b, M, N, K, T, LayoutB> &b, const fragment<accumulator, M, N, K, C> &c,
                            bool saturate = false) {
  typedef typename std::conditional<__is_same(D, int) || __is_same(D, double), D, float>::type Product;
  typedef typename std::conditional<__is_same(D, int), long, Product>::type Sum;
  for (int i = 0; i < M * N / 32; ++i) {
    Sum sum = (Product)c.x[i];
    for (int k = 0; k < K; ++k) sum += __shfl_sync(~0u, (Product)a.x[k], __RHIP_RESULT_ROW(i)) * (Product)b.x[k];
    if constexpr (__is_same(D, int)) sum = saturate ? min(max(sum, -2147483648L), 2147483647L) : sum;
    d.x[i] = (D)sum;
  }
}
}
}
