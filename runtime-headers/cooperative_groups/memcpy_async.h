// Copies that a group shares, and later waits for.
#pragma once
#include <cooperative_groups.h>
#include <rhipcc/std/async_copy.h>

namespace cooperative_groups {
template <class Group, class T, class Size> __RHIP_DEVICE void memcpy_async(const Group &group, T *to, const T *from, Size bytes) {
  __rhip::start_copy(group, to, from, bytes);
  __pipeline_commit();
}
// These sizes count elements.
template <class Group, class T>
__RHIP_DEVICE void memcpy_async(const Group &group, T *to, size_t room, const T *from, size_t count) {
  cooperative_groups::memcpy_async(group, to, from, (room < count ? room : count) * sizeof(T));
}
template <unsigned Stages, class Group> __RHIP_DEVICE void wait_prior(const Group &group) {
  __pipeline_wait_prior(Stages);
  group.sync();
}
template <class Group> __RHIP_DEVICE void wait(const Group &group) { wait_prior<0>(group); }
}
