// Kernels and variables whose names are hard to mangle.
#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>
#include <array>
#include <complex>
#include <type_traits>

namespace outer::inner {
enum class Mode : short { Back = -2 };
template <class T, int N> struct Tile { T cells[N]; using Cell = T; struct Row {}; static constexpr int size = N; };
template <Mode M, char C, unsigned long L> __global__ void values(Tile<float, 2> *, const Tile<float, 2> &) {}
__device__ int variable;
}
using namespace outer::inner;
namespace { __global__ void hidden(int (*)[3], void (*)(int, ...), __int128, _Float16, __bf16) {} struct Private {}; }
static __global__ void local(float4, const float4 *, __half2, uchar3, dim3, volatile int *const *, bool, wchar_t) {}
typedef struct { int n; } Typedefed;
typedef float Vector __attribute__((ext_vector_type(4)));
__global__ void library(Typedefed, Vector *, std::array<int, 2>, std::pair<int, float> *, std::complex<float> *) {}
struct Holder { static __global__ void member(Holder *) {} };

template <class T, int N> __global__ void patterns(Tile<T, N>, typename Tile<T, N + 1>::Cell, T (*)[N], typename Tile<T, 2>::Row *) {}
template <class T> __global__ typename std::enable_if<std::is_integral<T>::value>::type result(T) {}
template <class T, std::enable_if_t<std::is_floating_point_v<T> && sizeof(T) == 4, int> = 0> __global__ void guarded(T) {}
template <class T, typename = std::enable_if_t<!std::is_same<T, int>::value>> __global__ void defaulted(T) {}
template <class T> __global__ void member_value(Tile<int, T::size>) {}
template <template <class, int> class Outer, class... T> __global__ void templates(Outer<T, 1>...) {}
template <int... N> __global__ void numbers() {}
template <auto V> __global__ void anything() {}
__device__ int twice(int n) { return 2 * n; }
template <int (*F)(int)> __global__ void function(int *p) { *p = F(1); }
template <class T> __global__ void sized(std::conditional_t<sizeof(T) == 4, float, double> *) {}
using namespace std;
template <class T> __global__ typename enable_if<is_same<T, int>::value, void>::type unqualified(T) {}

void launch() {
  struct Local {};
  hidden<<<1, 1>>>(0, 0, 0, 0, 0);
  local<<<1, 1>>>({}, 0, {}, {}, {}, 0, 0, 0);
  values<Mode::Back, 'a', 5><<<1, 1>>>(0, {});
  patterns<<<1, 1>>>(Tile<int, 3>(), 0, (int(*)[3])0, 0);
  result<<<1, 1>>>(1);
  guarded<<<1, 1>>>(1.f);
  defaulted<<<1, 1>>>(Private());
  defaulted<<<1, 1>>>(Local());
  member_value<Tile<char, 2>><<<1, 1>>>({});
  templates<<<1, 1>>>(Tile<int, 1>(), Tile<char, 1>());
  numbers<1, -2><<<1, 1>>>();
  anything<true><<<1, 1>>>();
  function<twice><<<1, 1>>>(0);
  sized<int><<<1, 1>>>(0);
  unqualified<<<1, 1>>>(1);
}
