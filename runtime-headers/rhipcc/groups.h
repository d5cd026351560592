// Groups of threads that can synchronise and exchange values.
#pragma once
#include <rhipcc/device.h>
#include <rhipcc/group_lanes.h>
#include <type_traits>
#ifdef __NVPTX__
#include <rhipcc/nvidia/grid.h>
#if __CUDA_ARCH__ >= 900
#include <rhipcc/nvidia/clusters.h>
#endif
#else
#include <rhipcc/amd/grid.h>
#endif

#define __RHIP_GROUP __RHIP_DEVICE_MEMBER
// Every thread must wait before it arrives again, so the wait can do all the work.
#define __RHIP_SPLIT_BARRIER                                         \
  struct arrival_token {};                                           \
  __RHIP_GROUP arrival_token barrier_arrive() const { return {}; }   \
  __RHIP_GROUP void barrier_wait(arrival_token &&) const { sync(); }

namespace __rhip {
enum group_kind { multi_grid = 1, whole_grid, whole_block, block_tile, lane_set };

__RHIP_DEVICE unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }
__RHIP_DEVICE unsigned rank_in_block() {
  return threadIdx.z * blockDim.y * blockDim.x + threadIdx.y * blockDim.x + threadIdx.x;
}
__RHIP_DEVICE unsigned block_in_grid() {
  return blockIdx.z * gridDim.y * gridDim.x + blockIdx.y * gridDim.x + blockIdx.x;
}
__RHIP_DEVICE unsigned rank_in_grid() {
  unsigned before = block_in_grid() * block_threads();
  return before + rank_in_block();
}
}

namespace cooperative_groups {
// Any group. Each derived class hides these members with versions that need no test of the kind.
class thread_group {
public:
  __rhip::group_kind __kind;
  unsigned __size;
  // The nominal size of a tile, and its place among the tiles of its parent.
  unsigned __width, __tile, __tiles;
  unsigned long long __lanes;

  __RHIP_GROUP thread_group(__rhip::group_kind kind, unsigned size, unsigned long long lanes = 0)
      : __kind(kind), __size(size), __width(size), __tile(0), __tiles(1), __lanes(lanes) {}

  // Only for a group within a warp.
  __RHIP_GROUP __rhip::lane_mask __members() const { return __kind == __rhip::lane_set ? __lanes : __rhip::tile_lanes(__width); }

  __RHIP_GROUP unsigned size() const { return __size; }
  __RHIP_GROUP unsigned num_threads() const { return __size; }
  __RHIP_GROUP unsigned cg_type() const { return __kind; }
  __RHIP_GROUP bool is_valid() const {
#ifndef __NVPTX__
    if (__kind == __rhip::multi_grid) return __ockl_multi_grid_is_valid();
#endif
    return __kind != __rhip::whole_grid || __RHIP_GRID_IS_VALID();
  }
  __RHIP_GROUP unsigned thread_rank() const {
    switch (__kind) {
#ifndef __NVPTX__
    case __rhip::multi_grid: return __ockl_multi_grid_thread_rank();
#endif
    case __rhip::whole_grid: return __rhip::rank_in_grid();
    case __rhip::whole_block: return __rhip::rank_in_block();
    case __rhip::block_tile: return __rhip::rank_in_block() & (__width - 1);
    default: return __rhip::rank_in_lanes(__lanes);
    }
  }
  __RHIP_GROUP void sync() const {
    switch (__kind) {
#ifndef __NVPTX__
    case __rhip::multi_grid: return __ockl_multi_grid_sync();
#endif
    case __rhip::whole_grid: return __RHIP_GRID_SYNC();
    case __rhip::whole_block: return __syncthreads();
    default: return __RHIP_GROUP_SYNC(__members());
    }
  }
};

#ifndef __NVPTX__
class multi_grid_group : public thread_group {
public:
  __RHIP_GROUP explicit multi_grid_group(unsigned size) : thread_group(__rhip::multi_grid, size) {}
  __RHIP_GROUP unsigned num_grids() const { return __ockl_multi_grid_num_grids(); }
  __RHIP_GROUP unsigned grid_rank() const { return __ockl_multi_grid_grid_rank(); }
  __RHIP_GROUP unsigned thread_rank() const { return __ockl_multi_grid_thread_rank(); }
  __RHIP_GROUP bool is_valid() const { return __ockl_multi_grid_is_valid(); }
  __RHIP_GROUP void sync() const { return __ockl_multi_grid_sync(); }
};
__RHIP_DEVICE multi_grid_group this_multi_grid() { return multi_grid_group(__ockl_multi_grid_size()); }
#endif

class grid_group : public thread_group {
public:
  __RHIP_GROUP explicit grid_group(unsigned size) : thread_group(__rhip::whole_grid, size) {}
  __RHIP_GROUP unsigned thread_rank() const { return __rhip::rank_in_grid(); }
  __RHIP_GROUP unsigned block_rank() const { return __rhip::block_in_grid(); }
  __RHIP_GROUP unsigned num_blocks() const { return gridDim.x * gridDim.y * gridDim.z; }
  __RHIP_GROUP dim3 group_dim() const { return gridDim; }
  __RHIP_GROUP dim3 dim_blocks() const { return gridDim; }
  __RHIP_GROUP dim3 block_index() const { return blockIdx; }
  __RHIP_GROUP bool is_valid() const { return __RHIP_GRID_IS_VALID(); }
  __RHIP_GROUP void sync() const { return __RHIP_GRID_SYNC(); }
  __RHIP_SPLIT_BARRIER
#ifdef __RHIP_HAS_CLUSTERS
  static __RHIP_GROUP dim3 dim_clusters() { return __clusterGridDimInClusters(); }
  static __RHIP_GROUP dim3 cluster_index() { return __clusterIdx(); }
  static __RHIP_GROUP unsigned num_clusters() { return dim_clusters().x * dim_clusters().y * dim_clusters().z; }
  static __RHIP_GROUP unsigned cluster_rank() {
    return (cluster_index().z * dim_clusters().y + cluster_index().y) * dim_clusters().x + cluster_index().x;
  }
#endif
};
__RHIP_DEVICE grid_group this_grid() {
  return grid_group((blockDim.z * gridDim.z) * (blockDim.y * gridDim.y) * (blockDim.x * gridDim.x));
}

class thread_block : public thread_group {
public:
  __RHIP_GROUP explicit thread_block(unsigned size) : thread_group(__rhip::whole_block, size) {}
  static __RHIP_GROUP dim3 group_index() { return blockIdx; }
  static __RHIP_GROUP dim3 thread_index() { return threadIdx; }
  static __RHIP_GROUP dim3 group_dim() { return blockDim; }
  static __RHIP_GROUP dim3 dim_threads() { return blockDim; }
  static __RHIP_GROUP unsigned thread_rank() { return __rhip::rank_in_block(); }
  static __RHIP_GROUP unsigned size() { return __rhip::block_threads(); }
  static __RHIP_GROUP unsigned num_threads() { return __rhip::block_threads(); }
  static __RHIP_GROUP bool is_valid() { return true; }
  static __RHIP_GROUP void sync() { return __syncthreads(); }
  __RHIP_SPLIT_BARRIER
};
__RHIP_DEVICE thread_block this_thread_block() { return thread_block(__rhip::block_threads()); }

#ifdef __RHIP_HAS_CLUSTERS
class cluster_group {
public:
  struct arrival_token {};
  static __RHIP_GROUP arrival_token barrier_arrive() { return __cluster_barrier_arrive(), arrival_token(); }
  static __RHIP_GROUP void barrier_wait(arrival_token && = {}) { __cluster_barrier_wait(); }
  static __RHIP_GROUP void sync() { barrier_wait(barrier_arrive()); }
  static __RHIP_GROUP dim3 block_index() { return __clusterRelativeBlockIdx(); }
  static __RHIP_GROUP dim3 dim_blocks() { return __clusterDim(); }
  static __RHIP_GROUP dim3 dim_threads() { return {dim_blocks().x * blockDim.x, dim_blocks().y * blockDim.y, dim_blocks().z * blockDim.z}; }
  static __RHIP_GROUP unsigned block_rank() { return __clusterRelativeBlockRank(); }
  static __RHIP_GROUP unsigned num_blocks() { return __clusterSizeInBlocks(); }
  static __RHIP_GROUP unsigned thread_rank() { return block_rank() * __rhip::block_threads() + __rhip::rank_in_block(); }
  static __RHIP_GROUP unsigned num_threads() { return num_blocks() * __rhip::block_threads(); }
  static __RHIP_GROUP unsigned size() { return num_threads(); }
  static __RHIP_GROUP unsigned query_shared_rank(const void *address) { return __cluster_query_shared_rank(address); }
  template <class T> static __RHIP_GROUP T *map_shared_rank(T *address, int rank) { return (T *)__cluster_map_shared_rank(address, rank); }
};
__RHIP_DEVICE cluster_group this_cluster() { return {}; }
#endif

// A run of consecutive threads of a block, no wider than a wavefront.
class tiled_group : public thread_group {
public:
  __RHIP_GROUP tiled_group(unsigned width, unsigned rank_in_parent, unsigned parent_size)
      : thread_group(__rhip::block_tile, width) {
    __tile = rank_in_parent / width;
    __tiles = (parent_size + width - 1) / width;
  }
  __RHIP_GROUP unsigned thread_rank() const { return __rhip::rank_in_block() & (__width - 1); }
  __RHIP_GROUP unsigned meta_group_rank() const { return __tile; }
  __RHIP_GROUP unsigned meta_group_size() const { return __tiles; }
  __RHIP_GROUP void sync() const { __RHIP_GROUP_SYNC(__rhip::tile_lanes(__width)); }
};

template <unsigned Size, class Parent = void> class thread_block_tile : public tiled_group {
  static_assert(Size && (Size & (Size - 1)) == 0 && Size <= warpSize,
                "the size of a tile must be a power of two that is at most warpSize");

public:
  __RHIP_GROUP explicit thread_block_tile(const tiled_group &tile) : tiled_group(tile) {}
  template <class Other> __RHIP_GROUP thread_block_tile(const thread_block_tile<Size, Other> &tile) : tiled_group(tile) {}

  static __RHIP_GROUP __rhip::lane_mask __members() { return __rhip::tile_lanes(Size); }
  static __RHIP_GROUP constexpr unsigned size() { return Size; }
  static __RHIP_GROUP constexpr unsigned num_threads() { return Size; }
  static __RHIP_GROUP unsigned thread_rank() { return __rhip::rank_in_block() & (Size - 1); }
  static __RHIP_GROUP void sync() { __RHIP_GROUP_SYNC(__members()); }
  template <class T> __RHIP_GROUP T shfl(T value, int selector) const { return __RHIP_GROUP_SHUFFLE(__shfl, __members(), value, selector, Size); }
  template <class T> __RHIP_GROUP T shfl_up(T value, unsigned selector) const { return __RHIP_GROUP_SHUFFLE(__shfl_up, __members(), value, selector, Size); }
  template <class T> __RHIP_GROUP T shfl_down(T value, unsigned selector) const { return __RHIP_GROUP_SHUFFLE(__shfl_down, __members(), value, selector, Size); }
  template <class T> __RHIP_GROUP T shfl_xor(T value, unsigned selector) const { return __RHIP_GROUP_SHUFFLE(__shfl_xor, __members(), value, selector, Size); }
  __RHIP_GROUP __rhip::lane_mask ballot(int predicate) const {
    return __RHIP_GROUP_BALLOT(__members(), predicate) >> (__RHIP_GROUP_LANE & -Size) & ~0ull >> (64 - Size);
  }
  template <class T> __RHIP_GROUP __rhip::lane_mask match_any(T value) const {
    return (__RHIP_GROUP_MATCH(__members(), value) & __members()) >> (__RHIP_GROUP_LANE & -Size);
  }
  template <class T> __RHIP_GROUP __rhip::lane_mask match_all(T value, int &all_equal) const {
    __rhip::lane_mask peers = match_any(value);
    return (all_equal = peers == ballot(true)) ? peers : 0;
  }
  __RHIP_GROUP int any(int predicate) const { return ballot(predicate) != 0; }
  __RHIP_GROUP int all(int predicate) const { return ballot(!predicate) == 0; }
};

// The lanes of one wavefront that were active together.
class coalesced_group : public thread_group {
  // From the lane that is `steps` members away; a thread with no such neighbour keeps its value.
  template <class T> __RHIP_GROUP T __neighbour(T value, int steps) const {
    int lane = __fns64(__lanes, __RHIP_GROUP_LANE, steps < 0 ? steps - 1 : steps + 1);
    return __RHIP_GROUP_SHUFFLE(__shfl, __lanes, value, lane < 0 ? __RHIP_GROUP_LANE : lane);
  }

public:
  __RHIP_GROUP explicit coalesced_group(unsigned long long lanes) : thread_group(__rhip::lane_set, __popcll(lanes), lanes) {}
  __RHIP_GROUP unsigned thread_rank() const { return __rhip::rank_in_lanes(__lanes); }
  __RHIP_GROUP unsigned meta_group_rank() const { return __tile; }
  __RHIP_GROUP unsigned meta_group_size() const { return __tiles; }
  __RHIP_GROUP void sync() const { __RHIP_GROUP_SYNC(__lanes); }
  template <class T> __RHIP_GROUP T shfl(T value, int rank) const {
    rank %= (int)__size;
    return __RHIP_GROUP_SHUFFLE(__shfl, __lanes, value, __size == warpSize ? rank : __fns64(__lanes, 0, rank + 1));
  }
  template <class T> __RHIP_GROUP T shfl_down(T value, unsigned distance) const {
    return __size == warpSize ? __RHIP_GROUP_SHUFFLE(__shfl_down, __lanes, value, distance) : __neighbour(value, distance);
  }
  template <class T> __RHIP_GROUP T shfl_up(T value, unsigned distance) const {
    return __size == warpSize ? __RHIP_GROUP_SHUFFLE(__shfl_up, __lanes, value, distance) : __neighbour(value, -distance);
  }
  __RHIP_GROUP int any(int predicate) const { return (__RHIP_GROUP_BALLOT(__lanes, predicate) & __lanes) != 0; }
  __RHIP_GROUP int all(int predicate) const { return !any(!predicate); }
  // Bit n is the vote of the member of rank n.
  __RHIP_GROUP __rhip::lane_mask ballot(int predicate) const {
    unsigned long long votes = __RHIP_GROUP_BALLOT(__lanes, predicate), packed = 0, bit = 1;
    for (unsigned long long rest = __lanes; rest; rest &= rest - 1, bit <<= 1)
      if (votes & rest & -rest) packed |= bit;
    return packed;
  }
};
__RHIP_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__RHIP_GROUP_ACTIVE); }

template <class Group, class Label> __RHIP_DEVICE coalesced_group labeled_partition(const Group &group, Label label) {
  __rhip::lane_mask members = group.__members();
  return coalesced_group(__RHIP_GROUP_MATCH(members, +label) & members);
}
template <class Group> __RHIP_DEVICE coalesced_group binary_partition(const Group &group, bool side) {
  return labeled_partition(group, side);
}

template <unsigned Size, class Parent> __RHIP_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  static_assert(__is_base_of(thread_block, Parent) || __is_base_of(tiled_group, Parent),
                "only a block or a tile can be cut into tiles of a fixed size");
  return thread_block_tile<Size, Parent>(tiled_group(Size, parent.thread_rank(), parent.size()));
}
__RHIP_DEVICE thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }
__RHIP_DEVICE coalesced_group tiled_partition(const coalesced_group &parent, unsigned width) {
  unsigned tile = parent.thread_rank() / width;
  unsigned long long lanes = 0;
  unsigned rank = 0;
  for (unsigned long long rest = parent.__lanes; rest; rest &= rest - 1, ++rank)
    if (rank - tile * width < width) lanes |= rest & -rest;
  coalesced_group part(lanes);
  part.__tile = tile;
  part.__tiles = (parent.size() + width - 1) / width;
  return part;
}
__RHIP_DEVICE tiled_group tiled_partition(const tiled_group &parent, unsigned width) {
  __hip_assert(width && (width & (width - 1)) == 0 && width <= warpSize);
  return width < parent.size() ? tiled_group(width, parent.thread_rank(), parent.size()) : parent;
}
__RHIP_DEVICE thread_group tiled_partition(const thread_block &parent, unsigned width) {
  __hip_assert(width && (width & (width - 1)) == 0 && width <= warpSize);
  tiled_group tile(width, parent.thread_rank(), parent.size());
  // The last tile is short when the width does not divide the block.
  if (tile.__tile == tile.__tiles - 1) tile.__size = parent.size() - tile.__tile * width;
  return tile;
}
__RHIP_DEVICE thread_group tiled_partition(const thread_group &parent, unsigned width) {
  if (parent.__kind == __rhip::lane_set) return tiled_partition(coalesced_group(parent.__lanes), width);
  if (parent.__kind == __rhip::block_tile) return tiled_partition(static_cast<const tiled_group &>(parent), width);
  return tiled_partition(this_thread_block(), width);
}

template <class Group, class Function, class... Ts> __RHIP_DEVICE void invoke_one(const Group &group, Function &&function, Ts &&...args) {
  if (group.thread_rank() == 0) function(static_cast<Ts &&>(args)...);
}
template <class Group, class Function, class... Ts>
__RHIP_DEVICE auto invoke_one_broadcast(const Group &group, Function &&function, Ts &&...args) {
  std::decay_t<decltype(function(static_cast<Ts &&>(args)...))> result{};
  if (group.thread_rank() == 0) result = function(static_cast<Ts &&>(args)...);
  return group.shfl(result, 0);
}

template <class Group> __RHIP_DEVICE unsigned group_size(const Group &group) { return group.size(); }
template <class Group> __RHIP_DEVICE unsigned thread_rank(const Group &group) { return group.thread_rank(); }
template <class Group> __RHIP_DEVICE bool is_valid(const Group &group) { return group.is_valid(); }
template <class Group> __RHIP_DEVICE void sync(const Group &group) { return group.sync(); }
}
