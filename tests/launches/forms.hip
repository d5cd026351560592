// Every way that host code names a kernel instance.
#include <hip/hip_runtime.h>
#include <chrono>
#include <cstdio>
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <vector>

template <class T, int N = 1> __global__ void fill(T *out, T value) { out[N] = value; }
template <class T, class U> __global__ void copy(T *to, const U *from, size_t n) { to[n] = from[n]; }
template <class F> __global__ void each(F f) { f(threadIdx.x); }
template <class... A> __global__ void many(A... args) {}
template <bool B> __global__ void flag() {}
template <class T> __device__ T counter;
template __global__ void fill<short, 9>(short *, short);
template <> __global__ void flag<false>() {}

#define CHECKED(call) do { hipError_t e = (call); if (e != hipSuccess) std::cerr << #call << std::endl; } while (0)
#define LAUNCH(T, N) fill<T, N><<<1, 1>>>(nullptr, T())

template <class T> struct Buffer {
  std::map<std::string, int> unknown;
  T *data;
  Buffer() { fill<<<1, 1>>>(data, T(0)); }
  ~Buffer() { fill<T, 2><<<1, 1>>>(data, 0); }
  template <int N> void step();
  void never() { fill<T, 99><<<1, 1>>>(data, 0); }
  void operator()() const { many<<<1, 1>>>(data); }
};
template <class T> template <int N> void Buffer<T>::step() { hipLaunchKernelGGL((fill<T, N>), 1, 1, 0, 0, data, 1); }

struct Runner { virtual void run() = 0; };
template <class T> struct Typed : Runner { void run() override { fill<T, 30><<<1, 1>>>(nullptr, 0); } };

template <class T, int N> void descend(T *p, std::ostream &log) {
  if constexpr (N > 5) descend<T, N - 1>(p, log);
  else fill<T, N><<<1, 1>>>(p, 0);
}
template <class F> void timed(F work) { auto start = std::chrono::steady_clock::now(); work(); }
template <class T, class Clock> void with_unknown(T *p, Clock) { copy<<<1, 1>>>(p, p, 1); }
template <class F> void dispatch(int n, F f) { if (n) f(std::integral_constant<int, 41>()); else f(std::integral_constant<int, 42>()); }
auto *const registered = &fill<char, 50>;
struct Scale { float by; __device__ void operator()(int) const {} };
template <class T> void lambdas(T *p) { each<<<1, 1>>>([=] __device__(int i) { p[i] = 0; }); }

int main(int argc, char **argv) {
  typedef unsigned char Byte;
  constexpr int tile = 4;
  const int wide = tile * 2;
  float *floats;
  CHECKED(hipMalloc(&floats, 4));
  std::vector<double> doubles(atoi(argv[1]));
  auto longs = std::make_unique<long[]>(4);
  auto *bytes = (Byte *)malloc(1);

  fill<Byte, wide><<<dim3(1), tile, 0, 0>>>(bytes, 1);
  copy<<<1, 1>>>(floats, doubles.data(), doubles.size());
  copy<<<1, 1>>>(longs.get(), &doubles[0] + 1, 0);
  hipLaunchKernelGGL(HIP_KERNEL_NAME(copy<int, float>), 1, 1, 0, 0, nullptr, floats, argc);
  many<<<1, 1>>>(1, 'a', 2.f * argc, floats, sizeof(int));
  many<<<1, 1>>>();
  LAUNCH(unsigned, 3);
  CHECKED(hipLaunchKernel((const void *)flag<true>, 1, 1, nullptr, 0, 0));
  int blocks;
  CHECKED(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, fill<int, 60>, 64, 0));
  void (*pointer)(long *, long) = fill;
  CHECKED(hipMemcpyToSymbol(HIP_SYMBOL(counter<short>), bytes, 2));

  Buffer<long long> buffer;
  buffer.step<20>();
  buffer();
  Runner *runner = new Typed<float>;
  descend<float, 7>(floats, std::cout);
  timed([&] { fill<double, 40><<<1, 1>>>(doubles.data(), 0); });
  with_unknown(bytes, std::chrono::steady_clock::now());
  dispatch(argc, [&](auto n) { fill<float, decltype(n)::value><<<1, 1>>>(floats, 0); });
  for (auto &entry : buffer.unknown) try { fill<bool, 70><<<1, 1>>>(nullptr, entry.second); } catch (const std::exception &) {}

  each<<<1, 1>>>(Scale{2});
  each<<<1, 1>>>([=] __device__(int i) { floats[i] = argc + wide; });
  each<<<1, 1>>>([floats, bytes] __host__ __device__(int i) { floats[i] = *bytes; });
  each<<<1, 1>>>([=] __device__(auto i) { floats[i] = blocks; });
  lambdas(floats);
}
