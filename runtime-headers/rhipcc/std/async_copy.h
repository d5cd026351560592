// Copies that a group of threads shares. Those from global to shared memory may still be under way on return.
#pragma once
#include <cuda_pipeline_primitives.h>
#include <rhipcc/std/cuda_std.h>

namespace cuda {
inline namespace __4 {
// A size that is a multiple of Alignment, as both addresses are.
template <size_t Alignment> struct aligned_size_t {
  static constexpr size_t align = Alignment;
  size_t value;
  __RHIP_MEMBER explicit constexpr aligned_size_t(size_t bytes) : value(bytes) {}
  __RHIP_MEMBER constexpr operator size_t() const { return value; }
};
enum class async_contract_fulfillment { none, async };
}
}

namespace __rhip {
struct one_thread {
  static __RHIP_DEVICE_MEMBER unsigned size() { return 1; }
  static __RHIP_DEVICE_MEMBER unsigned thread_rank() { return 0; }
};

template <class T> struct known_alignment { static constexpr size_t value = alignof(T); };
template <> struct known_alignment<void> { static constexpr size_t value = 1; };
template <class Size> struct promised_alignment { static constexpr size_t value = 1; };
template <size_t Alignment> struct promised_alignment<cuda::aligned_size_t<Alignment>> { static constexpr size_t value = Alignment; };

template <size_t Unit, class Group> __RHIP_DEVICE bool copy_units(const Group &group, char *to, const char *from, size_t bytes) {
  bool is_async = false;
#ifdef __RHIP_HAS_MBARRIER
  is_async = Unit >= 4 && __isShared(to) && __isGlobal(from);
#endif
  for (size_t at = group.thread_rank() * Unit; at < bytes; at += group.size() * Unit)
    if (is_async) __pipeline_memcpy_async(to + at, from + at, Unit);
    else __builtin_memcpy(__builtin_assume_aligned(to + at, Unit), __builtin_assume_aligned(from + at, Unit), Unit);
  return is_async;
}

// Gives whether the copy is asynchronous. Only a promise covers the size, which is otherwise tested.
template <class Group, class T, class Size> __RHIP_DEVICE bool start_copy(const Group &group, T *to, const T *from, Size size) {
  constexpr size_t promised = promised_alignment<Size>::value, known = known_alignment<T>::value;
  constexpr size_t best = promised > known ? promised : known, unit = best < 16 ? best : 16;
  if (promised >= unit || size % unit == 0) return copy_units<unit>(group, (char *)to, (const char *)from, size);
  return copy_units<1>(group, (char *)to, (const char *)from, size);
}
}

namespace cuda {
inline namespace __4 {
// Sync is a barrier or a pipeline.
template <class Group, class T, class U, class Size, class Sync>
__RHIP_DEVICE async_contract_fulfillment memcpy_async(const Group &group, T *to, const U *from, Size size, Sync &sync) {
  typedef ::std::conditional_t<__is_same(T, U), T, void> Element;
  bool is_async = __rhip::start_copy(group, (Element *)to, (const Element *)from, size);
  if (is_async) sync.__await_copies();
  return async_contract_fulfillment(is_async);
}
template <class T, class U, class Size, class Sync>
__RHIP_DEVICE async_contract_fulfillment memcpy_async(T *to, const U *from, Size size, Sync &sync) {
  return memcpy_async(__rhip::one_thread(), to, from, size, sync);
}
}
}
