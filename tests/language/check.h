// Each TEST is a kernel that one thread runs. It reports the line of the first CHECK that fails.
// Compiled as plain C++, the same file runs on the host, which shows that the expected values are right.
#pragma once
#include <type_traits>

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define TEST(name) extern "C" __global__ void name(int *failed)
#else
#include <cstdio>
#define __device__
#define __host__
#define __constant__
#define __shared__ static
inline int failures;
#define TEST(name)                                                    \
  void name(int *failed);                                             \
  static int name##_ran = [] {                                        \
    int line = 0;                                                     \
    name(&line);                                                      \
    if (line) std::printf("%s fails at line %d\n", #name, line);      \
    return failures += line != 0;                                     \
  }();                                                                \
  void name(int *failed)
int main() { return failures; }
#endif

#define CHECK(...) do { if (!(__VA_ARGS__) && !*failed) *failed = __LINE__; } while (0)
#define SAME_TYPE(...) static_assert(std::is_same<__VA_ARGS__>::value, "")

// Keeps a value from being folded, so that the generated code computes with it.
template <class T> __device__ T opaque(T value) {
  volatile T kept = value;
  return kept;
}

// Records events as decimal digits.
struct Trace {
  long digits = 0;
  __device__ int add(int digit) { digits = digits * 10 + digit; return digit; }
};
