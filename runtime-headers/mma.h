// nvcuda::wmma: a warp multiplies small matrices whose elements are spread over its lanes.
#pragma once
#include <cuda_bf16.h>

namespace nvcuda {
namespace wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}
namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}
}
}

namespace __rhip {
// The type that holds elements, and how many are in one.
template <class T, int Packed = 1> struct storage { typedef T type; static constexpr int packed = Packed; };
template <class T> struct stored_as : storage<T> {};
template <> struct stored_as<nvcuda::wmma::precision::tf32> : storage<float> {};
template <> struct stored_as<nvcuda::wmma::experimental::precision::u4> : storage<unsigned, 8> {};
template <> struct stored_as<nvcuda::wmma::experimental::precision::s4> : storage<int, 8> {};
template <> struct stored_as<nvcuda::wmma::experimental::precision::b1> : storage<unsigned, 32> {};
// How many elements each lane holds.
template <class Use, int M, int N, int K, class T> struct share;
}

namespace nvcuda {
namespace wmma {
template <class Use, int M, int N, int K, class T, class Layout = void> class alignas(8) fragment {
public:
  typedef T element_type;
  typedef typename __rhip::stored_as<T>::type storage_element_type;
  enum { num_elements = __rhip::share<Use, M, N, K, T>::count, num_storage_elements = num_elements / __rhip::stored_as<T>::packed };
  storage_element_type x[num_storage_elements];
};

template <class Use, int M, int N, int K, class T, class Layout>
__RHIP_DEVICE void fill_fragment(fragment<Use, M, N, K, T, Layout> &part, const typename __rhip::stored_as<T>::type &value) {
  constexpr int packed = __rhip::stored_as<T>::packed, ones = (1l << 32 / packed) - 1;
  for (auto &element : part.x)
    if constexpr (packed == 1) element = value;
    else element = (value & ones) * (~0u / ones);
}

// To nearest, with ties away from zero.
__RHIP_DEVICE float __float_to_tf32(float x) {
  return __builtin_isfinite(x) ? __uint_as_float((__float_as_uint(x) + 0x1000) & ~0x1fffu) : x;
}
}
}

#define __RHIP_IS_COLUMN_MAJOR __is_same(Layout, col_major)
#ifdef __NVPTX__
#include <rhipcc/nvidia/mma.h>
#else
#include <rhipcc/amd/mma.h>
#endif
