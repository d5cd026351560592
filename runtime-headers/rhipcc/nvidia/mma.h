// nvcuda::wmma on the tensor cores. The builtins take a fragment as an array of Word.
#pragma once

namespace __rhip {
// A factor of halves has room for the largest shape.
template <class Use, int M, int N, int K, class T> struct share {
  static constexpr int count = __is_same(Use, nvcuda::wmma::accumulator) ? M * N / 32
                               : __is_same(T, __half)                    ? 16
                               : (__is_same(Use, nvcuda::wmma::matrix_a) ? M : N) * K / 32;
};
}

// Words and elements alias, so a fragment is copied to and from an array.
#define __RHIP_WORDS(Word, words, part) \
  Word words[sizeof part.x / sizeof(Word)]; \
  __builtin_memcpy(words, part.x, sizeof words)
#define __RHIP_WRITING(Word, part, call) \
  Word out[sizeof part.x / sizeof(Word)]; \
  call;                                  \
  __builtin_memcpy(part.x, out, sizeof out)

#define __RHIP_FACTOR(Use, M, N, K, T, Word, load)                                                          \
  template <class Layout>                                                                                   \
  __RHIP_DEVICE void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &part, const __rhip::stored_as<T>::type *from, \
                                      unsigned stride) {                                                    \
    __RHIP_WRITING(Word, part, load(out, (const Word *)from, stride, __RHIP_IS_COLUMN_MAJOR));              \
  }
#define __RHIP_FACTORS(M, N, K, T, Word, load_a, load_b) \
  __RHIP_FACTOR(matrix_a, M, N, K, T, Word, load_a) __RHIP_FACTOR(matrix_b, M, N, K, T, Word, load_b)
// Elements of less than a byte come only in rows of A and columns of B.
#define __RHIP_PACKED_FACTOR(Use, K, T, Layout, is_column_major, load)                                                   \
  __RHIP_DEVICE void load_matrix_sync(fragment<Use, 8, 8, K, experimental::precision::T, Layout> &part, const void *from, unsigned stride) { \
    load((int *)part.x, (const int *)from, stride, is_column_major);                                                     \
  }
#define __RHIP_PACKED_FACTORS(K, T, load_a, load_b) \
  __RHIP_PACKED_FACTOR(matrix_a, K, T, row_major, 0, load_a) __RHIP_PACKED_FACTOR(matrix_b, K, T, col_major, 1, load_b)

#define __RHIP_IN_LAYOUT(builtin, to, from) (layout == mem_row_major ? builtin(to, from, stride, 0) : builtin(to, from, stride, 1))
#define __RHIP_SUMS(M, N, K, T, Word, load, store)                                                                    \
  __RHIP_DEVICE void load_matrix_sync(fragment<accumulator, M, N, K, T> &part, const T *from, unsigned stride, layout_t layout) { \
    __RHIP_WRITING(Word, part, __RHIP_IN_LAYOUT(load, out, (const Word *)from));                                      \
  }                                                                                                                   \
  __RHIP_DEVICE void store_matrix_sync(T *to, const fragment<accumulator, M, N, K, T> &part, unsigned stride, layout_t layout) { \
    __RHIP_WORDS(Word, words, part);                                                                                  \
    __RHIP_IN_LAYOUT(store, (Word *)to, words);                                                                       \
  }

// Only the integer instructions can saturate.
#define __RHIP_PRODUCT(M, N, K, D, T, C, WordD, Word, WordC, multiply, saturating)                                    \
  template <class LayoutA, class LayoutB>                                                                             \
  __RHIP_DEVICE void mma_sync(fragment<accumulator, M, N, K, D> &d, const fragment<matrix_a, M, N, K, T, LayoutA> &a, \
                              const fragment<matrix_b, M, N, K, T, LayoutB> &b, const fragment<accumulator, M, N, K, C> &c, \
                              bool saturate = false) {                                                                \
    constexpr int layouts = 2 * __is_same(LayoutA, col_major) + __is_same(LayoutB, col_major);                        \
    __RHIP_WORDS(Word, x, a);                                                                                         \
    __RHIP_WORDS(Word, y, b);                                                                                         \
    __RHIP_WORDS(WordC, z, c);                                                                                        \
    __RHIP_WRITING(WordD, d, saturate ? multiply(out, x, y, z, layouts, saturating) : multiply(out, x, y, z, layouts, 0)); \
  }

namespace nvcuda {
namespace wmma {
__RHIP_FACTORS(16, 16, 16, __half, int, __hmma_m16n16k16_ld_a, __hmma_m16n16k16_ld_b);
__RHIP_FACTORS(16, 16, 16, __nv_bfloat16, int, __mma_bf16_m16n16k16_ld_a, __mma_bf16_m16n16k16_ld_b);
__RHIP_FACTORS(16, 16, 16, signed char, int, __imma_m16n16k16_ld_a_s8, __imma_m16n16k16_ld_b_s8);
__RHIP_FACTORS(16, 16, 16, unsigned char, int, __imma_m16n16k16_ld_a_u8, __imma_m16n16k16_ld_b_u8);
__RHIP_SUMS(16, 16, 16, __half, int, __hmma_m16n16k16_ld_c_f16, __hmma_m16n16k16_st_c_f16);
__RHIP_SUMS(16, 16, 16, float, float, __hmma_m16n16k16_ld_c_f32, __hmma_m16n16k16_st_c_f32);
__RHIP_SUMS(16, 16, 16, int, int, __imma_m16n16k16_ld_c, __imma_m16n16k16_st_c_i32);
__RHIP_PRODUCT(16, 16, 16, __half, __half, __half, int, int, int, __hmma_m16n16k16_mma_f16f16, 0);
__RHIP_PRODUCT(16, 16, 16, __half, __half, float, int, int, float, __hmma_m16n16k16_mma_f16f32, 0);
__RHIP_PRODUCT(16, 16, 16, float, __half, __half, float, int, int, __hmma_m16n16k16_mma_f32f16, 0);
__RHIP_PRODUCT(16, 16, 16, float, __half, float, float, int, float, __hmma_m16n16k16_mma_f32f32, 0);
__RHIP_PRODUCT(16, 16, 16, float, __nv_bfloat16, float, float, int, float, __mma_bf16_m16n16k16_mma_f32, 0);
__RHIP_PRODUCT(16, 16, 16, int, signed char, int, int, int, int, __imma_m16n16k16_mma_s8, 1);
__RHIP_PRODUCT(16, 16, 16, int, unsigned char, int, int, int, int, __imma_m16n16k16_mma_u8, 1);

__RHIP_FACTORS(32, 8, 16, __half, int, __hmma_m32n8k16_ld_a, __hmma_m32n8k16_ld_b);
__RHIP_FACTORS(32, 8, 16, __nv_bfloat16, int, __mma_bf16_m32n8k16_ld_a, __mma_bf16_m32n8k16_ld_b);
__RHIP_FACTORS(32, 8, 16, signed char, int, __imma_m32n8k16_ld_a_s8, __imma_m32n8k16_ld_b_s8);
__RHIP_FACTORS(32, 8, 16, unsigned char, int, __imma_m32n8k16_ld_a_u8, __imma_m32n8k16_ld_b_u8);
__RHIP_SUMS(32, 8, 16, __half, int, __hmma_m32n8k16_ld_c_f16, __hmma_m32n8k16_st_c_f16);
__RHIP_SUMS(32, 8, 16, float, float, __hmma_m32n8k16_ld_c_f32, __hmma_m32n8k16_st_c_f32);
__RHIP_SUMS(32, 8, 16, int, int, __imma_m32n8k16_ld_c, __imma_m32n8k16_st_c_i32);
__RHIP_PRODUCT(32, 8, 16, __half, __half, __half, int, int, int, __hmma_m32n8k16_mma_f16f16, 0);
__RHIP_PRODUCT(32, 8, 16, __half, __half, float, int, int, float, __hmma_m32n8k16_mma_f16f32, 0);
__RHIP_PRODUCT(32, 8, 16, float, __half, __half, float, int, int, __hmma_m32n8k16_mma_f32f16, 0);
__RHIP_PRODUCT(32, 8, 16, float, __half, float, float, int, float, __hmma_m32n8k16_mma_f32f32, 0);
__RHIP_PRODUCT(32, 8, 16, float, __nv_bfloat16, float, float, int, float, __mma_bf16_m32n8k16_mma_f32, 0);
__RHIP_PRODUCT(32, 8, 16, int, signed char, int, int, int, int, __imma_m32n8k16_mma_s8, 1);
__RHIP_PRODUCT(32, 8, 16, int, unsigned char, int, int, int, int, __imma_m32n8k16_mma_u8, 1);

__RHIP_FACTORS(8, 32, 16, __half, int, __hmma_m8n32k16_ld_a, __hmma_m8n32k16_ld_b);
__RHIP_FACTORS(8, 32, 16, __nv_bfloat16, int, __mma_bf16_m8n32k16_ld_a, __mma_bf16_m8n32k16_ld_b);
__RHIP_FACTORS(8, 32, 16, signed char, int, __imma_m8n32k16_ld_a_s8, __imma_m8n32k16_ld_b_s8);
__RHIP_FACTORS(8, 32, 16, unsigned char, int, __imma_m8n32k16_ld_a_u8, __imma_m8n32k16_ld_b_u8);
__RHIP_SUMS(8, 32, 16, __half, int, __hmma_m8n32k16_ld_c_f16, __hmma_m8n32k16_st_c_f16);
__RHIP_SUMS(8, 32, 16, float, float, __hmma_m8n32k16_ld_c_f32, __hmma_m8n32k16_st_c_f32);
__RHIP_SUMS(8, 32, 16, int, int, __imma_m8n32k16_ld_c, __imma_m8n32k16_st_c_i32);
__RHIP_PRODUCT(8, 32, 16, __half, __half, __half, int, int, int, __hmma_m8n32k16_mma_f16f16, 0);
__RHIP_PRODUCT(8, 32, 16, __half, __half, float, int, int, float, __hmma_m8n32k16_mma_f16f32, 0);
__RHIP_PRODUCT(8, 32, 16, float, __half, __half, float, int, int, __hmma_m8n32k16_mma_f32f16, 0);
__RHIP_PRODUCT(8, 32, 16, float, __half, float, float, int, float, __hmma_m8n32k16_mma_f32f32, 0);
__RHIP_PRODUCT(8, 32, 16, float, __nv_bfloat16, float, float, int, float, __mma_bf16_m8n32k16_mma_f32, 0);
__RHIP_PRODUCT(8, 32, 16, int, signed char, int, int, int, int, __imma_m8n32k16_mma_s8, 1);
__RHIP_PRODUCT(8, 32, 16, int, unsigned char, int, int, int, int, __imma_m8n32k16_mma_u8, 1);

__RHIP_FACTORS(16, 16, 8, precision::tf32, int, __mma_tf32_m16n16k8_ld_a, __mma_tf32_m16n16k8_ld_b);
__RHIP_SUMS(16, 16, 8, float, float, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32);
__RHIP_PRODUCT(16, 16, 8, float, precision::tf32, float, float, int, float, __mma_tf32_m16n16k8_mma_f32, 0);

__RHIP_FACTORS(8, 8, 4, double, double, __dmma_m8n8k4_ld_a, __dmma_m8n8k4_ld_b);
__RHIP_SUMS(8, 8, 4, double, double, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64);
__RHIP_PRODUCT(8, 8, 4, double, double, double, double, double, double, __dmma_m8n8k4_mma_f64, 0);

__RHIP_PACKED_FACTORS(32, s4, __imma_m8n8k32_ld_a_s4, __imma_m8n8k32_ld_b_s4);
__RHIP_PACKED_FACTORS(32, u4, __imma_m8n8k32_ld_a_u4, __imma_m8n8k32_ld_b_u4);
__RHIP_SUMS(8, 8, 32, int, int, __imma_m8n8k32_ld_c, __imma_m8n8k32_st_c_i32);
__RHIP_PRODUCT(8, 8, 32, int, experimental::precision::s4, int, int, int, int, __imma_m8n8k32_mma_s4, 1);
__RHIP_PRODUCT(8, 8, 32, int, experimental::precision::u4, int, int, int, int, __imma_m8n8k32_mma_u4, 1);

__RHIP_PACKED_FACTORS(128, b1, __bmma_m8n8k128_ld_a_b1, __bmma_m8n8k128_ld_b_b1);
__RHIP_SUMS(8, 8, 128, int, int, __bmma_m8n8k128_ld_c, __bmma_m8n8k128_st_c_i32);
__RHIP_DEVICE void bmma_sync(fragment<accumulator, 8, 8, 128, int> &d,
                             const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major> &a,
                             const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major> &b,
                             const fragment<accumulator, 8, 8, 128, int> &c, experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                             experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  if (operation == experimental::bmmaBitOpXOR) return __bmma_m8n8k128_mma_xor_popc_b1(d.x, (const int *)a.x, (const int *)b.x, c.x, 1);
#if __CUDA_ARCH__ >= 800
  __bmma_m8n8k128_mma_and_popc_b1(d.x, (const int *)a.x, (const int *)b.x, c.x, 1);
#else
  __builtin_trap();
#endif
}
}
}
