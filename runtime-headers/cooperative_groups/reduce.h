// Combining a value from each member of a tile or a coalesced group.
#pragma once
#include <cooperative_groups.h>

#define __RHIP_COMBINER(name, result) \
  template <class T> struct name { __RHIP_DEVICE_MEMBER T operator()(T a, T b) const { return result; } }

namespace cooperative_groups {
__RHIP_COMBINER(plus, a + b);
__RHIP_COMBINER(less, b < a ? b : a);
__RHIP_COMBINER(greater, a < b ? b : a);
__RHIP_COMBINER(bit_and, a & b);
__RHIP_COMBINER(bit_or, a | b);
__RHIP_COMBINER(bit_xor, a ^ b);

template <class Group, class T, class Combine> __RHIP_DEVICE auto inclusive_scan(const Group &group, T value, Combine combine) {
  decltype(combine(value, value)) sum = value;
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    auto earlier = group.shfl_up(sum, distance);
    if (group.thread_rank() >= distance) sum = combine(earlier, sum);
  }
  return sum;
}
template <class Group, class T, class Combine> __RHIP_DEVICE auto exclusive_scan(const Group &group, T value, Combine combine) {
  auto earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? decltype(earlier)() : earlier;
}
template <class Group, class T> __RHIP_DEVICE T inclusive_scan(const Group &group, T value) {
  return inclusive_scan(group, value, plus<T>());
}
template <class Group, class T> __RHIP_DEVICE T exclusive_scan(const Group &group, T value) {
  return exclusive_scan(group, value, plus<T>());
}

template <unsigned Size, class Parent, class T, class Combine>
__RHIP_DEVICE auto reduce(const thread_block_tile<Size, Parent> &tile, T value, Combine combine) {
  decltype(combine(value, value)) sum = value;
#ifdef __RHIP_HAS_REDUX
  if constexpr (__is_same(T, int) || __is_same(T, unsigned)) {
    if constexpr (__is_same(Combine, plus<T>)) return __reduce_add_sync(tile.__members(), value);
    if constexpr (__is_same(Combine, less<T>)) return __reduce_min_sync(tile.__members(), value);
    if constexpr (__is_same(Combine, greater<T>)) return __reduce_max_sync(tile.__members(), value);
  }
#endif
  for (unsigned flip = Size / 2; flip; flip /= 2) sum = combine(sum, tile.shfl_xor(sum, flip));
  return sum;
}
template <class T, class Combine> __RHIP_DEVICE auto reduce(const coalesced_group &group, T value, Combine combine) {
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}
}
