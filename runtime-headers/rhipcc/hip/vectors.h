// float4 and its kin. Three lanes are packed; any other vector is aligned to its size.
#pragma once
#include <hip/hip_common.h>

namespace __rhip {
template <class T> struct three_lanes {
  T d[3];
  __RHIP_MEMBER T &operator[](unsigned lane) { return d[lane]; }
  __RHIP_MEMBER constexpr T operator[](unsigned lane) const { return d[lane]; }
};
}

template <class T, unsigned Lanes> struct HIP_vector_base;
template <class T> struct HIP_vector_base<T, 1> {
  typedef T Native_vec_ __attribute__((ext_vector_type(1)));
  union {
    Native_vec_ data;
    struct { T x; };
  };
  HIP_vector_base() = default;
  __RHIP_MEMBER constexpr HIP_vector_base(T a) : data{a} {}
};
template <class T> struct HIP_vector_base<T, 2> {
  typedef T Native_vec_ __attribute__((ext_vector_type(2)));
  union {
    Native_vec_ data;
    struct { T x, y; };
  };
  HIP_vector_base() = default;
  __RHIP_MEMBER constexpr HIP_vector_base(T a) : data{a, a} {}
  __RHIP_MEMBER constexpr HIP_vector_base(T a, T b) : data{a, b} {}
};
template <class T> struct HIP_vector_base<T, 3> {
  typedef __rhip::three_lanes<T> Native_vec_;
  union {
    Native_vec_ data;
    struct { T x, y, z; };
  };
  HIP_vector_base() = default;
  __RHIP_MEMBER constexpr HIP_vector_base(T a) : data{{a, a, a}} {}
  __RHIP_MEMBER constexpr HIP_vector_base(T a, T b, T c) : data{{a, b, c}} {}
};
template <class T> struct HIP_vector_base<T, 4> {
  typedef T Native_vec_ __attribute__((ext_vector_type(4)));
  union {
    Native_vec_ data;
    struct { T x, y, z, w; };
  };
  HIP_vector_base() = default;
  __RHIP_MEMBER constexpr HIP_vector_base(T a) : data{a, a, a, a} {}
  __RHIP_MEMBER constexpr HIP_vector_base(T a, T b, T c, T d) : data{a, b, c, d} {}
};

#define __RHIP_EACH_LANE(target, assign, source) \
  if constexpr (Lanes == 3) {                    \
    target.d[0] assign source.d[0];              \
    target.d[1] assign source.d[1];              \
    target.d[2] assign source.d[2];              \
  } else {                                       \
    target assign source;                        \
  }
#define __RHIP_VECTOR_ASSIGN(assign)                                             \
  __RHIP_MEMBER HIP_vector_type &operator assign(const HIP_vector_type &other) { \
    __RHIP_EACH_LANE(this->data, assign, other.data)                             \
    return *this;                                                                \
  }
#define __RHIP_SCALAR_ASSIGN(assign)                                                                  \
  template <class U> __RHIP_MEMBER __RHIP_IF(__is_convertible(U, T), HIP_vector_type &) operator assign(U s) { \
    return *this assign HIP_vector_type(s);                                                           \
  }

template <class T, unsigned Lanes> struct HIP_vector_type : HIP_vector_base<T, Lanes> {
  typedef T value_type;

  HIP_vector_type() = default;
  template <class U, __RHIP_IF(__is_convertible(U, T), int) = 0>
  __RHIP_MEMBER explicit constexpr HIP_vector_type(U all) : HIP_vector_base<T, Lanes>(static_cast<T>(all)) {}
  template <class... Us, __RHIP_IF(Lanes != 1 && sizeof...(Us) == Lanes, int) = 0>
  __RHIP_MEMBER constexpr HIP_vector_type(Us... each) : HIP_vector_base<T, Lanes>(static_cast<T>(each)...) {}

  __RHIP_VECTOR_ASSIGN(+=)
  __RHIP_VECTOR_ASSIGN(-=)
  __RHIP_VECTOR_ASSIGN(*=)
  __RHIP_VECTOR_ASSIGN(/=)
  __RHIP_VECTOR_ASSIGN(%=)
  __RHIP_VECTOR_ASSIGN(&=)
  __RHIP_VECTOR_ASSIGN(|=)
  __RHIP_VECTOR_ASSIGN(^=)
  __RHIP_VECTOR_ASSIGN(<<=)
  __RHIP_VECTOR_ASSIGN(>>=)
  __RHIP_SCALAR_ASSIGN(+=)
  __RHIP_SCALAR_ASSIGN(-=)
  __RHIP_SCALAR_ASSIGN(*=)
  __RHIP_SCALAR_ASSIGN(/=)
};

#define __RHIP_VECTOR HIP_vector_type<T, Lanes>
#define __RHIP_VECTOR_BINARY(op, assign)                                                  \
  template <class T, unsigned Lanes>                                                      \
  __RHIP_MEMBER __RHIP_VECTOR operator op(const __RHIP_VECTOR &a, const __RHIP_VECTOR &b) { \
    return __RHIP_VECTOR(a) assign b;                                                     \
  }                                                                                       \
  template <class T, unsigned Lanes, class U>                                             \
  __RHIP_MEMBER __RHIP_VECTOR operator op(const __RHIP_VECTOR &a, U b) {                  \
    return __RHIP_VECTOR(a) assign __RHIP_VECTOR(b);                                      \
  }                                                                                       \
  template <class T, unsigned Lanes, class U>                                             \
  __RHIP_MEMBER __RHIP_VECTOR operator op(U a, const __RHIP_VECTOR &b) {                  \
    return __RHIP_VECTOR(a) assign b;                                                     \
  }
__RHIP_VECTOR_BINARY(+, +=);
__RHIP_VECTOR_BINARY(-, -=);
__RHIP_VECTOR_BINARY(*, *=);
__RHIP_VECTOR_BINARY(/, /=);
__RHIP_VECTOR_BINARY(%, %=);
__RHIP_VECTOR_BINARY(&, &=);
__RHIP_VECTOR_BINARY(|, |=);
__RHIP_VECTOR_BINARY(^, ^=);
__RHIP_VECTOR_BINARY(<<, <<=);
__RHIP_VECTOR_BINARY(>>, >>=);

#define __RHIP_VECTOR_UNARY(op)                                                                   \
  template <class T, unsigned Lanes> __RHIP_MEMBER __RHIP_VECTOR operator op(const __RHIP_VECTOR &a) { \
    __RHIP_VECTOR result = a;                                                                     \
    __RHIP_EACH_LANE(result.data, = op, result.data)                                              \
    return result;                                                                                \
  }
__RHIP_VECTOR_UNARY(-);
__RHIP_VECTOR_UNARY(~);

#define __RHIP_VECTOR_STEP(op, assign)                                                              \
  template <class T, unsigned Lanes> __RHIP_MEMBER __RHIP_VECTOR &operator op(__RHIP_VECTOR &a) {   \
    return a assign __RHIP_VECTOR(1);                                                               \
  }                                                                                                 \
  template <class T, unsigned Lanes> __RHIP_MEMBER __RHIP_VECTOR operator op(__RHIP_VECTOR &a, int) { \
    __RHIP_VECTOR before = a;                                                                       \
    a assign __RHIP_VECTOR(1);                                                                      \
    return before;                                                                                  \
  }
__RHIP_VECTOR_STEP(++, +=);
__RHIP_VECTOR_STEP(--, -=);

template <class T, unsigned Lanes>
__host__ __device__ constexpr bool operator==(const __RHIP_VECTOR &a, const __RHIP_VECTOR &b) {
  for (int lane = Lanes - 1; lane >= 0; --lane)
    if (a.data[lane] != b.data[lane]) return false;
  return true;
}
template <class T, unsigned Lanes>
__RHIP_MEMBER constexpr bool operator!=(const __RHIP_VECTOR &a, const __RHIP_VECTOR &b) { return !(a == b); }
#define __RHIP_SCALAR_COMPARISON(op)                                                                      \
  template <class T, unsigned Lanes, class U>                                                             \
  __RHIP_MEMBER constexpr bool operator op(const __RHIP_VECTOR &a, U b) { return a op __RHIP_VECTOR(b); } \
  template <class T, unsigned Lanes, class U>                                                             \
  __RHIP_MEMBER constexpr bool operator op(U a, const __RHIP_VECTOR &b) { return __RHIP_VECTOR(a) op b; }
__RHIP_SCALAR_COMPARISON(==);
__RHIP_SCALAR_COMPARISON(!=);

// The make_ functions fill the lanes themselves, so that no constructor has to be instantiated.
#define __RHIP_MAKE(Vector, ...) { Vector v; v.data = Vector::Native_vec_{__VA_ARGS__}; return v; }
#define __RHIP_VECTOR_1(name, T)         \
  typedef HIP_vector_type<T, 1> name##1; \
  __RHIP_BOTH name##1 make_##name##1(T x) __RHIP_MAKE(name##1, x)
#define __RHIP_VECTOR_2(name, T)         \
  typedef HIP_vector_type<T, 2> name##2; \
  __RHIP_BOTH name##2 make_##name##2(T x, T y) __RHIP_MAKE(name##2, x, y)
#define __RHIP_VECTOR_3(name, T)         \
  typedef HIP_vector_type<T, 3> name##3; \
  __RHIP_BOTH name##3 make_##name##3(T x, T y, T z) __RHIP_MAKE(name##3, {x, y, z})
#define __RHIP_VECTOR_4(name, T)         \
  typedef HIP_vector_type<T, 4> name##4; \
  __RHIP_BOTH name##4 make_##name##4(T x, T y, T z, T w) __RHIP_MAKE(name##4, x, y, z, w)

__RHIP_VECTOR_1(char, char);
__RHIP_VECTOR_2(char, char);
__RHIP_VECTOR_3(char, char);
__RHIP_VECTOR_4(char, char);

__RHIP_VECTOR_1(uchar, unsigned char);
__RHIP_VECTOR_2(uchar, unsigned char);
__RHIP_VECTOR_3(uchar, unsigned char);
__RHIP_VECTOR_4(uchar, unsigned char);

__RHIP_VECTOR_1(short, short);
__RHIP_VECTOR_2(short, short);
__RHIP_VECTOR_3(short, short);
__RHIP_VECTOR_4(short, short);

__RHIP_VECTOR_1(ushort, unsigned short);
__RHIP_VECTOR_2(ushort, unsigned short);
__RHIP_VECTOR_3(ushort, unsigned short);
__RHIP_VECTOR_4(ushort, unsigned short);

__RHIP_VECTOR_1(int, int);
__RHIP_VECTOR_2(int, int);
__RHIP_VECTOR_3(int, int);
__RHIP_VECTOR_4(int, int);

__RHIP_VECTOR_1(uint, unsigned);
__RHIP_VECTOR_2(uint, unsigned);
__RHIP_VECTOR_3(uint, unsigned);
__RHIP_VECTOR_4(uint, unsigned);

__RHIP_VECTOR_1(long, long);
__RHIP_VECTOR_2(long, long);
__RHIP_VECTOR_3(long, long);
__RHIP_VECTOR_4(long, long);

__RHIP_VECTOR_1(ulong, unsigned long);
__RHIP_VECTOR_2(ulong, unsigned long);
__RHIP_VECTOR_3(ulong, unsigned long);
__RHIP_VECTOR_4(ulong, unsigned long);

__RHIP_VECTOR_1(longlong, long long);
__RHIP_VECTOR_2(longlong, long long);
__RHIP_VECTOR_3(longlong, long long);
__RHIP_VECTOR_4(longlong, long long);

__RHIP_VECTOR_1(ulonglong, unsigned long long);
__RHIP_VECTOR_2(ulonglong, unsigned long long);
__RHIP_VECTOR_3(ulonglong, unsigned long long);
__RHIP_VECTOR_4(ulonglong, unsigned long long);

__RHIP_VECTOR_1(float, float);
__RHIP_VECTOR_2(float, float);
__RHIP_VECTOR_3(float, float);
__RHIP_VECTOR_4(float, float);

__RHIP_VECTOR_1(double, double);
__RHIP_VECTOR_2(double, double);
__RHIP_VECTOR_3(double, double);
__RHIP_VECTOR_4(double, double);
