// What the cases of functions.txt need on the device. The test adds a CASE for each, and the table of them.
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

typedef __half f16;
typedef __hip_bfloat16 bf16;
typedef float f32;
typedef double f64;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;

// An integer travels as itself, and any other number as a double.
template <class T> __device__ T decode(u64 bits) {
  if constexpr (__is_class(T)) return (float)__builtin_bit_cast(double, bits);
  else if constexpr (T(0.5) != 0) return __builtin_bit_cast(double, bits);
  else return bits;
}

template <class R, class V> __device__ u64 encode(V value) {
  if constexpr (__is_class(V)) return encode<R>((float)value);
  else if constexpr (__is_class(R)) return __builtin_bit_cast(u64, (double)value);
  else if constexpr (R(0.5) != 0) return __builtin_bit_cast(u64, (double)value);
  else return (R)value;
}

__device__ __half2 pair(f16 low, f16 high) { return {low, high}; }
__device__ __hip_bfloat162 pair(bf16 low, bf16 high) { return {low, high}; }
template <class T> __device__ auto place(T value, float other, bool high) {
  return high ? pair(T(other), value) : pair(value, T(other));
}
template <class Pair> __device__ float lane(Pair both, bool high) { return high ? both.y : both.x; }
__device__ float lane(__half2 both, bool high) { return high ? __high2float(both) : __low2float(both); }

#define PAIR(value) place(value, 1.5f, high)
#define LANE(...) lane(__VA_ARGS__, high)
// In the other lane, the comparison holds.
#define BOTH(compare, left, right) compare(place(x, left, high), place(y, right, high))

#define CASE(name, T, R, ...)                                                                \
  __device__ u64 name(const u64 *row, bool high) {                                           \
    T all[] = {decode<T>(row[0]), decode<T>(row[1]), decode<T>(row[2]), decode<T>(row[3])};  \
    T &x = all[0], &y = all[1], &z = all[2], &w = all[3], t, u;                              \
    int n = row[4], k;                                                                       \
    return encode<R>(__VA_ARGS__);                                                           \
  }

struct Case {
  u64 (*evaluate)(const u64 *row, bool high);
  int first_row;
};
__device__ const Case &find(int index);

__global__ void k(const u64 *rows, u64 *results) {
  const Case &which = find(blockIdx.y);
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  results[blockIdx.y * ROWS + row] = which.evaluate(rows + (which.first_row + row) * 5, row % 2);
}
