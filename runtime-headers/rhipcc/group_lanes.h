// How a group within one warp votes, shuffles and synchronises. `lanes` has a bit for each member.
#pragma once
#include <rhipcc/device.h>

#ifdef __RHIP_CUDA_WARPS
#define __RHIP_GROUP_LANE __RHIP_WARP_LANE
#define __RHIP_GROUP_ACTIVE __activemask()
#define __RHIP_GROUP_BALLOT(lanes, predicate) __ballot_sync(lanes, predicate)
#define __RHIP_GROUP_MATCH(lanes, value) __match_any_sync(lanes, value)
#define __RHIP_GROUP_SYNC(lanes) __syncwarp(lanes)
// Any trivially copyable value moves, a word at a time.
#define __RHIP_GROUP_SHUFFLE(name, lanes, value, ...) \
  __rhip::map_words(value, [&](int word) { return name##_sync(lanes, word, __VA_ARGS__); })
namespace __rhip {
typedef unsigned lane_mask;
__RHIP_DEVICE unsigned rank_in_lanes(unsigned lanes) { return __popc(lanes & ((1u << __RHIP_WARP_LANE) - 1)); }
template <class T, class Function> __RHIP_DEVICE T map_words(T value, Function function) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (int &word : words) word = function(word);
  __builtin_memcpy(&value, words, sizeof(T));
  return value;
}
}
#else
#define __RHIP_GROUP_LANE __lane_id()
#define __RHIP_GROUP_ACTIVE __builtin_amdgcn_read_exec()
#define __RHIP_GROUP_BALLOT(lanes, predicate) __ballot(predicate)
#define __RHIP_GROUP_MATCH(lanes, value) __match_any(value)
// The lanes of a wavefront run in step, so a group inside one has only its memory accesses to order.
#define __RHIP_GROUP_SYNC(lanes) __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "agent")
#define __RHIP_GROUP_SHUFFLE(name, lanes, ...) name(__VA_ARGS__)
namespace __rhip {
typedef unsigned long long lane_mask;
__RHIP_DEVICE unsigned rank_in_lanes(unsigned long long lanes) {
  unsigned low = __builtin_amdgcn_mbcnt_lo(lanes, 0);
  return warpSize == 32 ? low : __builtin_amdgcn_mbcnt_hi(lanes >> 32, low);
}
}
#endif

namespace __rhip {
// The lanes of the tile that this thread is in.
__RHIP_DEVICE lane_mask tile_lanes(unsigned width) {
  return ~(lane_mask)0 >> (8 * sizeof(lane_mask) - width) << (width == warpSize ? 0 : __RHIP_GROUP_LANE & -width);
}
}
