// Copies that a group shares. They are done by the time that they return, which `wait` allows.
#pragma once
#include <cooperative_groups.h>

namespace cooperative_groups {
template <class Group, class T>
__RHIP_DEVICE void memcpy_async(const Group &group, T *to, size_t room, const T *from, size_t count) {
  for (size_t i = group.thread_rank(); i < (room < count ? room : count); i += group.size()) to[i] = from[i];
}
template <class Group, class T> __RHIP_DEVICE void memcpy_async(const Group &group, T *to, const T *from, size_t bytes) {
  memcpy_async(group, (char *)to, bytes, (const char *)from, bytes);
}
template <class Group> __RHIP_DEVICE void wait(const Group &group) { group.sync(); }
template <unsigned Stages, class Group> __RHIP_DEVICE void wait_prior(const Group &group) { group.sync(); }
}
